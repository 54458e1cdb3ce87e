//! `rdfq validate`

use crate::support::{Scratch, corpus, outcome, rdfq};
use serde_json::Value as Json;
use std::collections::BTreeMap;

const PREFIXES: &str =
    "@prefix : <http://example.org/> . @prefix sh: <http://www.w3.org/ns/shacl#> .";
const SHAPES: &str = ":S sh:targetClass :C ; sh:path :p ; sh:in ( 1 ) ; sh:severity sh:Warning .";

/// The exit status, standard output and standard error.
fn validate(shapes: &str, options: &[&str]) -> (i32, String, String) {
    let folder = Scratch::new();
    folder.file("data.ttl", format!("{PREFIXES}:a a :C ; :p '<b>&', 1 . :b a :C ; :p 2 ."));
    folder.file("shapes.ttl", format!("{PREFIXES}{shapes}"));
    outcome(folder.rdfq("validate data.ttl --shapes shapes.ttl").args(options))
}

#[test]
fn text_is_grouped_and_says_what_it_leaves_out() {
    let (status, text, _) = validate(SHAPES, &["--limit", "1"]);
    let expected = r#":S
  2 warnings of: For each C, p is 1
    :a: p "<b>&" is not 1
    … and 1 more

Does not conform: 2 results from 2 focus nodes of 1 shape.
"#;
    assert_eq!((status, text.as_str()), (1, expected));
}

#[test]
fn each_format_carries_the_results() {
    let (_, json, _) = validate(SHAPES, &["--format", "json", "--entity", "http://example.org/b"]);
    let json: Json = serde_json::from_str(&json).unwrap();
    assert_eq!(json["conforms"], false);
    assert_eq!(json["results"][0]["entity"], "<http://example.org/b>");
    assert_eq!(json["results"][0]["path"], "http://example.org/p");
    assert!(validate(SHAPES, &["--format", "junit"]).1.contains("&quot;&lt;b&gt;&amp;&quot;"));
    assert!(validate(SHAPES, &["--format", "turtle"]).1.contains("sh:focusNode :b"));
}

#[test]
fn warnings_need_not_fail_a_build() {
    assert_eq!(validate(SHAPES, &["--fail-on", "violation"]).0, 0);
}

#[test]
fn ill_formed_shapes_stop_the_run_unless_skipped() {
    let shapes = format!("{SHAPES} :T sh:targetClass :C ; sh:minCount 1 .");
    let (status, _, errors) = validate(&shapes, &[]);
    assert!(status == 2 && errors.contains(":T: sh:minCount needs a sh:path"), "{errors}");
    let (status, _, errors) = validate(&shapes, &["--skip-invalid-shapes"]);
    assert!(status == 1 && errors.contains("warning: skipped in :T"), "{errors}");
}

/// How many results each component gives.
fn components(arguments: &str) -> BTreeMap<String, usize> {
    let mut command = rdfq();
    command.current_dir(corpus("shapes"));
    let done =
        command.args(["validate", "--format=json"]).args(arguments.split(' ')).output().unwrap();
    let json: Json = serde_json::from_slice(&done.stdout).unwrap_or_else(|_| panic!("{done:?}"));
    let mut counts = BTreeMap::new();
    for result in json["results"].as_array().unwrap() {
        let (_, name) = result["component"].as_str().unwrap().split_once('#').unwrap();
        *counts.entry(name.replace("ConstraintComponent", "")).or_default() += 1;
    }
    counts
}

#[test]
#[ignore = "needs the corpus"]
fn published_shapes_give_the_counts_that_pyshacl_gives() {
    let total = |arguments: &str| components(arguments).values().sum::<usize>();
    assert_eq!(total("../graphs/hito.ttl.gz --shapes hito/hito-shacl.ttl"), 0);

    let dcat2 = "--shapes dcat-ap-2/dcat-ap_2.1.1_shacl_shapes.ttl";
    let found = components(&format!("../graphs/dcat-opendatasoft.ttl.gz {dcat2}"));
    assert_eq!(found, [("MinCount".into(), 1), ("Node".into(), 187)].into());

    let spdx = "spdx3/package_sbom.ttl --shapes spdx3/spdx-model.ttl";
    assert_eq!(total(spdx), 7);
    assert_eq!(total(&format!("{spdx} --ontology spdx3/spdx-model.ttl")), 0);

    let brick =
        "brick/rice_brick.ttl --ontology brick/subclass-axioms.nt --shapes brick/Brick-1.4.ttl";
    assert_eq!(components(brick), [("Class".into(), 55), ("Or".into(), 4)].into());

    assert_eq!(total(&format!("../graphs/dcat-alessandria.rdf {dcat2}")), 0);
    let dcat3 = "dcat-ap-3/examples --shapes dcat-ap-3/shapes.ttl";
    assert_eq!(total(dcat3), 3);
    assert_eq!(total(&format!("{dcat3} --shapes dcat-ap-3/shapes_recommended.ttl")), 51);
}
