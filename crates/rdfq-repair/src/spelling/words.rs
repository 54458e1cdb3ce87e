//! The words that one property's values are made of. A slip seldom makes another of them.

use crate::data::{Data, Property};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::hash::BuildHasher;

/// A word in this many distinct values is no accident.
const KNOWN: u32 = 3;

/// How many distinct values have each word.
pub struct Words(FxHashMap<u64, u32>);

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty())
}

impl Words {
    pub fn new(data: &Data, property: Property) -> Self {
        let mut counts = FxHashMap::default();
        for word in data.column(property).counts.iter().flat_map(|it| words(data.text(it.0))) {
            *counts.entry(FxBuildHasher.hash_one(word)).or_default() += 1;
        }
        Self(counts)
    }

    /// Of the words that `written` has and `meant` lacks, the share that other values have too.
    pub fn known(&self, meant: &str, written: &str) -> f64 {
        let of_meant = FxHashSet::from_iter(words(meant));
        let own = Vec::from_iter(words(written).filter(|it| !of_meant.contains(it)));
        let count = |word: &str| self.0.get(&FxBuildHasher.hash_one(word)).copied().unwrap_or(0);
        own.iter().filter(|it| count(it) >= KNOWN).count() as f64 / own.len().max(1) as f64
    }
}
