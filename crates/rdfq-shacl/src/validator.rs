//! Running shapes over a graph.

use crate::evaluate::Evaluator;
use crate::model::{Constraint, Target};
use crate::plan::{Plan, sorted};
use crate::report::Narrator;
use crate::words::{Words, abridged};
use crate::{Report, Shapes, ValidationResult};
use rayon::prelude::*;
use rdfq_core::internal::{Stop, TermId, local_name};
use rdfq_core::{Control, Error, Graph, Incomplete, Term, TermKind, overlay::Overlay};
use std::ops::ControlFlow;
use std::sync::Arc;

const NODES_PER_TASK: usize = 512;
/// A sink gets its results after each batch.
const NODES_PER_BATCH: usize = 64 * NODES_PER_TASK;

/// Checks data against [`Shapes`].
///
/// ```
/// use rdfq_core::{Graph, Verdict};
/// use rdfq_shacl::{Shapes, Validator};
///
/// let shapes = "PREFIX sh: <http://www.w3.org/ns/shacl#>
///     <urn:S> sh:targetObjectsOf <urn:age> ; sh:minInclusive 0 .";
/// let validator = Validator::new(&Shapes::from_graph(&Graph::from_turtle(shapes)?)?);
/// let report = validator.run(&Graph::from_turtle("<urn:ada> <urn:age> -1 .")?)?;
/// assert_eq!(report.verdict(), Verdict::Violates);
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Validator {
    pub(crate) shapes: Shapes,
    ontology: Option<Graph>,
    pub(crate) control: Control,
}

impl Validator {
    /// A validator with no ontology and no time limit.
    pub fn new(shapes: &Shapes) -> Self {
        Self { shapes: shapes.clone(), ontology: None, control: Control::new() }
    }

    /// Reads the ontology's triples, subclass axioms above all, as if the data had them.
    #[must_use]
    pub fn with_ontology(self, ontology: &Graph) -> Self {
        Self { ontology: Some(ontology.clone()), ..self }
    }

    /// Progress, cancellation and a time limit.
    #[must_use]
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Checks the whole graph.
    pub fn run(&self, graph: &Graph) -> Result<Report, Error> {
        keeping(|sink| self.stream(graph, sink))
    }

    /// Checks these entities only, each against the shapes that target it.
    pub fn run_on(&self, graph: &Graph, entities: &[Term]) -> Result<Report, Error> {
        let plan = self.plan(Overlay::new(graph));
        let known = sorted(entities.iter().filter_map(|e| plan.data.graph.id(e)).collect());
        let focus = |shape| known.iter().copied().filter(|&n| plan.is_focus(shape, n)).collect();
        let mut report = keeping(|sink| self.check(&plan, focus, sink))?;
        for entity in entities {
            let is_target = |id| (0..plan.bound.len()).any(|shape| plan.is_focus(shape, id));
            if !plan.data.graph.id(entity).is_some_and(is_target) {
                report.warnings.push(format!("no shape targets {entity}, so it was not checked"));
            }
        }
        Ok(report)
    }

    /// Checks the whole graph, and gives each result to `sink` instead of keeping it. If the sink
    /// breaks, the run ends and the report is incomplete.
    pub fn stream(
        &self,
        graph: &Graph,
        sink: impl FnMut(ValidationResult) -> ControlFlow<()>,
    ) -> Result<Report, Error> {
        let mut plan = self.plan(Overlay::new(graph));
        let constraints = self.shapes.shapes.iter().flat_map(|shape| &shape.constraints);
        plan.data.index_datatypes(constraints.filter_map(|constraint| match constraint {
            Constraint::Datatype(datatype) => Some(datatype.text()),
            _ => None,
        }));
        let mut report = self.check(&plan, |shape| plan.focus_nodes(shape), sink)?;
        if report.checked.len()
            == self.shapes.shapes.iter().filter(|s| !s.targets.is_empty()).count()
        {
            report.warnings = idle_shapes(&report);
        }
        Ok(report)
    }

    pub(crate) fn plan(&self, mut graph: Overlay) -> Plan {
        if let Some(ontology) = &self.ontology {
            let store = ontology.store();
            let ids: Vec<_> = (0..store.term_count() as u32)
                .map(|id| store.term(TermId(id)).to_term())
                .map(|term| match term.kind() {
                    TermKind::Blank => {
                        graph.intern(&Term::blank(&format!("ontology.{}", term.text())))
                    }
                    _ => graph.intern(&term),
                })
                .collect();
            for triple in store.triples() {
                graph.set(triple.map(|id| ids[id.index()]), true);
            }
        }
        Plan::new(&self.shapes, graph)
    }

