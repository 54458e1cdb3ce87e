use crate::{each, findings, kinds, only};

/// A binary tree of 31 concepts.
fn thesaurus() -> String {
    each(31, |n| {
        let place = if n == 0 {
            "skos:topConceptOf :s".into()
        } else {
            format!("skos:broader :c{}", (n - 1) / 2)
        };
        format!(
            ":c{n} a skos:Concept ; skos:inScheme :s ; skos:prefLabel 'term {n}'@en ; {place} ."
        )
    })
}

const NEW: &str = ":new a skos:Concept ; skos:inScheme :s";

#[test]
fn links_agree_with_the_hierarchy() {
    let sound = thesaurus()
        + ":c3 skos:related :c5 . :c0 skos:broadMatch :elsewhere ; skos:broader :foreign .";
    only("top-concept-with-parent", &sound, ":s skos:hasTopConcept :c4 .");
    only("orphan-concept", &sound, &format!("{NEW} ; skos:prefLabel 'new'@en ."));
    let both_ways =
        only("related-in-hierarchy", &sound, ":c0 skos:related :c7 . :c7 skos:related :c0 .");
    assert_eq!(both_ways.edits().len(), 2);
    only("redundant-broader", &sound, ":c1 skos:narrower :c15 .");
    only("disjoint-classes", &sound, ":c5 a skos:OrderedCollection .");
}

#[test]
fn a_flat_list_has_no_orphans() {
    assert!(
        findings(&each(20, |n| format!(":c{n} a skos:Concept ; skos:inScheme :s ."))).is_empty()
    );
}

#[test]
fn shortcuts_that_are_a_habit_are_no_fault() {
    assert!(
        findings(&(thesaurus() + &each(28, |n| format!(":c{} skos:broader :c0 .", n + 3))))
            .is_empty()
    );
}

#[test]
fn exact_matches_exclude_other_mappings_along_their_chains() {
    let sound = ":a skos:exactMatch :b . :c skos:exactMatch :d . :d skos:exactMatch :a . :a skos:broadMatch :z .";
    only("mapping-clash", sound, ":c skos:narrowMatch :b .");
    only("mapping-clash", sound, ":z skos:relatedMatch :a .");
}

#[test]
fn preferred_labels_are_unique_in_a_scheme_unless_something_qualifies_them() {
    let sound =
        thesaurus() + ":other a skos:Concept ; skos:inScheme :t ; skos:prefLabel 'term 4'@en .";
    let twin = format!("{NEW} ; skos:broader :c1 ; skos:prefLabel 'term 4'@en");
    only("shared-label", &sound, &format!("{twin} ."));
    assert!(findings(&format!("{sound} {twin} ; :place :norway .")).is_empty());
    only("missing-language", &sound, &format!("{NEW} ; skos:broader :c1 ; skos:prefLabel 'new' ."));
}

#[test]
fn labels_are_followed_through_skos_xl() {
    let sound = thesaurus() + ":c1 xl:prefLabel [ xl:literalForm 'term 1'@en ] .";
    only("label-clash", &sound, ":c2 xl:prefLabel [ xl:literalForm 'second'@en ] .");
    only("label-clash", &sound, ":c2 xl:altLabel [ xl:literalForm 'term 2'@en ] .");
    let twin =
        format!("{sound} {NEW} ; skos:broader :c1 ; xl:prefLabel [ xl:literalForm 'term 4'@en ] .");
    assert_eq!(kinds(&findings(&twin)), ["shared-label"]);
    only("too-many-values", &sound, ":l xl:literalForm 'a', 'b' .");
}
