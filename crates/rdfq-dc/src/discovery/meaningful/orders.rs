//! "Of two entities with the same state, the one with a lower salary never has a higher rate."

use super::dependencies::determinants;
use super::scope::Scope;
use super::soundness::Tally;
use super::{Candidate, Form, Search};
use crate::bound::{BoundRule, Test};
use crate::rule::Operator;
use rdfq_views::internal::relation::{Comparison, RowSet};

/// How many pairs are tried to see how often a column ties.
const TIE_SAMPLE: usize = 200;
/// A column with no more values than this ties too often for another to follow it.
const FEW_VALUES: usize = 3;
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
    let varies = |column: usize| search.table.columns[column].values.len() > FEW_VALUES;
    let is_tried = |&[x, y]: &[usize; 2]| is_usable(x) && is_usable(y) && (varies(x) || varies(y));
    search.among(&Vec::from_iter(scope.pairs.iter().copied().filter(is_tried)), |pair| {
        let givens = std::iter::once(None).chain(givens.iter().copied().map(Some));
        givens.filter_map(move |given| sound(search, scope, given, pair))
    })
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
    let roles = || {
        let sample: Vec<_> =
            sampler.partners(&rows, given.as_slice()).take(TIE_SAMPLE).flatten().collect();
        let ties = [x, y].map(|column| {
            sample.iter().filter(|&&pair| compare(pair, column) == Comparison::Equal).count()
        });
        (5 * ties[0].min(ties[1]) <= sample.len() && 3 * sample.len() >= rows.len().min(TIE_SAMPLE))
            .then_some(if ties[0] <= ties[1] { (x, y) } else { (y, x) })
    };
    // Within groups the screen may have to read far for cases. Without, it is the cheaper test.
    let known_roles = if given.is_some() { Some(roles()?) } else { None };
    [Operator::Greater, Operator::Less].into_iter().find_map(|denied| {
        let case = |pair| match (compare(pair, x), compare(pair, y)) {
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
        let (along, then) = known_roles.or_else(roles)?;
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
