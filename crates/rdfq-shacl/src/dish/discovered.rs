//! What discovery found: ranked, worded and written as shapes.

use super::document::Document;
use super::json::Body;
use super::layout::{NAMESPACE, lay_out};
use super::miner::Miner;
use super::outline::Placed;
use super::records;
use crate::model::{Constraint, sh};
use crate::probe::ConstraintId;
use crate::words::{Words, names_with};
use crate::{Shapes, ValidationResult};
use rdfq_core::internal::{Provenance, count, percent, thousands, write_document};
use rdfq_core::{Error, Graph, Incomplete, Term, path::Path};
use rustc_hash::FxHashMap;
use std::io::{self, Write};

const PAIRS: [&str; 4] = ["lessThan", "lessThanOrEquals", "equals", "disjoint"];
/// These only describe the values that happen to be there.
const DESCRIPTIONS: [&str; 9] = [
    "minInclusive",
    "maxInclusive",
    "minLength",
    "maxLength",
    "nodeKind",
    "datatype",
    "languageIn",
    "or",
    "not",
];

/// One constraint that the data follows.
#[derive(Clone, Debug)]
pub struct DiscoveredConstraint {
    pub(super) target: Term,
    pub(super) shape: Term,
    /// The node shape that has the target.
    pub(super) root: Term,
    pub(super) path: Option<Path>,
    text: String,
    support: usize,
    exceptions: usize,
    pub(super) score: f64,
    parameter: &'static str,
    /// The other property of a comparison.
    operand: Option<Term>,
}

impl DiscoveredConstraint {
    /// The class whose instances it is about, or the property whose subjects or objects it is about.
    pub fn target(&self) -> &Term {
        &self.target
    }

    /// The shape that has it.
    pub fn shape(&self) -> &Term {
        &self.shape
    }

    /// The constraint as a sentence, the same that its validation results give.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// How many entities it really tests.
    pub fn support(&self) -> usize {
        self.support
    }

    /// How many of those break it.
    pub fn exception_count(&self) -> usize {
        self.exceptions
    }

    /// The share of its support that follows it.
    pub fn confidence(&self) -> f64 {
        1.0 - self.exceptions as f64 / self.support as f64
    }

    /// How interesting it is, from 0 to 1.
    pub fn score(&self) -> f64 {
        self.score
    }

    /// Whether it says more than the type, the range or the length of a value.
    #[doc(hidden)]
    pub fn is_telling(&self) -> bool {
        !DESCRIPTIONS.contains(&self.parameter)
    }

    /// The local name of its parameter, such as `maxCount`.
    #[doc(hidden)]
    pub fn parameter_name(&self) -> &str {
        self.parameter
    }

    /// The properties that it tests, or else its target.
    #[doc(hidden)]
    pub fn properties(&self) -> impl Iterator<Item = &Term> {
        self.path
            .as_ref()
            .map_or(vec![&self.target], Path::properties)
            .into_iter()
            .chain(&self.operand)
    }

    fn summary(&self) -> String {
        let (support, confidence) = (thousands(self.support), percent(self.confidence()));
        format!("{} (support {support}, confidence {confidence})", self.text)
    }
}

/// The shapes that a [`Discovery`](super::Discovery) found.
#[derive(Clone, Debug)]
pub struct Discovered {
    shapes: Shapes,
    pub(super) document: Document,
    pub(super) constraints: Vec<DiscoveredConstraint>,
    positions: FxHashMap<ConstraintId, usize>,
    pub(super) tolerance: f64,
    pub(super) min_support: usize,
    pub(super) incomplete: Option<Incomplete>,
}

/// What tells a constraint from others of its shape that have the same parameter.
pub(super) fn mark<'a>(shapes: &'a Shapes, constraint: &'a Constraint) -> Option<&'a Term> {
    match constraint {
        Constraint::Closed(_) | Constraint::In(_) => None,
        _ => constraint
            .shapes()
            .first()
            .map(|&at| &shapes.shapes[at].id)
            .or(constraint.terms().first()),
    }
}

impl Discovered {
    pub(super) fn new(
        miner: &Miner<'_>,
        ranked: Vec<(f64, Placed)>,
        incomplete: Option<Incomplete>,
    ) -> Result<Self, Error> {
        let (scores, placed): (Vec<_>, Vec<_>) = ranked.into_iter().unzip();
        let (document, roots) = lay_out(miner, &placed);
        let mut shapes = roots.clone();
        for (shape, statements) in &document.0 {
            statements
                .iter()
                .filter_map(|it| it.constraint)
                .for_each(|at| shapes[at] = Some(shape.clone()));
        }
        let constraint = |(at, (target, found)): (usize, &Placed)| DiscoveredConstraint {
            target: miner.data.graph.term(miner.targets.all[*target].term).to_term(),
            shape: shapes[at].clone().expect("it was laid out"),
            root: roots[at].clone().expect("it was laid out"),
            path: None,
            text: String::new(),
            support: found.support,
            exceptions: found.exceptions,
            score: scores[at],
            parameter: found.parameter,
            operand: found
                .argument
                .terms()
                .first()
                .filter(|_| PAIRS.contains(&found.parameter))
                .map(|&it| it.clone()),
        };
        let constraints = placed.iter().enumerate().map(constraint).collect();
        let thresholds = (miner.tolerance, miner.min_support);
        Self::assemble(miner.data.graph.graph(), document, constraints, thresholds, incomplete)
    }

