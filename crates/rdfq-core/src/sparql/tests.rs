//! The solver against spareval with its optimizer off, which follows the algebra to the letter.

use super::dataset::{from_oxrdf, to_oxrdf};
use super::internal::{Failure, Functions, Query, Solver, select};
use crate::control::Stop;
use crate::overlay::Overlay;
use crate::read::{Format, Options, Reader};
use crate::{Control, Graph, Term};
use fastrand::Rng;
use spareval::{QueryEvaluator, QueryResults};
use std::time::Duration;

type Answer = Vec<Vec<Option<Term>>>;

fn prefixes() -> [(String, String); 1] {
    [(String::new(), "t:".into())]
}

fn graph(trig: &str) -> Graph {
    let text = format!("PREFIX : <t:> {trig}");
    let reader = Reader::new(Options::new()).unwrap();
    reader.read("test.trig", Format::TriG, text.as_bytes()).unwrap().finish().unwrap()
}

fn pick(random: &mut Rng, choices: &str) -> String {
    random.choice(choices.split(' ').collect::<Vec<_>>()).unwrap().into()
}

fn triple(random: &mut Rng) -> String {
    let property = pick(random, ":p :p :q :q ?z ^:p :p/:q :p+ (:p/^:q)+ (:p|^:q)+");
    format!(
        "{} {property} {} .",
        pick(random, "?x ?y ?z $this :n0"),
        pick(random, "?x ?y ?z $this 1")
    )
}

fn condition(random: &mut Rng, depth: u8) -> String {
    let [a, b] = [(); 2].map(|()| pick(random, "?x ?y ?z"));
    match random.u8(..if depth == 0 { 6 } else { 8 }) {
        0 => format!("bound({a})"),
        1 => format!("!bound({a})"),
        2 => format!("{a} != {b}"),
        3 => format!("{a} + 1 > {b}"),
        4 => format!("{a} IN ($this, 1) || isLiteral({b})"),
        5 => format!("NOT EXISTS {{ {} }}", triple(random)),
        6 => format!("({}) && ({})", condition(random, 0), condition(random, 0)),
        _ => format!("!(({}) || ({}))", condition(random, 0), condition(random, 0)),
    }
}

fn pattern(random: &mut Rng, depth: u8) -> String {
    if depth == 0 {
        return triple(random);
    }
    let [a, b] = [(); 2].map(|()| {
        let depth = random.u8(..depth);
        pattern(random, depth)
    });
    let [x, y] = [(); 2].map(|()| pick(random, "?x ?y ?z"));
    match random.u8(..11) {
        0 => format!("{{ {a} }} {{ {b} }}"),
        1 => format!("{{ {a} }} UNION {{ {b} }}"),
        2 => format!("{a} OPTIONAL {{ {b} }}"),
        3 => format!("{a} {b} FILTER({})", condition(random, 1)),
        4 => format!("{a} MINUS {{ {} }}", b.replace("$this", ":n1")),
        5 => format!("{a} {{ {{ SELECT {y} {{ {b} }} }} BIND(COALESCE({y}, 2) AS ?w) }}"),
        6 => format!("{a} VALUES {x} {{ :n1 2 UNDEF }}"),
        7 => format!("{a} {{ SELECT DISTINCT {x} {{ {b} }} }}"),
        8 => format!("{a} {{ SELECT {x} (COUNT(DISTINCT {y}) AS ?w) {{ {b} }} GROUP BY {x} }}"),
        9 => format!(
            "{a} {{ {{ SELECT {y} {{ {b} }} }} BIND({y} AS {}) }}",
            if y == "?x" { "?y" } else { "?x" }
        ),
        _ => format!("{a} GRAPH {} {{ {} }}", pick(random, ":n0 ?x"), triple(random)),
    }
}

fn by_spareval(dataset: &oxrdf::Dataset, text: &str) -> Answer {
    let query = spargebra::SparqlParser::new().parse_query(&format!("PREFIX : <t:> {text}"));
    let evaluator = QueryEvaluator::new().without_optimizations();
    let Ok(QueryResults::Solutions(rows)) = evaluator.prepare(&query.unwrap()).execute(dataset)
    else {
        panic!("{text}")
    };
    rows.map(|row| row.unwrap().values().iter().map(|it| it.as_ref().map(from_oxrdf)).collect())
        .collect()
}

#[test]
fn a_planned_query_gives_what_spareval_gives_with_the_focus_node_written_in() {
    let (mut random, mut rows) = (Rng::with_seed(1), 0);
    for _ in 0..400 {
        let statement = |_| {
            let [name, subject, property, object] =
                [":n0 :n1", ":n0 :n1 :n2", ":p :q", ":n0 :n1 :n2 1 2"]
                    .map(|of| pick(&mut random, of));
            format!("{name} {{ {subject} {property} {object} }}")
        };
        let data = graph(&(0..10).map(statement).collect::<String>());
        let mut dataset = oxrdf::Dataset::new();
        for ids in data.store().triples() {
            let [subject, property, object] = ids.map(|id| data.store().term(id).to_term());
            let iri = |term: &Term| oxrdf::NamedNode::new_unchecked(term.text());
            let triple = oxrdf::Triple::new(iri(&subject), iri(&property), to_oxrdf(&object));
            let names =
                data.store().origins_of(ids).map(|it| iri(it.graph.as_ref().unwrap()).into());
            for name in names.chain([oxrdf::GraphName::DefaultGraph]) {
                dataset.insert(&triple.clone().in_graph(name));
            }
        }
        let text = format!("SELECT ?x ?y ?z ?w {{ {} }}", pattern(&mut random, 3));
        let query = Query::parse(&text, &prefixes(), &["this"]);
        // A subquery that selects nothing of use is refused.
        let Ok(query) = query.inspect_err(|cause| assert!(cause.contains("joined"), "{cause}"))
        else {
            continue;
        };
        let (overlay, functions, control) = (Overlay::new(&data), Functions::new(), Control::new());
        let solver = Solver::new(&overlay, None, &functions, &control);
        for focus in ["t:n1", "t:n2"].map(Term::iri) {
            let mut expected = by_spareval(&dataset, &text.replace("$this", &focus.to_string()));
            let mut found = solver.run(&query, &[("this", focus)]).unwrap().rows;
            expected.sort();
            found.sort();
            assert_eq!(found, expected, "{text}\n{dataset}");
            rows += found.len();
        }
    }
    assert!(rows > 1000, "{rows}");
}

