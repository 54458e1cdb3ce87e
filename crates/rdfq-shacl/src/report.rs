//! What a validation found.

use crate::evaluate::{Evaluator, Failure};
use crate::model::{Constraint, SH, Shape};
use crate::probe::ConstraintId;
use crate::words::{Words, preferred};
use rdfq_core::internal::{Stop, count};
use rdfq_core::{Incomplete, Term, Verdict, path::Path};
use rustc_hash::FxHashMap;
use std::fmt;
use std::sync::Arc;

/// How many levels of nested shapes a message explains.
const DEEPEST_REASON: usize = 2;

/// How serious a result is. A severity that SHACL does not define counts as a violation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// `sh:Info`
    Info,
    /// `sh:Warning`
    Warning,
    /// `sh:Violation`
    Violation,
}

/// What all results of one constraint share.
pub(crate) struct Cause {
    pub words: Arc<Words>,
    pub root: usize,
    pub id: ConstraintId,
    component: Term,
    sentence: String,
}

/// One [validation result](https://www.w3.org/TR/shacl/#results-validation-result). It prints as
/// its entity and its message.
#[derive(Clone)]
pub struct ValidationResult {
    pub(crate) cause: Arc<Cause>,
    entity: Term,
    own_path: Option<Path>,
    value: Option<Term>,
    /// What was found, in our words or those of a query.
    pub(crate) finding: String,
}

impl ValidationResult {
    /// The focus node.
    pub fn entity(&self) -> &Term {
        &self.entity
    }

    /// The path from the entity to the values at fault.
    pub fn path(&self) -> Option<&Path> {
        self.own_path.as_ref().or(self.source().path.as_ref())
    }

    /// The value at fault, if a single one is.
    pub fn value(&self) -> Option<&Term> {
        self.value.as_ref()
    }

    /// The IRI of the constraint component, such as `sh:MaxCountConstraintComponent`.
    pub fn component(&self) -> &Term {
        &self.cause.component
    }

    /// The shape that has the constraint.
    pub fn shape(&self) -> &Term {
        &self.source().id
    }

    /// The IRI of the shape's severity.
    pub fn severity(&self) -> &Term {
        &self.source().severity
    }

    /// The severity, for comparing.
    pub fn level(&self) -> Severity {
        match self.severity().text().strip_prefix(SH) {
            Some("Info") => Severity::Info,
            Some("Warning") => Severity::Warning,
            _ => Severity::Violation,
        }
    }

    /// The shape's own message, or else what was found and what was expected.
    pub fn message(&self) -> &str {
        preferred(self.own_messages()).map_or(&self.finding, Term::text)
    }

    /// The constraint as a sentence, which all its results share.
    pub fn constraint(&self) -> &str {
        &self.cause.sentence
    }

    #[doc(hidden)]
    pub fn constraint_id(&self) -> ConstraintId {
        self.cause.id
    }

    pub(crate) fn source(&self) -> &Shape {
        &self.cause.words.shapes.shapes[self.cause.id.shape]
    }

    pub(crate) fn stated(&self) -> &Constraint {
        &self.source().constraints[self.cause.id.constraint]
    }

    /// A query's message is a template, and is already filled in as the finding.
    pub(crate) fn own_messages(&self) -> &[Term] {
        match self.stated() {
            Constraint::Sparql(check) if !check.messages.is_empty() => &[],
            _ => &self.source().messages,
        }
    }
}

impl fmt::Display for ValidationResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = self.message().replace(char::is_control, " ");
        write!(f, "{}: {message}", self.cause.words.exact(&self.entity))
    }
}

impl fmt::Debug for ValidationResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} ({}, {})", self.shape(), self.component())
    }
}

/// Turns failures into results.
pub(crate) struct Narrator {
    words: Arc<Words>,
    causes: FxHashMap<(usize, ConstraintId), Arc<Cause>>,
}

impl Narrator {
    pub fn new(words: &Arc<Words>) -> Self {
        Self { words: words.clone(), causes: FxHashMap::default() }
    }

    pub fn result(
        &mut self,
        evaluator: &mut Evaluator<'_>,
        root: usize,
        failure: Failure,
    ) -> Result<ValidationResult, Stop> {
        let (words, id) = (&self.words, ConstraintId::of(&failure));
        let cause = self.causes.entry((root, id)).or_insert_with(|| {
            let shape = &words.shapes.shapes[id.shape];
            let constraint = &shape.constraints[id.constraint];
            let sentence = words.sentence(&words.shapes.shapes[root], shape, constraint);
            Arc::new(Cause {
                words: words.clone(),
                root,
                id,
                component: constraint.component(),
                sentence,
            })
        });
        Ok(ValidationResult {
            cause: cause.clone(),
            finding: explain(words, evaluator, &failure, 0)?,
            entity: evaluator.plan.data.graph.term(failure.claim.1).to_term(),
            own_path: failure.breach.property.map(Path::from),
            value: failure.breach.value,
        })
    }
}

