//! Some rows against some partners, with vector instructions chosen at run time.
//!
//! For one row, each lane writes its result for all the partners into a buffer that stays in the
//! cache. Neighbouring partners mostly get the same key, so only the ends of runs are counted. A
//! value that few partners have skips the vectors and goes straight to those few.

use super::layout::{Lane, Layout, bits};
use fearless_simd::{Level, dispatch, prelude::*, u32x16};
use rdfq_views::internal::relation::{Cell, Code, Comparison, Family, Relation};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::hash::Hash;
use std::ops::Range;

/// A tile's partners, whose keys must fit the first-level cache. Tests use small tiles so that small
/// graphs have several.
const SIDE: usize = if cfg!(test) { 128 } else { 4096 };
const LANES: usize = 16;
/// The partners whose run ends make one word.
const BLOCK: usize = 64;

pub(super) type Counts<K> = FxHashMap<K, u64>;

/// An evidence, packed.
pub(super) trait Key: Eq + Hash + Send + Sized {
    fn gather(words: &[Vec<u32>], partner: usize, kind_of_a: Option<u32>) -> Self;
    fn words(&self, length: usize) -> Vec<u32>;
}

impl Key for u64 {
    #[inline(always)]
    fn gather(words: &[Vec<u32>], partner: usize, _: Option<u32>) -> Self {
        u64::from(words[0][partner])
            | words.get(1).map_or(0, |second| u64::from(second[partner]) << 32)
    }

    fn words(&self, length: usize) -> Vec<u32> {
        [*self as u32, (*self >> 32) as u32][..length].to_vec()
    }
}

impl Key for SmallVec<[u32; 6]> {
    #[inline(always)]
    fn gather(words: &[Vec<u32>], partner: usize, kind_of_a: Option<u32>) -> Self {
        words.iter().map(|word| word[partner]).chain(kind_of_a).collect()
    }

    fn words(&self, _: usize) -> Vec<u32> {
        self.to_vec()
    }
}

/// The pairs of a row and a later partner.
pub(super) struct Tile {
    rows: Range<usize>,
    partners: Range<usize>,
}

impl Tile {
    /// The pairs with a fresh row or, unless `with_fresh_pairs`, only those with a known one too.
    pub fn all(layout: &Layout<'_>, with_fresh_pairs: bool) -> Vec<Self> {
        let ranges = |start, end: usize, side| {
            (start..end).step_by(side).map(move |first| first..end.min(first + side))
        };
        (ranges(layout.first_fresh, layout.row_count(), SIDE))
            .flat_map(|partners| {
                ranges(
                    0,
                    if with_fresh_pairs { partners.end - 1 } else { layout.first_fresh },
                    SIDE / 2,
                )
                .map(move |rows| Self { rows, partners: partners.clone() })
            })
            .collect()
    }

    pub fn count<K: Key>(&self, layout: &Layout<'_>, counts: &mut Counts<K>) {
        dispatch!(Level::new(), simd => self.count_with(simd, layout, counts));
    }

    #[inline(always)]
    fn count_with<S: Simd, K: Key>(&self, simd: S, layout: &Layout<'_>, counts: &mut Counts<K>) {
        let sides: Vec<_> = layout
            .lanes
            .iter()
            .filter(|lane| !lane.always_differs)
            .map(|lane| Partners::new(layout, lane, self.partners.clone()))
            .collect();
        let length = self.partners.len();
        // The spare room lets the last block of a row be read whole.
        let mut words = vec![vec![0; length + BLOCK + 1]; layout.word_count];
        words.extend(
            layout
                .kinds
                .iter()
                .map(|kinds| [&kinds[self.partners.clone()], &[0; BLOCK + 1]].concat()),
        );
        for row in self.rows.clone() {
            let first = (row + 1).saturating_sub(self.partners.start);
            for word in &mut words[..layout.word_count] {
                word[first..].fill(0);
            }
            for side in &sides {
                side.compare(row, first, &mut words[side.lane.word][..length]);
            }
            let kind = layout.kinds.as_ref().map(|kinds| kinds[row]);
            let (weight, offset) = (layout.weight(row, row + 1), self.partners.start);
            let mut run_start = first;
            for start in (first..length).step_by(BLOCK) {
                let mut run_ends = 0;
                for word in &words {
                    run_ends |= changes(simd, &word[start..][..=BLOCK]);
                }
                if let remaining @ ..=BLOCK = length - start {
                    run_ends = (run_ends | 1 << (remaining - 1)) & u64::MAX >> (BLOCK - remaining);
                }
                while run_ends != 0 {
                    let run_end = start + run_ends.trailing_zeros() as usize + 1;
                    let (key, pairs) = (
                        K::gather(&words, run_start, kind),
                        weight * layout.weight(offset + run_start, offset + run_end),
                    );
                    match counts.get_mut(&key) {
                        Some(count) => *count += pairs,
                        None => drop(counts.insert(key, pairs)),
                    }
                    (run_start, run_ends) = (run_end, run_ends & (run_ends - 1));
                }
            }
        }
    }
}

