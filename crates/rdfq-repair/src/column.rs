//! What is usual among the values of one property.

use rdfq_core::internal::{PropertyIndex, Store, TermId, Value};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

const COMMONEST: usize = 32;
/// With fewer values than this, the outer percentiles say nothing.
const FEWEST_FOR_A_RANGE: usize = 200;
/// For a column whose middle half is all one value.
const LONGEST_TAIL: f64 = 50.0;

pub struct Column {
    /// The distinct values in order, with their counts.
    pub counts: Vec<(TermId, u32)>,
    pub total: usize,
    pub commonest: Vec<TermId>,
    /// The chance that the next value is a new one, by Good and Turing.
    pub novelty: f64,
    /// The share of the entities with a value that have several.
    pub many_valued: f64,
    /// By a number of values, how many entities have more than that.
    having_more: Vec<u32>,
    /// The datatype of nine values in ten, if there is one.
    pub datatype: Option<String>,
    /// The first and last percentiles of a column of numbers or dates.
    pub range: Option<[TermId; 2]>,
    /// How far those lie below and above the median, in widths of the middle half.
    tails: [f64; 2],
}

impl Column {
    pub fn new(store: &Store, index: &PropertyIndex) -> Self {
        let groups = index.by_object().groups();
        let counts: Vec<_> = groups
            .filter(|&(value, _)| !store.is_placeholder(value))
            .map(|(value, subjects)| (value, subjects.len() as u32))
            .collect();
        let total: usize = counts.iter().map(|&(_, count)| count as usize).sum();
        let mut repeated: Vec<_> = counts.iter().filter(|&&(_, count)| count > 1).collect();
        repeated.sort_unstable_by_key(|&&(value, count)| (Reverse(count), value));
        let mut having_more = vec![0; 2];
        for (_, values) in index.by_subject().groups() {
            having_more.resize(having_more.len().max(values.len()), 0);
            having_more[..values.len()].iter_mut().for_each(|count| *count += 1);
        }
        let (range, tails) = usual_range(store, &counts, total).unzip();
        Self {
            total,
            commonest: repeated.iter().take(COMMONEST).map(|&&(value, _)| value).collect(),
            novelty: ((counts.len() - repeated.len()) as f64 + 0.5) / (total as f64 + 1.0),
            many_valued: f64::from(having_more[1]) / f64::from(having_more[0]),
            having_more,
            datatype: usual_datatype(store, &counts, total),
            range,
            tails: tails.unwrap_or_default(),
            counts,
        }
    }

    pub fn count(&self, value: TermId) -> u32 {
        let position = self.counts.binary_search_by_key(&value, |&(other, _)| other);
        position.map_or(0, |position| self.counts[position].1)
    }

    /// The chance of `value`, going by all but the values in `own`.
    pub fn frequency(&self, value: TermId, own: &[TermId]) -> f64 {
        let others = self.count(value).saturating_sub(own.contains(&value).into());
        // A value seen once is seen again only as often as values repeat at all.
        let seen = match others {
            0 => 0.5 * self.novelty.sqrt(),
            1 => (1.0 - self.novelty).max(0.5 * self.novelty.sqrt()),
            _ => f64::from(others) - self.novelty,
        };
        seen / (self.total as f64 + 1.0)
    }

    /// For an entity with `known` values, the chance that it has more.
    pub fn room_after(&self, known: usize) -> f64 {
        let having_more =
            |than: usize| f64::from(self.having_more.get(than).copied().unwrap_or(0)) + 1.0;
        known.checked_sub(1).map_or(1.0, |fewer| having_more(known) / having_more(fewer))
    }

    /// How far a value lies outside the usual range, in widths of that range. Quantities are taken
    /// on a logarithmic scale too, since long tails are natural to them.
    pub fn extremeness(&self, store: &Store, value: TermId) -> f64 {
        let place = |id| store.value(id).magnitude();
        let Some((Some(at), [Some(low), Some(high)])) =
            self.range.map(|range| (place(value), range.map(place)))
        else {
            return 0.0;
        };
        let beyond = |scale: fn(f64) -> f64| {
            let [at, low, high] = [at, low, high].map(scale);
            (low - at).max(at - high).max(0.0) / (high - low)
        };
        match store.value(value) {
            Value::Number(_) => beyond(|x| x).min(4.0 * beyond(f64::asinh)),
            _ => beyond(|x| x),
        }
    }

    /// The logarithm of one more than the percentage of its cells that `wrong` is.
    pub fn dirt(&self, wrong: f64) -> f64 {
        (100.0 * wrong / (self.total + 100) as f64).ln_1p()
    }

    /// How long the tail is in which `value` lies. A long one goes on beyond any sample.
    pub fn tail(&self, store: &Store, value: TermId) -> f64 {
        let place = |id| store.value(id).magnitude();
        let is_high = self.range.is_some_and(|[low, _]| place(value) > place(low));
        self.tails[usize::from(is_high)]
    }
}

fn usual_datatype(store: &Store, counts: &[(TermId, u32)], total: usize) -> Option<String> {
    let mut by_datatype = FxHashMap::<_, usize>::default();
    for &(value, count) in counts {
        *by_datatype.entry(store.term(value).datatype()).or_default() += count as usize;
    }
    let (datatype, _) = by_datatype.into_iter().find(|&(_, count)| 10 * count >= 9 * total)?;
    datatype.map(str::to_owned)
}

fn usual_range(
    store: &Store,
    counts: &[(TermId, u32)],
    total: usize,
) -> Option<([TermId; 2], [f64; 2])> {
    let placed = |&(id, count): &(TermId, u32)| Some((store.value(id).magnitude()?, id, count));
    let mut ordered: Vec<_> = counts.iter().filter_map(placed).collect();
    let ordered_total: usize = ordered.iter().map(|&(.., count)| count as usize).sum();
    if ordered_total < FEWEST_FOR_A_RANGE || 10 * ordered_total < 9 * total {
        return None;
    }
    ordered.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let passes = |percent: usize| {
        let mut passed = 0;
        move |&&(.., count): &&(f64, TermId, u32)| {
            passed += count as usize;
            100 * passed > percent * ordered_total
        }
    };
    let low = ordered.iter().find(passes(1))?;
    let high = ordered.iter().rev().find(passes(1))?;
    let [lower, median, upper] = [25, 50, 75].map(|it| ordered.iter().find(passes(it)));
    let middle = (upper?.0 - lower?.0).max((high.0 - low.0) / LONGEST_TAIL);
    let tails = [median?.0 - low.0, high.0 - median?.0].map(|it| it / middle);
    (low.0 < high.0).then_some(([low.1, high.1], tails))
}
