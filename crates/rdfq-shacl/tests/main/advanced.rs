//! Queries as published shapes write them, and SHACL's advanced features.

use crate::{graph, lines, validator};
use rdfq_core::{Graph, Term, Triple, Verdict, overlay::Overlay};
use rdfq_shacl::{Imports, Shapes, Validator, internal::inferred};

const BOATS: &str = ":a a :Boat ; :mast 3, 9, 12 . :b a :Boat ; :mast 2 .";

fn selecting(query: &str) -> String {
    format!(
        ":S sh:targetClass :Boat ; sh:sparql [ sh:message '{{?n}}' ; sh:select '''{query}''' ] ."
    )
}

#[test]
fn the_focus_node_is_bound_in_groups_and_subqueries() {
    for query in [
        "SELECT $this (COUNT(*) AS ?n) { $this :mast ?m } HAVING (COUNT(*) > 1)",
        "SELECT $this ?n { { SELECT (COUNT(*) AS ?n) { $this :mast ?m } } FILTER(?n > 1) }",
        "SELECT $this ?n { { SELECT $this (MIN(?m) AS ?n) { $this :mast ?m } } FILTER(?n > 2) }",
        "SELECT $this ?n { $this :mast ?n MINUS { VALUES ?n { 2 9 12 } } }",
    ] {
        let report = validator(&selecting(query)).run(&graph(BOATS)).unwrap();
        assert_eq!(lines(&report), [":a: 3"], "{query}");
    }
}

#[test]
fn a_syntax_error_names_its_shape_and_place_in_one_line() {
    let error = Shapes::from_graph(&graph(&selecting("SELECT $this {\n $this :mast ?m ?n }")));
    let error = error.unwrap_err().to_string();
    let last = error.lines().nth(1).unwrap();
    assert!(last.contains(":S: invalid query: a syntax error at line 2, column "), "{error}");
    assert_eq!(error.lines().count(), 2);
}

#[test]
fn a_query_keeps_the_prefixes_of_its_own_file() {
    let first = Graph::from_turtle("PREFIX : <urn:other:> :x :y :z .").unwrap();
    let second = graph(&selecting("SELECT $this ?n { $this :mast 2, ?n }"));
    let shapes = Shapes::from_graph(&Imports::default().resolve(&[first, second])).unwrap();
    assert_eq!(lines(&Validator::new(&shapes).run(&graph(BOATS)).unwrap()), [":b: 2"]);
}

#[test]
fn a_target_type_takes_its_parameters() {
    let shapes = ":Above a sh:SPARQLTargetType ; sh:parameter [ sh:path :least ] ;
            sh:select 'SELECT ?this { ?this :mast ?m FILTER(?m > $least) }' .
        :S sh:target [ a :Above ; :least 10 ] ; sh:nodeKind sh:Literal .";
    assert_eq!(lines(&validator(shapes).run(&graph(BOATS)).unwrap()), [":a: it is not a literal"]);
}

#[test]
fn a_function_reads_the_data_and_cannot_recurse_for_ever() {
    let run = |body: &str| {
        let function =
            format!(":f a sh:SPARQLFunction ; sh:parameter [ sh:path :x ] ; sh:select '{body}' .");
        let shape = selecting("SELECT $this ?n { BIND(:f($this) AS ?n) FILTER(?n > 20) }");
        validator(&(function + &shape)).run(&graph(BOATS)).unwrap()
    };
    assert_eq!(lines(&run("SELECT (SUM(?m) AS ?sum) { $x :mast ?m }")), [":a: 24"]);
    assert_eq!(run("SELECT (:f($x) AS ?again) {}").verdict(), Verdict::Unknown);
}

#[test]
fn a_function_may_be_an_expression() {
    let function = ":twice a sh:ListParameterExpressionFunction ; sh:parameter [ sh:path :arg0 ] ;
        sh:bodyExpression [ sh:sparqlExpr '$arg0 * 2' ] .";
    let shape =
        selecting("SELECT $this ?n { $this :mast ?m BIND(:twice(?m) AS ?n) FILTER(?n < 5) }");
    assert_eq!(lines(&validator(&(shape + function)).run(&graph(BOATS)).unwrap()), [":b: 4"]);
}

