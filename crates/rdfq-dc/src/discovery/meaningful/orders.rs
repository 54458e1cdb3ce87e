//! "Of two entities with the same state, the one with a lower salary never has a higher rate."

use super::dependencies::determinants;
use super::scope::Scope;
use super::soundness::Tally;
use super::{Candidate, Form, Search};
use crate::bound::{BoundRule, Test};
use crate::rule::Operator;
use rayon::prelude::*;
use rdfq_views::internal::relation::{Comparison, RowSet};

/// How many pairs are tried to see how often a column ties.
const TIE_SAMPLE: usize = 200;
/// With more ways to choose two quantities and a column that groups them, no groups are tried.
const MOST_TRIPLES: usize = 30_000;

pub(super) fn propose(search: &Search<'_>, scope: &Scope) -> Vec<Candidate> {
    let is_usable = |column: usize| {
        let facts = &search.table.columns[column];
        facts.is_quantity() && facts.first_step.is_none()
    };
    let mut givens = if scope.is_general() { determinants(search, scope) } else { Vec::new() };
    givens.retain(|&column| search.table.columns[column].first_step.is_none());
    let quantities = scope.columns.iter().filter(|&&it| is_usable(it)).count();
    if quantities * quantities / 2 * givens.len() > MOST_TRIPLES {
        givens.clear();
    }
    (scope.column_pairs())
        .filter(|&(x, y)| {
            is_usable(x)
                && is_usable(y)
                && search.may_go_on()
                && scope.rows_with(search, &[x, y]).is_some()
        })
        .flat_map_iter(|(x, y)| {
            let givens = std::iter::once(None).chain(givens.iter().copied().map(Some));
            givens.filter_map(move |given| sound(search, scope, given, [x, y]))
        })
        .collect()
}

fn sound(
    search: &Search<'_>,
    scope: &Scope,
    given: Option<usize>,
    [x, y]: [usize; 2],
) -> Option<Candidate> {
    let (relation, sampler) = (&search.table.relation, &search.sampler);
    let columns = [given.as_slice(), &[x, y]].concat();
    let rows = scope.rows_with(search, &columns)?;
    let compare = |[a, b]: [u32; 2], column| {
        relation.compare(relation.cell(a, column), relation.cell(b, column))
    };

    // Two columns with a value or two each are always in some order; that is only a dependency.
    let sample: Vec<_> =
        sampler.partners(&rows, given.as_slice()).take(TIE_SAMPLE).flatten().collect();
    let ties =
        |column| sample.iter().filter(|&&pair| compare(pair, column) == Comparison::Equal).count();
    let (along, then) = if ties(x) <= ties(y) { (x, y) } else { (y, x) };
    if 5 * ties(along) > sample.len() || 3 * sample.len() < rows.len().min(TIE_SAMPLE) {
        return None;
    }
    [Operator::Greater, Operator::Less].into_iter().find_map(|denied| {
        let case = |pair| match (compare(pair, along), compare(pair, then)) {
            (
                first @ (Comparison::Less | Comparison::Greater),
                second @ (Comparison::Less | Comparison::Greater),
            ) => Some((first == second) == (denied == Operator::Less)),
            _ => None,
        };
        let baseline = |rows: &RowSet, given: &[usize]| {
            sampler.baseline(sampler.pairs(rows, given).filter_map(case))
        };
        let tally = sampler.screen(sampler.pairs(&rows, given.as_slice()).filter_map(case))?;
        let by_chance = Tally { broken: tally.total() / 2, kept: tally.total() / 2 };
        let is_sound = tally.is_rarer_than(by_chance)
            && (given.is_none() || tally.is_rarer_than(baseline(&rows, &[])))
            && scope.is_needed(search, &columns, tally, |rows| baseline(rows, given.as_slice()));
        let premise = given.map(|column| Test::across(column, Operator::Equal, column));
        let tests = premise
            .into_iter()
            .chain([Test::across(along, Operator::Less, along), Test::across(then, denied, then)]);
        is_sound.then(|| Candidate {
            form: Form::Order { given, along, then },
            rule: BoundRule::new(tests.collect()),
        })
    })
}