    /// Reads the document as shapes, and words each constraint that has no sentence yet.
    pub(super) fn assemble(
        graph: &Graph,
        document: Document,
        mut constraints: Vec<DiscoveredConstraint>,
        (tolerance, min_support): (f64, usize),
        incomplete: Option<Incomplete>,
    ) -> Result<Self, Error> {
        let mut statements = Vec::new();
        let part =
            records::added_to(&document, &constraints).triples(|at, _, parameter, argument| {
                statements.push((at, parameter.clone(), argument));
            });
        let own =
            [("shape", NAMESPACE), records::PREFIX].map(|(a, b)| (a.to_owned(), b.to_owned()));
        let names = names_with(graph.store().provenance().prefixes.iter().chain(&own));
        let provenance = Provenance { prefixes: names.prefixes().into(), ..Provenance::default() };
        let shapes = Shapes::from_graph(&Graph::assemble(vec![part], provenance))?;
        let words = Words::new(graph, &shapes);
        let by_id: FxHashMap<_, _> = shapes.shapes.iter().map(|it| &it.id).zip(0..).collect();
        let mut positions = FxHashMap::default();
        for (at, parameter, argument) in statements {
            let found = &mut constraints[at];
            let (position, root): (usize, usize) = (by_id[&found.shape], by_id[&found.root]);
            let shape = &shapes.shapes[position];
            let is_stated = |it: &Constraint| {
                sh(it.parameter()) == parameter && mark(&shapes, it).is_none_or(|m| *m == argument)
            };
            let constraint = shape.constraints.iter().position(is_stated).expect("it was written");
            positions.insert(ConstraintId { shape: position, constraint }, at);
            if found.text.is_empty() {
                found.text =
                    words.sentence(&shapes.shapes[root], shape, &shape.constraints[constraint]);
                found.path.clone_from(&shape.path);
            }
        }
        Ok(Self { shapes, document, constraints, positions, tolerance, min_support, incomplete })
    }

    /// The shapes, ready for a [`Validator`](crate::Validator).
    pub fn shapes(&self) -> &Shapes {
        &self.shapes
    }

    /// Their constraints, best first.
    pub fn constraints(&self) -> &[DiscoveredConstraint] {
        &self.constraints
    }

    /// The constraint behind a result of validating against these very shapes.
    pub fn constraint_of(&self, result: &ValidationResult) -> Option<&DiscoveredConstraint> {
        self.constraint_at(result.constraint_id()).filter(|found| found.shape() == result.shape())
    }

    #[doc(hidden)]
    pub fn constraint_at(&self, id: ConstraintId) -> Option<&DiscoveredConstraint> {
        self.positions.get(&id).map(|&position| &self.constraints[position])
    }

    /// Why not every target was mined, if so.
    pub fn incomplete(&self) -> Option<&Incomplete> {
        self.incomplete.as_ref()
    }

    fn heading(&self) -> String {
        let total = count(self.constraints.len(), "constraint", "constraints");
        let (tolerance, support) = (self.tolerance, self.min_support);
        let cut = self.incomplete().map(|why| format!(" Incomplete: {why}.")).unwrap_or_default();
        format!("{total}, at tolerance {tolerance} and minimum support {support}.{cut}")
    }

    /// Writes the shapes as Turtle, with each constraint's sentence and figures in a comment.
    pub fn write_turtle(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "# {}\n", self.heading())?;
        let names = names_with(&self.shapes.graph.store().provenance().prefixes);
        records::added_to(&self.document, &self.constraints)
            .write_turtle(out, &names, |at| self.constraints[at].summary())
    }

    /// Writes a line for each constraint.
    pub fn write_text(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "{}", self.heading())?;
        self.constraints.iter().try_for_each(|found| writeln!(out, "  {}", found.summary()))
    }

    /// Writes the constraints as one JSON document.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        write_document(out, self.body(), self.incomplete())
    }

    pub(super) fn body(&self) -> Body<'_> {
        let (tolerance, min_support) = (self.tolerance, self.min_support);
        Body { tolerance, min_support, shapes: &self.constraints }
    }
}
