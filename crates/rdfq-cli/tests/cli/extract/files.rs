//! Pipelines that need no feature.

use super::{ROWS, column, extract, refusal, rows, run};
use crate::support::{SAMPLE, Scratch, corpus, corpus_text, outcome};
use serde_json::Value as Json;
use std::collections::HashSet;

const TO_TRIPLES: &str = r#"{ use = "article" }, { use = "sentences" }, { use = "open-triples" },
    { use = "triples", base = "urn:x:" }, { use = "file", path = "out.nt" }"#;

#[test]
fn a_bad_document_is_rejected_and_the_rest_go_on() {
    let folder = Scratch::new();
    std::fs::create_dir(folder.path("in")).unwrap();
    folder.file(
        "in/a.HTML",
        b"<meta charset=latin1><p>Ada was born in <b>Z\xfcrich</b>.<sup>[1]</sup><p>Bo",
    );
    folder.file("in/b.txt", b"Ada was born in Z\xfcrich.");
    folder.file(
        "in/c.jsonl",
        "\u{feff}{\"id\": 7, \"text\": \"Bo met Ada.\"}\r\n\r\n{\"txt\": 1}\r\n{",
    );
    folder.file("in/d.html", "<div>".repeat(600));
    folder.file("in/e.txt", "x".repeat(5000));
    let steps = format!(
        r#"{{ use = "files", paths = "in", max_size = 4000 }}, {TO_TRIPLES},
        {{ use = "file", name = "bad", from = "rejects", path = "rows.jsonl" }}"#
    );
    assert_eq!(
        run(&mut extract(&folder, &steps)),
        [
            "in/b.txt: this is not UTF-8 text; if it is other text, set `encoding`",
            "in/c.jsonl:3: it has no `text` that is a string",
            "in/c.jsonl:4: this is not JSON: EOF while parsing an object at column 1",
            "in/e.txt: it is over the limit of 4,000 bytes; `max_size` sets another",
            "in/d.html: the page is nested deeper than 512 elements",
        ]
    );
    assert_eq!(column(&folder, "step"), ["files", "files", "files", "files", "article"]);
    let triples = folder.read("out.nt");
    assert!(
        triples
            .starts_with("<urn:x:entity/Ada> <urn:x:relation/wasBornIn> <urn:x:entity/Zürich> .\n")
    );
    assert!(triples.contains("<urn:x:entity/Bo> <urn:x:relation/met> <urn:x:entity/Ada> .\n"));
}

