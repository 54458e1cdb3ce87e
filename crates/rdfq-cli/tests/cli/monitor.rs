//! The monitor, `audit --change`, and saved audits.

use crate::support::{Scratch, items, outcome};
use rdfq::dc::Rules;
use rdfq::patch::{Patch, Quad};
use rdfq::shacl::{Shapes, Validator};
use rdfq::{Audit, Findings, Graph, Monitor, Term, Triple};
use serde_json::Value as Json;
use std::collections::BTreeSet;

const COUNTRIES: &str = include_str!("../../../../examples/data/countries.ttl");
const SHAPES: &str = "PREFIX sh: <http://www.w3.org/ns/shacl#> PREFIX : <urn:>
    :A sh:targetClass :e0 ; sh:property [ sh:path :p ; sh:minCount 1 ; sh:maxCount 2 ; sh:class :e1 ] ,
        [ sh:path (:q [ sh:inversePath :p ]) ; sh:in (:e0 :e1 :e2 :e3) ] .
    :B sh:targetObjectsOf :q ; sh:node :C ; sh:property [ sh:path :p ; sh:disjoint :q ] .
    :C sh:property [ sh:path [ sh:oneOrMorePath :q ] ; sh:maxCount 3 ] .
    :D sh:targetSubjectsOf :p ; sh:closed true ; sh:ignoredProperties (:p :q) .";

fn ids(findings: &Findings) -> BTreeSet<String> {
    findings.iter().map(|it| it.id().to_owned()).collect()
}

fn random_triple(random: &mut fastrand::Rng) -> Triple {
    let [subject, object] = [0; 2].map(|_| Term::iri(&format!("urn:e{}", random.u8(..8))));
    let property = match random.u8(..20) {
        0 => "http://www.w3.org/2000/01/rdf-schema#subClassOf",
        1..7 => "http://www.w3.org/1999/02/22-rdf-syntax-ns#type",
        7..14 => "urn:p",
        _ => "urn:q",
    };
    let is_padded = property == "urn:p" && random.u8(..8) == 0;
    Triple::new(subject, Term::iri(property), if is_padded { Term::string("a ") } else { object })
}

#[test]
fn after_any_changes_the_findings_are_those_of_a_check_from_scratch() {
    let shapes = Shapes::from_graph(&Graph::from_turtle(SHAPES).unwrap()).unwrap();
    let (mut random, mut seen) = (fastrand::Rng::with_seed(1), 0);
    let constant = Graph::from_turtle("<urn:z> <urn:p> <urn:z> ; <urn:q> <urn:y> .").unwrap();
    for _ in 0..12 {
        let mut triples = BTreeSet::from_iter((0..15).map(|_| random_triple(&mut random)));
        let graph = |triples: &BTreeSet<Triple>| {
            triples.iter().cloned().chain(constant.triples()).collect()
        };
        let rules = Rules::parse("r.dc", "DENY a.p = b.p AND a.q != b.q", &constant).unwrap();
        let audit = Audit::new().with_shapes(shapes.clone()).with_rules(rules).with_min_score(0.0);
        let mut monitor = Monitor::new(&graph(&triples), &audit).unwrap();
        let mut known = ids(&monitor.findings());
        for _ in 0..25 {
            let (mut patch, mut after) = (Patch::new(), triples.clone());
            for triple in BTreeSet::from_iter((0..3).map(|_| random_triple(&mut random))) {
                match after.insert(triple.clone()) || !after.remove(&triple) {
                    true => patch.add(Quad::new(triple, None)),
                    false => patch.remove(Quad::new(triple, None)),
                }
            }
            let effect = monitor.apply(&patch);
            if random.u8(..4) == 0 {
                monitor.undo();
            } else {
                (triples, known) =
                    (after, &(&known - &ids(effect.removed())) | &ids(effect.added()));
                seen += effect.removed().len();
            }
            let (now, findings) = (graph(&triples), monitor.findings());
            let afresh = Monitor::new(&now, &audit).unwrap();
            assert_eq!([&ids(&findings), &ids(&afresh.findings())], [&known; 2]);
            let broken = |monitor: &Monitor| {
                let standings =
                    monitor.standings().into_iter().filter(|it| it.exception_count() > 0);
                Vec::from_iter(standings.skip_while(|it| it.text().starts_with("Two")))
            };
            assert_eq!(broken(&monitor), broken(&afresh));
            let report = Validator::new(&shapes).run(&now).unwrap();
            let results = report.results().iter().map(|it| (it.entity(), it.constraint()));
            let exceptions = broken(&monitor).iter().map(|it| it.exception_count()).sum::<usize>();
            assert_eq!(BTreeSet::from_iter(results).len(), exceptions);
            let is_found = |entity: &Term| findings.iter().any(|it| it.entity() == Some(entity));
            assert!(report.results().iter().all(|it| is_found(it.entity())));
        }
    }
    assert!(seen > 100, "{seen}");
}

