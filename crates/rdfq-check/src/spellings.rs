//! Finding the texts that are a slip from one, however many there are.
//!
//! One edit leaves the first half of a text or its last half whole. So texts are indexed by their
//! halves, and a search is six look-ups whatever their number.

use crate::slip::Slip;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use std::hash::BuildHasher;

/// Shorter names are often one letter apart by chance.
const SHORTEST: usize = 5;

/// Numbered texts, by each of their halves.
#[derive(Debug, Default)]
pub struct Halves {
    numbers: FxHashMap<u64, SmallVec<[u32; 2]>>,
    longest: usize,
}

impl Halves {
    /// Lists a text under each of its halves that has fewer than `most`. Only texts of the same
    /// `sort` find each other.
    pub fn insert(&mut self, text: &str, sort: u64, number: u32, most: usize) {
        let length = text.chars().count();
        self.longest = self.longest.max(length);
        for half in halves(text, sort, length) {
            let sharing = self.numbers.entry(half).or_default();
            sharing.extend((sharing.len() < most).then_some(number));
        }
    }

    /// Whether no text was inserted.
    pub fn is_empty(&self) -> bool {
        self.numbers.is_empty()
    }

    /// The texts of nearly the same length that share a half with `text`.
    pub fn sharing(&self, text: &str, sort: u64) -> impl Iterator<Item = u32> {
        let length = text.chars().count();
        let lengths = length.saturating_sub(1)..=(length + 1).min(self.longest);
        let halves = lengths.flat_map(move |length| halves(text, sort, length));
        halves.filter_map(|half| self.numbers.get(&half)).flatten().copied()
    }
}

/// The middle character is in neither, so that two swapped ones cannot spoil both.
fn halves(text: &str, sort: u64, length: usize) -> [u64; 2] {
    let half = length.saturating_sub(1) / 2;
    let start: usize = text.chars().take(half).map(char::len_utf8).sum();
    let end: usize = text.chars().rev().take(half).map(char::len_utf8).sum();
    let halves = [(false, &text[..start]), (true, &text[text.len() - end..])];
    halves.map(|half| FxBuildHasher.hash_one((sort, length, half)))
}

/// Names, among which to look for the one that a misspelt name was meant to be.
///
/// ```
/// let names = rdfq_check::Spellings::new(["license", "licensee", "licence2"]);
/// assert_eq!(names.near("licnese"), [0]);
/// ```
#[derive(Debug)]
pub struct Spellings {
    /// In lower case.
    names: Vec<String>,
    halves: Halves,
}

impl Spellings {
    /// Indexes `names`.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let names: Vec<_> = names.into_iter().map(str::to_lowercase).collect();
        let mut halves = Halves::default();
        (0..)
            .zip(&names)
            .for_each(|(at, name)| halves.insert(name, numbering(name), at, usize::MAX));
        Self { names, halves }
    }

    /// The positions, in order, of the names that differ from `name` only in case or, with five
    /// characters or more, in one that is added, dropped, changed or swapped with the next. Names
    /// with different digits are different things.
    pub fn near(&self, name: &str) -> Vec<usize> {
        let name = name.to_lowercase();
        let sharing = self.halves.sharing(&name, numbering(&name)).map(|at| at as usize);
        let mut near: Vec<_> = sharing.filter(|&at| is_near(&self.names[at], &name)).collect();
        near.sort_unstable();
        near.dedup();
        near
    }
}

fn digits(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| c.is_numeric())
}

fn numbering(name: &str) -> u64 {
    digits(name).fold(0, |hash, digit| FxBuildHasher.hash_one((hash, digit)))
}

fn is_near(meant: &str, written: &str) -> bool {
    meant == written
        || meant.chars().count().min(written.chars().count()) >= SHORTEST
            && digits(meant).eq(digits(written))
            && Slip::between(meant, written).is_some_and(|slip| slip.is_single)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_agrees_with_comparing_every_pair() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut name = |_| -> String {
            (0..rng.usize(..9)).map(|_| ['a', 'a', 'A', 'é', 'é', '1'][rng.usize(..6)]).collect()
        };
        let names: Vec<_> = (0..400).map(&mut name).collect();
        let spellings = Spellings::new(names.iter().map(String::as_str));
        for name in &names {
            let is_match = |&at: &usize| is_near(&names[at].to_lowercase(), &name.to_lowercase());
            assert_eq!(
                spellings.near(name),
                Vec::from_iter((0..names.len()).filter(is_match)),
                "{name}"
            );
        }
    }

    #[test]
    fn every_single_edit_finds_its_source() {
        for meant in ["canvas", "oil on paper"] {
            for at in 0..meant.len() {
                let (start, end) = meant.split_at(at);
                let mut texts =
                    Vec::from(["", "x"].map(|new| format!("{start}{new}{}", &end[1..])));
                texts.push(format!("{start}x{end}"));
                texts.extend(
                    end.get(1..2).map(|next| format!("{start}{next}{}{}", &end[..1], &end[2..])),
                );
                texts
                    .iter()
                    .for_each(|text| assert_eq!(Spellings::new([meant]).near(text), [0], "{text}"));
            }
        }
    }
}
