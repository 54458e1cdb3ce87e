//! What is wrong here, likeliest first?
//!
//! An [`Audit`] runs a list of [detectors](check::Detector) over a graph with no schema. Its
//! [`Report`] has the rules and shapes that the data follows, the findings, and their fixes.
//! This crate is all that a program needs for that: it reads RDF and tables from any `Read`.
//!
//! ```
//! use rdfq_audit::{Audit, Graph};
//!
//! let graph = Graph::from_turtle(r#"<urn:ada> <http://xmlns.com/foaf/0.1/name> "Ada " ."#)?;
//! let report = Audit::new().run(&graph)?;
//! assert_eq!(report.findings().next().unwrap().kind(), "outer-white-space");
//! let mended = report.safe_patch().apply(&graph)?;
//! assert_eq!(Audit::new().run(&mended)?.findings().len(), 0);
//! # Ok::<_, rdfq_audit::Error>(())
//! ```

mod audit;
mod baseline;
mod best;
mod census;
mod cluster;
mod copies;
mod dismissals;
mod drops;
mod echoes;
mod html;
mod ignore;
mod monitor;
mod news;
mod orphans;
mod report;
mod saved;
mod voids;
mod vouched;

pub use audit::{Audit, detectors};
pub use baseline::{Baseline, Changes};
pub use dismissals::Dismissals;
pub use ignore::Ignore;
pub use monitor::{Effect, Monitor, Standing};
pub use rdfq_core::{Control, Error, Finding, Findings, Graph, Term, Triple, patch, read};
pub use report::Report;
pub use {
    rdfq_check as check, rdfq_dc as dc, rdfq_lint as lint, rdfq_match as matching,
    rdfq_repair as repair, rdfq_shacl as shacl, rdfq_values as values,
};

/// What the Spark jobs need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::cluster::{Cluster, Post, audit_on, deal, work};
}
