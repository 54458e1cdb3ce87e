use crate::{assert_starts, lines, read, read_with, reasons, refusal, skipping};
use rdfq_core::read::Options;
use rdfq_core::{Control, Error, Term};

const RDF: &str = r#"<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="urn:">"#;

/// The values that are saved, and how many skips are reported.
fn saved(name: &str, text: impl AsRef<[u8]>) -> (String, usize) {
    let graph = read_with(skipping(), name, text).unwrap();
    let mut values: Vec<_> =
        graph.triples().map(|triple| triple.object().text().to_owned()).collect();
    values.sort();
    (values.join(" "), graph.load_findings().iter().filter(|f| f.kind() == "skipped").count())
}

#[test]
fn a_syntax_error_shows_its_line() {
    let text = "<urn:a> <urn:p> \"1\" .\n<urn:é> <urn:p> \"2 .\n<urn:a> <urn:p> \"3\" .\n";
    for name in ["g.nt", "g.ttl"] {
        let shown = "this string is not closed on its line\n    <urn:é> <urn:p> \"2 .\n                    ^";
        assert_eq!(refusal(name, text), format!("{name}:2:17: {shown}"));
        assert_eq!(saved(name, text), ("1 3".into(), 1));
    }
}

#[test]
fn the_first_error_of_a_long_file_wins() {
    let mut rows = vec!["<urn:a> <urn:p> \"a value of some length\" ."; 60_000];
    (rows[30_000], rows[37_000]) = ("<urn:a> .", "?");
    for end in ["\n", "\r\n", "\r"] {
        assert_starts(&refusal("g.nt", rows.join(end)), "g.nt:30001:9:");
        assert_starts(&refusal("g.ttl", rows.join(end)), "g.ttl:30001:9:");
    }
}

#[test]
fn skipping_turtle_loses_only_the_broken_statement_and_invents_nothing() {
    for (statement, kept) in [
        (":b :p 2 ;\n  :q 3 ;\n", "1 2 3 8 9"),
        (":b :p 2 ;\n  :q 3\n", "1 2 3 8 9"),
        (":b :p 2 ;\n  :q \"3 ;\n  :r 4 .\n", "1 2 8 9"),
        (":b :p 2 ;\n  :q 3\n  :r 4 .\n", "1 2 8 9"),
        (":b :p [ :q 2 .\n", "1 8 9"),
        (":b :p\n", "1 8 9"),
        (":b x:p \"\"\"\n:c :p 5 .\n\"\"\" .\n", "1 8 9"),
        (":b :p \"\"\"2 .\n", "1 8 9"),
        (":b :p <urn:x .\n", "1 8 9"),
        (":b :p \"\\q\" . :b :p 2 .\n", "1 2 8 9"),
        ("@prefix x: <urn:>\n", "1 8 9"),
    ] {
        let text = format!("@prefix : <urn:> .\n:a :p 1 .\n{statement}:y :p 8 ;\n  :q 9 .\n");
        assert_eq!(saved("g.ttl", &text), (kept.into(), 1), "{statement}");
    }
    let trig = "<urn:g> {\n  <urn:a> <urn:p> \"1 .\n  <urn:a> <urn:p> 2 .\n  <urn:a> ? }\n<urn:a> <urn:p> 3 .";
    assert_eq!(saved("g.trig", trig), ("2 3".into(), 2));
    assert!(refusal("g.trig", "<urn:g> { <urn:a> <urn:p> 1 .").contains("ends inside a graph"));
}

#[test]
fn a_missing_full_stop_is_blamed_on_its_own_line() {
    let text = "<urn:a> <urn:p> 1 ;\n\n<urn:b>\n  <urn:p> <urn:c> .";
    assert_starts(&refusal("g.ttl", text), "g.ttl:1:19: expected a full stop here");
}

#[test]
fn poor_terms_load_with_a_located_finding() {
    let text =
        "<urn:a> <urn:p> <urn:b c> .\n<urn:a> <urn:p> \"x\"@en_US .\n<urn:b c> <urn:p> <urn:a> .";
    for name in ["g.nt", "g.ttl"] {
        let graph = read(name, text);
        assert_eq!((graph.len(), reasons(&graph).len()), (3, 2));
        assert_starts(&reasons(&graph)[0], &format!("invalid-iri {name}:1:17"));
        assert_starts(&reasons(&graph)[1], &format!("invalid-language-tag {name}:2:17"));
        assert_eq!(graph.load_findings()[0].value(), Some(&Term::iri("urn:b c")));
        assert!(read_with(Options::new().with_strict(true), name, text).is_err());
    }
}

#[test]
fn bytes_that_are_not_utf_8_name_their_place_and_the_option() {
    let text = b"<urn:a> <urn:p> \"caf\xe9\" .\n<urn:a> <urn:p> \"ok\" .";
    for name in ["g.nt", "g.ttl"] {
        assert_starts(&refusal(name, text), &format!("{name}:1:21: this is not UTF-8"));
        assert_eq!(saved(name, text), ("ok".into(), 1));
        let graph = read_with(Options::new().with_encoding("latin1"), name, text).unwrap();
        assert!(lines(&graph)[0].contains("café"));
    }
    let head = format!("<?xml version='1.0' encoding='ISO-8859-1'?>{RDF}<r:Description><p>");
    let xml = [head.as_bytes(), b"\xe9</p></r:Description></r:RDF>"].concat();
    assert!(lines(&read("g.rdf", xml))[0].ends_with("\"é\""));
}

