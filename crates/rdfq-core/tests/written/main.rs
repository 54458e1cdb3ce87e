//! Finding and changing facts where they are written.

mod random;
mod styles;

use rdfq_core::Graph;
use rdfq_core::patch::Patch;
use rdfq_core::read::{Format, Options, Reader, Sources};
use std::collections::HashMap;
use std::io::Cursor;

fn read(files: &[(&str, &str)]) -> Graph {
    let add = |reader: Reader, (name, text): &(&str, &str)| {
        let reader = reader.read(name, Format::of_file(name).unwrap(), text.as_bytes());
        reader.unwrap_or_else(|error| panic!("{error}\n{text}"))
    };
    files.iter().fold(Reader::new(Options::new()).unwrap(), add).finish().unwrap()
}

fn sources(files: &[(&str, &str)]) -> Sources {
    let files: HashMap<_, _> =
        files.iter().map(|&(name, text)| (name.to_owned(), text.to_owned())).collect();
    Sources::new(Options::new(), move |name| Ok(files.get(name).cloned().map(Cursor::new)))
}

/// The new text, or the refusal.
fn edited(name: &str, text: &str, patch: &str) -> String {
    let patch = Patch::parse("p", patch).unwrap();
    let files = sources(&[(name, text)]).rewrite(&read(&[(name, text)]), &patch);
    files.map_or_else(|error| error.to_string(), |files| files[0].new_text().into())
}

#[test]
fn new_turtle_follows_its_neighbours() {
    let text = "@prefix : <u:> .\n:a\t:name 'Ada '@en-GB ; # short\n\t:knows :b ,\n\t\t:c ;\n\t:born 1815 .\n";
    let patch = r#"D <u:a> <u:name> "Ada "@en-gb .
        A <u:a> <u:name> "Ada"@en-gb .
        A <u:a> <u:knows> <u:d> .
        D <u:a> <u:born> "1815"^^<http://www.w3.org/2001/XMLSchema#integer> .
        A <u:a> <u:note> "x"@en-gb ."#;
    let new = "@prefix : <u:> .\n:a\t:name 'Ada'@en-GB ; # short\n\t:knows :b ,\n\t\t:c ,\n\t\t:d ;\n\t:note \"x\"@en-GB .\n";
    assert_eq!(edited("a.ttl", text, patch), new);
}

#[test]
fn a_namespace_that_is_wrong_throughout_is_mended_in_its_prefix() {
    let text = "@prefix o: <u:owl> .\n<u:a> o:same <u:b> .\n<u:b> o:same <u:a> .\n";
    let first = "D <u:a> <u:owlsame> <u:b> .\nA <u:a> <u:owl#same> <u:b> .\n";
    let both = format!("{first}D <u:b> <u:owlsame> <u:a> .\nA <u:b> <u:owl#same> <u:a> .");
    assert_eq!(edited("a.ttl", text, &both), text.replace("<u:owl>", "<u:owl#>"));
    assert_eq!(edited("a.ttl", text, first), text.replacen("o:same", "<u:owl#same>", 1));
}

#[test]
fn relative_iris_stay_relative() {
    let patch = "D <file:///a.ttl#x> <u:p> <file:///Lodnon> .\nA <file:///a.ttl#x> <u:p> <file:///London> .";
    assert_eq!(edited("a.ttl", "<#x> <u:p> <Lodnon> .", patch), "<#x> <u:p> <London> .");
}

#[test]
fn what_a_syntax_cannot_hold_is_refused_with_the_cause() {
    let refusal = edited("a.nt", "<u:a> <u:p> <u:b> .\n", "A <u:a> <u:p> <u:c> <u:g> .");
    assert!(refusal.contains("only TriG and N-Quads can hold"), "{refusal}");
    let list = r#"{"@id": "u:a", "u:p": {"@list": ["x", "y"]}}"#;
    let refusal = edited(
        "a.jsonld",
        list,
        "D _:b1 <http://www.w3.org/1999/02/22-rdf-syntax-ns#first> \"x\" .",
    );
    assert!(refusal.starts_with("a.jsonld:1:34: this change cannot be written"), "{refusal}");
}

#[test]
fn a_file_that_has_changed_since_it_was_read_is_refused() {
    let (old, now) = ("<u:a> <u:p> 1 .", "<u:a> <u:p> 1, 2 .");
    let patch = Patch::parse("p", "A <u:a> <u:q> <u:b> .").unwrap();
    let refusal = sources(&[("a.ttl", now)]).rewrite(&read(&[("a.ttl", old)]), &patch).unwrap_err();
    assert!(
        refusal.to_string().starts_with("a.ttl: with the changes made, it would also say"),
        "{refusal}"
    );
}

#[test]
fn an_encoding_and_its_mark_are_kept() {
    let wide = |text: &str| {
        Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes))
    };
    let (old, patch) = (wide("<u:a> <u:p> 'é' ."), "D <u:a> <u:p> \"é\" .\nA <u:a> <u:p> \"ü\" .");
    let graph =
        Reader::new(Options::new()).unwrap().read("a.ttl", Format::Turtle, &old[..]).unwrap();
    let sources = Sources::new(Options::new(), move |_| Ok(Some(Cursor::new(old.clone()))));
    let files =
        sources.rewrite(&graph.finish().unwrap(), &Patch::parse("p", patch).unwrap()).unwrap();
    assert_eq!(files[0].bytes(), wide("<u:a> <u:p> 'ü' ."));
}
