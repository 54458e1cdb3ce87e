//! How do bytes get in and out?
#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "this crate does the I/O")]

use rdfq_core::internal::{Part, Provenance, Value, is_placeholder, table, xsd};
use rdfq_core::{Error, Graph, Term};
use std::io::{BufWriter, Read, Write};
use std::path::Path;

/// Reads a file as a graph.
pub fn load(path: impl AsRef<Path>) -> Result<Graph, Error> {
    let name = path.as_ref().file_name().unwrap_or_default().to_string_lossy();
    let name = name.trim_end_matches(".gz");
    let text = read_text(&path)?;
    if name.to_lowercase().ends_with(".csv") {
        return load_csv(&text).map_err(|cause| Error::invalid_input(name, cause.to_string()));
    }
    Graph::from_turtle_file(&text, name)
}

fn load_csv(text: &str) -> csv::Result<Graph> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let header = reader.headers()?.clone();
    let rows = reader.records().collect::<Result<Vec<_>, _>>()?;
    let mut part = Part::default();
    let fits = |cell: &str, datatype| {
        let is_padded = matches!(cell.as_bytes(), [b'0', b'0'..=b'9', ..]);
        !is_padded && Value::parse(cell, datatype) != Value::IllTyped
    };
    for (column, name) in header.iter().enumerate() {
        let cells = || rows.iter().map(|row| row[column].trim());
        let known = || cells().filter(|cell| !is_placeholder(Term::string(cell).as_ref()));
        let fitting = |datatype| known().filter(|cell| fits(cell, datatype)).count();
        let types = [xsd::DATE_TIME, xsd::DATE, xsd::DOUBLE, xsd::DECIMAL, xsd::INTEGER];
        let best = types.into_iter().max_by_key(|datatype| fitting(datatype));
        let best = best.filter(|datatype| fitting(datatype) * 100 > known().count() * 95);
        let property = Term::iri(&table::column_iri(table::LONE, name.trim()));
        for (row, cell) in cells().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            let entity = Term::iri(&table::row_iri(table::LONE, row + 1));
            let datatype = best.filter(|datatype| fits(cell, datatype)).unwrap_or(xsd::STRING);
            part.insert([&entity, &property, &Term::typed(cell, datatype)].map(Term::as_ref));
        }
    }
    Ok(Graph::assemble(vec![part], Provenance::default()))
}

/// Reads a file as text. It may be compressed, and a byte-order mark settles its encoding.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, Error> {
    let path = path.as_ref();
    let attempt = || {
        let mut bytes: Box<dyn Read> = Box::new(std::fs::File::open(path)?);
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
            bytes = Box::new(flate2::read::MultiGzDecoder::new(bytes));
        }
        let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
        std::io::read_to_string(decoder.utf8_passthru(true).strip_bom(true).build(bytes))
    };
    attempt().map_err(|cause| Error::io(path.display().to_string(), cause))
}

/// Writes a file whole or not at all.
pub fn save(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>,
) -> Result<(), Error> {
    let path = path.as_ref();
    let attempt = || {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        // Made by `File::create_new`, because a temporary file's own mode is private.
        let create = |draft: &Path| std::fs::File::create_new(draft);
        let mut draft =
            tempfile::Builder::new().make_in(folder.unwrap_or(Path::new(".")), create)?;
        let mut out = BufWriter::new(draft.as_file_mut());
        write(&mut out)?;
        out.into_inner()?;
        draft.persist(path)?;
        Ok(())
    };
    attempt().map_err(|cause| Error::io(path.display().to_string(), cause))
}
