//! The planner against a naive twin, and the parts of a graph.

use rdfq_check::{Action, Context, Edit, Graph, Planner, Term, Triple};
use rdfq_core::patch::Patch;
use std::collections::BTreeSet;

fn node(number: u8) -> Term {
    Term::iri(&format!("urn:{number}"))
}

/// Makes each fact's own edit, and then each rename in turn.
fn naive(graph: &Graph, edits: &[Edit]) -> BTreeSet<Triple> {
    let fate = |fact: Triple| {
        let own = edits.iter().find_map(|edit| match edit.action() {
            Action::Remove(it) if *it == fact => Some(None),
            Action::Replace(it, new) if *it == fact => {
                Some(Some(Triple::new(it.subject().clone(), it.property().clone(), new.clone())))
            }
            _ => None,
        });
        own.unwrap_or(Some(fact))
    };
    let mut facts: Vec<_> = graph.triples().filter_map(fate).collect();
    for edit in edits {
        match edit.action() {
            Action::Add(fact) if !graph.contains(fact) => facts.push(fact.clone()),
            Action::Rename(old, new) => facts.iter_mut().for_each(|fact| {
                let [s, p, o] = fact.terms().map(|it| if it == old { new } else { it }.clone());
                *fact = Triple::new(s, p, o);
            }),
            _ => {}
        }
    }
    facts.into_iter().collect()
}

#[test]
fn the_planner_makes_what_the_edits_would_one_after_another() {
    let random = &mut fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let fact = |it: &mut fastrand::Rng| {
            Triple::new(node(it.u8(..6)), node(it.u8(..3)), node(it.u8(..6)))
        };
        let graph: Graph = (0..25).map(|_| fact(random)).collect();
        let mut edits = Vec::new();
        for stated in graph.triples() {
            match random.u8(..8) {
                0 => edits.push(Edit::remove(stated)),
                1 => edits.push(Edit::replace(stated, node(random.u8(..8)))),
                2 => edits.push(Edit::add(fact(random))),
                _ => {}
            }
        }
        for old in [random.u8(..3), random.u8(3..6)] {
            edits.push(Edit::rename(node(old), node(random.u8(old + 1..8))));
        }
        let mut text = Vec::new();
        let planner = edits.iter().cloned().fold(Planner::new(&graph), Planner::with_edit);
        planner.patch().write_rdf_patch(&mut text).unwrap();
        let patch = Patch::parse("patch", str::from_utf8(&text).unwrap()).unwrap();
        assert_eq!(
            BTreeSet::from_iter(patch.apply(&graph).unwrap().triples()),
            naive(&graph, &edits)
        );
    }
}

#[test]
fn a_merge_drops_the_links_between_the_two() {
    let graph =
        Graph::from_turtle("<urn:1> <urn:same> <urn:2> ; <urn:p> 1 . <urn:3> <urn:p> <urn:1> .");
    let graph = graph.unwrap();
    let merged =
        Planner::new(&graph).with_edit(Edit::merge(node(1), node(2))).patch().apply(&graph);
    let expected = Graph::from_turtle("<urn:2> <urn:p> 1 . <urn:3> <urn:p> <urn:2> .").unwrap();
    assert!(merged.unwrap().triples().eq(expected.triples()));
}

#[test]
fn a_rename_is_refused_whole_if_it_would_leave_the_old_name() {
    let data = "<urn:1> <urn:p> 1 . <urn:3> <urn:p> <urn:1> .";
    let patch = Planner::new(&Graph::from_turtle(data).unwrap())
        .with_edit(Edit::rename(node(1), node(2)))
        .patch();
    let grown = Graph::from_turtle(&format!("{data} <urn:4> <urn:p> <urn:1> .")).unwrap();
    let refusal = patch.apply(&grown).unwrap_err().to_string();
    assert!(
        refusal.ends_with("<urn:1> would be renamed, but not in <urn:4> <urn:p> <urn:1>"),
        "{refusal}"
    );
    assert!(patch.split_stale(&grown).0.is_empty());
}

#[test]
fn common_terms_do_not_relate_but_links_classes_and_hosts_do() {
    let graph = Graph::from_turtle(
        "PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#> PREFIX a: <http://a.org/> PREFIX b: <http://b.org/>
         a:1 a a:Town ; rdfs:label '1' . a:2 a a:Town ; rdfs:seeAlso [ rdfs:label '2' ] . a:3 rdfs:label '3' .
         b:1 b:size 1 ; rdfs:label '1' . b:2 b:size 2 .",
    );
    let context = Context::new(&graph.unwrap());
    assert_eq!(Vec::from_iter(context.parts().iter().map(|it| it.graph().len())), [6, 3]);
}
