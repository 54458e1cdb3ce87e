//! What is said about a triple, as in `:a :p 1 {| :source :b |}`.

use rdfq_core::Term;
use rdfq_core::internal::{TermId, TermRef};
use rdfq_core::path::internal::Links;

const REIFIES: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#reifies";

pub(crate) fn reifiers<'a>(graph: &'a impl Links, triple: [&Term; 3]) -> &'a [TermId] {
    let found = graph.id(&Term::iri(REIFIES)).and_then(|reifies| {
        let [subject, property, object] = triple;
        let term = TermRef::from_key(&format!("({subject} {property} {object}")).to_term();
        Some(graph.subjects(reifies, graph.id(&term)?))
    });
    found.unwrap_or_default()
}
