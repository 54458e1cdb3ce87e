//! The values that entities have on a path.

use crate::plan::{Data, sorted};
use crate::shortcuts::Cursor;
use rdfq_core::internal::TermId;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Conditions are suggested by this many entities, and then evaluated on all.
const SAMPLE: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Step {
    Forward(TermId),
    Backward(TermId),
}

/// An entity with its values, in order.
pub(super) type Cell<'a> = (TermId, &'a [TermId]);

pub(super) struct Column<'a> {
    /// With no steps, each entity is its own value.
    pub route: Vec<Step>,
    /// In order.
    pub cells: Vec<Cell<'a>>,
}

impl<'a> Column<'a> {
    pub fn of_nodes(nodes: &'a [TermId]) -> Self {
        let cells = nodes.iter().map(|node| (*node, std::slice::from_ref(node)));
        Self { route: Vec::new(), cells: cells.collect() }
    }

    /// Those of the nodes that have a value.
    pub fn along(data: &'a Data, step: Step, nodes: &[TermId]) -> Self {
        let (Step::Forward(property) | Step::Backward(property)) = step;
        let cells = data.graph.graph().store().property(property).map(|index| {
            let is_forward = step == Step::Forward(property);
            let mut cursor =
                Cursor::new(if is_forward { index.by_subject() } else { index.by_object() });
            nodes.iter().map(|&node| (node, cursor.get(node))).filter(|c| !c.1.is_empty()).collect()
        });
        Self { route: vec![step], cells: cells.unwrap_or_default() }
    }

    /// With an empty cell for each of the nodes that has none.
    pub fn padded(&self, nodes: &[TermId]) -> Self {
        let mut present = self.cells.iter().peekable();
        let cell = |&node| present.next_if(|cell| cell.0 == node).copied().unwrap_or((node, &[]));
        Self { route: self.route.clone(), cells: nodes.iter().map(cell).collect() }
    }

    /// The property of the last step.
    pub fn property(&self) -> Option<TermId> {
        self.route.last().map(|&(Step::Forward(property) | Step::Backward(property))| property)
    }

    pub fn values(&self) -> impl Iterator<Item = TermId> {
        self.cells.iter().flat_map(|cell| cell.1).copied()
    }

    /// A cell from each of some equal stretches, at offsets that follow no period of the data.
    pub fn sampled_cells(&self) -> impl Iterator<Item = Cell<'a>> {
        let stretches = self.cells.chunks(self.cells.len().div_ceil(SAMPLE).max(1));
        stretches.zip(0u32..).map(|(cells, number)| {
            cells[(number.wrapping_mul(0x9E37_79B9) >> 8) as usize % cells.len()]
        })
    }

    pub fn sample(&self) -> impl Iterator<Item = TermId> {
        self.sampled_cells().enumerate().map(|(at, (_, values))| values[at % values.len()])
    }

    /// The features that more than half of the sample has.
    pub fn common<F: Ord, I: IntoIterator<Item = F>>(
        &self,
        features: impl Fn(TermId) -> I,
    ) -> Vec<F> {
        let size = self.sample().count();
        let counts = tally(self.sample().flat_map(features)).into_iter();
        counts.filter(|&(_, count)| 2 * count > size).map(|(feature, _)| feature).collect()
    }

    /// For each property that enough of the values have, where it leads from each entity.
    pub fn onward(&self, data: &Data, min_support: usize) -> Vec<(TermId, Vec<OwnedCell>)> {
        let mut ends = BTreeMap::<_, Vec<OwnedCell>>::new();
        for &(entity, values) in &self.cells {
            for &value in values {
                for &property in data.graph.properties_of(value) {
                    let cells = ends.entry(property).or_default();
                    let objects = data.graph.objects(value, property);
                    match cells.last_mut() {
                        Some(cell) if cell.0 == entity => cell.1.extend(objects),
                        _ => cells.push((entity, objects.to_vec())),
                    }
                }
            }
        }
        ends.retain(|&property, cells| property != data.rdf_type && cells.len() >= min_support);
        ends.values_mut().flatten().for_each(|cell| cell.1 = sorted(std::mem::take(&mut cell.1)));
        ends.into_iter().collect()
    }
}

pub(super) type OwnedCell = (TermId, Vec<TermId>);

/// Each distinct item with its count, the most frequent first and then in order.
pub(super) fn tally<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = BTreeMap::<_, usize>::new();
    items.into_iter().for_each(|item| *counts.entry(item).or_default() += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts
}

/// The properties of these nodes, in order, each with how many nodes have it.
pub(super) fn properties_of(data: &Data, nodes: &[TermId]) -> Vec<(TermId, usize)> {
    let store = data.graph.graph().store();
    let mut signatures = FxHashMap::<_, (TermId, usize)>::default();
    for &node in nodes {
        signatures.entry(store.signature_of(node)).or_insert((node, 0)).1 += 1;
    }
    let mut counts = FxHashMap::<_, usize>::default();
    for (node, count) in signatures.into_values() {
        store.properties_of(node).iter().for_each(|&p| *counts.entry(p).or_default() += count);
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_unstable();
    counts
}
