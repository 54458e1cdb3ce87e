//! The triples of one property, sorted both ways.
#![allow(missing_docs, reason = "internal")]

use super::TermId;
use rayon::slice::ParallelSliceMut;
use std::ops::Range;

/// Distinct pairs, sorted by key and then by value.
#[derive(Default)]
pub struct Edges {
    keys: Vec<TermId>,
    values: Vec<TermId>,
    /// Where each range of `1 << shift` ids starts among the keys, from the least key on, and where
    /// the last ends. A look-up then misses the cache twice, and not at each step of a search.
    ranges: Vec<u32>,
    shift: u32,
}

/// How many pairs a range has at least, on average.
const PAIRS_PER_RANGE: usize = 4;
const FEWEST_FOR_RADIX: usize = 1 << 11;
const FEWEST_FOR_THREADS: usize = 1 << 20;

impl Edges {
    fn from_packed(pairs: &[u64]) -> Self {
        let keys: Vec<_> = pairs.iter().map(|pair| TermId((pair >> 32) as u32)).collect();
        let values = pairs.iter().map(|&pair| TermId(pair as u32)).collect();
        if !(8 * PAIRS_PER_RANGE..u32::MAX as usize).contains(&keys.len()) {
            return Self { keys, values, ..Self::default() };
        }
        let span = keys[keys.len() - 1].index() - keys[0].index();
        let shift = (span / (keys.len() / PAIRS_PER_RANGE) + 1).next_power_of_two().ilog2();
        let mut ranges = vec![0; (span >> shift) + 2];
        keys.iter().for_each(|key| ranges[((key.index() - keys[0].index()) >> shift) + 1] += 1);
        (1..ranges.len()).for_each(|at| ranges[at] += ranges[at - 1]);
        Self { keys, values, ranges, shift }
    }

    /// The positions among which all pairs with this key are.
    #[inline]
    fn range_of(&self, key: TermId) -> Range<usize> {
        if self.ranges.is_empty() {
            return 0..self.keys.len();
        }
        let number = key.0.checked_sub(self.keys[0].0).map(|it| (it >> self.shift) as usize);
        let ends = number.and_then(|at| self.ranges.get(at..at + 2));
        ends.map_or(0..0, |ends| ends[0] as usize..ends[1] as usize)
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// The key of each pair, so with repeats.
    pub fn keys(&self) -> &[TermId] {
        &self.keys
    }

    /// The value of each pair.
    pub fn values(&self) -> &[TermId] {
        &self.values
    }

    /// The values of one key, in order.
    pub fn get(&self, key: TermId) -> &[TermId] {
        let Range { start, end } = self.range_of(key);
        let start = start + self.keys[start..end].partition_point(|&other| other < key);
        let rest = &self.keys[start..end];
        // Most keys have few values, so gallop instead of searching all the rest.
        let mut reach = 1;
        while rest.get(reach) == Some(&key) {
            reach *= 2;
        }
        let length = rest[..reach.min(rest.len())].partition_point(|&other| other == key);
        &self.values[start..start + length]
    }

    /// As [`get`](Self::get), for keys that are asked for in order. `cursor` starts at 0.
    pub(crate) fn get_next(&self, key: TermId, cursor: &mut usize) -> &[TermId] {
        let rest = &self.keys[*cursor..];
        let mut reach = 1;
        while rest.get(reach).is_some_and(|&other| other < key) {
            reach *= 2;
        }
        let start = *cursor + rest[..reach.min(rest.len())].partition_point(|&other| other < key);
        *cursor = start + self.keys[start..].iter().take_while(|&&other| other == key).count();
        &self.values[start..*cursor]
    }

    pub fn pairs(&self) -> impl Iterator<Item = (TermId, TermId)> + '_ {
        self.keys.iter().copied().zip(self.values.iter().copied())
    }

    /// Each distinct key with its values.
    pub fn groups(&self) -> impl Iterator<Item = (TermId, &[TermId])> + '_ {
        let mut start = 0;
        self.keys.chunk_by(PartialEq::eq).map(move |run| {
            start += run.len();
            (run[0], &self.values[start - run.len()..start])
        })
    }
}

pub struct PropertyIndex {
    id: TermId,
    by_subject: Edges,
    by_object: Edges,
}

