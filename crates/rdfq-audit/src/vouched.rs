//! What a person has vouched for: dismissed findings, checked cells and protected properties.

use rdfq_check::internal::withhold;
use rdfq_check::{Context, Planner};
use rdfq_core::{Finding, Term};
use rdfq_repair::Repairer;
use rustc_hash::FxHashSet;

/// Drops the findings at the positions `dismissed`, and takes the fix from each other one that
/// would change a fact which is to stay.
pub(crate) fn respect(
    context: &Context,
    findings: &mut Vec<Finding>,
    dismissed: &FxHashSet<usize>,
    repairer: &Repairer,
) {
    let rejected = dismissed.iter().flat_map(|&at| findings[at].edits());
    let rejected: FxHashSet<_> = rejected.map(|edit| edit.action().clone()).collect();
    let is_checked = repairer.is_confirmed();
    let is_settled = |it: &Finding| {
        it.kind() != "corrected"
            && it.entity().zip(it.property()).is_some_and(|(a, b)| is_checked([a, b]))
    };
    let mut positions = 0..;
    findings.retain(|it| {
        !positions.next().is_some_and(|at| dismissed.contains(&at)) && !is_settled(it)
    });
    for finding in findings.iter_mut() {
        if finding.edits().iter().any(|edit| rejected.contains(edit.action())) {
            withhold(context, finding, "it is also that of a finding which was dismissed");
        }
    }
    if !repairer.protected().is_empty() {
        protect(context, findings, repairer.protected());
    }
}

fn protect(context: &Context, findings: &mut [Finding], properties: &[Term]) {
    let mut planner = Planner::new(context.graph());
    let mut numbers =
        |it: &Finding| Vec::from_iter(it.edits().iter().map(|edit| planner.accept(edit, &[])));
    let numbers: Vec<_> = findings.iter().map(&mut numbers).collect();
    let choices =
        planner.choices().into_iter().filter(|it| properties.contains(it.fact.property()));
    let barred: FxHashSet<_> = choices.flat_map(|it| it.edits).collect();
    for (finding, numbers) in findings.iter_mut().zip(numbers) {
        if finding.kind() != "corrected" && numbers.iter().any(|it| barred.contains(it)) {
            withhold(context, finding, "it would change a protected property");
        }
    }
}
