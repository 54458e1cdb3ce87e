//! The settings of each sink.

use super::registry::optional;
use super::{Registry, Settings};
use rdfq_core::Error;
use rdfq_extract::Layout;
use rdfq_io::pipeline as io;
use std::path::PathBuf;

pub(super) fn register(registry: Registry) -> Registry {
    let registry = registry.with_sink("file", |settings| {
        let (path, layout) = settings.file()?;
        Ok(io::FileSink::new(path, layout))
    });
    optional!(registry.with_sink("store", "endpoint", |settings| {
        let store = io::GraphStore::new(&super::sources::address(settings)?);
        let header = settings.secret("authorization_env")?;
        let store = header.iter().fold(store, |store, header| store.with_authorization(header));
        Ok(store.with_limits(super::sources::limits(settings)?))
    }));
    registry
}

impl Settings<'_> {
    /// The path and the layout of the sink `file`, for an engine that writes files in its own way.
    #[doc(hidden)]
    pub fn file(&self) -> Result<(PathBuf, Layout), Error> {
        let name = self.require::<String>("path")?.to_lowercase();
        let extension = name.trim_end_matches(".gz").rsplit('.').next().unwrap_or_default();
        let layout = match (self.get::<String>("format")?.as_deref(), extension) {
            (_, "bz2" | "zst" | "xz") => {
                return Err(self.error("path", "only gzip is written, as `.gz`"));
            }
            (Some("triples"), _) | (None, "nt" | "ttl") => Layout::Triples,
            (Some("quads"), _) | (None, "nq") => Layout::Quads,
            (Some("lineage"), _) => Layout::Lineage,
            (Some("prov"), _) => Layout::Prov,
            (Some("rows"), _) | (None, "jsonl") => Layout::Rows,
            _ => {
                let cause = "set `format` to `triples`, `quads`, `lineage`, `prov` or `rows`";
                return Err(self.error("format", cause));
            }
        };
        Ok((self.output("path")?, layout))
    }
}
