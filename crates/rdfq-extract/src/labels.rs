//! What a graph calls its entities.

use rdfq_core::TermKind;
use rdfq_core::internal::{Store, TermId, local_name, rdfs};
use std::borrow::Cow;

/// Names first, and then aliases.
const PROPERTIES: [&str; 8] = [
    rdfs::LABEL,
    "http://www.w3.org/2004/02/skos/core#prefLabel",
    "http://schema.org/name",
    "https://schema.org/name",
    "http://xmlns.com/foaf/0.1/name",
    "http://www.w3.org/2004/02/skos/core#altLabel",
    "http://schema.org/alternateName",
    "https://schema.org/alternateName",
];

pub(crate) struct Labels<'a> {
    store: &'a Store,
    properties: Vec<TermId>,
}

impl<'a> Labels<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, properties: PROPERTIES.iter().filter_map(|iri| store.iri_id(iri)).collect() }
    }

    /// Its labels and aliases or, if it has none, the last part of its IRI.
    pub fn of(&self, entity: TermId) -> Vec<Cow<'a, str>> {
        let store = self.store;
        let values = self.properties.iter().flat_map(|&property| store.objects(entity, property));
        let values = values.filter(|&&value| store.kind(value) == TermKind::Literal);
        let mut labels: Vec<_> = values.map(|&value| store.term(value).text().into()).collect();
        if let Some(iri) = store.term(entity).as_iri().filter(|_| labels.is_empty()) {
            let name = percent_encoding::percent_decode_str(local_name(iri)).decode_utf8_lossy();
            // As in "Mercury_(planet)".
            let name = name.split("_(").next().unwrap_or_default();
            labels.push(name.replace('_', " ").into());
        }
        labels
    }
}
