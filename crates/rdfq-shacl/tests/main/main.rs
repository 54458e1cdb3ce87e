//! The crate through its public API.
#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "tests read the corpus")]
#![allow(clippy::disallowed_macros, reason = "tests print their figures")]

#[cfg(feature = "sparql")]
mod advanced;
mod change;
mod corpus;
mod discovery;
mod hito;
mod planted;
mod validation;
mod verdicts;
#[cfg(feature = "rdf-12")]
mod version_1_2;
#[cfg(feature = "sparql")]
mod w3c;

use rdfq_core::Graph;
use rdfq_shacl::{Report, Shapes, Validator};

fn graph(turtle: &str) -> Graph {
    let prefixes = "@prefix : <http://example.org/> . @prefix sh: <http://www.w3.org/ns/shacl#> .
        @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
        @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .";
    Graph::from_turtle(&format!("{prefixes}{turtle}")).unwrap()
}

fn validator(shapes: &str) -> Validator {
    Validator::new(&Shapes::from_graph(&graph(shapes)).unwrap())
}

fn lines(report: &Report) -> Vec<String> {
    report.results().iter().map(ToString::to_string).collect()
}

fn turtle(found: &rdfq_shacl::Discovered) -> String {
    let mut bytes = Vec::new();
    found.write_turtle(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}
