//! Changes to a graph, in a form that a person can review.
//!
//! A [`Patch`] removes and adds [`Quad`]s. It is stored as
//! [RDF Patch](https://afs.github.io/rdf-delta/rdf-patch.html), and exported as SPARQL Update.
//!
//! ```
//! use rdfq_core::patch::Patch;
//! use rdfq_core::{Graph, Term};
//!
//! let graph = Graph::from_turtle(r#"<urn:ada> <urn:city> "Lodnon" ."#)?;
//! let patch = Patch::parse(
//!     "fixes.rdfp",
//!     "D <urn:ada> <urn:city> \"Lodnon\" .\nA <urn:ada> <urn:city> \"London\" .",
//! )?;
//! let mended = patch.apply(&graph)?;
//! assert_eq!(mended.triples().next().unwrap().object(), &Term::string("London"));
//! assert!(patch.apply(&mended).is_err());
//! # Ok::<_, rdfq_core::Error>(())
//! ```

mod apply;
mod copy;
mod rdf_patch;
mod update;

use crate::{Graph, Term, Triple};
use std::collections::BTreeMap;
use std::fmt;

/// A triple in the default graph or in a named one. It prints as N-Quads, without the full stop.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Quad {
    triple: Triple,
    graph: Option<Term>,
}

impl Quad {
    /// `graph` is `None` for the default graph.
    pub fn new(triple: Triple, graph: Option<Term>) -> Self {
        Self { triple, graph }
    }

    /// The statement.
    pub fn triple(&self) -> &Triple {
        &self.triple
    }

    /// The named graph, if any.
    pub fn graph(&self) -> Option<&Term> {
        self.graph.as_ref()
    }
}

impl fmt::Display for Quad {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.triple.fmt(f)?;
        self.graph.iter().try_for_each(|graph| write!(f, " {graph}"))
    }
}

/// Quads to remove and quads to add, kept together by entity and property.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Patch {
    changes: BTreeMap<(Term, Term), Change>,
}

/// What happens to one property of one entity. It is applied whole or not at all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Change {
    notes: Vec<String>,
    removed: Vec<Quad>,
    added: Vec<Quad>,
}

impl Patch {
    /// A patch that changes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether it changes nothing.
    pub fn is_empty(&self) -> bool {
        self.removed().chain(self.added()).next().is_none()
    }

    /// The quads to remove, by entity and property.
    pub fn removed(&self) -> impl Iterator<Item = &Quad> {
        self.changes.values().flat_map(|change| &change.removed)
    }

    /// The quads to add, by entity and property.
    pub fn added(&self) -> impl Iterator<Item = &Quad> {
        self.changes.values().flat_map(|change| &change.added)
    }

    /// Has the patch remove `quad`. This undoes an earlier [`add`](Self::add) of it.
    pub fn remove(&mut self, quad: Quad) {
        let Change { removed, added, .. } = self.change(&quad.triple);
        record(quad, removed, added);
    }

    /// Has the patch add `quad`. This undoes an earlier [`remove`](Self::remove) of it.
    pub fn add(&mut self, quad: Quad) {
        let Change { removed, added, .. } = self.change(&quad.triple);
        record(quad, added, removed);
    }

    /// Puts `new` in the place of `old` in each named graph that has it. A value that replaces none
    /// goes to the graph that says most about the entity. `notes` are written as comments.
    #[doc(hidden)]
    pub fn replace(
        &mut self,
        graph: &Graph,
        [entity, property]: [&Term; 2],
        [old, new]: [Option<&Term>; 2],
        notes: Vec<String>,
    ) {
        let triple = |value: &Term| Triple::new(entity.clone(), property.clone(), value.clone());
        let names = match old {
            Some(old) => graphs_of(graph, &triple(old)),
            None => vec![home_of(graph, entity)],
        };
        for name in names {
            old.into_iter().for_each(|old| self.remove(Quad::new(triple(old), name.clone())));
            new.into_iter().for_each(|new| self.add(Quad::new(triple(new), name.clone())));
        }
        self.change(&triple(entity)).notes.extend(notes);
    }

    fn change(&mut self, triple: &Triple) -> &mut Change {
        self.changes.entry((triple.subject().clone(), triple.property().clone())).or_default()
    }
}

fn record(quad: Quad, list: &mut Vec<Quad>, opposite: &mut Vec<Quad>) {
    if let Ok(position) = opposite.binary_search(&quad) {
        opposite.remove(position);
    } else if let Err(position) = list.binary_search(&quad) {
        list.insert(position, quad);
    }
}

/// The graphs that state `triple`, with `None` for the default one.
fn graphs_of(graph: &Graph, triple: &Triple) -> Vec<Option<Term>> {
    let store = graph.store();
    let ids = [triple.subject(), triple.property(), triple.object()].map(|term| store.id(term));
    match ids {
        [Some(s), Some(p), Some(o)] if graph.contains(triple) => graphs_of_ids(graph, [s, p, o]),
        _ => Vec::new(),
    }
}

fn graphs_of_ids(graph: &Graph, triple: [crate::graph::TermId; 3]) -> Vec<Option<Term>> {
    let mut names: Vec<_> =
        graph.store().origins_of(triple).map(|origin| origin.graph.clone()).collect();
    names.sort_unstable();
    names.dedup();
    if names.is_empty() { vec![None] } else { names }
}

fn home_of(graph: &Graph, entity: &Term) -> Option<Term> {
    let store = graph.store();
    let entity = store.id(entity)?;
    let mut counts = BTreeMap::<Option<Term>, usize>::new();
    for &property in store.properties_of(entity) {
        for name in graphs_of_ids(graph, [entity, property, store.objects(entity, property)[0]]) {
            *counts.entry(name).or_default() += 1;
        }
    }
    counts.into_iter().max_by_key(|&(_, count)| count)?.0
}
