//! Which signatures have which properties: all that a search for views needs of a graph.

use crate::set::Set;
use rdfq_core::Term;
use rdfq_core::internal::{Signature, Stop, Store, TermId};
use rustc_hash::FxHashMap;

/// Only properties that reach the minimum support are kept, numbered from the rarest up.
/// Signatures that differ in the others alone are merged.
pub struct Incidence {
    pub properties: Vec<Term>,
    pub signatures: Vec<Set>,
    /// By signature, its number of subjects.
    pub weights: Vec<usize>,
    /// By property, the signatures that have it.
    pub holders: Vec<Set>,
    pub min_support: usize,
}

/// What a search gives: sets of properties with their support, and why it ended early.
#[derive(Default)]
pub struct Found {
    pub views: Vec<(Set, usize)>,
    pub stop: Option<Stop>,
}

impl Incidence {
    pub fn new(store: &Store, signatures: &[Signature], min_support: usize) -> Self {
        let mut supports = FxHashMap::<TermId, usize>::default();
        for signature in signatures {
            for &property in &signature.properties {
                *supports.entry(property).or_default() += signature.subjects;
            }
        }
        let mut kept: Vec<_> = supports.into_iter().filter(|&(_, n)| n >= min_support).collect();
        kept.sort_unstable_by_key(|&(property, support)| (support, property));
        let numbers: FxHashMap<_, _> = kept.iter().map(|&(id, _)| id).zip(0..).collect();

        let mut merged = FxHashMap::<Set, usize>::default();
        for signature in signatures {
            let members = signature.properties.iter().filter_map(|id| numbers.get(id).copied());
            *merged.entry(Set::of(kept.len(), members)).or_default() += signature.subjects;
        }
        let mut merged: Vec<_> = merged.into_iter().filter(|(set, _)| !set.is_empty()).collect();
        merged.sort_unstable();
        let (signatures, weights): (Vec<Set>, _) = merged.into_iter().unzip();

        let mut holders = vec![Set::empty(signatures.len()); kept.len()];
        for (position, signature) in signatures.iter().enumerate() {
            signature.iter().for_each(|property| holders[property].insert(position));
        }
        let properties = kept.iter().map(|&(id, _)| store.term(id).to_term()).collect();
        Self { properties, signatures, weights, holders, min_support }
    }

    pub fn width(&self) -> usize {
        self.properties.len()
    }

    /// The signatures that have all the properties of `view`, which is not empty.
    pub fn extent(&self, view: &Set) -> Set {
        let mut columns = view.iter().map(|property| &self.holders[property]);
        let mut extent = columns.next().expect("a view has a property").clone();
        columns.for_each(|column| extent.intersect(column));
        extent
    }

    /// The number of subjects that have one of these signatures.
    pub fn support(&self, extent: &Set) -> usize {
        extent.iter().map(|signature| self.weights[signature]).sum()
    }
}
