//! One bound rule against all the rows of a relation.
#![allow(missing_docs, reason = "internal")]

use crate::bound::BoundRule;
use crate::pairs::Pairs;
use crate::rule::Entity;
use rdfq_core::Control;
use rdfq_core::internal::Stop;
use rdfq_core::relation::Relation;

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The entities that meet the rule's premise, alone or with a partner.
    pub support: usize,
    /// Entities, or ordered pairs.
    pub violations: u64,
    /// The rows that take part in a violation, each list in order. No pair spans two lists, and a
    /// rule about one entity has a list for each.
    pub groups: Vec<Vec<u32>>,
    /// The rows that would have to change, in order.
    pub exceptions: Vec<u32>,
}

pub fn evaluate(relation: &Relation, rule: &BoundRule, control: &Control) -> Result<Outcome, Stop> {
    control.check()?;
    let mut outcome = Outcome { support: support(relation, rule, control)?, ..Outcome::default() };
    if !rule.is_about_pairs() {
        let breaks =
            |&row: &u32| rule.tests.iter().all(|test| test.holds_on_rows(relation, [row; 2]));
        outcome.exceptions = rule.rows_for(Entity::A, relation).iter().filter(breaks).collect();
        outcome.violations = outcome.exceptions.len() as u64;
        outcome.groups = outcome.exceptions.iter().map(|&row| vec![row]).collect();
        return Ok(outcome);
    }
    let pairs = Pairs::new(relation, rule, &rule.tests, control);
    let mut pair_ends = 0;
    for block in pairs.blocks().iter() {
        let contested = pairs.contested(block)?;
        if contested.is_empty() {
            continue;
        }
        pair_ends += contested
            .iter()
            .map(|&(degree, profile)| degree as u64 * pairs.rows(profile).len() as u64)
            .sum::<u64>();
        let mut group: Vec<_> =
            contested.iter().flat_map(|&(_, profile)| pairs.rows(profile)).copied().collect();
        group.sort_unstable();
        outcome.groups.push(group);
        pairs.cover(contested, &mut outcome.exceptions)?;
    }
    outcome.violations = pair_ends / 2;
    outcome.groups.sort_unstable_by_key(|group| group[0]);
    outcome.exceptions.sort_unstable();
    Ok(outcome)
}

pub(crate) fn support(
    relation: &Relation,
    rule: &BoundRule,
    control: &Control,
) -> Result<usize, Stop> {
    let premise = rule.premise();
    if !rule.is_about_pairs() {
        let is_tested =
            |&row: &u32| premise.iter().all(|test| test.holds_on_rows(relation, [row; 2]));
        return Ok(rule.rows_for(Entity::A, relation).iter().filter(is_tested).count());
    }
    let pairs = Pairs::new(relation, rule, &premise, control);
    let mut support = 0;
    for block in pairs.blocks().iter() {
        support += pairs
            .contested(block)?
            .iter()
            .map(|&(_, profile)| pairs.rows(profile).len())
            .sum::<usize>();
    }
    Ok(support)
}
