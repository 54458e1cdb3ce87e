//! The triples that are added before validation: by RDFS, and by
//! [SHACL's rules](https://www.w3.org/TR/shacl-af/#rules).
//!
//! Rules run in the order of their `sh:order`. Those of one order see the same graph, so their
//! outcome depends on no label and no thread. All run again until none adds a triple.

use crate::Shapes;
use crate::evaluate::Evaluator;
use crate::model::{Head, Rule};
use crate::plan::{Plan, sorted};
use crate::sparql::stop_of;
use rayon::prelude::*;
use rdfq_core::internal::{Stop, TermId, rdf, rdfs, thousands};
use rdfq_core::path::internal::Walk;
use rdfq_core::{Control, Term, TermKind, Triple, overlay::Overlay};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// Rules that count, or that make new nodes, may never settle.
const MOST_ROUNDS: usize = 1000;
const MOST_TRIPLES_PER_TRIPLE: usize = 100;
const LEAST_TRIPLE_BUDGET: usize = 1_000_000;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Inference {
    pub rdfs: bool,
    pub rules: bool,
}

impl Inference {
    /// The shapes, bound to the graph with all that follows from it. Results from a graph that
    /// lacks some of that would mislead, so a plan whose inference was cut short is halted.
    pub fn plan(self, shapes: &Shapes, mut graph: Overlay, control: &Control) -> Plan {
        let mut failures = BTreeSet::new();
        let outcome = if self.rdfs { entail(&mut graph, control) } else { Ok(()) };
        let mut plan = Plan::new(shapes, graph, control);
        let outcome = outcome.and_then(|()| match self.rules {
            true => self.apply_rules(&mut plan, &mut failures, control),
            false => Ok(()),
        });
        plan.halt = plan.halt.or(outcome.err());
        plan.failures.extend(failures);
        plan
    }

    fn apply_rules(
        self,
        plan: &mut Plan,
        failures: &mut BTreeSet<(usize, String)>,
        control: &Control,
    ) -> Result<(), Stop> {
        let shapes = plan.shapes.clone();
        let size = plan.data.graph.graph().len() + plan.data.graph.added_ids().count();
        let budget = LEAST_TRIPLE_BUDGET.max(size * MOST_TRIPLES_PER_TRIPLE);
        let mut served = vec![FxHashSet::default(); shapes.rules.len()];
        let mut total = 0;
        for round in 0..MOST_ROUNDS {
            control.report("inferring", round as u64, None);
            let before = total;
            let mut rules: Vec<_> = shapes.rules.iter().zip(&mut served).enumerate().collect();
            for peers in
                rules.chunk_by_mut(|(_, (one, _)), (_, (other, _))| one.order == other.order)
            {
                plan.halt.clone().map_or(Ok(()), Err)?;
                let fire = |(number, (rule, served)): &mut (usize, (&Rule, &mut _))| {
                    (rule.shape, fire(&mut Evaluator::new(plan, control), (*number, rule), served))
                };
                let mut triples = Vec::new();
                for (shape, outcome) in peers.par_iter_mut().map(fire).collect::<Vec<_>>() {
                    match outcome {
                        Ok(own) => triples.extend(own),
                        Err(Stop::Budget(cause)) => {
                            failures.insert((shape, format!("a rule was not run: {cause}")));
                        }
                        Err(stop) => return Err(stop),
                    }
                }
                if triples.is_empty() {
                    continue;
                }
                let empty = Overlay::new(plan.data.graph.graph());
                let mut graph = std::mem::replace(&mut plan.data.graph, empty);
                triples.sort_unstable();
                total += triples.iter().filter(|triple| graph.insert(triple)).count();
                let outcome = if self.rdfs { entail(&mut graph, control) } else { Ok(()) };
                *plan = Plan::new(&shapes, graph, control);
                outcome?;
                if total > budget {
                    let budget = thousands(budget);
                    return Err(Stop::Budget(format!("the rules infer over {budget} triples")));
                }
            }
            if total == before {
                return Ok(());
            }
        }
        Err(Stop::Budget(format!("the rules do not settle in {} rounds", thousands(MOST_ROUNDS))))
    }
}

