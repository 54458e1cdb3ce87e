//! The facts of one property, from either end.

use crate::Node;
use rdfq_core::internal::{Edges, PropertyIndex};
use std::fmt;

/// A property and its facts.
#[derive(Clone, Copy)]
pub struct Property<'a>(pub(crate) &'a PropertyIndex);

/// Distinct pairs of a key and a value, in order.
#[derive(Clone, Copy)]
pub struct Links<'a>(&'a Edges);

impl<'a> Property<'a> {
    /// The property itself.
    pub fn node(self) -> Node {
        self.0.id()
    }

    /// From each entity to its values.
    pub fn by_subject(self) -> Links<'a> {
        Links(self.0.by_subject())
    }

    /// From each value to the entities that have it.
    pub fn by_object(self) -> Links<'a> {
        Links(self.0.by_object())
    }
}

impl<'a> Links<'a> {
    /// The key of each pair, so with repeats.
    pub fn keys(self) -> &'a [Node] {
        self.0.keys()
    }

    /// The value of each pair.
    pub fn values(self) -> &'a [Node] {
        self.0.values()
    }

    /// The values of one key.
    pub fn get(self, key: Node) -> &'a [Node] {
        self.0.get(key)
    }

    /// Each key with each of its values.
    pub fn pairs(self) -> impl Iterator<Item = (Node, Node)> + 'a {
        self.0.pairs()
    }

    /// Each distinct key with all its values.
    pub fn groups(self) -> impl Iterator<Item = (Node, &'a [Node])> + 'a {
        self.0.groups()
    }
}

impl fmt::Debug for Property<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Property").field(&self.node()).finish()
    }
}

impl fmt::Debug for Links<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.pairs()).finish()
    }
}
