//! Graphs from RDF, from tables and from other programs' triples.
//!
//! A [`Reader`] takes any number of sources, each in some [`Format`], under one set of
//! [`Options`], and gives one [`Graph`]. Broken grammar is an error with its place. What is merely
//! poor loads, and is listed in [`Graph::load_findings`].
//!
//! ```
//! use rdfq_core::read::{Format, Options, Reader};
//!
//! let text = "<urn:ada> <urn:name> \"Ada\" .\n<urn:mary> <urn:name> \"Mary .\n";
//! let graph = Reader::new(Options::new().with_skip_invalid(true))?
//!     .read("people.nt", Format::NTriples, text.as_bytes())?
//!     .finish()?;
//! assert_eq!(graph.len(), 1);
//! assert!(graph.load_findings()[0].to_string().starts_with("people.nt:2:23"));
//! # Ok::<_, rdfq_core::Error>(())
//! ```

mod blank_nodes;
mod chunks;
mod conversions;
mod document;
mod format;
mod iri;
mod json_ld;
mod lexer;
mod n_triples;
mod options;
mod problems;
mod reader;
mod sink;
mod stats;
mod table;
mod terms;
mod turtle;
mod written;
mod xml;

pub use conversions::Statement;
pub use format::Format;
pub use options::{ColumnType, DateOrder, Options};
pub use reader::Reader;
pub use stats::{ClassStats, PropertyStats, Stats};
pub use written::{Rewritten, Sources};

/// What sibling crates share. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use super::chunks::{decode, read_text};
    pub use super::conversions::NamedTriple;
    pub use super::n_triples::parse_triples;
    pub use super::table::{Layout, Sheet, day, stem};
    pub use super::written::{Replacement, rewrite_table};
    pub use crate::graph::{Column, Table};
}

use crate::{Error, Graph};

impl Graph {
    /// Parses Turtle, of which N-Triples is a subset, with the default [`Options`].
    pub fn from_turtle(text: &str) -> Result<Self, Error> {
        Reader::new(Options::new())?.read("text", Format::Turtle, text.as_bytes())?.finish()
    }

    /// A table, as [`Reader::read_rows`] reads it. Each row is an entity, whose number
    /// [`Term::row`](crate::Term::row) gives, and an empty cell is a missing value.
    ///
    /// ```
    /// let graph = rdfq_core::Graph::from_rows(&["zip", "city"], [["3011", "Bern"], ["8001", ""]])?;
    /// assert_eq!(graph.triples().filter_map(|triple| triple.subject().row()).max(), Some(2));
    /// assert!(rdfq_core::Graph::from_rows(&["zip", "city"], [["3011"]]).is_err());
    /// # Ok::<_, rdfq_core::Error>(())
    /// ```
    pub fn from_rows(
        header: &[impl AsRef<str>],
        rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>>,
    ) -> Result<Self, Error> {
        Reader::new(Options::new())?.read_rows("rows", header, rows)?.finish()
    }

    /// Collects oxrdf triples or quads, or `Result`s of them. The first error ends it.
    ///
    /// ```
    /// use oxrdf::{Literal, NamedNode, Triple};
    ///
    /// let (ada, name) = (NamedNode::new("urn:ada")?, NamedNode::new("urn:name")?);
    /// let graph = rdfq_core::Graph::from_statements([Triple::new(ada, name, Literal::from("Ada"))])?;
    /// assert_eq!(graph.len(), 1);
    /// # Ok::<_, Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_statements(statements: impl IntoIterator<Item: Statement>) -> Result<Self, Error> {
        Reader::new(Options::new())?.read_statements("statements", statements)?.finish()
    }
}
