//! Entities that share an identifier. They are one thing entered twice, or one of them has the
//! wrong identifier; the data cannot say which, so nothing is merged.

use crate::Check;
use crate::data::{Data, words};
use crate::fault::{Fault, Site};
use crate::links::retired::retired;
use crate::namespaces::SKOS;
use rdfq_check::prose::{count, percent};
use rdfq_check::{Node, Property};

/// At most one value in this many may be shared.
const RARITY: usize = 20;

/// A property with one of these words in its name is an identifier,
const WORDS: &[&str] = &[
    "id",
    "identifier",
    "uuid",
    "guid",
    "isbn",
    "issn",
    "doi",
    "orcid",
    "viaf",
    "isni",
    "gtin",
    "ean",
    "iban",
    "ssn",
    "mbox",
    "email",
];
/// and so is one with such a name, which also says that two entities are known to be one.
const SAME: &[&str] = &["sameas", "exactmatch"];

pub(crate) fn faults(data: &Data<'_>) -> Vec<Fault> {
    let words_of = |property: Property<'_>| words(&data.bare_name(property.node()));
    let equalities: Vec<_> =
        data.properties().filter(|p| SAME.contains(&words_of(*p).concat().as_str())).collect();
    let retired = retired(data);
    let types = |entity| data.types_of(entity);
    let are_rivals = |a: Node, b: Node| {
        let is_link = |same: &Property<'_>| {
            same.by_subject().get(a).contains(&b) || same.by_subject().get(b).contains(&a)
        };
        // Each kind of thing may have a numbering of its own.
        let are_alike =
            || types(a) == types(b) || types(a).iter().any(|class| types(b).contains(class));
        a != b && !equalities.iter().any(is_link) && are_alike()
    };

    let mut faults = Vec::new();
    for property in data.properties() {
        let is_identifier = equalities.iter().any(|same| same.node() == property.node())
            || words_of(property).iter().any(|word| WORDS.contains(&word.as_str()))
            || data.is_declared(property.node(), "InverseFunctionalProperty");
        if !is_identifier {
            continue;
        }
        let values =
            || property.by_object().groups().filter(|&(value, _)| !data.is_placeholder(value));
        let shared: Vec<_> = values().filter(|(_, entities)| entities.len() > 1).collect();
        let (distinct, uses) =
            values().fold((0, 0), |(n, uses), (_, entities)| (n + 1, uses + entities.len()));
        if (uses - distinct) * RARITY > distinct {
            continue;
        }
        let group = format!(
            "Entities share a value of {}: a duplicate or a wrong link",
            data.name(property.node())
        );
        // Thesauri match loosely: a country and its present state may well share a match.
        let is_match = data.text(property.node()).strip_prefix(SKOS) == Some("exactMatch");
        let check = if is_match { Check::SharedMatch } else { Check::SharedIdentifier };
        // A column is one list of keys. In a graph each whole may number its own parts.
        let doubt = if data.column_type(property.node()).is_some() { 0.0 } else { 1.0 };
        let unique = percent(1.0 - shared.len() as f64 / distinct as f64);
        for (value, entities) in shared {
            let current: Vec<_> =
                entities.iter().copied().filter(|id| !retired.contains(id)).collect();
            for &entity in &current {
                const TRIED: usize = 16;
                let Some(&rival) =
                    current.iter().take(TRIED).find(|&&other| are_rivals(entity, other))
                else {
                    continue;
                };
                let others = (current.len() > 2)
                    .then(|| format!(" and {}", count(current.len() - 2, "other", "others")));
                let reason = format!(
                    "it is shared with {}{}, while {unique} of the values belong to one entity",
                    data.label(rival),
                    others.unwrap_or_default(),
                );
                let site = Site::Triple([entity, property.node(), value]);
                faults.push(Fault { doubt, ..Fault::new(check, site, &group).because(reason) });
            }
        }
    }
    faults
}
