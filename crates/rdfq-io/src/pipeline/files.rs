//! Documents in files and folders.

use super::Limits;
use super::documents::{self, Reading};
use crate::folders::files_in;
use rdfq_core::pipeline::{Intake, Schema, Source};
use rdfq_core::{BoxError, Error};
use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

/// A source of the documents in files, and in all the files under folders but hidden ones.
///
/// A file is one document: HTML if its extension says so, and otherwise plain text. A `.jsonl` file
/// has one `{id, text}` on each line, and may be of any size. Any file may be compressed.
#[derive(Clone, Debug)]
#[must_use]
pub struct Files {
    paths: Vec<PathBuf>,
    folder: PathBuf,
    reading: Reading,
}

impl Files {
    /// Reads these files and folders. Each document is named by its path.
    pub fn new(paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        let paths = paths.into_iter().map(|path| path.as_ref().into()).collect();
        Self { paths, folder: PathBuf::new(), reading: Reading::default() }
    }

    /// Takes relative paths from this folder, which stays out of the documents' names.
    pub fn with_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), ..self }
    }

    /// The encoding of files with no byte-order mark. The default is UTF-8, or what a page declares.
    pub fn with_encoding(self, label: &str) -> Result<Self, Error> {
        Ok(Self { reading: self.reading.with_encoding(label)?, ..self })
    }

    /// Of these, only the size of a document applies.
    pub fn with_limits(mut self, limits: Limits) -> Self {
        self.reading.limits = limits;
        self
    }
}

impl Source for Files {
    fn produces(&self) -> Result<Schema, BoxError> {
        for path in self.paths.iter().map(|path| self.folder.join(path)) {
            path.metadata().map_err(|cause| Error::io(path.display().to_string(), cause))?;
        }
        Ok(documents::schema())
    }

    fn read(&self, intake: &mut Intake<'_>) -> Result<(), BoxError> {
        let mut seen = HashSet::new();
        for path in self.paths.iter().map(|path| self.folder.join(path)) {
            for file in if path.is_dir() { files_in(&path)? } else { vec![path] } {
                if !seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())) {
                    continue;
                }
                let name = file.strip_prefix(&self.folder).unwrap_or(&file).display().to_string();
                intake.once(&name, version(&file).as_deref(), |intake| {
                    self.reading.push(intake, &name, File::open(&file)?)
                })?;
            }
        }
        Ok(())
    }

    fn is_divisible(&self) -> bool {
        true
    }
}

fn version(file: &Path) -> Option<String> {
    let metadata = file.metadata().ok()?;
    let changed = metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
    Some(format!("{} {}", metadata.len(), changed.as_nanos()))
}
