//! Which tables hide in a graph?
//!
//! A [`View`] is a set of properties with the subjects that have them. [`Discovery`] finds the
//! maximal ones, to which no property can be added without losing a subject, and gives them as
//! [`Views`], ordered in a lattice. With [`Algorithm::RelaxVd`] a view may have missing cells.
//!
//! ```
//! use rdfq_core::Graph;
//! use rdfq_views::Discovery;
//!
//! let graph = Graph::from_turtle(
//!     r#"<urn:ada> <urn:name> "Ada" ; <urn:born> 1815 .
//!        <urn:london> <urn:name> "London" ."#,
//! )?;
//! let views = Discovery::new().run(&graph)?;
//! let sizes: Vec<_> = views.iter().map(|view| (view.properties().len(), view.support())).collect();
//! assert_eq!(sizes, [(1, 2), (2, 1)]);
//! assert_eq!(views.wider(0), [1]);
//! # Ok::<_, rdfq_core::Error>(())
//! ```

mod closure;
mod discovery;
mod hitting_sets;
mod incidence;
mod intervd;
mod json;
mod lattice;
mod relation;
mod relaxvd;
mod schemvd;
mod set;
mod sparsity;
mod view;
mod views;

pub use discovery::{Algorithm, Discovery};
pub use sparsity::Sparsity;
pub use view::View;
pub use views::Views;

/// What sibling crates share. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub mod hitting_sets {
        pub use crate::hitting_sets::{Found, Hypergraph, Search};
    }
    pub mod relation {
        pub use crate::relation::*;
    }
    pub use crate::set::Set;
}