#[test]
fn a_mistake_in_the_file_is_named_before_anything_is_written() {
    let folder = Scratch::with(&[("a.txt", "Ada met Bo."), ("rows.jsonl", "old")]);
    for (step, expected) in [
        (
            r#"{ use = "open-triples" }"#,
            "step `open-triples`: it needs the column `sentence` (text), but `files` gives `document`",
        ),
        (
            r#"{ use = "sentense" }"#,
            "p.toml:4:9: there is no step `sentense`; the nearest is `sentences`",
        ),
        (
            r#"{ use = "transform", tdy = true }"#,
            "p.toml:4:22: there is no setting `tdy` here; the nearest is `tidy`",
        ),
        (r#"{ use = "transform", tidy = 1 }"#, "p.toml:4:29: `tidy` must be true or false"),
        (r#"{ use = "link" }"#, "p.toml:4:1: this needs `graph`"),
        (r#"{ use = "link", grahp = "g.ttl" }"#, "is `grahp` meant to be it?"),
        (r#"{ use = "sentences", from = "file" }"#, "its input `file` is a sink"),
        (
            r#"{ use = "sentences", from = "sentences" }"#,
            "step `sentences`: its rows come back to it",
        ),
        (r#"{ use = "triples" }"#, "step `triples`: it needs one of the columns `predicate`"),
        (r#"{ use = "template", triples = "<urn:{id}> a <urn:T>" }"#, "it needs the column `id`"),
        (
            r#"{ use = "file", name = "x", path = "./a.txt", format = "rows" }"#,
            "the pipeline also reads it",
        ),
    ] {
        let steps = format!("{{ use = \"files\", paths = \"a.txt\" }},\n{step}, {ROWS}");
        let message = refusal(&mut extract(&folder, &steps));
        assert!(message.contains(expected), "{message}");
    }
    assert_eq!(folder.read("rows.jsonl"), "old");
}

#[test]
fn a_value_stays_text_in_a_template() {
    let folder = Scratch::with(&[(
        "t.csv",
        "id;born;page\n\"a/b> <c\";1815;http://x.org/a\n..;;\nc;1;no page\n",
    )]);
    let steps = r#"{ use = "table", path = "t.csv" },
        { use = "template", triples = '''PREFIX : <urn:x:>
            :p/{id} a schema:Person ; :name "{id}!"@EN ; :born {born} ; :page <{page}> .''' },
        { use = "file", path = "out.nt.gz" }"#;
    assert_eq!(run(&mut extract(&folder, steps)), [r#"row 3: "no page" is not an absolute IRI"#]);
    let graph = rdfq::io::load(folder.path("out.nt.gz")).unwrap();
    let triples: Vec<_> = graph.triples().map(|triple| triple.to_string()).collect();
    assert_eq!(triples.len(), 6);
    for expected in [
        r#"<urn:x:p/a%2Fb%3E%20%3Cc> <urn:x:name> "a/b> <c!"@en"#,
        r#"<urn:x:p/a%2Fb%3E%20%3Cc> <urn:x:born> "1815"^^<http://www.w3.org/2001/XMLSchema#integer>"#,
        r#"<urn:x:p/%2E%2E> <urn:x:name> "..!"@en"#,
    ] {
        assert!(triples.iter().any(|triple| triple == expected), "{triples:#?}");
    }
}

#[test]
fn a_finding_shows_the_sentence_of_its_triple() {
    let (folder, pages) = (Scratch::new(), SAMPLE.replace("countries.ttl", "gazetteer"));
    let steps = format!(
        r#"{{ use = "files", paths = {pages:?} }}, {TO_TRIPLES},
        {{ use = "file", name = "lineage", path = "l.jsonl", format = "lineage" }},
        {{ use = "file", name = "prov", path = "prov.nt", format = "prov" }}"#
    );
    run(&mut extract(&folder, &steps));
    let (_, report, _) = outcome(&mut folder.rdfq("audit out.nt --lineage l.jsonl"));
    assert!(report.contains(r#"europe.html: "Vienna is the capital of Australia.""#), "{report}");
    let prov = rdfq::io::load(folder.path("prov.nt")).unwrap();
    let derived = prov.triples().filter(|it| it.property().text().ends_with("prov#wasDerivedFrom"));
    assert_eq!(derived.count(), folder.read("l.jsonl").lines().count());
}

#[test]
fn the_algorithms_as_stages_give_what_their_commands_do() {
    let folder = Scratch::new();
    std::fs::copy(SAMPLE, folder.path("c.ttl")).unwrap();
    folder.rdfq("audit c.ttl --out .").assert().success();
    for (step, command, list, key) in [
        (r#""shapes""#, "shapes c.ttl", "shapes", "text"),
        (
            r#""validate", shapes = "shapes.ttl""#,
            "validate c.ttl --shapes shapes.ttl",
            "results",
            "entity",
        ),
        (r#""rules""#, "rules c.ttl", "rules", "text"),
        (r#""check", rules = "rules.dc""#, "check c.ttl --rules rules.dc", "rules", "entities"),
        (r#""repair""#, "repair c.ttl", "repairs", "new"),
    ] {
        run(&mut extract(
            &folder,
            &format!(r#"{{ use = "graph", paths = "c.ttl" }}, {{ use = {step} }}, {ROWS}"#),
        ));
        let (_, json, _) = outcome(&mut folder.rdfq(&format!("{command} --format json")));
        let json: Json = serde_json::from_str(&json).unwrap();
        let values = |rows: &[Json]| rows.iter().map(|row| row[key].clone()).collect::<Vec<_>>();
        assert!(!rows(&folder).is_empty(), "{step}");
        assert_eq!(values(&rows(&folder)), values(json[list].as_array().unwrap()), "{step}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_pages_give_the_article_that_readability_does() {
    let folder = Scratch::new();
    for name in ["mozilla-1", "wikipedia", "wikipedia-2"] {
        let page = |suffix| format!("text/html/{name}.{suffix}");
        let paths = [corpus(&page("source.html")), corpus(&page("expected.html"))];
        run(&mut extract(
            &folder,
            &format!(r#"{{ use = "files", paths = {paths:?} }}, {{ use = "article" }}, {ROWS}"#),
        ));
        let expected: Json =
            serde_json::from_str(&corpus_text(&page("expected-metadata.json"))).unwrap();
        assert_eq!(column(&folder, "title")[0], expected["title"].as_str().unwrap());
        let texts = column(&folder, "text");
        let [ours, theirs] =
            [0, 1].map(|row| texts[row].split_whitespace().collect::<HashSet<_>>());
        let shared = ours.intersection(&theirs).count() as f64 / ours.union(&theirs).count() as f64;
        assert!(shared > 0.95, "{name} shares {shared} of its words");
    }
}

#[test]
fn a_template_takes_commas_brackets_and_bare_literals() {
    let folder = Scratch::with(&[("a.csv", "id,city\na,Oslo\nb,\n")]);
    let template = "<urn:{id}> <urn:n> 1, -2.5, 1e3, true ; <urn:at> [ a <urn:Address> ; <urn:city> {city} ; ] . [ <urn:of> <urn:{id}> ] .";
    run(&mut extract(
        &folder,
        &format!(
            r#"{{ use = "table", path = "a.csv" }}, {{ use = "template", triples = "{template}" }}, {{ use = "file", path = "a.nt" }}"#
        ),
    ));
    let graph = rdfq::Graph::from_turtle(&folder.read("a.nt")).unwrap();
    let plain = rdfq::Graph::from_turtle("<urn:b> <urn:n> 1, -2.5, 1e3, true .").unwrap();
    assert!(plain.triples().all(|it| graph.contains(&it)));
    let [address] =
        &Vec::from_iter(graph.objects(&rdfq::Term::iri("urn:a"), &rdfq::Term::iri("urn:at")))[..]
    else {
        panic!()
    };
    assert_eq!(graph.objects(address, &rdfq::Term::iri("urn:city")).next().unwrap().text(), "Oslo");
    assert_eq!(graph.len(), 2 * 4 + 3 + 2);
}
