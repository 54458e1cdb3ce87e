//! `rdfq views` on the corpus.

use crate::support::{corpus, rdfq};
use rdfq::views::{Algorithm, Discovery};
use serde_json::{Value as Json, json};

#[test]
fn views_are_written_as_json_and_senseless_options_are_refused() {
    let rdfq = |options: &str| {
        let mut command = rdfq();
        command.args("views - --input-format turtle".split(' ')).args(options.split(' '));
        command.write_stdin("<u:a> <u:p> 1 ; <u:q> 2 . <u:b> <u:p> 1 .").output().unwrap()
    };
    let document: Json = serde_json::from_slice(&rdfq("--format json").stdout).unwrap();
    let views = json!([{ "properties": ["u:p"], "support": 2 }, { "properties": ["u:p", "u:q"], "support": 1 }]);
    assert_eq!(document["views"], views);
    assert!(String::from_utf8(rdfq("--format dot").stdout).unwrap().contains("1 -> 2;"));
    for options in ["--min-support 0", "--row-sparsity 0.1", "--format csv --view 3"] {
        assert_eq!(rdfq(options).status.code(), Some(2), "{options}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_searches_give_the_counts_of_pyfim() {
    for (name, counts) in [
        ("yago3-sample", [123, 978, 8_609]),
        ("fb13-people", [483, 1_761, 3_690]),
        ("codex-m", [242, 3_435, 24_804]),
        ("wikidata-arnold-literals", [770, 19_504, 69_169]),
    ] {
        let graph = rdfq::io::load(corpus(&format!("graphs/{name}.nt"))).unwrap();
        let run = |algorithm, support| {
            Discovery::new()
                .with_algorithm(algorithm)
                .with_min_support(support)
                .run(&graph)
                .unwrap()
        };
        assert_eq!([1000, 100, 10].map(|support| run(Algorithm::Auto, support).len()), counts);
        for algorithm in [Algorithm::InterVd, Algorithm::SchemVd] {
            let views = run(algorithm, 100);
            let explodes = algorithm == Algorithm::SchemVd && name.starts_with("wikidata");
            assert_eq!(views.incomplete().is_some(), explodes);
            assert!(explodes || *views == *run(Algorithm::Auto, 100), "{algorithm:?} on {name}");
        }
    }
}
