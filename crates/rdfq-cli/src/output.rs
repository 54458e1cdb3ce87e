//! Where a command's result goes.

use crate::session::Session;
use anyhow::{Context, Result, bail};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Output {
    /// Write the result to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Output {
    /// Call this before the work starts, with every file that the command reads.
    pub fn check_against<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        self.output.as_ref().map_or(Ok(()), |path| refuse_to_replace(path, inputs))
    }

    /// The folder that the result goes into, which is the current one for standard output.
    pub fn folder(&self) -> &Path {
        self.output.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    pub fn write(
        &self,
        session: &Session,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        session.end_progress();
        if let Some(path) = &self.output {
            return crate::interrupt::save(path, write);
        }
        let mut out = BufWriter::new(io::stdout().lock());
        match write(&mut out).and_then(|()| out.flush()) {
            // The reader, such as `head`, has seen all that it wants.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            result => result.context("standard output"),
        }
    }
}

/// Fails if `output` is one of `inputs`, or an existing file in one of those folders.
pub fn refuse_to_replace<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let Ok(existing) = output.canonicalize() else { return Ok(()) };
    for input in inputs {
        if input.canonicalize().is_ok_and(|input| existing.starts_with(input)) {
            bail!("{}: this is an input, and inputs are never overwritten", output.display());
        }
    }
    Ok(())
}
