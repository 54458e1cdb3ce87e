//! The searches against brute force, and the forms of a view.

use rdfq_core::{Control, Error, Graph, Term, Triple};
use rdfq_views::{Algorithm, Discovery, Sparsity, View, Views};
use std::collections::BTreeSet;
use std::time::Duration;

const EXACT: [Algorithm; 3] = [Algorithm::Auto, Algorithm::InterVd, Algorithm::SchemVd];

/// Each row is a subject, and each of its bits a property. Some cells get two values.
fn graph_of(rows: &[u128]) -> Graph {
    let mut triples = Vec::new();
    for (subject, row) in rows.iter().enumerate() {
        for property in (0..128).filter(|bit| row >> bit & 1 == 1) {
            for value in 0..=(subject + property) % 2 {
                triples.push(Triple::new(
                    Term::iri(&format!("urn:s:{subject}")),
                    Term::iri(&format!("urn:p:{property}")),
                    Term::string(&value.to_string()),
                ));
            }
        }
    }
    triples.into_iter().collect()
}

fn random_rows(random: &mut fastrand::Rng, rows: usize, width: u32, fill: f64) -> Vec<u128> {
    let mut row = || (0..width).map(|bit| u128::from(random.f64() < fill) << bit).sum();
    (0..rows).map(|_| row()).collect()
}

fn bits(view: &View) -> u128 {
    view.properties().iter().map(|p| 1 << p.text()[6..].parse::<u32>().unwrap()).sum()
}

fn listed(views: &Views) -> BTreeSet<(u128, usize)> {
    views.iter().map(|view| (bits(view), view.support())).collect()
}

fn brute_force(rows: &[u128], width: u32, min_support: usize) -> BTreeSet<(u128, usize)> {
    let support = |set: u128| rows.iter().filter(|&row| row & set == set).count();
    let is_maximal =
        |set| (0..width).all(|bit| set >> bit & 1 == 1 || support(set | 1 << bit) < support(set));
    let sets = (1..1 << width).filter(|&set| support(set) >= min_support && is_maximal(set));
    sets.map(|set| (set, support(set))).collect()
}

#[test]
fn every_search_and_the_lattice_equal_brute_force() {
    let random = &mut fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let (length, width, fill) = (random.usize(0..20), random.u32(1..8), random.f64());
        let (rows, min_support) = (random_rows(random, length, width, fill), random.usize(1..4));
        let graph = graph_of(&rows);
        for algorithm in EXACT {
            let discovery = Discovery::new().with_min_support(min_support);
            let views = discovery.with_algorithm(algorithm).run(&graph).unwrap();
            let expected = brute_force(&rows, width, min_support);
            assert_eq!((views.len(), listed(&views)), (expected.len(), expected), "{algorithm:?}");

            let sets: Vec<_> = views.iter().map(bits).collect();
            let below = |a: usize, b: usize| a != b && sets[a] & sets[b] == sets[a];
            let all = || 0..sets.len();
            let next = |a, b| below(a, b) && !all().any(|c| below(a, c) && below(c, b));
            for a in all() {
                assert_eq!(views.wider(a), all().filter(|&b| next(a, b)).collect::<Vec<_>>());
                assert_eq!(views.narrower(a), all().filter(|&b| next(b, a)).collect::<Vec<_>>());
                assert_eq!(views[a].subjects(&graph).len(), views[a].support());
            }
        }
    }
}

#[test]
fn the_searches_agree_past_one_word_of_properties() {
    let graph = graph_of(&random_rows(&mut fastrand::Rng::with_seed(2), 150, 128, 0.1));
    let [auto, inter, schem] = EXACT.map(|algorithm| {
        listed(&Discovery::new().with_min_support(3).with_algorithm(algorithm).run(&graph).unwrap())
    });
    assert!(auto.len() > 1000 && auto == inter && auto == schem);
}

#[test]
fn relaxed_views_are_valid_and_not_nested() {
    let random = &mut fastrand::Rng::with_seed(3);
    for _ in 0..300 {
        let (width, fill, min_support) = (random.u32(1..12), random.f64(), random.usize(1..6));
        let rows = random_rows(random, 40, width, fill);
        let [row, column, overall] = [(); 3].map(|()| f64::from(random.u8(0..=10)) / 10.0);
        let sparsity = Sparsity::new().with_row(row).with_column(column).with_overall(overall);
        let graph = graph_of(&rows);
        let discovery = Discovery::new().with_algorithm(Algorithm::RelaxVd).with_sparsity(sparsity);
        let views = discovery.with_min_support(min_support).run(&graph).unwrap();
        let under =
            |missing: usize, of: usize, limit| missing == 0 || (missing as f64 / of as f64) < limit;
        for view in &views {
            let (set, width) = (bits(view), view.properties().len());
            let gaps = |subject: &u128| (set & !subject).count_ones() as usize;
            let members: Vec<_> = rows.iter().filter(|s| under(gaps(s), width, row)).collect();
            assert!(members.len() >= min_support);
            assert_eq!([view.support(), view.subjects(&graph).len()], [members.len(); 2]);
            assert!(under(members.iter().map(|s| gaps(s)).sum(), width * members.len(), overall));
            for bit in (0..12).filter(|bit| set >> bit & 1 == 1) {
                let missing = members.iter().filter(|s| **s >> bit & 1 == 0).count();
                assert!(under(missing, members.len(), column));
            }
            assert_eq!(views.iter().filter(|other| bits(other) & set == set).count(), 1);
        }
        let covered = views.iter().map(bits).fold(0, |all, set| all | set);
        for (set, _) in brute_force(&rows, width, min_support) {
            assert_eq!(covered & set, set, "a supported property is in no view");
        }
    }
}

