//! Running shapes over a graph.

use crate::doubts::{Note, Remedy, doubts};
use crate::infer::Inference;
use crate::model::Constraint;
use crate::plan::{Plan, sorted};
use crate::words::Words;
use crate::{Report, Shapes, ValidationResult};
use rayon::prelude::*;
use rdfq_core::internal::{Origin, Part, Provenance, Stop, TermId};
use rdfq_core::{Control, Error, Graph, Term, TermKind, Triple, overlay::Overlay};
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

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
    pub(crate) ontology: Option<Graph>,
    pub(crate) control: Control,
    inference: Inference,
    is_per_graph: bool,
    pub(crate) chosen_shape: Option<Term>,
    hint: Option<fn(Remedy) -> &'static str>,
}

impl Validator {
    /// A validator with no ontology, no time limit, and no inference but what `sh:entailment` asks for.
    pub fn new(shapes: &Shapes) -> Self {
        Self {
            shapes: shapes.clone(),
            ontology: None,
            control: Control::new(),
            inference: Inference::default(),
            is_per_graph: false,
            chosen_shape: None,
            hint: None,
        }
    }

    /// Reads the ontology's triples, subclass axioms above all, as if the data had them.
    #[must_use]
    pub fn with_ontology(self, ontology: &Graph) -> Self {
        Self { ontology: Some(ontology.clone()), ..self }
    }

    /// First adds what follows from the domains, ranges, subproperties and subclasses in the data
    /// and the ontology.
    #[must_use]
    pub fn with_rdfs(self, rdfs: bool) -> Self {
        Self { inference: Inference { rdfs, ..self.inference }, ..self }
    }

    /// First runs the shapes' [rules](https://www.w3.org/TR/shacl-af/#rules), until they add
    /// nothing. Without it, data to which a rule applies is not known to conform.
    #[must_use]
    pub fn with_rules(self, rules: bool) -> Self {
        Self { inference: Inference { rules, ..self.inference }, ..self }
    }

    /// Checks the default graph and each named graph apart, each with the ontology. The default is
    /// to check their union, which is also what a change is checked against.
    #[must_use]
    pub fn with_per_graph(self, is_per_graph: bool) -> Self {
        Self { is_per_graph, ..self }
    }

    /// Checks against this shape alone. [`run_on`](Self::run_on) then holds its entities to it,
    /// whatever it targets. If it is not among the shapes, a run is an error.
    #[must_use]
    pub fn with_shape(self, shape: &Term) -> Self {
        Self { chosen_shape: Some(shape.clone()), ..self }
    }

    /// What the caller calls each remedy, to be named in the warnings that it would settle.
    #[doc(hidden)]
    #[must_use]
    pub fn with_hints(self, hint: fn(Remedy) -> &'static str) -> Self {
        Self { hint: Some(hint), ..self }
    }

    #[doc(hidden)]
    pub fn shapes(&self) -> &Shapes {
        &self.shapes
    }

    /// Its ontology and its inference, for the whole of a graph and other shapes.
    #[doc(hidden)]
    #[must_use]
    pub fn for_shapes(&self, shapes: &Shapes) -> Self {
        Self { shapes: shapes.clone(), is_per_graph: false, chosen_shape: None, ..self.clone() }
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
        keeping(|sink| self.survey(graph, Some(entities), sink))
    }

    /// Checks the whole graph, and gives each result to `sink` instead of keeping it. If the sink
    /// breaks, the run ends and the report is incomplete.
    pub fn stream(
        &self,
        graph: &Graph,
        mut sink: impl FnMut(ValidationResult) -> ControlFlow<()>,
    ) -> Result<Report, Error> {
        self.survey(graph, None, &mut sink)
    }

