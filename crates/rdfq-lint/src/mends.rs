//! The fixes of all faults as one patch. Several may meet in one triple.

use crate::fault::{Fault, Mend, Site};
use rdfq_core::internal::TermId;
use rdfq_core::patch::{Patch, Quad};
use rdfq_core::{Graph, Term, Triple};
use rustc_hash::{FxHashMap, FxHashSet};

/// Each mend is beside the sentence that explains it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mends {
    of_terms: FxHashMap<TermId, (Mend, String)>,
    of_values: FxHashMap<[TermId; 3], (Mend, String)>,
    additions: Vec<([TermId; 3], String)>,
}

impl Mends {
    pub fn new(faults: Vec<Fault>) -> Self {
        let mut mends = Self::default();
        for Fault { site, mend, group, .. } in faults {
            match (site, mend) {
                (Site::Absent(triple), _) => mends.additions.push((triple, group)),
                (Site::Term(id), Some(mend)) => {
                    _ = mends.of_terms.entry(id).or_insert((mend, group))
                }
                (Site::Triple(triple), Some(mend)) => {
                    mends.of_values.entry(triple).or_insert((mend, group));
                }
                (_, None) => {}
            }
        }
        mends
    }

    pub fn patch(&self, graph: &Graph) -> Patch {
        let store = graph.store();
        let mut patch = Patch::new();
        let mut noted = FxHashSet::default();
        for ids in store.triples() {
            let mends = self.of_triple(ids);
            if mends.iter().all(Option::is_none) {
                continue;
            }
            let [entity, property, value] = ids.map(|id| store.term(id).to_term());
            let notes = mends.iter().flatten().map(|(_, note)| note);
            let notes = notes.filter(|&note| noted.insert((ids[0], ids[1], note))).cloned();
            patch.replace(graph, [&entity, &property], [Some(&value), None], notes.collect());
            let Some(new) = self.mended(graph, ids) else { continue };
            let stated = ids_of(graph, &new).map(|ids| graph_names(graph, ids)).unwrap_or_default();
            for name in graph_names(graph, ids).into_iter().filter(|name| !stated.contains(name)) {
                patch.add(Quad::new(new.clone(), name));
            }
        }
        for (ids, note) in &self.additions {
            if let Some(new) = self.mended(graph, *ids).filter(|new| !graph.contains(new)) {
                let (place, notes) = ([new.subject(), new.property()], vec![note.clone()]);
                patch.replace(graph, place, [None, Some(new.object())], notes);
            }
        }
        patch
    }

    fn of_triple(&self, ids: [TermId; 3]) -> [Option<&(Mend, String)>; 3] {
        let [entity, property, value] = ids.map(|id| self.of_terms.get(&id));
        [entity, property, self.of_values.get(&ids).or(value)]
    }

    /// What becomes of a triple, unless it is dropped.
    fn mended(&self, graph: &Graph, ids: [TermId; 3]) -> Option<Triple> {
        let (store, mends) = (graph.store(), self.of_triple(ids));
        let [entity, property, value] = [0, 1, 2].map(|position| match mends[position] {
            None => Some(store.term(ids[position]).to_term()),
            Some((Mend::Remove, _)) => None,
            // The term that takes its place may have a fault of its own.
            Some((Mend::Replace(new), _)) => {
                match store.id(new).and_then(|new| self.of_terms.get(&new)) {
                    Some((Mend::Replace(newer), _)) => Some(newer.clone()),
                    _ => Some(new.clone()),
                }
            }
        });
        Some(Triple::new(entity?, property?, value?))
    }
}

/// The ids of a triple that the graph has.
fn ids_of(graph: &Graph, triple: &Triple) -> Option<[TermId; 3]> {
    let id = |term| graph.store().id(term);
    let ids = [id(triple.subject())?, id(triple.property())?, id(triple.object())?];
    graph.contains(triple).then_some(ids)
}

fn graph_names(graph: &Graph, ids: [TermId; 3]) -> Vec<Option<Term>> {
    let names: Vec<_> = graph.store().origins_of(ids).map(|origin| origin.graph.clone()).collect();
    if names.is_empty() { vec![None] } else { names }
}
