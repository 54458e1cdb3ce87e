//! What a graph remembers of the files that it came from.
#![allow(missing_docs, reason = "internal")]

use crate::{Finding, Term};

/// A file, and a graph within it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    pub source: String,
    /// `None` is the default graph.
    pub graph: Option<Term>,
}

#[derive(Default)]
pub struct Provenance {
    /// `(prefix, namespace)`, as the data declares them, with no prefix twice.
    pub prefixes: Vec<(String, String)>,
    /// What [`Part::set_origin`](super::Part::set_origin) refers to.
    pub origins: Vec<Origin>,
    /// What was wrong with the input, but did not stop the load.
    pub findings: Vec<Finding>,
}
