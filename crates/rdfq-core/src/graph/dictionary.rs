//! Terms as small integers.
#![allow(missing_docs, reason = "internal")]

use crate::term::TermRef;

use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::hint::black_box;

const CACHE_LINE: usize = 64;

/// A term of one graph, as a small number. Its order depends on the triples alone, so ties that it
/// breaks do not depend on how the graph was read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TermId(#[doc(hidden)] pub u32);

#[doc(hidden)]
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
    /// The positions of the keys in their sorted order. Empty if they were pushed in that order.
    sorted: Vec<u32>,
}

impl Keys {
    pub fn with_capacity(keys: usize, bytes: usize) -> Self {
        Self {
            text: String::with_capacity(bytes),
            ends: Vec::with_capacity(keys),
            sorted: Vec::new(),
        }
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

    /// For keys that were not pushed in order, says at which position each of the sorted ones is.
    pub fn set_sorted(&mut self, positions: Vec<u32>) {
        self.sorted = positions;
    }

    fn position_of_rank(&self, rank: usize) -> usize {
        self.sorted.get(rank).map_or(rank, |&position| position as usize)
    }

    pub fn position(&self, key: &str) -> Option<usize> {
        let position = self.position_of_rank(self.count_before(key));
        (position < self.len() && self.get(position) == key).then_some(position)
    }

    /// How many keys sort before `key`.
    pub fn count_before(&self, key: &str) -> usize {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            if self.get(self.position_of_rank(middle)) < key {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }
}

/// Numbers terms in the order in which they are first seen.
///
/// Its time goes in waiting for memory. So it has its own table, where a look-up touches one cache
/// line whose place is known from the hash, and which can therefore be fetched ahead.
#[derive(Default)]
pub struct Interner {
    keys: Keys,
    /// Open addressing with linear probing, at most three quarters full.
    slots: Vec<Slot>,
}

/// The hash is kept, so that neither growing the table nor a collision reads a key.
#[derive(Clone, Copy, Default)]
struct Slot {
    hash: u32,
    /// The term's number plus one, or 0 in an empty slot.
    count: u32,
}

impl Interner {
    #[inline]
    pub(crate) fn hash(key: &str) -> u32 {
        FxBuildHasher.hash_one(key.as_bytes()) as u32
    }

    /// The term's number, and whether this is the first time that it is seen.
    #[inline]
    pub fn intern(&mut self, term: TermRef<'_>) -> (u32, bool) {
        self.intern_hashed(term, Self::hash(term.key()))
    }

    #[inline]
    pub(crate) fn intern_hashed(&mut self, term: TermRef<'_>, hash: u32) -> (u32, bool) {
        if 4 * self.keys.len() >= 3 * self.slots.len() {
            self.grow();
        }
        let mut at = self.home(hash);
        while let Some(number) = self.slots[at].count.checked_sub(1) {
            if self.slots[at].hash == hash && self.keys.get(number as usize) == term.key() {
                return (number, false);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
        self.keys.push(term.key());
        self.slots[at] = Slot { hash, count: self.keys.len() as u32 };
        (self.keys.len() as u32 - 1, true)
    }

    /// Brings what these look-ups will read into the cache. The reads of each loop do not depend on
    /// each other, so the processor waits for them together.
    pub(crate) fn fetch_ahead<const N: usize>(&self, hashes: &[u32; N]) {
        if self.is_empty() {
            return;
        }
        let numbers = hashes.map(|hash| {
            let slot = self.slots[self.home(hash)];
            slot.count.saturating_sub(1) * u32::from(slot.hash == hash)
        });
        let text = self.keys.text.as_bytes();
        let ends = numbers.map(|number| self.keys.ends[number as usize]);
        let touch = |end: usize, back| text.get(end.saturating_sub(back)).copied().unwrap_or(0);
        black_box(ends.iter().fold(0, |all, &end| all ^ touch(end, 1) ^ touch(end, CACHE_LINE)));
    }

    /// Slots are in the order of their hashes, so growing reads and writes memory in sequence.
    #[inline]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }

    #[cold]
    fn grow(&mut self) {
        let size = (2 * self.slots.len()).max(16);
        let old = std::mem::replace(&mut self.slots, vec![Slot::default(); size]);
        for slot in old.into_iter().filter(|slot| slot.count > 0) {
            let mut at = self.home(slot.hash);
            while self.slots[at].count > 0 {
                at = (at + 1) & (size - 1);
            }
            self.slots[at] = slot;
        }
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

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeMap;

    #[test]
    fn it_numbers_as_a_map_would_even_when_hashes_collide() {
        let mut rng = fastrand::Rng::with_seed(1);
        for hash in [Interner::hash, |key: &str| u32::MAX - key.len() as u32] {
            let (mut interner, mut naive) = (Interner::default(), BTreeMap::new());
            for _ in 0..3000 {
                let key = "k".repeat(rng.usize(..3)) + &rng.u16(..500).to_string();
                let next = naive.len() as u32;
                let number = *naive.entry(key.clone()).or_insert(next);
                interner.fetch_ahead(&[hash(&key), 0]);
                let found = interner.intern_hashed(TermRef::from_key(&key), hash(&key));
                assert_eq!(found, (number, number == next));
            }
        }
    }
}
