//! Checking only what a pending change can affect.
//!
//! The entities whose cells may have changed, and the partners that share a value with them, are
//! copied into a small graph, on which the ordinary predicates are evaluated.

use super::{Outcome, Report, Violations};
use crate::binding::{Binding, paths_of};
use crate::bound::{BoundRule, Test};
use crate::computed::is_same_value;
use crate::rule::{Entity, Operand, Operator, Rule};
use crate::rules::Rules;
use rdfq_core::internal::{Part, Provenance, TermId, Value};
use rdfq_core::overlay::Overlay;
use rdfq_core::path::Path;
use rdfq_core::path::internal::Walk;
use rdfq_core::{Control, Error, Graph};
use rdfq_views::internal::relation::{Relation, RowSet};
use std::collections::BTreeSet;
use std::sync::Arc;

pub(super) fn check(change: &Overlay, rules: &Rules, control: &Control) -> Result<Report, Error> {
    let paths = paths_of(rules, change.graph())?;
    let affected = affected(change, &Vec::from_iter(change.changed_ids()), &paths);
    let mut entities = affected.clone();
    for rule in rules.iter().filter(|rule| rule.is_about_pairs()) {
        entities.extend(partners(change, rule, &affected));
    }
    let excerpt = excerpt(change, &entities, &paths);
    let binding = Arc::new(Binding::over(&excerpt, rules, paths, control)?);
    let rows_of = |ids: &BTreeSet<TermId>| {
        let listed = binding.relation.entities();
        let rows = ids
            .iter()
            .filter_map(|&id| listed.binary_search(&excerpt.store().id_of(change.term(id))?).ok());
        RowSet::of(listed.len(), rows.map(|row| row as u32))
    };
    let (focus, members) = (rows_of(&affected), rows_of(&entities));
    let mut report = Report::new(&excerpt);
    for (position, (rule, bound)) in rules.iter().zip(&binding.rules).enumerate() {
        match control.check() {
            Ok(()) => {
                let outcome = around(
                    &binding.relation,
                    &BoundRule { members: Some(members.clone()), ..bound.clone() },
                    &focus,
                );
                report.push(
                    Violations::new(rule.clone(), outcome, &excerpt, binding.clone(), position)
                        .of_exceptions_only(),
                );
            }
            Err(stop) => report.leave_out(rule, &stop.into_incomplete()?),
        }
    }
    Ok(report)
}

fn steps(path: &Path) -> &[Path] {
    if let Path::Sequence(steps) = path { steps } else { std::slice::from_ref(path) }
}

/// The subjects of the changed triples, and the entities from which a path leads through one.
pub(crate) fn affected(
    change: &Overlay,
    changed: &[[TermId; 3]],
    paths: &[Path],
) -> BTreeSet<TermId> {
    let mut affected: BTreeSet<_> = changed.iter().map(|it| it[0]).collect();
    for steps in paths.iter().map(steps) {
        for (at, step) in steps.iter().enumerate() {
            let start_of = |[subject, property, object]: [TermId; 3]| match Walk::new(step, change)
            {
                Walk::Forward(along) if along == property => Some(subject),
                Walk::Backward(along) if along == property => Some(object),
                _ => None,
            };
            let starts: Vec<_> = changed.iter().copied().filter_map(start_of).collect();
            affected.extend(
                Walk::reversed(&Path::Sequence(steps[..at].to_vec()), change).ends(&starts, change),
            );
        }
    }
    affected
}

/// At least all the entities that can break `rule` together with an affected one.
fn partners(change: &Overlay, rule: &Rule, affected: &BTreeSet<TermId>) -> Vec<TermId> {
    let equalities =
        rule.predicates.iter().filter(|predicate| predicate.operator == Operator::Equal);
    let sides =
        equalities.filter_map(|predicate| match (&predicate.left, predicate.right.as_ref()?) {
            (Operand::Cell(Entity::A, left), Operand::Cell(Entity::B, right)) => {
                Some([left, right])
            }
            _ => None,
        });
    let affected: Vec<_> = affected.iter().copied().collect();
    let sharing = |[own, theirs]: [&Path; 2]| {
        let values = Walk::new(own, change).ends(&affected, change);
        Walk::reversed(theirs, change).ends(&spellings(change, values, theirs), change)
    };
    let narrowest = sides
        .map(|[left, right]| [sharing([left, right]), sharing([right, left])].concat())
        .min_by_key(Vec::len);
    narrowest.unwrap_or_else(|| (0..change.term_count() as u32).map(TermId).collect())
}

/// `values`, and whatever at the end of `path` may be one of them written another way.
fn spellings(change: &Overlay, mut values: Vec<TermId>, path: &Path) -> Vec<TermId> {
    let typed: Vec<_> = values
        .iter()
        .map(|&id| change.value(id))
        .filter(|value| matches!(value, Value::Number(_) | Value::Time(_)))
        .collect();
    if let (false, Some(property)) =
        (typed.is_empty(), path.properties().last().and_then(|property| change.id(property)))
    {
        let before = change
            .graph()
            .store()
            .property(property)
            .map_or(&[][..], |index| index.by_object().keys());
        let distinct = before
            .chunk_by(PartialEq::eq)
            .map(|same| same[0])
            .chain(change.added_ids().map(|[.., object]| object));
        values.extend(
            distinct
                .filter(|&id| typed.iter().any(|&value| is_same_value(value, change.value(id)))),
        );
    }
    values
}

