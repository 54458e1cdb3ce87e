//! Relations that are learned from a graph.

use super::{ROWS, column, extract, run};
use crate::support::{Scratch, corpus, corpus_text};
use rdfq::Term;
use rdfq::extract::{Mention, RelationLearner, Relations};
use rdfq::pipeline::{Collector, Pipeline, Row, Stage, Table, Type, Value};
use serde_json::Value as Json;
use std::collections::HashSet;

#[test]
fn a_saved_model_finds_facts_that_the_graph_lacks() {
    let facts = (0..30)
        .map(|n| format!("<urn:x/P{n}> <urn:born> <urn:x/T{n}> ; <urn:boss> <urn:x/P{}> .", n + 1));
    let texts = (0..30).map(|n| {
        format!("P{n} was born in T{n}. P{} employs P{n}. P{n} saw T{}. ", n + 1, (n + 1) % 30)
    });
    let folder = Scratch::with(&[
        ("g.ttl", &facts.collect::<String>()),
        ("old.txt", &texts.collect::<String>()),
        ("new.txt", "P1 was born in T9. P2 saw T7. P3 employs P8."),
    ]);
    let linked = |file| {
        format!(
            r#"{{ use = "files", paths = "{file}" }}, {{ use = "sentences" }}, {{ use = "link", graph = "g.ttl" }}"#
        )
    };
    let learn =
        r#"{ use = "learn-relations", graph = "g.ttl" }, { use = "file", path = "m.jsonl" }"#;
    run(&mut extract(&folder, &format!("{}, {learn}", linked("old.txt"))));
    run(&mut extract(
        &folder,
        &format!(r#"{}, {{ use = "relations", model = "m.jsonl" }}, {ROWS}"#, linked("new.txt")),
    ));
    assert_eq!(column(&folder, "subject"), ["<urn:x/P1>", "<urn:x/P8>"]);
    assert_eq!(column(&folder, "predicate"), ["<urn:born>", "<urn:boss>"]);
}

fn through(sentences: Table, stage: impl Stage + 'static) -> Table {
    let rows = Collector::new();
    let pipeline = Pipeline::new().with_source("in", sentences).with_stage("stage", stage, ["in"]);
    pipeline.with_sink("out", rows.clone(), ["stage"]).run().unwrap();
    rows.table()
}

#[test]
#[ignore = "needs the corpus"]
fn relations_learned_on_half_of_t_rex_hold_for_the_other_subjects() {
    let graph = rdfq::io::load(corpus("text/trex/facts.nt")).unwrap();
    let mut halves = [0, 1].map(|_| Table::new(Mention::schema().with("sentence", Type::Text)));
    let mut wanted = 0;
    for line in corpus_text("text/trex/sentences.jsonl").lines() {
        let fact: Json = serde_json::from_str(line).unwrap();
        let half = fact["subject"].as_str().unwrap()[1..].parse::<usize>().unwrap() % 2;
        wanted += half;
        let entity = |end: &str| {
            Term::iri(&format!("http://www.wikidata.org/entity/{}", fact[end].as_str().unwrap()))
        };
        for sentence in fact["sentences"].as_array().unwrap() {
            let text = sentence["text"].as_str().unwrap();
            let span = |key: &str| {
                sentence[key].as_str().and_then(|name| Some((text.find(name)?, name.len())))
            };
            let (Some(subject), Some(object)) = (span("subject_surface"), span("object_surface"))
            else {
                continue;
            };
            let starts = [subject.0, object.0].into_iter().collect();
            let ends = [subject.0 + subject.1, object.0 + object.1].into_iter().collect();
            let entities = ["subject", "object"].into_iter().map(entity).collect();
            halves[half]
                .push([starts, ends, entities, Value::Null, Value::Null, Value::Null, text.into()])
                .unwrap();
        }
    }
    let [taught, tested] = halves;
    let model = Relations::from_table(&through(taught, RelationLearner::new(&graph))).unwrap();
    let found = through(tested, model);
    let confidence = |row: &Row<'_>| row.get("confidence").as_float().unwrap();
    let mut ranked: Vec<_> = found.rows().collect();
    ranked.sort_by(|one, other| confidence(other).total_cmp(&confidence(one)));
    let (mut seen, mut right, mut at_half) = (HashSet::new(), 0, None);
    for row in ranked {
        let triple = row.triple().unwrap();
        right += usize::from(graph.contains(&triple) && !seen.contains(&triple));
        seen.insert(triple);
        if 2 * right >= wanted {
            at_half.get_or_insert((right as f64 / seen.len() as f64, confidence(&row)));
        }
    }
    let (precision, recall) = (right as f64 / seen.len() as f64, right as f64 / wanted as f64);
    println!("by default, precision {precision:.3} at recall {recall:.3}, of {wanted} facts");
    let (precision, confidence) = at_half.expect("half of the facts are found");
    println!("precision {precision:.3} at recall 0.5, from a confidence of {confidence:.2}");
    assert!(precision >= 0.8);
}
