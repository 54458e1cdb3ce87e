//! Terms as small integers.
#![allow(missing_docs, reason = "internal")]

use crate::term::TermRef;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// A term of one graph. Ids follow the order of the terms' keys, so ties broken by id do not
/// depend on how the graph was read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TermId(pub u32);

impl TermId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The keys of terms, end to end in one allocation.
#[derive(Default)]
pub(super) struct Keys {
    text: String,
    ends: Vec<usize>,
}

impl Keys {
    pub fn with_capacity(keys: usize, bytes: usize) -> Self {
        Self { text: String::with_capacity(bytes), ends: Vec::with_capacity(keys) }
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> &str {
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        &self.text[start..self.ends[index]]
    }

    pub fn push(&mut self, key: &str) {
        self.text.push_str(key);
        self.ends.push(self.text.len());
    }

    /// How many keys come before `key`, if they were pushed in order.
    pub fn count_before(&self, key: &str) -> usize {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            if self.get(middle) < key {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }
}

/// Numbers terms in the order in which they are first seen.
#[derive(Default)]
pub struct Interner {
    keys: Keys,
    /// Each number beside its key's hash, so that growing the table reads no keys.
    numbers: HashTable<(u32, u32)>,
}

impl Interner {
    /// The term's number, and whether this is the first time that it is seen.
    #[inline]
    pub fn intern(&mut self, term: TermRef<'_>) -> (u32, bool) {
        // The table takes its slot from the low bits and its tag from the high ones.
        let widen = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let hash = FxBuildHasher.hash_one(term.key().as_bytes()) as u32;
        let is_term = |&(number, its_hash): &(u32, u32)| {
            its_hash == hash && self.keys.get(number as usize) == term.key()
        };
        if let Some(&(number, _)) = self.numbers.find(widen(hash), is_term) {
            return (number, false);
        }
        let number = self.keys.len() as u32;
        self.keys.push(term.key());
        self.numbers.insert_unique(widen(hash), (number, hash), |&(_, hash)| widen(hash));
        (number, true)
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn term(&self, number: u32) -> TermRef<'_> {
        TermRef::from_key(self.keys.get(number as usize))
    }

    /// The terms, in the order of their numbers.
    pub fn terms(&self) -> impl Iterator<Item = TermRef<'_>> {
        (0..self.len() as u32).map(|number| self.term(number))
    }

    pub(super) fn into_keys(self) -> Keys {
        self.keys
    }
}
