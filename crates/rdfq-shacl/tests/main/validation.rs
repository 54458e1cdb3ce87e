//! What users of other validators complain of.

use crate::{graph, lines, validator};
use rdfq_core::{Control, Error, Graph, Term, Triple, Verdict};
use rdfq_shacl::{Severity, Shapes};
use std::ops::ControlFlow;
use std::time::Duration;

const RECURSIVE: &str = ":S sh:targetSubjectsOf :next ;
    sh:property [ sh:path :next ; sh:node :S ] , [ sh:path :bad ; sh:maxCount 0 ] .";

#[test]
#[ignore = "takes several seconds"]
fn recursion_follows_a_chain_of_a_million_nodes() {
    const LENGTH: usize = 1_000_000;
    let node = |n: usize| Term::iri(&format!("n:{n}"));
    let [next, bad] = ["next", "bad"].map(|p| Term::iri(&format!("http://example.org/{p}")));
    let links = (0..LENGTH).map(|n| Triple::new(node(n), next.clone(), node(n + 1)));
    let chain: Graph = links.chain([Triple::new(node(LENGTH - 10), bad, node(0))]).collect();
    let mut failing = 0;
    let count = |_| {
        failing += 1;
        ControlFlow::Continue(())
    };
    assert!(validator(RECURSIVE).stream(&chain, count).unwrap().incomplete().is_none());
    assert_eq!(failing, LENGTH - 9);
}

#[test]
fn recursion_equals_striking_out_nodes_until_none_fails() {
    let validator = validator(
        ":S sh:targetSubjectsOf :next ; sh:path :next ; sh:qualifiedValueShape :S ; sh:qualifiedMinCount 2 .",
    );
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..300 {
        let links: std::collections::BTreeSet<_> =
            (0..20).map(|_| (random.u8(..8), random.u8(..8))).collect();
        let mut good: Vec<u8> = (0..8).collect();
        for _ in 0..8 {
            let known = good.clone();
            good.retain(|&a| known.iter().filter(|&&b| links.contains(&(a, b))).count() >= 2);
        }
        let data: String = links.iter().map(|(a, b)| format!(":{a} :next :{b} .")).collect();
        let report = validator.run(&graph(&data)).unwrap();
        let found: Vec<_> = report.results().iter().map(|r| r.entity().text().to_owned()).collect();
        let bad = (0..8).filter(|a| !good.contains(a) && links.iter().any(|link| link.0 == *a));
        assert_eq!(found, bad.map(|a| format!("http://example.org/{a}")).collect::<Vec<_>>());
    }
}

#[test]
fn a_pattern_that_backtracks_is_cut_off_and_the_verdict_is_unknown() {
    let data = graph(&format!(":a :p '{}!' .", "a".repeat(60)));
    let run = |pattern| {
        validator(&format!(":S sh:targetObjectsOf :p ; sh:pattern '{pattern}' ."))
            .run(&data)
            .unwrap()
    };
    assert_eq!(run("^(a+)+$").verdict(), Verdict::Violates);
    let report = run(r"^(a+)+\\1$");
    assert_eq!(report.verdict(), Verdict::Unknown);
    assert!(report.incomplete().unwrap().to_string().contains("backtracks too much"));
}

#[test]
fn a_wrong_prefix_is_named() {
    let report =
        validator(":S sh:targetClass <https://example.org/C> .").run(&graph(":a a :C .")).unwrap();
    assert_eq!(report.focus_counts().next().unwrap().1, 0);
    assert!(report.warnings()[0].ends_with("where the data has <http://example.org/C>"));
}

