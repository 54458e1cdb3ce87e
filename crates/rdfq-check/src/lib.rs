//! How does a doubt become a fix?
//!
//! A [`Detector`] reads a [`Context`] and writes [`Evidence`] into a [`Dossier`], which scores it
//! as findings. A [`Planner`] turns the edits of the accepted findings into one patch.
//!
//! ```
//! use rdfq_check::{BoxError, Context, Detector, Dossier, Edit, Evidence, Graph, Planner, Site, Term};
//!
//! struct Shouting;
//!
//! impl Detector for Shouting {
//!     fn code(&self) -> &str {
//!         "shouting"
//!     }
//!
//!     fn run(&self, context: &Context, dossier: &mut Dossier) -> Result<(), BoxError> {
//!         for fact in context.graph().triples().filter(|it| it.object().text().ends_with('!')) {
//!             let calm = Term::string(fact.object().text().trim_end_matches('!'));
//!             let evidence = Evidence::new(self.code(), "Text ends with an exclamation mark");
//!             dossier.push(evidence.at(Site::Value(fact.clone())).with_edit(Edit::replace(fact, calm)));
//!         }
//!         Ok(())
//!     }
//! }
//!
//! let graph = Graph::from_turtle(r#"<urn:ada> <urn:name> "Ada!" ."#)?;
//! let (context, mut dossier) = (Context::new(&graph), Dossier::new());
//! dossier.gather(&Shouting, &context)?;
//! let patch = Planner::new(&graph).with_findings(&dossier.into_findings(&context)).patch();
//! assert_eq!(patch.apply(&graph)?.triples().next().unwrap().object().text(), "Ada");
//! # Ok::<_, rdfq_check::Error>(())
//! ```

mod bounds;
mod checks;
mod context;
mod conventions;
mod detector;
mod dissent;
mod entities;
mod evidence;
mod harm;
mod identity;
mod links;
mod merge;
mod ontology;
mod packed;
mod parts;
mod planner;
mod presentation;
mod role;
mod score;
mod slip;
mod spellings;
mod structure;

pub use context::{Context, Meaning};
#[doc(hidden)]
pub use conventions::Conventions;
pub use detector::{Detector, Dossier};
pub use entities::Entities;
pub use evidence::{Evidence, Origin, Site};
pub use links::{Links, Property};
pub use ontology::Ontology;
pub use planner::Planner;
#[doc(inline)]
pub use rdfq_core::internal::TermId as Node;
pub use rdfq_core::{
    Action, BoxError, Control, Edit, Error, Finding, Findings, Graph, Safety, Severity, Term,
    TermKind, Triple,
};
pub use role::Role;
#[doc(hidden)]
pub use spellings::Spellings;

/// Numbers and lists as the reasons of the built-in detectors write them.
#[doc(hidden)]
pub mod prose {
    #[doc(inline)]
    pub use rdfq_core::internal::{count, list, percent, thousands};
}

/// What sibling crates share. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::bounds::crosses_smoothly;
    pub use crate::checks::no_such_check;
    pub use crate::dissent::Dissent;
    pub use crate::harm::withhold;
    pub use crate::identity::Register;
    pub use crate::ontology::{Axioms, Demand, Name, axioms};
    pub use crate::packed::Packed;
    pub use crate::parts::{Ties, is_common};
    pub use crate::planner::{Choice, Outcome};
    pub use crate::score::{STATED_ODDS, basis, calibrated, discovered_odds};
    pub use crate::slip::Slip;
    pub use crate::spellings::Halves;
    pub use crate::structure::is_owl_structure;
}
