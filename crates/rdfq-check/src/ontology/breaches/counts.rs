//! Too many values or too few, and keys that entities share.

use super::breach::{Breach, Site};
use super::sameness::Sameness;
use super::{Outcome, chain};
use crate::ontology::{Axiom, Axioms, Name, Statement};
use crate::prose::count;
use crate::{Meaning, Node};
use std::collections::BTreeSet;

/// Entities whose values come from several properties are counted apart, as there it may be the
/// tie between those that is wrong.
pub(super) fn at_most(
    axioms: &Axioms,
    axiom: &Axiom,
    same: &Sameness,
    most: usize,
    of: Option<Name>,
) -> [Outcome; 2] {
    let mut outcomes = <[Outcome; 2]>::default();
    let counted = |it: &Statement| of.is_none_or(|of| axioms.is_of(it.value, of));
    let mut all: Vec<_> = axioms.statements_under(axiom).filter(counted).collect();
    all.sort_unstable();
    for stated in all.chunk_by(|a, b| a.subject == b.subject) {
        let is_joint = stated.iter().any(|it| it.fact[1] != stated[0].fact[1]);
        let outcome = &mut outcomes[usize::from(is_joint)];
        outcome.uses += 1;
        if stated.len() <= most {
            continue;
        }
        let distinct =
            BTreeSet::from_iter(stated.iter().map(|it| identity(axioms, same, it.value)));
        // Of several equivalent properties, the one that was used has the finding.
        let used = Name::from(stated[0].fact[1]);
        let is_echo = !is_joint
            && used != axiom.property
            && stated.iter().all(|it| it.fact[0] == it.subject)
            && axioms.about(used).iter().any(|it| it.within.is_none() && it.demand == axiom.demand);
        if distinct.len() > most && !is_echo {
            let group = format!("{} has more values than it may", axioms.called(axiom.property));
            let indirect = stated.iter().find(|it| Name::from(it.fact[1]) != axiom.property);
            let chain = chain(axioms, axiom, indirect.unwrap_or(&stated[0])).join("; ");
            let reason = format!("it has {}; {chain}", count(distinct.len(), "value", "values"));
            let site = Site::Cell(stated[0].subject, axiom.property);
            outcome.faults.push(Breach::new("too-many-values", site, group).because(reason));
        }
    }
    outcomes
}

/// What is equal for two names of one entity, and for two spellings of one number or truth value.
fn identity(axioms: &Axioms, same: &Sameness, value: Node) -> Result<Node, String> {
    match axioms.data().meaning(value) {
        // Past this, different integers are one float.
        Meaning::Number(number) if number.abs() < 9e15 => Err(number.to_string()),
        Meaning::Boolean(truth) => Err(truth.to_string()),
        _ => Ok(same.leader(value)),
    }
}

pub(super) fn at_least(axioms: &Axioms, axiom: &Axiom, least: usize, of: Option<Name>) -> Outcome {
    let mut outcome = Outcome::default();
    let Some(class) = axiom.within else { return outcome };
    // A value with no stated type may well be of the class.
    let may_count =
        |&it: &Node| of.is_none_or(|of| axioms.is_of(it, of) || axioms.sort(it).is_none());
    for entity in axioms.members(class) {
        outcome.uses += 1;
        let values = axioms.statements_on(entity, axiom.property).map(|it| it.value);
        let found = BTreeSet::from_iter(values.filter(may_count)).len();
        if let Some(sort) = axioms.sort(entity).filter(|_| found < least) {
            let mut clauses = axioms.class_chain(&sort.classes, class);
            clauses.push(axioms.stated(axiom));
            let group = format!("{} has fewer values than it must", axioms.called(axiom.property));
            let reason =
                format!("it has {}; {}", count(found, "value", "values"), clauses.join("; "));
            let site = Site::Cell(entity, axiom.property);
            outcome.faults.push(Breach::new("too-few-values", site, group).because(reason));
        }
    }
    outcome
}

pub(super) fn key(axioms: &Axioms, axiom: &Axiom, same: &Sameness, others: &[Name]) -> Outcome {
    let stated: Vec<_> = axioms.statements_under(axiom).collect();
    let uses = stated.len();
    let mut groups = sharers(axioms, same, stated.into_iter().map(|it| (it.value, it)));
    for &other in others {
        let split = |group: Vec<Statement>| {
            let values = |it: Statement| {
                axioms.statements_on(it.subject, other).map(move |by| (by.value, it))
            };
            sharers(axioms, same, group.into_iter().flat_map(values))
        };
        groups = groups.into_iter().flat_map(split).collect();
    }
    let fault = |group: &Vec<Statement>| {
        let seen = &group[0];
        let claim = format!("Entities share the key {}", axioms.called(axiom.property));
        let rival = group.iter().find(|it| it.subject != seen.subject)?;
        let chain = chain(axioms, axiom, seen).join("; ");
        let reason = format!("{} has it too; {chain}", axioms.data().label(rival.subject));
        let fault = Breach::new("shared-key", Site::Triple(seen.fact), claim).because(reason);
        Some(fault.with(group.iter().map(|it| it.fact)))
    };
    Outcome { uses, faults: groups.iter().filter_map(fault).collect() }
}

/// The groups of statements, about entities not known to be the same, that come with one value.
fn sharers(
    axioms: &Axioms,
    same: &Sameness,
    by_value: impl Iterator<Item = (Node, Statement)>,
) -> BTreeSet<Vec<Statement>> {
    let by_value = by_value.filter(|it| !axioms.data().is_placeholder(it.0));
    let mut by_value: Vec<_> = by_value.map(|(value, it)| (same.leader(value), it)).collect();
    by_value.sort_unstable();
    let is_shared = |group: &&[(Node, Statement)]| {
        group.iter().any(|it| same.leader(it.1.subject) != same.leader(group[0].1.subject))
    };
    let groups = by_value.chunk_by(|a, b| a.0 == b.0).filter(is_shared);
    groups.map(|group| group.iter().map(|it| it.1).collect()).collect()
}
