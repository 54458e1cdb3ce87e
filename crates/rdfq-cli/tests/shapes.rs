//! `rdfq shapes`
#![allow(clippy::disallowed_methods, reason = "tests use files")]

use assert_cmd::cargo::cargo_bin_cmd;
use rdfq::shacl::{Discovery, Validator};
use serde_json::Value as Json;

fn corpus(name: &str) -> String {
    format!("{}/{name}", std::env::var("RDFQ_CORPUS").unwrap())
}

#[test]
fn the_shapes_of_one_table_check_the_next() {
    let folder = tempfile::tempdir().unwrap();
    let rows: String = (0..40).map(|n| format!("item {n},{}\n", n + 1)).collect();
    std::fs::write(folder.path().join("jan.csv"), format!("name,price\n{rows}")).unwrap();
    std::fs::write(folder.path().join("feb.csv"), format!("name,price\n{rows}nail,\n")).unwrap();
    let run =
        |line: &str| cargo_bin_cmd!("rdfq").current_dir(&folder).args(line.split(' ')).assert();
    let json = |done: assert_cmd::assert::Assert| -> Json {
        serde_json::from_slice(&done.get_output().stdout).unwrap()
    };
    run("shapes jan.csv -o shapes.ttl").success();
    let report = json(run("validate feb.csv --shapes shapes.ttl --format json").code(1));
    assert_eq!(report["results"][0]["entity"], 41);
    assert_eq!(report["results"][0]["path"], "price");
    let best = json(run("shapes jan.csv --top 2 --format json").success());
    assert_eq!(best["shapes"].as_array().unwrap().len(), 2);
    run("shapes jan.csv --tolerance 2").code(2);
}

#[test]
#[ignore = "needs the corpus"]
fn default_shapes_find_the_people_with_two_genders() {
    let graph = rdfq::io::load(corpus("graphs/fb13-people.nt.gz")).unwrap();
    let found = Discovery::new().run(&graph).unwrap();
    let report = Validator::new(found.shapes()).run(&graph).unwrap();
    let of = |text| report.results().iter().filter(|result| result.constraint() == text).count();
    assert_eq!(of("gender has at most one value"), 53);
    assert_eq!(of("nationality has at most one value"), 0);
}

#[test]
#[ignore = "needs the corpus"]
fn exact_shapes_are_well_formed_and_accept_their_source() {
    let meta = rdfq::io::load(corpus("w3c-shacl/tests/core/complex/shacl-shacl-data-shapes.ttl"));
    let meta = Validator::new(&rdfq::shacl::Shapes::from_graph(&meta.unwrap()).unwrap());
    for name in [
        "aifb.ttl",
        "codex-s.nt",
        "dbpedia-sample.ttl",
        "hito.ttl",
        "nobel-laureates.ttl",
        "nomisma.nt",
    ] {
        let graph = rdfq::io::load(corpus(&format!("graphs/{name}.gz"))).unwrap();
        let found = Discovery::new().with_tolerance(0.0).run(&graph).unwrap();
        assert!(found.constraints().len() > 20, "{name}");
        let mut turtle = Vec::new();
        found.write_turtle(&mut turtle).unwrap();
        let written = rdfq::Graph::from_turtle(str::from_utf8(&turtle).unwrap()).unwrap();
        let shapes = rdfq::shacl::Shapes::from_graph(&written).unwrap();
        for report in [meta.run(&written).unwrap(), Validator::new(&shapes).run(&graph).unwrap()] {
            assert_eq!(report.verdict(), rdfq::Verdict::Conforms, "{name}: {report:?}");
        }
    }
}
