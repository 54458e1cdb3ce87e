//! Which of a view's minimal rules say something of their own.

use super::fastdc::Solved;
use crate::bound::{BoundRule, Source, Test};
use crate::discovery::table::Table;
use crate::rule::{Entity, Operator};
use rayon::prelude::*;
use rdfq_views::internal::relation::Comparison;
use rustc_hash::{FxHashMap, FxHashSet};

/// A rule, and how many entities or ordered pairs of its view break it.
pub(super) type Counted = (Vec<Test>, u64);

/// Drops mirror images, rules that a stronger one implies, rules that no data could break, and rules
/// that test nothing. Each that is left has its predicates in order.
pub(super) fn telling_rules(table: &Table<'_>, solved: &Solved, are_exact: bool) -> Vec<Counted> {
    let all: FxHashSet<&[Test]> = solved.rules.iter().map(Vec::as_slice).collect();
    let probe_of: FxHashMap<_, _> =
        solved.evidence.probes.iter().enumerate().map(|(at, probe)| (probe.test, at)).collect();
    let probes_of = |rule: &[Test]| -> Vec<_> {
        rule.iter().map(|&test| probe_of[&Test { operator: Operator::Equal, ..test }]).collect()
    };
    let tests_something = |rule: &[Test]| {
        let probes = probes_of(rule);
        !rule.is_empty()
            && solved
                .evidence
                .counts
                .keys()
                .any(|results| probes.iter().all(|&at| results[at] != Comparison::Unknown))
    };
    let violations = |rule: &[Test]| {
        let probes = probes_of(rule);
        let breaking = solved.evidence.counts.iter().filter(|(results, _)| {
            rule.iter().zip(&probes).all(|(test, &at)| test.operator.holds_on(results[at]))
        });
        let count: u64 = breaking.map(|(_, count)| count).sum();
        // In evidence of pairs, an entity is counted once for each of its partners.
        let is_repeated =
            solved.evidence.is_of_pairs() && !BoundRule::new(rule.to_vec()).is_about_pairs();
        if is_repeated { count / (solved.rows.len() as u64 - 1) } else { count }
    };
    let telling = |rule: &Vec<Test>| {
        let (mut sorted, mut mirror) =
            (rule.clone(), rule.iter().map(|test| test.mirrored()).collect::<Vec<_>>());
        sorted.sort_unstable();
        mirror.sort_unstable();
        (sorted <= mirror
            && !is_implied(rule, &all)
            && !is_trivial(table, rule)
            && tests_something(rule))
        .then(|| (sorted, if are_exact { 0 } else { violations(rule) }))
    };
    solved.rules.par_iter().filter_map(telling).collect()
}

/// Whether the rule still holds with one predicate made easier to satisfy. That rule is then minimal
/// too, so it is among `all`.
fn is_implied(rule: &[Test], all: &FxHashSet<&[Test]>) -> bool {
    use Operator::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
    let mut loosened = rule.to_vec();
    (0..rule.len()).any(|at| {
        let looser: &[_] = match rule[at].operator {
            Equal => &[LessOrEqual, GreaterOrEqual],
            Less => &[LessOrEqual, NotEqual],
            Greater => &[GreaterOrEqual, NotEqual],
            _ => &[],
        };
        let holds = looser.iter().any(|&operator| {
            loosened[at].operator = operator;
            all.contains(&loosened[..])
        });
        loosened[at] = rule[at];
        holds
    })
}

/// Whether the predicates on single-valued columns contradict each other, whatever the data.
fn is_trivial(table: &Table<'_>, rule: &[Test]) -> bool {
    if rule.iter().all(|test| test.right == Source::Column(Entity::B, test.column)) {
        return false;
    }
    let single = rule
        .iter()
        .filter(|test| test.cells().all(|(_, column)| table.columns[column].many_valued == 0));
    let mut facts: Vec<_> = single
        .map(|test| (Source::Column(test.entity, test.column), test.operator, test.right))
        .collect();
    let mut operands: Vec<_> = facts.iter().flat_map(|&(left, _, right)| [left, right]).collect();
    operands.sort_unstable();
    operands.dedup();
    for (&left, &right) in
        operands.iter().flat_map(|left| operands.iter().map(move |right| (left, right)))
    {
        if let (Source::Constant(x), Source::Constant(y)) = (left, right) {
            match table.relation.scale().compare(x, y) {
                Comparison::Less => facts.push((left, Operator::Less, right)),
                Comparison::Different => facts.push((left, Operator::NotEqual, right)),
                _ => {}
            }
        }
    }
    // A contradiction is a cycle of "at most" through two operands that must differ.
    let at = |operand| operands.binary_search(&operand).expect("all are listed");
    let mut at_most = vec![vec![false; operands.len()]; operands.len()];
    for &(left, operator, right) in &facts {
        let allows = |comparison| operator.holds_on(comparison);
        at_most[at(left)][at(right)] |= !allows(Comparison::Greater);
        at_most[at(right)][at(left)] |= !allows(Comparison::Less);
    }
    for middle in 0..operands.len() {
        let onward = at_most[middle].clone();
        for row in at_most.iter_mut().filter(|row| row[middle]) {
            row.iter_mut().zip(&onward).for_each(|(reaches, onward)| *reaches |= onward);
        }
    }
    let are_tied = |left, right| at_most[at(left)][at(right)] && at_most[at(right)][at(left)];
    facts.iter().any(|&(left, operator, right)| {
        !operator.holds_on(Comparison::Equal) && are_tied(left, right)
    })
}
