//! Ontologies, their imports and thesauri, in `rdfq lint` and `rdfq audit`.

use crate::support::{Scratch, corpus, items, json, outcome, rdfq};

const OWL: &str = "@prefix owl: <http://www.w3.org/2002/07/owl#> .";
const CATALOG: &str = r#"<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
    <group><uri name="urn:o:alias" uri="the%20core.ttl"/><uri name="urn:o:far" uri="https://example.org/far"/></group>
</catalog>"#;

/// Data that breaks an axiom two imports away.
fn importing(import: &str) -> Scratch {
    Scratch::with(&[
        (
            "data.ttl",
            &format!("{OWL} <urn:d> owl:imports <{import}> . <urn:x> a <urn:c:A>, <urn:c:B> ."),
        ),
        ("top.ttl", &format!("{OWL} <urn:o:top> a owl:Ontology ; owl:imports <urn:o:core:2> .")),
        (
            "the core.ttl",
            &format!(
                "{OWL} <urn:o:core> owl:versionIRI <urn:o:core:2> . <urn:c:A> owl:disjointWith <urn:c:B> ."
            ),
        ),
        ("catalog-v001.xml", CATALOG),
    ])
}

#[test]
fn imports_are_found_by_ontology_iri_version_iri_or_catalogue() {
    for (import, place) in
        [("urn:o:top", "."), ("urn:o:alias", "."), ("urn:o:alias", "catalog-v001.xml")]
    {
        for command in ["lint", "audit"] {
            let (_, out, err) = outcome(
                &mut importing(import).rdfq(&format!("{command} data.ttl --imports {place}")),
            );
            assert!(out.contains("which are disjoint") && err.is_empty(), "{import} {out} {err}");
        }
    }
}

#[test]
fn an_import_that_is_not_found_is_said() {
    let (_, out, err) = outcome(&mut importing("urn:o:far").rdfq("lint data.ttl --imports ."));
    assert!(
        err.contains("the import <urn:o:far> was not found") && !out.contains("disjoint"),
        "{err}"
    );
}

#[test]
fn a_broken_catalogue_is_refused_with_its_line() {
    let folder = importing("urn:o:alias");
    for broken in ["<catalog>\n<uri name='a'/></catalog>", "<catalog>\n<group>"] {
        folder.file("catalog-v001.xml", broken);
        let (status, _, err) = outcome(&mut folder.rdfq("lint data.ttl --imports ."));
        assert!(status == 2 && err.contains("catalog-v001.xml:2"), "{err}");
    }
}

#[test]
fn what_an_axiom_states_is_not_among_the_best_rules() {
    let facts: String =
        (0..200).map(|n| format!("<urn:e{n}> a <urn:C> ; <urn:p:code> 'c{n}' .\n")).collect();
    let axiom = format!("{OWL} <urn:p:code> a owl:InverseFunctionalProperty .");
    let folder = Scratch::with(&[("data.ttl", &facts), ("axioms.ttl", &axiom)]);
    let says_key = |options: &str| {
        let (_, out, _) = outcome(&mut folder.rdfq(&format!("audit data.ttl{options}")));
        out.lines().any(|it| it.contains("code") && (it.contains("No two") || it.contains("key")))
    };
    assert!(says_key("") && !says_key(" --ontology axioms.ttl"));
}

#[test]
#[ignore = "needs RDFQ_CORPUS"]
fn the_habits_of_a_real_thesaurus_are_findings_and_no_rules() {
    let thesaurus = corpus("judged/silknow/data");
    let report = json("lint", &thesaurus, &[]);
    for (kind, count) in [("top-concept-with-parent", 554), ("shared-label", 22)] {
        let found =
            Vec::from_iter(items(&report, "findings").iter().filter(|it| it["kind"] == kind));
        assert_eq!(found.len(), count);
        assert!(found.iter().all(|it| it["group"] == found[0]["group"]));
    }
    let (_, out, _) = outcome(rdfq().arg("audit").arg(&thesaurus));
    let (best, _) = out.split_once("The likeliest errors").unwrap();
    assert!(!best.contains("topConceptOf") && !best.contains("broadMatch is"), "{best}");
}
