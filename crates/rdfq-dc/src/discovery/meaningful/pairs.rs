//! Which pairs of columns are tried, and how many candidates they may give.
//!
//! Columns that few entities have together are never paired. Past a budget, the pairs that are left
//! out are those that lie furthest apart in their table.

use super::{Candidate, Search};
use crate::discovery::table::Table;
use rayon::prelude::*;
use rdfq_core::Control;
use std::sync::atomic::Ordering;

/// All those of 550 columns.
const MOST_PAIRS: usize = 151_000;
/// Of one form in one scope. Each must be checked on all the data, and held against the others.
const MOST_CANDIDATES: usize = 3000;
const PAIRS_PER_ROUND: usize = 1024;
/// Fewer entities than this make no rule between two columns sound.
const FEWEST_ROWS: usize = 3;

pub(super) const TOO_WIDE: &str = "there are too many pairs of properties, or too many rules between \
    them, so rules were sought only between those that lie near each other";

/// The pairs with enough entities in common, nearest first and each with its lower column first,
/// and whether they are all such pairs.
pub(super) fn of(table: &Table<'_>, control: &Control) -> (Vec<[usize; 2]>, bool) {
    let (facts, provenance) = (&table.columns, table.graph.store().provenance());
    let mut columns =
        Vec::from_iter((0..facts.len()).filter(|&it| facts[it].filled >= FEWEST_ROWS));
    columns.sort_by_cached_key(|&it| facts[it].path.as_property().map(|it| provenance.place(it)));
    let is_supported = |&[x, y]: &[usize; 2]| {
        let least = facts[x].min_support.min(facts[y].min_support).max(FEWEST_ROWS);
        (facts[x].first_step.is_none() || facts[y].first_step.is_none())
            && table.rows(x).count_shared(table.rows(y)) >= least
    };
    let mut pairs = Vec::new();
    for distance in 1..columns.len() {
        if pairs.len() >= MOST_PAIRS || control.check().is_err() {
            return (pairs, false);
        }
        let ends = columns.par_iter().zip(&columns[distance..]);
        pairs.par_extend(ends.map(|(&x, &y)| [x.min(y), x.max(y)]).filter(is_supported));
    }
    (pairs, true)
}

impl Search<'_> {
    /// The candidates of these pairs, in the order of their columns.
    pub(super) fn among<I: IntoIterator<Item = Candidate>>(
        &self,
        pairs: &[[usize; 2]],
        propose: impl Fn([usize; 2]) -> I + Sync,
    ) -> Vec<Candidate> {
        let mut found = Vec::new();
        for round in pairs.chunks(PAIRS_PER_ROUND) {
            if found.len() > MOST_CANDIDATES {
                self.is_capped.store(true, Ordering::Relaxed);
                break;
            }
            let open = round.par_iter().filter(|_| self.may_go_on());
            found.par_extend(
                open.flat_map_iter(|&pair| propose(pair).into_iter().map(move |it| (pair, it))),
            );
        }
        found.sort_by_key(|it| it.0);
        found.into_iter().map(|it| it.1).collect()
    }
}