impl PropertyIndex {
    /// Each pair has its subject in the high half and its object in the low one.
    pub(super) fn new(id: TermId, mut pairs: Vec<u64>) -> Self {
        sort(&mut pairs, false);
        pairs.dedup();
        let by_subject = Edges::from_packed(&pairs);
        pairs.iter_mut().for_each(|pair| *pair = pair.rotate_left(32));
        sort(&mut pairs, true);
        Self { id, by_subject, by_object: Edges::from_packed(&pairs) }
    }

    pub fn id(&self) -> TermId {
        self.id
    }

    pub fn by_subject(&self) -> &Edges {
        &self.by_subject
    }

    pub fn by_object(&self) -> &Edges {
        &self.by_object
    }
}

/// Properties are sorted side by side, so only a large one is worth more threads.
fn sort(pairs: &mut Vec<u64>, is_by_low_half: bool) {
    match pairs.len() {
        ..FEWEST_FOR_RADIX => pairs.sort_unstable(),
        FEWEST_FOR_THREADS.. => pairs.par_sort_unstable(),
        _ => {
            let mut spare = vec![0; pairs.len()];
            let halves = [0, 32].into_iter().skip(usize::from(is_by_low_half));
            halves.for_each(|shift| sort_by_half(pairs, &mut spare, shift));
        }
    }
}

/// A stable radix sort. The ids on one side of a property mostly lie close, and need few passes.
fn sort_by_half(pairs: &mut Vec<u64>, spare: &mut Vec<u64>, shift: u32) {
    const BITS: u32 = 11;
    let half = |pair: u64| (pair >> shift) as u32;
    let (least, most) = pairs
        .iter()
        .fold((u32::MAX, 0), |(least, most), &it| (half(it).min(least), half(it).max(most)));
    for from in (0..u32::BITS - (most - least).leading_zeros()).step_by(BITS as usize) {
        let digit = |pair| ((half(pair) - least) >> from) as usize % (1 << BITS);
        let mut next = [0u32; 1 << BITS];
        pairs.iter().for_each(|&pair| next[digit(pair)] += 1);
        next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        for &pair in &*pairs {
            spare[next[digit(pair)] as usize] = pair;
            next[digit(pair)] += 1;
        }
        std::mem::swap(pairs, spare);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_look_up_finds_what_a_scan_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let (least, span) = (rng.u32(..50), 1 << rng.u32(..31));
            let keys = Vec::from_iter((0..rng.usize(..300)).map(|_| least + rng.u32(..span)));
            let pairs = keys.iter().map(|&key| u64::from(key) << 32 | rng.u64(..9)).collect();
            let index = PropertyIndex::new(TermId(0), pairs);
            let edges = index.by_subject();
            for key in keys.iter().flat_map(|&it| [it, it + 1]).chain([0, u32::MAX]).map(TermId) {
                let naive = edges.pairs().filter(|it| it.0 == key).map(|it| it.1);
                assert_eq!(edges.get(key), Vec::from_iter(naive));
            }
        }
    }

    #[test]
    fn both_orders_are_those_of_a_plain_sort() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..20 {
            let spans = [0; 2].map(|_| 1u32 << rng.u32(..32));
            let pairs =
                (0..2 * FEWEST_FOR_RADIX).map(|_| spans.map(|span| TermId(77 + rng.u32(..span))));
            let pairs = Vec::from_iter(pairs);
            let packed =
                pairs.iter().map(|[key, value]| u64::from(key.0) << 32 | u64::from(value.0));
            let index = PropertyIndex::new(TermId(0), packed.collect());
            for (edges, side) in [(index.by_subject(), 0), (index.by_object(), 1)] {
                let naive = std::collections::BTreeSet::from_iter(
                    pairs.iter().map(|it| (it[side], it[1 - side])),
                );
                assert!(edges.pairs().eq(naive));
            }
        }
    }

    #[test]
    fn a_cursor_finds_what_a_search_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        let pairs = (0..2000).map(|_| rng.u64(..1000) << 32 | rng.u64(..9)).collect();
        let index = PropertyIndex::new(TermId(0), pairs);
        for step in [1, 3, 100] {
            let (edges, mut cursor) = (index.by_subject(), 0);
            for key in (0..1200).step_by(step).map(TermId) {
                assert_eq!(edges.get_next(key, &mut cursor), edges.get(key));
            }
        }
    }
}