#[test]
fn findings_outlast_the_rebuilding_of_the_graph() {
    let graph = Graph::from_turtle(COUNTRIES).unwrap();
    let mut monitor = Monitor::new(&graph, &Audit::new()).unwrap();
    let (before, mut patch) = (ids(&monitor.findings()), Patch::new());
    for number in 0..11_000 {
        let [subject, property] =
            [format!("urn:{number}"), "urn:p".into()].map(|it| Term::iri(&it));
        patch.add(Quad::new(Triple::new(subject, property.clone(), property), None));
    }
    monitor.apply(&patch);
    monitor.undo();
    let effect = monitor.apply(&Patch::parse("p", &moved("Spain", "Europe", "Africa")).unwrap());
    assert_eq!(ids(&monitor.findings()), &before | &ids(effect.added()));
    assert_eq!(effect.added().len(), 1);
}

fn moved(country: &str, from: &str, to: &str) -> String {
    let cell = format!("<http://example.org/world/{country}> <http://example.org/world/continent>");
    format!("TX .\nD {cell} \"{from}\" .\nA {cell} \"{to}\" .\nTC .\n")
}

fn effects(changes: &str) -> (i32, Vec<Json>, String) {
    let folder = Scratch::with(&[("c.ttl", COUNTRIES), ("changes", changes)]);
    let (status, lines, message) =
        outcome(&mut folder.rdfq("audit c.ttl --change changes --format json"));
    (status, lines.lines().map(|it| serde_json::from_str(it).unwrap()).collect(), message)
}

#[test]
fn each_patch_and_event_gets_a_line() {
    let event = r#"{"time": "2030-01-01T00:00:00Z", "triples": "<urn:a> <urn:p> \"padded \" ."}"#;
    let changes =
        moved("Spain", "Europe", "Africa") + event + "\n" + &moved("Spain", "Africa", "Europe");
    let (status, lines, _) = effects(&changes);
    let [spoilt, padded, mended] = &lines[..] else { panic!("{lines:?}") };
    assert_eq!((status, &spoilt["added"][0]["fix"]["value"]), (1, &"\"Europe\"".into()));
    assert_eq!(padded["added"][0]["kind"], "outer-white-space");
    assert_eq!(mended["removed"][0]["id"], spoilt["added"][0]["id"]);
    assert_eq!(effects(&moved("Portugal", "Eurpoe", "Europe")).0, 0);

    let (status, lines, message) = effects(&(changes + "A <urn:a> ."));
    assert!((status, lines.len()) == (2, 3) && message.contains("from line 10"), "{message}");
}

#[test]
fn a_list_that_is_outgrown_is_said_once() {
    let polar = |number| {
        format!(
            "TX .\nA <urn:{number}> <http://example.org/world/continent> \"Antarctica\" .\nTC .\n"
        )
    };
    let (_, lines, _) = effects(&String::from_iter((0..40).map(polar)));
    let lapsed = lines.iter().flat_map(|it| items(it, "lapsed"));
    let outgrown =
        Vec::from_iter(lapsed.filter(|it| it["text"].as_str().unwrap().contains("\"Oceania\"")));
    assert!(matches!(outgrown[..], [only] if only["outgrown"] == true), "{outgrown:?}");
}

#[test]
fn a_saved_audit_finds_what_the_live_one_did_and_a_damaged_one_is_refused() {
    let folder = Scratch::with(&[("c.ttl", COUNTRIES)]);
    let audit =
        |options: &str| outcome(&mut folder.rdfq(&format!("audit c.ttl --format json {options}")));
    let live = audit("--save saved.json").1;
    assert_eq!(audit("--saved saved.json").1, live);
    let saved = folder.read("saved.json");
    for (text, cause) in [
        (&saved[..saved.len() / 2], "cut short"),
        (&live, "not a saved audit"),
        (COUNTRIES, "not a saved audit"),
        (&saved.replace("\"version\": 1", "\"version\": 9"), "reads version 1"),
        (&saved.replace("Oceania", "Atlantis"), "has been changed"),
    ] {
        folder.file("other.json", text);
        let (status, _, message) = audit("--saved other.json");
        assert!(
            status == 2 && message.contains("other.json") && message.contains(cause),
            "{message}"
        );
    }
}
