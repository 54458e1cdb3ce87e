//! A graph that was read, with the way back to where it came from.

use crate::errors::{hinted, raised};
use crate::frame::Layout;
use crate::options::Options;
use crate::running::run;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rdfq::read::{Reader, Sources};
use rdfq::{Control, Graph};
use std::path::PathBuf;

#[pyclass(frozen, module = "rdfq._native")]
pub struct Data {
    pub graph: Graph,
    /// Only files have them.
    pub sources: Option<Sources>,
    /// Only a data frame has one.
    pub layout: Option<Layout>,
}

impl From<Graph> for Data {
    fn from(graph: Graph) -> Self {
        Self { graph, sources: None, layout: None }
    }
}

#[pymethods]
impl Data {
    fn is_empty(&self) -> bool {
        self.graph.is_empty()
    }

    fn has_tables(&self) -> bool {
        !self.graph.store().provenance().tables.is_empty()
    }

    /// What the reader decided on its own.
    fn notes(&self) -> Vec<String> {
        self.graph.load_notes().iter().map(|it| hinted(it)).collect()
    }

    /// The kind and the reasons of each fault that did not stop the load.
    fn faults(&self) -> Vec<(&str, String)> {
        let findings = self.graph.load_findings().iter();
        findings.map(|it| (it.kind(), hinted(&it.reasons().join("; ")))).collect()
    }

    /// The position in the frame of the row with this number.
    fn row(&self, number: usize) -> Option<usize> {
        self.layout.as_ref()?.row(number)
    }

    /// The position in the frame of the column with this name.
    fn column(&self, name: &str) -> Option<usize> {
        self.layout.as_ref()?.column(name)
    }
}

#[pyfunction]
pub fn read_paths(py: Python<'_>, paths: Vec<PathBuf>, options: Options<'_>) -> PyResult<Data> {
    let control = Control::new();
    let loader = options.loader(&control)?;
    run(py, control, move || {
        Ok(Data { sources: Some(loader.sources()), ..loader.load(paths)?.into() })
    })
}

#[pyfunction]
pub fn read_text(
    py: Python<'_>,
    name: String,
    syntax: &str,
    text: PyBackedBytes,
    options: Options<'_>,
) -> PyResult<Data> {
    let (control, format) = (Control::new(), syntax.parse().map_err(raised)?);
    let reading = options.reading(&control)?;
    run(py, control, move || {
        Ok(Reader::new(reading)?.read(&name, format, &*text)?.finish()?.into())
    })
}
