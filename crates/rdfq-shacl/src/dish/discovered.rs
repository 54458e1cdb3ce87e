//! What discovery found: ranked, worded and written as shapes.

use super::document::Document;
use super::layout::{NAMESPACE, lay_out};
use super::miner::Miner;
use super::outline::Placed;
use crate::model::{Constraint, sh};
use crate::probe::ConstraintId;
use crate::words::{Words, names_with};
use crate::{Shapes, ValidationResult};
use rdfq_core::internal::{Provenance, count, percent, thousands, write_document};
use rdfq_core::{Error, Graph, Incomplete, Term, path::Path};
use rustc_hash::FxHashMap;
use serde_json::json;
use std::io::{self, Write};

/// One constraint that the data follows.
#[derive(Clone, Debug)]
pub struct DiscoveredConstraint {
    target: Term,
    shape: Term,
    path: Option<Path>,
    text: String,
    support: usize,
    exceptions: usize,
    score: f64,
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

    fn summary(&self) -> String {
        let (support, confidence) = (thousands(self.support), percent(self.confidence()));
        format!("{} (support {support}, confidence {confidence})", self.text)
    }
}

/// The shapes that a [`Discovery`](super::Discovery) found.
#[derive(Clone, Debug)]
pub struct Discovered {
    shapes: Shapes,
    document: Document,
    constraints: Vec<DiscoveredConstraint>,
    positions: FxHashMap<ConstraintId, usize>,
    tolerance: f64,
    min_support: usize,
    incomplete: Option<Incomplete>,
}

/// What tells a constraint from others of its shape that have the same parameter.
fn mark<'a>(shapes: &'a Shapes, constraint: &'a Constraint) -> Option<&'a Term> {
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
        let graph = miner.data.graph.graph();
        let (scores, placed): (Vec<_>, Vec<_>) = ranked.into_iter().unzip();
        let (document, roots) = lay_out(miner, &placed);
        let mut statements = Vec::new();
        let part = document.triples(|at, shape, parameter, argument| {
            statements.push((at, shape.clone(), parameter.clone(), argument));
        });
        statements.sort_unstable_by_key(|statement| statement.0);
        let own = ("shape".to_owned(), NAMESPACE.to_owned());
        let names = names_with(graph.store().provenance().prefixes.iter().chain([&own]));
        let provenance = Provenance { prefixes: names.prefixes().into(), ..Provenance::default() };
        let shapes = Shapes::from_graph(&Graph::assemble(vec![part], provenance))?;

        let words = Words::new(graph, &shapes);
        let by_id: FxHashMap<_, _> = shapes.shapes.iter().map(|s| Some(&s.id)).zip(0..).collect();
        let (mut constraints, mut positions) = (Vec::new(), FxHashMap::default());
        for (at, id, parameter, argument) in statements {
            let (position, root): (usize, usize) = (by_id[&Some(&id)], by_id[&roots[at].as_ref()]);
            let (shape, (target, found)) = (&shapes.shapes[position], &placed[at]);
            let is_stated = |it: &Constraint| {
                sh(it.parameter()) == parameter && mark(&shapes, it).is_none_or(|m| *m == argument)
            };
            let constraint = shape.constraints.iter().position(is_stated).expect("it was written");
            positions.insert(ConstraintId { shape: position, constraint }, at);
            constraints.push(DiscoveredConstraint {
                target: miner.data.graph.term(miner.targets.all[*target].term).to_term(),
                text: words.sentence(&shapes.shapes[root], shape, &shape.constraints[constraint]),
                shape: id,
                path: shape.path.clone(),
                support: found.support,
                exceptions: found.exceptions,
                score: scores[at],
            });
        }
        let Miner { tolerance, min_support, .. } = *miner;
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
        self.document.write_turtle(out, &names, |at| self.constraints[at].summary())
    }

    /// Writes a line for each constraint.
    pub fn write_text(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "{}", self.heading())?;
        self.constraints.iter().try_for_each(|found| writeln!(out, "  {}", found.summary()))
    }

    /// Writes the constraints as one JSON document.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        let names = names_with([]);
        let shapes = self.constraints.iter().map(|found| {
            json!({
                           "target": names.json_property(&found.target),
                           "path": found.path.as_ref().map(|path| match path.as_property() {
            Some(property) => names.json_property(property),
            None => path.to_string().into(),
            }),
                           "shape": found.shape.to_string(),
                           "text": found.text,
                           "support": found.support,
                           "exceptions": found.exceptions,
                           "confidence": found.confidence(),
                           "score": found.score,
                       })
        });
        let mut body = json!({"tolerance": self.tolerance, "min_support": self.min_support});
        body["shapes"] = shapes.collect();
        write_document(out, body, self.incomplete())
    }
}
