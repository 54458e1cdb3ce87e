//! Complete discovery with its quadratic part on several machines.
//!
//! One process draws up a plan of what to compare, which names terms and no ids. The entities are
//! dealt into blocks, and each pair of blocks is compared wherever their triples are. The counts
//! add up to the evidence that IncDC would have gathered, from which one process finds the rules.

use super::incdc::ancestor;
use super::{Compared, Space};
use crate::Rules;
use crate::bound::{Source, Test};
use crate::discovery::table::Table;
use crate::discovery::{Discovery, Mode};
use crate::evidence::{Evidence, Probe};
use crate::rule::{Entity, Operator};
use rdfq_core::internal::{Names, Stop, TermId, TermRef};
use rdfq_core::path::Path;
use rdfq_core::{Control, Error, Graph, Term};
use rdfq_views::internal::relation::{Comparison, Relation, Scale};
use std::sync::Arc;

/// Whether the left side is `b`'s, and its column; the same of the right side, or else the
/// position of a constant; and whether their order matters.
type PlannedProbe = (bool, usize, Option<bool>, usize, bool);
/// A view's columns, and those of the wider view whose pairs it inherits.
type PlannedView = (Vec<usize>, Option<Vec<usize>>);
/// The keys of the columns' properties and of the constants, the probes and the views.
type Plan = (Vec<String>, Vec<String>, Vec<PlannedProbe>, Vec<PlannedView>);

fn unreadable(what: &str) -> Error {
    Error::invalid_input(what, "it is damaged")
}

fn complete(options: &Discovery) -> Discovery {
    Discovery {
        mode: Mode::Complete,
        algorithm: crate::Algorithm::IncDc,
        sparsity: None,
        ..options.clone()
    }
}

/// What to compare, as JSON.
pub fn plan_comparisons(options: &Discovery, graph: &Graph) -> Result<String, Error> {
    let options = complete(options);
    let thresholds = options.thresholds(graph)?;
    let table = Table::new(graph, &Names::new(graph), &options, thresholds.min_support);
    let (space, views) =
        (Space::new(&table, &options, thresholds.min_support), options.views(graph, thresholds)?);
    let key = |term: &Term| term.as_ref().key().to_owned();
    let mut constants = Vec::new();
    let probes = space.0.iter().map(|&Probe { test, is_ordered }| {
        let (whose, right) = match test.right {
            Source::Column(entity, column) => (Some(entity == Entity::B), column),
            Source::Constant(code) => {
                constants.push(key(&table.constant_term(test.column, code)));
                (None, constants.len() - 1)
            }
            Source::Nothing => unreachable!("no probe asks for presence"),
        };
        (test.entity == Entity::B, test.column, whose, right, is_ordered)
    });
    let probes = probes.collect();
    let columns = |view: usize| {
        views[view].properties().iter().filter_map(|it| table.column_of(it)).collect()
    };
    let planned = (0..views.len()).map(|view| (columns(view), ancestor(&views, view).map(columns)));
    let of_pairs = planned
        .filter(|(columns, _): &PlannedView| Evidence::new(space.within(columns)).is_of_pairs());
    let properties =
        table.columns.iter().filter_map(|facts| facts.path.as_property().map(key)).collect();
    let plan: Plan = (properties, constants, probes, of_pairs.collect());
    Ok(serde_json::to_string(&plan).expect("a plan has no maps"))
}

