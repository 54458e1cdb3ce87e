//! Entities that a chain of links makes the same.

use super::breach::{Breach, Site};
use crate::Node;
use crate::ontology::Axioms;
use crate::ontology::words::OWL;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

/// What `owl:sameAs` joins, worked out when first asked for.
pub(super) struct Sameness<'a> {
    axioms: &'a Axioms,
    leaders: OnceLock<Vec<u32>>,
}

impl<'a> Sameness<'a> {
    pub fn new(axioms: &'a Axioms) -> Self {
        Self { axioms, leaders: OnceLock::new() }
    }

    /// The one node that stands for all that are the same as `node`.
    pub fn leader(&self, node: Node) -> Node {
        let leaders = self.leaders.get_or_init(|| {
            let mut sets = UnionFind::new(self.axioms.data().store().term_count());
            let same_as = self.axioms.named(&format!("{OWL}sameAs")).into_iter();
            same_as
                .flat_map(|it| self.axioms.statements(it))
                .for_each(|it| _ = sets.union(it.subject.0, it.value.0));
            sets.into_labeling()
        });
        Node(leaders[node.0 as usize])
    }
}

pub(super) fn contradictions(axioms: &Axioms, same: &Sameness) -> Vec<Breach> {
    let different_from = axioms.named(&format!("{OWL}differentFrom"));
    let fault = |site, [a, b]: [Node; 2], axiom: &str| {
        let reason = match [a, b].map(|it| axioms.data().label(it)) {
            [one, _] if a == b => format!("{axiom} sets {one} apart from itself"),
            [a, b] => format!("owl:sameAs leads from {a} to {b}, but {axiom} sets them apart"),
        };
        Breach::new("same-and-different", site, "Entities are both the same and different")
            .because(reason)
    };
    let stated = different_from.into_iter().flat_map(|it| axioms.statements(it));
    let stated = stated.filter(|it| same.leader(it.subject) == same.leader(it.value));
    let mut faults: Vec<_> = stated
        .map(|it| fault(Site::Triple(it.fact), [it.subject, it.value], "owl:differentFrom"))
        .collect();
    for set in axioms.instances(&format!("{OWL}AllDifferent")) {
        let lists =
            ["members", "distinctMembers"].map(|it| axioms.items(set, &format!("{OWL}{it}")));
        let mut first = FxHashMap::default();
        for member in lists.concat().into_iter().filter_map(|it| it.node()) {
            let rival = *first.entry(same.leader(member)).or_insert(member);
            if rival != member {
                faults.push(fault(Site::Entity(member), [rival, member], "owl:AllDifferent"));
            }
        }
    }
    faults
}
