//! SPARQL over a graph, for SHACL-SPARQL and for the contexts of rules.

mod dataset;
mod prebinding;
mod query;

/// What sibling crates share. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use super::dataset::NAMED_GRAPH;
    pub use super::query::{Failure, Query, Rows, select};
}
