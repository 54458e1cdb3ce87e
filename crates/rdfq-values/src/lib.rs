//! Which values are not what was meant?
//!
//! These checks learn how each property's values are written and where they lie. They find the
//! misspelt word, the stray format and the number that the rest of its entity speaks against,
//! though it breaks no rule. Each is a [detector](rdfq_check::Detector), and an audit runs them all.
//!
//! ```
//! use rdfq_check::{Context, Dossier, Graph};
//! use rdfq_values::Values;
//!
//! let graph = Graph::from_turtle(r#"<urn:ada> <urn:note> "She recieved the first program"@en ."#)?;
//! let (context, mut dossier) = (Context::new(&graph), Dossier::new());
//! for detector in Values::new().detectors() {
//!     dossier.gather(&*detector, &context)?;
//! }
//! assert_eq!(dossier.evidence()[0].code(), "misspelt-word");
//! # Ok::<_, rdfq_check::Error>(())
//! ```

mod cells;
mod check;
mod column;
mod data;
mod formats;
mod missing;
mod names;
mod numbers;
mod rows;
mod text;
mod values;

pub use check::Check;
pub use values::Values;
