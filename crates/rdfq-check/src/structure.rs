//! The terms in which RDF spells out OWL's axioms.

use rdfq_core::internal::rdf;

const OWL: &str = "http://www.w3.org/2002/07/owl#";
/// The terms of OWL that speak of things, as any other vocabulary does.
const ABOUT_THINGS: [&str; 9] = [
    "sameAs",
    "differentFrom",
    "deprecated",
    "versionInfo",
    "Class",
    "NamedIndividual",
    "Thing",
    "ObjectProperty",
    "DatatypeProperty",
];

/// Whether an IRI is part of the syntax of a restriction, a list or an annotated axiom. What is rare
/// there is no less valid for it.
pub fn is_owl_structure(iri: &str) -> bool {
    [rdf::FIRST, rdf::REST].contains(&iri)
        || iri.strip_prefix(OWL).is_some_and(|name| !ABOUT_THINGS.contains(&name))
}
