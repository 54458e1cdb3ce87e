//! Bringing each piece what it must know of the nodes that its entities link to, or that link to them.

use super::job::{Job, SAMPLE, Scope};
use super::letter::{Kind, Letter, Outbox, Post, of_kind};
use super::piece::{self, triples_of};
use rdfq_core::internal::{Names, Store, TermId, TermRef, Value, rdf, rdfs};
use rdfq_core::{Graph, TermKind};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// A neighbour's larger cells would swell the sample, and seldom make a rule.
const MOST_VALUES: usize = 8;

/// Asks the homes of the linked nodes about them, and tells them of one link by each property.
/// The sample's own triples are sent too.
pub(super) fn ask(job: &Job, scope: Scope, here: u32, home: &Graph) -> Post {
    let (store, placing) = (home.store(), job.placing);
    let asker = if scope == Scope::Sample { SAMPLE } else { here };
    let (mut outbox, mut is_asked) = (Outbox::new(asker), vec![false; store.term_count()]);
    let piece = |node| placing.piece(scope, store.term(node).key());
    if scope == Scope::Sample {
        let sampled = store.all_subjects().filter(|&it| piece(it).is_some());
        sampled
            .flat_map(|it| triples_of(store, it))
            .for_each(|it| outbox.send_triple(SAMPLE, store, it));
    }
    for index in store.properties().iter().filter(|it| store.term(it.id()).text() != rdf::TYPE) {
        let is_followed_back =
            scope == Scope::Sample || job.learnt.backward.contains(store.term(index.id()).key());
        for (node, subjects) in
            index.by_object().groups().filter(|it| store.kind(it.0) != TermKind::Literal)
        {
            let (term, its_piece) = (store.term(node), piece(node));
            if let Some(to) = its_piece.filter(|_| is_followed_back) {
                outbox.send_triple(to, store, [subjects[0], index.id(), node]);
            }
            let is_wanted =
                || its_piece != Some(asker) && subjects.iter().any(|&it| piece(it).is_some());
            if !is_asked[node.index()] && is_wanted() {
                is_asked[node.index()] = true;
                outbox.send(placing.home(term.key()), Kind::Request, &[term], &[]);
            }
        }
    }
    outbox.seal()
}

/// Describes the nodes that were asked for. Every piece gets what is said of classes and properties.
pub(super) fn answer(job: &Job, scope: Scope, here: u32, letters: &[Letter<'_>]) -> Post {
    let home = piece::home(letters);
    let (store, mut outbox) = (home.store(), Outbox::new(here));
    let sketcher = Sketcher::new(job, scope, &home);
    for request in of_kind(letters, Kind::Request) {
        let nodes = request.terms.iter().filter_map(|&it| store.id_of(it));
        nodes
            .flat_map(|it| sketcher.sketch(it))
            .for_each(|it| outbox.send_triple(request.sender, store, it));
    }
    let subclasses =
        store.property_named(rdfs::SUB_CLASS_OF).map_or(&[][..], |it| it.by_subject().keys());
    let vocabulary: BTreeSet<_> = job.vocabulary(store).chain(subclasses.iter().copied()).collect();
    let pieces = if scope == Scope::Sample { SAMPLE..SAMPLE + 1 } else { 0..job.placing.pieces };
    for triple in vocabulary.into_iter().flat_map(|it| triples_of(store, it)) {
        pieces.clone().for_each(|to| outbox.send_triple(to, store, triple));
    }
    outbox.seal()
}

pub(super) fn ids<'a>(
    store: &Store,
    keys: impl IntoIterator<Item = &'a String>,
) -> FxHashSet<TermId> {
    keys.into_iter().filter_map(|it| store.id_of(TermRef::from_key(it))).collect()
}

/// Chooses what is told of a neighbour.
pub(super) struct Sketcher {
    names: Names,
    typing: Option<TermId>,
    /// The second steps of the paths that are checked. `None` while they are still to be found.
    onward: Option<FxHashSet<TermId>>,
}

impl Sketcher {
    pub fn new(job: &Job, scope: Scope, graph: &Graph) -> Self {
        let onward = (scope == Scope::Whole).then(|| ids(graph.store(), &job.learnt.onward));
        Self { names: Names::new(graph), typing: graph.store().iri_id(rdf::TYPE), onward }
    }

    /// Its classes, its label, and the cells that a path may lead on to.
    pub fn sketch(&self, node: TermId) -> impl Iterator<Item = [TermId; 3]> {
        let store = self.names.graph().store();
        let is_told = move |&&property: &&TermId| match &self.onward {
            _ if Some(property) == self.typing => true,
            Some(onward) => onward.contains(&property),
            None => {
                let values = store.objects(node, property);
                values.len() <= MOST_VALUES
                    && values.iter().any(|&it| store.value(it) != Value::Text)
            }
        };
        let cell = move |&property| {
            store.objects(node, property).iter().map(move |&it| [node, property, it])
        };
        // Discovery would take a lone label for a whole cell.
        let label = self.onward.as_ref().and_then(|_| self.names.labelling(node));
        store.properties_of(node).iter().filter(is_told).flat_map(cell).chain(label)
    }
}
