//! The W3C's test suite, driven by its manifests.

use rdfq_core::{Graph, Term, TermKind};
use rdfq_shacl::{Shapes, Validator};

const MF: &str = "http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#";
const SHT: &str = "http://www.w3.org/ns/shacl-test#";
const SH: &str = "http://www.w3.org/ns/shacl#";
const ROOT: &str = "http://suite.example/";

fn load(file: &Term) -> Graph {
    let corpus = std::env::var("RDFQ_CORPUS").unwrap();
    let path = format!("{corpus}/w3c-shacl/tests/{}", &file.text()[ROOT.len()..]);
    Graph::from_turtle(&format!("@base {file} .\n{}", std::fs::read_to_string(path).unwrap()))
        .unwrap()
}

fn all(graph: &Graph, node: &Term, namespace: &str, name: &str) -> Vec<Term> {
    graph.objects(node, &Term::iri(&format!("{namespace}{name}"))).collect()
}

/// All that is said of a node, as a sorted tree. Blank nodes of the inputs stay labels.
fn tree(graph: &Graph, node: &Term, messages: &[Term]) -> String {
    let mut lines = Vec::new();
    for property in graph.properties() {
        let name = property.text().strip_prefix(SH).unwrap_or("");
        for value in graph.objects(node, &property) {
            let is_input =
                ["focusNode", "value", "sourceShape", "sourceConstraint"].contains(&name);
            // The suite compares only the messages that it expects.
            if name == "resultMessage" && !messages.contains(&value) {
                continue;
            } else if value.kind() == TermKind::Blank && !is_input {
                lines.push(format!("{property} [{}]", tree(graph, &value, messages)));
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
    let outcome = Shapes::from_graph(&shapes).and_then(|shapes| Validator::new(&shapes).run(&data));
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
    let found = tree(&ours, root.unwrap().subject(), &messages);
    let expected = tree(manifest, expected, &messages);
    if found == expected { Ok(()) } else { Err(format!("{test}:\n{found}\nexpected:\n{expected}")) }
}

#[test]
#[ignore = "needs the corpus"]
fn every_report_is_the_expected_one() {
    let (mut files, mut outcomes) = (vec![Term::iri(&format!("{ROOT}manifest.ttl"))], Vec::new());
    while let Some(file) = files.pop() {
        let manifest = load(&file);
        files.extend(all(&manifest, &file, MF, "include"));
        for entry in manifest.triples().filter(|t| t.property().text() == format!("{MF}result")) {
            outcomes.push(run(&manifest, entry.subject(), entry.object()));
        }
    }
    let failures: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.clone().err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    assert_eq!(outcomes.len(), 120);
}
