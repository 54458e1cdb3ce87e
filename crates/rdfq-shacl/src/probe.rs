//! What an entity would break if a property had other values.
#![allow(missing_docs, reason = "internal")]

use crate::Shapes;
use crate::evaluate::{Evaluator, Failure};
use crate::model::Constraint;
use crate::plan::{Plan, sorted};
use crate::words::Words;
use rdfq_core::internal::{Stop, TermId};
use rdfq_core::{Control, Graph, Term, overlay::Overlay};
use std::sync::Arc;

/// One constraint of one set of [`Shapes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConstraintId {
    pub(crate) shape: usize,
    pub(crate) constraint: usize,
}

impl ConstraintId {
    pub(crate) fn of(failure: &Failure) -> Self {
        Self { shape: failure.claim.0, constraint: failure.constraint }
    }
}

/// Shapes bound to a graph. Clone it for each thread, which is cheap.
#[derive(Clone)]
pub struct Probe {
    plan: Plan,
    words: Arc<Words>,
    control: Control,
}

impl Probe {
    pub fn new(shapes: &Shapes, graph: &Graph, control: Control) -> Self {
        let words = Arc::new(Words::new(graph, shapes));
        Self { plan: Plan::new(shapes, Overlay::new(graph), &control), words, control }
    }

    /// The constraints that `entity` would break, in order, if `values` were all that it had for
    /// `property`. Those that it breaks whatever the values are among them. Computed targets stay as
    /// they are in the graph.
    pub fn broken(
        &mut self,
        entity: TermId,
        property: TermId,
        values: &[Term],
    ) -> Result<Vec<ConstraintId>, Stop> {
        self.plan.halt.clone().map_or(Ok(()), Err)?;
        let present = self.plan.data.graph.objects(entity, property).to_vec();
        let supposed = sorted(values.iter().map(|v| self.plan.data.graph.intern(v)).collect());
        self.replace(entity, property, &present, &supposed);
        let (mut evaluator, mut failures) = (Evaluator::new(&self.plan, &self.control), Vec::new());
        let outcome = (0..self.plan.bound.len())
            .filter(|&shape| self.plan.is_focus(shape, entity))
            .try_for_each(|shape| evaluator.failures((shape, entity), &mut failures));
        self.replace(entity, property, &supposed, &present);
        let mut broken: Vec<_> = failures.iter().map(ConstraintId::of).collect();
        broken.sort_unstable();
        broken.dedup();
        outcome.map(|()| broken)
    }

    /// The second property of a comparison, unless that is a longer path.
    pub fn operand(&self, id: ConstraintId) -> Option<&Term> {
        match &self.plan.shapes.shapes[id.shape].constraints[id.constraint] {
            Constraint::Disjoint(other) | Constraint::Before(_, other) => Some(other),
            _ => None,
        }
    }

    /// The constraint in words, without its targets.
    pub fn clause(&self, id: ConstraintId) -> String {
        let shape = &self.plan.shapes.shapes[id.shape];
        let subject = shape.path.as_ref().map_or("it".into(), |path| self.words.path(path));
        self.words.clause(&subject, &shape.constraints[id.constraint], 0)
    }

    /// Both lists are in order, and the cell is changed from its end so that little must move.
    fn replace(&mut self, entity: TermId, property: TermId, old: &[TermId], new: &[TermId]) {
        for &value in old.iter().rev().filter(|it| new.binary_search(it).is_err()) {
            self.plan.data.graph.set([entity, property, value], false);
        }
        for &value in new {
            self.plan.data.graph.set([entity, property, value], true);
        }
    }
}
