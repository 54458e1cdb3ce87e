//! Fixes that would mend one fault and make another. The finding stays, and says why it has none.

use crate::{Context, Node, presentation};
use rdfq_core::{Action, Edit, Finding, Safety, Term, TermKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// Takes the fix from a finding. `why` completes "no fix is offered, since".
pub fn withhold(context: &Context, finding: &mut Finding, why: &str) {
    finding.particulars_mut().edits.clear();
    finding.particulars_mut().reasons.push(format!("no fix is offered, since {why}"));
    presentation::describe_fix(context.names(), finding);
}

pub(crate) fn withhold_harmful(context: &Context, findings: &mut [Finding]) {
    let emptied = emptied(context, findings);
    let is_described =
        |it: &Term| context.node(it).is_some_and(|it| !context.properties_of(it).is_empty());
    let dangles = |edit: &Edit| match edit.action() {
        Action::Remove(fact) => emptied.contains(fact.subject()),
        Action::Replace(fact, new) => {
            new.kind() != TermKind::Literal && is_described(fact.object()) && !is_described(new)
        }
        _ => false,
    };
    for finding in findings.iter_mut().filter(|it| it.edits().iter().any(dangles)) {
        withhold(context, finding, "it would leave a link to something of which nothing is said");
    }
    for finding in findings.iter_mut().filter(|it| it.edits().iter().any(takes_accents_off)) {
        withhold(context, finding, "the commoner spelling only lacks the accents");
    }
    for finding in findings {
        if let Some(axiom) = finding.edits().iter().find_map(|it| broken_axiom(context, it)) {
            withhold(context, finding, &format!("it would break an axiom: {axiom}"));
        }
    }
}

/// Keyboards and old systems lose accents, and do not add them.
fn takes_accents_off(edit: &Edit) -> bool {
    let Action::Replace(fact, new) = edit.action() else { return false };
    let (old, new) = (fact.object().text(), new.text());
    let is_accented = |c: char| c.is_alphabetic() && ('À'..='ɏ').contains(&c);
    let is_kept =
        |(old, new): (char, char)| old == new || is_accented(old) && new.is_ascii_alphabetic();
    edit.safety() == Safety::Review
        && old != new
        && old.chars().count() == new.chars().count()
        && old.chars().zip(new.chars()).all(is_kept)
}

/// A safe edit says the same as before, so it can only uncover a fault.
fn broken_axiom(context: &Context, edit: &Edit) -> Option<String> {
    let (fact, old, new) = match edit.action() {
        _ if edit.safety() == Safety::Safe => return None,
        Action::Add(fact) => (fact, None, fact.object()),
        Action::Replace(fact, new) => (fact, Some(fact.object()), new),
        _ => return None,
    };
    crate::ontology::axioms(context.ontology()).broken_by(
        [fact.subject(), fact.property()],
        old,
        new,
    )
}

/// The entities to which something links, and of which the removals together would leave no fact.
fn emptied(context: &Context, findings: &[Finding]) -> FxHashSet<Term> {
    let mut removed = FxHashMap::<&Term, FxHashSet<_>>::default();
    for edit in findings.iter().flat_map(Finding::edits) {
        if let Action::Remove(fact) = edit.action() {
            removed.entry(fact.subject()).or_default().insert(fact);
        }
    }
    let is_emptied = |entity: Node, removals: usize| {
        let properties = context.properties_of(entity).iter();
        properties.map(|&it| context.values(entity, it).len()).sum::<usize>() <= removals
            && context
                .properties()
                .any(|it| it.by_object().get(entity).iter().any(|&by| by != entity))
    };
    removed
        .retain(|entity, facts| context.node(entity).is_some_and(|it| is_emptied(it, facts.len())));
    removed.into_keys().cloned().collect()
}
