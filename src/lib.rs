#![doc = include_str!("../README.md")]

pub mod pipeline;

#[doc(hidden)]
pub use rdfq_audit::internal as cluster;
pub use rdfq_audit::{
    Audit, Baseline, Changes, Dismissals, Effect, Ignore, Monitor, Report, Standing, detectors,
};
pub use rdfq_check as check;
pub use rdfq_core::*;
pub use rdfq_dc as dc;
pub use rdfq_extract as extract;
pub use rdfq_io as io;
pub use rdfq_lake as lake;
pub use rdfq_lint as lint;
pub use rdfq_match as matching;
pub use rdfq_profile as profile;
pub use rdfq_repair as repair;
pub use rdfq_shacl as shacl;
pub use rdfq_stream as stream;
pub use rdfq_values as values;
pub use rdfq_views as views;

/// Runs the Rust in the manual.
#[cfg(doctest)]
#[doc = include_str!("../docs/checks.md")]
#[doc = include_str!("../docs/duplicates.md")]
#[doc = include_str!("../docs/embedding.md")]
#[doc = include_str!("../docs/estimate.md")]
#[doc = include_str!("../docs/extract.md")]
#[doc = include_str!("../docs/fix.md")]
#[doc = include_str!("../docs/lint.md")]
#[doc = include_str!("../docs/monitor.md")]
#[doc = include_str!("../docs/reading.md")]
#[doc = include_str!("../docs/rules.md")]
#[doc = include_str!("../docs/values.md")]
#[doc = include_str!("../docs/views.md")]
struct Manual;
