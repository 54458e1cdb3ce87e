//! The checks that rest on what vocabularies state.

mod cubes;
mod naive;
mod owl;
mod skos;
mod terms;

use rdfq_check::{Finding, Graph};
use rdfq_lint::Lint;

const PREFIXES: &str = "
    @prefix : <http://example.org/> .
    @prefix foaf: <http://xmlns.com/foaf/0.1/> .
    @prefix owl: <http://www.w3.org/2002/07/owl#> .
    @prefix qb: <http://purl.org/linked-data/cube#> .
    @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
    @prefix schema: <https://schema.org/> .
    @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
    @prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
    @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
";

fn graph(turtle: &str) -> Graph {
    Graph::from_turtle(&format!("{PREFIXES}{turtle}")).unwrap()
}

fn findings_of(lint: Lint, turtle: &str) -> Vec<Finding> {
    let report = lint.without(rdfq_lint::Check::DanglingLink).run(&graph(turtle)).unwrap();
    report.findings().iter().cloned().collect()
}

fn findings(turtle: &str) -> Vec<Finding> {
    findings_of(Lint::new(), turtle)
}

fn kinds(findings: &[Finding]) -> Vec<&str> {
    let mut kinds: Vec<_> = findings.iter().map(Finding::kind).collect();
    kinds.sort_unstable();
    kinds
}

/// `sound` has no fault, and with `added` just one, of this kind, which is returned.
#[track_caller]
fn only(kind: &str, sound: &str, added: &str) -> Finding {
    assert_eq!(kinds(&findings(sound)), [""; 0], "{sound}");
    let mut found = findings(&format!("{sound} {added}"));
    assert_eq!(kinds(&found), [kind], "{added}");
    assert_eq!(found[0].severity(), kind.parse::<rdfq_lint::Check>().unwrap().severity());
    found.remove(0)
}

fn each(count: usize, statement: impl Fn(usize) -> String) -> String {
    (0..count).map(statement).collect()
}
