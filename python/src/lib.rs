//! The native half of the Python package. Results cross as the JSON that the command writes.

mod audit;
mod data;
mod errors;
mod frame;
mod jobs;
mod monitor;
mod options;
mod rdflib;
mod running;

use pyo3::prelude::*;
use std::ffi::OsString;
use std::io::Write;

/// Runs the command line, and gives its exit status.
#[pyfunction]
#[allow(clippy::disallowed_methods, reason = "this stands in for the command's `main`")]
fn command(py: Python<'_>, words: Vec<OsString>) -> u8 {
    const PANICKED: u8 = 101;
    py.detach(|| {
        let status = std::panic::catch_unwind(|| rdfq_cli::run(words)).unwrap_or(PANICKED);
        // Only a Rust program does this as it ends.
        let _closed = std::io::stdout().flush();
        status
    })
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::audit::{Report, audit};
    #[pymodule_export]
    use super::command;
    #[pymodule_export]
    use super::data::{Data, read_paths, read_text};
    #[pymodule_export]
    use super::frame::{read_columns, read_csv};
    #[pymodule_export]
    use super::jobs::{duplicates, profile, rules, shapes, validate};
    #[pymodule_export]
    use super::monitor::Monitor;
    #[pymodule_export]
    use super::rdflib::read_rdflib;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
