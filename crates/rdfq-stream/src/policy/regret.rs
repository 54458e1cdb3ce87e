//! How much harm each entry's staleness is expected to do to the answer.
//!
//! Each remote number is taken for a random walk whose drift and spread are learned from earlier
//! refreshes. A row is scored again at some points of where that number may be by now. The harm at
//! a point is how far the row's discounted place in the answer moves, as nDCG would count it, or 1
//! if there is no order and it enters or leaves. It costs a few evaluations of the score for each row.

use super::Situation;
use crate::join::Row;

/// Points in standard deviations, with their weights. The tails are far heavier than a normal
/// distribution's, so that an entry which is far from the answer still gets its turn as it ages.
const POINTS: [(f64, f64); 5] = [(0.25, 0.19), (0.75, 0.15), (1.4, 0.11), (2.5, 0.04), (5.0, 0.01)];

/// `best` has the merits of the present answer, from the highest.
pub(super) fn of_each(situation: &Situation<'_>, best: &[f64]) -> Vec<f64> {
    let Situation { join, keyed, replica, now } = *situation;
    let mut regrets = vec![0.0; keyed.len()];
    for &row in &join.rows {
        let stale = join.merit(row);
        let worth = |merit: Option<f64>| {
            let Some(merit) = merit else { return 0.0 };
            // The row does not stand in its own way.
            let passes_itself = stale.is_some_and(|stale| {
                stale > merit && best.last().is_some_and(|&last| stale >= last)
            });
            let place = best.partition_point(|&other| other > merit) - usize::from(passes_itself);
            let is_out = join.query.limit.is_some_and(|limit| place >= limit);
            if is_out { 0.0 } else { 1.0 / (place as f64 + 2.0).log2() }
        };
        let stale_worth = worth(stale);
        for (variable, cell) in row.remote.iter().enumerate() {
            let Some(value) = cell.as_ref().and_then(|cell| cell.number) else { continue };
            let (shift, spread) = replica.forecast(row.entry, variable, value, now);
            for (point, weight) in
                POINTS.iter().flat_map(|&(point, weight)| [(point, weight), (-point, weight)])
            {
                let supposed = Some((variable, value + shift + point * spread));
                regrets[row.key] +=
                    weight * (worth(join.merit(Row { supposed, ..row })) - stale_worth).abs();
            }
        }
    }
    regrets
}
