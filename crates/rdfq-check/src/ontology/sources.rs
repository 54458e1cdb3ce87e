//! The graphs that state axioms, read as one.

use super::common;
use crate::{Context, Node};
use rdfq_core::internal::rdf;
use rdfq_core::{Graph, Term, TermKind};
use rustc_hash::FxHashSet;

/// A term of any source. An IRI has one name, in the first source that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name {
    source: u8,
    node: Node,
}

impl From<Node> for Name {
    fn from(node: Node) -> Self {
        Self { source: 0, node }
    }
}

impl Name {
    /// The term in the data, if the data has it.
    pub fn node(self) -> Option<Node> {
        (self.source == 0).then_some(self.node)
    }
}

/// The data, the given ontology, and last what the common vocabularies state.
#[derive(Debug)]
pub struct Sources(Vec<Context>);

impl Sources {
    pub(super) fn new(data: &Graph, given: Option<&Graph>) -> Self {
        let mut sources: Vec<_> = [data].into_iter().chain(given).map(Context::new).collect();
        let is_used = |namespace: &str| sources.iter().any(|it| it.iris_in(namespace).len() > 0);
        sources.push(Context::new(&common::axioms(is_used)));
        Self(sources)
    }

    pub fn data(&self) -> &Context {
        &self.0[0]
    }

    pub fn named(&self, iri: &str) -> Option<Name> {
        let mut sources = self.0.iter().zip(0..);
        sources.find_map(|(it, source)| Some(Name { source, node: it.store().iri_id(iri)? }))
    }

    pub fn text(&self, name: Name) -> &str {
        self.home(name).text(name.node)
    }

    pub fn term(&self, name: Name) -> Term {
        self.home(name).term(name.node)
    }

    pub fn is_iri(&self, name: Name) -> bool {
        self.home(name).kind(name.node) == TermKind::Iri
    }

    /// A class or property as a sentence calls it.
    pub fn called(&self, name: Name) -> String {
        let [short, at_home] =
            [self.data(), self.home(name)].map(|it| it.prefixed(self.text(name)));
        let prefixed = if at_home.len() < short.len() { at_home } else { short };
        let is_number = prefixed.bytes().rev().take_while(u8::is_ascii_digit).count() >= 4;
        if is_number || prefixed.starts_with('<') {
            self.home(name).name(name.node)
        } else {
            prefixed
        }
    }

    /// The subjects and values of a property.
    pub fn pairs(&self, property: &str) -> Vec<(Name, Name)> {
        let mut pairs = Vec::new();
        for (context, source) in self.0.iter().zip(0..) {
            let stated = context.property_named(property).into_iter();
            let stated = stated.flat_map(|it| it.by_subject().pairs());
            pairs.extend(stated.map(|(a, b)| (self.name(source, a), self.name(source, b))));
        }
        pairs
    }

    pub fn values(&self, subject: Name, property: &str) -> Vec<Name> {
        self.ends(subject, property, true)
    }

    pub fn subjects(&self, property: &str, value: Name) -> Vec<Name> {
        self.ends(value, property, false)
    }

    /// What is stated to be in this very class.
    pub fn instances(&self, class: &str) -> Vec<Name> {
        self.named(class).map_or_else(Vec::new, |class| self.subjects(rdf::TYPE, class))
    }

    pub fn is_instance(&self, name: Name, class: &str) -> bool {
        self.values(name, rdf::TYPE).into_iter().any(|it| self.text(it) == class)
    }

    /// The items of each list that is a value of `property`.
    pub fn items(&self, subject: Name, property: &str) -> Vec<Name> {
        self.values(subject, property).into_iter().flat_map(|list| self.list(list)).collect()
    }

    pub fn list(&self, head: Name) -> Vec<Name> {
        let mut seen = FxHashSet::default();
        let cells =
            std::iter::successors(Some(head), |&it| self.values(it, rdf::REST).first().copied());
        cells.take_while(|&it| seen.insert(it)).flat_map(|it| self.values(it, rdf::FIRST)).collect()
    }

    /// Whether a common vocabulary states this of `subject`, whoever else does.
    pub(super) fn is_common(&self, subject: Name, property: &str, value: Name) -> bool {
        let common = &self.0[self.0.len() - 1];
        let node = |name| common.store().iri_id(self.text(name));
        let stated = || {
            let values = common.property_named(property)?.by_subject().get(node(subject)?);
            Some(values.contains(&node(value)?))
        };
        stated() == Some(true)
    }

    fn home(&self, name: Name) -> &Context {
        &self.0[usize::from(name.source)]
    }

    fn name(&self, source: u8, node: Node) -> Name {
        let own = Name { source, node };
        if source > 0 && self.is_iri(own) { self.named(self.text(own)).unwrap_or(own) } else { own }
    }

    fn ends(&self, start: Name, property: &str, is_forward: bool) -> Vec<Name> {
        let mut ends = Vec::new();
        for (context, source) in self.0.iter().zip(0..).skip(start.source.into()) {
            let Some(property) = context.property_named(property) else { continue };
            // A blank node's label means nothing in another graph.
            let node = match source == start.source {
                true => Some(start.node),
                false => context.store().iri_id(self.text(start)).filter(|_| self.is_iri(start)),
            };
            let links = if is_forward { property.by_subject() } else { property.by_object() };
            let found = node.into_iter().flat_map(|node| links.get(node));
            ends.extend(found.map(|&end| self.name(source, end)));
        }
        ends.sort_unstable();
        ends.dedup();
        ends
    }
}
