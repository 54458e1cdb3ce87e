//! The audit is sure of real errors and quiet about the rest, with no options.

use crate::support::{Scratch, items, json, outcome, rdfq};
use serde_json::Value as Json;

pub fn case(name: &str) -> String {
    format!("{}/tests/cases/{name}", env!("CARGO_MANIFEST_DIR"))
}

pub fn likely(path: &str) -> Vec<Json> {
    let report = json("audit", path, &[]);
    items(&report, "findings")
        .iter()
        .filter(|it| it["score"].as_f64() >= Some(0.5))
        .cloned()
        .collect()
}

fn fixes(path: &str) -> Vec<Json> {
    let report = json("audit", path, &["--min-score=0"]);
    items(&report, "findings")
        .iter()
        .map(|it| it["fix"].clone())
        .filter(|it| !it.is_null())
        .collect()
}

#[test]
fn more_errors_do_not_hide_a_dependency() {
    assert_eq!(["cliff4.csv", "cliff6.csv"].map(|it| likely(&case(it)).len()), [40, 60]);
}

#[test]
fn blanks_that_a_dependency_determines_are_filled_for_review() {
    for (name, count) in [("blank1.csv", 10), ("blank10.csv", 100)] {
        let fixes = fixes(&case(name));
        assert_eq!(fixes.len(), count);
        assert!(fixes.iter().all(|it| it["safety"] == "review"));
    }
}

#[test]
fn a_refinement_a_count_and_another_sort_of_thing_are_left_alone() {
    for name in ["coarsen.ttl", "zero.csv", "retype.ttl"] {
        assert_eq!(fixes(&case(name)), [] as [Json; 0], "{name}");
    }
}

#[test]
fn a_smooth_tail_and_valid_owl_are_no_errors() {
    assert_eq!(likely(&case("bound.csv")), [] as [Json; 0]);
    assert_eq!(
        items(&json("audit", case("owl-axiom.ttl"), &["--min-score=0"]), "findings").len(),
        0
    );
}

#[test]
fn things_are_called_by_their_names() {
    let shown = |name| outcome(rdfq().args(["audit", &case(name)])).1;
    assert!(!shown("names.ttl").contains("me · age"));
    let table = shown("names.csv");
    assert!(table.contains("c42") && !table.contains("urn:rdfq"), "{table}");
}

#[test]
fn a_small_table_keeps_its_rules_beside_a_large_one() {
    let city = |n: usize| ["Leeds", "York", "Hull"][if n == 7 { 0 } else { n % 6 % 3 }];
    let small: String = (0..100).map(|n| format!("n{n},Z{},{}\n", n % 6, city(n))).collect();
    let large: String = (0..20_000).map(|n| format!("{n},{}\n", n % 7)).collect();
    let at = Scratch::with(&[
        ("small.csv", &format!("name,zip,city\n{small}")),
        ("large.csv", &format!("id,day\n{large}")),
    ]);
    let report = json("audit", at.path("small.csv"), &[&at.path("large.csv")]);
    assert_eq!(Vec::from_iter(items(&report, "findings").iter().map(|it| &it["value"])), ["Leeds"]);
}

#[test]
fn one_of_several_values_is_respelt() {
    let topics = ["astronomy", "chemistry", "geography", "philosophy", "literature"];
    let book = |n: usize| {
        let first = if n == 0 { "astronmy" } else { topics[n % 5] };
        format!("<urn:b{n}> <urn:topic> '{first}', '{}' .\n", topics[(n + 1 + n / 5 % 4) % 5])
    };
    let at = Scratch::with(&[("d.ttl", &(0..300).map(book).collect::<String>())]);
    let report = json("repair", at.path("d.ttl"), &["--min-confidence", "0.5"]);
    let [repair] = items(&report, "repairs") else { panic!("{report}") };
    assert_eq!([&repair["old"], &repair["new"]], ["\"astronmy\"", "\"astronomy\""]);
}

fn table(header: &str, rows: usize, row: impl Fn(usize) -> String) -> Scratch {
    let lines: Vec<_> = std::iter::once(header.to_owned()).chain((0..rows).map(row)).collect();
    Scratch::with(&[("t.csv", &lines.join("\n"))])
}

#[test]
fn a_check_letter_is_no_misfit() {
    let at = table("isbn", 300, |n| match (100_000_000 + n * 7919, n % 20) {
        _ if n == 1 => "10000o7919".into(),
        (stem, 0) => format!("{stem}X"),
        (stem, rest) => format!("{stem}{}", rest % 10),
    });
    let report = json("lint", at.path("t.csv"), &[]);
    let values = Vec::from_iter(items(&report, "findings").iter().map(|it| &it["value"]));
    assert_eq!(values, ["10000o7919"]);
}

#[test]
fn no_year_is_outvoted() {
    let at = table("planet,star,year", 600, |n| {
        format!("p{n},s{},{}", n / 20, 1990 + n / 40 + if n % 13 == 0 { 1 + n % 7 } else { 0 })
    });
    let report = json("audit", at.path("t.csv"), &["--min-score=0"]);
    assert!(items(&report, "findings").iter().any(|it| it["kind"] == "rule"));
    assert_eq!(fixes(&at.path("t.csv")), [Json::Null; 0]);
}

