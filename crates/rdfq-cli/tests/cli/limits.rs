//! Data that is wide, deep or lopsided, and the limits and budgets that it meets.

use crate::support::{SAMPLE, Scratch, error, items, json, outcome, texts};
use rdfq::{Audit, Control, Graph, Term, shacl};
use serde_json::Value as Json;

/// Random codes, but for the first column, which the one at `copy` follows.
fn wide_table(width: usize, copy: usize) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let header = Vec::from_iter((0..width).map(|at| format!("k{at}"))).join(",");
    let row = |_| {
        let mut cells = Vec::from_iter((0..width).map(|at| format!("V{at}x{}", random.u8(..12))));
        cells[copy] = cells[0].replace('V', "W");
        cells.join(",") + "\n"
    };
    header + "\n" + &String::from_iter((0..100).map(row))
}

fn reason_and_result(scratch: &Scratch, arguments: &str) -> (String, Json) {
    let (_, output, _) = outcome(&mut scratch.rdfq(&format!("{arguments} --format json")));
    let result: Json = serde_json::from_str(&output).unwrap();
    assert_eq!(result["complete"], false);
    (result["reason"].as_str().unwrap().to_owned(), result)
}

#[test]
fn every_pair_of_columns_is_tried_up_to_a_budget_and_then_the_near_ones() {
    let scratch =
        Scratch::with(&[("wide.csv", &wide_table(200, 199)), ("wider.csv", &wide_table(600, 1))]);
    let names = |rules: &Json, column| {
        texts(rules, "rules").iter().any(|it| it.contains("k0") && it.contains(column))
    };
    assert!(names(&json("rules", scratch.path("wide.csv"), &[]), "k199"));
    let (reason, rules) = reason_and_result(&scratch, "rules wider.csv");
    assert!(reason.contains("too many pairs of properties"), "{reason}");
    assert!(names(&rules, "k1"));
}

#[test]
fn an_order_with_all_the_exceptions_that_are_allowed_is_found() {
    let row = |n: usize| format!("{},{}\n", n * 7 % 500, if n < 10 { 0 } else { n * 7 % 500 + 3 });
    let table = String::from("low,high\n") + &String::from_iter((1..=500).map(row));
    let scratch = Scratch::with(&[("t.csv", &table)]);
    let (_, shapes, _) = outcome(&mut scratch.rdfq("shapes t.csv --tolerance 0.018"));
    assert!(shapes.contains("sh:lessThan"), "{shapes}");
    let (_, shapes, _) = outcome(&mut scratch.rdfq("shapes t.csv --tolerance 0.017"));
    assert!(!shapes.contains("sh:lessThan"), "{shapes}");
}

#[test]
fn a_very_deep_hierarchy_says_how_many_classes_were_examined() {
    let class = |n| {
        format!(
            "<urn:C{}> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <urn:C{n}> . <urn:e{n}> a <urn:C{n}> .\n",
            n + 1
        )
    };
    let scratch = Scratch::with(&[("deep.ttl", &String::from_iter((0..3000).map(class)))]);
    let (reason, _) = reason_and_result(&scratch, "profile deep.ttl --find ind");
    assert!(reason.contains("of its 3,000 classes were examined"), "{reason}");
}

#[test]
fn a_rule_that_most_rows_break_has_all_its_exceptions_reported_and_no_fix() {
    let row = |n: usize| {
        format!("{n},T{},{}\n", n % 3, ["Ash", "Birch", "Cedar", "Damson", "Elm"][n % 5])
    };
    let table = String::from("id,team,town\n") + &String::from_iter((0..3000).map(row));
    let scratch =
        Scratch::with(&[("t.csv", &table), ("r.dc", "DENY a.team = b.team AND a.town != b.town")]);
    let report = json("audit", scratch.path("t.csv"), &["--rules", &scratch.path("r.dc")]);
    let of_rule =
        Vec::from_iter(items(&report, "findings").iter().filter(|it| it["kind"] == "rule"));
    assert_eq!(of_rule.len(), 2400);
    assert!(of_rule.iter().all(|it| it["reasons"].to_string().contains("holds for 600 of 3,000")));
    assert!(of_rule.iter().all(|it| it["fix"].is_null()));
}

