//! Rows into a file.

use flate2::write::GzEncoder;
use rdfq_core::pipeline::{Schema, Sink, Table, Writer};
use rdfq_core::{BoxError, Error};
use rdfq_extract::Layout;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// A sink that writes a file, with gzip if its name ends in `.gz`.
///
/// The file is replaced once the run has finished. With a catalog it grows from run to run instead,
/// and what a killed run left unrecorded at its end is cut off by the next.
#[derive(Clone, Debug)]
pub struct FileSink {
    path: PathBuf,
    layout: Layout,
}

impl FileSink {
    /// Writes to this path, in this layout.
    pub fn new(path: impl Into<PathBuf>, layout: Layout) -> Self {
        Self { path: path.into(), layout }
    }

    fn failed(&self, cause: io::Error) -> Error {
        Error::io(self.path.display().to_string(), cause)
    }

    /// The file itself, as long as it was at the last commit.
    fn resume(&self, mark: &str) -> io::Result<File> {
        let length = mark.parse().unwrap_or(0);
        let mut file = File::options().write(true).create(true).truncate(false).open(&self.path)?;
        match file.metadata()?.len() {
            found if found < length => {
                Err("it is shorter than the catalog recorded; restore it, or delete both")
            }
            1.. if mark.is_empty() => {
                Err("it has content that the catalog does not know; move it away")
            }
            _ => Ok(()),
        }
        .map_err(io::Error::other)?;
        file.set_len(length)?;
        file.seek(SeekFrom::End(0))?;
        Ok(file)
    }

    /// A file with no name, so that a killed run leaves nothing behind.
    fn draft(&self) -> io::Result<File> {
        if self.path.metadata().is_ok_and(|existing| !existing.is_file() && !existing.is_dir()) {
            return tempfile::tempfile();
        }
        let folder = self.path.parent().filter(|folder| !folder.as_os_str().is_empty());
        tempfile::tempfile_in(folder.unwrap_or(Path::new(".")))
    }
}

impl Sink for FileSink {
    fn requires(&self) -> Schema {
        self.layout.requires()
    }

    fn open(&self, _: &Schema, mark: Option<&str>) -> Result<Box<dyn Writer + '_>, BoxError> {
        let file = mark.map_or_else(|| self.draft(), |mark| self.resume(mark));
        let file = file.map_err(|cause| self.failed(cause))?;
        Ok(Box::new(Writing { sink: self, file, is_draft: mark.is_none() }))
    }
}

struct Writing<'a> {
    sink: &'a FileSink,
    file: File,
    is_draft: bool,
}

impl Writing<'_> {
    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        if !self.sink.path.extension().is_some_and(|it| it.eq_ignore_ascii_case("gz")) {
            return self.file.write_all(bytes);
        }
        // A member for each batch, so that the file is whole wherever a commit falls.
        let mut member = GzEncoder::new(&mut self.file, flate2::Compression::fast());
        member.write_all(bytes)?;
        member.finish().map(drop)
    }
}

impl Writer for Writing<'_> {
    fn write(&mut self, batch: &Table) -> Result<(), BoxError> {
        let lines = self.sink.layout.lines(batch)?;
        Ok(self.append(lines.as_bytes()).map_err(|cause| self.sink.failed(cause))?)
    }

    fn commit(&mut self) -> Result<String, BoxError> {
        let length = self.file.sync_data().and_then(|()| self.file.stream_position());
        Ok(length.map_err(|cause| self.sink.failed(cause))?.to_string())
    }

    fn finish(mut self: Box<Self>) -> Result<(), BoxError> {
        if self.is_draft {
            // An empty file is no valid gzip.
            self.append(&[])
                .and_then(|()| self.file.rewind())
                .map_err(|it| self.sink.failed(it))?;
            crate::save(&self.sink.path, |out| io::copy(&mut self.file, out).map(drop))?;
        }
        Ok(())
    }
}
