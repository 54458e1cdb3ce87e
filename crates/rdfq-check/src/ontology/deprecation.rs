//! The terms that are no longer to be used.

use super::axioms::Axioms;
use super::sources::Name;
use super::words::OWL;
use std::collections::BTreeMap;

const REPLACED_BY: [&str; 4] = [
    "http://purl.org/dc/terms/isReplacedBy",
    "http://purl.obolibrary.org/obo/IAO_0100001",
    "http://schema.org/supersededBy",
    "https://schema.org/supersededBy",
];

/// Each deprecated term that the data has, with its successor if it has just one that is in use.
pub(super) fn deprecated(axioms: &Axioms) -> Vec<(Name, Option<Name>)> {
    let flags = axioms.pairs(&format!("{OWL}deprecated")).into_iter();
    let flagged = flags.filter(|it| ["true", "1"].contains(&axioms.text(it.1))).map(|it| it.0);
    let classed = ["Class", "Property"].map(|it| axioms.instances(&format!("{OWL}Deprecated{it}")));
    let mut all: BTreeMap<_, _> =
        flagged.chain(classed.concat()).map(|it| (it, Vec::new())).collect();
    for (old, new) in REPLACED_BY.iter().flat_map(|it| axioms.pairs(it)) {
        if old != new && axioms.is_iri(new) {
            all.entry(old).or_default().push(new);
        }
    }
    let entry = |(&old, new): (&Name, &Vec<Name>)| {
        let is_only = |first: &&Name| new.iter().all(|it| it == *first) && !all.contains_key(first);
        (old, new.first().filter(is_only).copied())
    };
    all.iter().filter(|(old, _)| old.node().is_some() && axioms.is_iri(**old)).map(entry).collect()
}
