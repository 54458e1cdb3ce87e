//! The `catalog-v001.xml` in which ontology editors say which file holds an import.

use quick_xml::events::Event;
use rdfq_core::Error;
use std::path::{Path, PathBuf};

/// The catalogue that `path` is, or that lies in it.
pub fn xml_catalog_at(path: &Path) -> Option<PathBuf> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_catalog = name.starts_with("catalog") && name.ends_with(".xml");
    let file = if is_catalog { path.to_owned() } else { path.join("catalog-v001.xml") };
    (is_catalog || file.is_file()).then_some(file)
}

/// Each IRI with its file. Entries that lead to the network are left out.
pub fn read_xml_catalog(path: &Path) -> Result<Vec<(String, PathBuf)>, Error> {
    let text = crate::read_text(path)?;
    let mut reader = quick_xml::Reader::from_str(&text);
    let folder = path.parent().unwrap_or(Path::new(""));
    let (mut entries, mut depth) = (Vec::new(), None);
    loop {
        let event = reader.read_event();
        let broken = |cause: &dyn std::fmt::Display| {
            let read = &text.as_bytes()[..text.len().min(reader.buffer_position() as usize)];
            let line = 1 + read.iter().filter(|&&it| it == b'\n').count();
            Error::invalid_input(format!("{}:{line}", path.display()), cause.to_string())
        };
        let event = event.map_err(|it| broken(&it))?;
        match &event {
            Event::Start(_) => depth = Some(depth.unwrap_or(0) + 1),
            Event::End(_) => depth = depth.map(|it| it - 1),
            Event::Empty(_) => depth = depth.or(Some(0)),
            Event::Eof if depth == Some(0) => return Ok(entries),
            Event::Eof => return Err(broken(&"the catalogue has no </catalog>")),
            _ => {}
        }
        if let Event::Start(tag) | Event::Empty(tag) = event
            && tag.local_name().as_ref() == b"uri"
        {
            let attribute = |name: &str| {
                let found = tag.try_get_attribute(name).map_err(|it| broken(&it))?;
                let found = found.ok_or_else(|| broken(&format!("<uri> has no {name}")))?;
                found.unescape_value().map(String::from).map_err(|it| broken(&it))
            };
            let (name, place) = (attribute("name")?, attribute("uri")?);
            let place = place.trim_start_matches("file://").trim_start_matches("file:");
            if !place.contains("://") && !name.starts_with("duplicate:") {
                let file = percent_encoding::percent_decode_str(place).decode_utf8_lossy();
                entries.push((name, folder.join(&*file)));
            }
        }
    }
}
