//! Validation of the entities that one task owns.

use crate::graph::{Piece, Reached, reached};
use crate::{failed, written};
use pyo3::prelude::*;
use rdfq::read::{Format, Options, Reader};
use rdfq::shacl;

#[pyclass(frozen)]
pub struct Shapes(shacl::Shapes);

#[pymethods]
impl Shapes {
    #[new]
    fn new(file: &str, text: &str) -> PyResult<Self> {
        let format = Format::of_file(file)
            .ok_or_else(|| failed(format!("{file}: its format is not known")))?;
        let graph = Reader::new(Options::new())
            .and_then(|it| it.read(file, format, text.as_bytes())?.finish());
        graph.and_then(|graph| shacl::Shapes::from_graph(&graph)).map(Self).map_err(failed)
    }

    fn reach(&self) -> PyResult<Reached> {
        Ok(reached(&shacl::internal::reach(&self.0).map_err(failed)?))
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings().to_vec()
    }

    /// The report, as JSON.
    fn validate(&self, piece: &mut Piece) -> PyResult<String> {
        let (graph, own) = piece.take();
        let report = shacl::Validator::new(&self.0).run_on(&graph, &own).map_err(failed)?;
        match report.incomplete() {
            Some(reason) => Err(failed(format!("the validation is incomplete: {reason}"))),
            None => written(|out| report.write_json(out)),
        }
    }
}
