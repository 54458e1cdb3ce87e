//! Uses of classes and properties that are deprecated, by the data, the ontology or a common
//! vocabulary.

use crate::Check;
use crate::data::{Data, split};
use crate::fault::{Fault, Site};
use crate::links::replaced::may_name_the_past;
use crate::links::retired::successors;
use crate::namespaces::{RDFS, SHACL, rdf};
use rdfq_check::{Node, TermKind};
use std::collections::BTreeMap;

/// Properties with which a vocabulary speaks of its terms, and does not use them. So do
/// shapes, which must name a term to find its uses.
const MENTIONS: &str = "annotatedProperty annotatedSource annotatedTarget consider disjointWith \
                        domainIncludes hasAlternativeId inverseOf oldParent rangeIncludes seeAlso";

pub(crate) fn faults(data: &Data<'_>) -> Vec<Fault> {
    let deprecated = data.ontology().deprecated().into_iter();
    let deprecated: BTreeMap<_, _> =
        deprecated.filter_map(|(old, new)| Some((data.node(&old)?, new))).collect();
    if deprecated.is_empty() {
        return Vec::new();
    }
    let in_data = successors(data);
    let is_retired = |it: Node| deprecated.contains_key(&it) || in_data.contains_key(&it);
    let terms: Vec<_> = deprecated.keys().copied().collect();
    let mut faults = Vec::new();
    for ((&term, successor), uses) in deprecated.iter().zip(data.uses(&terms)) {
        let mut group = None;
        for fact @ [entity, property, value] in uses {
            let by = data.text(property);
            let is_mention = || {
                may_name_the_past(by)
                    || by.starts_with(SHACL)
                    || MENTIONS.split(' ').any(|it| it == split(by).1)
            };
            // The check of links has these.
            let is_link =
                || in_data.contains_key(&term) && (by == rdf::TYPE || !data.is_class(term));
            let site = match term {
                _ if is_retired(entity) => continue,
                _ if term == property => Site::Property(fact),
                _ if term != value || is_link() || is_mention() => continue,
                // The other way round, such a link is part of the term's own record.
                _ if data.links_between(term, entity).next().is_some() => continue,
                _ if described_classes(data, entity).iter().any(|&it| is_retired(it)) => continue,
                _ => Site::Triple(fact),
            };
            let group = group.get_or_insert_with(|| {
                let instead =
                    successor.as_ref().map(|it| format!("; {} replaces it", data.spelt(it.text())));
                format!(
                    "{} is deprecated{}",
                    data.spelt(data.text(term)),
                    instead.unwrap_or_default()
                )
            });
            // To rename a property would also rename what the data says of it.
            let successor =
                successor.clone().filter(|_| term != property || !data.is_described(term));
            let fault = Fault::new(Check::DeprecatedTerm, site, &*group);
            faults.push(fault.replaced_by(successor));
        }
    }
    faults
}

/// The classes that a blank class expression describes.
fn described_classes<'a>(data: &Data<'a>, entity: Node) -> &'a [Node] {
    let sub_class_of =
        data.property_in(RDFS, "subClassOf").filter(|_| data.kind(entity) == TermKind::Blank);
    sub_class_of.map_or(&[], |it| it.by_object().get(entity))
}
