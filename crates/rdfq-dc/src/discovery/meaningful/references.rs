//! "Where a's manager is b's id, a's salary is never above b's": rules along a foreign key.

use super::scope::Scope;
use super::{Candidate, Form, Search};
use crate::bound::{BoundRule, Test};
use crate::rule::Operator;
use rdfq_views::internal::relation::{Comparison, RowSet};

/// The share of a column's values that must be keys for it to refer to them.
const LEAST_INCLUSION: f64 = 0.8;

pub(super) fn propose(search: &Search<'_>, scope: &Scope) -> Vec<Candidate> {
    let refers = |&(from, to): &(usize, usize)| {
        let (source, key) = (&search.table.columns[from], &search.table.columns[to]);
        source.first_step.is_none()
            && super::keys::is_key(search, to)
            && source.values.len() > 1
            // Small counts are among any serial numbers.
            && (!source.role.is_quantity() || 20 * source.values.len() >= key.values.len())
            && source.shared_values(key) as f64 >= LEAST_INCLUSION * source.values.len() as f64
    };
    search.among(if scope.is_general() { &scope.pairs } else { &[] }, |[x, y]| {
        [(x, y), (y, x)].into_iter().filter(refers).flat_map(|(from, to)| {
            scope.columns.iter().filter_map(move |&column| sound(search, scope, [from, to], column))
        })
    })
}

fn sound(
    search: &Search<'_>,
    scope: &Scope,
    [from, to]: [usize; 2],
    column: usize,
) -> Option<Candidate> {
    let (relation, sampler, facts) =
        (&search.table.relation, &search.sampler, &search.table.columns[column]);
    if facts.first_step.is_some() || column == to {
        return None;
    }
    let sources: RowSet = scope.rows_with(search, &[from, column])?;
    let target = |row| {
        sampler
            .cluster(to, relation.cell(row, from).to_bits())
            .next()
            .filter(|&target| target != row)
    };
    let links = || sources.iter().filter_map(|row| Some([row, target(row)?]));
    let orders = [Operator::Greater, Operator::Less].into_iter().filter(|_| facts.is_quantity());
    std::iter::once(Operator::NotEqual).chain(orders).find_map(|denied| {
        let case = |[a, b]: [u32; 2]| {
            let comparison = relation.compare(relation.cell(a, column), relation.cell(b, column));
            (comparison != Comparison::Unknown).then_some(denied.holds_on(comparison))
        };
        let tally = sampler.screen(links().filter_map(case))?;
        let mismatched = links()
            .zip(links().skip(1))
            .map(|([source, _], [_, other_target])| [source, other_target]);
        let tests =
            vec![Test::across(from, Operator::Equal, to), Test::across(column, denied, column)];
        tally
            .is_rarer_than(sampler.baseline(mismatched.filter_map(case)))
            .then(|| Candidate { form: Form::Reference, rule: BoundRule::new(tests) })
    })
}