/// The triples on the paths from `entities`, and one of each entity's own, so that it is a subject.
pub(crate) fn excerpt(change: &Overlay, entities: &BTreeSet<TermId>, paths: &[Path]) -> Graph {
    let mut part = Part::default();
    let mut insert = |triple: [TermId; 3]| part.insert(triple.map(|id| change.term(id)));
    for &entity in entities {
        change
            .properties_of(entity)
            .iter()
            .take(1)
            .for_each(|&property| insert([entity, property, change.objects(entity, property)[0]]));
    }
    for path in paths {
        let mut nodes: Vec<_> = entities.iter().copied().collect();
        for step in steps(path).iter().map(|step| Walk::new(step, change)) {
            for &node in &nodes {
                match step {
                    Walk::Forward(along) => change
                        .objects(node, along)
                        .iter()
                        .for_each(|&object| insert([node, along, object])),
                    Walk::Backward(along) => change
                        .subjects(along, node)
                        .iter()
                        .for_each(|&subject| insert([subject, along, node])),
                    _ => {}
                }
            }
            nodes = step.ends(&nodes, change);
        }
    }
    Graph::assemble(
        vec![part],
        Provenance {
            prefixes: change.graph().store().provenance().prefixes.clone(),
            ..Provenance::default()
        },
    )
}

/// The violations in which one of `focus` takes part. Those of `focus` are the exceptions.
fn around(relation: &Relation, rule: &BoundRule, focus: &RowSet) -> Outcome {
    let [firsts, seconds] = [Entity::A, Entity::B].map(|entity| rule.rows_for(entity, relation));
    let cases = || {
        let partners = |a: u32| -> Vec<u32> {
            let others = if focus.contains(a) { &seconds } else { focus };
            match rule.is_about_pairs() {
                true => others.iter().filter(|&b| b != a && seconds.contains(b)).collect(),
                false => focus.contains(a).then_some(a).into_iter().collect(),
            }
        };
        firsts.iter().flat_map(move |a| partners(a).into_iter().map(move |b| [a, b]))
    };
    let satisfying = |tests: &[Test]| {
        let (mut count, mut rows) = (0, BTreeSet::new());
        for pair in
            cases().filter(|&pair| tests.iter().all(|test| test.holds_on_rows(relation, pair)))
        {
            count += 1;
            rows.extend(pair);
        }
        (count, Vec::from_iter(rows))
    };
    let in_focus =
        |rows: &[u32]| rows.iter().copied().filter(|&row| focus.contains(row)).collect::<Vec<_>>();
    let (violations, involved) = satisfying(&rule.tests);
    Outcome {
        support: in_focus(&satisfying(&rule.premise()).1).len(),
        violations,
        exceptions: in_focus(&involved),
        groups: vec![involved],
    }
}

#[cfg(test)]
mod tests {
    use crate::random::random_graph;
    use crate::{Check, Report, Rules};
    use rdfq_core::overlay::Overlay;
    use rdfq_core::{Term, Triple};
    use std::collections::BTreeSet;

    const RULES: &str = "
        DENY a.p0 = b.p0 AND a.p1 != b.p1
        DENY a.p0 = b.p1 AND a.p2 = b.p2
        DENY a.p1 < b.p1 AND a.p2 > b.p2
        DENY a.p0/p1 = b.p1 AND a.p2 ABSENT
        DENY a.^p2/p0 != a.p1
        WITHIN p2 DENY a.p0 ABSENT";

    fn violations(report: &Report) -> BTreeSet<(usize, Term, Term)> {
        let of_rule = |(position, rule): (usize, &crate::Violations)| {
            let alone = rule
                .entities()
                .into_iter()
                .filter(|_| !rule.rule().is_about_pairs())
                .map(|entity| (entity.clone(), entity));
            let all: Vec<_> = rule.pairs().chain(alone).map(|(a, b)| (position, a, b)).collect();
            assert_eq!(all.len() as u64, rule.count());
            all
        };
        report.rules().iter().enumerate().flat_map(of_rule).collect()
    }

    #[test]
    fn a_change_shows_every_new_violation_and_only_real_ones() {
        let mut random = fastrand::Rng::with_seed(8);
        let mut new_in_all = 0;
        for _ in 0..150 {
            let graph = random_graph(&mut random, 25, 3);
            // A graph in which an ordered property has only text is refused.
            let Ok(rules) = Rules::parse("rules.dc", RULES, &graph) else { continue };
            let triples: Vec<_> = graph.triples().collect();
            let mut change = Overlay::new(&graph);
            for _ in 0..2 {
                let [gone, subject, value] =
                    [0; 3].map(|_| &triples[random.usize(..triples.len())]);
                change.remove(gone);
                change.insert(&Triple::new(
                    subject.subject().clone(),
                    value.property().clone(),
                    value.object().clone(),
                ));
            }
            let [before, after] = [graph, change.to_graph()]
                .map(|graph| violations(&Check::new().run(&graph, &rules).unwrap()));
            let reported = violations(&Check::new().run_on_change(&change, &rules).unwrap());
            assert!(reported.is_subset(&after));
            assert!((&after - &before).is_subset(&reported));
            new_in_all += (&after - &before).len();
        }
        assert!(new_in_all > 100);
    }
}
