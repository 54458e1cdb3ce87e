//! How do bytes get in and out?
#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "this crate does the I/O")]

use rdfq_core::{Error, Graph};
use std::io::{BufWriter, Write};
use std::path::Path;

/// Reads a file as a graph.
pub fn load(path: impl AsRef<Path>) -> Result<Graph, Error> {
    Graph::from_turtle(&read_text(path)?)
}

/// Reads a file as text.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, Error> {
    let path = path.as_ref();
    std::fs::read_to_string(path).map_err(|cause| Error::io(path.display().to_string(), cause))
}

/// Writes a file whole or not at all.
pub fn save(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>,
) -> Result<(), Error> {
    let path = path.as_ref();
    let attempt = || {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let mut draft = tempfile::NamedTempFile::new_in(folder.unwrap_or(Path::new(".")))?;
        let mut out = BufWriter::new(draft.as_file_mut());
        write(&mut out)?;
        out.into_inner()?;
        draft.persist(path)?;
        Ok(())
    };
    attempt().map_err(|cause| Error::io(path.display().to_string(), cause))
}
