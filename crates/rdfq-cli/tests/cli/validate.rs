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
      data.ttl:1:91 │ …> . @prefix sh: <http://www.w3.org/ns/shacl#> .:a a :C ; :p '<b>&', 1 . :b a :C ; :p 2 .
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

const BOATS: &str = ":b1 a :Boat ; :mast 3, 9, 12 . :b2 a :Boat ; :mast 2 .";

/// The exit status, and the JSON.
fn json_of(data: &str, shapes: &str, options: &str) -> (i32, Json) {
    let folder = Scratch::new();
    let prefixes = format!("{PREFIXES} @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .");
    folder.file("data.trig", format!("{prefixes}{data}"));
    folder.file("shapes.ttl", format!("{prefixes}{shapes}"));
    let command = format!("validate data.trig --shapes shapes.ttl --format json {options}");
    let (status, json, errors) = outcome(&mut folder.rdfq(command.trim()));
    (status, serde_json::from_str(&json).expect(&errors))
}

#[cfg(feature = "sparql")]
#[test]
fn queries_run_as_other_validators_run_them() {
    for (data, query, total) in [
        (BOATS, "SELECT $this ?value { VALUES ?value { 9 10 } $this :mast ?value }", 1),
        (BOATS, "SELECT $this ?value { $this :mast ?value FILTER(?value > 5) }", 2),
        (":b a :Boat ; :hull.keel.depth 2 .", "SELECT $this { $this :hull.keel.depth ?d }", 1),
        (
            ":b a :Boat . :draft { :b :mast 3 }",
            "SELECT $this { GRAPH :draft { $this :mast ?m } }",
            1,
        ),
        (
            ":b a :Boat ; :part [ :key 1 ], [ :key 1 ] .",
            "SELECT $this ?value { $this :part/:key ?value } GROUP BY ?value HAVING (COUNT(?value) > 1)",
            1,
        ),
    ] {
        let shapes = format!(
            ":S sh:targetClass :Boat ; sh:sparql [ sh:severity sh:Warning ; sh:select '{query}' ] ."
        );
        let (status, json) = json_of(data, &shapes, "");
        assert_eq!((status, json["results"].as_array().unwrap().len()), (1, total), "{query}");
        assert_eq!(json["results"][0]["severity"], "http://www.w3.org/ns/shacl#Warning");
    }
}

#[cfg(feature = "sparql")]
#[test]
fn the_time_limit_stops_a_running_query() {
    let walls: String = (0..500).map(|n| format!(":w{n} a :Wall ; :x {n} .")).collect();
    let shapes = ":S sh:targetClass :Wall ; sh:sparql [ sh:select
        'SELECT $this { $this :x ?a . ?p :x ?b . ?q :x ?c . ?r :x ?d FILTER(?a+?b+?c+?d < 0) }' ] .";
    let (status, json) = json_of(&walls, shapes, "--time-limit 0.5");
    assert_eq!((status, &json["reason"]), (3, &"the time limit was reached".into()));
}

#[test]
fn a_warning_names_the_flag_that_settles_it() {
    let rule = ":R sh:targetClass :Boat ; sh:rule [ sh:subject sh:this ; sh:predicate :flag ; sh:object 1 ] .
        :S sh:targetSubjectsOf :flag ; sh:path :mast ; sh:maxCount 1 .";
    let axiom = ":Boat rdfs:subClassOf :Craft . :S sh:targetClass :Craft ; sh:in () .";
    let import = ":O <http://www.w3.org/2002/07/owl#imports> :more .";
    for (shapes, status, flag, remedy) in [
        (rule, 3, "--infer rules", Some("--infer rdfs,rules")),
        (axiom, 0, "--ontology", Some("--ontology shapes.ttl")),
        (import, 3, "--imports", None),
    ] {
        let (found, json) = json_of(BOATS, shapes, "");
        assert!(found == status && json["warnings"].to_string().contains(flag), "{json}");
        assert!(remedy.is_none_or(|remedy| json_of(BOATS, shapes, remedy).0 == 1), "{flag}");
    }
    assert_eq!(
        json_of(BOATS, ":S sh:targetClass :Boat ; sh:minCount 1 .", "--skip-invalid-shapes").0,
        3
    );
}

#[test]
fn imports_are_found_in_a_folder() {
    let owl = format!("{PREFIXES} @prefix owl: <http://www.w3.org/2002/07/owl#> .");
    let (folder, library) = (Scratch::new(), Scratch::new());
    folder.file("data.ttl", format!("{owl} :a a :C ; :p 2 ."));
    folder.file("shapes.ttl", format!("{owl} :O owl:imports :v2 ."));
    library.file("any.ttl", format!("{owl} :base a owl:Ontology ; owl:versionIRI :v2 . {SHAPES}"));
    library.file("catalog.xml", "<catalog>");
    let mut command = folder.rdfq("validate data.ttl --shapes shapes.ttl --imports");
    let (status, text, _) = outcome(command.arg(library.path("")));
    assert!(status == 1 && text.contains(":a: p 2 is not 1"), "{text}");
}

#[test]
fn graphs_nodes_and_shapes_can_be_chosen() {
    let (data, shapes) = (
        ":g { :a :p 1 } :h { :a :p 2 }",
        ":S sh:targetSubjectsOf :p ; sh:path :p ; sh:maxCount 1 . :T a sh:NodeShape ; sh:class :C .",
    );
    assert_eq!([json_of(data, shapes, "").0, json_of(data, shapes, "--per-graph").0], [1, 0]);
    let (_, json) =
        json_of(data, shapes, "--entity http://example.org/a --shape http://example.org/T");
    assert_eq!(json["results"][0]["shape"], "<http://example.org/T>");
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
    let mut found = components(brick);
    // These come from SPARQL targets, which pySHACL passes over by default. pyshifty has them too.
    assert_eq!(found.remove("MinCount"), cfg!(feature = "sparql").then_some(563));
    assert_eq!(found, [("Class".into(), 55), ("Or".into(), 4)].into());

    assert_eq!(total(&format!("../graphs/dcat-alessandria.rdf {dcat2}")), 0);
    let dcat3 = "dcat-ap-3/examples --shapes dcat-ap-3/shapes.ttl";
    assert_eq!(total(dcat3), 3);
    assert_eq!(total(&format!("{dcat3} --shapes dcat-ap-3/shapes_recommended.ttl")), 51);
}

#[cfg(feature = "sparql")]
#[test]
#[ignore = "needs the corpus"]
fn published_queries_and_rules_give_the_counts_that_peers_give() {
    let total = |arguments: &str| components(arguments).values().sum::<usize>();
    assert_eq!(total("era/data.ttl.gz --shapes era/shapes.ttl.gz"), 58);
    assert_eq!(total("s223/g36-with-ontology.ttl.gz --shapes s223/223p.ttl.gz"), 173);
    let nist = "s223/nist-with-ontology-and-qudt.ttl.gz --shapes s223/223p.ttl.gz";
    assert_eq!(total(&format!("{nist} --infer rules")), 0);
}
