use crate::{assert_starts, lines, read, read_with, reasons, refusal};
use oxrdf::dataset::CanonicalizationAlgorithm;
use oxrdf::{BlankNode, GraphName, Literal, NamedNode, NamedOrBlankNode, Quad};
use oxrdfio::{RdfFormat, RdfSerializer};
use rdfq_core::read::{Format, Options, Reader};
use rdfq_core::{Graph, Term};

const SYNTAXES: [&str; 6] = ["nt", "nq", "ttl", "trig", "rdf", "jsonld"];

fn random_quads(seed: u64, count: usize) -> Vec<Quad> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let iri = |name: String| NamedNode::new_unchecked(format!("http://e.org/{name}"));
    let node = |rng: &mut fastrand::Rng| -> NamedOrBlankNode {
        match (rng.usize(..4), rng.usize(..count / 3 + 1)) {
            (0, number) => BlankNode::new_unchecked(format!("n{number}")).into(),
            (1, number) => iri(format!("é.{number}%20(x)")).into(),
            (_, number) => iri(format!("s{number}")).into(),
        }
    };
    let quad = |_| {
        let text: String = (0..rng.usize(1..9))
            .filter_map(|_| rng.choice(Vec::from_iter("ab \"'\\\n\t<>#.;é😀".chars())))
            .collect();
        let text = format!("[{text}]");
        let object: oxrdf::Term = match rng.usize(..7) {
            0 => Literal::new_simple_literal(text).into(),
            1 => Literal::new_language_tagged_literal_unchecked(text, "en-gb").into(),
            2 => Literal::new_typed_literal(text, iri("type".into())).into(),
            3 => Literal::from(rng.i64(-9..99)).into(),
            4 => Literal::from(rng.bool()).into(),
            _ => node(&mut rng).into(),
        };
        Quad::new(
            node(&mut rng),
            iri(format!("p{}", rng.usize(..4))),
            object,
            GraphName::DefaultGraph,
        )
    };
    (0..count).map(quad).collect()
}

pub fn sample(extension: &str, seed: u64, count: usize) -> Vec<u8> {
    let format = RdfFormat::from_extension(extension).unwrap();
    let serializer = RdfSerializer::from_format(format).with_prefix("e", "http://e.org/").unwrap();
    let mut out = serializer.for_writer(Vec::new());
    let mut quads = random_quads(seed, count);
    quads.sort_by_cached_key(|quad| quad.subject.to_string());
    for (position, mut quad) in quads.into_iter().enumerate() {
        if format.supports_datasets() && position / 5 % 3 > 0 {
            quad.graph_name = NamedNode::new_unchecked(format!("urn:g{}", position / 5 % 3)).into();
        }
        out.serialize_quad(&quad).unwrap();
    }
    out.finish().unwrap()
}

#[test]
fn a_graph_is_the_same_in_all_six_syntaxes() {
    // The last spans many chunks.
    for (seed, count) in (0..30).map(|seed| (seed, 40)).chain([(99, 30_000)]) {
        let expected = lines(&Graph::from_statements(random_quads(seed, count)).unwrap());
        for extension in SYNTAXES {
            let graph = read(&format!("g.{extension}"), sample(extension, seed, count));
            assert!(lines(&graph) == expected, "{extension}, seed {seed}");
            assert_eq!(reasons(&graph), [""; 0]);
        }
    }
}

#[test]
fn the_order_of_lines_and_the_number_of_threads_change_nothing() {
    let text = String::from_utf8(sample("nt", 1, 20_000)).unwrap().replace("/s7>", "/s 7>");
    let mut shuffled: Vec<_> = text.lines().collect();
    fastrand::Rng::with_seed(1).shuffle(&mut shuffled);
    let on = |threads, text: &str| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| read("g.nt", text))
    };
    let (one, many, other) = (on(1, &text), on(5, &text), on(3, &shuffled.join("\r\n")));
    assert!(lines(&one) == lines(&many) && lines(&one) == lines(&other));
    assert_eq!(one.load_findings(), many.load_findings());
    assert_eq!(one.load_findings()[0].headline(), other.load_findings()[0].headline());
}

pub const TERSE: &str = r#"@prefix : <http://e.org/> . PREFIX a: <http://a.org/> @base <http://b.org/x/y> .
:s a a:C ; a:p 1, -2.50, .5e+3, 1.e1, true ;; :q 'x"', '''a'b
c''', """""\"""", "\u00e9\U0001F600\t"@EN-gb, "s"^^<http://www.w3.org/2001/XMLSchema#string> ; .
<../z> <#f> :a.b\-c%20:d, :, :1. # a comment
[] :p [ :q ( 1 [ :r () ] ( :x ) ) ] . [ :p _:b.1 ] . ( :a ) :p 7.
prefix : <new/> base <q/> :s :p <> .
"#;

#[test]
fn turtles_shorthands_agree_with_oxttl() {
    let canonical = |triples: Vec<oxrdf::Triple>| {
        let mut graph = oxrdf::Graph::from_iter(triples);
        graph.canonicalize(CanonicalizationAlgorithm::Unstable);
        graph
    };
    let ours = read("g.ttl", TERSE).triples().map(|triple| (&triple).try_into().unwrap()).collect();
    let theirs = oxttl::TurtleParser::new().for_slice(TERSE).map(Result::unwrap).collect();
    assert_eq!(canonical(ours), canonical(theirs));
}

