//! Validation of a pending change.
//!
//! A node's results for a shape can differ only if the shape reads a changed triple from it, or
//! leads from it to a node whose results for a nested shape can differ. So the changed triples are
//! traced back along the shapes' paths, and the focus nodes reached are checked before and after.

use crate::model::{Constraint, Target, sh};
use crate::plan::{Plan, path_to_classes, sorted};
use crate::validator::keeping;
use crate::{Report, ValidationResult, Validator};
use rdfq_core::internal::TermId;
use rdfq_core::{Error, overlay::Overlay, path::internal::Walk};
use rustc_hash::{FxHashMap, FxHashSet};

/// What a change would do to the results of validating the whole graph.
#[derive(Clone, Debug)]
pub struct Impact {
    introduced: Report,
    resolved: Vec<ValidationResult>,
}

impl Impact {
    /// The results that the change adds. Its verdict says whether the change is safe.
    pub fn introduced(&self) -> &Report {
        &self.introduced
    }

    /// The results that the change removes. None are given if the check is incomplete.
    pub fn resolved(&self) -> &[ValidationResult] {
        &self.resolved
    }
}

impl Validator {
    /// Checks only the entities that a change can affect. A SPARQL constraint can read anything,
    /// so all focus nodes of its shape are among them. With inference, every entity is.
    pub fn run_on_change(&self, change: &Overlay) -> Result<Impact, Error> {
        let after = self.plan(change.clone());
        let before = self.plan(after.data.graph.before());
        let changed: Vec<_> = change.changed_ids().collect();
        let inference = self.inference();
        let affected = match inference.rdfs || inference.rules {
            true => vec![None; after.bound.len()],
            false => affected(&after, &changed),
        };
        let check = |plan: &Plan| {
            let focus = |shape: usize| match &affected[shape] {
                None => plan.focus_nodes(shape),
                Some(nodes) => nodes.iter().copied().filter(|&n| plan.is_focus(shape, n)).collect(),
            };
            let mut report = self.start(change.graph());
            keeping(|sink| self.check(plan, focus, &mut report, sink).map(|_| report))
        };
        let (old, new) = (check(&before)?, check(&after)?);
        let incomplete = new.incomplete.clone().or(old.incomplete);
        let results = without(&new.results, &old.results);
        let resolved =
            if incomplete.is_some() { vec![] } else { without(&old.results, &new.results) };
        let worst = results.iter().map(ValidationResult::level).max();
        Ok(Impact { introduced: Report { results, worst, incomplete, ..new }, resolved })
    }
}

fn without(results: &[ValidationResult], others: &[ValidationResult]) -> Vec<ValidationResult> {
    let key = |r: &ValidationResult| {
        (r.cause.root, r.cause.id, r.entity().clone(), r.path().cloned(), r.value().cloned())
    };
    let mut surplus = FxHashMap::<_, isize>::default();
    others.iter().for_each(|other| *surplus.entry(key(other)).or_default() -= 1);
    let is_surplus = |result: &&ValidationResult| {
        let count = surplus.entry(key(result)).or_default();
        *count += 1;
        *count > 0
    };
    results.iter().filter(is_surplus).cloned().collect()
}

/// By shape, the nodes whose results may differ. `None` stands for all nodes.
pub(crate) fn affected(plan: &Plan, changed: &[[TermId; 3]]) -> Vec<Option<Vec<TermId>>> {
    let (graph, shapes) = (&plan.data.graph, &plan.shapes.shapes);
    let retyped = sorted(Walk::new(&path_to_classes(), graph).disturbed(changed, graph));
    let subjects: Vec<_> = changed.iter().map(|triple| triple[0]).collect();
    let backs: Vec<_> = plan.bound.iter().map(|bound| bound.walk.back()).collect();
    let mut parents = vec![Vec::new(); shapes.len()];
    let mut pending = Vec::new();
    for (at, (shape, bound)) in shapes.iter().zip(plan.bound.iter()).enumerate() {
        pending.push((at, Some(bound.walk.disturbed(changed, graph))));
        for (constraint, operands) in shape.constraints.iter().zip(&bound.operands) {
            constraint.shapes().iter().for_each(|&nested| parents[nested].push(at));
            pending.push(match constraint {
                Constraint::Class(_) | Constraint::ClassIn(_) => {
                    (at, Some(backs[at].ends(&retyped, graph)))
                }
                Constraint::Closed(_) | Constraint::ClosedByTypes(..) => {
                    (at, Some(backs[at].ends(&subjects, graph)))
                }
                Constraint::Equals(_) | Constraint::Disjoint(_) | Constraint::Before(..) => {
                    (at, Some(Walk::Forward(operands[0]).disturbed(changed, graph)))
                }
                _ if constraint.looks_afar() => (at, None),
                _ => continue,
            });
        }
    }

    let mut reached = vec![Some(FxHashSet::default()); shapes.len()];
    while let Some((at, mut nodes)) = pending.pop() {
        let Some(known) = &mut reached[at] else { continue };
        match &mut nodes {
            Some(nodes) => nodes.retain(|&node| known.insert(node)),
            None => reached[at] = None,
        }
        if nodes.as_ref().is_none_or(|nodes| !nodes.is_empty()) {
            let lift = |&up: &usize| (up, nodes.as_ref().map(|nodes| backs[up].ends(nodes, graph)));
            pending.extend(parents[at].iter().map(lift));
        }
    }

    let retargeted = |target: &Target<Vec<TermId>>| match target {
        Target::Node(_) => Vec::new(),
        Target::Class(_) => retyped.clone(),
        Target::SubjectsOf(p) => Walk::Forward(p[0]).disturbed(changed, graph),
        Target::ObjectsOf(p) => Walk::Backward(p[0]).disturbed(changed, graph),
    };
    let declared = graph.id(&sh("shape")).map(|p| Walk::Forward(p).disturbed(changed, graph));
    let by_shape = reached.into_iter().zip(shapes.iter().zip(plan.bound.iter()));
    by_shape
        .map(|(nodes, (shape, bound))| {
            let nodes = nodes.filter(|_| shape.selectors.is_empty())?;
            let targets = bound.targets.iter().flat_map(retargeted);
            Some(sorted(targets.chain(nodes).chain(declared.iter().flatten().copied()).collect()))
        })
        .collect()
}