fn texts(data: &str, query: &str) -> Vec<String> {
    let rows = select(&graph(data), query, &prefixes(), &Control::new()).unwrap().rows;
    let text = |cell: &Option<Term>| cell.as_ref().map_or("-", Term::text).to_owned();
    rows.iter().map(|row| row.iter().map(text).collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn aggregates_order_and_slices() {
    let data = ":a :p 10, 9, 2 . :b :p 5 . :c :p 'x' .";
    let query = "SELECT ?s (SUM(?n) AS ?sum) (AVG(?n) AS ?mean) (MIN(?n) AS ?min) (MAX(?n) AS ?max)
        (COUNT(*) AS ?all) { ?s :p ?n } GROUP BY ?s ORDER BY DESC(?sum)";
    assert_eq!(texts(data, query), ["t:a 21 7 2 10 3", "t:b 5 5 5 5 1", "t:c - - x x 1"]);
    assert_eq!(texts(data, "SELECT ?n { :a :p ?n } ORDER BY ?n OFFSET 1 LIMIT 1"), ["9"]);
    assert_eq!(texts(data, "SELECT (COUNT(*) AS ?n) (GROUP_CONCAT(?s) AS ?t) { ?s :q 1 }"), ["0 "]);
}

#[test]
fn paths_may_be_empty_or_negated() {
    let data = ":a :p :b . :b :p :c ; :q :d .";
    assert_eq!(texts(data, "SELECT ?o { :a :p* ?o }"), ["t:a", "t:b", "t:c"]);
    assert_eq!(texts(data, "SELECT ?s { ?s :p?/!:p :d }"), ["t:a", "t:b"]);
    assert_eq!(texts(data, "SELECT ?s { ?s :q* ?s }").len(), 4);
}

#[test]
fn a_literal_keeps_its_spelling_and_a_name_its_dots() {
    let data = ":a :v1.2.3 '007'^^<http://www.w3.org/2001/XMLSchema#int> .";
    let query = "SELECT (STR(?n) AS ?s) (DATATYPE(?n) AS ?t) (':a.b.c' AS ?u) { ?x :v1.2.3 ?n. }";
    assert_eq!(texts(data, query), ["007 http://www.w3.org/2001/XMLSchema#int :a.b.c"]);
}

#[test]
fn what_cannot_run_is_refused_in_one_line() {
    for (text, cause) in [
        ("SELECT ?s {\n  ?s ex:p 1 }", "line 2, column 6: the prefix ex: is not declared"),
        ("ASK {\n ?s ?p ?o FILTR(1) }", "near `FILTR(1) }`"),
        ("ASK { FILTER REGEX('a', '(?!b)') }", "the regular expression \"(?!b)\" is invalid"),
        ("ASK { ?s ?p ?o MINUS { $this ?p ?o } }", "$this in MINUS"),
        ("ASK { VALUES $this { 1 } }", "VALUES for ?this"),
        (&format!("ASK {{ {} }}", "OPTIONAL { ?s ?p ?o }".repeat(200)), "128 deep"),
    ] {
        let error = Query::parse(text, &[], &["this"]).unwrap_err();
        assert!(error.contains(cause) && !error.contains('\n'), "{error}");
    }
}

#[test]
fn a_huge_query_overflows_no_stack() {
    let (data, triples) = (graph(":a :p 1 ."), "?s ?p ?o . ".repeat(200));
    for (text, cause) in [
        (format!("{triples} OPTIONAL {{ {triples} }}"), "300 patterns"),
        (format!("FILTER(1{})", " + 1".repeat(3990)), "128 deep"),
        (format!("FILTER(1{})", " + 1".repeat(100_000)), "4000 operators"),
    ] {
        let found = select(&data, &format!("SELECT * {{ {text} }}"), &[], &Control::new());
        assert!(format!("{found:?}").contains(cause), "{found:?}");
    }
}

#[test]
fn the_time_limit_ends_a_cross_product() {
    let data = graph(&(0..100).map(|n| format!(":a :p {n} .")).collect::<String>());
    let product: String = (0..9).map(|n| format!(":a :p ?v{n} .")).collect();
    let control = Control::new().with_time_limit(Duration::from_millis(50));
    let text = format!("SELECT (COUNT(*) AS ?n) {{ {product} }}");
    let found = select(&data, &text, &prefixes(), &control);
    assert!(matches!(found, Err(Failure::Stopped(Stop::TimeLimit))));
}
