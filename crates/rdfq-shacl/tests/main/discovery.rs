//! Shapes mined from generated graphs.

use crate::{graph, lines};
use rdfq_core::{Graph, Verdict};
use rdfq_shacl::{Discovered, Discovery, Shapes, Validator};

fn texts(found: &Discovered) -> Vec<&str> {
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
    assert!(texts(&found).contains(&"for each Person, home is an instance of Town"));
    assert!(!texts(&found).iter().any(|text| text.contains("Poet")), "{:?}", texts(&found));
    let report = Validator::new(found.shapes()).run(&data).unwrap();
    let entities: Vec<_> = lines(&report).iter().map(|line| line[..9].to_owned()).collect();
    assert_eq!(entities, [":p1: home", ":p3: born"]);
    let broken = found.constraint_of(&report.results()[0]).unwrap();
    assert_eq!((broken.support(), broken.exceptions()), (1000, 1));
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
        let found =
            Discovery::new().with_tolerance(tolerance).with_min_support(3).run(&data).unwrap();
        let mut turtle = Vec::new();
        found.write_turtle(&mut turtle).unwrap();
        let written = Graph::from_turtle(str::from_utf8(&turtle).unwrap()).unwrap();
        let report = Validator::new(&Shapes::from_graph(&written).unwrap()).run(&data).unwrap();
        assert!(tolerance > 0.0 || report.verdict() == Verdict::Conforms);
        assert!(!found.constraints().is_empty());
        for constraint in found.constraints() {
            let own = |r: &&rdfq_shacl::ValidationResult| {
                r.shape() == constraint.shape() && r.constraint() == constraint.text()
            };
            let mut entities: Vec<_> =
                report.results().iter().filter(own).map(|r| r.entity()).collect();
            entities.dedup();
            assert_eq!(entities.len(), constraint.exceptions());
            assert!(entities.len() as f64 <= tolerance * constraint.support() as f64);
        }
    }
}

#[test]
fn senseless_options_are_refused_and_an_empty_graph_has_no_shapes() {
    assert!(Discovery::new().with_tolerance(f64::NAN).run(&graph("")).is_err());
    assert!(Discovery::new().with_top(0).run(&graph("")).is_err());
    assert!(Discovery::new().run(&graph("")).unwrap().constraints().is_empty());
}
