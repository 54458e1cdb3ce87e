//! "birthDate is never after deathDate", and "nationality is always the same as birthPlace/country".
//!
//! Such a rule is sound if it fails far more often between one entity's first value and *another*
//! entity's second. A bound whose exceptions are only the tail of a distribution is none.

use super::scope::Scope;
use super::{Candidate, Form, Search};
use crate::bound::{BoundRule, Test};
use crate::rule::Operator;
use rdfq_check::Role;
use rdfq_check::internal::crosses_smoothly;
use rdfq_views::internal::relation::{Comparison, RowSet};

pub(super) fn propose(search: &Search<'_>, scope: &Scope) -> Vec<Candidate> {
    search.among(&scope.pairs, |[first, second]| between(search, scope, first, second))
}

fn between(search: &Search<'_>, scope: &Scope, first: usize, second: usize) -> Option<Candidate> {
    let (table, sampler) = (search.table, &search.sampler);
    let (one, other) = (&table.columns[first], &table.columns[second]);
    if one.family != other.family {
        return None;
    }
    let rows = scope.rows_with(search, &[first, second])?;
    let sound = |left: usize, denied: Operator, right: usize, form| {
        let case = |[a, b]: [u32; 2]| {
            let comparison =
                table.relation.compare(table.relation.cell(a, left), table.relation.cell(b, right));
            // Among many values "neither above nor below" says nothing for an order or against it.
            let is_known = comparison != Comparison::Unknown
                && !(denied.is_order() && comparison == Comparison::Different);
            is_known.then_some(denied.holds_on(comparison))
        };
        let tally = sampler.screen(rows.iter().filter_map(|row| case([row; 2])))?;
        // The screen is the cheaper test, and turns nearly all away.
        if denied.is_order() && !one.is_like(other) {
            return None;
        }
        let unscoped =
            |rows: &RowSet| sampler.baseline(rows.iter().filter_map(|row| case([row; 2])));
        let is_sound = tally
            .is_rarer_than(sampler.baseline(sampler.pairs(&rows, &[]).filter_map(case)))
            && scope.is_needed(search, &[first, second], tally, unscoped);
        is_sound.then(|| Candidate {
            form,
            rule: BoundRule::new(vec![Test::within(left, denied, right)]),
        })
    };
    let place = |row, column| {
        let term = table.relation.scale().term(table.relation.cell(row, column).single()?);
        table.graph.store().value(term).magnitude()
    };
    let breaks_at_zero = |low, high| {
        let differences = rows.iter().filter_map(|row| Some(place(row, high)? - place(row, low)?));
        !crosses_smoothly(&Vec::from_iter(differences), one.role == Role::Date)
    };
    let bound = |low, high| {
        sound(low, Operator::Greater, high, Form::Bound { low, high })
            .filter(|_| breaks_at_zero(low, high))
    };
    sound(first, Operator::NotEqual, second, Form::Sameness(first, second)).or_else(|| {
        (one.is_quantity() && other.is_quantity())
            .then(|| bound(first, second).or_else(|| bound(second, first)))?
    })
}
