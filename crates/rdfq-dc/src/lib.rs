//! What holds between entities?
//!
//! A [`Rule`] denies that some predicates hold together, of one entity or of two. [`Rules`] are
//! read from a file or found by [`Discovery`], and [`Check`] lists what breaks them. They work on
//! a [`Graph`], which [`Graph::from_rows`] makes of a table.
//!
//! ```
//! use rdfq_dc::{Check, Graph, Rules};
//!
//! let graph = Graph::from_turtle(
//!     r#"PREFIX : <http://example.org/>
//!        :depot :zip "35233" ; :city "Birmingham" .
//!        :store :zip "35233" ; :city "Birmingham" .
//!        :plant :zip "35233" ; :city "Brimingham" ."#,
//! )?;
//! let rules = Rules::parse("zip.dc", "DENY a.zip = b.zip AND a.city != b.city", &graph)?;
//! let report = Check::new().run(&graph, &rules)?;
//! let violations = &report.rules()[0];
//! assert_eq!(violations.rule().text(), "Two entities with the same zip have the same city");
//! assert_eq!(violations.exceptions()[0].text(), "http://example.org/plant");
//! # Ok::<_, rdfq_core::Error>(())
//! ```

mod binding;
mod blame;
mod bound;
mod check;
mod computed;
mod context;
mod discovery;
mod evidence;
mod export;
mod formula;
mod json;
mod kept;
mod pairs;
#[cfg(test)]
mod random;
mod rule;
mod rules;
mod sentence;
mod syntax;
mod warnings;
mod watch;

pub use check::{Check, Report, Violations};
pub use discovery::{Algorithm, Discovery, Mode, PredicateKind};
pub use formula::Formula;
pub use rdfq_check::Origin;
pub use rdfq_core::{Control, Error, Graph, Incomplete, Progress, Term, Triple, Verdict};
pub use rdfq_core::{SyntaxError, TermKind, overlay::Overlay, path::Path, read};
pub use rdfq_views::Sparsity;
pub use rule::{Entity, Operand, Operator, Predicate, Rule};
pub use rules::Rules;

/// What sibling crates share. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::binding::Binding;
    pub use crate::blame::{Blame, Judge};
    pub use crate::bound::{BoundRule, Source, Test};
    pub use crate::check::cards::{Card, cards, is_false_key};
    pub use crate::check::recount::{Recount, recount};
    pub use crate::check::spread::{Hand, check_bucket, deal, reach};
    pub use crate::check::{Outcome, evaluate};
    pub use crate::discovery::complete::spread::{
        compare_blocks, plan_comparisons, rules_from_evidence,
    };
    pub use crate::export::{is_known, query_shape};
    pub use crate::rules::{Draft, rules_of};
    pub use crate::watch::{Tally, Watch};
}
