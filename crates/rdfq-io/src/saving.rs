//! Files are written whole or not at all.

use crate::compression::Method;
use rdfq_core::Error;
use rdfq_core::read::Rewritten;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// Writes a file whole or not at all. One that it replaces passes on its permissions.
pub fn save(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let path = path.as_ref();
    let attempt = || {
        // A pipe or a device, such as /dev/null, must be written to and not replaced.
        if path.metadata().is_ok_and(|old| !old.is_file()) {
            return write_all(&File::create(path)?, write);
        }
        let (_, draft, target) = draft(path, write)?;
        Ok(draft.persist(target)?)
    };
    attempt().map_err(|cause| Error::io(path.display().to_string(), cause))
}

/// Puts each in the place of the file that it was made from, compressed as that one is. None is
/// replaced until all are on the disk, and each is at every moment whole, old or new.
///
/// ```no_run
/// let loader = rdfq_io::Loader::new();
/// let graph = loader.load(["vocabulary/"])?;
/// let patch = rdfq_core::patch::Patch::parse("fixes.rdfp", &rdfq_io::read_text("fixes.rdfp")?)?;
/// rdfq_io::save_rewritten(&loader.sources().rewrite(&graph, &patch)?)?;
/// # Ok::<_, rdfq_core::Error>(())
/// ```
pub fn save_rewritten(files: &[Rewritten]) -> Result<(), Error> {
    let prepare = |file: &Rewritten| {
        let (path, mut start) = (Path::new(file.name()), Vec::new());
        File::open(path)?.take(10).read_to_end(&mut start)?;
        if start.starts_with(b"PK\x03\x04") {
            return Err(io::Error::other("a zip archive cannot be edited; unpack it"));
        }
        let (written, draft, target) =
            draft(path, |out| write(Method::of_start(&start), file.bytes(), out))?;
        written.sync_all().map(|()| (draft, target))
    };
    let drafts = files.iter().map(|it| prepare(it).map_err(|cause| Error::io(it.name(), cause)));
    for (file, (draft, target)) in files.iter().zip(drafts.collect::<Result<Vec<_>, _>>()?) {
        draft.persist(target).map_err(|cause| Error::io(file.name(), cause.error))?;
    }
    Ok(())
}

/// Writes `plain`, compressed as the extension of `path` says.
pub fn write_compressed(path: &Path, plain: &[u8], out: &mut dyn Write) -> io::Result<()> {
    write(path.extension().and_then(|it| Method::of_extension(it.to_str()?)), plain, out)
}

fn write(method: Option<Method>, plain: &[u8], out: &mut dyn Write) -> io::Result<()> {
    match method {
        Some(method) => method.compress(plain, out),
        None => out.write_all(plain),
    }
}

/// A hidden file beside the one that `path` leads to, and the path of that one.
fn draft(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<(File, TempPath, PathBuf)> {
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
    // Made by `File::create_new`, because a temporary file's own mode is private.
    let create = |draft: &Path| File::create_new(draft);
    let (file, draft) =
        tempfile::Builder::new().make_in(folder.unwrap_or(Path::new(".")), create)?.into_parts();
    if let Ok(old) = path.metadata() {
        file.set_permissions(old.permissions())?;
    }
    write_all(&file, write)?;
    Ok((file, draft, target))
}

fn write_all(file: &File, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    write(&mut out)?;
    out.flush()
}
