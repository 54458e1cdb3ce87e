//! Rows from sources, through stages, into sinks.
//!
//! A [`Pipeline`] is built in Rust, from the stages in [`extract`](crate::extract), the sources and
//! sinks in [`io::pipeline`](crate::io::pipeline), and the algorithms as an [`Analysis`]. Or a
//! [`Registry`] reads it from TOML. A stage of your own is a [`RowStage`], which has an example.

mod analysis;
mod file;
mod registry;
mod settings;
mod sinks;
mod sources;
mod stages;
mod vet;

pub use analysis::Analysis;
pub use file::PipelineFile;
pub use rdfq_core::pipeline::*;
pub use registry::Registry;
pub use settings::{Setting, Settings};
pub use vet::Vet;