    fn survey(
        &self,
        graph: &Graph,
        entities: Option<&[Term]>,
        sink: Sink<'_>,
    ) -> Result<Report, Error> {
        let mut report = self.start(graph);
        let (mut unchecked, mut whole) = (entities.unwrap_or_default().to_vec(), None);
        let parts =
            if self.is_per_graph { named_graphs(graph) } else { vec![(None, graph.clone())] };
        for (name, part) in &parts {
            let mut plan = self.plan(Overlay::new(part));
            let sink = &mut |result| sink(ValidationResult { graph: name.clone(), ..result });
            let flow = match entities {
                None => {
                    let constraints = self.shapes.shapes.iter().flat_map(|it| &it.constraints);
                    plan.data.index_datatypes(constraints.filter_map(
                        |constraint| match constraint {
                            Constraint::Datatype(datatype) => Some(datatype.text()),
                            _ => None,
                        },
                    ));
                    plan.index_long_paths();
                    self.check(&plan, |shape| plan.focus_nodes(shape), &mut report, sink)?
                }
                Some(entities) if self.chosen_shape.is_some() => {
                    let is_here = |it: &&Term| parts.len() == 1 || part.store().id(it).is_some();
                    let here = entities.iter().filter(is_here).map(|it| plan.data.graph.intern(it));
                    let nodes = sorted(here.collect());
                    unchecked.retain(|entity| part.store().id(entity).is_none());
                    self.check(&plan, |_| nodes.clone(), &mut report, sink)?
                }
                Some(entities) => {
                    let id = |entity: &Term| plan.data.graph.id(entity);
                    let is_target =
                        |id| (0..plan.bound.len()).any(|shape| plan.is_focus(shape, id));
                    unchecked.retain(|entity| !id(entity).is_some_and(is_target));
                    let known = sorted(entities.iter().filter_map(id).collect());
                    let focus =
                        |at| known.iter().copied().filter(|&it| plan.is_focus(at, it)).collect();
                    self.check(&plan, focus, &mut report, sink)?
                }
            };
            if flow.is_break() {
                return Ok(report);
            }
            whole = (parts.len() == 1).then_some(plan);
        }
        if entities.is_none() {
            let plan = whole.unwrap_or_else(|| self.plan(Overlay::new(graph)));
            report.warnings.extend(doubts(&plan, &report).iter().map(|note| self.told(note)));
        }
        report.warnings.extend(unchecked.iter().map(|entity| match self.chosen_shape {
            Some(_) => format!("{entity} is not in the data"),
            None => format!("no shape targets {entity}, so it was not checked"),
        }));
        Ok(report)
    }

    pub(crate) fn told(&self, note: &Note) -> String {
        match self.hint.zip(note.remedy) {
            Some((hint, remedy)) => format!("{}; see {}", note.text, hint(remedy)),
            None => note.text.clone(),
        }
    }

    /// A report of nothing yet but what the shapes themselves lack.
    pub(crate) fn start(&self, graph: &Graph) -> Report {
        let mut report = Report::new(Arc::new(Words::new(graph, &self.shapes)));
        self.shapes.gaps.iter().for_each(|gap| report.miss(self.told(gap)));
        report.warnings.extend_from_slice(&self.shapes.warnings()[self.shapes.gaps.len()..]);
        report
    }

    pub(crate) fn inference(&self) -> Inference {
        let (chosen, needed) = (self.inference, self.shapes.entailment);
        Inference { rdfs: chosen.rdfs || needed.rdfs, rules: chosen.rules || needed.rules }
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
        self.inference().plan(&self.shapes, graph, &self.control)
    }
}

/// The triples that the validator lays over a graph: its ontology, and all that it infers.
pub fn inferred(validator: &Validator, graph: &Graph) -> Result<Vec<Triple>, Stop> {
    let plan = validator.plan(Overlay::new(graph));
    let failure = plan.failures.first().map(|(_, cause)| Stop::Budget(cause.clone()));
    plan.halt.or(failure).map_or_else(|| Ok(plan.data.graph.added().collect()), Err)
}

/// The default graph if it has triples, then each named graph.
fn named_graphs(graph: &Graph) -> Vec<(Option<Term>, Graph)> {
    let store = graph.store();
    if store.provenance().origins.iter().all(|origin| origin.graph.is_none()) || graph.is_empty() {
        return vec![(None, graph.clone())];
    }
    let mut parts = BTreeMap::<_, Part>::new();
    for triple in store.triples() {
        for origin in store.origins_of(triple) {
            parts.entry(origin.graph.clone()).or_default().insert(triple.map(|id| store.term(id)));
        }
    }
    let assembled = |(name, part): (Option<Term>, Part)| {
        let origins = vec![Origin { graph: name.clone(), ..Origin::default() }];
        (name, Graph::assemble(vec![part], Provenance { origins, ..Provenance::default() }))
    };
    parts.into_par_iter().map(assembled).collect()
}

pub(crate) type Sink<'a> = &'a mut dyn FnMut(ValidationResult) -> ControlFlow<()>;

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
