//! Running a plan: each shape on its focus nodes, in batches, noting what is left undone.

use crate::doubts::{Note, Remedy};
use crate::evaluate::Evaluator;
use crate::model::sh;
use crate::narrator::Narrator;
use crate::plan::{Plan, sorted};
use crate::shapes::name_of;
use crate::validator::Sink;
use crate::words::Words;
use crate::{Report, ValidationResult, Validator};
use rayon::prelude::*;
use rdfq_core::internal::{Stop, TermId, count};
use rdfq_core::{Error, Incomplete};
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

const NODES_PER_TASK: usize = 512;
/// A sink gets its results after each batch.
const NODES_PER_BATCH: usize = 64 * NODES_PER_TASK;

impl Validator {
    /// The shapes to start from.
    fn roots(&self, plan: &Plan) -> Result<Vec<usize>, Error> {
        let shapes = &self.shapes.shapes;
        let Some(chosen) = &self.chosen_shape else {
            return Ok((0..shapes.len())
                .filter(|&at| !plan.bound[at].targets.is_empty())
                .collect());
        };
        let position = shapes.iter().position(|shape| shape.id == *chosen);
        let cause = "the shapes do not declare or use it as a shape";
        Ok(vec![position.ok_or_else(|| Error::invalid_input(chosen.to_string(), cause))?])
    }

    /// Notes what the shapes ask of this graph that was not done.
    fn note_gaps(&self, plan: &Plan, report: &mut Report) {
        let (shapes, graph) = (&self.shapes.shapes, &plan.data.graph);
        for (shape, cause) in &plan.failures {
            report.unfinished.insert(*shape);
            report.miss(format!("in {}, {cause}", name_of(shapes, *shape, &report.words.syntax)));
        }
        if !self.inference().rules {
            let mut by_shape = BTreeMap::<_, usize>::new();
            self.shapes.rules.iter().for_each(|rule| *by_shape.entry(rule.shape).or_default() += 1);
            by_shape.retain(|&shape, _| !plan.focus_nodes(shape).is_empty());
            if !by_shape.is_empty() {
                let rules = count(by_shape.values().sum::<usize>(), "rule", "rules");
                let text = format!("{rules} with focus nodes did not run");
                report.miss(self.told(&Note { text, remedy: Some(Remedy::Rules) }));
            }
        }
        let declared =
            graph.id(&sh("shape")).into_iter().flat_map(|property| graph.pairs(property));
        for shape in sorted(declared.map(|(_, shape)| shape).collect()) {
            let shape = graph.term(shape).to_term();
            if shapes.iter().all(|known| known.id != shape) {
                report.miss(format!("the data's sh:shape names {shape}, which is no known shape"));
            }
        }
    }

    /// Adds to the report. It breaks if the run must end.
    pub(crate) fn check(
        &self,
        plan: &Plan,
        focus_nodes: impl Fn(usize) -> Vec<TermId>,
        report: &mut Report,
        sink: Sink<'_>,
    ) -> Result<ControlFlow<()>, Error> {
        let (shapes, roots, words) = (&self.shapes.shapes, self.roots(plan)?, report.words.clone());
        let end = |report: &mut Report, reason: Incomplete| {
            report.incomplete = Some(reason);
            Ok(ControlFlow::Break(()))
        };
        if let Some(stop) = plan.halt.clone() {
            return end(report, stop.into_incomplete()?);
        }
        self.note_gaps(plan, report);
        // What a fixpoint settles must be kept, or each task would find it again.
        let mut remembering = Evaluator::new(plan, &self.control);
        for root in roots {
            self.control.report("validating", root as u64, Some(shapes.len() as u64));
            let nodes = focus_nodes(root);
            match report.checked.binary_search_by_key(&root, |&(shape, _)| shape) {
                Ok(at) => report.checked[at].1 += nodes.len(),
                Err(at) => report.checked.insert(at, (root, nodes.len())),
            }
            report.unfinished.extend(shapes[root].is_partial.then_some(root));
            'shape: for batch in nodes.chunks(NODES_PER_BATCH) {
                let tasks = if shapes[root].reaches_cycle {
                    vec![task(&mut remembering, &words, root, batch)]
                } else {
                    let run =
                        |nodes| task(&mut Evaluator::new(plan, &self.control), &words, root, nodes);
                    batch.par_chunks(NODES_PER_TASK).map(run).collect()
                };
                for (results, outcome) in tasks {
                    for result in results {
                        report.worst = report.worst.max(Some(result.level()));
                        if sink(result).is_break() {
                            return end(report, Incomplete::new("it was stopped early"));
                        }
                    }
                    let Err(stop) = outcome else { continue };
                    report.unfinished.insert(root);
                    let Stop::Budget(cause) = stop else {
                        return end(report, stop.into_incomplete()?);
                    };
                    report.miss(format!(
                        "{} was not finished: {cause}",
                        words.exact(&shapes[root].id)
                    ));
                    break 'shape;
                }
            }
        }
        self.control.report("validating", shapes.len() as u64, Some(shapes.len() as u64));
        Ok(ControlFlow::Continue(()))
    }
}

/// The results for some focus nodes, and then why the work stopped, if it did.
fn task(
    evaluator: &mut Evaluator<'_>,
    words: &Arc<Words>,
    root: usize,
    nodes: &[TermId],
) -> (Vec<ValidationResult>, Result<(), Stop>) {
    let (mut narrator, mut failures, mut results) =
        (Narrator::new(words, root), Vec::new(), Vec::new());
    let outcome = nodes.iter().try_for_each(|&node| {
        evaluator.failures((root, node), &mut failures)?;
        for failure in failures.drain(..) {
            results.push(narrator.result(evaluator, failure, 0)?);
        }
        Ok(())
    });
    (results, outcome)
}