fn explain(
    words: &Words,
    evaluator: &mut Evaluator<'_>,
    Failure { claim, constraint: at, breach }: &Failure,
    depth: usize,
) -> Result<String, Stop> {
    use Constraint as C;
    let (plan, shape) = (evaluator.plan, &words.shapes.shapes[claim.0]);
    let (graph, constraint) = (&plan.data.graph, &shape.constraints[*at]);
    if let Some(message) = &breach.message {
        return Ok(message.clone());
    }
    let path = breach.property.clone().map(Path::from).or(shape.path.clone());
    let path = path.map(|path| words.path(&path));
    let value = breach.value.as_ref().map(|value| match constraint {
        C::Datatype(_) if value.text().len() < 80 => words.exact(value),
        _ => words.label(value),
    });
    let subject = match (path, value) {
        (Some(path), Some(value)) => format!("{path} {value}"),
        (Some(path), None) => path,
        (None, _) => "it".into(),
    };
    let listed = |ids: &[_]| {
        let terms: Vec<_> = ids.iter().take(8).map(|&id| graph.term(id).to_term()).collect();
        if ids.is_empty() { "none".into() } else { words.listed(&terms, ids.len(), "and") }
    };
    let counted = || match &*plan.bound[claim.0].walk.values(claim.1, graph) {
        [] => format!("{subject} has no value"),
        ids => format!("{subject} has {} ({})", count(ids.len(), "value", "values"), listed(ids)),
    };
    Ok(match constraint {
        C::MinCount(1) => counted(),
        C::MinCount(least) => format!("{}, but needs at least {least}", counted()),
        C::MaxCount(most) => format!("{}, but may have at most {most}", counted()),
        C::Closed(_) => format!("{subject} is not allowed: the shape is closed"),
        C::Equals(_) | C::Before(..) => {
            let others = graph.objects(claim.1, plan.bound[claim.0].operands[*at][0]);
            format!("{} ({})", words.denial(&subject, constraint), listed(others))
        }
        C::Qualified { .. } => {
            let path = shape.path.as_ref().map_or("it".into(), |path| words.path(path));
            format!("{}; expected: {}", counted(), words.clause(&path, constraint, 0))
        }
        C::Not(_) if words.implication(constraint).is_some() => {
            format!("{subject} is an exception; expected: {}", words.clause("it", constraint, 0))
        }
        C::Not(_) => {
            format!("{subject} is forbidden; expected: {}", words.clause("it", constraint, 0))
        }
        _ if constraint.shapes().is_empty() => words.denial(&subject, constraint),
        _ => {
            let verdict = match constraint {
                C::Or(_) => "fits no alternative".into(),
                C::Xone(_) => "must fit exactly one alternative".into(),
                C::Node(other) => {
                    format!("does not conform to {}", words.exact(&words.shapes.shapes[*other].id))
                }
                _ => "does not fit all its shapes".to_owned(),
            };
            let node = breach.value.as_ref().and_then(|value| graph.id(value));
            let Some(node) = node.filter(|_| depth < DEEPEST_REASON) else {
                return Ok(format!("{subject} {verdict}"));
            };
            let mut reasons = Vec::new();
            for (&branch, number) in constraint.shapes().iter().zip(1..) {
                let mut failures = Vec::new();
                evaluator.failures((branch, node), &mut failures)?;
                let reason = failures.first().map(|f| explain(words, evaluator, f, depth + 1));
                let reason = reason.unwrap_or(Ok("it fits".into()))?;
                let is_alone = constraint.shapes().len() == 1;
                reasons.push(if is_alone { reason } else { format!("({number}) {reason}") });
            }
            format!("{subject} {verdict}: {}", reasons.join("; "))
        }
    })
}

/// The outcome of a validation.
#[derive(Clone)]
pub struct Report {
    pub(crate) words: Arc<Words>,
    pub(crate) results: Vec<ValidationResult>,
    /// Of all results, kept or streamed.
    pub(crate) worst: Option<Severity>,
    /// Each shape that has targets, with its number of focus nodes.
    pub(crate) checked: Vec<(usize, usize)>,
    pub(crate) warnings: Vec<String>,
    pub(crate) incomplete: Option<Incomplete>,
}

impl Report {
    /// As in SHACL, a result of any severity means that the data does not conform.
    pub fn verdict(&self) -> Verdict {
        self.verdict_at(Severity::Info)
    }

    /// The verdict if results below this severity do not count.
    pub fn verdict_at(&self, severity: Severity) -> Verdict {
        Verdict::of(self.worst >= Some(severity), self.incomplete())
    }

    /// The results, by shape and then by focus node.
    pub fn results(&self) -> &[ValidationResult] {
        &self.results
    }

    /// Each shape that has targets, with how many focus nodes it was to check.
    pub fn focus_counts(&self) -> impl Iterator<Item = (&Term, usize)> {
        self.checked.iter().map(|&(shape, nodes)| (&self.words.shapes.shapes[shape].id, nodes))
    }

    /// Reasons to doubt that the shapes were meant for this data, such as targets that match nothing.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Why not everything was checked, if so.
    pub fn incomplete(&self) -> Option<&Incomplete> {
        self.incomplete.as_ref()
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut report = f.debug_struct("Report");
        report.field("results", &self.results).field("incomplete", &self.incomplete);
        report.finish_non_exhaustive()
    }
}