#[test]
fn broken_xml_loses_only_the_rest_of_its_element() {
    let node = |inside: &str| {
        format!("  <r:Description r:about='urn:a'>\n    {inside}\n  </r:Description>\n")
    };
    for broken in
        ["<p>2</p><p>3</q>", "<p>2</p><p>R & D</p>", "<p>2</p><x:p>3</x:p>", "<p>2</p><p>3"]
    {
        let text =
            format!("{RDF}\n{}</r:RDF>\n", ["<p>1</p>", broken, "<p>4</p>"].map(node).concat());
        let place = refusal("g.rdf", &text);
        assert!(place.starts_with("g.rdf:6:") || place.starts_with("g.rdf:7:"), "{place}");
        assert_eq!(saved("g.rdf", &text), ("1 2 4".into(), 1), "{broken}");
    }
    assert!(refusal("g.rdf", format!("{RDF}\n{}", node("<p>1</p>"))).contains("cut short"));
}

#[test]
fn xml_entities_are_bounded_and_never_fetched() {
    let with = |entities: &str| {
        format!("<!DOCTYPE r [{entities}]>{RDF}<r:Description><p>&e0;</p></r:Description></r:RDF>")
    };
    assert!(
        lines(&read("g.rdf", with("<!ENTITY e1 'a'><!ENTITY e0 \"&e1;b\">")))[0]
            .ends_with("\"ab\"")
    );
    let nested =
        (0..12).rev().map(|n| format!("<!ENTITY e{n} \"{}\">", format!("&e{};", n + 1).repeat(10)));
    let growing = format!("<!ENTITY e12 \"ha\">{}", nested.collect::<String>());
    assert!(refusal("g.rdf", with(&growing)).contains("past the limit"));
    assert!(
        refusal("g.rdf", with("<!ENTITY e0 SYSTEM \"other.txt\">")).contains("none is fetched")
    );
}

#[test]
fn nesting_loads_up_to_its_limit_and_is_refused_past_it() {
    let nested = |depth: usize| {
        let wrap =
            |open: &str, core: &str, close: &str, n| open.repeat(n) + core + &close.repeat(n);
        let xml = wrap("<r:Description><p>", "1", "</p></r:Description>", depth / 2);
        [
            ("g.ttl", format!("<urn:a> <urn:p> {} .", wrap("[ <urn:p> ", "1", "]", depth))),
            ("g.ttl", format!("<urn:a> <urn:p> {} .", wrap("(", "1", ")", depth))),
            ("g.rdf", format!("{RDF}{xml}</r:RDF>")),
            ("g.jsonld", wrap("{\"urn:p\":", "1", "}", depth)),
            ("g.jsonl", wrap("{\"p\":", "1", "}", depth)),
        ]
    };
    for ((name, deep), (_, deeper)) in nested(256).into_iter().zip(nested(100_000)) {
        assert!(!read(name, deep).is_empty());
        let error = read_with(skipping(), name, deeper).unwrap_err().to_string();
        assert!(error.contains("limit of 256 levels"), "{name}: {error}");
    }
}

#[test]
fn limits_and_cancellation_end_a_load() {
    let text = "<urn:a> <urn:p> \"a rather long value\" .";
    let error = |options, text: &str| read_with(options, "g.nt", text).unwrap_err().to_string();
    assert!(error(skipping().with_max_term_length(10), text).contains("limit on a term's length"));
    assert!(
        error(skipping().with_max_term_length(1000), &"x".repeat(1 << 20))
            .contains("line is longer")
    );
    assert!(error(skipping().with_max_terms(2), text).contains("limit on terms"));
    let control = Control::new();
    control.cancel();
    assert!(matches!(
        read_with(Options::new().with_control(control), "g.nt", text),
        Err(Error::Cancelled)
    ));
}

#[test]
fn a_strict_read_refuses_what_the_grammar_forbids_though_it_is_plain() {
    let string = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#langString>";
    let twice =
        format!("{RDF}<r:Description r:ID='a' r:value='1'/><r:Description r:ID='a'/></r:RDF>");
    for (name, text) in [
        ("g.ttl", "@BASE <urn:b> . <urn:a> <urn:p> 1 ."),
        ("g.trig", "{ PREFIX : <urn:> :a :p 1 }"),
        ("g.nt", r#"<urn:a> <urn:p> "\uD83C\uDCA1" ."#),
        ("g.nt", r#"<urn:a> <urn:p> "a"@en--LTR ."#),
        ("g.nt", &format!(r#"<urn:a> <urn:p> "a"^^{string} ."#)),
        ("g.jsonld", r#"{"@id": "urn:a b", "@graph": {"@id": "urn:a", "urn:p": 1}}"#),
        ("g.rdf", &twice),
    ] {
        assert_eq!(read(name, text).triples().count(), 1, "{text}");
        assert!(read_with(Options::new().with_strict(true), name, text).is_err(), "{text}");
    }
    let escaped = r#"<urn:a> <urn:p> "\\uD83C" ."#;
    assert!(read_with(Options::new().with_strict(true), "g.nt", escaped).is_ok());
}
