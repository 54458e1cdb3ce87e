//! Whether a node conforms to a shape, and if not, why.
//!
//! Recursion means the greatest fixpoint: a node conforms unless that leads to a violation. Shapes
//! are stratified, so the fixpoint is unique. It is found with a queue, not the stack.

use crate::condition::Breach;
use crate::expression::truth;
use crate::model::Constraint;
use crate::plan::{Plan, sorted};
use crate::shortcuts::Cursor;
use crate::sparql::Solver;
use rdfq_core::internal::{Stop, TermId};
use rdfq_core::{Control, path::internal::Walk};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;
use std::collections::VecDeque;

/// A walk to more values than this takes longer than a look at the clock.
const LONG_WALK: usize = 256;

/// A shape's position, and a node.
pub(crate) type Claim = (usize, TermId);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Failure {
    pub claim: Claim,
    pub constraint: usize,
    pub breach: Breach,
}

/// The search for one cycle's fixpoint. Every claim starts out true, and can only fall.
#[derive(Default)]
struct Fixpoint {
    cycle: usize,
    /// The claims that still stand, each with those that rely on it and whether it is queued.
    standing: FxHashMap<Claim, (Vec<Claim>, bool)>,
    queue: VecDeque<Claim>,
    current: Option<Claim>,
}

