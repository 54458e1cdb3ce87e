//! From the names in a pipeline's file to its steps.

use super::{PipelineFile, Settings, sinks, sources, stages};
use rdfq_core::pipeline::{Pipeline, Sink, Source, Stage};
use rdfq_core::{BoxError, Error};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

/// Adds a step with this name and these inputs.
type Add =
    dyn Fn(Pipeline, &str, Vec<String>, &Settings<'_>) -> Result<Pipeline, BoxError> + Send + Sync;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Source,
    Stage,
    Sink,
}

#[derive(Clone)]
pub(super) enum Kind {
    Built(Role, Arc<Add>),
    /// Left out of this build, for want of this feature.
    #[allow(dead_code, reason = "it depends on the features")]
    Absent(&'static str),
}

/// The kinds of step that a pipeline's file can `use`: rdfq's own, and any that you add.
///
/// ```
/// use rdfq::extract::Transform;
/// use rdfq::pipeline::Registry;
///
/// let registry = Registry::new().with_stage("censor", |settings| {
///     let word: String = settings.require("word")?;
///     Ok(Transform::new("text").with_replacement(&word, "…")?)
/// });
/// let text = r#"
///     version = 1
///     step = [
///         { use = "files", paths = "README.md" },
///         { use = "censor", word = "rdfq" },
///         { use = "file", path = "censored.jsonl", format = "rows" },
///     ]"#;
/// registry.parse("censor.toml", text)?.pipeline().check()?;
/// # Ok::<_, rdfq::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Registry {
    pub(super) kinds: BTreeMap<String, Kind>,
}

impl Default for Registry {
    fn default() -> Self {
        sinks::register(stages::register(sources::register(Self { kinds: BTreeMap::new() })))
    }
}

impl Registry {
    /// The steps that come with rdfq.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a kind of source, in place of any that has the name.
    pub fn with_source<S: Source + 'static>(
        self,
        kind: &str,
        make: impl Fn(&Settings<'_>) -> Result<S, BoxError> + Send + Sync + 'static,
    ) -> Self {
        let add: Arc<Add> =
            Arc::new(move |to, name, _, settings| Ok(to.with_source(name, make(settings)?)));
        self.with(kind, Kind::Built(Role::Source, add))
    }

    /// Adds a kind of stage, in place of any that has the name.
    pub fn with_stage<S: Stage + 'static>(
        self,
        kind: &str,
        make: impl Fn(&Settings<'_>) -> Result<S, BoxError> + Send + Sync + 'static,
    ) -> Self {
        let add: Arc<Add> = Arc::new(move |to, name, from, settings| {
            Ok(to.with_stage(name, make(settings)?, from))
        });
        self.with(kind, Kind::Built(Role::Stage, add))
    }

    /// Adds a kind of sink, in place of any that has the name.
    pub fn with_sink<S: Sink + 'static>(
        self,
        kind: &str,
        make: impl Fn(&Settings<'_>) -> Result<S, BoxError> + Send + Sync + 'static,
    ) -> Self {
        let add: Arc<Add> =
            Arc::new(move |to, name, from, settings| Ok(to.with_sink(name, make(settings)?, from)));
        self.with(kind, Kind::Built(Role::Sink, add))
    }

    /// Reads a pipeline's file, and the graphs and models that its steps name.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<PipelineFile, Error> {
        self.parse(&path, &rdfq_io::read_text(&path)?)
    }

    /// As [`load`](Self::load), for text that you hold. Its paths are taken from the folder of `path`.
    pub fn parse(&self, path: impl AsRef<Path>, text: &str) -> Result<PipelineFile, Error> {
        PipelineFile::parse(self, path.as_ref(), text)
    }

    pub(super) fn with(mut self, name: &str, kind: Kind) -> Self {
        self.kinds.insert(name.into(), kind);
        self
    }
}

impl std::fmt::Debug for Registry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.kinds.keys()).finish()
    }
}

/// Registers a kind of step if its feature is on, and otherwise the feature's name.
macro_rules! optional {
    ($registry:ident . $with:ident ($kind:literal, $feature:literal, $make:expr)) => {
        #[cfg(feature = $feature)]
        let $registry = $registry.$with($kind, $make);
        #[cfg(not(feature = $feature))]
        let $registry = $registry.with($kind, super::registry::Kind::Absent($feature));
    };
}
pub(super) use optional;
