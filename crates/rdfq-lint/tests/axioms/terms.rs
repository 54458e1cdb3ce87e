use crate::{findings, findings_of, graph, kinds, only};
use rdfq_lint::Lint;

#[test]
fn each_use_of_a_deprecated_term_is_found_once() {
    let axioms = ":Old a owl:Class ; owl:deprecated true ; :tag :t . :t :tags :Old . :old a owl:DeprecatedProperty .
        :Older owl:deprecated true ; rdfs:subClassOf :Old, [ owl:onProperty :old ; owl:hasValue 1 ] .";
    let uses = ":New rdfs:subClassOf :Old . :x a :Old ; :old :y ; :about :Old .";
    assert!(findings(axioms).is_empty());
    let found = findings(&format!("{axioms} {uses}"));
    assert_eq!(
        kinds(&found),
        ["deprecated-link", "deprecated-term", "deprecated-term", "deprecated-term"]
    );
    let lint = Lint::new().with_ontology(&graph(axioms)).without(rdfq_lint::Check::UnknownTerm);
    assert_eq!(kinds(&findings_of(lint, uses)), ["deprecated-term"; 4]);
}

#[test]
fn common_vocabularies_need_no_ontology() {
    let sound = ":a a schema:Person ; schema:name 'A' ; schema:knows :b ; schema:query-input 'q' .";
    let finding = only("deprecated-term", sound, ":a schema:awards 'x' .");
    assert!(finding.group().ends_with("schema:award replaces it"), "{}", finding.group());
    only("unknown-term", sound, ":a schema:birthdate 'x' .");
    only("mixed-namespaces", sound, ":b <http://schema.org/name> 'B' .");
    only("literal-for-link", sound, ":b a 'Person' .");
    only("wrong-datatype", sound, ":b <http://www.opengis.net/ont/geosparql#asWKT> 'POINT(1 2)' .");
    only("unknown-language", sound, ":b rdfs:label 'x'@dk .");
}
