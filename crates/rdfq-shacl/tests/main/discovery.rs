//! Shapes mined from generated graphs.

use crate::{graph, lines, turtle};
use rdfq_core::{Graph, Verdict};
use rdfq_shacl::{Discovered, Discovery, Shapes, Validator};
use std::collections::{HashMap, HashSet};

pub fn texts(found: &Discovered) -> Vec<&str> {
    found.constraints().iter().map(|constraint| constraint.text()).collect()
}

#[test]
fn planted_faults_are_found_and_legitimate_variety_is_not() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut data = ":Poet rdfs:subClassOf :Person . :town a :Town .".to_owned();
    for n in 0..1000 {
        let born = random.u32(1800..1950);
        let died = if n == 3 { born - 1 } else { born + random.u32(20..90) };
        let class = if n % 2 == 0 { ":Poet" } else { ":Person" };
        data += &format!(":p{n} a {class} ; :born {born} ; :died {died} ; :job :j ; :home :town .");
    }
    data +=
        ":p1 :home :city . :city a :Town . :p5 :job :k, :l . :p6 :job :k, :l, :m . :p7 :job :k .";
    let data = graph(&data);
    let found = Discovery::new().run(&data).unwrap();
    assert!(texts(&found).contains(&"For each Person, home is an instance of Town"));
    assert!(!texts(&found).iter().any(|text| text.contains("Poet")), "{:?}", texts(&found));
    let report = Validator::new(found.shapes()).run(&data).unwrap();
    let entities: Vec<_> = lines(&report).iter().map(|line| line[..9].to_owned()).collect();
    assert_eq!(entities, [":p1: home", ":p3: born"]);
    let broken = found.constraint_of(&report.results()[0]).unwrap();
    assert_eq!((broken.support(), broken.exception_count()), (1000, 1));
    assert_eq!(broken.text(), report.results()[0].constraint());
}

#[test]
fn exceptions_are_what_the_validator_finds_in_the_written_shapes() {
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..200 {
        let mut data = ":C0 rdfs:subClassOf :C1 .".to_owned();
        for _ in 0..80 {
            let (subject, n) = (random.u8(..20), random.u8(..20));
            data.push(' ');
            data += &match random.u8(..7) {
                0 | 1 => format!(":e{subject} a :C{} .", n % 3),
                2 => format!(":e{subject} :link :e{n} ."),
                3 => format!(":e{subject} <urn:other:link> 'x'@en-x-{} .", n % 2),
                _ => format!(":e{subject} :p{} {n} .", random.u8(..2)),
            };
        }
        let (data, tolerance) = (graph(&data), if round % 2 == 0 { 0.0 } else { 0.4 });
        let options = Discovery::new().with_tolerance(tolerance).with_min_support(3);
        let found =
            options.with_depth(1 + round % 3).with_closed(round % 5 == 0).run(&data).unwrap();
        assert!(!found.constraints().is_empty());
        exceptions_by_the_validator(&found, &data, tolerance);
    }
}

/// Checks each constraint's figures against a validation with the written shapes, and sums them.
pub fn exceptions_by_the_validator(found: &Discovered, data: &Graph, tolerance: f64) -> usize {
    let written = Graph::from_turtle(&turtle(found)).unwrap();
    let report = Validator::new(&Shapes::from_graph(&written).unwrap()).run(data).unwrap();
    assert!(tolerance > 0.0 || report.verdict() == Verdict::Conforms);
    let mut entities = HashMap::<_, HashSet<_>>::new();
    for result in report.results() {
        entities.entry((result.shape(), result.constraint())).or_default().insert(result.entity());
    }
    for constraint in found.constraints() {
        let failing =
            entities.get(&(constraint.shape(), constraint.text())).map_or(0, HashSet::len);
        assert_eq!(failing, constraint.exception_count(), "{}", constraint.text());
        assert!(failing as f64 <= tolerance * constraint.support() as f64);
    }
    entities.values().map(HashSet::len).sum()
}

#[test]
fn a_stored_file_states_its_format_and_a_later_one_gets_a_warning() {
    let data: String = (0..30).map(|n| format!(":p{n} a :Person ; :age {n} .")).collect();
    let written = turtle(&Discovery::new().run(&graph(&data)).unwrap());
    assert_eq!(written, include_str!("shapes-format-2.ttl"));
    let warnings = |text: &str| Shapes::from_graph(&graph(text)).unwrap().warnings().len();
    let later = written.replace("Version 2", "Version 3");
    assert_eq!([include_str!("shapes-format-1.ttl"), &written, &later].map(warnings), [0, 0, 1]);
}

#[test]
fn weights_change_the_order_and_closed_shapes_refuse_a_new_property() {
    let person = |n| {
        format!(":p{n} a :Person ; :name 'n{n}'@en ; :{} {n} .", if n < 30 { "age" } else { "id" })
    };
    let data: String = (0..90).map(person).collect();
    let best = |options: Discovery| options.run(&graph(&data)).unwrap().constraints()[0].clone();
    assert_eq!(best(Discovery::new().with_weights(1.0, 0.0, 0.0)).support(), 90);
    assert!(best(Discovery::new().with_weights(0.0, 0.0, 1.0)).text().contains(" or "));

    let found = Discovery::new().with_closed(true).run(&graph(&data)).unwrap();
    let report = Validator::new(found.shapes()).run(&graph(&(data + ":p1 :nmae 1 ."))).unwrap();
    assert_eq!(lines(&report), [":p1: nmae 1 is not allowed: the shape is closed"]);
}

#[test]
fn senseless_options_are_refused_and_an_empty_graph_has_no_shapes() {
    assert!(Discovery::new().with_tolerance(f64::NAN).run(&graph("")).is_err());
    assert!(Discovery::new().with_depth(0).run(&graph("")).is_err());
    assert!(Discovery::new().with_weights(f64::NAN, 1.0, 1.0).run(&graph("")).is_err());
    assert!(Discovery::new().with_top(0).run(&graph("")).is_err());
    assert!(Discovery::new().run(&graph("")).unwrap().constraints().is_empty());
}
