//! What is in the graph?
//!
//! A [`Graph`] is an immutable set of triples, read from RDF or from a table. Results name its
//! nodes as [`Term`]s, and a [`Control`] carries progress, cancellation and a time limit to every
//! long run.
//!
//! ```
//! use rdfq_core::{Graph, Term};
//!
//! let graph = Graph::from_turtle(r#"<urn:ada> <urn:name> "Ada" ."#)?;
//! let names: Vec<_> = graph.objects(&Term::iri("urn:ada"), &Term::iri("urn:name")).collect();
//! assert_eq!(names, [Term::string("Ada")]);
//! # Ok::<_, rdfq_core::Error>(())
//! ```

mod advice;
mod control;
mod cursor;
mod endpoint;
mod error;
mod findings;
mod graph;
mod json;
mod json_terms;
mod junit;
mod names;
pub mod overlay;
pub mod patch;
pub mod path;
pub mod pipeline;
mod placeholder;
mod prose;
pub mod read;
#[cfg(feature = "sparql")]
#[doc(hidden)]
pub mod sparql;
mod stand_ins;
mod term;
mod value;
mod vocabulary;

pub use control::{Control, Incomplete, Progress, Verdict};
pub use endpoint::{BoxError, Endpoint};
pub use error::{Error, SyntaxError};
pub use findings::{
    Action, Edit, Finding, Findings, Fix, Group, Location, Origins, Safety, Severity,
};
pub use graph::Graph;
#[doc(no_inline)]
pub use oxrdf;
pub use term::{Term, TermKind, Triple};

/// What sibling crates share. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub mod advice {
        pub use crate::advice::*;
    }
    pub use crate::control::Stop;
    pub use crate::cursor::{Cursor, is_word_char};
    pub use crate::endpoint::sparql_term;
    pub use crate::error::{check_share, nearest, reworded};
    pub use crate::findings::{Basis, Ground, LIKELY, Particulars, Place, digest};
    pub use crate::graph::{
        Edges, Interner, Origin, Part, PropertyIndex, Provenance, Signature, Store, TermId,
    };
    pub use crate::json::{Document, write_document, write_listing};
    pub mod json_terms {
        pub use crate::json_terms::{Entity, entity, property, table_of, value};
    }
    pub mod junit {
        pub use crate::junit::{Case, write_suite, xml};
    }
    pub use crate::graph::{Extent, Extents};
    pub use crate::names::{Names, local_name};
    pub use crate::placeholder::{PLACEHOLDERS, is_placeholder};
    pub use crate::prose::{count, list, percent, thousands};
    pub use crate::stand_ins::stand_ins;
    pub use crate::term::TermRef;
    pub use crate::value::{Number, Time, Value};
    pub use crate::vocabulary::{WELL_KNOWN_PREFIXES, rdf, rdfs, table, xsd};
}
