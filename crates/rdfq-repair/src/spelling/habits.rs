//! What the values of one property look like, which tells a slip from a neighbour.

use super::Slip;
use crate::data::{Data, Property};
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use std::hash::{Hash, Hasher};

/// A value with this share of another's count is no slip for it, but a value in its own right.
const PEER: u32 = 6;

pub struct Habits {
    /// The share of the cells that have each form.
    forms: FxHashMap<u64, f64>,
    /// Where common values are a slip apart, as part numbers are, the characters that tell them apart.
    alphabet: FxHashSet<char>,
}

/// The text with each digit, capital and small letter standing for any other.
pub fn form(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|c| match c {
        _ if c.is_numeric() => '9',
        _ if c.is_uppercase() => 'A',
        _ if c.is_alphabetic() => 'a',
        _ => c,
    })
}

fn is_code(text: &str) -> bool {
    text.len() <= 6 && !text.contains(char::is_lowercase)
}

fn hashed_form(text: &str) -> u64 {
    let mut hasher = FxHasher::default();
    form(text).for_each(|c| c.hash(&mut hasher));
    hasher.finish()
}

impl Habits {
    pub fn new(data: &Data, property: Property) -> Self {
        let (column, mut forms) = (data.column(property), FxHashMap::<_, f64>::default());
        for &(value, count) in &column.counts {
            *forms.entry(hashed_form(data.text(value))).or_default() +=
                f64::from(count) / column.total as f64;
        }
        let (common, mut alphabet, mut crowded) = (&column.commonest, FxHashSet::default(), 0);
        for &value in common {
            let (text, count) = (data.text(value), column.count(value));
            let peers = common
                .iter()
                .filter(|&&it| PEER * column.count(it).min(count) >= column.count(it).max(count));
            let mut neighbours = peers.map(|&it| data.text(it)).filter(|&other| {
                form(other).eq(form(text))
                    && text.chars().zip(other.chars()).filter(|(a, b)| a != b).count() == 1
            });
            if neighbours.next().is_some() && count >= 4 {
                alphabet.extend(text.chars());
                crowded += count;
            }
        }
        if 3 * crowded < common.iter().map(|&it| column.count(it)).sum() {
            alphabet.clear();
        }
        Self { forms, alphabet }
    }

    /// How `written` could be a misspelling of `meant`, among these values.
    pub fn slip(&self, meant: &str, written: &str) -> Option<Slip> {
        if !Slip::may_lie_between(meant, written) {
            return None;
        }
        let share = |text| self.share_of_form(text);
        let has_lost_its_form = || share(meant) >= 0.4 && share(written) <= 0.2 * share(meant);
        match Slip::between(meant, written) {
            None => Slip::out_of_form(meant, written).filter(|_| has_lost_its_form()),
            Some(_) if self.is_neighbour(meant, written) => None,
            // Two letters turn one short code into another.
            Some(slip) if !slip.is_single && is_code(meant) && form(meant).eq(form(written)) => {
                None
            }
            slip => slip,
        }
    }

    pub fn share_of_form(&self, text: &str) -> f64 {
        self.forms.get(&hashed_form(text)).copied().unwrap_or(0.0)
    }

    /// Whether they differ only as this property's common values do.
    pub fn is_neighbour(&self, meant: &str, written: &str) -> bool {
        !self.alphabet.is_empty()
            && form(meant).eq(form(written))
            && written
                .chars()
                .zip(meant.chars())
                .all(|(own, other)| own == other || self.alphabet.contains(&own))
    }
}