#[test]
fn a_statement_may_be_longer_than_a_chunk() {
    let long = "line\n".repeat(200_000);
    let text = format!(
        "[] <urn:p> [ <urn:q> 1 ] ;\n <urn:r> \"\"\"{long}\"\"\" .\n[] <urn:p> 2 .\n<urn:a> ?"
    );
    let graph = read_with(crate::skipping(), "g.ttl", text).unwrap();
    assert_eq!(graph.len(), 4);
    assert_eq!(
        graph.objects(&Term::blank("b1"), &Term::iri("urn:r")).next(),
        Some(Term::string(&long))
    );
    assert_starts(&reasons(&graph)[0], "skipped g.ttl:200004:9: expected an IRI");
}

#[test]
fn blank_nodes_are_scoped_and_repeatable() {
    let xml = r#"<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="urn:">
        <r:Description><p>d</p></r:Description></r:RDF>"#;
    let mut reader = Reader::new(Options::new()).unwrap();
    for (name, text) in [
        ("a.ttl", "_:x <urn:p> 'a' . [] <urn:p> 'b' . _:b1 <urn:p> 'c' ."),
        ("b.rdf", xml),
        ("c.nt", "_:x <urn:p> \"e\" ."),
        ("d.jsonld", r#"{"urn:p": "f"}"#),
    ] {
        reader = reader.read(name, Format::of_file(name).unwrap(), text.as_bytes()).unwrap();
    }
    let graph = reader.finish().unwrap();
    let pairs = graph.triples().map(|t| format!("{}={}", t.subject().text(), t.object().text()));
    assert_eq!(pairs.collect::<Vec<_>>(), ["b1=c", "b2=b", "b3=d", "b4=f", "x=a", "x_3=e"]);
}

#[test]
fn named_graphs_are_remembered_and_can_be_selected() {
    let text = "<urn:a> <urn:p> 1 . <urn:g> { <urn:a> <urn:p> 1, 2 } GRAPH <urn:h> { <urn:a> <urn:p> 3 . }";
    let graph = read("g.trig", text);
    let store = graph.store();
    let origins =
        store.origins_of(store.triples().next().unwrap()).map(|origin| origin.graph.clone());
    assert_eq!(origins.collect::<Vec<_>>(), [None, Some(Term::iri("urn:g"))]);
    let select = |name| read_with(Options::new().with_graph(name), "g.trig", text);
    assert_eq!(select("urn:g").unwrap().len(), 2);
    assert_eq!(select("default").unwrap().store().term_count(), 3);
    assert!(select("urn:hh").unwrap_err().to_string().ends_with("the nearest is urn:h"));
}

#[test]
fn relative_iris_resolve_against_the_files_name_with_one_finding() {
    let text = "<urn:a> <urn:p> <#x> .\n<b> <urn:p> <urn:c> .";
    for name in ["data/my g.nt.gz", "data/my g.ttl"] {
        let graph = read(name, text);
        assert!(lines(&graph)[1].contains("<file:///my%20g."));
        assert_eq!(reasons(&graph).len(), 1);
        assert_starts(&reasons(&graph)[0], &format!("relative-iri {name}:1:17"));
        let based = read_with(Options::new().with_base("http://e.org/"), name, text).unwrap();
        assert!(
            based.load_findings().is_empty() && lines(&based)[0].starts_with("<http://e.org/b>")
        );
    }
}

#[test]
fn a_remote_context_comes_only_from_the_callers_loader() {
    let text = r#"{"@context": "urn:context", "@id": "urn:a", "name": "Ada"}"#;
    assert!(refusal("g.jsonld", text).contains("urn:context"));
    assert!(read_with(crate::skipping(), "g.jsonld", text).is_err());
    let options =
        Options::new().with_context_loader(|_| Ok(br#"{"@context": {"name": "urn:n"}}"#.into()));
    assert_eq!(lines(&read_with(options, "g.jsonld", text).unwrap()), [r#"<urn:a> <urn:n> "Ada""#]);
}

#[test]
fn an_iterators_error_ends_the_load() {
    let statements = random_quads(1, 3).into_iter().map(Ok).chain([Err("the disk is gone")]);
    assert!(
        Graph::from_statements(statements).unwrap_err().to_string().contains("the disk is gone")
    );
}

#[test]
fn triple_terms_are_opaque_values_under_their_feature() {
    let text = "<urn:a> <urn:p> <<( <urn:b> <urn:q> \"x\" )>> .";
    if !cfg!(feature = "rdf-12") {
        return assert!(refusal("g.nt", text).contains("feature `rdf-12`"));
    }
    let graph = read("g.nt", text);
    assert_eq!(lines(&graph), [text.trim_end_matches(" .")]);
    let round_trip = graph.triples().map(|triple| oxrdf::Triple::try_from(&triple));
    assert_eq!(lines(&Graph::from_statements(round_trip).unwrap()), lines(&graph));
    let terse =
        "<urn:a> <urn:p> 1 ~ <urn:r> {| <urn:by> 2 |} . << <urn:a> <urn:p> 3 >> <urn:by> 4 .";
    assert_eq!(read("g.ttl", terse).len(), 5);
}

#[test]
#[cfg(feature = "rdf-12")]
fn an_annotation_in_xml_is_about_the_node_that_it_stands_on() {
    let text = r#"<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="urn:">
        <r:Description><p r:annotation="urn:t" r:resource="urn:o"/></r:Description></r:RDF>"#;
    assert_eq!(lines(&read("g.rdf", text)).concat().matches("_:b1 <urn:p> <urn:o>").count(), 2);
}

#[test]
fn a_language_tag_may_have_a_line_end_before_it_and_no_space_after() {
    for (name, text) in
        [("g.ttl", "<urn:a> <urn:p> 't' # c\r\n@en ."), ("g.nq", "<urn:a> <urn:p> \"t\"@en_:g .")]
    {
        assert_eq!(read(name, text).triples().next().unwrap().object().language(), Some("en"));
    }
}
