//! Which values could be misspellings of which?
//!
//! A value is compared with its neighbours in the order of its text read forwards and backwards,
//! and with the property's commonest values, so the search is linear in the distinct values.

mod characters;
mod slip;

use crate::data::{Data, Property};
use characters::Characters;
use rdfq_core::TermKind;
use rdfq_core::internal::{TermId, Value};
pub use slip::Slip;

/// How far to look on each side, in each of the two orders.
const WINDOW: usize = 6;
/// The share of new values that are honest variations on another: Jon beside John.
pub const VARIANTS: f64 = 0.3;

pub struct Speller<'a> {
    data: &'a Data,
    property: Property,
    backwards: Vec<TermId>,
    characters: Characters,
}

impl<'a> Speller<'a> {
    /// `None` where values hardly repeat, so that being rare says nothing of a spelling.
    pub fn new(data: &'a Data, property: Property) -> Option<Self> {
        let column = data.column(property);
        let values = || column.counts.iter().map(|&(value, _)| value);
        if column.novelty > 0.5 || !values().any(|value| can_be_misspelt(data, value)) {
            return None;
        }
        let mut backwards: Vec<_> =
            values().filter(|&value| data.store().kind(value) == TermKind::Literal).collect();
        let characters = Characters::new(backwards.iter().map(|&value| data.text(value)));
        backwards.sort_by_cached_key(|&value| data.text(value).bytes().rev().collect::<Vec<_>>());
        Some(Self { data, property, backwards, characters })
    }

    /// The values of which `written` could be a misspelling.
    pub fn near(&self, written: TermId) -> Vec<(TermId, Slip)> {
        if !can_be_misspelt(self.data, written) {
            return Vec::new();
        }
        let column = self.data.column(self.property);
        let reversed = |value| self.data.text(value).bytes().rev();
        let around =
            |at: usize, length: usize| at.saturating_sub(WINDOW)..length.min(at + WINDOW + 1);
        let forward = column.counts.partition_point(|&(value, _)| value < written);
        let backward = self.backwards.partition_point(|&it| reversed(it).lt(reversed(written)));
        let forward = column.counts[around(forward, column.counts.len())].iter().map(|it| it.0);
        let mut others: Vec<_> = forward.collect();
        others.extend(&self.backwards[around(backward, self.backwards.len())]);
        others.extend(&column.commonest);
        others.sort_unstable();
        others.dedup();
        others
            .into_iter()
            .filter_map(|meant| Some((meant, slip(self.data, meant, written)?)))
            .collect()
    }

    /// The chance that a new value, rightly written, is `written`.
    pub fn chance_as_new(&self, written: TermId, near: &[(TermId, Slip)]) -> f64 {
        let column = self.data.column(self.property);
        let as_variant: f64 = near.iter().map(|(_, slip)| slip.chance(Slip::chance_of_text)).sum();
        let as_variant = VARIANTS * as_variant / column.counts.len() as f64;
        let chance =
            column.novelty * (self.characters.chance(self.data.text(written)) + as_variant);
        chance.max(f64::MIN_POSITIVE.sqrt())
    }
}

/// Only text, and what fails to be the number or date that it claims to be.
pub fn can_be_misspelt(data: &Data, value: TermId) -> bool {
    matches!(data.store().value(value), Value::Text | Value::IllTyped)
}

pub fn slip(data: &Data, meant: TermId, written: TermId) -> Option<Slip> {
    let store = data.store();
    if store.kind(meant) != TermKind::Literal || !can_be_misspelt(data, written) {
        return None;
    }
    let [meant, written] = [meant, written].map(|value| store.term(value));
    let slip = Slip::between(meant.text(), written.text())?;
    (meant.language() == written.language()).then_some(slip)
}
