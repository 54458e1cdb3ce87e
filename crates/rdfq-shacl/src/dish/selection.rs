//! Which shapes to check on which part of the data.

use super::VERSION_PROPERTY;
use super::records::{PART, Records};
use crate::Shapes;
use crate::model::{Shape, Target};
use rdfq_check::Context;
use rdfq_core::internal::{Part, Provenance, TermId};
use rdfq_core::{Error, Graph, Term};
use rustc_hash::FxHashSet;

#[doc(hidden)]
impl Shapes {
    /// The shapes in which a person has a hand, unless there are none.
    pub fn stated(&self, records: &Records) -> Option<Self> {
        let mut shapes = self.shapes.to_vec();
        for (root, shape) in shapes.iter_mut().enumerate() {
            if !shape.targets.is_empty() && records.cover(self, root) {
                shape.targets.clear();
            }
        }
        let mut stated = self.clone();
        stated.shapes = shapes.into();
        let is_root = |shape: &Shape| !shape.targets.is_empty() || !shape.selectors.is_empty();
        (stated.shapes.iter().any(is_root) || !self.gaps.is_empty()).then_some(stated)
    }

    /// The discovered shapes that are about this part of the data, unless there are none.
    pub fn discovered_in(&self, records: &Records, part: &Context) -> Result<Option<Self>, Error> {
        let is_about = |target: &Target| match target {
            Target::Class(term) | Target::SubjectsOf(term) | Target::ObjectsOf(term) => {
                part.node(term).is_some()
            }
            _ => true,
        };
        let key = Term::iri(PART);
        let roots =
            || self.shapes.iter().enumerate().filter(|(_, shape)| !shape.targets.is_empty());
        let own = roots().filter(|&(root, shape)| {
            shape.targets.iter().any(is_about)
                && records.cover(self, root)
                && self.graph.objects(&shape.id, &key).all(|mark| part.bears(&mark))
        });
        let own: Vec<_> = own.filter_map(|(_, shape)| self.graph.store().id(&shape.id)).collect();
        match own.len() {
            0 => Ok(None),
            all if all == roots().count() => Ok(Some(self.clone())),
            _ => Self::from_graph(&self.reached_from(own)).map(Some),
        }
    }

    /// Every IRI that the shapes graph speaks of.
    pub fn iris(&self) -> Vec<Term> {
        let store = self.graph.store();
        store.ids_starting_with("<").map(|id| store.term(TermId(id)).to_term()).collect()
    }

    /// All that is said of these nodes and of those that they lead to, and the format's version.
    fn reached_from(&self, mut open: Vec<TermId>) -> Graph {
        let (store, mut part, mut seen) =
            (self.graph.store(), Part::default(), FxHashSet::default());
        open.extend(
            store.property_named(VERSION_PROPERTY).iter().flat_map(|it| it.by_subject().keys()),
        );
        while let Some(node) = open.pop() {
            if !seen.insert(node) {
                continue;
            }
            for &property in store.properties_of(node) {
                for &value in store.objects(node, property) {
                    part.insert([node, property, value].map(|id| store.term(id)));
                    open.push(value);
                }
            }
        }
        let prefixes = store.provenance().prefixes.clone();
        Graph::assemble(vec![part], Provenance { prefixes, ..Provenance::default() })
    }
}
