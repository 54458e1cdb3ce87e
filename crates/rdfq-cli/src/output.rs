//! Where a command's result goes.

use crate::session::{Outcome, Session};
use crate::targets;
use anyhow::{Context, Result};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Output {
    /// Write the result to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Output {
    /// As [`write`](Self::write), for work that reads as it writes, and so has errors of its own.
    pub fn write_while_reading(
        &self,
        session: &Session,
        work: impl FnOnce(&mut dyn Write) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let mut outcome = Ok(Outcome::Done);
        let written = self.write(session, |out| {
            work(out).map(|done| outcome = Ok(done)).map_err(|error| {
                error.downcast().unwrap_or_else(|error| {
                    outcome = Err(error);
                    std::io::ErrorKind::Other.into()
                })
            })
        });
        outcome.and_then(|done| written.map(|()| done))
    }

    /// `None` is standard output.
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|it| *it != Path::new("-"))
    }

    /// Call this before the work starts, with every file that the command reads.
    pub fn check_against<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        targets::check(self.path(), inputs)
    }

    /// The folder that the result goes into, which is the current one for standard output.
    pub fn folder(&self) -> &Path {
        self.path().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    pub fn write(
        &self,
        session: &Session,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        session.end_progress();
        write_to(self.path().unwrap_or(Path::new("-")), write)
    }
}

/// `-` is standard output.
pub fn write_to(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    if path != Path::new("-") {
        return crate::interrupt::save(path, write);
    }
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        // The reader, such as `head`, has seen all that it wants.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("standard output"),
    }
}
