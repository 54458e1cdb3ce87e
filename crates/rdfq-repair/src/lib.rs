//! What should the value be?
//!
//! A [`Repairer`] weighs rules, shapes and the data's own statistics in one factor graph. It gives
//! [`Repairs`]: ranked findings, the changes of which it is confident, and a patch. A [`Model`]
//! holds the statistics alone, and says how plausible any triple is.
//!
//! ```
//! use rdfq_core::{Graph, Term};
//! use rdfq_dc::Rules;
//! use rdfq_repair::Repairer;
//!
//! let graph = Graph::from_turtle(
//!     r#"PREFIX : <http://example.org/>
//!        :depot :zip "35233" ; :city "Birmingham" .
//!        :store :zip "35233" ; :city "Birmingham" .
//!        :house :zip "35233" ; :city "Birmingham" .
//!        :plant :zip "35233" ; :city "Brimingham" ."#,
//! )?;
//! let rules = Rules::parse("zip.dc", "DENY a.zip = b.zip AND a.city != b.city", &graph)?;
//! let result = Repairer::new().with_rules(rules).run(&graph)?;
//! let repair = &result.repairs()[0];
//! assert_eq!(repair.new_value(), Some(&Term::string("Birmingham")));
//! let mended = result.patch().apply(&graph)?;
//! # Ok::<_, rdfq_core::Error>(())
//! ```

mod aside;
mod assessment;
mod blanks;
mod candidates;
mod column;
mod constraints;
mod context;
mod data;
mod decision;
mod detectors;
mod discovery;
mod formats;
mod formulas;
mod gaps;
mod inference;
mod json;
mod lookalikes;
mod model;
mod noise;
mod outbreak;
mod reasons;
mod recheck;
mod repairer;
mod repairs;
mod respelling;
mod run;
mod scope;
mod scrutiny;
mod sources;
mod spelling;
mod variable;
mod weighing;

pub use model::Model;
pub use repairer::Repairer;
pub use repairs::{Repair, Repairs};
