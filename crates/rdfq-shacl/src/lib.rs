//! What holds for one entity? [SHACL](https://www.w3.org/TR/shacl/) shapes, found and checked.
//!
//! [`Shapes`] are read from a graph, or found by a [`Discovery`]. A [`Validator`] checks a graph,
//! some of its entities or a pending change against them, and gives a [`Report`].
//!
//! ```
//! use rdfq_core::Graph;
//! use rdfq_shacl::{Shapes, Validator};
//!
//! let shapes = Shapes::from_graph(&Graph::from_turtle(
//!     "@prefix sh: <http://www.w3.org/ns/shacl#> .
//!      <urn:One> sh:targetSubjectsOf <urn:born> ; sh:path <urn:born> ; sh:maxCount 1 .",
//! )?)?;
//! let graph = Graph::from_turtle("<urn:ada> <urn:born> 1815, 1851 .")?;
//! let report = Validator::new(&shapes).run(&graph)?;
//! assert_eq!(report.results()[0].message(), "born has 2 values (1815 and 1851), but may have at most 1");
//! # Ok::<_, rdfq_core::Error>(())
//! ```

mod change;
mod checking;
mod condition;
mod dish;
mod doubts;
mod evaluate;
mod expression;
mod findings;
mod formats;
mod imports;
mod infer;
mod json;
mod model;
mod narrator;
mod pattern;
mod plan;
mod probe;
mod reach;
mod read;
mod reification;
mod report;
mod shapes;
mod shortcuts;
mod sparql;
mod turtle;
mod validator;
mod watch;
mod words;

pub use change::Impact;
pub use dish::{Discovered, DiscoveredConstraint, Discovery};
pub use imports::Imports;
pub use report::{Report, Severity, ValidationResult};
pub use shapes::Shapes;
pub use validator::Validator;

/// What sibling crates share. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::dish::Records;
    pub use crate::doubts::Remedy;
    pub use crate::imports::missing_imports;
    pub use crate::probe::{ConstraintId, Probe};
    pub use crate::reach::reach;
    pub use crate::validator::inferred;
    pub use crate::watch::{Tally, Watch};
}
