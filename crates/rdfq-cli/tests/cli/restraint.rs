//! What data does on purpose is no likely error, and the slip that it resembles still is.

use crate::judgement::likely;
use crate::support::{Scratch, items, json};
use serde_json::Value as Json;

const PREFIXES: &str = "PREFIX : <http://example.org/> PREFIX owl: <http://www.w3.org/2002/07/owl#>
    PREFIX skos: <http://www.w3.org/2004/02/skos/core#> PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
    PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#> PREFIX dct: <http://purl.org/dc/terms/>\n";

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}

/// A word that is like no other number's.
fn word(n: usize) -> String {
    let mut random = fastrand::Rng::with_seed(n as u64);
    (0..9).map(|_| random.lowercase()).collect()
}

fn likely_kinds(name: &str, text: &str) -> Vec<String> {
    let findings = likely(&Scratch::new().file(name, text));
    findings.iter().map(|it| it["kind"].as_str().unwrap().to_owned()).collect()
}

/// All the findings of one kind in a graph.
fn of_kind(kind: &str, turtle: &str) -> Vec<Json> {
    let report = json("audit", Scratch::new().file("g.ttl", format!("{PREFIXES}{turtle}")), &[]);
    items(&report, "findings").iter().filter(|it| it["kind"] == kind).cloned().collect()
}

#[test]
fn a_second_and_a_third_header_are_a_finding_each() {
    let rows = lines(300, |n| format!("{},{}.5,{}.25", word(n), n * 37 % 211, n * 53 % 199));
    let text = format!("name,power,voltage\nUnits,W,V\n[0],inv_power,inv_voltage\n{rows}");
    assert_eq!(likely_kinds("t.csv", &text), ["not-data"; 2]);
}

#[test]
fn a_bound_among_numbers_is_no_typo() {
    let cell = |n| match n {
        5 | 50 | 500 => format!(">{}", 4000 + n),
        9 => "12o4".into(),
        n => (1000 + n * 37 % 2003).to_string(),
    };
    let text = format!("site,age\n{}", lines(900, |n| format!("{},{}", word(n), cell(n))));
    let found = likely(&Scratch::new().file("t.csv", text));
    assert_eq!(Vec::from_iter(found.iter().map(|it| &it["value"])), ["12o4"]);
}

#[test]
fn a_mark_that_a_table_repeats_is_a_convention() {
    let with = |mark: &str| {
        let rows =
            lines(200, |n| format!("{n},{}", if n % 20 == 0 { mark.into() } else { word(n) }));
        likely_kinds("t.csv", &format!("id,variant\n{rows}")).len()
    };
    assert_eq!(["?", "n/a", "NULL", "#N/A"].map(with), [0, 0, 0, 10]);
}

#[test]
fn short_rows_are_a_habit_of_their_own_table() {
    let short = lines(40, |n| format!("{n},{}", word(n)));
    let long = lines(2000, |n| format!("{}", n * 7));
    let scratch = Scratch::with(&[
        ("a.csv", &format!("id,name,note\n{short}")),
        ("b.csv", &format!("n\n{long}")),
    ]);
    let scores = |others: &[&str]| {
        let report = json("audit", scratch.path("a.csv"), others);
        let short = items(&report, "findings").iter().filter(|it| it["kind"] == "short-row");
        Vec::from_iter(short.map(|it| it["score"].as_f64().unwrap()))
    };
    assert!(scores(&[]).first().is_some_and(|&it| it < 0.5));
    assert_eq!(scores(&[&scratch.path("b.csv")]), scores(&[]));
}

#[test]
fn no_link_back_is_asked_of_a_blank_node_or_to_a_retired_entity() {
    let pairs = lines(100, |n| format!(":p{n} :partOf :w{n} . :w{n} :hasPart :p{n} ."));
    let with = |more: &str| of_kind("missing-inverse", &format!("{pairs}{more}")).len();
    let odd = [
        ":x :partOf :w1 .",
        ":x :partOf [ :size 1 ] .",
        ":x :partOf :w1 ; owl:deprecated true .",
        ":x :partOf :w1 ; :retired '2020-01-01'^^xsd:date .",
    ];
    assert_eq!(odd.map(with), [1, 0, 0, 0]);
}

#[test]
fn a_link_that_a_replaced_entity_returns_is_its_history() {
    let with = |more: &str| {
        of_kind("replaced-link", &format!(":old dct:isReplacedBy :new . :top :has :old . {more}"))
            .len()
    };
    assert_eq!(["", ":old :under :top ."].map(with), [1, 0]);
}

