//! Room on disk for what does not fit a memory budget.

use rdfq_core::Error;
use rdfq_profile::Spill;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A [`Spill`] in one nameless file of the system's temporary folder. It goes when this is dropped.
#[derive(Debug)]
pub struct TemporarySpill(Mutex<File>);

impl TemporarySpill {
    /// Makes the file.
    pub fn new() -> Result<Self, Error> {
        let failed = |cause| Error::io(std::env::temp_dir().display().to_string(), cause);
        Ok(Self(Mutex::new(tempfile::tempfile().map_err(failed)?)))
    }

    fn file(&self) -> MutexGuard<'_, File> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A ticket is the offset of a length, which the bytes follow.
impl Spill for TemporarySpill {
    fn put(&self, bytes: &[u8]) -> io::Result<u64> {
        let mut file = self.file();
        let ticket = file.seek(SeekFrom::End(0))?;
        file.write_all(&[&bytes.len().to_le_bytes(), bytes].concat())?;
        Ok(ticket)
    }

    fn take(&self, ticket: u64) -> io::Result<Vec<u8>> {
        let (mut file, mut length) = (self.file(), 0usize.to_le_bytes());
        file.seek(SeekFrom::Start(ticket))?;
        file.read_exact(&mut length)?;
        let mut bytes = vec![0; usize::from_le_bytes(length)];
        file.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}
