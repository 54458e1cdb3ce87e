//! The entities that the data keeps only for the record.

use crate::data::{Data, split};
use crate::namespaces::OWL;
use rdfq_check::{Meaning, Node};
use rdfq_core::TermKind;
use rustc_hash::{FxHashMap, FxHashSet};

/// Those that have a successor, are deprecated, or have a date of retirement.
pub(crate) fn retired(data: &Data<'_>) -> FxHashSet<Node> {
    let dates = data.properties().filter(|it| split(data.text(it.node())).1 == "retired");
    let dated = dates.flat_map(|it| it.by_subject().pairs());
    let dated = dated.filter(|it| data.meaning(it.1) != Meaning::Boolean(false)).map(|it| it.0);
    successors(data).into_keys().chain(dated).collect()
}

/// Each replaced or deprecated IRI, with what replaces it.
pub(crate) fn successors(data: &Data<'_>) -> FxHashMap<Node, Vec<Node>> {
    let edges = data.properties().filter_map(|property| {
        match split(data.text(property.node())).1 {
            // The last is OBO's "term replaced by".
            "isReplacedBy" | "replacedBy" | "supersededBy" | "IAO_0100001" => {
                Some(property.by_subject())
            }
            _ if data.text(property.node()) == "http://purl.org/dc/terms/replaces" => {
                Some(property.by_object())
            }
            _ => None,
        }
    });
    let mut successors = FxHashMap::<_, Vec<_>>::default();
    for (old, new) in edges.flat_map(|edges| edges.pairs()) {
        if old != new && [old, new].iter().all(|&id| data.kind(id) == TermKind::Iri) {
            let known = successors.entry(old).or_default();
            known.extend((!known.contains(&new)).then_some(new));
        }
    }
    for (old, flag) in
        data.property_in(OWL, "deprecated").iter().flat_map(|p| p.by_subject().pairs())
    {
        if data.meaning(flag) == Meaning::Boolean(true) {
            successors.entry(old).or_default();
        }
    }
    successors
}
