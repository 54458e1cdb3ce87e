//! One bound rule against all the rows of a relation.
#![allow(missing_docs, reason = "internal")]

use crate::bound::BoundRule;
use crate::pairs::{Pairs, count_agreeing};
use crate::rule::Entity;
use rdfq_core::Control;
use rdfq_core::internal::Stop;
use rdfq_views::internal::relation::Relation;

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
    if let Some(agreeing) = count_agreeing(relation, rule, &premise) {
        return Ok(agreeing);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bound::{Source, Test};
    use crate::random::{random_graph, relation_of};
    use crate::rule::Operator;

    fn random_test(random: &mut fastrand::Rng, width: usize) -> Test {
        let (left, right) = (random.usize(..width), random.usize(..width));
        let operator = Operator::COMPARISONS[random.usize(..8).saturating_sub(2)];
        let test = match random.u8(..12) {
            0 => Test::within(left, operator, right),
            1 => Test::constant(left, operator, random.u32(..4)),
            2 => Test {
                operator: if random.bool() { Operator::Present } else { Operator::Absent },
                right: Source::Nothing,
                ..Test::within(left, operator, left)
            },
            3..6 => Test::across(left, operator, right),
            _ => Test::across(left, operator, left),
        };
        if random.bool() { test.mirrored() } else { test }
    }

    /// The entities, or ordered pairs, that the rule applies to and that satisfy `tests`.
    fn naive(relation: &Relation, rule: &BoundRule, tests: &[Test]) -> Vec<[u32; 2]> {
        let [firsts, seconds] =
            [Entity::A, Entity::B].map(|entity| rule.rows_for(entity, relation));
        let pairs = firsts.iter().flat_map(|a| seconds.iter().map(move |b| [a, b]));
        let candidates = pairs.filter(|[a, b]| (a != b) == rule.is_about_pairs());
        candidates
            .filter(|&rows| tests.iter().all(|test| test.holds_on_rows(relation, rows)))
            .collect()
    }

    fn members(pairs: &[[u32; 2]]) -> Vec<u32> {
        let mut rows = pairs.concat();
        rows.sort_unstable();
        rows.dedup();
        rows
    }

    #[test]
    fn checking_equals_comparing_every_pair() {
        let mut random = fastrand::Rng::with_seed(7);
        for round in 0..500 {
            let entity_count = random.usize(2..if round % 2 == 0 { 20 } else { 220 });
            let relation = relation_of(&random_graph(&mut random, entity_count, 4));
            let mut rule = BoundRule::new(
                (0..random.usize(1..5)).map(|_| random_test(&mut random, 4)).collect(),
            );
            rule.context.extend((random.u8(..5) == 0).then(|| random.usize(..4)));
            let outcome = evaluate(&relation, &rule, &Control::new()).unwrap();

            let broken = naive(&relation, &rule, &rule.tests);
            assert_eq!(outcome.violations, broken.len() as u64, "{rule:?}");
            assert_eq!(outcome.support, members(&naive(&relation, &rule, &rule.premise())).len());
            let mut grouped = outcome.groups.concat();
            grouped.sort_unstable();
            assert_eq!(grouped, members(&broken));

            let is_exception = |row: &u32| outcome.exceptions.binary_search(row).is_ok();
            assert!(
                broken.iter().all(|pair| pair.iter().any(is_exception)),
                "the exceptions cover the violations"
            );
            let is_needed = |&row: &u32| {
                broken.iter().any(|pair| {
                    pair.contains(&row)
                        && !pair.iter().any(|other| *other != row && is_exception(other))
                })
            };
            assert!(
                outcome.exceptions.iter().all(is_needed),
                "no exception can be spared in {rule:?}"
            );
        }
    }
}
