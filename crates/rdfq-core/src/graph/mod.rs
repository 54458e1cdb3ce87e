//! The immutable graph: [`Graph`] speaks in terms, and the [`Store`] under it in ids.

mod assembly;
mod dictionary;
mod division;
mod edges;
mod extents;
mod fingerprints;
mod key_sort;
mod provenance;
mod signatures;
mod store;

pub use assembly::Part;
pub use dictionary::{Interner, TermId};
pub use edges::{Edges, PropertyIndex};
pub use extents::{Extent, Extents};
pub use provenance::{Column, File, Origin, Provenance, Table};
pub use signatures::Signature;
pub use store::Store;

use crate::Finding;
use crate::term::{Term, Triple};
use std::fmt;
use std::sync::Arc;

/// An immutable set of triples. Cheap to clone, and to share between threads.
///
/// Everything that it yields comes in an order that depends on the triples alone, not on the order
/// in which they were read.
///
/// ```
/// use rdfq_core::{Graph, Term, Triple};
///
/// let knows = Triple::new(Term::iri("urn:ada"), Term::iri("urn:knows"), Term::iri("urn:mary"));
/// let graph: Graph = [knows.clone(), knows.clone()].into_iter().collect();
/// assert_eq!(graph.len(), 1);
/// assert!(graph.contains(&knows));
/// ```
#[derive(Clone)]
pub struct Graph(Arc<Store>);

impl Graph {
    /// The number of distinct triples.
    pub fn len(&self) -> usize {
        self.0.properties().iter().map(|property| property.by_subject().len()).sum()
    }

    /// Whether there are no triples.
    pub fn is_empty(&self) -> bool {
        self.0.properties().is_empty()
    }

    /// Whether the graph has this triple.
    pub fn contains(&self, triple: &Triple) -> bool {
        self.0.ids_of(triple).is_some()
    }

    /// Every triple, by property, then subject, then object.
    pub fn triples(&self) -> impl Iterator<Item = Triple> + '_ {
        self.0.triples().map(|ids| self.0.triple(ids))
    }

    /// The properties in use.
    pub fn properties(&self) -> impl Iterator<Item = Term> + '_ {
        self.0.properties().iter().map(|property| self.0.term(property.id()).to_term())
    }

    /// The values that `subject` has for `property`.
    pub fn objects<'a>(
        &'a self,
        subject: &Term,
        property: &Term,
    ) -> impl Iterator<Item = Term> + use<'a> {
        self.object_ids(subject, property).iter().map(|&id| self.0.term(id).to_term())
    }

    /// What was wrong with the input but did not stop the load: skipped statements, invalid IRIs
    /// and the like. Each names its place, and they come in the order of the input.
    pub fn load_findings(&self) -> &[Finding] {
        &self.0.provenance().findings
    }

    /// What the reader decided that a person may want to check, such as passing over a table's
    /// title. These are no faults of the data.
    pub fn load_notes(&self) -> &[String] {
        &self.0.provenance().notes
    }

    fn object_ids(&self, subject: &Term, property: &Term) -> &[TermId] {
        match (self.0.id(subject), self.0.id(property)) {
            (Some(subject), Some(property)) => self.0.objects(subject, property),
            _ => &[],
        }
    }

    #[doc(hidden)]
    pub fn store(&self) -> &Store {
        &self.0
    }

    /// Merges what several workers have read.
    #[doc(hidden)]
    pub fn assemble(parts: Vec<Part>, provenance: Provenance) -> Self {
        Self::assemble_with(parts, provenance, |_| Vec::new())
    }

    /// Adds findings that can only be worded once the graph is whole.
    pub(crate) fn assemble_with(
        parts: Vec<Part>,
        provenance: Provenance,
        findings: impl FnOnce(&Store) -> Vec<Finding>,
    ) -> Self {
        // Entering the pool once spares a small graph a hand-over for each parallel step.
        let mut store = rayon::scope(|_| assembly::assemble(parts, provenance));
        let findings = findings(&store);
        store.provenance_mut().findings.extend(findings);
        Self(Arc::new(store))
    }
}

impl FromIterator<Triple> for Graph {
    fn from_iter<I: IntoIterator<Item = Triple>>(triples: I) -> Self {
        let mut part = Part::default();
        for triple in triples {
            part.insert([triple.subject(), triple.property(), triple.object()].map(Term::as_ref));
        }
        Self::assemble(vec![part], Provenance::default())
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Graph").field("triples", &self.len()).finish_non_exhaustive()
    }
}
