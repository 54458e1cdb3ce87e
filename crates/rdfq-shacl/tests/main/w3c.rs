//! The W3C's test suites, and TopQuadrant's for the advanced features.

use rdfq_core::{Graph, Term, TermKind, Triple};
use rdfq_shacl::{Imports, Shapes, Validator, internal::inferred};
use std::collections::BTreeSet;

const MF: &str = "http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#";
const SHT: &str = "http://www.w3.org/ns/shacl-test#";
const SH: &str = "http://www.w3.org/ns/shacl#";
const DASH: &str = "http://datashapes.org/dash#";
const RDF: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
const ROOT: &str = "http://suite.example/";

fn corpus() -> String {
    std::env::var("RDFQ_CORPUS").unwrap()
}

fn text_of(file: &Term) -> String {
    std::fs::read_to_string(format!("{}/{}", corpus(), &file.text()[ROOT.len()..])).unwrap()
}

fn load(file: &Term) -> Graph {
    Graph::from_turtle(&format!("@base {file} .\n{}", text_of(file))).unwrap()
}

fn files_in(folder: &str) -> Vec<Term> {
    let entries = std::fs::read_dir(format!("{}/{folder}", corpus())).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let files = names.filter(|name| name.ends_with(".ttl") && name != "manifest.ttl");
    files.map(|name| Term::iri(&format!("{ROOT}{folder}/{name}"))).collect()
}

/// Each subject and object of a property.
fn pairs(graph: &Graph, namespace: &str, name: &str) -> Vec<(Term, Term)> {
    let triples = graph.triples().filter(|it| it.property().text() == format!("{namespace}{name}"));
    triples.map(|it| (it.subject().clone(), it.object().clone())).collect()
}

fn all(graph: &Graph, node: &Term, namespace: &str, name: &str) -> Vec<Term> {
    graph.objects(node, &Term::iri(&format!("{namespace}{name}"))).collect()
}

/// All that is said of a node, as a sorted tree. Blank nodes of the inputs stay labels.
fn tree(graph: &Graph, node: &Term, messages: &[Term], has_details: bool) -> String {
    let mut lines = Vec::new();
    for property in graph.properties() {
        let name = property.text().strip_prefix(SH).unwrap_or("");
        for value in graph.objects(node, &property) {
            let is_input =
                ["focusNode", "value", "sourceShape", "sourceConstraint"].contains(&name);
            // The suite compares only the messages and the details that it expects.
            if name == "resultMessage" && !messages.contains(&value)
                || name == "detail" && !has_details
                || property.text().ends_with("#comment")
            {
                continue;
            } else if value.kind() == TermKind::Blank && !is_input {
                lines.push(format!("{property} [{}]", tree(graph, &value, messages, has_details)));
            } else {
                lines.push(format!("{property} {value}"));
            }
        }
    }
    lines.sort();
    lines.join("\n")
}

fn run(manifest: &Graph, test: &Term, expected: &Term) -> Result<(), String> {
    let action = &all(manifest, test, MF, "action")[0];
    let [data, shapes] =
        ["dataGraph", "shapesGraph"].map(|p| load(&all(manifest, action, SHT, p)[0]));
    compare([&data, &shapes], manifest, test, expected)
}

fn compare(
    [data, shapes]: [&Graph; 2],
    manifest: &Graph,
    test: &Term,
    expected: &Term,
) -> Result<(), String> {
    let outcome = Shapes::from_graph(shapes).and_then(|shapes| Validator::new(&shapes).run(data));
    let report = match (outcome, expected.text() == format!("{SHT}Failure")) {
        (Err(_), true) => return Ok(()),
        (Ok(report), false) => report,
        (outcome, _) => return Err(format!("{test}: {outcome:?}")),
    };
    let mut turtle = Vec::new();
    report.write_turtle(&mut turtle).unwrap();
    let ours = Graph::from_turtle(str::from_utf8(&turtle).unwrap()).unwrap();
    assert!(ours.triples().eq(report.to_graph().triples()), "{test}");
    let root = ours.triples().find(|triple| triple.property().text() == format!("{SH}conforms"));
    let results = all(manifest, expected, SH, "result");
    let messages: Vec<_> =
        results.iter().flat_map(|r| all(manifest, r, SH, "resultMessage")).collect();
    let has_details = !pairs(manifest, SH, "detail").is_empty();
    let root = root.ok_or(format!("{test}: {report:?}"))?;
    let found = tree(&ours, root.subject(), &messages, has_details);
    let expected = tree(manifest, expected, &messages, has_details);
    if found == expected { Ok(()) } else { Err(format!("{test}:\n{found}\nexpected:\n{expected}")) }
}

