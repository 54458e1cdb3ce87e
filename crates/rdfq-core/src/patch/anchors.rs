//! Finding a row or a blank node again, after its number or its label has changed.

use super::Patch;
use crate::graph::{Store, TermId};
use crate::vocabulary::table;
use crate::{Graph, Term, TermKind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

/// Which node is meant: the `nth` of the `twins` that have this fingerprint, counted from 1.
/// With no twins at all, it is one that the patch brings in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Anchor {
    pub fingerprint: u64,
    pub nth: usize,
    pub twins: usize,
}

/// The rows of one table, or with `None` the blank nodes, that have one fingerprint.
type Kin = (Option<String>, u64);

fn kin(node: &Term, fingerprint: u64) -> Kin {
    (table::row_of(node.text()).map(|(table, _)| table), fingerprint)
}

/// The nodes with each of these fingerprints, in the order in which they were numbered.
fn twins(store: &Store, wanted: impl Iterator<Item = u64>) -> FxHashMap<Kin, Vec<Term>> {
    let (wanted, fingerprints) = (FxHashSet::from_iter(wanted), store.fingerprints());
    let mut twins = FxHashMap::<_, Vec<_>>::default();
    for id in fingerprints.blocks().iter().cloned().flatten().map(TermId) {
        if let Some(fingerprint) = fingerprints.of(id).filter(|it| wanted.contains(it)) {
            let node = store.term(id).to_term();
            twins.entry(kin(&node, fingerprint)).or_default().push(node);
        }
    }
    twins.values_mut().for_each(|nodes| nodes.sort_by(|a, b| numbering(a).cmp(&numbering(b))));
    twins
}

fn numbering(node: &Term) -> (usize, &str) {
    (node.text().len(), node.text())
}

impl Patch {
    /// Describes the rows and blank nodes of the patch as `graph` has them.
    #[doc(hidden)]
    pub fn anchor(&mut self, graph: &Graph) {
        let terms = self.removed().chain(self.added()).flat_map(|quad| quad.triple.terms());
        let nodes: BTreeSet<_> =
            terms.filter(|it| it.kind() == TermKind::Blank || it.row().is_some()).collect();
        if nodes.is_empty() {
            return;
        }
        let store = graph.store();
        let fingerprint = |node: &Term| store.fingerprints().of(store.id(node)?);
        let twins = twins(store, nodes.iter().filter_map(|node| fingerprint(node)));
        let anchor = |node: &Term| {
            let fingerprint = fingerprint(node)?;
            let twins = &twins[&kin(node, fingerprint)];
            let nth = twins.partition_point(|other| numbering(other) <= numbering(node));
            Some(Anchor { fingerprint, nth, twins: twins.len() })
        };
        self.anchors =
            nodes.iter().map(|&it| (it.clone(), anchor(it).unwrap_or_default())).collect();
    }

    /// What `graph` calls each node that the patch describes, or why it cannot be told.
    pub(super) fn whereabouts(&self, graph: &Graph) -> BTreeMap<&Term, Result<Term, String>> {
        if self.anchors.is_empty() {
            return BTreeMap::new();
        }
        let twins = twins(graph.store(), self.anchors.values().map(|it| it.fingerprint));
        let find = |node: &Term, anchor: &Anchor| {
            let name = node.row().map_or_else(|| node.to_string(), |row| format!("row {row}"));
            let found = twins.get(&kin(node, anchor.fingerprint)).map_or(&[][..], Vec::as_slice);
            match found.get(anchor.nth.wrapping_sub(1)) {
                _ if anchor.twins == 0 => match graph.store().id(node) {
                    None => Ok(node.clone()),
                    Some(_) => Err(format!("{name} was to be new, and the data has one")),
                },
                _ if found.is_empty() => Err(format!("what was {name} has changed, or is gone")),
                // Blank twins may be linked in pairs that their order does not keep.
                Some(same)
                    if found.len() == anchor.twins
                        && (anchor.twins == 1 || node.row().is_some() || same == node) =>
                {
                    Ok(same.clone())
                }
                _ => Err(format!("what was {name} cannot be told from its copies")),
            }
        };
        self.anchors.iter().map(|(node, anchor)| (node, find(node, anchor))).collect()
    }
}
