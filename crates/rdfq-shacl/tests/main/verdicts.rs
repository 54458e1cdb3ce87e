//! What was not evaluated never passes, and what looks like a slip is said.

use crate::{graph, lines, validator};
use rdfq_core::read::{Format, Options, Reader};
use rdfq_core::{Term, Verdict};
use rdfq_shacl::{Imports, Report, Severity, Shapes, Validator};

const OWL: &str = "@prefix owl: <http://www.w3.org/2002/07/owl#> .";

fn ex(name: &str) -> Term {
    Term::iri(&format!("http://example.org/{name}"))
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn a_part_that_is_not_evaluated_leaves_the_verdict_open_in_every_format() {
    for (part, reason) in [
        (":S sh:minCount 1", "needs a sh:path"),
        (":S sh:maxcount 1", "sh:maxcount is not supported"),
        (":S sh:count 1", "sh:count is not supported"),
        (":T sh:targetclass :C", "sh:targetclass"),
        (":S sh:targetSubjectsOf ( :p :q )", "not a path"),
        (":S sh:target [ a :Custom ]", "sh:target"),
        (":S sh:expression [ sh:sum 1 ]", "sh:expression"),
        (":S sh:expression [ :f ( sh:this ) ]", ":f is not defined"),
        (":S sh:nodeByExpression [ sh:path :p ]", "only with an IRI"),
        (":S sh:rule [ sh:subject sh:this ; sh:predicate :p ; sh:object 1 ]", "1 rule"),
        (":S :odd 1 . :K a sh:ConstraintComponent ; sh:parameter [ sh:path :odd ]", "no SPARQL"),
        (":S sh:not [ sh:future 1 ]", "a shape within :S"),
        (":O owl:imports :more", "may hold more shapes"),
        (":O sh:entailment :owl", "sh:entailment"),
    ] {
        let shapes = graph(&format!("{OWL} :S sh:targetClass :C ; sh:nodeKind sh:IRI . {part} ."));
        let validator = Validator::new(&Shapes::from_graph_skipping_invalid(&shapes));
        let data = graph(":a a :C .");
        let report = validator.run(&data).unwrap();
        assert_eq!(report.verdict(), Verdict::Unknown, "{part}");
        assert_eq!(validator.run_on(&data, &[ex("a")]).unwrap().verdict(), Verdict::Unknown);
        let json = serde_json::to_value(&report).unwrap();
        assert!(json["conforms"].is_null() && json["complete"] == false, "{json}");
        assert!(json["warnings"][0].as_str().unwrap().contains(reason), "{json}");
        assert!(!written(|out| report.write_turtle(out)).contains("sh:conforms"));
        assert!(written(|out| report.write_text(out, 1)).starts_with("Not known to conform"));
        assert!(written(|out| report.write_junit(out, Severity::Info)).contains("errors=\"1\""));
    }
}

#[test]
fn what_asks_for_no_check_is_no_gap() {
    let shapes = format!(
        "{OWL} :S sh:targetClass :C ; sh:name 'S' ; sh:order 1 . :O owl:imports sh: .
         :Off a sh:NodeShape ; sh:deactivated true ; sh:future 1 .
         :R sh:targetClass :D ; sh:rule [ sh:subject sh:this ; sh:predicate :p ; sh:object 1 ] ."
    );
    assert_eq!(validator(&shapes).run(&graph(":a a :C .")).unwrap().verdict(), Verdict::Conforms);
}

#[test]
fn likely_slips_are_warned_of() {
    let warnings = |shapes: &str| {
        let validator = validator(&format!(":S sh:targetClass :Boat . {shapes}"));
        validator.run(&graph(":b a :Boat ; :mast 1 . :y a :Yawl .")).unwrap().warnings().join("\n")
    };
    for (shapes, warning) in [
        (
            ":S sh:path <urn:x:mast> ; sh:maxCount 1 .",
            "where the data has <http://example.org/mast>",
        ),
        (":S sh:property [ sh:path ( :mast :top ) ; sh:class :C ] .", "the data has no :top"),
        (":S sh:targetSubjectsOf :spar .", "no node matches the target :spar"),
        (":S sh:node :Missing .", "not defined, so anything conforms: :Missing"),
        (":Yawl rdfs:subClassOf [ rdfs:subClassOf :Boat ] .", ":Yawl is a subclass of :Boat"),
    ] {
        assert!(warnings(shapes).contains(warning), "{}", warnings(shapes));
    }
    let sound = ":S sh:property [ sh:path :old ; sh:maxCount 0 ] . :Raft rdfs:subClassOf :Boat .";
    assert_eq!(warnings(sound), "");
}

#[test]
fn imports_are_followed_by_either_iri_and_keep_their_blank_nodes() {
    let file = |text: &str| graph(&format!("{OWL} {text}"));
    let imports = Imports::from_iter([
        file(
            ":a a owl:Ontology ; owl:imports :b2 . :S sh:property [ sh:path :p ; sh:minCount 1 ] .",
        ),
        file(
            ":b a owl:Ontology ; owl:versionIRI :b2 ; owl:imports :a . :S sh:property [ sh:path :q ; sh:minCount 1 ] .",
        ),
        file(":c a owl:Ontology . :S sh:nodeKind sh:Literal ."),
    ]);
    let shapes = imports.resolve(&[file(":O owl:imports :a . :S sh:targetNode :x .")]);
    let report = Validator::new(&Shapes::from_graph(&shapes).unwrap()).run(&graph("")).unwrap();
    assert_eq!((report.results().len(), report.incomplete()), (2, None));
}

#[test]
fn rdfs_is_inferred_on_request() {
    let shapes = ":S sh:targetClass :Boat ; sh:path :flag ; sh:minCount 1 .";
    let data = graph(
        ":mizzen rdfs:subPropertyOf :mast . :mast rdfs:domain :Yawl . :Yawl rdfs:subClassOf :Boat .
         :tows rdfs:range :Boat . :ensign rdfs:subPropertyOf :flag .
         :a :mizzen 1 ; :tows :b, :c, 'a line' . :c :ensign 1 .",
    );
    let expected = [":a: :flag has no value", ":b: :flag has no value"];
    assert!(validator(shapes).run(&data).unwrap().results().is_empty());
    assert_eq!(lines(&validator(shapes).with_rdfs(true).run(&data).unwrap()), expected);
    let asking = format!("{shapes} :O sh:entailment <http://www.w3.org/ns/entailment/RDFS> .");
    assert_eq!(lines(&validator(&asking).run(&data).unwrap()), expected);
}

#[test]
fn each_named_graph_can_be_checked_apart() {
    let text = "PREFIX : <http://example.org/> :x :p 0 . :g { :x :p 1 } :h { :x :p 2, 3 }";
    let reader = Reader::new(Options::new()).unwrap();
    let data = reader.read("a.trig", Format::TriG, text.as_bytes()).unwrap().finish().unwrap();
    let validator = validator(":S sh:targetSubjectsOf :p ; sh:path :p ; sh:maxCount 1 .");
    let report = validator.with_per_graph(true).run(&data).unwrap();
    assert_eq!(lines(&report), [":x in :h: p has 2 values (2 and 3), but may have at most 1"]);
    assert_eq!(report.focus_counts().map(|(_, nodes)| nodes).collect::<Vec<_>>(), [3]);
    let json = serde_json::to_value(&report).unwrap();
    assert_eq!(json["results"][0]["graph"], "<http://example.org/h>");
}

#[test]
fn a_chosen_node_is_held_to_a_chosen_shape() {
    let validator = validator(":S a sh:NodeShape ; sh:class :C . :T sh:targetNode :a ; sh:in () .");
    let run =
        |shape| validator.clone().with_shape(&ex(shape)).run_on(&graph(":a :p 1 ."), &[ex("a")]);
    assert_eq!(lines(&run("S").unwrap()), [":a: it is not an instance of C"]);
    assert!(run("U").unwrap_err().to_string().contains("<http://example.org/U>"));
}

#[test]
fn inner_shapes_give_their_messages_and_details() {
    let shapes = ":S sh:targetNode :b ; sh:node :N .
        :N sh:property [ sh:path :hull ; sh:minCount 1 ; sh:message 'A boat needs a hull' ] .";
    let report: Report = validator(shapes).run(&graph("")).unwrap();
    assert_eq!(lines(&report), [":b: it does not conform to :N: A boat needs a hull"]);
    assert_eq!(report.results()[0].details()[0].path(), Some(&ex("hull").into()));
    assert!(written(|out| report.write_turtle(out)).contains("sh:detail"));
}