#[test]
fn concepts_with_like_names_are_no_duplicates() {
    let concept = |name: &str, labels: &str| {
        format!(":{name} a skos:Concept ; skos:prefLabel {labels} ; skos:broader :rare .\n")
    };
    let others = lines(300, |n| {
        format!(
            ":c{n} a skos:Concept ; skos:prefLabel '{}'@en ; skos:broader :t{} .",
            word(n),
            n % 30
        )
    });
    let with = |[a, b]: [&str; 2]| {
        of_kind("duplicate", &[&*others, &concept("x1", a), &concept("x2", b)].concat()).len()
    };
    let pairs = [
        ["'soil fauna'@en", "'soil fauna'@en"],
        ["'microfauna'@en", "'macrofauna'@en"],
        ["'S stars'@en", "'Strontium stars'@en"],
        ["'gene to disease map'@en", "'disease to gene map'@en"],
        ["'Steam'@en, 'Vapore'@it", "'Vapour'@en, 'Vapore'@it"],
    ];
    assert_eq!(pairs.map(with), [1, 0, 0, 0, 0]);
}

#[test]
fn an_old_spelling_is_not_modernised() {
    let is_fixed = |text: &str| {
        let found = of_kind("misspelt-word", &format!(":a :note '{text}'@en ."));
        !found[0]["fix"].is_null()
    };
    let texts = [
        "A compleat account of the signs and causes of all the diseases",
        "A compleat account of the signes and causes of all the diseases in generall and so on",
    ];
    assert_eq!(texts.map(is_fixed), [true, false]);
}

#[test]
fn an_apostrophe_is_never_changed_to_an_opening_quote() {
    let rows =
        lines(9, |n| format!(":e{n} :guild 'Night{}s Watch' .", if n < 7 { '‘' } else { '’' }));
    let found = of_kind("unicode-variant", &rows);
    assert_eq!(
        Vec::from_iter(found.iter().map(|it| &it["fix"]["value"])),
        ["\"Night’s Watch\""; 7]
    );
}

#[test]
fn a_year_that_may_be_cut_is_not_safe_to_pad() {
    let safety = |year: &str| {
        of_kind("ill-typed", &format!(":a :born '{year}'^^xsd:gYear ."))[0]["fix"]["safety"].clone()
    };
    assert_eq!(["-460", "-046"].map(safety), ["safe", "review"]);
}

#[test]
fn an_attribute_of_rdf_xml_is_renamed_to_no_other_vocabulary() {
    let has_fix =
        |name: &str| !of_kind("unknown-term", &format!(":a rdfs:{name} 'x' ."))[0]["fix"].is_null();
    assert_eq!(["title", "resource"].map(has_fix), [true, false]);
}

#[test]
fn a_link_is_not_respelt_into_a_loop() {
    let things = lines(30, |n| format!(":{} :a 1 ; :b 2 ; :c 3 .", word(n)));
    let from = |entity: &str| {
        let link = format!(":chebi :a 1 ; :b 2 ; :c 3 . :{entity} :account :chebit .");
        of_kind("misspelt-link", &format!("{things}{link}")).len()
    };
    assert_eq!([word(0).as_str(), "chebi"].map(from), [1, 0]);
}

#[test]
fn a_note_may_be_a_text_among_nodes() {
    let with = |property: &str| {
        let nodes = lines(400, |n| format!(":c{n} {property} [ :by :editor ] ."));
        likely_kinds("g.ttl", &format!("{PREFIXES}{nodes}:odd {property} 'Check this' .")).len()
    };
    assert_eq!([":review", "skos:editorialNote"].map(with), [1, 0]);
}

#[test]
fn codes_that_look_like_huge_numbers_are_not_equal() {
    let code = |n| match n {
        3 => "112E700".into(),
        8 => "615E498".into(),
        5 | 9 => format!("{n}E-999"),
        n => (1_000_000 + n * 7919).to_string(),
    };
    let text = format!("code,name\n{}", lines(600, |n| format!("{},{}", code(n), word(n))));
    let scratch = Scratch::with(&[("t.csv", &text)]);
    let profile = json("profile", scratch.path("t.csv"), &["--find=ucc"]);
    assert!(
        items(&profile, "keys").iter().any(|it| it["properties"] == serde_json::json!(["code"]))
    );
}

#[test]
fn a_longer_time_is_of_the_same_format() {
    let with = |odd: &str| {
        let time = |n| if n == 7 { odd.into() } else { format!("{}:{:02}", n % 5, n * 7 % 60) };
        let text = lines(400, |n| format!(":b{n} :clock '{}' .", time(n)));
        of_kind("stray-format", &text).len()
    };
    assert_eq!(["3.15", "15:00"].map(with), [1, 0]);
}

#[test]
fn a_loop_that_a_reasoner_gives_owl_is_no_fault() {
    let with = |class| of_kind("self-loop", &format!("{class} rdfs:subClassOf {class} .")).len();
    assert_eq!([":Animal", "owl:Nothing"].map(with), [1, 0]);
}
