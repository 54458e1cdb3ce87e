//! Which sets of entities get a shape, and which shape gets a constraint that several could have.

use super::{Column, Found};
use crate::model::{Constraint, Target};
use crate::plan::{Data, sorted};
use crate::shortcuts::Cursor;
use rdfq_core::internal::{TermId, rdfs};
use rdfq_core::{TermKind, path::internal::Walk};
use rustc_hash::{FxHashMap, FxHashSet};

/// Classes stand for a property's subjects unless more than this share of them has no class.
const MOST_UNTYPED: f64 = 0.1;

pub(super) struct Entities {
    /// A class, or the property whose subjects these are.
    pub term: TermId,
    pub is_class: bool,
    pub nodes: Vec<TermId>,
}

/// The classes, and the subjects of the properties that classes do not cover. Largest first.
pub(super) fn enumerate(data: &Data) -> Vec<Entities> {
    let (graph, store) = (&data.graph, data.graph.graph().store());
    let stated = store.property(data.rdf_type).map_or(&[][..], |types| types.by_object().keys());
    let mut targets = Vec::new();
    for class in with_superclasses(data, &sorted(stated.to_vec())) {
        let nodes = data.nodes_of(&Target::Class(data.subclasses(class)));
        targets.push(Entities { term: class, is_class: true, nodes });
    }
    for index in store.properties() {
        let nodes: Vec<_> = index.by_subject().groups().map(|(subject, _)| subject).collect();
        let is_untyped =
            |node: &&TermId| graph.properties_of(**node).binary_search(&data.rdf_type).is_err();
        if nodes.iter().filter(is_untyped).count() as f64 > MOST_UNTYPED * nodes.len() as f64 {
            targets.push(Entities { term: index.id(), is_class: false, nodes });
        }
    }
    targets.sort_by_key(|target| (std::cmp::Reverse(target.nodes.len()), !target.is_class));
    targets
}

/// These classes and all above them, as far as they have IRIs.
pub(super) fn with_superclasses(data: &Data, classes: &[TermId]) -> Vec<TermId> {
    let step = data.graph.graph().store().iri_id(rdfs::SUB_CLASS_OF).map(Walk::Forward);
    let above = step.map(|step| Walk::Repeat(step.into()).ends(classes, &data.graph));
    let mut all = sorted([classes, &above.unwrap_or_default()].concat());
    all.retain(|&class| data.graph.kind(class) == TermKind::Iri);
    all
}

impl Entities {
    /// The subjects of a property say nothing new of another property's values.
    pub fn describes(&self, property: TermId) -> bool {
        self.is_class || self.term == property
    }

    fn includes(&self, other: &Self) -> bool {
        other.nodes.iter().all(|node| self.nodes.binary_search(node).is_ok())
    }

    pub fn columns<'a>(&self, data: &'a Data, min_support: usize) -> Vec<Column<'a>> {
        let mut owners = FxHashMap::<_, Vec<_>>::default();
        for &node in &self.nodes {
            for &property in data.graph.properties_of(node) {
                owners.entry(property).or_default().push(node);
            }
        }
        owners.retain(|&property, nodes| property != data.rdf_type && nodes.len() >= min_support);
        let column = |(property, nodes): (TermId, Vec<TermId>)| {
            let mut cursor =
                Cursor::new(data.graph.graph().store().property(property)?.by_subject());
            let cells = nodes.into_iter().map(|node| (node, cursor.get(node)));
            Some(Column { property, cells: cells.collect() })
        };
        let mut columns: Vec<_> = owners.into_iter().filter_map(column).collect();
        columns.sort_unstable_by_key(|column| column.property);
        columns
    }
}

/// Drops each constraint that a more general target has: a superclass, a class with the same
/// instances, or the subjects of the constraint's property. Returns each with its target's position.
pub(super) fn most_general(
    data: &Data,
    targets: &[Entities],
    found: Vec<Vec<Found>>,
) -> Vec<(usize, Found)> {
    let key = |found: &Found| {
        (
            found.property,
            found.constraint.parameter(),
            super::discovered::argument(&found.constraint),
        )
    };
    let mut holders = FxHashMap::<_, Vec<usize>>::default();
    for (at, found) in found.iter().enumerate() {
        found.iter().for_each(|found| holders.entry(key(found)).or_default().push(at));
    }
    let mut kept = Vec::new();
    for (at, (target, found)) in targets.iter().zip(found).enumerate() {
        let above: FxHashSet<_> = with_superclasses(data, &[target.term]).into_iter().collect();
        for found in found {
            let is_more_general = |&other_at: &usize| {
                let (other, is_earlier) = (&targets[other_at], other_at < at);
                match (other.is_class, target.is_class) {
                    _ if other_at == at => false,
                    _ if other.nodes == target.nodes && other.is_class == target.is_class => {
                        // Of two with the same entities the superclass wins, or else the first.
                        let is_above = target.is_class && above.contains(&other.term);
                        let is_below = target.is_class
                            && with_superclasses(data, &[other.term]).contains(&target.term);
                        if is_above == is_below { is_earlier } else { is_above }
                    }
                    // Its exceptions would be reported twice.
                    _ if found.exceptions > 0 && is_earlier && other.includes(target) => true,
                    (true, true) => above.contains(&other.term),
                    (false, true) => other.term == found.property,
                    // Nearly every property would otherwise repeat that its subjects have a name.
                    (_, false) => is_earlier && matches!(found.constraint, Constraint::MinCount(_)),
                }
            };
            if !holders[&key(&found)].iter().any(is_more_general) {
                kept.push((at, found));
            }
        }
    }
    kept
}
