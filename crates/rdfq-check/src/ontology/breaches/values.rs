//! Values of the wrong kind or datatype, and those of two disjoint properties.

use super::breach::{Breach, Site};
use super::{Outcome, chain};
use crate::ontology::words::{ANY_URI, XSD};
use crate::ontology::{Axiom, Axioms, Demand, Name, Statement};
use crate::{Meaning, Node, Term, TermKind};
use rustc_hash::FxHashMap;

pub(super) fn kinds(axioms: &Axioms, axiom: &Axiom) -> Outcome {
    let mut outcome = Outcome::default();
    let mut reasons = FxHashMap::default();
    for seen in axioms.statements_under(axiom) {
        outcome.uses += 1;
        if !axioms.refuses_node(&axiom.demand, seen.value) || is_excused(axioms, axiom, &seen) {
            continue;
        }
        let name = axioms.data().name(seen.fact[1]);
        let (code, group, meant) = match &axiom.demand {
            Demand::Datatype(wanted) => {
                let range = Vec::from_iter(wanted.iter().map(|&it| axioms.called(it))).join(" or ");
                let group = format!("{name} has values that are no {range}");
                ("wrong-datatype", group, retyped(axioms, seen.value, wanted))
            }
            Demand::Link => {
                let group = format!("{name} has literals where links belong");
                ("literal-for-link", group, as_link(axioms, seen.value))
            }
            _ => ("link-for-literal", format!("{name} has links where literals belong"), None),
        };
        let reason = reasons
            .entry((seen.fact[1], axioms.sort_number(seen.subject)))
            .or_insert_with(|| chain(axioms, axiom, &seen).join("; "));
        let fault = Breach::new(code, Site::Triple(seen.fact), group).because(reason.clone());
        outcome.faults.push(Breach { meant, ..fault });
    }
    outcome
}

pub(super) fn apart(axioms: &Axioms, axiom: &Axiom, other: Name) -> Outcome {
    let mut outcome = Outcome::default();
    // The axiom is held under each of its properties.
    for seen in axioms.statements_under(axiom).filter(|_| axiom.property < other) {
        outcome.uses += 1;
        if let Some(rival) =
            axioms.statements_on(seen.subject, other).find(|it| it.value == seen.value)
        {
            let [a, b] = [axiom.property, other].map(|it| axioms.called(it));
            let group = format!("An entity has one value for both {a} and {b}");
            let mut clauses =
                axioms.property_chain(rival.fact[1], other, rival.fact[0] != rival.subject);
            clauses.extend(chain(axioms, axiom, &seen));
            let fault = Breach::new("disjoint-properties", Site::Triple(seen.fact), group);
            outcome.faults.push(fault.because(clauses.join("; ")).with([rival.fact]));
        }
    }
    outcome
}

fn is_excused(axioms: &Axioms, axiom: &Axiom, seen: &Statement) -> bool {
    // schema.org lets a role stand in for any value, and repeat the property.
    let is_role = || !axioms.data().values(seen.value, seen.fact[1]).is_empty();
    let names_itself = || {
        axioms.about(axiom.property).iter().any(|it| match &it.demand {
            Demand::Datatype(wanted) => wanted.iter().any(|&it| axioms.text(it) == ANY_URI),
            _ => false,
        })
    };
    match axiom.demand {
        Demand::Literal if axioms.data().text(seen.fact[1]).contains("://schema.org/") => is_role(),
        Demand::Literal => axioms.data().kind(seen.value) == TermKind::Iri && names_itself(),
        _ => axioms.data().is_placeholder(seen.value),
    }
}

/// The IRI that a literal spells.
fn as_link(axioms: &Axioms, literal: Node) -> Option<Term> {
    let text = axioms.data().text(literal).trim();
    let has_scheme =
        ["http://", "https://", "mailto:", "urn:"].iter().any(|it| text.starts_with(it));
    (has_scheme && oxiri::Iri::parse(text).is_ok()).then(|| Term::iri(text))
}

/// The same text in the one datatype of the range that can read it.
fn retyped(axioms: &Axioms, literal: Node, wanted: &[Name]) -> Option<Term> {
    let text = axioms.data().text(literal);
    let reads = |datatype: &&str| {
        // Zeros before a number mark a code, or a year that was padded by mistake.
        !text.starts_with("00")
            && datatype.starts_with(XSD)
            && !matches!(Meaning::of(text, datatype), Meaning::IllTyped | Meaning::Other)
    };
    let mut readers = wanted.iter().map(|&it| axioms.text(it)).filter(reads);
    readers.next().filter(|_| readers.next().is_none()).map(|it| Term::typed(text, it))
}
