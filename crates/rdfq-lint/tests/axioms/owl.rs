use crate::{each, findings, findings_of, graph, kinds, only};
use rdfq_check::{Action, Term};
use rdfq_lint::Lint;

const PLACES: &str = "
    :Person owl:disjointWith :Place . :Town rdfs:subClassOf :Place . :City owl:equivalentClass :Town .
    :kin rdfs:domain :Person ; rdfs:range :Person . :mother rdfs:subPropertyOf :kin .
    :raised owl:inverseOf :mother . :ada a :Person ; :mother :untyped . :oslo a :City .";

#[test]
fn a_reason_gives_the_chain_of_axioms() {
    let finding = only("outside-domain", PLACES, ":oslo :mother :ada .");
    let chain = ":mother is a subproperty of :kin; :kin has the domain :Person; the entity is a :City; \
                 :City is equivalent to :Town; :Town is a subclass of :Place; :Place is disjoint with :Person";
    assert_eq!(finding.reasons(), [chain]);
    let finding = only("outside-range", PLACES, ":ada :raised :oslo .");
    assert!(finding.reasons()[0].starts_with(":raised is the inverse of :mother; "));
}

#[test]
fn axioms_may_come_from_the_ontology() {
    let lint = Lint::new()
        .with_ontology(&graph(":Person owl:disjointWith :Place . :Town rdfs:subClassOf :Place ."));
    assert_eq!(kinds(&findings_of(lint, ":a a :Person, :Town .")), ["disjoint-classes"]);
}

#[test]
fn two_domains_and_a_union_are_alternatives() {
    for domain in [":A, :B", "[ owl:unionOf (:A :B) ]"] {
        let sound = format!(
            "[] a owl:AllDisjointClasses ; owl:members (:A :B :C) . :p rdfs:domain {domain} . :a a :A ; :p 1 . :b a :B ; :p 1 ."
        );
        only("outside-domain", &sound, ":c a :C ; :p 1, 2 .");
    }
}

#[test]
fn a_class_that_is_merely_unrelated_is_a_hint_and_a_wider_one_is_nothing() {
    let sound = ":p rdfs:domain :Poet . :Poet rdfs:subClassOf :Person . :a a :Person ; :p 1 . :b a foaf:Agent ; :p 1 .";
    only("unexpected-class", sound, ":c a :Ship ; :p 1 .");
}

#[test]
fn values_have_the_kind_and_the_datatype_of_their_property() {
    let sound = r#":n rdfs:range xsd:integer . :t rdfs:range xsd:string . :d rdfs:range xsd:date .
        :o a owl:ObjectProperty . :a :n "1"^^xsd:byte, 2.0 ; :t "x"@en ; :d "2001-02-03"^^xsd:date ; :o :b ."#;
    only("wrong-datatype", sound, ":b :n 2.5 .");
    only("wrong-datatype", sound, r#":b :d "2001"^^xsd:gYear ."#);
    assert!(
        findings(&format!(r#"{sound} :b :d "2001-02-03T04:05:06"^^xsd:dateTime ."#)).is_empty()
    );
    assert!(
        only("wrong-datatype", ":y rdfs:range xsd:gYear .", ":b :y '0020' .").edits().is_empty()
    );
    only("link-for-literal", sound, ":b :n :a .");
    let replacement = |kind, added| match only(kind, sound, added).edits()[0].action() {
        Action::Replace(_, new) => new.clone(),
        other => panic!("{other:?}"),
    };
    let date = Term::typed("2001-02-03", "http://www.w3.org/2001/XMLSchema#date");
    assert_eq!(replacement("wrong-datatype", r#":b :d "2001-02-03" ."#), date);
    assert_eq!(replacement("literal-for-link", r#":b :o "urn:x:y" ."#), Term::iri("urn:x:y"));
}

#[test]
fn counts_are_of_values_that_differ() {
    let sound = ":f a owl:FunctionalProperty . :g rdfs:subPropertyOf :f . :a :f :x ; :g :y . :x owl:sameAs :y . :b :f 1, 1.0 .";
    only("too-many-values", sound, ":c :f :x ; :g :z .");
    only(
        "too-many-values",
        ":f a owl:FunctionalProperty ; owl:equivalentProperty :g . :g a owl:FunctionalProperty .",
        ":a :f 1, 2 .",
    );
    let sound = ":Bike rdfs:subClassOf [ owl:onProperty :part ; owl:qualifiedCardinality 2 ; owl:onClass :Wheel ] .
        :w1 a :Wheel . :w2 a :Wheel . :w3 a :Wheel . :s a :Seat . :a a :Bike ; :part :w1, :w2, :s .";
    only("too-many-values", sound, ":a :part :w3 .");
    only("too-few-values", sound, ":b a :Bike ; :part :w1, :s .");
}

#[test]
fn keys_and_disjoint_properties_hold() {
    let sound = ":Seat owl:hasKey (:row :place) . :a a :Seat ; :row 1 ; :place 1 . :b a :Seat ; :row 1 ; :place 2 . :x :row 1 ; :place 1 .";
    only("shared-key", sound, ":c a :Seat ; :row 1 ; :place 2 .");
    only("shared-key", ":k a owl:InverseFunctionalProperty . :a :k 1 .", ":b :k 1 .");
    only(
        "disjoint-properties",
        ":p owl:propertyDisjointWith :q . :a :p :x ; :q :y .",
        ":a :q :x .",
    );
}

#[test]
fn sameness_is_followed_along_chains() {
    let sound = ":a owl:sameAs :b . :c owl:sameAs :b . :a owl:differentFrom :d .";
    only("same-and-different", sound, ":a owl:differentFrom :c .");
    only("same-and-different", sound, "[] a owl:AllDifferent ; owl:members (:a :d :c) .");
}

#[test]
fn only_the_highest_empty_class_is_reported() {
    let finding = only(
        "empty-class",
        PLACES,
        ":Mayor rdfs:subClassOf :Person, :Town . :Deputy rdfs:subClassOf :Mayor . :m a :Deputy . :Chief owl:equivalentClass :Mayor .",
    );
    assert_eq!(finding.entity(), Some(&Term::iri("http://example.org/Mayor")));
}

#[test]
fn an_axiom_that_most_uses_break_is_doubted_unless_it_is_a_common_one() {
    only("doubtful-axiom", ":p rdfs:range xsd:date .", &each(9, |n| format!(":e{n} :p {n} .")));
    only("doubtful-axiom", ":A owl:disjointWith :B .", &each(9, |n| format!(":e{n} a :A, :B .")));
    let tie = ":born a owl:FunctionalProperty ; owl:equivalentProperty :year .";
    let sound = each(30, |n| format!(":x{n} :born {n} .")) + tie;
    only("doubtful-axiom", &sound, &each(9, |n| format!(":x{n} :year 1900 .")));
    let homepages = each(9, |n| format!(":e{n} foaf:homepage \"page {n}\" ."));
    assert_eq!(kinds(&findings(&homepages)), ["literal-for-link"; 9]);
    assert!(findings(&format!("{homepages} foaf:homepage a owl:DatatypeProperty .")).is_empty());
}

#[test]
fn lists_and_hierarchies_that_go_round_end() {
    let rdf = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
    let sound = format!(":A owl:disjointUnionOf _:l . _:l <{rdf}first> :B ; <{rdf}rest> _:m . _:m <{rdf}first> :C ; <{rdf}rest> _:l .
        :p rdfs:domain _:u . _:u owl:unionOf (_:u :B) . :x :p 1 .");
    only("disjoint-classes", &sound, ":y a :B, :C .");
}
