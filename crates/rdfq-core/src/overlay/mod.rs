//! A pending change to a graph.

mod ids;

use crate::graph::{Part, Provenance, TermId};
use crate::value::Value;
use crate::{Graph, Term, Triple};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::fmt;

/// A graph with some triples added and some removed. The graph itself is shared and stays as it
/// is, so an overlay costs what its change costs.
///
/// ```
/// use rdfq_core::overlay::Overlay;
/// use rdfq_core::{Graph, Term, Triple};
///
/// let graph = Graph::from_turtle(r#"<urn:ada> <urn:name> "Adda" ."#)?;
/// let name = |text| Triple::new(Term::iri("urn:ada"), Term::iri("urn:name"), Term::string(text));
/// let mut change = Overlay::new(&graph);
/// change.remove(&name("Adda"));
/// change.insert(&name("Ada"));
/// assert!(change.contains(&name("Ada")) && !graph.contains(&name("Ada")));
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Overlay {
    graph: Graph,
    /// The terms that the graph lacks. Their ids follow its own.
    new_terms: Vec<(Term, Value)>,
    new_ids: FxHashMap<Term, TermId>,
    /// As `[property, subject, object]`, so that a property's triples are one range.
    added: BTreeSet<[TermId; 3]>,
    removed: BTreeSet<[TermId; 3]>,
    /// The whole sorted lists that stand in for the graph's, by `(property, node)`.
    objects: FxHashMap<(TermId, TermId), Vec<TermId>>,
    subjects: FxHashMap<(TermId, TermId), Vec<TermId>>,
    properties: FxHashMap<TermId, Vec<TermId>>,
}

impl Overlay {
    /// The graph with nothing changed yet.
    pub fn new(graph: &Graph) -> Self {
        Self {
            graph: graph.clone(),
            new_terms: Vec::new(),
            new_ids: FxHashMap::default(),
            added: BTreeSet::new(),
            removed: BTreeSet::new(),
            objects: FxHashMap::default(),
            subjects: FxHashMap::default(),
            properties: FxHashMap::default(),
        }
    }

    /// Adds a triple. Returns whether it was absent.
    pub fn insert(&mut self, triple: &Triple) -> bool {
        let ids = terms_of(triple).map(|term| self.intern(term));
        self.set(ids, true)
    }

    /// Removes a triple. Returns whether it was present.
    pub fn remove(&mut self, triple: &Triple) -> bool {
        self.ids_of(triple).is_some_and(|ids| self.set(ids, false))
    }

    /// Whether the changed graph has this triple.
    pub fn contains(&self, triple: &Triple) -> bool {
        self.ids_of(triple).is_some_and(|ids| self.has(ids))
    }

    /// The graph before the change.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The triples that the change adds to the graph.
    pub fn added(&self) -> impl Iterator<Item = Triple> + '_ {
        self.added_ids().map(|ids| self.triple(ids))
    }

    /// The triples that the change takes from the graph.
    pub fn removed(&self) -> impl Iterator<Item = Triple> + '_ {
        self.removed_ids().map(|ids| self.triple(ids))
    }

    /// The graph after the change, built anew. It keeps the prefixes, but not which file or named
    /// graph each triple came from.
    pub fn to_graph(&self) -> Graph {
        let mut part = Part::default();
        for property in self.all_properties() {
            for (subject, object) in self.pairs(property) {
                part.insert([subject, property, object].map(|id| self.term(id)));
            }
        }
        let prefixes = self.graph.store().provenance().prefixes.clone();
        Graph::assemble(vec![part], Provenance { prefixes, ..Provenance::default() })
    }

    fn ids_of(&self, triple: &Triple) -> Option<[TermId; 3]> {
        let [subject, property, object] = terms_of(triple).map(|term| self.id(term));
        Some([subject?, property?, object?])
    }

    fn triple(&self, ids: [TermId; 3]) -> Triple {
        let [subject, property, object] = ids.map(|id| self.term(id).to_term());
        Triple::new(subject, property, object)
    }
}

fn terms_of(triple: &Triple) -> [&Term; 3] {
    [triple.subject(), triple.property(), triple.object()]
}

impl fmt::Debug for Overlay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Overlay")
            .field("graph", &self.graph)
            .field("added", &self.added.len())
            .field("removed", &self.removed.len())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overlay_reads_as_the_changed_set_of_triples() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let mut triple = |terms| {
                let [s, p, o] = [(); 3].map(|()| Term::iri(&format!("t:{}", random.u8(..terms))));
                Triple::new(s, p, o)
            };
            let before: BTreeSet<_> = (0..12).map(|_| triple(3)).collect();
            let mut overlay = Overlay::new(&before.iter().cloned().collect());
            let mut after = before.clone();
            for _ in 0..12 {
                let (new, old) = (triple(4), triple(4));
                assert_eq!(overlay.insert(&new), after.insert(new));
                assert_eq!(overlay.remove(&old), after.remove(&old));
            }
            assert_eq!(overlay.to_graph().triples().collect::<BTreeSet<_>>(), after);
            assert_eq!(overlay.added().collect::<BTreeSet<_>>(), &after - &before);
            assert_eq!(overlay.removed().collect::<BTreeSet<_>>(), &before - &after);

            let ids = || (0..overlay.term_count() as u32).map(TermId);
            let (mut forwards, mut backwards) = (BTreeSet::new(), BTreeSet::new());
            for (node, p) in ids().flat_map(|node| ids().map(move |p| (node, p))) {
                let objects = overlay.objects(node, p);
                assert_eq!(overlay.properties_of(node).contains(&p), !objects.is_empty());
                forwards.extend(objects.iter().map(|&o| overlay.triple([node, p, o])));
                let subjects = overlay.subjects(p, node);
                backwards.extend(subjects.iter().map(|&s| overlay.triple([s, p, node])));
            }
            assert_eq!((&forwards, &backwards), (&after, &after));
        }
    }
}