fn assert_all_pass(outcomes: &[Result<(), String>], total: usize) {
    let failures: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.clone().err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    assert_eq!(outcomes.len(), total);
}

fn run_manifests(mut files: Vec<Term>) -> Vec<Result<(), String>> {
    let mut outcomes = Vec::new();
    while let Some(file) = files.pop() {
        let manifest = load(&file);
        files.extend(all(&manifest, &file, MF, "include"));
        let tests = pairs(&manifest, MF, "result");
        outcomes.extend(tests.iter().map(|(test, expected)| run(&manifest, test, expected)));
    }
    outcomes
}

#[test]
#[ignore = "needs the corpus"]
fn every_report_is_the_expected_one() {
    let manifest = Term::iri(&format!("{ROOT}w3c-shacl/tests/manifest.ttl"));
    assert_all_pass(&run_manifests(vec![manifest]), 120);
}

#[cfg(feature = "rdf-12")]
#[test]
#[ignore = "needs the corpus"]
fn every_report_of_the_1_2_sample_is_the_expected_one() {
    assert_all_pass(&run_manifests(files_in("w3c-shacl-1.2-sample")), 30);
}

fn expect_inferences(graph: &Graph, test: &Term) -> Result<(), String> {
    let statement = |node: &Term| {
        let [s, p, o] =
            ["subject", "predicate", "object"].map(|it| all(graph, node, RDF, it).remove(0));
        Triple::new(s, p, o)
    };
    let expected: BTreeSet<_> =
        all(graph, test, DASH, "expectedResult").iter().map(statement).collect();
    let validator = Validator::new(&Shapes::from_graph(graph).unwrap()).with_rules(true);
    let found = inferred(&validator, graph).map(BTreeSet::from_iter);
    if found == Ok(expected) { Ok(()) } else { Err(format!("{test}: {found:?}")) }
}

/// The call is made by a rule, whose one triple has its value.
fn expect_value(file: &Term, graph: &Graph, test: &Term) -> Result<(), String> {
    let call = all(graph, test, DASH, "expression").remove(0);
    let query = format!("CONSTRUCT {{ $this <t:is> ?v }} {{ BIND({} AS ?v) }}", call.text());
    let rule =
        format!("[] sh:targetNode <t:a> ; sh:rule [ sh:construct {} ] .", Term::string(&query));
    let graph = Graph::from_turtle(&format!("@base {file} .\n{}\n{rule}", text_of(file))).unwrap();
    let validator = Validator::new(&Shapes::from_graph(&graph).unwrap()).with_rules(true);
    let found =
        inferred(&validator, &graph).map(|all| all.iter().map(|it| it.object().clone()).collect());
    if found == Ok(all(&graph, test, DASH, "expectedResult")) {
        Ok(())
    } else {
        Err(format!("{test}: {found:?}"))
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_advanced_features_give_what_is_expected() {
    let folders = ["expression", "function", "rules/sparql", "rules/triple", "target"];
    let files: Vec<_> = folders.iter().flat_map(|it| files_in(&format!("shacl-af/{it}"))).collect();
    let imports: Imports = files.iter().map(load).collect();
    let mut outcomes = Vec::new();
    for file in &files {
        let graph = imports.resolve(&[load(file)]);
        for (test, class) in pairs(&graph, RDF, "type") {
            outcomes.push(match class.text().strip_prefix(DASH) {
                Some("GraphValidationTestCase") => {
                    let expected = all(&graph, &test, DASH, "expectedResult").remove(0);
                    compare([&graph; 2], &graph, &test, &expected)
                }
                Some("InferencingTestCase") => expect_inferences(&graph, &test),
                Some("FunctionTestCase") => expect_value(file, &graph, &test),
                _ => continue,
            });
        }
    }
    assert_all_pass(&outcomes, 11);
}
