//! `rdfq check`, rule files, and their exports.

use crate::support::{SAMPLE, Scratch, corpus, error, items, json, outcome, rdfq};
use rdfq::dc::{Check, Rules};
use rdfq::{Graph, Term};
use std::collections::BTreeSet;

const TABLE: &str = "zip,city,opened\n035233,Birmingham,1990\n035233,Birmingham,2001\n035233,Brimingham,2030\n099501,,1950\n";

#[test]
fn violations_are_counted_and_set_the_exit_status() {
    let scratch = Scratch::new();
    let table = scratch.file("shops.csv", TABLE);
    let rules = scratch.file(
        "rules.dc",
        "DENY a.zip = b.zip AND a.city != b.city\nt1&GT(t1.opened,\"2026\")\nDENY a.city ABSENT",
    );
    let document = json("check", &table, &["--rules", &rules]);
    let counted: Vec<_> = items(&document, "rules")
        .iter()
        .map(|rule| format!("{} {}", rule["violations"], rule["exceptions"]))
        .collect();
    assert_eq!(counted, ["4 [3]", "1 [3]", "1 [4]"]);
    rdfq().args(["check", &table, "--rules", &rules]).assert().code(1);
    rdfq().args(["check", &table, "--rules", &rules, "--time-limit", "0.000001"]).assert().code(3);
    rdfq()
        .args(["check", &table, "--rules", &scratch.file("holds.dc", "DENY a.opened < 1900")])
        .assert()
        .code(0);
}

#[test]
fn a_faulty_rule_file_is_refused_with_its_place() {
    let scratch = Scratch::new();
    for (text, message) in [
        (
            "\nDENY a.regoin = b.region",
            "rules.dc:2:8: the data has no property regoin; the nearest is region",
        ),
        ("DENY a.region = b.region OR a.code = b.code", "rules.dc:1:26: expected AND"),
        ("DENY a.region = \"Caribbean", "rules.dc:1:17: this \" is never closed"),
        ("DENY a.region = Caribbean", "write a.Caribbean for a property"),
        ("DENY a.region = \"N/A\"", "test with ABSENT"),
        ("DENY a.region < b.region", "region> is text, and < holds only of numbers and dates"),
        ("DENY a.joinedUN > \"many\"", "\"many\" is text"),
        ("VERSION 3", "reads up to version 2"),
        ("# nothing", "there are no rules in it"),
    ] {
        let printed = error(&["check", SAMPLE, "--rules", &scratch.file("rules.dc", text)]);
        assert!(printed.contains(message), "{printed}");
    }
}

#[test]
fn a_column_that_is_empty_this_month_is_still_a_column() {
    let folder = Scratch::with(&[
        ("feb.csv", &format!("zip,city\n{}", "3011,\n".repeat(11))),
        ("rules.dc", "DENY a.zip = b.zip AND a.city != b.city\nDENY a.city ABSENT"),
    ]);
    let (status, text, _) = outcome(&mut folder.rdfq("check feb.csv --rules rules.dc"));
    assert!(status == 1 && text.contains("broken by 11 of 11"), "{text}");
    assert!(text.contains("row 5 has") && !text.contains("row 10 has"), "{text}");
    for command in ["repair", "audit"] {
        let (status, _, message) =
            outcome(&mut folder.rdfq(&format!("{command} feb.csv --rules rules.dc")));
        assert!(status < 2, "{message}");
    }
    let graph = rdfq::io::load(folder.path("feb.csv")).unwrap();
    let rules = Rules::parse("rules.dc", &folder.read("rules.dc"), &graph).unwrap();
    let printed = rules.iter().flat_map(|rule| rule.predicates()).map(ToString::to_string);
    assert_eq!(Vec::from_iter(printed), ["a.zip = b.zip", "a.city != b.city", "a.city absent"]);
}

const EVERY_FORM: &str = r#"PREFIX ex: <http://example.org/>
    RULE dependency DENY a.ex:zip = b.ex:zip AND a.ex:city != b.ex:city
    WITHIN ex:city DENY a.ex:size = b.ex:size AND a.ex:built < b.ex:built
    DENY a.ex:zip = b.ex:zip AND a.ex:size <= b.ex:size AND a.ex:built != b.ex:built
    DENY a.ex:built > a.ex:closed
    DENY a.ex:near/ex:built >= a.ex:built AND a.ex:city != "C1"
    DENY a.^ex:near PRESENT AND a.ex:zip ABSENT
    DENY a.ex:city = "C\"2\\u0041" AND a.ex:size > 1.5
    DENY a.ex:closed ABSENT"#;

