//! Checking rules on several machines.
//!
//! Each entity is dealt, with the cells that a rule needs, to buckets by the values of the rule's
//! equalities, so that two entities which break it meet in at least one. With several values they
//! may meet in more, and then only the lowest counts them.

use super::{Violations, evaluate};
use crate::binding::{Binding, paths_of};
use crate::rule::{Entity, Operand, Operator, Rule};
use crate::rules::Rules;
use rdfq_core::internal::{Names, Store, TermId, Value};
use rdfq_core::path::Path;
use rdfq_core::path::internal::Reach;
use rdfq_core::pipeline::internal::digest;
use rdfq_core::{Control, Error, Graph, Term, Triple};
use rdfq_views::internal::relation::Code;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// An entity as one rule sees it.
#[allow(missing_docs, reason = "internal")]
#[derive(Clone, Debug)]
pub struct Hand {
    pub entity: Term,
    /// In order.
    pub buckets: Vec<u32>,
    /// Each value after the position of its path among the rule's.
    pub cells: Vec<(u32, Term)>,
}

/// The same for equal values, however they are written and whichever graph has them.
pub(super) fn hash_of_value(store: &Store, id: TermId) -> u64 {
    let value = match store.value(id) {
        // Adding zero makes the two zeros one.
        Value::Number(number) if !number.to_f64().is_nan() => (number.to_f64() + 0.0).into(),
        Value::Time(time) => time.first().to_string().into(),
        _ => store.term(id).to_term().into(),
    };
    digest([&value]) as u64
}

fn own_paths(rule: &Rule) -> Vec<Path> {
    let paths = rule.cells().map(|(_, path)| path).chain(&rule.context);
    paths.cloned().collect::<BTreeSet<_>>().into_iter().collect()
}

/// The triples that the rules read around an entity. `graph` need only have their properties.
pub fn reach(rules: &Rules, graph: &Graph) -> Result<Reach, Error> {
    paths_of(rules, graph)?;
    let mut all = Reach::default();
    for rule in rules {
        let refused = |cause: &str| {
            Error::invalid_input(rule.place(), format!("{cause}; check it on one machine"))
        };
        if rule.query.is_some() {
            return Err(refused("its context is SPARQL, which may look anywhere"));
        }
        let mut own = Reach::default();
        for path in own_paths(rule) {
            own.follow(&path, true, Some([0].into())).map_err(|cause| refused(&cause))?;
            all.follow(&path, true, Some([0].into())).map_err(|cause| refused(&cause))?;
        }
        if rule.predicates.iter().any(|predicate| predicate.operator == Operator::Absent) {
            if own.steps.iter().take(1).flatten().any(|(_, is_forward)| !is_forward) {
                return Err(refused("it has both ABSENT and a path that starts backwards"));
            }
            // Any triple makes its subject an entity that may lack something.
            all.step((None, true), &[0].into()).map_err(|cause| refused(&cause))?;
        }
    }
    all.starts = all.steps.first().cloned().unwrap_or_default();
    Ok(all)
}

/// Deals `entities` to `buckets` buckets, for each rule that applies to them. `graph` has their
/// [`reach`].
pub fn deal(
    rules: &Rules,
    graph: &Graph,
    entities: &[Term],
    buckets: u32,
) -> Result<Vec<Vec<Hand>>, Error> {
    let paths = rules.iter().flat_map(own_paths).collect::<BTreeSet<_>>().into_iter().collect();
    let binding = Binding::over(graph, rules, paths, &Control::new())?;
    let (store, relation) = (graph.store(), &binding.relation);
    let ours: BTreeSet<_> = entities.iter().filter_map(|entity| store.id(entity)).collect();
    let values = |row, column| {
        let term = |&code: &Code| relation.scale().term(code);
        relation.values(&relation.cell(row, column)).iter().map(term).collect::<Vec<_>>()
    };
    let hash = |id: TermId| (hash_of_value(store, id) % u64::from(buckets)) as u32;
    let hands =
        (0..).zip(rules).zip(&binding.rules).map(|((position, rule), bound): ((u32, _), _)| {
            let columns: Vec<_> = own_paths(rule)
                .iter()
                .filter_map(|it| binding.paths.binary_search(it).ok())
                .collect();
            let equalities = bound
                .tests
                .iter()
                .filter(|test| test.is_across() && test.operator == Operator::Equal);
            let mut dealt = BTreeMap::<u32, BTreeSet<u32>>::new();
            for role in
                [Entity::A, Entity::B].into_iter().take(1 + usize::from(bound.is_about_pairs()))
            {
                let keys =
                    equalities.clone().flat_map(|test| test.cells()).filter(|cell| cell.0 == role);
                for row in bound.rows_for(role, relation).iter() {
                    let id = relation.entities()[row as usize];
                    let first = if bound.is_about_pairs() { position % buckets } else { hash(id) };
                    let with_key = |sums: BTreeSet<u32>, (_, column)| {
                        let hashes: BTreeSet<_> =
                            values(row, column).into_iter().map(hash).collect();
                        sums.iter()
                            .flat_map(|sum| hashes.iter().map(move |hash| (sum + hash) % buckets))
                            .collect()
                    };
                    if ours.contains(&id) {
                        dealt
                            .entry(row)
                            .or_default()
                            .extend(keys.clone().fold([first].into(), with_key));
                    }
                }
            }
            let term = |id| store.term(id).to_term();
            let hand = |(row, buckets): (u32, BTreeSet<u32>)| {
                let cell = |(at, &column)| {
                    values(row, column).into_iter().map(move |value| (at, term(value)))
                };
                let cells = (0..).zip(&columns).flat_map(cell).collect();
                Hand {
                    entity: term(relation.entities()[row as usize]),
                    buckets: Vec::from_iter(buckets),
                    cells,
                }
            };
            dealt.into_iter().map(hand).collect()
        });
    Ok(hands.collect())
}