/// The new triples that a rule gives. One that makes up values, as with `UUID()`, would never be
/// done, so it serves each focus node once.
fn fire(
    evaluator: &mut Evaluator<'_>,
    (number, rule): (usize, &Rule),
    served: &mut FxHashSet<TermId>,
) -> Result<Vec<Triple>, Stop> {
    let (plan, mut triples) = (evaluator.plan, FxHashSet::default());
    let graph = &plan.data.graph;
    let mut keep = |triple: Triple| triples.extend((!graph.contains(&triple)).then_some(triple));
    for node in plan.focus_nodes(rule.shape) {
        let head = rule.head.as_ref().map_err(|cause| Stop::Budget(cause.clone()))?;
        if rule.conditions.iter().any(|&condition| plan.shapes.shapes[condition].is_partial) {
            return Err(Stop::Budget("its condition cannot be checked in full".into()));
        } else if evaluator.count(&rule.conditions, node, false, 1)? > 0 {
            continue;
        }
        let this = graph.term(node).to_term();
        match head {
            Head::Construct(call) if call.query.is_volatile() && !served.insert(node) => {}
            Head::Construct(call) => {
                let (bindings, seed) = (call.bindings_for(&this), number.to_string());
                let made = evaluator.solver.construct(&call.query, &bindings, &seed);
                made.map_err(stop_of)?.into_iter().for_each(&mut keep);
                if !call.query.uses("this") {
                    break;
                }
            }
            Head::Triple(parts) => {
                let [subjects, properties, objects] = &**parts;
                let objects = evaluator.nodes(objects, &this)?;
                let properties = evaluator.nodes(properties, &this)?;
                let subjects = evaluator.nodes(subjects, &this)?;
                for subject in subjects.iter().filter(|it| it.kind() != TermKind::Literal) {
                    for property in properties.iter().filter(|it| it.kind() == TermKind::Iri) {
                        evaluator.step()?;
                        let triple =
                            |it: &Term| Triple::new(subject.clone(), property.clone(), it.clone());
                        objects.iter().map(triple).for_each(&mut keep);
                    }
                }
            }
        }
    }
    Ok(triples.into_iter().collect())
}

/// Adds what follows from domains, ranges, subproperties and subclasses.
fn entail(graph: &mut Overlay, control: &Control) -> Result<(), Stop> {
    let typed = graph.intern(&Term::iri(rdf::TYPE));
    let [domain, range, subproperty, subclass] = ["domain", "range", "subPropertyOf", "subClassOf"]
        .map(|name| graph.intern(&Term::iri(&format!("{}{name}", rdfs::NAMESPACE))));
    loop {
        let mut found = Vec::new();
        let mut add = |triple| found.extend((!graph.has(triple)).then_some(triple));
        for (property, above) in graph.pairs(subproperty) {
            control.check()?;
            if graph.kind(above) == TermKind::Iri {
                graph.pairs(property).for_each(|(subject, object)| add([subject, above, object]));
            }
        }
        for (axiom, end) in [(domain, 0), (range, 1)] {
            for (property, class) in graph.pairs(axiom) {
                control.check()?;
                let nodes = graph.pairs(property).map(|pair| <[_; 2]>::from(pair)[end]);
                let nodes = nodes.filter(|&node| graph.kind(node) != TermKind::Literal);
                nodes.for_each(|node| add([node, typed, class]));
            }
        }
        for order in [subproperty, subclass] {
            for lower in sorted(graph.pairs(order).map(|pair| pair.0).collect()) {
                control.check()?;
                let members = if order == subclass { graph.subjects(typed, lower) } else { &[] };
                for upper in Walk::Repeat(Walk::Forward(order).into()).ends(&[lower], graph) {
                    add([lower, order, upper]);
                    members.iter().for_each(|&member| add([member, typed, upper]));
                }
            }
        }
        if found.is_empty() {
            return Ok(());
        }
        // In order, each goes to the end of its lists.
        found.par_sort_unstable();
        for triple in found {
            graph.set(triple, true);
        }
    }
}