#[test]
fn datatypes_have_their_whole_lexical_space_and_no_more() {
    let shapes = ":S sh:targetNode :a ; sh:property [ sh:path :d ; sh:datatype xsd:date ] ,
        [ sh:path :n ; sh:datatype xsd:integer ; sh:minExclusive 100000000000000000000000000000 ] .";
    let data = ":a :d '2023-02-30'^^xsd:date, '12023-01-01'^^xsd:date ; :n 100000000000000000000000000001 .";
    let report = validator(shapes).run(&graph(data)).unwrap();
    assert_eq!(lines(&report), [r#":a: d "2023-02-30"^^xsd:date is not a valid xsd:date"#]);
}

#[test]
fn subclasses_come_from_the_data_and_the_ontology_at_any_depth() {
    let validator = validator(":S sh:targetClass :C ; sh:nodeKind sh:Literal .");
    let data = graph(":a a :A . :A rdfs:subClassOf :B .");
    assert_eq!(validator.run(&data).unwrap().verdict(), Verdict::Conforms);
    let validator =
        validator.with_ontology(&graph(":B rdfs:subClassOf :C . :C rdfs:subClassOf :B ."));
    assert_eq!(lines(&validator.run(&data).unwrap()), [":a: it is not a literal"]);
}

#[test]
fn every_fault_of_the_shapes_is_listed_and_can_be_skipped() {
    let shapes = graph(
        ":A sh:targetNode :a ; sh:path :p ; sh:minCount 'one' ; sh:pattern '(' ; sh:maxCount 0 .
         :B sh:targetNode :a ; sh:not :B . :C sh:targetNode :b ; sh:not :A ; sh:minCounts 1 .
         :D sh:targetNode :a ; sh:path _:loop . _:loop sh:inversePath _:loop .
         :O <http://www.w3.org/2002/07/owl#imports> :elsewhere .",
    );
    let error = Shapes::from_graph(&shapes).unwrap_err().to_string();
    for part in ["4 faults", "whole number", "pattern", "through negation", "contains itself"] {
        assert!(error.contains(part), "{error}");
    }
    let rest = Shapes::from_graph_skipping_invalid(&shapes);
    let warnings = rest.warnings().join("\n");
    assert!(warnings.contains("sh:minCounts") && warnings.contains("elsewhere> is not imported"));
    let report = rdfq_shacl::Validator::new(&rest).run(&graph(":a :p 1 .")).unwrap();
    assert_eq!(lines(&report), [":a: p has 1 value (1), but may have at most 0"]);
}

#[test]
fn shapes_nested_too_deep_are_refused() {
    let nested: String =
        (0..5000).map(|n| format!(":S{n} a sh:NodeShape ; sh:node :S{} .", n + 1)).collect();
    assert!(Shapes::from_graph(&graph(&nested)).unwrap_err().to_string().contains("100 deep"));
}

#[test]
fn each_failed_alternative_gets_a_reason() {
    let shapes = ":S sh:targetNode :a ; sh:severity sh:Warning ; sh:path :p ;
        sh:or ( [ sh:class :C ] [ sh:datatype xsd:date ] ) .";
    let report = validator(shapes).run(&graph(":a :p 7 .")).unwrap();
    let reasons = "(1) it is not an instance of C; (2) it is not a valid xsd:date";
    assert_eq!(lines(&report), [format!(":a: p 7 fits no alternative: {reasons}")]);
    assert_eq!(report.verdict_at(Severity::Warning), Verdict::Violates);
    assert_eq!(report.verdict_at(Severity::Violation), Verdict::Conforms);
}

#[test]
fn a_run_can_be_narrowed_stopped_or_cancelled() {
    let validator = validator(":S sh:targetClass :C ; sh:nodeKind sh:Literal .");
    let data = graph(":a a :C . :b a :C .");
    let chosen = ["b", "typo"].map(|name| Term::iri(&format!("http://example.org/{name}")));
    let report = validator.run_on(&data, &chosen).unwrap();
    assert_eq!(lines(&report), [":b: it is not a literal"]);
    assert!(report.warnings()[0].contains("typo"));

    let stopped = validator.stream(&data, |_| ControlFlow::Break(())).unwrap();
    assert!(stopped.verdict() == Verdict::Violates && stopped.incomplete().is_some());
    let control = Control::new().with_time_limit(Duration::ZERO);
    let validator = validator.with_control(control.clone());
    assert_eq!(validator.run(&data).unwrap().verdict(), Verdict::Unknown);
    control.cancel();
    assert!(matches!(validator.run(&data), Err(Error::Cancelled)));
}

#[test]
fn a_sparql_constraint_is_run_or_the_verdict_is_unknown() {
    let shapes = ":S sh:targetNode :a ; sh:sparql [ sh:message 'odd {?value}' ;
        sh:select 'SELECT $this ?value { $this :p ?value }' ] .";
    let report = validator(shapes).run(&graph(":a :p 7 .")).unwrap();
    if cfg!(feature = "sparql") {
        assert_eq!(lines(&report), [":a: odd 7"]);
    } else {
        assert_eq!(report.verdict(), Verdict::Unknown);
    }
}

#[test]
fn shapes_written_as_turtle_read_back_the_same() {
    let source = graph(RECURSIVE);
    let mut turtle = Vec::new();
    Shapes::from_graph(&source).unwrap().write_turtle(&mut turtle).unwrap();
    assert!(
        Graph::from_turtle(str::from_utf8(&turtle).unwrap())
            .unwrap()
            .triples()
            .eq(source.triples())
    );
}

#[test]
fn a_property_shape_that_contains_itself_reports_each_fault_once() {
    let validator =
        validator(":S sh:targetNode :a ; sh:path :next ; sh:maxCount 1 ; sh:property :S .");
    let report = validator
        .run(&graph(":a :next :b, :c . :b :next :a . :c :next :d . :d :next 1, 2 ."))
        .unwrap();
    let entities: Vec<_> = lines(&report).iter().map(|line| line[..2].to_owned()).collect();
    assert_eq!(entities, [":a", ":d"]);
}

#[test]
fn times_are_ordered_within_one_datatype() {
    let validator = validator(":S sh:targetSubjectsOf :p ; sh:path :p ; sh:lessThan :q .");
    let data = ":a :p '-0044'^^xsd:gYear ; :q '2024'^^xsd:gYear .
        :b :p '2023-02'^^xsd:gYearMonth ; :q '2023-03'^^xsd:gYearMonth .
        :c :p '2023-02-01'^^xsd:date ; :q '2023-03'^^xsd:gYearMonth .";
    assert_eq!(
        lines(&validator.run(&graph(data)).unwrap()),
        [":c: p 2023-02-01 is not before q (2023-03)"]
    );
}
