//! What is wrong in any graph?
//!
//! Discovery learns from the data, so it is blind to a mistake that is made every time, and to
//! faults in text and links that break no rule. A [`Lint`] runs a fixed list of [`Check`]s for
//! those, and its [`Report`] has the findings and a patch of their fixes.
//!
//! ```
//! use rdfq_core::{Graph, Term};
//! use rdfq_lint::Lint;
//!
//! let graph = Graph::from_turtle(
//!     r#"<urn:ada> <http://xmlns.com/foaf/0.1/nmae> "Ada Lovelace " ."#,
//! )?;
//! let report = Lint::new().run(&graph)?;
//! let mended = report.patch().apply(&graph)?;
//! let name = Term::iri("http://xmlns.com/foaf/0.1/name");
//! assert_eq!(mended.objects(&Term::iri("urn:ada"), &name).next(), Some(Term::string("Ada Lovelace")));
//! # Ok::<_, rdfq_core::Error>(())
//! ```

mod axioms;
mod check;
mod cubes;
mod data;
mod fault;
mod iris;
mod links;
mod lint;
mod literals;
mod namespaces;
mod passes;
mod report;
mod skos;
mod structure;
mod text;
mod vocabulary;

pub use check::Check;
pub use lint::Lint;
pub use rdfq_check::Severity;
pub use report::Report;