#[test]
fn a_table_with_a_tenth_of_its_cells_removed_is_one_relaxed_view() {
    for width in [5, 15, 120] {
        let graph = graph_of(&random_rows(&mut fastrand::Rng::with_seed(4), 1000, width, 0.9));
        let views = Discovery::new().with_algorithm(Algorithm::RelaxVd).run(&graph).unwrap();
        assert_eq!((views.len(), views[0].properties().len()), (1, width as usize));
        assert!(views[0].support() >= 980);
    }
}

#[test]
fn a_search_that_explodes_gives_true_views_and_says_what_helps() {
    let rows: Vec<_> = (0..12).map(|bit| 0xfff ^ 1 << bit).collect();
    let all = brute_force(&rows, 12, 1);
    for algorithm in EXACT {
        let discovery = Discovery::new().with_algorithm(algorithm).with_max_views(100);
        let views = discovery.run(&graph_of(&rows)).unwrap();
        assert!(views.incomplete().unwrap().to_string().contains("raise the minimum support"));
        assert!(!views.is_empty() && listed(&views).is_subset(&all));
        if algorithm == Algorithm::Auto {
            assert_eq!(listed(&views), brute_force(&rows, 12, 10));
        }
    }
}

#[test]
fn every_search_heeds_its_control() {
    let graph = graph_of(&[1, 3]);
    for algorithm in EXACT.into_iter().chain([Algorithm::RelaxVd]) {
        let run =
            |control| Discovery::new().with_algorithm(algorithm).with_control(control).run(&graph);
        assert!(
            run(Control::new().with_time_limit(Duration::ZERO)).unwrap().incomplete().is_some()
        );
        let cancelled = Control::new();
        cancelled.cancel();
        assert!(matches!(run(cancelled), Err(Error::Cancelled)));
    }
}

#[test]
fn senseless_options_are_refused() {
    for discovery in [
        Discovery::new().with_min_support(0),
        Discovery::new().with_max_views(0),
        Discovery::new().with_sparsity(Sparsity::new().with_column(f64::NAN)),
    ] {
        assert!(matches!(discovery.run(&graph_of(&[1])), Err(Error::InvalidOption { .. })));
    }
}

#[test]
fn the_income_example_has_four_maximal_views() {
    let graph = Graph::from_turtle(
        "@prefix : <urn:x:> .
         :Mark a :Student ; :studentOf :SU ; :city :Stanford ; :income 5000 ; :state :CA ; :rate 2.1 .
         :Tina a :Employee ; :employeeOf :G ; :city :Pitt ; :income 60000 ; :state :PA ; :rate 8 .
         :John a :Employee ; :employeeOf :F ; :city :Menlo ; :income 80000 ; :state :CA ; :rate 7.5 .
         :Ruby a :Student ; :studentOf :CMU ; :city :Pitt ; :income 10000 ; :state :PA ; :rate 4 .
         :SU a :University ; :city :Stanford ; :state :CA .",
    )
    .unwrap();
    let views = Discovery::new().run(&graph).unwrap();
    let sizes: Vec<_> = views.iter().map(|v| (v.properties().len(), v.support())).collect();
    assert_eq!(sizes, [(3, 5), (5, 4), (6, 2), (6, 2)]);
    assert_eq!(views.wider(1), [2, 3]);
}

#[test]
fn a_view_is_written_as_csv_and_as_a_query() {
    let graph =
        Graph::from_turtle(r#"<urn:a> <urn:x:name> "=1+1" ; <urn:y:name> -3 ; <urn:z> 1, 2 ."#);
    let graph = graph.unwrap();
    let views = Discovery::new().run(&graph).unwrap();
    let (_, cells) = views[0].rows(&graph).next().unwrap();
    assert_eq!(cells.iter().map(Vec::len).collect::<Vec<_>>(), [1, 1, 2]);
    let mut csv = Vec::new();
    views[0].write_csv(&graph, &mut csv).unwrap();
    assert_eq!(csv, b"entity,<urn:x:name>,<urn:y:name>,z\nurn:a,'=1+1,-3,\"1\n2\"\n");
    assert!(views[0].to_sparql().unwrap().starts_with("SELECT ?entity ?name ?name_ ?z\n"));

    let odd = Term::iri("urn:a> ?b");
    let graph: Graph = [Triple::new(odd.clone(), odd.clone(), odd)].into_iter().collect();
    assert!(Discovery::new().run(&graph).unwrap()[0].to_sparql().is_err());
}
