//! What a release stored opens, whole, in every later one. The files in `stored/` never change.

use crate::support::{Scratch, items, outcome};
use serde_json::Value as Json;

fn version(number: u32) -> Scratch {
    let (folder, tests) = (Scratch::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests"));
    for file in std::fs::read_dir(format!("{tests}/stored/{number}")).unwrap() {
        let file = file.unwrap();
        folder.file(file.file_name().to_str().unwrap(), std::fs::read(file.path()).unwrap());
    }
    folder
}

fn json(folder: &Scratch, arguments: &str) -> Json {
    let (_, text, message) = outcome(folder.rdfq(arguments).arg("--format=json"));
    serde_json::from_str(&text).expect(&message)
}

#[test]
fn rules_shapes_and_schemas_find_what_they_did() {
    let folder = version(1);
    assert_eq!(json(&folder, "check shops.ttl --rules rules.dc")["rules"][0]["violations"], 18);
    folder.file("new.ttl", "PREFIX : <http://example.org/> :new a :Shop ; :zip 1, 'Z1' .");
    assert_eq!(items(&json(&folder, "validate new.ttl --shapes shapes.ttl"), "results").len(), 3);
    let lake = json(&folder, "lake check parts.lake");
    let broken = items(&lake, "constraints").iter().filter(|it| it["violations"] != 0);
    assert_eq!(Vec::from_iter(broken.map(|it| &it["text"])), ["unique(id, Parts)"]);
}

#[test]
fn a_report_and_dismissals_still_name_their_findings() {
    let (folder, audit) = (version(1), "audit shops.ttl parts.csv --rules rules.dc");
    let again = json(&folder, &format!("{audit} --baseline report.json"));
    assert_eq!(again["baseline"], serde_json::json!({"new": [], "fixed": []}));
    let fewer = json(&folder, &format!("{audit} --dismissed dismissed.txt"));
    assert_eq!([&again, &fewer].map(|it| items(it, "findings").len()), [3, 2]);
}

#[test]
fn a_patch_makes_all_its_changes() {
    let folder = version(1);
    let files = ["shops.ttl", "parts.csv"].map(|name| folder.file(name, folder.read(name)));
    let graph = rdfq::io::Loader::new().load(files).unwrap();
    let patch = rdfq::patch::Patch::parse("repairs.rdfp", &folder.read("repairs.rdfp")).unwrap();
    let mended = patch.apply(&graph).unwrap();
    let is_fault = |it: rdfq::Triple| ["Brimingham", "Z1 ", "N/A"].contains(&it.object().text());
    assert!(!mended.triples().any(is_fault));
    assert_eq!(mended.triples().count(), 128);
}

#[test]
fn the_second_version_keeps_origins_ids_and_the_marks_of_rows() {
    let (folder, audit) = (version(2), "audit shops.ttl parts.csv --rules rules.dc");
    let again = json(&folder, &format!("{audit} --shapes shapes.ttl --baseline report.json"));
    assert_eq!(again["baseline"], serde_json::json!({"new": [], "fixed": []}));
    let severities = items(&again, "findings").iter().map(|it| &it["severity"]);
    assert_eq!(Vec::from_iter(severities), ["warning"; 3]);
    let fewer = json(&folder, &format!("{audit} --dismissed dismissed.txt"));
    assert_eq!(items(&fewer, "findings").len(), 2);

    let moved = folder.read("parts.csv").replace("colour\n", "colour\nZ,green\n");
    let files = [folder.path("shops.ttl"), folder.file("parts.csv", moved)];
    let graph = rdfq::io::Loader::new().load(files).unwrap();
    let patch = rdfq::patch::Patch::parse("repairs.rdfp", &folder.read("repairs.rdfp")).unwrap();
    let is_fault = |it: rdfq::Triple| ["Brimingham", "Z1 ", "N/A"].contains(&it.object().text());
    assert!(!patch.apply(&graph).unwrap().triples().any(is_fault));
}

#[test]
fn a_pipeline_and_a_model_give_the_triples_that_their_lineage_tells_of() {
    let folder = version(1);
    let facts = folder.read("facts.nt");
    folder.file("facts.nt", "");
    folder.rdfq("extract pipeline.toml").assert().success();
    assert_eq!(folder.read("facts.nt"), facts);
    let lineage = rdfq::extract::Lineage::parse("l", &folder.read("lineage.jsonl")).unwrap();
    let fact = rdfq::Graph::from_turtle(&facts).unwrap().triples().next().unwrap();
    let [origin] = lineage.of(&fact) else { panic!("{lineage:?}") };
    assert_eq!((origin.sentence(), origin.span()), (Some("T1 lies in C2."), Some(0..14)));
}

#[cfg(feature = "catalog")]
#[test]
fn a_catalog_remembers_its_documents() {
    let folder = version(1);
    let facts = folder.read("facts.nt");
    folder.file("p.toml", format!("catalog = 'catalog.db'\n{}", folder.read("pipeline.toml")));
    folder.file("notes.jsonl", folder.read("notes.jsonl") + r#"{"text": "T4 lies in C7."}"#);
    assert_eq!(json(&folder, "extract p.toml")["steps"][0]["skipped"], 2);
    assert_eq!(folder.read("facts.nt"), facts + "<urn:x/T4> <urn:in> <urn:x/C7> .\n");
}

#[test]
fn a_project_and_its_saved_audit_keep_their_settings() {
    let folder = version(1);
    let kinds = |arguments| {
        let report = json(&folder, arguments);
        Vec::from_iter(items(&report, "findings").iter().map(|it| it["kind"].to_string()))
    };
    let mut all = kinds("audit shops.ttl --saved saved.json");
    assert!(all.contains(&"\"rule\"".into()) && all.contains(&"\"outer-white-space\"".into()));
    all.retain(|it| it != "\"outer-white-space\"");
    assert_eq!(kinds("audit"), all);
    assert_eq!(outcome(&mut folder.rdfq("audit")).0, 1);
}

#[test]
fn feedback_keeps_its_precisions() {
    let feedback = rdfq::extract::Feedback::parse("f", &version(1).read("feedback.jsonl")).unwrap();
    let property = rdfq::Term::iri("http://example.org/in");
    assert_eq!(feedback.precision(Some("files"), Some("relations"), Some(&property)), Some(0.75));
}
