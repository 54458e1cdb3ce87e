//! Sorts the keys of terms.
//!
//! IRIs share long beginnings and lie all over memory, so comparing two of them is slow. This sorts
//! by eight bytes at a time, held beside each key, and then only the ties by the next eight.

use rayon::prelude::*;

const WORD: usize = 8;
/// Fewer keys than this are compared directly.
const FEW: usize = 12;
/// More keys than this are worth sharing between threads.
const MANY: usize = 8192;
/// Keys that still tie this far in are compared directly, which bounds the recursion.
const DEEPEST: usize = 64 * WORD;

pub(super) struct Entry<'a> {
    pub key: &'a str,
    pub owner: (u32, u32),
    /// While sorting, some bytes of the key. Afterwards, whether it equals the key before it.
    word: u64,
}

impl<'a> Entry<'a> {
    pub fn new(key: &'a str, owner: (u32, u32)) -> Self {
        Self { key, owner, word: 0 }
    }

    /// Once sorted, whether the entry before this one has the same key.
    pub fn is_repeat(&self) -> bool {
        self.word == 1
    }

    fn tail(&self, depth: usize) -> &'a [u8] {
        self.key.as_bytes().get(depth..).unwrap_or_default()
    }

    fn load_word(&mut self, depth: usize) {
        let tail = self.tail(depth);
        self.word = u64::from_be_bytes(tail.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; WORD];
            padded[..tail.len()].copy_from_slice(tail);
            padded
        }));
    }
}

pub(super) fn sort(entries: &mut [Entry<'_>]) {
    sort_from(entries, 0);
}

/// The keys, padded with zeros, agree before `depth`.
fn sort_from(entries: &mut [Entry<'_>], depth: usize) {
    if entries.len() < FEW || depth >= DEEPEST || entries.iter().all(|e| e.key.len() <= depth) {
        return compare_directly(entries, depth);
    }
    let depth = depth + shared_length(entries, depth);
    let ties = |a: &Entry<'_>, b: &Entry<'_>| a.word == b.word;
    if entries.len() > MANY {
        entries.par_iter_mut().with_min_len(MANY).for_each(|entry| entry.load_word(depth));
        entries.par_sort_unstable_by_key(|entry| entry.word);
        entries.par_chunk_by_mut(ties).for_each(|tied| sort_from(tied, depth + WORD));
    } else {
        entries.iter_mut().for_each(|entry| entry.load_word(depth));
        entries.sort_unstable_by_key(|entry| entry.word);
        entries.chunk_by_mut(ties).for_each(|tied| sort_from(tied, depth + WORD));
    }
}

/// How many more bytes all the keys share. One pass over a namespace saves one for each word of it.
fn shared_length(entries: &[Entry<'_>], depth: usize) -> usize {
    let mut shared = entries[0].tail(depth);
    // The last is the likeliest to differ, which ends the pass early.
    for entry in entries.iter().rev() {
        let tail = entry.tail(depth);
        if !tail.starts_with(shared) {
            shared = &shared[..shared.iter().zip(tail).take_while(|(a, b)| a == b).count()];
        }
        if shared.len() < WORD {
            break;
        }
    }
    if shared.len() < WORD { 0 } else { shared.len() }
}

fn compare_directly<'a>(entries: &mut [Entry<'a>], depth: usize) {
    let order = |entry: &Entry<'a>| (entry.tail(depth), entry.key.len());
    entries.sort_unstable_by_key(order);
    let mut previous = None;
    for entry in entries {
        entry.word = u64::from(previous == Some(order(entry)));
        previous = Some(order(entry));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_plain_sort() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in [0, 1, 50, 3 * MANY] {
            let mut key = |_| {
                let start = "a".repeat([0, 5, 16, DEEPEST + 3][rng.usize(..4)]);
                let length = rng.usize(..12);
                (0..length).fold(start, |key, _| key + ["\0", "a", "é"][rng.usize(..3)])
            };
            let mut keys: Vec<String> = (0..count).map(&mut key).collect();
            let mut entries: Vec<_> = keys.iter().map(|key| Entry::new(key, (0, 0))).collect();
            sort(&mut entries);
            let distinct = entries.iter().filter(|entry| !entry.is_repeat());
            let distinct: Vec<_> = distinct.map(|entry| entry.key.to_owned()).collect();
            keys.sort();
            keys.dedup();
            assert_eq!(distinct, keys);
        }
    }
}
