//! Finding out, across machines, which entities could break a rule together.
//!
//! An entity has a card for each combination of the values that a rule's equalities compare. Two
//! entities can break the rule only if they have cards with the same key that differ in the rest.

use super::spread::hash_of_value;
use crate::binding::Binding;
use crate::bound::{BoundRule, Source, Test};
use crate::discovery::KEY_TOLERANCE;
use crate::rule::{Entity, Operand, Operator, Rule};
use crate::rules::Rules;
use rdfq_core::internal::{Store, TermId};
use rdfq_core::{Error, Graph};
use rdfq_views::internal::relation::{Comparison, Relation, RowSet};

const MOST_KEYS: usize = 1 << 16;

/// An entity as one rule about pairs sees it.
#[derive(Clone, Copy, Debug)]
pub struct Card {
    /// The position of the rule.
    pub rule: u32,
    /// A hash of the values that two entities must share.
    pub key: u64,
    /// A hash of the other values that the rule compares.
    pub rest: u32,
    /// Whose it is.
    pub entity: TermId,
}

/// The cards of a graph's entities. A rule with no equality between its entities gives none.
pub fn cards(rules: &Rules, graph: &Graph) -> Result<Vec<Card>, Error> {
    let Binding { relation, rules: bound, .. } = Binding::new(graph, rules)?;
    let (store, mut cards) = (graph.store(), Vec::new());
    for ((position, rule), bound) in (0..).zip(rules).zip(&bound) {
        let is_symmetric =
            equalities(bound).all(|it| it.right == Source::Column(Entity::B, it.column));
        let roles =
            [Entity::A, Entity::B].into_iter().filter(|_| equalities(bound).next().is_some());
        for role in roles {
            let mut rows = bound.rows_for(role, &relation);
            if role == Entity::B && is_symmetric {
                let dealt = bound.rows_for(Entity::A, &relation);
                let left = rows.iter().filter(|&row| !dealt.contains(row));
                rows = RowSet::of(relation.entities().len(), left);
            }
            for row in rows.iter() {
                let (hand, entity) =
                    (Hand { store, relation: &relation, row }, relation.entities()[row as usize]);
                let keys = hand.keys(bound, role).ok_or_else(|| {
                    let entity = store.term(entity);
                    let cause =
                        format!("the values of {entity} combine in more than {MOST_KEYS} ways");
                    Error::invalid_input(rule.place(), cause)
                })?;
                let rest = hand.rest(bound, is_symmetric) as u32;
                cards.extend(keys.into_iter().map(|key| Card {
                    rule: position,
                    key,
                    rest,
                    entity,
                }));
            }
        }
    }
    Ok(cards)
}

/// Whether this is a key, and discovery would refuse it if `cards` entities had only `keys` values
/// among them. Repeats are pairs, so a sample has far fewer than its share of them.
pub fn is_false_key(rule: &Rule, cards: u64, keys: u64) -> bool {
    let is_key = rule.predicates.iter().all(|it| {
        it.operator == Operator::Equal && matches!(it.right, Some(Operand::Cell(Entity::B, _)))
    });
    is_key && (cards - keys) as f64 > KEY_TOLERANCE * cards as f64
}

fn equalities(rule: &BoundRule) -> impl Iterator<Item = &Test> {
    rule.tests.iter().filter(|test| test.is_across() && test.operator == Operator::Equal)
}

fn mixed(so_far: u64, hash: u64) -> u64 {
    fastrand::Rng::with_seed(so_far.rotate_left(1) ^ hash).u64(..)
}

struct Hand<'a> {
    store: &'a Store,
    relation: &'a Relation,
    row: u32,
}

impl Hand<'_> {
    fn hashes(&self, column: usize) -> Vec<u64> {
        let hash = |&code| hash_of_value(self.store, self.relation.scale().term(code));
        self.relation.values(&self.relation.cell(self.row, column)).iter().map(hash).collect()
    }

    /// `None` if there are too many.
    fn keys(&self, rule: &BoundRule, role: Entity) -> Option<Vec<u64>> {
        let mut cells = equalities(rule).flat_map(|it| it.cells()).filter(|cell| cell.0 == role);
        cells.try_fold(vec![0], |keys, (_, column)| {
            let hashes = self.hashes(column);
            let all = keys.iter().flat_map(|&key| hashes.iter().map(move |&it| mixed(key, it)));
            (keys.len() == 1 || keys.len() * hashes.len() <= MOST_KEYS).then(|| all.collect())
        })
    }

    /// Where two entities that are alike could break the rule, as twins do a key, it is the entity's own.
    fn rest(&self, rule: &BoundRule, is_symmetric: bool) -> u64 {
        let tells_apart = |test: &&Test| {
            test.right == Source::Column(Entity::B, test.column)
                && !test.operator.holds_on(Comparison::Equal)
        };
        match rule.tests.iter().find(tells_apart).filter(|_| is_symmetric) {
            Some(test) => self.hashes(test.column).into_iter().fold(0, u64::wrapping_add),
            None => hash_of_value(self.store, self.relation.entities()[self.row as usize]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Check;
    use crate::random::random_graph;

    const RULES: &str = "
        DENY a.p0 = b.p0 AND a.p1 != b.p1
        DENY a.p0 = b.p0 AND a.p1 = b.p1
        DENY a.p0 = b.p1 AND a.p2 != b.p2
        DENY a.p0 = b.p0 AND a.p1 <= b.p1 AND a.p2 > b.p2";

    #[test]
    fn entities_that_break_a_rule_together_have_cards_that_say_so() {
        let (mut random, mut pairs) = (fastrand::Rng::with_seed(5), 0);
        for _ in 0..100 {
            let graph = random_graph(&mut random, 25, 3);
            let Ok(rules) = Rules::parse("rules.dc", RULES, &graph) else { continue };
            let cards = cards(&rules, &graph).unwrap();
            for (rule, violations) in (0..).zip(Check::new().run(&graph, &rules).unwrap().rules()) {
                for (a, b) in violations.pairs() {
                    let [a, b] = [a, b].map(|it| graph.store().id(&it).unwrap());
                    let of = |entity| {
                        cards.iter().filter(move |it| (it.rule, it.entity) == (rule, entity))
                    };
                    assert!(of(a).any(|x| of(b).any(|y| x.key == y.key && x.rest != y.rest)));
                    pairs += 1;
                }
            }
        }
        assert!(pairs > 500);
    }
}
