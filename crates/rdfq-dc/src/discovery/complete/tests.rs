use super::space::predicates;
use super::*;
use crate::bound::Test;
use crate::discovery::{Mode, PredicateKind};
use crate::random::random_graph;
use crate::{Check, Rule, Rules};
use rdfq_core::Control;
use rdfq_core::internal::Names;

fn complete(kinds: &[PredicateKind], tolerance: f64) -> Discovery {
    Discovery::new()
        .with_mode(Mode::Complete)
        .with_min_support(3)
        .with_predicates(kinds.iter().copied())
        .with_tolerance(tolerance)
}

fn random_options(random: &mut fastrand::Rng) -> Discovery {
    use PredicateKind::{Constant, Cross, Same, Single};
    let kinds: [&[_]; 5] = [&[Same], &[Same], &[Same, Single], &[Cross, Same], &[Single, Constant]];
    complete(kinds[random.usize(..kinds.len())], [0.0, 0.0, 0.1][random.usize(..3)])
}

/// Every set of at most three predicates, on different probes, that few enough pairs satisfy and
/// that has no such subset.
fn brute_force(table: &Table<'_>, solved: &Solved, rows: &[u32], tolerance: f64) -> Vec<Vec<Test>> {
    let predicates = predicates(&solved.evidence.probes);
    let is_about_pairs = predicates
        .iter()
        .any(|(_, test)| test.mirrored().entity == test.entity || test.entity == crate::Entity::B);
    let pairs: Vec<_> = rows
        .iter()
        .flat_map(|&a| rows.iter().map(move |&b| [a, b]))
        .filter(|[a, b]| (a != b) == is_about_pairs)
        .collect();
    let allowed = pairs.len() - ((1.0 - tolerance) * pairs.len() as f64).ceil() as usize;
    let holds = |set: &[(usize, Test)]| {
        pairs
            .iter()
            .filter(|&&pair| set.iter().all(|(_, test)| test.holds_on_rows(&table.relation, pair)))
            .count()
            <= allowed
    };
    let (mut open, mut minimal) = (vec![Vec::new()], Vec::<Vec<(usize, Test)>>::new());
    for _ in 0..=3 {
        open.retain(|set| !minimal.iter().any(|rule| rule.iter().all(|each| set.contains(each))));
        let (rules, broken): (Vec<_>, Vec<_>) = open.into_iter().partition(|set| holds(set));
        minimal.extend(rules);
        let grown = |set: &Vec<(usize, Test)>| {
            let later = predicates
                .iter()
                .filter(|(probe, _)| set.last().is_none_or(|(last, _)| last < probe));
            later.map(|&next| [&set[..], &[next]].concat()).collect::<Vec<_>>()
        };
        open = broken.iter().filter(|set| set.len() < 3).flat_map(grown).collect();
    }
    minimal.into_iter().map(|set| set.into_iter().map(|(_, test)| test).collect()).collect()
}

#[test]
fn each_view_has_the_rules_that_brute_force_finds() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..60 {
        let graph = random_graph(&mut random, 9, 3);
        let options = random_options(&mut random);
        let thresholds = options.thresholds(&graph).unwrap();
        let table = Table::new(&graph, &Names::new(&graph), &options, thresholds.min_support);
        let space = Space::new(&table, &options, thresholds.min_support);
        let fastdc = FastDc {
            compared: None,
            table: &table,
            space: &space,
            tolerance: thresholds.tolerance,
            control: &Control::new(),
        };
        let views = options.views(&graph, thresholds).unwrap();
        let listed: Vec<_> = views.iter().collect();
        let mut compare = |view: usize, solved: &Solved| {
            let row = |id| table.relation.entities().binary_search(&id).unwrap() as u32;
            let rows: Vec<_> = listed[view].subject_ids(&graph).into_iter().map(row).collect();
            assert_eq!(
                solved.rules,
                fastdc.solve(listed[view], None)?.rules,
                "IncDC against FastDC"
            );
            let mut short: Vec<_> =
                solved.rules.iter().filter(|rule| rule.len() <= 3).cloned().collect();
            let mut expected = brute_force(&table, solved, &rows, thresholds.tolerance);
            short.sort();
            expected.sort();
            assert_eq!(short, expected);
            Ok(())
        };
        incdc::search(&fastdc, &views, &mut compare).unwrap();
    }
}

#[test]
fn reported_rules_read_back_and_have_their_stated_measures() {
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..30 {
        let graph = random_graph(&mut random, 12, 4);
        let options = random_options(&mut random);
        let rules = options.run(&graph).unwrap();
        let afresh = options.with_algorithm(Algorithm::FastDc).run(&graph).unwrap();
        assert!(rules.iter().eq(afresh.iter()));

        let mut file = Vec::new();
        rules.write_dc(&mut file).unwrap();
        let read = Rules::parse("rules.dc", std::str::from_utf8(&file).unwrap(), &graph).unwrap();
        let report = Check::new().run(&graph, &read).unwrap();
        assert_eq!(report.rules().len(), rules.len());
        for (rule, checked) in rules.iter().zip(report.rules()) {
            let measures = rule.measures.map(|it| crate::rule::Measures { score: None, ..it });
            assert_eq!(&Rule { measures, ..rule.clone() }, checked.rule());
            assert_eq!(rule.support(), Some(checked.support()), "{rule}");
            // A placeholder puts an entity in a view, but not in a context.
            let (stated, counted) = (rule.exception_count().unwrap() as u64, checked.count());
            assert!(
                stated == counted || (stated > counted && !rule.context().is_empty()),
                "{rule}"
            );
        }
    }
}
