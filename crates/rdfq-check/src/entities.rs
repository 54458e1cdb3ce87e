//! Sets of entities.

use crate::Node;
use rdfq_core::{Graph, Term};
use roaring::RoaringBitmap;

/// A compressed set of one [`Context`](crate::Context)'s nodes, which can also name them.
#[derive(Clone, Debug)]
pub struct Entities {
    graph: Graph,
    nodes: RoaringBitmap,
}

impl Entities {
    #[doc(hidden)]
    pub fn new(graph: &Graph, nodes: impl IntoIterator<Item = Node>) -> Self {
        Self { graph: graph.clone(), nodes: nodes.into_iter().map(|node| node.0).collect() }
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.nodes.len() as usize
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// Whether `node` is among them.
    pub fn contains(&self, node: Node) -> bool {
        self.nodes.contains(node.0)
    }

    /// The nodes, in order.
    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        self.nodes.iter().map(Node)
    }

    /// Their terms.
    pub fn terms(&self) -> impl Iterator<Item = Term> {
        self.nodes().map(|node| self.graph.store().term(node).to_term())
    }
}
