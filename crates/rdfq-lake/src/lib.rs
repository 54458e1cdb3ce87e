//! Does the lake obey its conceptual schema?
//!
//! A [`Schema`] states constraints once, on concepts, and maps those to [`Dataset`]s. It translates
//! them to [`Constraint`]s on the real columns, and a [`Check`] lists the rows that break them.
//!
//! ```
//! use rdfq_core::read::{Format, Options, Reader};
//! use rdfq_lake::{Check, Schema};
//!
//! let schema = Schema::parse(
//!     "staff.lake",
//!     r#"DATASET staff FROM "staff.csv"
//!        ENTITY People (id, age integer)
//!        unique(id, People)
//!        MAP People (id, age) FROM staff"#,
//! )?;
//! let report = Check::new().run(&schema, |dataset| {
//!     let rows = "id,age\nA,30\nB,thirty\n".as_bytes();
//!     Reader::new(Options::new())?.read(dataset.file(), Format::Csv, rows)?.finish()
//! })?;
//! let broken = report.violations().next().unwrap();
//! assert_eq!(broken.constraint().text(), "domain(age, People) is integer");
//! assert_eq!(broken.row(), Some(2));
//! # Ok::<_, rdfq_core::Error>(())
//! ```

mod check;
mod concepts;
mod constraint;
mod dataset;
mod draft;
mod logic;
mod nested;
mod ontology;
mod satisfiability;
mod schema;
mod selection;
mod sql;
mod syntax;
mod translate;

pub use check::{Check, Report, Violation};
pub use constraint::Constraint;
pub use dataset::Dataset;
pub use draft::draft;
pub use schema::Schema;
