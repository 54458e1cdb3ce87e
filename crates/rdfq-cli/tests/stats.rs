//! `rdfq stats`, and the reading options that every command shares.
#![allow(clippy::disallowed_methods, reason = "tests of the command write files")]

use serde_json::{Value as Json, json};

/// The exit status, the output and the messages, with `input` as standard input and as `g.nt`.
fn stats(input: &str, arguments: &str) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("g.nt"), input).unwrap();
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_rdfq"));
    command.current_dir(&folder).arg("stats").args(arguments.split(' ')).write_stdin(input);
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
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