/// A bit for each word of a block that differs from the next.
#[inline(always)]
fn changes<S: Simd>(simd: S, block: &[u32]) -> u64 {
    let mut same = 0;
    for start in (0..BLOCK).step_by(LANES) {
        let these = u32x16::from_slice(simd, &block[start..][..LANES]);
        same |= these.simd_eq(u32x16::from_slice(simd, &block[start + 1..][..LANES])).to_bitmask()
            << start;
    }
    !same
}

/// One lane's right side, for the partners of a tile.
struct Partners<'a> {
    relation: &'a Relation,
    lane: &'a Lane,
    lefts: &'a [Cell],
    cells: &'a [Cell],
    method: Method,
    /// The partners for which the method is wrong.
    odd: Vec<usize>,
}

enum Method {
    /// For sets with no times in them, which differ unless they share a value: who has each value.
    Lookup { holders: FxHashMap<Code, SmallVec<[u16; 8]>>, are_single: bool },
    /// For lone values of one domain: each partner's first code above it.
    Order { domain: (Family, bool), above: Vec<Code> },
}

impl<'a> Partners<'a> {
    fn new(layout: &'a Layout<'_>, lane: &'a Lane, range: Range<usize>) -> Self {
        let (relation, scale) = (layout.relation, layout.relation.scale());
        let cells = &layout.cells[&lane.right][range];
        let middle = cells[cells.len() / 2]
            .single()
            .map(|value| (scale.family(value), scale.has_zone(value)));
        let method = match middle
            .filter(|&(family, _)| lane.probe.is_ordered && family != Family::Unordered)
        {
            Some(domain) => {
                let above = |cell: &Cell| {
                    cell.single().map_or(0, |value| scale.first_above(value, domain.1))
                };
                Method::Order { domain, above: cells.iter().map(above).collect() }
            }
            None => {
                let mut holders = FxHashMap::<_, SmallVec<_>>::default();
                for (partner, cell) in (0..).zip(cells) {
                    relation
                        .values(cell)
                        .iter()
                        .for_each(|&value| holders.entry(value).or_default().push(partner));
                }
                Method::Lookup {
                    holders,
                    are_single: cells.iter().all(|cell| cell.single().is_some()),
                }
            }
        };
        let mut partners = Self {
            relation,
            lane,
            lefts: &layout.cells[&lane.left],
            cells,
            method,
            odd: Vec::new(),
        };
        partners.odd = (0..cells.len()).filter(|&partner| !partners.fits(cells[partner])).collect();
        partners
    }

    #[inline(always)]
    fn fits(&self, cell: Cell) -> bool {
        let scale = self.relation.scale();
        match self.method {
            Method::Order { domain, .. } => cell
                .single()
                .is_some_and(|value| (scale.family(value), scale.has_zone(value)) == domain),
            Method::Lookup { .. } => {
                let is_plain = |&value: &Code| match scale.family(value) {
                    Family::Unordered => true,
                    Family::Number => !self.lane.probe.is_ordered,
                    Family::Date | Family::TimeOfDay => false,
                };
                !cell.is_empty() && self.relation.values(&cell).iter().all(is_plain)
            }
        }
    }

    /// Writes the lane's result for `row` against each partner from `first` on.
    #[inline(always)]
    fn compare(&self, row: usize, first: usize, words: &mut [u32]) {
        let (left, shift) = (self.lefts[row], self.lane.shift);
        if !self.fits(left) {
            return self.compare_one_by_one(left, first..words.len(), words);
        }
        let [equal, less, greater, unknown] =
            [Comparison::Equal, Comparison::Less, Comparison::Greater, Comparison::Unknown]
                .map(|result| bits(result) << shift);
        let cells = &self.cells[first..];
        match &self.method {
            Method::Order { domain, above } => {
                let value = left.to_bits();
                let above_value = self.relation.scale().first_above(value, domain.1);
                for ((word, cell), &above_cell) in
                    words[first..].iter_mut().zip(cells).zip(&above[first..])
                {
                    let unless_less = if value >= above_cell {
                        greater
                    } else if *cell == left {
                        equal
                    } else {
                        unknown
                    };
                    *word |= if cell.to_bits() >= above_value { less } else { unless_less };
                }
            }
            Method::Lookup { holders, are_single } => {
                for value in self.relation.values(&left) {
                    let Some(holders) = holders.get(value) else { continue };
                    if *are_single && holders.len() * LANES > cells.len() {
                        for (word, cell) in words[first..].iter_mut().zip(cells) {
                            *word |= if cell.to_bits() == *value { equal } else { 0 };
                        }
                    } else {
                        holders.iter().for_each(|&partner| words[usize::from(partner)] |= equal);
                    }
                }
            }
        }
        self.compare_one_by_one(left, self.odd.iter().copied(), words);
    }

    fn compare_one_by_one(
        &self,
        left: Cell,
        partners: impl Iterator<Item = usize>,
        words: &mut [u32],
    ) {
        let Lane { probe, shift, .. } = *self.lane;
        let mask = if probe.is_ordered { 7 } else { 3 } << shift;
        for partner in partners {
            words[partner] = words[partner] & !mask
                | bits(probe.compare(self.relation, left, self.cells[partner])) << shift;
        }
    }
}
