//! Validation of the entities that one task owns.

use crate::graph::{Piece, Reached, key, reached, term};
use crate::{failed, written};
use pyo3::prelude::*;
use rdfq::{Graph, Triple, shacl};
use std::path::PathBuf;

#[pyclass(frozen)]
pub struct Shapes(shacl::Shapes);

#[pymethods]
impl Shapes {
    #[new]
    fn new(triples: Vec<[String; 3]>) -> PyResult<Self> {
        let triples = triples.iter().map(|[s, p, o]| Triple::new(term(s), term(p), term(o)));
        shacl::Shapes::from_graph(&triples.collect::<Graph>()).map(Self).map_err(failed)
    }

    /// The triples of a file in any syntax, which can be sent to the executors.
    #[staticmethod]
    fn read(path: PathBuf) -> PyResult<Vec<[String; 3]>> {
        let graph = rdfq::io::load(path).map_err(failed)?;
        Ok(graph.triples().map(|it| [it.subject(), it.property(), it.object()].map(key)).collect())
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
