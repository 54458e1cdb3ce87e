//! The values of one property among the entities that share a link.

use super::NameParts;
use crate::data::{Cell, Data, Link, Property, Step};
use crate::sources::Sources;
use rdfq_core::internal::TermId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::borrow::Cow;
use std::rc::Rc;

/// A larger group is sampled, which bounds the cost of a link however common it is.
const MOST_HOLDERS: usize = 400;

/// Counts are weighted by the reliability of their source.
pub struct Tally<'a> {
    holders: Cow<'a, [TermId]>,
    stride: usize,
    /// In order of value.
    counts: Vec<(TermId, f32)>,
    /// The entities counted.
    pub total: f32,
    pub commonest: SmallVec<[TermId; 4]>,
}

impl Tally<'_> {
    pub fn count(&self, value: TermId) -> f32 {
        let position = self.counts.binary_search_by_key(&value, |&(other, _)| other);
        position.map_or(0.0, |position| self.counts[position].1)
    }

    pub fn includes(&self, entity: TermId) -> bool {
        self.holders.binary_search(&entity).is_ok_and(|at| at.is_multiple_of(self.stride))
    }
}

/// Tallies are made when first asked for, so only the links of suspects and samples cost anything.
pub struct Tallies<'a> {
    data: &'a Data,
    sources: &'a Sources,
    property: Property,
    pub name_parts: Option<&'a NameParts>,
    made: FxHashMap<Link, Rc<Tally<'a>>>,
}

impl<'a> Tallies<'a> {
    pub fn new(data: &'a Data, sources: &'a Sources, property: Property) -> Self {
        Self { data, sources, property, name_parts: None, made: FxHashMap::default() }
    }

    /// `None` if no entity but `own` has the link.
    pub fn get(&mut self, link: Link, own: Option<TermId>) -> Option<Rc<Tally<'a>>> {
        if let Some(tally) = self.made.get(&link) {
            return Some(tally.clone());
        }
        let holders = match link.step {
            Step::ANY => Cow::Owned(self.linked_to(link.end)),
            step if step.is_stated() => Cow::Borrowed(self.data.holders(link)),
            _ => Cow::Borrowed(self.name_parts?.holders(link)),
        };
        if holders.iter().all(|&holder| Some(holder) == own) {
            return None;
        }
        let tally = Rc::new(self.count(holders));
        self.made.insert(link, tally.clone());
        Some(tally)
    }

    /// A sample of the nodes that link to `end` in any way but by the property to be predicted.
    fn linked_to(&self, end: TermId) -> Vec<TermId> {
        let incoming = self
            .data
            .steps(end)
            .filter(|(step, _)| !step.is_forward() && step.property() != self.property);
        let sampled = incoming
            .flat_map(|(_, nodes)| nodes.iter().step_by(nodes.len().div_ceil(MOST_HOLDERS)));
        let mut nodes: Vec<_> = sampled.copied().collect();
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }

    fn count(&self, holders: Cow<'a, [TermId]>) -> Tally<'a> {
        let stride = holders.len().div_ceil(MOST_HOLDERS);
        let (mut counts, mut total) = (Vec::new(), 0.0);
        for &entity in holders.iter().step_by(stride) {
            let cell = Cell { entity, property: self.property };
            let values = self.data.values(cell);
            let weight = |&value| self.sources.weight(cell, value);
            total += values.first().map_or(0.0, weight);
            counts.extend(values.iter().map(|value| (*value, weight(value))));
        }
        counts.sort_unstable_by_key(|&(value, _)| value);
        counts.dedup_by(|next, kept| {
            let is_same = next.0 == kept.0;
            kept.1 += if is_same { next.1 } else { 0.0 };
            is_same
        });
        counts.shrink_to_fit();
        let mut commonest = SmallVec::new();
        for _ in 0..commonest.inline_size() {
            let rest = counts.iter().filter(|(value, _)| !commonest.contains(value));
            commonest.extend(rest.max_by(|a, b| a.1.total_cmp(&b.1)).map(|&(value, _)| value));
        }
        Tally { holders, stride, counts, total, commonest }
    }
}
