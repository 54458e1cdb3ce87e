//! How much of each thing a graph has.

use rdfq_core::Graph;
use rdfq_core::internal::rdf;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The instances of each class and the triples of each property, by IRI.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(crate) struct Counts {
    pub classes: BTreeMap<String, usize>,
    pub properties: BTreeMap<String, usize>,
}

impl Counts {
    pub fn of(graph: &Graph) -> Self {
        let store = graph.store();
        let entry = |id, count: usize| Some((store.term(id).as_iri()?.to_owned(), count));
        let classes =
            store.property_named(rdf::TYPE).into_iter().flat_map(|it| it.by_object().groups());
        Self {
            classes: classes
                .filter_map(|(class, instances)| entry(class, instances.len()))
                .collect(),
            properties: store
                .properties()
                .iter()
                .filter_map(|it| entry(it.id(), it.by_subject().len()))
                .collect(),
        }
    }
}

/// The sizes of a graph, or of all its pieces.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(crate) struct Census {
    pub triples: usize,
    pub entities: usize,
    pub counts: Counts,
}

impl Census {
    pub fn of(graph: &Graph) -> Self {
        let entities = graph.store().all_subjects().count();
        Self { triples: graph.len(), entities, counts: Counts::of(graph) }
    }

    /// Adds that of a piece with other subjects.
    pub fn add(&mut self, other: Self) {
        self.triples += other.triples;
        self.entities += other.entities;
        let Counts { classes, properties } = &mut self.counts;
        for (all, more) in [(classes, other.counts.classes), (properties, other.counts.properties)]
        {
            more.into_iter().for_each(|(iri, count)| *all.entry(iri).or_default() += count);
        }
    }
}