pub(crate) struct Evaluator<'a> {
    pub plan: &'a Plan,
    pub control: &'a Control,
    pub solver: Solver<'a>,
    settled: FxHashMap<Claim, bool>,
    fixpoint: Fixpoint,
    steps: usize,
    /// By shape. Empty if the graph has a pending change, which its indexes lack.
    cursors: Vec<Option<Cursor<'a>>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(plan: &'a Plan, control: &'a Control) -> Self {
        let (settled, fixpoint) = Default::default();
        let is_unchanged = plan.data.graph.changed_ids().next().is_none();
        let cursors = vec![None; if is_unchanged { plan.bound.len() } else { 0 }];
        let shapes = &plan.shapes;
        let solver = Solver::new(&plan.data.graph, Some(&shapes.graph), &shapes.functions, control);
        Self { plan, control, solver, cursors, settled, fixpoint, steps: 0 }
    }

    /// Adds the failures of a claim, and those of its property shapes.
    pub fn failures(&mut self, claim: Claim, out: &mut Vec<Failure>) -> Result<(), Stop> {
        let shapes = &self.plan.shapes.shapes;
        let (mut pending, mut seen, mut found) = (Vec::new(), FxHashSet::default(), Vec::new());
        seen.extend(shapes[claim.0].is_recursive.then_some(claim));
        let mut next = Some(claim);
        while let Some(claim) = next {
            let values = self.values(claim)?;
            for (at, constraint) in shapes[claim.0].constraints.iter().enumerate().rev() {
                if let &Constraint::Property(shape) = constraint {
                    let values = values.as_deref().unwrap_or(std::slice::from_ref(&claim.1));
                    for nested in values.iter().map(|&value| (shape, value)) {
                        // Else every node of a sound chain would walk all the rest of it.
                        if !shapes[shape].is_recursive
                            || !self.conforms(nested)? && seen.insert(nested)
                        {
                            pending.push(nested);
                        }
                    }
                    continue;
                }
                self.test(claim, at, values.as_deref(), &mut found)?;
                out.extend(found.drain(..).map(|breach| Failure { claim, constraint: at, breach }));
            }
            next = pending.pop();
        }
        Ok(())
    }

    pub fn step(&mut self) -> Result<(), Stop> {
        self.steps += 1;
        if self.steps % 256 == 1 { self.control.check() } else { Ok(()) }
    }

    /// The values on the shape's path, if it has one.
    pub fn values(&mut self, claim: Claim) -> Result<Option<Cow<'a, [TermId]>>, Stop> {
        self.step()?;
        let plan = self.plan;
        let shape = &plan.shapes.shapes[claim.0];
        if shape.path.is_none() {
            return Ok(None);
        }
        let (walk, graph) = (&plan.bound[claim.0].walk, &plan.data.graph);
        if let Some((value, nodes)) = &plan.bound[claim.0].reaching {
            let is_reached = nodes.binary_search(&claim.1).is_ok();
            return Ok(Some(if is_reached { std::slice::from_ref(value) } else { &[] }.into()));
        }
        if let Some(Constraint::Values(more)) = shape.computed.map(|at| &shape.constraints[at]) {
            let mut values = walk.values(claim.1, graph).into_owned();
            for term in self.nodes(&more.expression, &graph.term(claim.1).to_term())? {
                let cause = "sh:values makes new terms only for the focus nodes of a target";
                values.push(graph.id(&term).ok_or_else(|| Stop::Budget(cause.into()))?);
            }
            return Ok(Some(sorted(values).into()));
        }
        if let (Walk::Forward(property), Some(cursor)) = (walk, self.cursors.get_mut(claim.0)) {
            let start =
                || Some(Cursor::new(graph.graph().store().property(*property)?.by_subject()));
            *cursor = cursor.or_else(start);
            return Ok(Some(cursor.as_mut().map_or(&[][..], |cursor| cursor.get(claim.1)).into()));
        }
        let values = walk.values(claim.1, graph);
        if values.len() > LONG_WALK {
            self.control.check()?;
        }
        Ok(Some(values))
    }

    fn holds(&mut self, claim: Claim) -> Result<bool, Stop> {
        let (values, mut found) = (self.values(claim)?, Vec::new());
        for at in 0..self.plan.bound[claim.0].operands.len() {
            self.test(claim, at, values.as_deref(), &mut found)?;
            if !found.is_empty() && !self.plan.shapes.shapes[claim.0].is_advisory(at) {
                return Ok(false);
            }
            found.clear();
        }
        Ok(true)
    }

    pub fn conforms(&mut self, claim: Claim) -> Result<bool, Stop> {
        let shape = &self.plan.shapes.shapes[claim.0];
        if shape.constraints.iter().all(|constraint| constraint.shapes().is_empty()) {
            return self.holds(claim);
        }
        if let Some(&known) = self.settled.get(&claim) {
            return Ok(known);
        }
        if !shape.is_recursive {
            let holds = self.holds(claim)?;
            self.settled.insert(claim, holds);
            return Ok(holds);
        }
        if self.fixpoint.cycle == shape.cycle {
            self.assume(claim);
            return Ok(true);
        }
        let inner = Fixpoint { cycle: shape.cycle, ..Fixpoint::default() };
        let outer = std::mem::replace(&mut self.fixpoint, inner);
        self.assume(claim);
        let outcome = self.settle();
        self.fixpoint = outer;
        outcome.map(|()| self.settled[&claim])
    }

    fn assume(&mut self, claim: Claim) {
        let Fixpoint { standing, queue, current, .. } = &mut self.fixpoint;
        let (reliant, _) = standing.entry(claim).or_insert_with(|| {
            queue.push_back(claim);
            (Vec::with_capacity(1), true)
        });
        reliant.extend(current.filter(|current| reliant.last() != Some(current)));
    }

    fn settle(&mut self) -> Result<(), Stop> {
        while let Some(claim) = self.fixpoint.queue.pop_front() {
            self.fixpoint.standing.entry(claim).and_modify(|(_, is_queued)| *is_queued = false);
            self.fixpoint.current = Some(claim);
            if self.settled.contains_key(&claim) || self.holds(claim)? {
                continue;
            }
            self.settled.insert(claim, false);
            let Fixpoint { standing, queue, .. } = &mut self.fixpoint;
            for reliant in standing.remove(&claim).unwrap_or_default().0 {
                if let Some((_, is_queued @ false)) = standing.get_mut(&reliant) {
                    *is_queued = true;
                    queue.push_back(reliant);
                }
            }
        }
        self.settled.extend(self.fixpoint.standing.drain().map(|(claim, _)| (claim, true)));
        Ok(())
    }

    /// For how many of the shapes, up to `enough`, the node's conformance is `outcome`.
    pub fn count(
        &mut self,
        shapes: &[usize],
        node: TermId,
        outcome: bool,
        enough: usize,
    ) -> Result<usize, Stop> {
        let mut count = 0;
        for &shape in shapes {
            count += usize::from(self.conforms((shape, node))? == outcome);
            if count == enough {
                break;
            }
        }
        Ok(count)
    }

    /// The nodes that a constraint holds to its shapes for one value. None if that is no list.
    pub fn subjects(
        &self,
        claim: Claim,
        constraint: &Constraint,
        value: TermId,
    ) -> Option<Vec<TermId>> {
        let (graph, shape) = (&self.plan.data.graph, &self.plan.shapes.shapes[claim.0]);
        match constraint {
            Constraint::MemberShape(_) => self.plan.data.members(value),
            Constraint::ReifierShape(_) | Constraint::ReificationRequired => {
                let [focus, value] = [claim.1, value].map(|id| graph.term(id).to_term());
                let property = shape.path.as_ref()?.as_property()?;
                Some(crate::reification::reifiers(graph, [&focus, property, &value]).into())
            }
            _ => Some(vec![value]),
        }
    }

    fn accepts(
        &mut self,
        claim: Claim,
        constraint: &Constraint,
        value: TermId,
    ) -> Result<bool, Stop> {
        if let Constraint::Expression(test) = constraint {
            let value = self.plan.data.graph.term(value).to_term();
            return Ok(self.nodes(&test.expression, &value)? == truth(true));
        }
        let Some(nodes) = self.subjects(claim, constraint, value) else { return Ok(false) };
        for &node in &nodes {
            if self.count(constraint.shapes(), node, false, 1)? > 0 {
                return Ok(false);
            }
        }
        Ok(!nodes.is_empty() || !matches!(constraint, Constraint::ReificationRequired))
    }

    fn test(
        &mut self,
        (shape, focus): Claim,
        at: usize,
        values: Option<&[TermId]>,
        found: &mut Vec<Breach>,
    ) -> Result<(), Stop> {
        use Constraint as C;
        let plan = self.plan;
        let values = values.unwrap_or(std::slice::from_ref(&focus));
        let constraint = &plan.shapes.shapes[shape].constraints[at];
        let shapes = constraint.shapes();
        // The count of the outcomes that decide it, and how many of those are allowed.
        let (outcome, allowed) = match constraint {
            C::Not(_) => (true, 0..=0),
            C::Or(_) => (true, 1..=usize::MAX),
            C::Xone(_) => (true, 1..=1),
            C::And(_) | C::Node(_) | C::NodeByExpression(_) | C::Property(_) => (false, 0..=0),
            &C::SomeValue(inner) => {
                for &value in values {
                    if self.conforms((inner, value))? {
                        return Ok(());
                    }
                }
                found.push(Breach::default());
                return Ok(());
            }
            C::MemberShape(_) | C::ReifierShape(_) | C::ReificationRequired | C::Expression(_) => {
                for &value in values {
                    if !self.accepts((shape, focus), constraint, value)? {
                        found.push(plan.data.breach_by(value));
                    }
                }
                return Ok(());
            }
            C::UniqueValuesFor(_) => {
                for &value in values {
                    let twin = plan.twin(shape, value, &plan.bound[shape].operands[at]);
                    found.extend(twin.map(|twin| plan.data.breach_by(twin)));
                }
                return Ok(());
            }
            &C::Qualified { is_max, count, .. } => {
                let mut qualified = 0;
                for &value in values {
                    let is_own = self.conforms((shapes[0], value))?;
                    qualified +=
                        u64::from(is_own && self.count(&shapes[1..], value, true, 1)? == 0);
                }
                let fails = if is_max { qualified > count } else { qualified < count };
                found.extend(fails.then(Breach::default));
                return Ok(());
            }
            C::Sparql(check) => return check.run((&plan.data, &self.solver), focus, values, found),
            _ => {
                let operands = &plan.bound[shape].operands[at];
                return plan.data.test((constraint, operands), focus, values, found);
            }
        };
        let enough = if matches!(constraint, C::Xone(_)) { 2 } else { 1 };
        for &value in values {
            if !allowed.contains(&self.count(shapes, value, outcome, enough)?) {
                found.push(plan.data.breach_by(value));
            }
        }
        Ok(())
    }
}
