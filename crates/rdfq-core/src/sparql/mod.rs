//! SPARQL over a graph, for SHACL-SPARQL and for the contexts of rules.
//!
//! SHACL runs one small query for each of many nodes, so a query is planned once and its patterns
//! are matched here, on ids. spargebra parses it, and spareval computes its built-in functions.

mod builtins;
mod dataset;
mod expression;
mod paths;
mod plan;
mod planner;
mod query;
mod search;
mod syntax;
mod tables;
#[cfg(test)]
mod tests;

/// What sibling crates share. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use super::dataset::SHAPES_GRAPH;
    pub use super::query::{Failure, Form, Functions, Query, Rows, Solver, select};
    pub use super::syntax::{parse, tokens};
}
