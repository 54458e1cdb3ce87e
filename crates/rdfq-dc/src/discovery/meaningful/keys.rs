//! "No two entities have the same isbn."
//!
//! The soundness test says nothing of a lone predicate, so a key must be able to surprise: there must
//! be enough entities for a repeat to turn up, and measurements, which differ by their nature, are
//! left out.

use super::scope::Scope;
use super::{Candidate, Form, Search};
use crate::bound::{BoundRule, Test};
use crate::rule::Operator;
use rdfq_core::TermKind;

/// Half of these entities, held out, would show a repeat if one value in fifteen had one.
const LEAST_ENTITIES: usize = 100;

pub(super) fn propose(search: &Search<'_>, scope: &Scope) -> Vec<Candidate> {
    let is_telling = |column: usize| {
        let facts = &search.table.columns[column];
        // A blank node is made for its one use.
        let middle = search.table.relation.scale().term(facts.values[facts.values.len() / 2].0);
        facts.filled >= LEAST_ENTITIES && search.table.graph.store().kind(middle) != TermKind::Blank
    };
    let keys = scope
        .columns
        .iter()
        .filter(|&&column| scope.is_general() && is_key(search, column) && is_telling(column));
    keys.map(|&column| Candidate {
        form: Form::Key,
        rule: BoundRule::new(vec![Test::across(column, Operator::Equal, column)]),
    })
    .collect()
}

pub(super) fn is_key(search: &Search<'_>, column: usize) -> bool {
    let facts = &search.table.columns[column];
    let repeats = facts.filled.saturating_sub(facts.values.len());
    facts.first_step.is_none()
        && !facts.is_quantity()
        && 20 * facts.many_valued <= facts.filled
        && repeats as f64 <= search.tolerance * Form::Key.share_of_tolerance() * facts.filled as f64
}
