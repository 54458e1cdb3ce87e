//! How alike the values of a column are, and the pairs of rows as vectors of that.

use crate::grid::{Coded, Grid};
use rapidfuzz::distance::levenshtein::{Args, BatchComparator};
use rayon::prelude::*;
use rdfq_core::Control;
use rdfq_core::internal::Stop;
use rustc_hash::FxHashMap;

/// In tenths. Values that are less alike are not alike at all.
const LEAST_SIMILARITY: usize = 7;

pub(super) struct Similarities {
    /// Those that occur, in order. Level 0 is none, and level n is the nth.
    pub thresholds: Vec<f64>,
    /// By code, the other codes that are alike, with their levels.
    alike: Vec<Vec<(u32, u16)>>,
}

/// For each column a level, with the number of pairs that have just these.
pub(super) type Vector = (Box<[u16]>, u64);

impl Similarities {
    pub fn new<'a>(
        column: &Coded,
        text: impl Fn(u32) -> Option<&'a str>,
        control: &Control,
    ) -> Result<Self, Stop> {
        let mut rows = vec![None; column.code_count as usize];
        (0..).zip(&column.codes).for_each(|(row, &code)| rows[code as usize] = Some(row));
        let value =
            |(code, row): (u32, Option<u32>)| Some((code, Vec::from_iter(text(row?)?.chars())));
        let mut values: Vec<_> = (0..).zip(rows).filter_map(value).collect();
        values.sort_by_key(|it| it.1.len());
        // Each character that one has more often than the other takes an edit, which rules out most pairs.
        let tallies: Vec<[u8; 32]> = values.iter().map(|it| tally(&it.1)).collect();
        let with_longer = |at: usize| {
            control.check()?;
            let (code, own) = &values[at];
            let comparator = std::cell::LazyCell::new(|| BatchComparator::new(own.iter().copied()));
            let longer = values[at + 1..]
                .iter()
                .zip(&tallies[at + 1..])
                .take_while(|it| 10 * own.len() >= LEAST_SIMILARITY * it.0.1.len());
            let pair = |((other, text), tally): (&(u32, Vec<char>), &[u8; 32])| {
                let most = text.len() * (10 - LEAST_SIMILARITY) / 10;
                let surplus: u32 = tally
                    .iter()
                    .zip(&tallies[at])
                    .map(|(a, b)| u32::from(a.saturating_sub(*b)))
                    .sum();
                let args =
                    (surplus as usize <= most).then(|| Args::default().score_cutoff(most))?;
                let edits = comparator.distance_with_args(text.iter().copied(), &args)?;
                Some(([*code, *other], (text.len() - edits) as f64 / text.len().max(1) as f64))
            };
            Ok(Vec::from_iter(longer.filter_map(pair)))
        };
        let pairs = (0..values.len())
            .into_par_iter()
            .map(with_longer)
            .collect::<Result<Vec<_>, Stop>>()?
            .concat();
        let mut thresholds: Vec<_> = pairs.iter().map(|it| it.1).chain([1.0]).collect();
        thresholds.sort_unstable_by(f64::total_cmp);
        thresholds.dedup();
        if thresholds.len() >= usize::from(u16::MAX) {
            return Err(Stop::Budget(
                "a column has too many different similarities for matching dependencies".into(),
            ));
        }
        let mut alike = vec![Vec::new(); column.code_count as usize];
        for ([one, other], similarity) in pairs {
            let level = 1 + thresholds.partition_point(|&it| it < similarity) as u16;
            alike[one as usize].push((other, level));
            alike[other as usize].push((one, level));
        }
        Ok(Self { thresholds, alike })
    }
}

fn tally(text: &[char]) -> [u8; 32] {
    let mut tally = [0u8; 32];
    text.iter().for_each(|&c| tally[c as usize % 32] = tally[c as usize % 32].saturating_add(1));
    tally
}

/// The distinct vectors of all pairs of rows.
pub(super) fn vectors(
    grid: &Grid,
    columns: &[Similarities],
    control: &Control,
) -> Result<Vec<Vector>, Stop> {
    type Counts = FxHashMap<Box<[u16]>, u64>;
    let width = grid.width();
    let starts: Vec<u32> = grid
        .columns
        .iter()
        .scan(0, |end, it| Some(std::mem::replace(end, *end + it.code_count)))
        .collect();
    let slots = |row: u32| {
        grid.columns.iter().zip(&starts).map(move |(column, start)| start + column.code(row))
    };
    let cells: Vec<u32> = (0..grid.rows as u32).flat_map(slots).collect();
    let slot_count = grid.columns.iter().map(|it| it.code_count as usize).sum();
    let with_later = |(mut counts, mut levels): (Counts, Vec<u16>), row: usize| {
        control.check()?;
        let mark = |levels: &mut [u16], is_on: bool| {
            for (at, column) in columns.iter().enumerate() {
                let code = grid.columns[at].code(row as u32);
                for &(other, level) in column.alike[code as usize]
                    .iter()
                    .chain([&(code, column.thresholds.len() as u16)])
                {
                    levels[(starts[at] + other) as usize] = if is_on { level } else { 0 };
                }
            }
        };
        mark(&mut levels, true);
        let mut vector = vec![0; width];
        for other in cells[(row + 1) * width..].chunks_exact(width.max(1)) {
            vector.iter_mut().zip(other).for_each(|(level, &slot)| *level = levels[slot as usize]);
            match counts.get_mut(&vector[..]) {
                Some(count) => *count += 1,
                None => _ = counts.insert(vector[..].into(), 1),
            }
        }
        mark(&mut levels, false);
        Ok::<_, Stop>((counts, levels))
    };
    let shares = (0..grid.rows)
        .into_par_iter()
        .with_min_len(64)
        .try_fold(|| (Counts::default(), vec![0; slot_count]), with_later);
    let counts =
        shares.map(|it| it.map(|it| it.0)).try_reduce(Counts::default, |mut all, more| {
            more.into_iter().for_each(|(vector, count)| *all.entry(vector).or_default() += count);
            Ok(all)
        })?;
    let mut vectors = Vec::from_iter(counts);
    vectors.sort_unstable();
    Ok(vectors)
}
