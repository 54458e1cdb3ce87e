//! What a validation found.

use crate::model::{Constraint, SH, Shape};
use crate::probe::ConstraintId;
use crate::words::{Words, preferred};
use rdfq_core::read::Sources;
use rdfq_core::{Error, Graph, Incomplete, Location, Term, Verdict, path::Path};
use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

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
    /// `sh:Debug`, which is below `Info`. The data conforms all the same.
    Debug = -1,
    /// `sh:Trace`, which is below `Debug`.
    Trace = -2,
}

impl Severity {
    pub(crate) fn of(iri: &Term) -> Self {
        match iri.text().strip_prefix(SH) {
            Some("Trace") => Self::Trace,
            Some("Debug") => Self::Debug,
            Some("Info") => Self::Info,
            Some("Warning") => Self::Warning,
            _ => Self::Violation,
        }
    }
}

/// What all results of one constraint share.
pub(crate) struct Cause {
    pub words: Arc<Words>,
    pub root: usize,
    pub id: ConstraintId,
    pub component: Term,
    pub sentence: String,
}

/// One [validation result](https://www.w3.org/TR/shacl/#results-validation-result). It prints as
/// its entity and its message.
#[derive(Clone)]
pub struct ValidationResult {
    pub(crate) cause: Arc<Cause>,
    pub(crate) entity: Term,
    pub(crate) own_path: Option<Path>,
    pub(crate) value: Option<Term>,
    pub(crate) graph: Option<Term>,
    pub(crate) details: Vec<Self>,
    pub(crate) location: Option<Box<Location>>,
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

    /// The IRI of the constraint's severity, which is its shape's unless it has its own.
    pub fn severity(&self) -> &Term {
        self.source().severity_of(self.cause.id.constraint)
    }

    /// The severity, for comparing.
    pub fn level(&self) -> Severity {
        Severity::of(self.severity())
    }

    /// The named graph in which it was found, if [each was checked](crate::Validator::with_per_graph).
    pub fn graph(&self) -> Option<&Term> {
        self.graph.as_ref()
    }

    /// Where its value is written, or else its entity, once the report is [located](Report::locate).
    pub fn location(&self) -> Option<&Location> {
        self.location.as_deref()
    }

    /// Why the value fails the shapes of `sh:node`, `sh:or` and their like: up to ten results for
    /// each shape, two levels deep.
    pub fn details(&self) -> &[Self] {
        &self.details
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

    /// The entity, with its graph if it has one.
    pub(crate) fn place(&self) -> String {
        let (words, entity) = (&self.cause.words, self.cause.words.exact(&self.entity));
        match &self.graph {
            Some(graph) => format!("{entity} in {}", words.exact(graph)),
            None => entity,
        }
    }

    /// A query's message is a template, and is already filled in as the finding.
    pub(crate) fn own_messages(&self) -> &[Term] {
        match self.stated() {
            Constraint::Sparql(check) if !check.messages.is_empty() => &[],
            _ => self.source().messages_of(self.cause.id.constraint),
        }
    }
}

impl fmt::Display for ValidationResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = self.message().replace(char::is_control, " ");
        write!(f, "{}: {message}", self.place())
    }
}

impl fmt::Debug for ValidationResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} ({}, {})", self.shape(), self.component())
    }
}

/// The outcome of a validation. It serialises as [`write_json`](Self::write_json) writes it.
#[derive(Clone)]
pub struct Report {
    pub(crate) words: Arc<Words>,
    pub(crate) results: Vec<ValidationResult>,
    /// Of all results, kept or streamed.
    pub(crate) worst: Option<Severity>,
    /// Each shape that has targets, with its number of focus nodes.
    pub(crate) checked: Vec<(usize, usize)>,
    /// Those among them that were not checked in full.
    pub(crate) unfinished: BTreeSet<usize>,
    pub(crate) warnings: Vec<String>,
    pub(crate) incomplete: Option<Incomplete>,
}

impl Report {
    pub(crate) fn new(words: Arc<Words>) -> Self {
        let (results, checked, unfinished, warnings) = Default::default();
        Self { words, results, worst: None, checked, unfinished, warnings, incomplete: None }
    }

    /// Notes something that was not evaluated. The first such is the reason that is given.
    pub(crate) fn miss(&mut self, what: String) {
        self.incomplete.get_or_insert_with(|| Incomplete::new(&what));
        if !self.warnings.contains(&what) {
            self.warnings.push(what);
        }
    }

    /// As in SHACL, even a result of `sh:Info` means that the data does not conform. With none, the
    /// verdict is unknown if any part of the shapes was not evaluated.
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

    /// Gives each result its [`location`](ValidationResult::location), by reading the files of the
    /// validated `graph` once more.
    pub fn locate(&mut self, graph: &Graph, sources: &Sources) -> Result<(), Error> {
        let place = |it: &ValidationResult| {
            let first_step = it.path().and_then(|path| path.properties().first().copied().cloned());
            [Some(it.entity.clone()), first_step, it.value.clone()]
        };
        let locations = sources.locate(graph, &Vec::from_iter(self.results.iter().map(place)))?;
        self.results
            .iter_mut()
            .zip(locations)
            .for_each(|(it, location)| it.location = location.map(Box::new));
        Ok(())
    }

    /// Each shape that has targets, with how many focus nodes it was to check.
    pub fn focus_counts(&self) -> impl Iterator<Item = (&Term, usize)> {
        self.checked.iter().map(|&(shape, nodes)| (&self.words.shapes.shapes[shape].id, nodes))
    }

    /// All that was not evaluated, and reasons to doubt that the shapes were meant for this data,
    /// such as targets that match nothing.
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