fn inferences(rules: &str, data: &str) -> Vec<String> {
    let triples = inferred(&validator(rules).with_rules(true), &graph(data)).unwrap();
    let short = |term: &Term| term.text().trim_start_matches("http://example.org/").to_owned();
    let mut lines: Vec<_> = triples
        .iter()
        .map(|it| [it.subject(), it.property(), it.object()].map(short).join(" "))
        .collect();
    lines.sort();
    lines
}

#[test]
fn node_expressions_give_their_nodes() {
    for (expression, expected) in [
        ("[ sh:filterShape [ sh:minInclusive 9 ] ; sh:nodes [ sh:path :mast ] ]", "12 9"),
        ("[ sh:intersection ( [ sh:path :mast ] [ sh:union ( 3 4 ) ] ) ]", "3"),
        ("[ sh:nodes [ sh:path :mast ] ; sh:minus ( 3 9 ) ]", "12"),
        (
            "[ sh:if [ sh:exists [ sh:path :flag ] ] ; sh:then 1 ; sh:else [ sh:count ( 7 8 ) ] ]",
            "2",
        ),
        ("[ sh:sparqlExpr '$this * 2' ; sh:nodes [ sh:path :mast ] ]", "18 24 6"),
        ("[ sh:filterShape [ sh:maxInclusive 80 ] ; sh:nodes ( 77 88 ) ]", "77"),
    ] {
        let rule = format!(
            ":S sh:targetNode :a ; sh:rule [ sh:subject sh:this ; sh:predicate :v ; sh:object {expression} ] ."
        );
        assert_eq!(
            inferences(&rule, BOATS).join(" ").replace("a v ", ""),
            expected,
            "{expression}"
        );
    }
}

#[test]
fn rules_run_in_order_until_they_add_nothing() {
    let rules = ":S sh:targetSubjectsOf :p ; sh:rule
        [ sh:order 2 ; sh:construct 'CONSTRUCT { $this :lone 1 } { FILTER NOT EXISTS { $this :p :c } }' ],
        [ sh:order 1 ; sh:construct 'CONSTRUCT { $this :p ?z } { $this :p/:p ?z }' ],
        [ sh:deactivated true ; sh:subject sh:this ; sh:predicate :off ; sh:object 1 ] .";
    let expected = ["a p c", "a p d", "b p d", "c lone 1"];
    assert_eq!(inferences(rules, ":a :p :b . :b :p :c . :c :p :d ."), expected);
}

#[test]
fn rules_that_make_nodes_settle_or_say_that_they_do_not() {
    let rule = |query: &str| format!(":S sh:targetNode :b ; sh:rule [ sh:construct '{query}' ] .");
    assert_eq!(inferences(&rule("CONSTRUCT { $this :part [ :n 1 ] } {}"), BOATS).len(), 2);
    assert_eq!(
        inferences(&rule("CONSTRUCT { $this :id ?u } { BIND(UUID() AS ?u) }"), BOATS).len(),
        1
    );
    let counting =
        rule("CONSTRUCT { $this :mast ?n } { { SELECT (COUNT(*) + 2 AS ?n) { $this :mast ?m } } }");
    let report = validator(&counting).with_rules(true).run(&graph(BOATS)).unwrap();
    assert!(report.incomplete().unwrap().to_string().contains("do not settle"), "{report:?}");
}

#[test]
fn a_rule_that_cannot_run_leaves_the_verdict_open() {
    let validator = validator(":S sh:targetClass :Boat ; sh:rule [ sh:construct 'CONSTRUCT {' ] .");
    let report = validator.with_rules(true).run(&graph(BOATS)).unwrap();
    assert_eq!(report.verdict(), Verdict::Unknown);
    assert!(report.warnings()[0].starts_with("in :S, a rule was not run: invalid query"));
}

#[test]
fn a_change_is_checked_with_what_follows_from_it() {
    let shapes = ":R sh:targetSubjectsOf :tows ; sh:rule [ sh:subject [ sh:path :tows ] ; sh:predicate :mast ; sh:object 0 ] .
        :S sh:targetNode :b ; sh:path :mast ; sh:maxCount 1 .";
    let mut change = Overlay::new(&graph(BOATS));
    let [a, tows, b] = ["a", "tows", "b"].map(|it| Term::iri(&format!("http://example.org/{it}")));
    change.insert(&Triple::new(a, tows, b));
    let impact = validator(shapes).with_rules(true).run_on_change(&change).unwrap();
    assert_eq!(
        lines(impact.introduced()),
        [":b: mast has 2 values (2 and 0), but may have at most 1"]
    );
}
