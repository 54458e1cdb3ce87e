//! Which sets of entities get a shape.

use crate::plan::{Data, sorted};
use rayon::prelude::*;
use rdfq_core::internal::{Extent, Stop, TermId};
use rdfq_core::{Control, TermKind};
use rustc_hash::FxHashMap;

/// Classes stand for a property's subjects or objects unless more than this share has no class.
const MOST_UNTYPED: f64 = 0.1;
/// With more classes than this, what they all share is said once, of everything that has a type.
const FEW_CLASSES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Selector {
    Class,
    SubjectsOf,
    ObjectsOf,
}

pub(super) struct Entities {
    pub selector: Selector,
    /// The class or the property.
    pub term: TermId,
    pub nodes: Vec<TermId>,
    /// Whether they are a sort of thing: a class, or what stands in for one.
    pub is_sort: bool,
}

impl Entities {
    pub fn includes(&self, other: &Self) -> bool {
        other.nodes.len() <= self.nodes.len()
            && other.nodes.iter().all(|node| self.nodes.binary_search(node).is_ok())
    }
}

pub(super) struct Targets {
    /// Largest first.
    pub all: Vec<Entities>,
    pub subject_count: usize,
    positions: FxHashMap<(Selector, TermId), usize>,
    /// Why not every class is among them.
    pub stop: Option<Stop>,
    /// Each class with those above it, in order.
    lineages: FxHashMap<TermId, Vec<TermId>>,
    /// The number of instances of each class.
    sizes: FxHashMap<TermId, usize>,
}

impl Targets {
    pub fn enumerate(
        data: &Data,
        subject_count: usize,
        min_support: usize,
        control: &Control,
    ) -> Self {
        let (graph, store) = (&data.graph, data.graph.graph().store());
        let extents = store.class_extents(control);
        let (mut all, mut lineages) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
        for Extent { class: term, subclasses, instances: mut nodes } in extents.all {
            nodes.retain(|&it| !store.is_guest(it));
            subclasses.into_iter().for_each(|below| lineages.entry(below).or_default().push(term));
            all.push(Entities { selector: Selector::Class, term, nodes, is_sort: true });
        }
        let sizes = all.iter().map(|class| (class.term, class.nodes.len())).collect();
        all.retain(|class| class.nodes.len() >= min_support);
        let has_many_classes = all.len() > FEW_CLASSES;

        let is_untyped =
            |node: &&TermId| graph.properties_of(**node).binary_search(&data.rdf_type).is_err();
        all.par_extend(store.properties().par_iter().flat_map_iter(|index| {
            let (term, objects) = (index.id(), index.by_object().keys());
            let is_link = term != data.rdf_type && graph.kind(objects[0]) != TermKind::Literal;
            let ends = [(Selector::SubjectsOf, index.by_subject().keys())].into_iter();
            ends.chain(is_link.then_some((Selector::ObjectsOf, objects))).map(
                move |(selector, keys)| {
                    let nodes =
                        sorted(keys.iter().copied().filter(|&it| !store.is_guest(it)).collect());
                    let untyped = nodes.iter().filter(is_untyped).count();
                    let is_sort = untyped as f64 > MOST_UNTYPED * nodes.len() as f64
                        || term == data.rdf_type && has_many_classes;
                    Entities { selector, term, nodes, is_sort }
                },
            )
        }));
        all.retain(|target| target.nodes.len() >= min_support);
        all.sort_by_key(|t| {
            (std::cmp::Reverse(t.nodes.len()), t.term != data.rdf_type, t.selector)
        });
        let positions = all.iter().map(|target| (target.selector, target.term)).zip(0..).collect();
        Self { all, subject_count, positions, lineages, sizes, stop: extents.stop }
    }

    pub fn position(&self, selector: Selector, term: TermId) -> Option<usize> {
        self.positions.get(&(selector, term)).copied()
    }

    /// How many subjects a property has, if it has enough for a target.
    pub fn owners(&self, property: TermId) -> usize {
        self.position(Selector::SubjectsOf, property).map_or(0, |at| self.all[at].nodes.len())
    }

    pub fn lineage(&self, class: TermId) -> &[TermId] {
        self.lineages.get(&class).map_or(&[], Vec::as_slice)
    }

    /// Orders classes from the narrowest.
    pub fn breadth(&self, class: TermId) -> impl Ord + use<> {
        (self.sizes[&class], std::cmp::Reverse(self.lineage(class).len()))
    }
}
