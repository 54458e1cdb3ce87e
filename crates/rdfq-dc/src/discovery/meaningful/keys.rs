//! "No two entities have the same isbn."
//!
//! The soundness test says nothing of a lone predicate, and any values are all different if there is
//! room enough. So the repeats are held against those that chance would bring if each character of a
//! value were drawn on its own from those seen in its position. Serial numbers have far fewer.
//! Telephone numbers without their area codes have just as many, and are no key.

use super::scope::Scope;
use super::soundness::Tally;
use super::{Candidate, Form, Search};
use crate::bound::{BoundRule, Test};
use crate::discovery::table::Facts;
use crate::rule::Operator;
use rdfq_core::TermKind;
use rustc_hash::FxHashMap;

/// How many values are read to learn their characters.
const SAMPLE_SIZE: usize = 2000;

pub(super) fn propose(search: &Search<'_>, scope: &Scope) -> Vec<Candidate> {
    let is_sound = |column: usize| {
        let facts = &search.table.columns[column];
        let Some(by_chance) = repeats_by_chance(search, facts) else { return false };
        let tally = |repeats: usize| Tally { broken: repeats, kept: facts.filled - repeats };
        // Where chance would bring none there is no evidence, and only the name can speak.
        tally(repeats(facts)).is_rarer_than(tally(by_chance))
            || (by_chance == 0 && facts.is_named_as_identifier)
    };
    let keys = scope
        .columns
        .iter()
        .filter(|&&column| scope.is_general() && is_key(search, column) && is_sound(column));
    keys.map(|&column| Candidate {
        form: Form::Key(column),
        rule: BoundRule::new(vec![Test::across(column, Operator::Equal, column)]),
    })
    .collect()
}

pub(super) fn is_key(search: &Search<'_>, column: usize) -> bool {
    let facts = &search.table.columns[column];
    facts.first_step.is_none()
        && !facts.is_quantity()
        && 20 * facts.many_valued <= facts.filled
        && repeats(facts) as f64
            <= search.tolerance * Form::Key(column).share_of_tolerance() * facts.filled as f64
}

fn repeats(facts: &Facts) -> usize {
    facts.filled.saturating_sub(facts.values.len())
}

/// `None` for blank nodes, which are made for their one use and whose labels mean nothing.
fn repeats_by_chance(search: &Search<'_>, facts: &Facts) -> Option<usize> {
    let store = search.table.graph.store();
    let sample = facts.values.iter().step_by(facts.values.len() / SAMPLE_SIZE + 1);
    let terms: Vec<_> =
        sample.map(|&(code, _)| store.term(search.table.relation.scale().term(code))).collect();
    if terms.iter().any(|term| term.kind() == TermKind::Blank) {
        return None;
    }
    let mut by_length = std::collections::BTreeMap::<usize, Vec<&[u8]>>::new();
    terms.iter().for_each(|term| {
        by_length.entry(term.text().len()).or_default().push(term.text().as_bytes())
    });
    let pair_count = |count: usize| (count * count.saturating_sub(1)) as f64;
    let mut chance_of_a_match = 0.0;
    for (length, texts) in by_length.iter().filter(|(_, texts)| texts.len() > 1) {
        let agreement = |position: usize| {
            let mut counts = FxHashMap::<u8, usize>::default();
            texts.iter().for_each(|text| *counts.entry(text[position]).or_default() += 1);
            counts.into_values().map(pair_count).sum::<f64>() / pair_count(texts.len())
        };
        chance_of_a_match += pair_count(texts.len()) / pair_count(terms.len())
            * (0..*length).map(agreement).product::<f64>();
    }
    let entities = facts.filled as f64;
    Some((entities * (1.0 - (-chance_of_a_match * entities / 2.0).exp())) as usize)
}
