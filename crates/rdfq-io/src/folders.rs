//! The files under a folder.

use rdfq_core::Error;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// The file that marks a folder as holding the results of an audit.
pub const OUTPUT_MARK: &str = ".rdfq-output";

/// Every file under `folder` that is not hidden, rdfq's settings or in a folder of results, by name.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let (mut files, mut pending, mut seen) = (Vec::new(), vec![folder.to_owned()], HashSet::new());
    while let Some(folder) = pending.pop() {
        let mut visit = || {
            // A link can lead back to a folder above it.
            if !seen.insert(folder.canonicalize()?) {
                return Ok(());
            }
            let mut entries = std::fs::read_dir(&folder)?.collect::<Result<Vec<_>, _>>()?;
            entries.retain(|entry| {
                let name = entry.file_name();
                // `~$` starts the lock file of an open workbook.
                name != "rdfq.toml"
                    && ![".", "~$"].iter().any(|start| name.to_string_lossy().starts_with(start))
            });
            entries.sort_by_key(|entry| entry.file_name());
            for path in entries.iter().map(|entry| entry.path()) {
                if !path.is_dir() {
                    files.push(path);
                } else if !path.join(OUTPUT_MARK).exists() {
                    pending.push(path);
                }
            }
            Ok(())
        };
        visit().map_err(|cause| Error::io(folder.display().to_string(), cause))?;
    }
    files.sort();
    Ok(files)
}

/// A file itself, or the RDF files under a folder. `.xml` and `.json` are left out there, since
/// beside ontologies they are mostly catalogues and settings.
pub fn graph_files(path: &Path) -> Result<Vec<PathBuf>, Error> {
    use rdfq_core::read::Format::{self, JsonLd, NQuads, NTriples, RdfXml, TriG, Turtle};
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = files_in(path)?;
    files.retain(|file| {
        let name = file.to_string_lossy().to_lowercase();
        matches!(Format::of_file(&name), Some(JsonLd | NQuads | NTriples | RdfXml | TriG | Turtle))
            && !name.ends_with(".xml")
            && !name.ends_with(".json")
    });
    Ok(files)
}
