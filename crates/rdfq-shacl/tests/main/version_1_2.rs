//! What SHACL 1.2 adds.

use crate::{graph, lines, validator};
use rdfq_core::Verdict;
use rdfq_shacl::Severity;

#[test]
fn each_constraint_accepts_one_node_and_says_why_not_the_other() {
    for (constraint, good, bad, message) in [
        ("sh:class ( :C :D )", "[ a :D ]", ":x", "p x is not an instance of C or D"),
        ("sh:datatype ( xsd:date xsd:integer )", "1", "1.5", "not a valid xsd:date or xsd:integer"),
        (
            "sh:nodeKind ( sh:IRI sh:TripleTerm )",
            "<<( :a :b :c )>>",
            "1",
            "not an IRI or a triple term",
        ),
        ("sh:rootClass :C", ":Sub", ":x", "is not C or a class below it"),
        ("sh:singleLine true", "'a b'", "'a\\nb'", "is not on a single line"),
        ("sh:minListLength 2", "( 1 2 )", "( 1 )", "is not a list of at least 2 members"),
        ("sh:maxListLength 1", "()", "1", "is not a list of at most 1 member"),
        ("sh:uniqueMembers true", "( 1 2 )", "( 1 2 1 )", "is not a list of distinct members"),
        ("sh:memberShape [ sh:minInclusive 2 ]", "( 2 3 )", "( 2 1 )", "it is not at least 2"),
        ("sh:someValue [ sh:in ( 2 ) ]", "1, 2", "1", "expected: p has a value such that it is 2"),
        ("sh:subsetOf :q", "1 ; :q 1, 2", "1 ; :q 2", "p 1 is not among the values of q (2)"),
        ("sh:lessThan ( :q :r )", "1 ; :q [ :r 2 ]", "3 ; :q [ :r 2 ]", "not less than q/r (2)"),
        ("sh:reificationRequired true", "1 {| :by :x |}", "1", "does not have an annotation"),
        ("sh:reifierShape [ sh:class :C ]", "1 {| a :C |}", "1 {| a :D |}", "an annotation that"),
        ("sh:uniqueLang true", "'a'@ar--ltr, 'a'@ar--rtl", "'a'@ar--rtl, 'b'@ar--rtl", "several"),
        ("sh:values [ sh:path :q ] ; sh:maxCount 1", "1 ; :q 1", "1 ; :q 2", "2 values (1 and 2)"),
    ] {
        let shapes = format!(":S sh:targetSubjectsOf :p ; sh:path :p ; {constraint} .");
        let data = graph(&format!(":Sub rdfs:subClassOf :C . :good :p {good} . :bad :p {bad} ."));
        let found = lines(&validator(&shapes).run(&data).unwrap());
        assert!(
            matches!(&found[..], [only] if only.starts_with(":bad") && only.contains(message)),
            "{constraint}: {found:?}"
        );
    }
}

#[test]
fn a_key_is_unique_among_the_focus_nodes() {
    let validator = validator(":S sh:targetClass :C ; sh:uniqueValuesFor ( :p :q ) .");
    let data = ":a a :C ; :p 1 ; :q 1 . :b a :C ; :p 1 ; :q 1 . :c a :C ; :p 1 ; :q 2 .
        :d :p 1 ; :q 2 . :e a :C . :f a :C .";
    let found = lines(&validator.run(&graph(data)).unwrap());
    assert_eq!(found, [":a: :b has the same p and q", ":b: :a has the same p and q"]);
}

#[test]
fn the_data_or_a_condition_can_choose_the_focus_nodes() {
    let validator = validator(
        ":S a sh:NodeShape ; sh:in () . :T sh:targetWhere [ sh:path :p ; sh:minCount 1 ] ; sh:in () .
         :C a sh:ShapeClass ; sh:in () .",
    );
    let report = validator.run(&graph(":a sh:shape :S . :b :p 1 . :c a :C .")).unwrap();
    let entities: Vec<_> = lines(&report).iter().map(|line| line[..2].to_owned()).collect();
    assert_eq!(entities, [":c", ":a", ":b"]);
    assert_eq!(validator.run(&graph(":a sh:shape :U .")).unwrap().verdict(), Verdict::Unknown);
}

#[test]
fn an_annotation_speaks_for_one_constraint() {
    let shapes = ":S sh:targetNode 1 ; sh:class :C {| sh:deactivated true |} ;
        sh:minInclusive 2 {| sh:severity sh:Debug ; sh:message 'small' |} .";
    let report = validator(shapes).run(&graph("")).unwrap();
    let [result] = report.results() else { panic!("{report:?}") };
    assert_eq!((result.message(), result.level()), ("small", Severity::Debug));
    assert_eq!(report.verdict(), Verdict::Conforms);
}

#[test]
fn annotations_are_found_on_blank_nodes_too() {
    let shapes = ":S sh:targetSubjectsOf :p ; sh:property [ sh:path :p ; sh:reifierShape [ sh:class :C ] ] .";
    let report = validator(shapes).run(&graph("[] :p 1 {| a :D |} .")).unwrap();
    assert_eq!(report.verdict(), Verdict::Violates);
}
