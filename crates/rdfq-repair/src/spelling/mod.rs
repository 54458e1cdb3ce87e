//! Which values could be misspellings of which?
//!
//! A value is compared with its neighbours in the order of its text read forwards and backwards,
//! with the property's commonest values, and with the common ones that share a half of it. So the
//! search is linear in the distinct values.

mod characters;
mod habits;
mod words;

use crate::data::{Data, Property};
use characters::Characters;
pub use habits::{Habits, form};
use rdfq_check::internal::Halves;
pub use rdfq_check::internal::Slip;
use rdfq_core::TermKind;
use rdfq_core::internal::{TermId, Value};
use std::sync::OnceLock;
pub use words::{Words, words};

/// How far to look on each side, in each of the two orders.
const WINDOW: usize = 6;
/// A half that many values share tells them apart no better than their order does.
const MOST_PER_HALF: usize = 16;
/// A value that occurs this often is worth looking for behind any rare one.
pub const COMMON: u32 = 8;
/// The share of new values that are honest variations on another: Jon beside John.
pub const VARIANTS: f64 = 0.3;

pub struct Speller<'a> {
    data: &'a Data,
    property: Property,
    /// Empty where most values are unique, so that only the common ones can have been meant.
    backwards: Vec<TermId>,
    common: Halves,
    characters: OnceLock<Characters>,
}

impl<'a> Speller<'a> {
    /// `None` where no text repeats much, so that being rare says nothing of a spelling.
    pub fn new(data: &'a Data, property: Property) -> Option<Self> {
        let column = data.column(property);
        let mut common = Halves::default();
        for &(value, _) in column.counts.iter().filter(|it| it.1 >= COMMON) {
            if can_be_misspelt(data, value) && data.text(value).len() > 3 {
                common.insert(data.text(value), 0, value.0, MOST_PER_HALF);
            }
        }
        let mut backwards = Vec::new();
        if column.novelty <= 0.5 && column.counts.iter().any(|it| can_be_misspelt(data, it.0)) {
            backwards.extend(literals(data, property));
            backwards.sort_by_cached_key(|&it| data.text(it).bytes().rev().collect::<Vec<_>>());
        }
        let has_any = !backwards.is_empty() || !common.is_empty();
        has_any.then(|| Self { data, property, backwards, common, characters: OnceLock::new() })
    }

    /// The values of which `written` could be a misspelling.
    pub fn near(&self, written: TermId) -> Vec<(TermId, Slip)> {
        if !can_be_misspelt(self.data, written) {
            return Vec::new();
        }
        let column = self.data.column(self.property);
        let mut others: Vec<_> =
            self.common.sharing(self.data.text(written), 0).map(TermId).collect();
        if !self.backwards.is_empty() {
            let reversed = |value| self.data.text(value).bytes().rev();
            let around =
                |at: usize, length: usize| at.saturating_sub(WINDOW)..length.min(at + WINDOW + 1);
            let forward = column.counts.partition_point(|&(value, _)| value < written);
            let backward = self.backwards.partition_point(|&it| reversed(it).lt(reversed(written)));
            others
                .extend(column.counts[around(forward, column.counts.len())].iter().map(|it| it.0));
            others.extend(&self.backwards[around(backward, self.backwards.len())]);
            others.extend(&column.commonest);
        }
        others.sort_unstable();
        others.dedup();
        others
            .into_iter()
            .filter_map(|meant| Some((meant, slip(self.data, self.property, meant, written)?)))
            .collect()
    }

    /// The chance that a new value, rightly written, is `written`.
    pub fn chance_as_new(&self, written: TermId, near: &[(TermId, Slip)]) -> f64 {
        let column = self.data.column(self.property);
        let as_variant: f64 = near.iter().map(|(_, slip)| slip.chance_as_variant()).sum();
        let as_variant = VARIANTS * as_variant / column.counts.len() as f64;
        let texts = || literals(self.data, self.property).map(|it| self.data.text(it));
        let characters = self.characters.get_or_init(|| Characters::new(texts()));
        let chance = column.novelty * (characters.chance(self.data.text(written)) + as_variant);
        chance.max(f64::MIN_POSITIVE.sqrt())
    }
}

fn literals(data: &Data, property: Property) -> impl Iterator<Item = TermId> + Clone {
    let values = data.column(property).counts.iter().map(|&(value, _)| value);
    values.filter(|&value| data.store().kind(value) == TermKind::Literal)
}

/// Only text, and what fails to be the number or date that it claims to be.
pub fn can_be_misspelt(data: &Data, value: TermId) -> bool {
    matches!(data.store().value(value), Value::Text | Value::IllTyped)
}

pub fn slip(data: &Data, property: Property, meant: TermId, written: TermId) -> Option<Slip> {
    let store = data.store();
    if store.kind(meant) != TermKind::Literal || !can_be_misspelt(data, written) {
        return None;
    }
    let [meant, written] = [meant, written].map(|value| store.term(value));
    let slip = data.habits(property).slip(meant.text(), written.text())?;
    (meant.language() == written.language()).then_some(slip)
}
