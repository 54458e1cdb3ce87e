//! `rdfq stats`, and the reading options that every command shares.

use crate::support::{self, Scratch, outcome};
use serde_json::{Value as Json, json};

/// The exit status, the output and the messages, with `input` as standard input and as `g.nt`.
fn stats(input: &str, arguments: &str) -> (i32, String, String) {
    outcome(
        Scratch::with(&[("g.nt", input)]).rdfq(&format!("stats {arguments}")).write_stdin(input),
    )
}

#[test]
fn it_counts_by_property_and_by_class() {
    let data = "<urn:a> a <urn:C> ; <urn:p> 'x'@en, 'y'@de, 1 . <urn:b> <urn:p> 1, <urn:a> .";
    let json: Json =
        serde_json::from_str(&stats(data, "- --input-format ttl --format json").1).unwrap();
    let totals =
        ["triples", "subjects", "properties", "classes", "signatures"].map(|key| json[key].clone());
    assert_eq!(totals, [6, 2, 2, 1, 2]);
    let usage = &json["by_property"][0];
    assert_eq!(
        ["triples", "subjects", "distinct", "iris"].map(|key| usage[key].clone()),
        [5, 2, 4, 1]
    );
    assert_eq!(usage["languages"], json!({"de": 1, "en": 1}));
    assert_eq!(usage["datatypes"]["http://www.w3.org/2001/XMLSchema#integer"], 2);
    assert_eq!(json["by_class"][0]["by_property"][1]["triples"], 3);
}

#[test]
fn table_options_reach_the_reader() {
    let options = "- --input-format csv --null - --type zip=text --date-order mdy";
    let (_, text, _) = stats("zip,day\n1,03/04/2021\n2,-\n", options);
    assert!(
        text.starts_with("3 triples") && text.contains("zip: string") && text.contains("day: date"),
        "{text}"
    );
}

#[test]
fn bad_input_and_senseless_options_get_a_clear_message() {
    let good = "<urn:a> <urn:p> <urn:b> .\n";
    for (input, arguments, message) in [
        (good, "absent.ttl", "error: absent.ttl: "),
        ("<urn:a> <urn:p> .", "g.nt", "error: g.nt:1:17: expected an IRI"),
        ("# nothing\n", "g.nt", "error: g.nt: the graph is empty"),
        (good, "-", "--input-format"),
        (good, "g.nt --base nowhere", "invalid base: nowhere is not an absolute IRI"),
        (good, "g.nt --encoding klingon", "invalid encoding"),
        (good, "g.nt --graph urn:g", "the data has no graph urn:g"),
        (good, "g.nt --type a=colour", "colour is not text, integer"),
        (good, "g.nt --strict --skip-invalid", "cannot be used with"),
        ("zip\n1", "- --input-format csv --type zap=text", "the nearest is zip"),
    ] {
        let (status, output, messages) = stats(input, arguments);
        assert!(
            status == 2 && output.is_empty() && messages.contains(message),
            "{arguments}: {messages}"
        );
    }
}

#[test]
fn warnings_are_capped_and_say_so() {
    let data: String =
        (0..8).map(|number| format!("<urn:a> <urn:p> <urn:b {number}> .\n")).collect();
    let (status, _, messages) = stats(&(data + "broken\n"), "g.nt --skip-invalid");
    assert_eq!((status, messages.lines().count()), (0, 7), "{messages}");
    assert!(messages.contains("g.nt:9:1") && messages.contains("3 more warnings"));
}

/// Statements about 200 people, with a few faults, as `[subject, property, value]`. A value that
/// starts with `http:` is an IRI.
fn people() -> Vec<[String; 3]> {
    let mut statements = Vec::new();
    for number in 0..200 {
        let city = number % 8;
        let values = [
            ("name", if number == 9 { "NULL".into() } else { format!("Person {number}") }),
            ("city", format!("http://e.org/city{city}")),
            (
                "country",
                ["France", "Peru", "Japan", "Ghana"][(city + usize::from(number == 5)) % 4].into(),
            ),
        ];
        let values = values.into_iter().filter(|&(property, _)| (number, property) != (7, "name"));
        statements
            .extend(values.map(|(p, value)| [format!("http://e.org/p{number}"), p.into(), value]));
    }
    statements
}

fn written_as(extension: &str, statements: &[[String; 3]]) -> String {
    let lines = statements.iter().map(|[s, p, o]| {
        let is_iri = o.starts_with("http:");
        let term = if is_iri { format!("<{o}>") } else { format!("\"{o}\"") };
        match extension {
            "nt" => format!("<{s}> <http://e.org/{p}> {term} ."),
            "nq" => format!("<{s}> <http://e.org/{p}> {term} <urn:{p}> ."),
            "ttl" => format!("<{s}> <{p}> {term} ."),
            "trig" => format!("<urn:{p}> {{ <{s}> <{p}> {term} }}"),
            "rdf" => {
                let rest = if is_iri { format!(" rdf:resource='{o}'/>") } else { format!(">{o}</{p}>") };
                format!("<rdf:Description rdf:about='{s}'><{p} xmlns='http://e.org/'{rest}</rdf:Description>")
            }
            _ => json!({"@id": s, p: if is_iri { json!({"@id": o}) } else { json!(o) }}).to_string(),
        }
    });
    let body = lines.collect::<Vec<_>>().join(if extension == "jsonld" { ",\n" } else { "\n" });
    match extension {
        "ttl" | "trig" => format!("BASE <http://e.org/>\n{body}"),
        "rdf" => format!(
            "<rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>{body}</rdf:RDF>"
        ),
        "jsonld" => format!(r#"{{"@context": {{"@vocab": "http://e.org/"}}, "@graph": [{body}]}}"#),
        _ => body,
    }
}

#[test]
fn shapes_rules_and_findings_are_the_same_in_any_syntax_and_order() {
    let (folder, mut statements) = (Scratch::new(), people());
    let results =
        |extension: &str, statements: &[[String; 3]]| {
            let file = folder.file(&format!("g.{extension}"), written_as(extension, statements));
            let mut findings = support::json("audit", &file, &[])["findings"].take();
            findings.as_array_mut().unwrap().iter_mut().for_each(|it| {
                ["source", "location"].into_iter().for_each(|key| it[key] = Json::Null)
            });
            let [shapes, rules] =
                ["shapes", "rules"].map(|of| support::json(of, &file, &[])[of].take());
            [shapes, rules, findings]
        };
    let expected = results("nt", &statements);
    assert!(expected.iter().all(|list| !list.as_array().unwrap().is_empty()), "{expected:?}");
    let mut rng = fastrand::Rng::with_seed(1);
    for extension in ["nt", "nq", "ttl", "trig", "rdf", "jsonld"] {
        rng.shuffle(&mut statements);
        assert_eq!(results(extension, &statements), expected, "{extension}");
    }
}
