//! Triples in and out of Spark's columns, and the views of their signatures.

use crate::{failed, written};
use pyo3::prelude::*;
use rdfq::internal::{Signature, TermRef};
use rdfq::path::internal::Reach;
use rdfq::read::{Format, Options, Reader};
use rdfq::{Error, Graph, Term, Triple};
use std::path::PathBuf;

pub type Link = (Option<String>, bool);
/// A [`Reach`]'s starts, nodes, steps and need of the hierarchy.
pub type Reached = (Vec<Link>, Vec<String>, Vec<Vec<Link>>, bool);

pub fn key(term: &Term) -> String {
    term.as_ref().key().into()
}

pub fn term(key: &str) -> Term {
    TermRef::from_key(key).to_term()
}

pub fn reached(reach: &Reach) -> Reached {
    let link =
        |(property, is_forward): &(Option<Term>, bool)| (property.as_ref().map(key), *is_forward);
    let steps = reach.steps.iter().map(|links| links.iter().map(link).collect()).collect();
    let nodes = reach.nodes.iter().map(key).collect();
    (reach.starts.iter().map(link).collect(), nodes, steps, reach.needs_hierarchy)
}

/// The part of a graph that one task has, and the entities that are its own.
#[pyclass]
#[derive(Default)]
pub struct Piece {
    part: rdfq::internal::Part,
    own: Vec<Term>,
}

#[pymethods]
impl Piece {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// A row with no property names an entity of its own.
    fn add(&mut self, rows: Vec<(String, Option<String>, Option<String>)>) {
        for (subject, property, object) in rows {
            match property.zip(object) {
                Some((property, object)) => {
                    self.part
                        .insert([&subject, &property, &object].map(|it| TermRef::from_key(it)));
                }
                None => self.own.push(term(&subject)),
            }
        }
    }
}

impl Piece {
    pub fn take(&mut self) -> (Graph, Vec<Term>) {
        let Self { part, own } = std::mem::take(self);
        (Graph::assemble(vec![part], Default::default()), own)
    }
}

/// The triples of some lines of an N-Triples file.
#[pyfunction]
pub fn parse(file: &str, lines: &[u8]) -> PyResult<Vec<[String; 3]>> {
    let graph = read_lines(file, lines)?;
    Ok(graph.triples().map(|it| [it.subject(), it.property(), it.object()].map(key)).collect())
}

pub fn read_lines(file: &str, lines: &[u8]) -> PyResult<Graph> {
    let graph =
        Reader::new(Options::new()).and_then(|it| it.read(file, Format::NTriples, lines)?.finish());
    graph.map_err(|error| match error {
        // Spark does not say where in the file these lines are, so the line itself must do.
        Error::Syntax(error) => {
            let place = format!(":{}:{}:", error.line(), error.column());
            failed(error.to_string().replacen(&place, ":", 1))
        }
        error => failed(error),
    })
}

#[pyfunction]
pub fn read_text(path: PathBuf) -> PyResult<String> {
    rdfq::io::read_text(path).map_err(failed)
}

/// A graph with nothing but these properties, for what only needs their names.
pub fn outline<'a>(properties: impl IntoIterator<Item = &'a String>) -> Graph {
    let node = Term::blank("any");
    properties.into_iter().map(|it| Triple::new(node.clone(), term(it), node.clone())).collect()
}

/// The views of signatures that come with their numbers of subjects, as JSON.
#[pyfunction]
pub fn views(
    signatures: Vec<(Vec<String>, usize)>,
    min_support: Option<usize>,
) -> PyResult<String> {
    let graph = outline(signatures.iter().flat_map(|(properties, _)| properties));
    let signature = |(properties, subjects): &(Vec<String>, usize)| Signature {
        properties: properties.iter().filter_map(|it| graph.store().id(&term(it))).collect(),
        subjects: *subjects,
    };
    let discovery = rdfq::views::Discovery::new();
    let discovery =
        min_support.into_iter().fold(discovery, rdfq::views::Discovery::with_min_support);
    let views =
        discovery.run_on_signatures(&graph, &Vec::from_iter(signatures.iter().map(signature)));
    let views = views.map_err(failed)?;
    written(|out| views.write_json(out))
}
