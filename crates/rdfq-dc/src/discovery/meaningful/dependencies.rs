//! "Two entities with the same zip have the same state."
//!
//! The given columns grow a level at a time. A dependency is sound if disagreement is far rarer
//! under all of them than under any fewer, which also makes it minimal.

use super::scope::Scope;
use super::{Candidate, Form, Search};
use crate::bound::{BoundRule, Test};
use crate::rule::Operator;
use rayon::prelude::*;
use rdfq_core::relation::{Comparison, RowSet};

/// With more columns than this, at most two are given; with no more, three.
const NARROW_TABLE: usize = 30;
/// How many entities are tried to see whether values repeat.
const REPEAT_SAMPLE: usize = 400;

pub(super) fn propose(search: &Search<'_>, scope: &Scope) -> Vec<Candidate> {
    let most_given = match scope.columns.len() {
        _ if !scope.is_general() => 1,
        0..=NARROW_TABLE => 3,
        _ => 2,
    };
    let singles = determinants(search, scope);
    let mut level: Vec<Vec<usize>> = singles.iter().map(|&column| vec![column]).collect();
    let mut candidates = Vec::new();
    for size in 1..=most_given {
        if size > 1 {
            let direct = |column: &usize| search.table.columns[*column].first_step.is_none();
            let extended = |given: &Vec<usize>| {
                let later = singles.iter().filter(|column| {
                    given.iter().all(|earlier| direct(earlier) && earlier < *column)
                        && direct(column)
                });
                later
                    .map(|&column| [&given[..], &[column]].concat())
                    .filter(|given| repeats(search, scope, given))
                    .collect::<Vec<_>>()
            };
            level = level.par_iter().flat_map_iter(extended).collect();
        }
        let settled = |given: &[usize], then| {
            candidates.iter().any(|candidate: &Candidate| matches!(&candidate.form, Form::Dependency { given: fewer, then: same } if *same == then && fewer.iter().all(|column| given.contains(column))))
        };
        let found: Vec<_> = (level.par_iter().filter(|_| search.may_go_on()))
            .flat_map_iter(|given| {
                scope
                    .columns
                    .iter()
                    .filter(|&&then| !settled(given, then))
                    .filter_map(|&then| sound(search, scope, given, then))
            })
            .collect();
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
    let tally = sampler.screen(sampler.pairs(&rows, given).filter_map(case))?;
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
