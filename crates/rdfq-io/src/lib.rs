//! How do bytes get in and out?
//!
//! [`load`] reads one file or folder with the defaults, and a [`Loader`] reads several with
//! options. [`save`] writes a file whole or not at all.
//!
//! ```no_run
//! use rdfq_core::read::Options;
//! use rdfq_io::Loader;
//!
//! let loader = Loader::new().with_options(Options::new().with_skip_invalid(true));
//! let graph = loader.load(["people.ttl.gz", "places/"])?;
//! for finding in graph.load_findings() {
//!     eprintln!("{finding}");
//! }
//! # Ok::<_, rdfq_core::Error>(())
//! ```
#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "this crate does the I/O")]

mod address;
#[cfg(feature = "endpoint")]
mod answer_cache;
mod compression;
mod database;
#[cfg(feature = "endpoint")]
mod endpoint;
mod folders;
#[cfg(feature = "endpoint")]
mod http;
mod lake;
mod limits;
mod loader;
#[cfg(feature = "models")]
pub mod models;
mod moments;
#[cfg(feature = "parquet")]
mod parquet;
mod partitions;
mod parts;
pub mod pipeline;
mod saving;
#[cfg(feature = "endpoint")]
mod sparql_client;
mod spill;
#[cfg(feature = "xlsx")]
mod xlsx;
mod xml_catalog;

pub use loader::Loader;
pub use parts::Parts;
pub use saving::{save, save_rewritten};
#[cfg(feature = "endpoint")]
pub use sparql_client::HttpEndpoint;
pub use spill::TemporarySpill;

/// What sibling crates share. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::address::without_secrets;
    pub use crate::database::is_database;
    pub use crate::folders::{OUTPUT_MARK, files_in, graph_files};
    pub use crate::saving::write_compressed;
    pub use crate::xml_catalog::{read_xml_catalog, xml_catalog_at};

    /// The value of an environment variable, which is how a pipeline's file names a secret.
    pub fn variable(name: &str) -> Option<String> {
        std::env::var(name).ok().filter(|value| !value.is_empty())
    }

    /// Whether `path` is `other` or lies in that folder, as far as either exists yet.
    pub fn is_within(path: &std::path::Path, other: &std::path::Path) -> bool {
        let real = |path: &std::path::Path| {
            let whole = std::path::absolute(path).ok()?;
            let by_folder = || Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?));
            whole.canonicalize().ok().or_else(by_folder)
        };
        real(path).zip(real(other)).is_some_and(|(path, other)| path.starts_with(other))
    }
}

use rdfq_core::{Error, Graph};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

/// Reads a file, or the files in a folder, as a default [`Loader`] does.
pub fn load(path: impl AsRef<Path>) -> Result<Graph, Error> {
    Loader::new().load([path])
}

/// Reads a file as text. It may be compressed, and is UTF-8 unless a byte-order mark says otherwise.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, Error> {
    let path = path.as_ref();
    let name = path.display().to_string();
    let bytes = File::open(path).and_then(|file| compression::open(file, None, |_| {}));
    rdfq_core::read::internal::read_text(&name, bytes.map_err(|cause| Error::io(&name, cause))?)
}

/// As [`read_text`], to be read a line at a time. `-` is standard input.
pub fn open_text(path: impl AsRef<Path>) -> Result<impl BufRead, Error> {
    let path = path.as_ref();
    let bytes = match path == Path::new("-") {
        true => compression::open(std::io::stdin(), None, |_| {}),
        false => File::open(path).and_then(|file| compression::open(file, None, |_| {})),
    };
    let bytes = bytes.map_err(|cause| Error::io(path.display().to_string(), cause))?;
    Ok(BufReader::new(rdfq_core::read::internal::decode(bytes, None)))
}
