//! The files under a folder.

use rdfq_core::Error;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Every file under `folder` that is not hidden, by name.
pub(crate) fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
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
                ![".", "~$"].iter().any(|start| name.to_string_lossy().starts_with(start))
            });
            entries.sort_by_key(|entry| entry.file_name());
            for path in entries.iter().map(|entry| entry.path()) {
                if path.is_dir() { pending.push(path) } else { files.push(path) }
            }
            Ok(())
        };
        visit().map_err(|cause| Error::io(folder.display().to_string(), cause))?;
    }
    files.sort();
    Ok(files)
}
