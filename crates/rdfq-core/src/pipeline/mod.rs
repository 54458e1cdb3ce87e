//! Rows from sources, through stages, into sinks.
//!
//! A [`Pipeline`] joins named steps, each a [`Source`], a [`Stage`] or a [`Sink`]. They pass
//! [`Table`]s, and state their columns beforehand, so a pipeline is checked before a row is read.
//! Most stages take one row at a time, and need only be a [`RowStage`], which has an example.

mod collector;
mod encoding;
mod flow;
mod intake;
mod journal;
mod json;
mod output;
mod plan;
mod schema;
mod steps;
mod summary;
mod table;
mod triples;
mod value;

pub use collector::Collector;
pub use intake::Intake;
pub use output::Output;
pub use plan::Pipeline;
pub use schema::{Schema, Type};
pub use steps::{RowStage, Scope, Sink, Source, Stage, Worker, Writer};
pub use summary::{Reject, StepSummary, Summary};
pub use table::{Row, Table};
pub use value::Value;

/// What sibling crates share. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use super::encoding::digest;
    pub use super::flow::{run_batches, run_journalled};
    pub use super::intake::read_share;
    pub use super::journal::{Journal, Key};
    pub use super::output::with_carried;
    pub use super::plan::{Outline, REJECTS, outline};
}