/// The evidence of the pairs with one entity in `left` and one outside it or, if there is no
/// `left`, of all the pairs in `graph`. Counts with the same bytes are to be added up.
pub fn compare_blocks(
    plan: &str,
    graph: &Graph,
    left: Option<&[Term]>,
) -> Result<Vec<(Vec<u8>, u64)>, Error> {
    let (properties, constants, probes, views): Plan =
        serde_json::from_str(plan).map_err(|_| unreadable("the plan"))?;
    let [properties, constants] = [properties, constants]
        .map(|keys| keys.iter().map(|key| TermRef::from_key(key).to_term()).collect::<Vec<_>>());
    let store = graph.store();
    let mut outside: Vec<_> =
        constants.iter().filter(|it| store.id(it).is_none()).cloned().collect();
    outside.sort_unstable();
    outside.dedup();
    let paths: Vec<_> = properties.iter().cloned().map(Path::from).collect();
    let relation = Relation::new(
        store,
        Arc::new(Scale::new(store, &outside)),
        store.all_subjects().collect(),
        &paths,
    );
    let code = |constant: &Term| {
        let past_the_graph =
            || TermId((store.term_count() + outside.partition_point(|it| it < constant)) as u32);
        relation.scale().code(store.id(constant).unwrap_or_else(past_the_graph))
    };
    let entity = |is_b| if is_b { Entity::B } else { Entity::A };
    let probe = |(is_b, column, whose, right, is_ordered): PlannedProbe| {
        let right = match whose {
            Some(is_b) => Source::Column(entity(is_b), right),
            None => Source::Constant(code(constants.get(right)?)?),
        };
        Some(Probe {
            test: Test { entity: entity(is_b), column, right, operator: Operator::Equal },
            is_ordered,
        })
    };
    let space = Space(
        probes
            .into_iter()
            .map(probe)
            .collect::<Option<_>>()
            .ok_or_else(|| unreadable("the plan"))?,
    );

    let mut is_left = vec![false; store.term_count()];
    left.into_iter()
        .flatten()
        .filter_map(|it| store.id(it))
        .for_each(|id| is_left[id.index()] = true);
    let ids: Vec<_> = properties.iter().map(|property| store.id(property)).collect();
    let has = |entity, columns: &[usize]| {
        columns.iter().all(|&at| {
            ids[at].is_some_and(|id| store.properties_of(entity).binary_search(&id).is_ok())
        })
    };
    let (mut counts, control) = (Vec::new(), Control::new());
    for (position, (columns, wider)) in (0_u32..).zip(&views) {
        // By side, the rows that the wider view has too, and the others.
        let mut rows = <[[Vec<u32>; 2]; 2]>::default();
        for (row, &entity) in (0..).zip(relation.entities()).filter(|(_, it)| has(**it, columns)) {
            let is_fresh = !wider.as_ref().is_some_and(|wider| has(entity, wider));
            rows[usize::from(is_left[entity.index()])][usize::from(is_fresh)].push(row);
        }
        let ([[known, fresh], [left_known, left_fresh]], mut evidence) =
            (rows, Evidence::new(space.within(columns)));
        let done = match left {
            None => evidence.extend(&relation, &known, &fresh, &control),
            Some(_) => evidence
                .extend_across(&relation, [&left_fresh, &[&known[..], &fresh].concat()], &control)
                .and_then(|()| evidence.extend_across(&relation, [&left_known, &fresh], &control)),
        };
        if let Err(Stop::Budget(cause)) = done {
            return Err(Error::invalid_input(
                "the evidence",
                format!("{cause}; {}", super::ADVICE),
            ));
        }
        let bytes = |results: Vec<_>| {
            position.to_le_bytes().into_iter().chain(results.into_iter().map(|it| it as u8))
        };
        counts.extend(
            evidence.counts.into_iter().map(|(results, count)| (bytes(results).collect(), count)),
        );
    }
    Ok(counts)
}

/// The rules, from the counts of every pair of blocks.
pub fn rules_from_evidence(
    options: &Discovery,
    plan: &str,
    graph: &Graph,
    counts: impl IntoIterator<Item = (Vec<u8>, u64)>,
) -> Result<Rules, Error> {
    let (.., views): Plan = serde_json::from_str(plan).map_err(|_| unreadable("the plan"))?;
    let mut compared: Compared =
        views.iter().map(|(columns, _)| (columns.clone(), Vec::new())).collect();
    for (bytes, count) in counts {
        let mut add = || {
            let (position, results) = bytes.split_first_chunk()?;
            let results = results.iter().map(|&it| Comparison::ALL.get(usize::from(it)).copied());
            let (columns, _) = views.get(u32::from_le_bytes(*position) as usize)?;
            compared.get_mut(columns)?.push((results.collect::<Option<_>>()?, count));
            Some(())
        };
        add().ok_or_else(|| unreadable("the evidence"))?;
    }
    complete(options).run_with(graph, Some(&compared))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::random_graph;

    #[test]
    fn blocks_give_the_rules_that_one_machine_does() {
        let mut random = fastrand::Rng::with_seed(5);
        for round in 0..12 {
            let graph = random_graph(&mut random, 24, 2);
            let options = complete(
                &Discovery::new().with_min_support(5).with_tolerance([0.0, 0.02][round % 2]),
            );
            let plan = plan_comparisons(&options, &graph).unwrap();
            let block = |subject: &Term| graph.store().id(subject).unwrap().index() % 3;
            let mut counts = Vec::new();
            for (one, other) in (0..3).flat_map(|one| (one..3).map(move |other| (one, other))) {
                let triples =
                    || graph.triples().filter(|it| [one, other].contains(&block(it.subject())));
                let left: Vec<_> = triples()
                    .map(|it| it.subject().clone())
                    .filter(|it| block(it) == one)
                    .collect();
                counts.extend(
                    compare_blocks(&plan, &triples().collect(), (one != other).then_some(&left))
                        .unwrap(),
                );
            }
            let spread = rules_from_evidence(&options, &plan, &graph, counts).unwrap();
            assert!(
                !spread.is_empty() && spread.rules == options.run(&graph).unwrap().rules,
                "round {round}"
            );
        }
    }
}
