//! Links to what the data itself says is replaced or deprecated.

use crate::Check;
use crate::data::{Data, split, words};
use crate::fault::{Fault, Site};
use crate::links::retired::successors;
use crate::namespaces::rdf;
use rdfq_check::Node;
use rustc_hash::FxHashMap;

pub(crate) fn faults(data: &Data<'_>) -> Vec<Fault> {
    let successors = successors(data);
    let mut faults = Vec::new();
    for property in data.properties().filter(|_| !successors.is_empty()) {
        if may_name_the_past(data.text(property.node())) {
            continue;
        }
        for (old, entities) in
            property.by_object().groups().filter(|(old, _)| successors.contains_key(old))
        {
            // An ontology keeps its old classes in their places. Only their instances are stale.
            if data.is_class(old) && data.text(property.node()) != rdf::TYPE {
                continue;
            }
            let new = latest(&successors, old);
            // The record of an old entity, and that of its successor, rightly speak of it. So does
            // a link that the old entity returns, which keeps it in its place.
            let is_about = |entity, about| {
                data.text(entity)
                    .strip_prefix(data.text(about))
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('#'))
            };
            let is_stale = |&&entity: &&Node| {
                !successors.contains_key(&entity)
                    && !is_about(entity, old)
                    && data.links_between(old, entity).next().is_none()
                    && !new.is_some_and(|new| is_about(entity, new))
            };
            for &entity in entities.iter().filter(is_stale) {
                let site = Site::Triple([entity, property.node(), old]);
                let (name, old) = (data.name(property.node()), data.label(old));
                let fault = match new {
                    Some(new) => Fault::new(
                        Check::ReplacedLink,
                        site,
                        format!("{name} links to entities that are replaced"),
                    )
                    .because(format!("{old} is replaced by {}", data.label(new))),
                    None => Fault::new(
                        Check::DeprecatedLink,
                        site,
                        format!("{name} links to entities that are deprecated"),
                    )
                    .because(format!("{old} is deprecated, and has no single successor")),
                };
                faults.push(fault.replaced_by(new.map(|new| data.term(new))));
            }
        }
    }
    faults
}

/// The end of a chain of replacements, unless it forks or goes round.
fn latest(successors: &FxHashMap<Node, Vec<Node>>, mut id: Node) -> Option<Node> {
    const LONGEST_CHAIN: usize = 64;
    for _ in 0..LONGEST_CHAIN {
        match successors.get(&id).map(Vec::as_slice) {
            None => return Some(id),
            Some(&[next]) => id = next,
            Some(_) => return None,
        }
    }
    None
}

pub(crate) fn may_name_the_past(property: &str) -> bool {
    const WORDS: [&str; 12] = [
        "replaces",
        "replaced",
        "supersedes",
        "superseded",
        "version",
        "previous",
        "prev",
        "same",
        "equivalent",
        "match",
        "derived",
        "0100001",
    ];
    property.starts_with("http://www.w3.org/ns/prov#")
        || words(split(property).1).iter().any(|word| WORDS.contains(&word.as_str()))
}