    pub(crate) fn check(
        &self,
        plan: &Plan,
        focus_nodes: impl Fn(usize) -> Vec<TermId>,
        mut sink: impl FnMut(ValidationResult) -> ControlFlow<()>,
    ) -> Result<Report, Error> {
        let words = Arc::new(Words::new(plan.data.graph.graph(), &self.shapes));
        let (results, checked, warnings) = Default::default();
        let mut report = Report {
            words: words.clone(),
            results,
            worst: None,
            checked,
            warnings,
            incomplete: None,
        };
        let shapes = &self.shapes.shapes;
        // What a fixpoint settles must be kept, or each task would find it again.
        let mut remembering = Evaluator::new(plan, &self.control);
        for (root, shape) in shapes.iter().enumerate().filter(|(_, s)| !s.targets.is_empty()) {
            self.control.report("validating", root as u64, Some(shapes.len() as u64));
            let nodes = focus_nodes(root);
            report.checked.push((root, nodes.len()));
            'shape: for batch in nodes.chunks(NODES_PER_BATCH) {
                let tasks = if shape.reaches_cycle {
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
                            report.incomplete = Some(Incomplete::new("it was stopped early"));
                            return Ok(report);
                        }
                    }
                    match outcome {
                        Ok(skipped) => {
                            report.incomplete = report.incomplete.or(skipped.map(Incomplete::new));
                        }
                        Err(Stop::Budget(cause)) => {
                            let reason =
                                format!("{} was not finished: {cause}", words.exact(&shape.id));
                            report.incomplete = report.incomplete.or(Some(Incomplete::new(reason)));
                            break 'shape;
                        }
                        Err(stop) => {
                            return Ok(Report {
                                incomplete: Some(stop.into_incomplete()?),
                                ..report
                            });
                        }
                    }
                }
            }
        }
        self.control.report("validating", shapes.len() as u64, Some(shapes.len() as u64));
        Ok(report)
    }
}

/// The results for some focus nodes, and then why a constraint was skipped or the work stopped.
fn task(
    evaluator: &mut Evaluator<'_>,
    words: &Arc<Words>,
    root: usize,
    nodes: &[TermId],
) -> (Vec<ValidationResult>, Result<Option<&'static str>, Stop>) {
    let (mut narrator, mut failures, mut results) = (Narrator::new(words), Vec::new(), Vec::new());
    let outcome = nodes.iter().try_for_each(|&node| {
        evaluator.failures((root, node), &mut failures)?;
        for failure in failures.drain(..) {
            results.push(narrator.result(evaluator, root, failure)?);
        }
        Ok(())
    });
    (results, outcome.map(|()| evaluator.skipped))
}

type Sink<'a> = &'a mut dyn FnMut(ValidationResult) -> ControlFlow<()>;

/// Runs with a sink that keeps every result.
pub(crate) fn keeping(
    run: impl FnOnce(Sink<'_>) -> Result<Report, Error>,
) -> Result<Report, Error> {
    let mut results = Vec::new();
    let report = run(&mut |result| {
        results.push(result);
        ControlFlow::Continue(())
    })?;
    Ok(Report { results, ..report })
}

/// Warns of shapes that match nothing, since a wrong prefix would otherwise read as "conforms".
fn idle_shapes(report: &Report) -> Vec<String> {
    let (words, store) = (&report.words, report.words.graph.store());
    let idle = report.checked.iter().filter(|&&(_, nodes)| nodes == 0);
    let idle: Vec<_> = idle.map(|&(shape, _)| &words.shapes.shapes[shape]).collect();
    let listed = abridged(idle.iter().map(|shape| words.exact(&shape.id)), idle.len(), "and");
    match (idle.len(), report.checked.len()) {
        (_, 0) => return vec!["nothing was checked: no shape has a target".into()],
        (0, _) => return Vec::new(),
        (some, all) if some < all => {
            return vec![format!("no focus node for {some} of {all} shapes: {listed}")];
        }
        _ => {}
    }
    let types = store.property_named(rdfq_core::internal::rdf::TYPE).into_iter();
    let classes = types.flat_map(|index| index.by_object().groups().map(|(class, _)| class));
    let used = classes.chain(store.properties().iter().map(|index| index.id()));
    let used: rustc_hash::FxHashMap<_, _> =
        used.map(|id| (local_name(store.term(id).text()), store.term(id))).collect();
    let hint = idle.iter().flat_map(|shape| &shape.targets).find_map(|target| {
        let (Target::Node(t) | Target::Class(t) | Target::SubjectsOf(t) | Target::ObjectsOf(t)) =
            target;
        Some(format!("; the shapes say {t} where the data has {}", used.get(local_name(t.text()))?))
    });
    vec![format!("nothing was checked: no focus node for {listed}{}", hint.unwrap_or_default())]
}
