//! From what each worker has read to one graph.
#![allow(missing_docs, reason = "internal")]

use super::dictionary::Keys;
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
}

pub(super) fn assemble(parts: Vec<Part>, provenance: Provenance) -> Store {
    let (keys, bodies): (Vec<_>, Vec<_>) = parts
        .into_iter()
        .map(|part| (part.terms.into_keys(), (part.triples, part.origin_runs)))
        .unzip();
    let (keys, ids) = merge_dictionaries(keys);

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

/// All distinct keys in order, and for each part the id of each of its numbers.
fn merge_dictionaries(parts: Vec<Keys>) -> (Keys, Vec<Vec<TermId>>) {
    let mut entries = Vec::with_capacity(parts.iter().map(Keys::len).sum());
    for (part, keys) in parts.iter().enumerate() {
        entries
            .extend((0..keys.len()).map(|number| (keys.get(number), part as u32, number as u32)));
    }
    entries.par_sort_unstable_by_key(|&(key, ..)| key);

    let mut merged = Keys::default();
    let mut ids: Vec<_> = parts.iter().map(|keys| vec![TermId(0); keys.len()]).collect();
    for same in entries.chunk_by(|a, b| a.0 == b.0) {
        for &(_, part, number) in same {
            ids[part as usize][number as usize] = TermId(merged.len() as u32);
        }
        merged.push(same[0].0);
    }
    (merged, ids)
}
