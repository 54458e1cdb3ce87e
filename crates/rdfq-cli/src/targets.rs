//! Whether the files that a command is to write can be written, and without harm.

use anyhow::{Context, Result, bail, ensure};
use rdfq::io::internal::files_in;
use same_file::Handle;
use std::path::{Path, PathBuf};

/// Call this before the work starts, with every file and folder that the command reads.
pub fn check<'o, 'i>(
    outputs: impl IntoIterator<Item = &'o Path>,
    inputs: impl IntoIterator<Item = &'i PathBuf>,
) -> Result<()> {
    let (inputs, mut seen) = (Vec::from_iter(inputs), Vec::new());
    for output in outputs.into_iter().filter(|it| *it != Path::new("-")) {
        let name = output.display();
        ensure!(!output.is_dir(), "{name}: this is a folder, and the result is a file");
        // A pipe or a device is written to, and not replaced.
        if output.exists() && !output.is_file() {
            continue;
        }
        if output.exists() && is_among(output, &inputs)? {
            bail!("{name}: this is an input, and inputs are never overwritten");
        }
        let whole = output.canonicalize().or_else(|_| std::path::absolute(output))?;
        let folder = whole.parent().unwrap_or(&whole);
        std::fs::metadata(folder).with_context(|| name.to_string())?;
        let unwritable = || format!("{name}: no file can be written in its folder");
        tempfile::tempfile_in(folder)
            .map_err(|it| std::io::Error::from(it.kind()))
            .with_context(unwritable)?;
        let whole = folder.canonicalize()?.join(whole.file_name().unwrap_or_default());
        ensure!(!seen.contains(&whole), "{name}: two results would be written to this one file");
        seen.push(whole);
    }
    Ok(())
}

/// Whether `file` is read, under whatever name.
pub fn is_among(file: &Path, inputs: &[&PathBuf]) -> Result<bool> {
    let Ok(own) = Handle::from_path(file) else { return Ok(false) };
    let is_same =
        |path: &PathBuf| path.is_file() && Handle::from_path(path).is_ok_and(|it| it == own);
    for &input in inputs {
        let is_read = match input.to_str() {
            Some("-") => Handle::stdin().is_ok_and(|it| it == own),
            _ if input.is_dir() => files_in(input)?.iter().any(is_same),
            _ => is_same(input),
        };
        if is_read {
            return Ok(true);
        }
    }
    Ok(false)
}
