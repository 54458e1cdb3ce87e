//! Which keys and dependencies hold?
//!
//! A [`Profiler`] looks at each table of a graph, or at each of its classes, and gives a
//! [`Profile`]: a [`Table`] for each, and the [`Inclusion`]s between them.
//!
//! ```
//! use rdfq_core::read::{Format, Options, Reader};
//! use rdfq_profile::Profiler;
//!
//! let rows = "id,zip,city\n1,0150,Oslo\n2,0151,Oslo\n3,5003,Bergen\n4,5003,Bergen\n";
//! let graph = Reader::new(Options::new())?.read("a.csv", Format::Csv, rows.as_bytes())?.finish()?;
//! let profile = Profiler::new().run(&graph)?;
//! let table = &profile.tables()[0];
//! assert_eq!(table.keys()[0].to_string(), "id is a key");
//! assert_eq!(table.functional_dependencies()[0].to_string(), "zip determines city");
//! # Ok::<_, rdfq_core::Error>(())
//! ```

mod dependency;
mod export;
mod grid;
mod inclusion;
mod json;
mod matching;
mod multivalued;
mod partition;
mod profile;
mod profiler;
mod scope;
mod search;
mod statistics;
mod text;

pub use dependency::{FunctionalDependency, Key, OrderDependency};
pub use inclusion::{Inclusion, Side, Spill};
pub use matching::MatchingDependency;
pub use multivalued::MultivaluedDependency;
pub use profile::{Profile, Table};
pub use profiler::{Profiler, Task};
pub use scope::Grouping;
pub use statistics::Column;

/// What sibling crates share. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::inclusion::{near_inclusions, write_value};
}
