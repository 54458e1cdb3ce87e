//! Whether one entity or value is what an axiom asks for.

use super::axiom::Demand;
use super::axioms::{Axioms, Sort};
use super::sources::Name;
use super::words::{EQUIVALENT_CLASS, NAMED_INDIVIDUAL, THING, XSD};
use crate::{Meaning, Node};
use rdfq_core::TermKind;
use rdfq_core::internal::TermRef;

const WKT: &str = "http://www.opengis.net/ont/geosparql#wktLiteral";

/// How an entity falls outside some classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misfit {
    /// One of its classes is disjoint with one at or above the first of those asked for.
    Disjoint([Name; 2]),
    /// It could be in one, but the same ontology puts it in unrelated ones.
    Unrelated,
}

impl Axioms {
    /// How the entities of `sort` fall outside all of `wanted`, if they do.
    pub fn misfit(&self, sort: &Sort, wanted: &[Name]) -> Option<Misfit> {
        if wanted.iter().any(|&it| sort.is_in(it)) {
            return None;
        }
        let clash = |&it: &Name| self.classes.clash_between(&sort.marks, &self.classes.marks([it]));
        if let Some(clashes) = wanted.iter().map(clash).collect::<Option<Vec<_>>>() {
            return clashes.first().copied().map(Misfit::Disjoint);
        }
        let stated =
            sort.classes.iter().filter(|&&it| ![NAMED_INDIVIDUAL, THING].contains(&self.text(it)));
        let stated: Vec<_> = stated.copied().collect();
        let namespace = |it| self.text(it).rsplit_once(['#', '/', ':']).map(|it| it.0);
        let is_unrelated = |&class: &Name| {
            wanted.iter().any(|&it| namespace(it) == namespace(class))
                && self.classes.way_up(wanted.iter().copied(), class).is_none()
        };
        // An entity may meet a class's definition without saying so.
        let is_defined =
            |&it: &Name| self.values(it, EQUIVALENT_CLASS).iter().any(|&it| !self.is_iri(it));
        (!stated.is_empty() && stated.iter().all(is_unrelated) && !wanted.iter().any(is_defined))
            .then_some(Misfit::Unrelated)
    }

    /// Whether `value` is not of the kind or the datatype that `demand` asks for.
    pub fn refuses_node(&self, demand: &Demand, value: Node) -> bool {
        match demand {
            Demand::Link => self.data().kind(value) == TermKind::Literal,
            Demand::Literal => self.data().kind(value) != TermKind::Literal,
            _ => self.refuses(demand, self.data().store().term(value)),
        }
    }

    pub(super) fn refuses(&self, demand: &Demand, value: TermRef<'_>) -> bool {
        match demand {
            Demand::Link => value.kind() == TermKind::Literal,
            Demand::Literal => value.kind() != TermKind::Literal,
            Demand::Datatype(wanted) => value.datatype().is_some_and(|datatype| {
                !wanted.iter().any(|&it| may_stand_for(value.text(), datatype, self.text(it)))
            }),
            _ => false,
        }
    }
}

/// Whether a literal will do where `wanted` is asked for. Any number does that the datatype can
/// write, any text where text is wanted, and a moment for its date.
fn may_stand_for(text: &str, datatype: &str, wanted: &str) -> bool {
    if datatype == wanted || !(wanted.starts_with(XSD) || wanted == WKT) {
        return true;
    }
    let local = wanted.trim_start_matches(XSD);
    let is_moment = |it: &str| it.trim_start_matches(XSD).starts_with("dateTime");
    let is_duration = |it: &str| it.ends_with("uration");
    match (Meaning::of(text, datatype), Meaning::of(text, wanted)) {
        // That is a fault of its own.
        (Meaning::IllTyped, _) => true,
        (Meaning::Number(number), Meaning::IllTyped) => {
            matches!(Meaning::of(&number.to_string(), wanted), Meaning::Number(_))
        }
        (Meaning::Time, _) if local == "date" && is_moment(datatype) => true,
        (_, Meaning::IllTyped) => false,
        (Meaning::Number(_), Meaning::Number(_)) | (Meaning::Text, Meaning::Text) => true,
        (Meaning::Time, Meaning::Time) => is_moment(datatype) && is_moment(wanted),
        _ if is_duration(wanted) => is_duration(datatype),
        (Meaning::Text | Meaning::Other, _) => {
            [
                "string",
                "normalizedString",
                "token",
                "language",
                "Name",
                "NCName",
                "NMTOKEN",
                "anyURI",
            ]
            .contains(&local)
                || local.starts_with("any")
        }
        _ => local.starts_with("any") && local != "anyURI",
    }
}
