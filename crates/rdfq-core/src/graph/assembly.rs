//! From what each worker has read to one graph.
#![allow(missing_docs, reason = "internal")]

use super::dictionary::Keys;
use super::key_sort::{self, Entry};
use super::{Interner, PropertyIndex, Provenance, Store, TermId};
use crate::term::TermRef;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// The triples that one worker has read, over its own numbering of terms.
#[derive(Default)]
pub struct Part {
    pub terms: Interner,
    pub triples: Vec<[u32; 3]>,
    /// `(position in triples, origin)`: where each run of triples with one origin starts.
    origin_runs: Vec<(usize, u32)>,
}

impl Part {
    pub fn insert(&mut self, triple: [TermRef<'_>; 3]) {
        let numbers = triple.map(|term| self.terms.intern(term).0);
        self.triples.push(numbers);
    }

    /// Says where the triples from here on come from, as an index into [`Provenance::origins`].
    pub fn set_origin(&mut self, origin: u32) {
        if self.origin_runs.last().is_none_or(|&(_, current)| current != origin) {
            self.origin_runs.push((self.triples.len(), origin));
        }
    }

    /// Replaces each origin by its entry in `new`.
    pub(crate) fn renumber_origins(&mut self, new: &[u32]) {
        self.origin_runs.iter_mut().for_each(|(_, origin)| *origin = new[*origin as usize]);
    }

    /// Whether each term is in a triple. Those of a statement that was skipped may not be.
    fn terms_in_use(&self) -> Vec<bool> {
        let mut is_used = vec![false; self.terms.len()];
        self.triples.as_flattened().iter().for_each(|&number| is_used[number as usize] = true);
        is_used
    }
}

pub(super) fn assemble(parts: Vec<Part>, provenance: Provenance) -> Store {
    let in_use: Vec<_> = parts.par_iter().map(Part::terms_in_use).collect();
    let (keys, bodies): (Vec<_>, Vec<_>) = parts
        .into_iter()
        .map(|part| (part.terms.into_keys(), (part.triples, part.origin_runs)))
        .unzip();
    let (keys, ids) = merge_dictionaries(keys, &in_use);

    let mut pairs = FxHashMap::<TermId, Vec<u64>>::default();
    let mut triple_origins = Vec::new();
    for ((triples, origin_runs), ids) in bodies.into_iter().zip(ids) {
        let (mut runs, mut origin) = (origin_runs.into_iter().peekable(), 0);
        for (position, numbers) in triples.into_iter().enumerate() {
            let triple @ [subject, property, object] = numbers.map(|number| ids[number as usize]);
            pairs
                .entry(property)
                .or_default()
                .push(u64::from(subject.0) << 32 | u64::from(object.0));
            if provenance.origins.len() > 1 {
                while let Some((_, next)) = runs.next_if(|&(start, _)| start <= position) {
                    origin = next;
                }
                triple_origins.push((triple, origin));
            }
        }
    }
    triple_origins.par_sort_unstable();
    triple_origins.dedup();

    let mut properties: Vec<_> =
        pairs.into_par_iter().map(|(id, pairs)| PropertyIndex::new(id, pairs)).collect();
    properties.sort_unstable_by_key(PropertyIndex::id);
    Store::new(keys, properties, triple_origins, provenance)
}

/// The distinct keys in use, in order, and for each part the id of each of its numbers.
fn merge_dictionaries(parts: Vec<Keys>, in_use: &[Vec<bool>]) -> (Keys, Vec<Vec<TermId>>) {
    let mut entries = Vec::with_capacity(parts.iter().map(Keys::len).sum());
    for (part, keys) in parts.iter().enumerate() {
        let used = (0..keys.len()).filter(|&number| in_use[part][number]);
        entries.extend(used.map(|n| Entry::new(keys.get(n), (part as u32, n as u32))));
    }
    key_sort::sort(&mut entries);

    let distinct = || entries.iter().filter(|entry| !entry.is_repeat());
    let bytes = distinct().map(|entry| entry.key.len()).sum();
    let mut merged = Keys::with_capacity(distinct().count(), bytes);
    let mut ids: Vec<_> = parts.iter().map(|keys| vec![TermId(0); keys.len()]).collect();
    for entry in entries.chunks(32).flat_map(fetched_ahead) {
        if !entry.is_repeat() {
            merged.push(entry.key);
        }
        let (part, number) = entry.owner;
        ids[part as usize][number as usize] = TermId(merged.len() as u32 - 1);
    }
    (merged, ids)
}

/// Sorted keys lie all over memory. Reading a little of each first lets the waits overlap.
fn fetched_ahead<'a, 'k>(entries: &'a [Entry<'k>]) -> &'a [Entry<'k>] {
    let ends = |key: &[u8]| key.first().zip(key.last()).map_or(0, |(first, last)| first ^ last);
    std::hint::black_box(entries.iter().fold(0, |all, entry| all ^ ends(entry.key.as_bytes())));
    entries
}