fn random_places(random: &mut fastrand::Rng) -> String {
    let dates = ["1950", "1951", "1950-06", "1950-06-01", "1950-06-02", "1952-01-01"];
    let mut turtle =
        "PREFIX ex: <http://example.org/> PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>\n"
            .to_owned();
    for place in 0..14 {
        for property in ["zip", "city", "size", "built", "closed", "near"] {
            for _ in 0..[0, 1, 1, 1, 2][random.usize(..5)] {
                let value = match property {
                    "zip" => ["'Z1'", "'Z2'", "'Z3'", "' n/a'"][random.usize(..4)].to_owned(),
                    "city" => {
                        ["'C1'", r#"'C"2\\\u00750041'"#, "'C3'"][random.usize(..3)].to_owned()
                    }
                    "size" => ["1", "1.0", "2", "2.5e0", "'big'"][random.usize(..5)].to_owned(),
                    "near" => format!("ex:place{}", random.u8(..16)),
                    _ => {
                        let date = dates[random.usize(..dates.len())];
                        format!(
                            "'{date}'^^xsd:{}",
                            ["gYear", "gYearMonth", "date"][date.matches('-').count()]
                        )
                    }
                };
                turtle += &format!("ex:place{place} ex:{property} {value} .\n");
            }
        }
    }
    turtle
}

#[test]
fn mangled_rule_files_never_panic() {
    let mut random = fastrand::Rng::with_seed(3);
    let graph = Graph::from_turtle(&random_places(&mut random)).unwrap();
    let whole: Vec<char> =
        format!("{EVERY_FORM}\nt1&t2&EQ(t1.zip,t2.zip)&IQ(t1.city,\"c1\")").chars().collect();
    let mut accepted = 0;
    for _ in 0..3000 {
        let mut text = whole.clone();
        let at = random.usize(..text.len() - 3);
        text.splice(
            at..at + random.usize(..3),
            random.choice(['"', '<', '\\', '^', '/', '#', 'é', '\n', '&', ':', 'b']),
        );
        if let Ok(rules) = Rules::parse("rules.dc", &String::from_iter(text), &graph) {
            accepted += usize::from(Check::new().run(&graph, &rules).is_ok());
        }
    }
    assert!((1..3000).contains(&accepted));
}

/// Lines of a rule's number, `a` and `b`.
fn violations(graph: &Graph, rules: &Rules) -> BTreeSet<String> {
    let report = Check::new().run(graph, rules).unwrap();
    let mut lines = BTreeSet::new();
    for (number, rule) in (1..).zip(report.rules()) {
        let line = |a: Term, b: &str| format!("{number} {} {b}", a.text());
        match rule.rule().is_about_pairs() {
            true => lines.extend(rule.pairs().map(|(a, b)| line(a, b.text()))),
            false => lines.extend(rule.entities().into_iter().map(|a| line(a, "-"))),
        }
    }
    lines
}

fn python(script: &str, arguments: [&str; 2]) -> BTreeSet<String> {
    let output =
        std::process::Command::new("python").args(["-c", script]).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().lines().map(str::to_owned).collect()
}

const IN_OXIGRAPH: &str = "import pyoxigraph, sys
store = pyoxigraph.Store()
store.load(path=sys.argv[1])
for row in store.query(open(sys.argv[2]).read()):
    print(row['rule'].value, row['a'].value, row['b'].value if row['b'] else '-')";

const IN_PYSHACL: &str = "import pyshacl, sys
from rdflib import SH
_, report, _ = pyshacl.validate(sys.argv[1], shacl_graph=sys.argv[2])
for result, shape in report.subject_objects(SH.sourceShape):
    a, b = report.value(result, SH.focusNode), report.value(result, SH.value)
    print(shape.rsplit(':')[-1], a, '-' if b in (a, None) else b)";

#[test]
#[ignore = "needs Oxigraph and pySHACL"]
fn exported_rules_find_the_same_violations_elsewhere() {
    let scratch = Scratch::new();
    let mut broken_rules = BTreeSet::new();
    for seed in 0..8 {
        let turtle = random_places(&mut fastrand::Rng::with_seed(seed));
        let (graph, data) =
            (Graph::from_turtle(&turtle).unwrap(), scratch.file("data.ttl", &turtle));
        let rules = Rules::parse("rules.dc", EVERY_FORM, &graph).unwrap();
        let ours = violations(&graph, &rules);
        broken_rules.extend(ours.iter().map(|line| line[..1].to_owned()));
        assert_eq!(
            python(IN_OXIGRAPH, [&data, &scratch.file("rules.rq", rules.to_sparql().unwrap())]),
            ours,
            "{turtle}"
        );
        let mut lines = turtle.lines();
        let prefixes = lines.next().unwrap();
        let graphs = ["", "ex:g", "ex:h"].into_iter().cycle();
        let spread: String =
            lines.zip(graphs).map(|(line, name)| format!("{name} {{ {line} }}\n")).collect();
        let spread = scratch.file("data.trig", format!("{prefixes}\n{spread}"));
        let query = scratch.file("rules.rq", rules.to_sparql().unwrap());
        assert_eq!(python(IN_OXIGRAPH, [&spread, &query]), ours, "{turtle}");
        if seed < 2 {
            assert_eq!(
                python(IN_PYSHACL, [&data, &scratch.file("shapes.ttl", rules.to_shacl().unwrap())]),
                ours
            );
        }
    }
    assert_eq!(broken_rules.len(), 8);
}

#[test]
#[ignore = "needs Oxigraph"]
fn an_exported_key_joins_values_that_are_spelt_differently() {
    let turtle = "PREFIX : <t:> PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
        :a :k 0 . :b :k -0.0e0 . :c :k 1.50 . :d :k '1.5'^^xsd:float . :e :k 'x' . :f :k 'x' .
        :g :k '2020-01-01T23:00:00Z'^^xsd:dateTime . :h :k '2020-01-02T01:00:00+02:00'^^xsd:dateTime .
        :i :k '2020-01-02'^^xsd:date . :j :k '2020-01-02'^^xsd:date . :l :k '2020'^^xsd:gYear .
        :m :k 9007199254740992 . :n :k 9007199254740993 .";
    let graph = Graph::from_turtle(turtle).unwrap();
    let rules = Rules::parse("rules.dc", "DENY a.k = b.k", &graph).unwrap();
    let (ours, scratch) = (violations(&graph, &rules), Scratch::new());
    let files =
        [scratch.file("data.ttl", turtle), scratch.file("rules.rq", rules.to_sparql().unwrap())];
    assert_eq!(python(IN_OXIGRAPH, [&files[0], &files[1]]), ours);
    assert_eq!(ours.len(), 10);
}

#[cfg(feature = "sparql")]
#[test]
fn exported_shapes_find_the_same_violations_here() {
    use rdfq::shacl::{Shapes, ValidationResult, Validator};
    for seed in 0..4 {
        let graph =
            Graph::from_turtle(&random_places(&mut fastrand::Rng::with_seed(seed))).unwrap();
        let rules = Rules::parse("rules.dc", EVERY_FORM, &graph).unwrap();
        let shapes = Shapes::from_graph(&Graph::from_turtle(&rules.to_shacl().unwrap()).unwrap());
        let report = Validator::new(&shapes.unwrap()).run(&graph).unwrap();
        let line = |result: &ValidationResult| {
            let (a, number) = (result.entity(), result.shape().text().rsplit(':').next().unwrap());
            format!(
                "{number} {} {}",
                a.text(),
                result.value().filter(|&b| b != a).map_or("-", Term::text)
            )
        };
        assert_eq!(
            BTreeSet::from_iter(report.results().iter().map(line)),
            violations(&graph, &rules)
        );
    }
}

#[cfg(feature = "sparql")]
#[test]
#[ignore = "needs Oxigraph"]
fn a_context_may_be_a_query() {
    let turtle = random_places(&mut fastrand::Rng::with_seed(1));
    let graph = Graph::from_turtle(&turtle).unwrap();
    let denial = "DENY a.ex:zip = b.ex:zip AND a.ex:city != b.ex:city";
    let context =
        r#"PREFIX ex: <http://example.org/> WITHIN SPARQL "SELECT ?s WHERE { ?s ex:near ?other }""#;
    let parsed = |text: String| Rules::parse("rules.dc", &text, &graph).unwrap();
    let rules = parsed(format!("{context} {denial}"));
    let ours = violations(&graph, &rules);
    assert!(!ours.is_empty());
    assert_eq!(ours, violations(&graph, &parsed(format!("WITHIN ex:near {denial}"))));
    let scratch = Scratch::new();
    assert_eq!(
        python(
            IN_OXIGRAPH,
            [
                &scratch.file("data.ttl", &turtle),
                &scratch.file("rules.rq", rules.to_sparql().unwrap())
            ]
        ),
        ours
    );
}

#[test]
#[ignore = "needs the corpus"]
fn a_written_rule_finds_works_made_before_their_maker_was_born() {
    let scratch = Scratch::new();
    let rules = scratch.file(
        "rules.dc",
        "DENY a.P108i_was_produced_by/P4_has_time-span/P82b_end_of_the_end
            < a.P108i_was_produced_by/P14_carried_out_by/P92i_was_brought_into_existence_by/P4_has_time-span/P82a_begin_of_the_begin",
    );
    let document = json("check", corpus("graphs/npg-smithsonian.nt"), &["--rules", &rules]);
    assert_eq!(document["rules"][0]["violations"], 9);
}
