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

mod anchors;
mod apply;
mod copy;
mod fit;
mod pairs;
mod rdf_patch;
mod update;

use crate::{Term, Triple};
use anchors::Anchor;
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
///
/// One that rdfq made also describes each row and blank node in it, and so finds them again in
/// data that has changed, or is refused.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Patch {
    changes: BTreeMap<(Term, Term), Change>,
    anchors: BTreeMap<Term, Anchor>,
    /// The new name of each term that must change everywhere or nowhere.
    renames: BTreeMap<Term, Term>,
}

/// What happens to one property of one entity. It is applied whole or not at all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Change {
    notes: Vec<String>,
    removed: Vec<Quad>,
    added: Vec<Quad>,
    line: Line,
}

/// The file and line of a change that was read. Two changes are equal wherever they stand.
#[derive(Clone, Debug, Default, Eq)]
struct Line(Option<String>);

impl PartialEq for Line {
    fn eq(&self, _: &Self) -> bool {
        true
    }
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

    /// Writes `notes` as comments above the changes to the entity and property of `triple`.
    #[doc(hidden)]
    pub fn annotate(&mut self, triple: &Triple, notes: &[String]) {
        let known = &mut self.change(triple).notes;
        notes.iter().for_each(|note| known.extend((!known.contains(note)).then(|| note.clone())));
    }

    /// Says that the patch takes `old` out of every triple, and so must not be applied in part.
    #[doc(hidden)]
    pub fn declare_rename(&mut self, old: Term, new: Term) {
        self.renames.insert(old, new);
    }

    fn change(&mut self, triple: &Triple) -> &mut Change {
        self.changes.entry((triple.subject().clone(), triple.property().clone())).or_default()
    }
}

impl Change {
    fn is_empty(&self) -> bool {
        self.removed.is_empty() && self.added.is_empty()
    }
}

fn record(quad: Quad, list: &mut Vec<Quad>, opposite: &mut Vec<Quad>) {
    if let Ok(position) = opposite.binary_search(&quad) {
        opposite.remove(position);
    } else if let Err(position) = list.binary_search(&quad) {
        list.insert(position, quad);
    }
}
