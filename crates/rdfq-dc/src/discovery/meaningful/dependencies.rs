//! "Two entities with the same zip have the same state."
//!
//! The given columns grow a level at a time. A dependency is sound if disagreement is far rarer
//! under all of them than under any fewer, which also makes it minimal.

use super::scope::Scope;
use super::{Candidate, Form, Search};
use crate::bound::{BoundRule, Test};
use crate::rule::Operator;
use rayon::prelude::*;
use rdfq_check::Role;
use rdfq_check::internal::Dissent;
use rdfq_views::internal::relation::{Comparison, RowSet};
use rustc_hash::FxHashSet;

/// With more columns than this, at most two are given; with no more, three.
const NARROW_TABLE: usize = 30;
/// Where more columns than this could be given, only one is at a time.
const MOST_PAIRED: usize = 64;
/// How many entities are tried to see whether values repeat.
const REPEAT_SAMPLE: usize = 400;
/// With a third of the values drawn at random, pairs disagree this many times as often as strangers.
const NOISIEST: f64 = 0.56;

pub(super) fn propose(search: &Search<'_>, scope: &Scope) -> Vec<Candidate> {
    let mut singles = determinants(search, scope);
    // Two passengers who paid one fare have nothing else in common.
    singles.retain(|&column| search.table.columns[column].role != Role::Measure);
    singles.sort_unstable();
    let is_direct = |column: &&usize| search.table.columns[**column].first_step.is_none();
    let most_given = match scope.columns.len() {
        _ if !scope.is_general() => 1,
        0..=NARROW_TABLE => 3,
        _ if singles.iter().filter(is_direct).count() > MOST_PAIRED => 1,
        _ => 2,
    };
    let mut level: Vec<Vec<usize>> = singles.iter().map(|&column| vec![column]).collect();
    let mut candidates = search.among(&scope.pairs, |[x, y]| {
        let both_ways =
            [(x, y), (y, x)].into_iter().filter(|it| singles.binary_search(&it.0).is_ok());
        both_ways.filter_map(|(given, then)| sound(search, scope, &[given], then))
    });
    candidates.sort_by(|a, b| a.form.cmp(&b.form));
    for _ in 2..=most_given {
        let direct = |column: &usize| search.table.columns[*column].first_step.is_none();
        let extended = |given: &Vec<usize>| {
            let later = singles.iter().filter(|column| {
                given.iter().all(|earlier| direct(earlier) && earlier < *column) && direct(column)
            });
            later
                .map(|&column| [&given[..], &[column]].concat())
                .filter(|given| search.may_go_on() && repeats(search, scope, given))
                .collect::<Vec<_>>()
        };
        level = level.par_iter().flat_map_iter(extended).collect();
        let of_given = |given: &Vec<usize>| {
            let settled = |candidate: &Candidate| match &candidate.form {
                Form::Dependency { given: fewer, then } => {
                    fewer.iter().all(|column| given.contains(column)).then_some(*then)
                }
                _ => None,
            };
            let settled = FxHashSet::from_iter(candidates.iter().filter_map(settled));
            let open = scope.columns.iter().filter(|then| !settled.contains(then));
            Vec::from_iter(open.filter_map(|&then| sound(search, scope, given, then)))
        };
        let found: Vec<_> =
            level.par_iter().filter(|_| search.may_go_on()).flat_map_iter(of_given).collect();
        candidates.extend(found);
    }
    candidates
}

/// The columns whose sameness can be a premise: mostly single-valued, and with values that repeat.
pub(super) fn determinants(search: &Search<'_>, scope: &Scope) -> Vec<usize> {
    let is_usable = |&column: &usize| {
        let facts = &search.table.columns[column];
        // A second step that merges no entities is the first step by another name.
        let adds_something = facts.first_step.is_none_or(|first| {
            !facts.is_ordered()
                && 2 * facts.values.len() <= search.table.columns[first].values.len()
        });
        4 * facts.many_valued <= facts.filled
            && facts.values.len() > 1
            && adds_something
            && repeats(search, scope, &[column])
    };
    scope.columns.iter().copied().filter(is_usable).collect()
}

/// Where few entities agree on `given`, those that do are duplicates, and agree on everything.
fn repeats(search: &Search<'_>, scope: &Scope, given: &[usize]) -> bool {
    scope.rows_with(search, given).is_some_and(|rows| {
        let partnered = search.sampler.partners(&rows, given).take(REPEAT_SAMPLE).flatten().count();
        let one_in = if given.len() == 1 { 10 } else { 3 };
        one_in * partnered >= rows.len().min(REPEAT_SAMPLE)
    })
}

fn may_be_noisy(search: &Search<'_>, scope: &Scope, given: &[usize]) -> bool {
    search.admits_noise
        && scope.is_general()
        && matches!(*given, [only] if search.table.columns[only].first_step.is_none())
}

/// Whether the dependency is far above chance, and what is against it is scattered as errors are.
pub(super) fn fails_by_noise(
    search: &Search<'_>,
    scope: &Scope,
    given: &[usize],
    then: usize,
) -> bool {
    let relation = &search.table.relation;
    let case =
        |row| Some([relation.cell(row, given[0]).single()?, relation.cell(row, then).single()?]);
    let facts = &search.table.columns[then];
    // Things of different classes share a name on purpose, as a portrait and its sitter do.
    may_be_noisy(search, scope, given)
        && !facts.is_class()
        && 20 * facts.many_valued <= facts.filled
        && Dissent::of(search.table.rows(given[0]).iter().filter_map(case).collect()).is_noise()
}

fn sound(search: &Search<'_>, scope: &Scope, given: &[usize], then: usize) -> Option<Candidate> {
    let (relation, sampler) = (&search.table.relation, &search.sampler);
    if search.table.columns[then].first_step.is_some() {
        return None;
    }
    let columns = [given, &[then]].concat();
    let rows = scope.rows_with(search, &columns)?;
    let case =
        |[a, b]: [u32; 2]| match relation.compare(relation.cell(a, then), relation.cell(b, then)) {
            Comparison::Unknown => None,
            comparison => Some(comparison != Comparison::Equal),
        };
    let baseline = |rows: &RowSet, given: &[usize]| {
        sampler.baseline(sampler.pairs(rows, given).filter_map(case))
    };
    let noisiest = if may_be_noisy(search, scope, given) {
        NOISIEST * search.table.columns[then].diversity
    } else {
        0.0
    };
    let tally = sampler.screen_at(
        sampler.tolerable_rate().max(noisiest),
        sampler.pairs(&rows, given).filter_map(case),
    )?;
    if tally.broken as f64 > 1.5 * sampler.tolerable_rate() * tally.total() as f64 + 5.0
        && !fails_by_noise(search, scope, given, then)
    {
        return None;
    }
    let mut fewer = (0..(1u32 << given.len()) - 1).map(|mask| {
        (0..given.len()).filter(|at| mask >> at & 1 == 1).map(|at| given[at]).collect::<Vec<_>>()
    });
    if !fewer.all(|fewer| tally.is_rarer_than(baseline(&rows, &fewer)))
        || !scope.is_needed(search, &columns, tally, |rows| baseline(rows, given))
    {
        return None;
    }
    let mut tests: Vec<_> =
        given.iter().map(|&column| Test::across(column, Operator::Equal, column)).collect();
    tests.push(Test::across(then, Operator::NotEqual, then));
    Some(Candidate {
        form: Form::Dependency { given: given.to_vec(), then },
        rule: BoundRule::new(tests),
    })
}
