//! Things of the wrong kind that no discovered shape shows: text among links, links among text, and
//! a second class where entities have one.

use super::{Breach, Constraint, Detail, Family, Fault, Suspicions};
use crate::data::{Cell, Data};
use rdfq_check::internal::discovered_odds;
use rdfq_check::{Context, Severity};
use rdfq_core::internal::{Names, TermId, list, rdf, thousands};
use rdfq_core::{Term, TermKind};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

/// The odds that such a value is an error, before its rarity is considered.
const WRONG_KIND_TRUST: f64 = 20.0;
/// One value in this many, at most, may be of the odd kind.
const RARITY: usize = 50;

pub fn find_odd_kinds(data: &Data, names: &Names, suspicions: &mut Suspicions) {
    let is_literal = |value| data.store().kind(value) == TermKind::Literal;
    for property in data.properties() {
        let column = data.column(property);
        let of_kind = |literal| column.counts.iter().filter(move |it| is_literal(it.0) == literal);
        let literals: usize = of_kind(true).map(|&(_, count)| count as usize).sum();
        let odd = literals.min(column.total - literals);
        if odd == 0 || RARITY * odd > column.total {
            continue;
        }
        let [found, usual] =
            if odd == literals { ["literal", "link"] } else { ["link", "literal"] };
        let name = names.property(&data.property_term(property));
        let constraint = suspicions.add(Constraint {
            kind: "outlier",
            family: Family::Kind,
            dissent: None,
            text: format!("A value of {name} is a {found} among {usual}s"),
            record: None,
            trust: discovered_odds(WRONG_KIND_TRUST, [column.total, odd]),
            is_stated: false,
            severity: Severity::Warning,
            is_seen_by_context: false,
        });
        let message = |value: TermId| {
            let (value, others) = (names.label(&data.term(value)), thousands(column.total - odd));
            format!("{name} {value} is a {found}, where {others} other values are {usual}s")
        };
        for &(value, _) in of_kind(odd == literals) {
            let breach = |&entity| {
                let (fault, detail) =
                    (Fault::Values(smallvec![value]), Detail::Message(message(value)));
                Breach::at(constraint, Cell { property, entity }, fault, detail)
            };
            suspicions
                .breaches
                .extend(data.index(property).by_object().get(value).iter().map(breach));
        }
    }
}

/// Shapes are about the members of a class, and so say nothing of how many classes an entity has.
pub fn find_second_classes(data: &Data, context: &Context, suspicions: &mut Suspicions) {
    let names = context.names();
    let Some(property) = data.property(&Term::iri(rdf::TYPE)) else { return };
    let typed = data.index(property).by_subject();
    let entities = typed.keys().len();
    let several: Vec<_> = typed.groups().filter(|(_, classes)| classes.len() > 1).collect();
    if several.is_empty() || 2 * RARITY * several.len() > entities {
        return;
    }
    let constraint = suspicions.add(Constraint {
        kind: "outlier",
        family: Family::TooMany,
        dissent: None,
        text: "An entity has classes that seldom go together".to_owned(),
        record: None,
        trust: discovered_odds(0.6, [entities, several.len()]),
        is_stated: false,
        severity: Severity::Warning,
        is_seen_by_context: false,
    });
    let mut together = FxHashMap::<_, usize>::default();
    several.iter().for_each(|&(_, classes)| *together.entry(classes).or_default() += 1);
    for (entity, classes) in several {
        let members =
            classes.iter().map(|&class| data.index(property).by_object().get(class).len());
        let (together, rarest) = (together[classes], members.min().unwrap_or(0));
        let is_one_lineage = |&class: &TermId| {
            let above = context.ontology().superclasses(&data.term(class));
            classes.iter().all(|&other| above.contains(&data.term(other)))
        };
        if RARITY * together > rarest || classes.iter().any(is_one_lineage) {
            continue;
        }
        let listed = list(classes.iter().map(|&class| names.label(&data.term(class))), "and");
        let (together, rarest) = (thousands(together), thousands(rarest));
        let message = format!(
            "it is {listed}, like only {together} of the {rarest} in the smallest of these classes"
        );
        let cell = Cell { property, entity };
        suspicions.breaches.push(Breach::at(
            constraint,
            cell,
            Fault::TooMany(1),
            Detail::Message(message),
        ));
    }
}