/// This bucket's share of the rule's violations, and the entities in any violation here.
pub fn check_bucket(rule: &Rule, bucket: u32, hands: &[Hand]) -> Result<(u64, Vec<Term>), Error> {
    let all = violations(rule, hands.iter())?;
    if !rule.is_about_pairs() {
        return Ok((all.count(), all.entities()));
    }
    let seen_earlier: BTreeMap<_, _> = hands
        .iter()
        .filter(|hand| hand.buckets[0] < bucket)
        .map(|hand| (&hand.entity, hand))
        .collect();
    let met_earlier = |(a, b): &(Term, Term)| {
        let mut earlier = seen_earlier[a].buckets.iter().take_while(|&&other| other < bucket);
        earlier.any(|other| seen_earlier[b].buckets.contains(other))
    };
    let repeated =
        violations(rule, seen_earlier.values().copied())?.pairs().filter(met_earlier).count();
    Ok((all.count() - repeated as u64, all.entities()))
}

/// Checks the rule on a graph in which each of its paths has become one property.
fn violations<'a>(rule: &Rule, hands: impl Iterator<Item = &'a Hand>) -> Result<Violations, Error> {
    let paths = own_paths(rule);
    // One more, which makes a subject of an entity that has no cell.
    let properties: Vec<_> =
        (0..=paths.len()).map(|at| Term::iri(&format!("urn:rdfq:cell:{at}"))).collect();
    let triples = hands.flat_map(|hand| {
        let cells = hand
            .cells
            .iter()
            .map(|(at, value)| (*at as usize, value))
            .chain([(paths.len(), &hand.entity)]);
        cells.map(|(at, value)| {
            Triple::new(hand.entity.clone(), properties[at].clone(), value.clone())
        })
    });
    let (graph, mut flat): (Graph, _) = (triples.collect(), rule.clone());
    let operands =
        flat.predicates.iter_mut().flat_map(|it| [&mut it.left].into_iter().chain(&mut it.right));
    let cells = operands.flat_map(|operand| match operand {
        Operand::Cell(_, path) => vec![path],
        Operand::Formula(formula) => formula.expression.paths_mut(),
        _ => Vec::new(),
    });
    for path in cells.chain(&mut flat.context) {
        *path = properties[paths.partition_point(|other| other < path)].clone().into();
    }
    let rules = Rules {
        rules: [flat].into(),
        names: Names::new(&graph),
        thresholds: None,
        incomplete: None,
    };
    let control = Control::new();
    let binding = Binding::over(&graph, &rules, own_paths(&rules.rules[0]), &control)?;
    match evaluate(&binding.relation, &binding.rules[0], &control) {
        Ok(outcome) => Ok(Violations::new(rule.clone(), outcome, &graph, Arc::new(binding), 0)),
        Err(stop) => Err(Error::invalid_input(rule.place(), stop.into_incomplete()?.to_string())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Check;
    use crate::random::random_graph;

    #[test]
    fn buckets_find_what_one_machine_does() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..60 {
            let graph = random_graph(&mut random, 40, 4);
            let properties: Vec<_> = graph.properties().collect();
            let mut predicate = |_| {
                let [left, right] = [(); 2].map(|()| &properties[random.usize(..properties.len())]);
                match random.usize(..8) {
                    0 => format!("a.{left} ABSENT"),
                    1 => format!("a.{left} < a.{right}"),
                    at => {
                        format!("a.{left} {} b.{right}", ["=", "=", "=", "!=", "<", ">="][at - 2])
                    }
                }
            };
            let mut rule = |length| {
                format!("DENY {}\n", Vec::from_iter((0..length).map(&mut predicate)).join(" AND "))
            };
            // A rule that orders text is refused.
            let mut draw = || Rules::parse("", &[1, 2, 3].map(&mut rule).concat(), &graph).ok();
            let rules = (0..100).find_map(|_| draw()).unwrap();
            let entities: BTreeSet<_> =
                graph.triples().map(|triple| triple.subject().clone()).collect();
            let dealt = deal(&rules, &graph, &Vec::from_iter(entities), 5).unwrap();
            for (expected, hands) in
                Check::new().run(&graph, &rules).unwrap().rules().iter().zip(dealt)
            {
                let (mut count, mut entities) = (0, BTreeSet::new());
                for bucket in 0..5 {
                    let here: Vec<_> =
                        hands.iter().filter(|it| it.buckets.contains(&bucket)).cloned().collect();
                    let found = check_bucket(expected.rule(), bucket, &here).unwrap();
                    count += found.0;
                    entities.extend(found.1);
                }
                let expected_entities = BTreeSet::from_iter(expected.entities());
                assert_eq!(
                    (count, entities),
                    (expected.count(), expected_entities),
                    "{}",
                    expected.rule()
                );
            }
        }
    }
}
