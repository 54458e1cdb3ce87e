//! Checking a change, or supposed values, against checking everything again.

use crate::graph;
use rdfq_core::{Control, Graph, Term, Triple, overlay::Overlay};
use rdfq_shacl::{Shapes, ValidationResult, Validator, internal::Probe};

const PATHS: &[&str] = &[
    ":p",
    ":q",
    "[ sh:inversePath :p ]",
    "( :p :q )",
    "[ sh:zeroOrMorePath :q ]",
    "[ sh:alternativePath ( :p [ sh:inversePath :q ] ) ]",
    "( [ sh:oneOrMorePath :p ] [ sh:zeroOrOnePath :q ] )",
];
const TARGETS: &[&str] = &[
    "sh:targetClass :n0",
    "sh:targetSubjectsOf :p",
    "sh:targetObjectsOf :q",
    "sh:targetNode :n1, :n9",
];
const CONSTRAINTS: &[&str] = &[
    "sh:minCount 1",
    "sh:maxCount 1",
    "sh:class :n1",
    "sh:equals :q",
    "sh:disjoint :p",
    "sh:hasValue :n2",
    "sh:in ( :n1 :n9 )",
    "sh:node :S0",
    "sh:node :S1",
    "sh:property :S2",
    "sh:not :Leaf",
    "sh:or ( :S1 :Leaf )",
    "sh:xone ( :Leaf [ sh:class :n0 ] )",
    "sh:closed true",
    "sh:class ( :n1 :n2 )",
    "sh:subsetOf ( :p :q )",
    "sh:someValue :Leaf",
    "sh:rootClass :n1",
    "sh:uniqueValuesFor :q",
    "sh:qualifiedValueShape :S0 ; sh:qualifiedMinCount 1",
];

fn shapes(random: &mut fastrand::Rng, targets: &[&'static str]) -> Shapes {
    let mut text = ":Leaf sh:path :q ; sh:class :n2 .".to_owned();
    for number in 0..3 {
        let [target, path, constraint] =
            [targets, PATHS, CONSTRAINTS].map(|of| random.choice(of).unwrap());
        text += &format!(":S{number} {target} ; sh:path {path} ; {constraint} .");
    }
    Shapes::from_graph(&graph(&text)).unwrap()
}

fn triples(random: &mut fastrand::Rng, count: usize, nodes: u8) -> Graph {
    let triple = |_| {
        let property = random.choice([":p", ":p", ":q", ":q", "a", "rdfs:subClassOf"]).unwrap();
        format!(":n{} {property} :n{} .", random.u8(..nodes), random.u8(..nodes))
    };
    graph(&(0..count).map(triple).collect::<String>())
}

fn keys<'a>(results: impl IntoIterator<Item = &'a ValidationResult>) -> Vec<String> {
    let key = |r: &ValidationResult| {
        format!("{:?}", (r.entity(), r.path(), r.value(), r.constraint_id()))
    };
    let mut keys: Vec<_> = results.into_iter().map(key).collect();
    keys.sort();
    keys
}

#[test]
fn validating_a_change_equals_validating_everything_again() {
    let (mut random, mut effects) = (fastrand::Rng::with_seed(4), 0);
    for _ in 0..2000 {
        let (validator, data) = (
            Validator::new(&shapes(&mut random, &[TARGETS, &["sh:targetWhere :Leaf"]].concat())),
            triples(&mut random, 14, 7),
        );
        let mut change = Overlay::new(&data);
        change.remove(&data.triples().nth(random.usize(..data.len())).unwrap());
        triples(&mut random, 1, 9).triples().for_each(|triple| _ = change.insert(&triple));
        let [before, after] =
            [&data, &change.to_graph()].map(|graph| validator.run(graph).unwrap());
        let impact = validator.run_on_change(&change).unwrap();
        let introduced = impact.introduced().results();
        assert_eq!(
            keys(before.results().iter().chain(introduced)),
            keys(after.results().iter().chain(impact.resolved()))
        );
        effects += usize::from(!introduced.is_empty());
    }
    assert!(effects > 200, "only {effects} changes introduced a result");
}

#[test]
fn a_probe_equals_validating_the_entity_with_other_values() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..200 {
        let (shapes, data) = (shapes(&mut random, TARGETS), triples(&mut random, 14, 7));
        let mut probe = Probe::new(&shapes, &data, Control::new());
        for old in data.triples() {
            let (entity, property) = (old.subject(), old.property());
            // Binding fixes the class hierarchy.
            if property.text().ends_with("subClassOf") {
                continue;
            }
            let new = Term::iri(&format!("http://example.org/n{}", random.u8(..9)));
            let kept = data.triples().filter(|t| (t.subject(), t.property()) != (entity, property));
            let changed =
                kept.chain([Triple::new(entity.clone(), property.clone(), new.clone())]).collect();
            let report =
                Validator::new(&shapes).run_on(&changed, std::slice::from_ref(entity)).unwrap();
            let mut expected: Vec<_> = report.results().iter().map(|r| r.constraint_id()).collect();
            expected.sort();
            expected.dedup();
            let [entity, property] = [entity, property].map(|term| data.store().id(term).unwrap());
            assert_eq!(probe.broken(entity, property, &[new]).unwrap(), expected);
        }
    }
}
