//! What discovery found: ranked, worded and written as shapes.

use super::targets::Entities;
use super::{Found, Miner};
use crate::model::{Constraint, sh};
use crate::probe::ConstraintId;
use crate::words::{Words, names_with};
use crate::{Shapes, ValidationResult};
use rdfq_core::internal::{
    Part, Provenance, count, local_name, percent, rdf, thousands, write_document, xsd,
};
use rdfq_core::{Error, Graph, Incomplete, Term, Triple};
use rustc_hash::FxHashMap;
use serde_json::json;
use std::io::{self, Write};

const NAMESPACE: &str = "urn:rdfq:shape:";

/// One constraint that the data follows.
#[derive(Clone, Debug)]
pub struct DiscoveredConstraint {
    target: Term,
    property: Term,
    text: String,
    support: usize,
    exceptions: usize,
    score: f64,
    /// The triple that states it.
    statement: Triple,
}

impl DiscoveredConstraint {
    /// The class whose instances it is about, or the property whose subjects it is about.
    pub fn target(&self) -> &Term {
        &self.target
    }

    /// The property shape that has it.
    pub fn shape(&self) -> &Term {
        self.statement.subject()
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
    pub fn exceptions(&self) -> usize {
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
    /// Their triples, in the order in which people read them.
    triples: Vec<Triple>,
    constraints: Vec<DiscoveredConstraint>,
    positions: FxHashMap<ConstraintId, usize>,
    tolerance: f64,
    min_support: usize,
    incomplete: Option<Incomplete>,
}

/// The value of the parameter that states a constraint.
pub(super) fn argument(constraint: &Constraint) -> Term {
    match constraint {
        Constraint::MinCount(n) | Constraint::MaxCount(n) => {
            Term::typed(&n.to_string(), xsd::INTEGER)
        }
        Constraint::NodeKind(kind) => sh(kind),
        Constraint::Datatype(datatype) => datatype.clone(),
        Constraint::UniqueLang => Term::typed("true", xsd::BOOLEAN),
        other => other.terms()[0].clone(),
    }
}

/// Coverage, times peculiarity: the mean inverse frequency of the path, operator and constant.
fn scores(found: &[(usize, Found)], data: &crate::plan::Data) -> Vec<f64> {
    let terms = |found: &Found| {
        let property = data.graph.term(found.property).to_term();
        [property, sh(found.constraint.parameter()), argument(&found.constraint)]
    };
    let mut uses = FxHashMap::<_, f64>::default();
    found
        .iter()
        .flat_map(|(_, found)| terms(found))
        .for_each(|term| *uses.entry(term).or_default() += 1.0);
    let total = found.len() as f64;
    let widest = found.iter().map(|(_, found)| found.support).max().unwrap_or(1) as f64;
    let score = |(_, found): &(usize, Found)| {
        let rarity = terms(found).map(|term| (total / uses[&term]).ln_1p() / total.ln_1p());
        let coverage = ((found.support - found.exceptions) as f64).ln_1p() / widest.ln_1p();
        coverage * rarity.iter().sum::<f64>() / 3.0
    };
    found.iter().map(score).collect()
}

/// Gives each thing an IRI made of its local name, with a number where two share one.
#[derive(Default)]
struct Namer(FxHashMap<String, Vec<(bool, Term)>>);

impl Namer {
    /// The IRI, and whether it is new.
    fn name(&mut self, start: &str, is_class: bool, term: &Term) -> (Term, bool) {
        let plain = local_name(term.text()).replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let iri = format!("{start}{plain}");
        let (owners, owner) = (self.0.entry(iri.clone()).or_default(), (is_class, term.clone()));
        let known = owners.iter().position(|other| *other == owner);
        let number = known.unwrap_or(owners.len());
        owners.extend(known.is_none().then_some(owner));
        (
            Term::iri(&if number == 0 { iri } else { format!("{iri}--{}", number + 1) }),
            known.is_none(),
        )
    }
}

impl Discovered {
    pub(super) fn new(
        miner: &Miner<'_>,
        targets: &[Entities],
        found: Vec<(usize, Found)>,
        top: Option<usize>,
        incomplete: Option<Incomplete>,
    ) -> Result<Self, Error> {
        let (graph, term) = (miner.data.graph.graph(), |id| miner.data.graph.term(id).to_term());
        let mut ranked: Vec<_> = scores(&found, miner.data).into_iter().zip(found).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.truncate(top.unwrap_or(usize::MAX));
        ranked.sort_by_key(|(_, (at, f))| {
            (targets[*at].term, *at, f.property, f.constraint.parameter())
        });

        let (mut namer, mut triples, mut constraints) = (Namer::default(), Vec::new(), Vec::new());
        let mut roots = Vec::new();
        for (score, (at, found)) in &ranked {
            let (is_class, target, property) =
                (targets[*at].is_class, term(targets[*at].term), term(found.property));
            let mut add =
                |s: &Term, p, o: &Term| triples.push(Triple::new(s.clone(), p, o.clone()));
            let start = if is_class { NAMESPACE.into() } else { format!("{NAMESPACE}with--") };
            let (root, is_new) = namer.name(&start, is_class, &target);
            if is_new {
                add(&root, Term::iri(rdf::TYPE), &sh("NodeShape"));
                add(&root, sh(if is_class { "targetClass" } else { "targetSubjectsOf" }), &target);
            }
            let (shape, is_new) = namer.name(&format!("{}-", root.text()), false, &property);
            if is_new {
                add(&root, sh("property"), &shape);
                add(&shape, Term::iri(rdf::TYPE), &sh("PropertyShape"));
                add(&shape, sh("path"), &property);
            }
            let statement =
                Triple::new(shape, sh(found.constraint.parameter()), argument(&found.constraint));
            triples.push(statement.clone());
            let (support, exceptions, score, text) =
                (found.support, found.exceptions, *score, String::new());
            constraints.push(DiscoveredConstraint {
                target,
                property,
                text,
                support,
                exceptions,
                score,
                statement,
            });
            roots.push(root);
        }

        let shapes = Shapes::from_graph(&with_prefixes_of(graph, &triples))?;
        let words = Words::new(graph, &shapes);
        let by_id: FxHashMap<_, _> = shapes.shapes.iter().map(|shape| &shape.id).zip(0..).collect();
        let mut ids = FxHashMap::default();
        for (shape, at) in shapes.shapes.iter().zip(0..).filter(|(shape, _)| shape.path.is_some()) {
            for (constraint, stated) in shape.constraints.iter().enumerate() {
                let statement =
                    Triple::new(shape.id.clone(), sh(stated.parameter()), argument(stated));
                ids.insert(statement, ConstraintId { shape: at, constraint });
            }
        }
        for (found, root) in constraints.iter_mut().zip(&roots) {
            let (id, root): (_, usize) = (ids[&found.statement], by_id[root]);
            let shape = &shapes.shapes[id.shape];
            found.text =
                words.sentence(&shapes.shapes[root], shape, &shape.constraints[id.constraint]);
        }
        constraints.sort_by(|a, b| b.score.total_cmp(&a.score));
        let positions = constraints.iter().map(|found| ids[&found.statement]).zip(0..).collect();
        let Miner { tolerance, min_support, .. } = *miner;
        Ok(Self { shapes, triples, constraints, positions, tolerance, min_support, incomplete })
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
        let mut comments: FxHashMap<_, _> =
            self.constraints.iter().map(|found| (&found.statement, found.summary())).collect();
        let statements =
            self.triples.iter().map(|triple| (triple.clone(), comments.remove(triple)));
        crate::turtle::write(
            out,
            &names_with(&self.shapes.graph.store().provenance().prefixes),
            statements,
        )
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
                "path": names.json_property(&found.property),
                "shape": found.shape().to_string(),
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

fn with_prefixes_of(data: &Graph, triples: &[Triple]) -> Graph {
    let mut part = Part::default();
    for triple in triples {
        part.insert([triple.subject(), triple.property(), triple.object()].map(Term::as_ref));
    }
    let own = ("shape".to_owned(), NAMESPACE.to_owned());
    let names = names_with(data.store().provenance().prefixes.iter().chain([&own]));
    Graph::assemble(
        vec![part],
        Provenance { prefixes: names.prefixes().into(), ..Provenance::default() },
    )
}
