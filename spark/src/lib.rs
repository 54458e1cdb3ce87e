//! The tasks of the Spark jobs. A term crosses as its key, and all else as bytes or JSON.

mod audit;
mod graph;
mod pipeline;
mod rules;
mod validation;

use pyo3::exceptions::PyException;
use pyo3::prelude::*;

pyo3::create_exception!(rdfq_spark._native, RdfqError, PyException, "What rdfq refused, and why.");

fn failed(error: impl ToString) -> PyErr {
    RdfqError::new_err(error.to_string())
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> PyResult<String> {
    let mut bytes = Vec::new();
    write(&mut bytes)?;
    String::from_utf8(bytes).map_err(failed)
}

/// Keeps this process to the cores that Spark gave its task. Only the first call counts.
#[pyfunction]
fn use_threads(threads: usize) {
    let _already_set = rayon::ThreadPoolBuilder::new().num_threads(threads).build_global();
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::audit::{audit, deal_lines, work};
    #[pymodule_export]
    use super::graph::{Piece, parse, read_text, views};
    #[pymodule_export]
    use super::pipeline::{Batches, Pipeline};
    #[pymodule_export]
    use super::rules::{Rules, Search, compare};
    #[pymodule_export]
    use super::validation::Shapes;
    #[pymodule_export]
    use super::{RdfqError, use_threads};
}