#[test]
fn walking_back_from_a_required_value_equals_walking_from_each_node() {
    let mut random = fastrand::Rng::with_seed(1);
    let paths = [
        "[ sh:zeroOrMorePath :p ]",
        "[ sh:oneOrMorePath [ sh:inversePath :p ] ]",
        "( :q [ sh:zeroOrOnePath :p ] )",
    ];
    let turtle = |text: &str| {
        Graph::from_turtle(&format!(
            "@prefix : <urn:x:> . @prefix sh: <http://www.w3.org/ns/shacl#> . {text}"
        ))
        .unwrap()
    };
    for round in 0..60 {
        let link = |n: usize| {
            format!(
                ":n{} a :T . :n{} :{} :n{} .",
                n % 12,
                random.u8(..12),
                ["p", "q"][n % 2],
                random.u8(..12)
            )
        };
        let graph = turtle(&String::from_iter((0..24).map(link)));
        let shape = format!(
            ":S sh:targetClass :T ; sh:path {} ; sh:hasValue :n{} .",
            paths[round % 3],
            round % 13
        );
        let validator = shacl::Validator::new(&shacl::Shapes::from_graph(&turtle(&shape)).unwrap());
        let all = Vec::from_iter((0..12).map(|n| Term::iri(&format!("urn:x:n{n}"))));
        let [fast, naive] = [validator.run(&graph), validator.run_on(&graph, &all)].map(|report| {
            Vec::from_iter(
                report
                    .unwrap()
                    .results()
                    .iter()
                    .map(|it| (it.entity().clone(), it.message().to_owned())),
            )
        });
        assert_eq!(fast, naive, "{shape}");
    }
}

#[test]
fn a_run_that_is_stopped_for_memory_says_so() {
    let control = Control::new();
    control.clone().stop_for_memory();
    let report = Audit::new().with_control(control).run(&rdfq::io::load(SAMPLE).unwrap()).unwrap();
    assert_eq!(report.incomplete().unwrap().to_string(), "the memory limit was reached");
}

#[test]
fn a_memory_limit_is_a_size_within_which_the_program_can_start() {
    assert!(error(&["audit", SAMPLE, "--memory-limit", "lots"]).contains("--memory-limit"));
    assert!(error(&["audit", SAMPLE, "--memory-limit", "100kB"]).contains("that rdfq starts with"));
    assert_eq!(json("audit", SAMPLE, &["--memory-limit", "4GB"]), json("audit", SAMPLE, &[]));
}

#[test]
fn data_that_does_not_fit_the_memory_limit_is_refused() {
    let fact = |n| format!("<urn:e{n}> <urn:p> \"{n:0>2000}\" .\n");
    let scratch = Scratch::with(&[("large.nt", &String::from_iter((0..60_000).map(fact)))]);
    let message = error(&["audit", &scratch.path("large.nt"), "--memory-limit", "100MB"]);
    assert!(message.contains("needs more than --memory-limit 100.0 MB"), "{message}");
}

#[test]
fn columns_of_traces_meet_the_budget_for_arithmetic() {
    let mut random = fastrand::Rng::with_seed(1);
    let header = Vec::from_iter((0..40).map(|at| format!("amount{at}"))).join(",");
    let row = |_| {
        let cell = |at| {
            if at < 2 {
                0.01 * f64::from(random.u8(..11))
            } else {
                0.024 + 0.0001 * f64::from(random.u8(..20))
            }
        };
        let cells = (0..40)
            .map(cell)
            .enumerate()
            .map(|(at, it)| format!("{it:.*}", if at < 2 { 2 } else { 4 }));
        Vec::from_iter(cells).join(",") + "\n"
    };
    let scratch =
        Scratch::with(&[("t.csv", &(header + "\n" + &String::from_iter((0..1000).map(row))))]);
    let (reason, _) = reason_and_result(&scratch, "rules t.csv --predicates single");
    assert!(reason.contains("too many sums and products"), "{reason}");
}
