//! One set of shapes from those of each part of the data, and from any that were given.

use super::document::{Document, Object, Statement};
use super::records::PART;
use super::{Discovered, DiscoveredConstraint};
use crate::Shapes;
use crate::model::{Constraint, sh};
use crate::words::{Words, names_with};
use rdfq_check::internal::is_common;
use rdfq_core::internal::{Part, Provenance};
use rdfq_core::{Error, Graph, Term, TermKind};
use rustc_hash::{FxHashMap, FxHashSet};

impl Discovered {
    /// What was found in each part of `graph`, with its mark, less the constraints that `given` has
    /// and those that name a term which `is_barred`. There must be at least one part.
    #[doc(hidden)]
    pub fn joined(
        graph: &Graph,
        given: Option<&Shapes>,
        parts: &[(Self, Option<Term>)],
        is_barred: impl Fn(&Term) -> bool,
    ) -> Result<Self, Error> {
        let known = given.map(|it| sentences(graph, it)).unwrap_or_default();
        let mut kept = Vec::new();
        for (part, (found, _)) in parts.iter().enumerate() {
            for statement in found.document.0.iter().flat_map(|(_, statements)| statements) {
                let Some(at) = statement.constraint else { continue };
                let constraint = &found.constraints[at];
                let path = constraint.path.iter().flat_map(|path| path.properties());
                let mut terms = path.chain(statement.object.terms()).chain([&constraint.target]);
                if !terms.any(&is_barred) && !known.contains(constraint.text()) {
                    kept.push((part, at, constraint));
                }
            }
        }
        let first = &parts[0].0;
        if given.is_none() && parts.len() == 1 && kept.len() == first.constraints.len() {
            return Ok(first.clone());
        }
        kept.sort_by(|a, b| b.2.score.total_cmp(&a.2.score).then((a.0, a.1).cmp(&(b.0, b.1))));
        let mut taken: FxHashSet<_> = given.map(Shapes::iris).into_iter().flatten().collect();
        let mut names = FxHashMap::<(usize, &Term), Term>::default();
        for (part, (found, _)) in parts.iter().enumerate() {
            names.extend(
                found
                    .document
                    .0
                    .iter()
                    .map(|(shape, _)| ((part, shape), free_name(shape, &mut taken))),
            );
        }
        let positions: FxHashMap<_, _> =
            kept.iter().map(|&(part, at, _)| (part, at)).zip(0..).collect();
        let targets: FxHashMap<_, _> =
            kept.iter().map(|&(part, _, it)| ((part, &it.root), &it.target)).collect();
        let shapes: FxHashSet<_> = kept.iter().map(|&(part, _, it)| (part, &it.shape)).collect();
        let mut document = Document::new();
        for (part, (found, mark)) in parts.iter().enumerate() {
            let statement = |it: &Statement| match (&it.object, it.constraint) {
                (_, Some(at)) => {
                    Some(Statement { constraint: Some(*positions.get(&(part, at))?), ..it.clone() })
                }
                (Object::Term(shape), None) if it.property == sh("property") => {
                    shapes.contains(&(part, shape)).then(|| Statement {
                        object: Object::Term(names[&(part, shape)].clone()),
                        ..it.clone()
                    })
                }
                _ => Some(it.clone()),
            };
            for (shape, statements) in &found.document.0 {
                let target = targets.get(&(part, shape));
                if target.is_some() || shapes.contains(&(part, shape)) {
                    let mark =
                        mark.clone().filter(|_| target.is_some_and(|it| is_common(it.text())));
                    let mark = mark.map(|it| Statement {
                        property: Term::iri(PART),
                        object: Object::Term(it),
                        constraint: None,
                    });
                    let statements = statements.iter().filter_map(statement).chain(mark);
                    document.0.push((names[&(part, shape)].clone(), statements.collect()));
                }
            }
        }
        let renamed = |&(part, _, it): &(usize, usize, &DiscoveredConstraint)| {
            let mut renamed = it.clone();
            [renamed.shape, renamed.root] =
                [&it.shape, &it.root].map(|it| names[&(part, it)].clone());
            renamed
        };
        let incomplete = parts.iter().find_map(|(found, _)| found.incomplete.clone());
        let thresholds = (first.tolerance, first.min_support);
        Self::assemble(graph, document, kept.iter().map(renamed).collect(), thresholds, incomplete)
    }
}

fn free_name(shape: &Term, taken: &mut FxHashSet<Term>) -> Term {
    let numbered = (2..).map(|number| Term::iri(&format!("{}--{number}", shape.text())));
    let mut names = [shape.clone()].into_iter().chain(numbered);
    names.find(|name| taken.insert(name.clone())).expect("numbers do not run out")
}

/// The sentence of each constraint of each shape that has targets, and of its property shapes.
fn sentences(graph: &Graph, shapes: &Shapes) -> FxHashSet<String> {
    let (words, mut sentences) = (Words::new(graph, shapes), FxHashSet::default());
    for root in shapes.shapes.iter().filter(|shape| !shape.targets.is_empty()) {
        let nested = root.constraints.iter().filter_map(|it| match *it {
            Constraint::Property(at) => Some(&shapes.shapes[at]),
            _ => None,
        });
        for shape in nested.chain([root]) {
            sentences.extend(shape.constraints.iter().map(|it| words.sentence(root, shape, it)));
        }
    }
    sentences
}

impl Shapes {
    /// These shapes and the `discovered` ones, which share no IRI with them.
    #[doc(hidden)]
    pub fn beside(&self, discovered: &Discovered) -> Self {
        let (mut part, graphs) = (Part::default(), [&self.graph, &discovered.shapes().graph]);
        for (graph, scope) in graphs.into_iter().zip(["given", "found"]) {
            for triple in graph.triples() {
                let terms = triple.terms().map(|term| match term.kind() {
                    TermKind::Blank => Term::blank(&format!("{scope}-{}", term.text())),
                    _ => term.clone(),
                });
                part.insert(terms.each_ref().map(Term::as_ref));
            }
        }
        let names =
            names_with(graphs.iter().flat_map(|graph| &graph.store().provenance().prefixes));
        let provenance = Provenance { prefixes: names.prefixes().into(), ..Provenance::default() };
        Self::from_graph_skipping_invalid(&Graph::assemble(vec![part], provenance))
    }
}
