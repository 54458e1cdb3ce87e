//! What a watched rule has against an entity.

use super::cohorts::Blame;
use crate::rule::{Operator, Rule};
use rdfq_check::{Edit, Evidence, Site};
use rdfq_core::internal::{Names, TermId};
use rdfq_core::overlay::Overlay;
use rdfq_core::path::{Path, internal::Walk};
use rdfq_core::{Term, Triple};

const VALUES_SHOWN: usize = 3;

pub(super) fn against(
    graph: &Overlay,
    names: &Names,
    rule: &Rule,
    id: TermId,
    (blame, partner): (Blame, Option<TermId>),
) -> Option<Evidence> {
    if blame == Blame::None {
        return None;
    }
    let term = |id| graph.term(id).to_term();
    let values = |id, path: &Path| {
        Vec::from_iter(Walk::new(path, graph).ends(&[id], graph).into_iter().map(term))
    };
    let fact =
        |property: &Term, value: &Term| Triple::new(term(id), property.clone(), value.clone());
    let site = |property: &Term| match values(id, &property.clone().into()).iter().min() {
        Some(value) => Site::Value(fact(property, value)),
        None => Site::Cell(term(id), property.clone()),
    };
    let mut evidence =
        rule.blamed_properties().into_iter().map(site).fold(rule.claim(), Evidence::at);
    evidence = rule
        .record()
        .into_iter()
        .fold(evidence, |it, [tested, broken]| it.with_counts(tested, broken));

    let described = |id| {
        let mut cells = Vec::from_iter(rule.cells().map(|(_, path)| {
            let name =
                Vec::from_iter(path.properties().iter().map(|it| names.property(it))).join("/");
            let shown = Vec::from_iter(
                values(id, path).iter().take(VALUES_SHOWN).map(|it| names.label(it)),
            );
            if shown.is_empty() {
                format!("no {name}")
            } else {
                format!("{name} {}", shown.join(", "))
            }
        }));
        cells.dedup();
        cells.join(" and ")
    };
    let other =
        partner.map(|it| format!(", while {} has {}", names.label(&term(it)), described(it)));
    evidence =
        evidence.with_reason(format!("it has {}{}", described(id), other.unwrap_or_default()));

    if let (Blame::Rival(_, true), Some(partner), Some(property)) =
        (blame, partner, determined(rule))
        && let ([old], [new]) = (
            &values(id, &property.clone().into())[..],
            &values(partner, &property.clone().into())[..],
        )
    {
        evidence = evidence.with_edit(Edit::replace(fact(property, old), new.clone()));
    }
    Some(evidence)
}

/// The property that a functional dependency determines.
fn determined(rule: &Rule) -> Option<&Term> {
    let (last, others) = rule.predicates.split_last()?;
    let [(one, left), (other, right)] = Vec::from_iter(last.cells())[..] else { return None };
    let is_dependency = (last.operator, left) == (Operator::NotEqual, right)
        && one != other
        && others.iter().all(|it| it.operator == Operator::Equal);
    left.as_property().filter(|_| is_dependency)
}