#[test]
fn a_question_mark_is_reported_but_not_removed() {
    let at = table("age", 50, |n| ["?", "N/A"].get(n).unwrap_or(&"Holocene").to_string());
    let report = json("lint", at.path("t.csv"), &[]);
    let has_fix = |value| {
        let finding = items(&report, "findings").iter().find(|it| it["value"] == value);
        !finding.unwrap()["fix"].is_null()
    };
    assert_eq!(["?", "N/A"].map(has_fix), [false, true]);
}

#[test]
fn the_top_of_a_hierarchy_lacks_nothing() {
    let concept = |n: usize| match n {
        0 | 299 => format!("<urn:c{n}> a <urn:Concept> .\n"),
        _ => format!("<urn:c{n}> a <urn:Concept> ; <urn:broader> <urn:c{}> .\n", n / 10),
    };
    let at = Scratch::with(&[("d.ttl", &(0..300).map(concept).collect::<String>())]);
    let report = json("audit", at.path("d.ttl"), &["--min-score=0"]);
    let score = |entity: &str| {
        let is_of = |it: &&Json| it["entity"].as_str().unwrap().trim_matches(['<', '>']) == entity;
        items(&report, "findings").iter().find(is_of).unwrap()["score"].as_f64().unwrap()
    };
    assert!(score("urn:c0") < score("urn:c299") / 2.0);
}

#[test]
fn a_value_made_of_known_words_is_doubted_less_than_a_slip() {
    let at = table("line", 403, |n| match n {
        400 => "Harbour line north".into(),
        401 => "Harbour line sourh".into(),
        _ if n % 4 == 0 => format!("Route {} north", n / 80),
        _ => "Harbour line south".into(),
    });
    let report = json("audit", at.path("t.csv"), &["--min-score=0"]);
    let score = |value| {
        let finding = items(&report, "findings").iter().find(|it| it["value"] == value);
        finding.map_or(0.0, |it| it["score"].as_f64().unwrap())
    };
    assert!(score("Harbour line north") < 0.5 && score("Harbour line sourh") >= 0.5);
}

#[test]
fn a_literal_in_place_of_a_link_leads_the_missing_link_back() {
    let pair = |n: usize| {
        let capital = if n == 7 { "\"city7\"".to_owned() } else { format!(":city{n}") };
        format!(":land{n} :capital {capital} . :city{n} :country :land{n} ; :name \"city{n}\" .\n")
    };
    let text =
        format!("@prefix : <http://x.example/> .\n{}", String::from_iter((0..200).map(pair)));
    let findings = likely(Scratch::with(&[("d.ttl", &text)]).path("d.ttl").as_ref());
    let [finding] = &findings[..] else { panic!("{findings:?}") };
    assert_eq!(finding["fix"]["value"], "<http://x.example/city7>");
}

#[test]
fn a_tables_own_conventions_are_not_likely_errors() {
    let row = |n: usize| {
        let year = if n < 25 { "1930/31".into() } else { (1932 + n * 7 % 60).to_string() };
        let weight = if n % 90 == 3 { "NA".into() } else { (50 + n * 13 % 41).to_string() };
        format!(
            "{year},{weight}{}\n",
            if n.is_multiple_of(3) { format!(",N{n}") } else { String::new() }
        )
    };
    let scratch = Scratch::with(&[(
        "t.csv",
        &format!("year,weight,note\n{}", String::from_iter((0..400).map(row))),
    )]);
    let kinds = |findings: &[Json]| {
        Vec::from_iter(findings.iter().map(|it| it["kind"].to_string())).concat()
    };
    let all = kinds(items(&json("audit", scratch.path("t.csv"), &[]), "findings"));
    assert!(all.contains("short-row") && all.contains("disguised-missing"), "{all}");
    assert_eq!(kinds(&likely(&scratch.path("t.csv"))), "");
}

#[test]
fn a_majority_does_not_take_an_accent_off() {
    let towns = ["Bogota", "Medellin", "Cartagena", "Popayan"];
    let row = |n: usize| {
        format!(
            "Z{},{}\n",
            n % 4,
            [towns[n % 4], "Bogotá", "Medelin"][usize::from(n == 8) + 2 * usize::from(n == 9)]
        )
    };
    let scratch =
        Scratch::with(&[("t.csv", &format!("zip,town\n{}", String::from_iter((0..200).map(row))))]);
    let values = Vec::from_iter(fixes(&scratch.path("t.csv")).iter().map(|it| it["value"].clone()));
    assert_eq!(values, ["Medellin"]);
}

#[test]
fn a_second_parent_is_no_likely_error() {
    let concept = |n: usize| format!(":c{n} a :Topic ; P :top{} ; :code {n} .\n", n % 9);
    let text =
        format!("PREFIX : <urn:x:>\n{}:c5 P :top7 .", String::from_iter((0..3000).map(concept)));
    let likely_with =
        |property| likely(&Scratch::new().file("g.ttl", text.replace(" P ", property))).len();
    assert_eq!(
        [" :owner ", " <http://www.w3.org/2004/02/skos/core#broader> "].map(likely_with),
        [1, 0]
    );
}

#[test]
fn an_entity_beside_its_character_is_not_safe_to_replace() {
    let safety = |text: &str| {
        let scratch = Scratch::new();
        fixes(&scratch.file("g.nt", format!("<urn:a> <urn:note> \"{text}\" .")))[0]["safety"]
            .clone()
    };
    assert_eq!(["2 &times; 3", "Write × as &times; in a page"].map(safety), ["safe", "review"]);
}
