//! Algorithm 1: the communities around an anchor.

use super::Community;
use super::memo::Memo;
use super::values::{Shares, Values};
use rdfq_core::internal::{PropertyIndex, TermId};
use rdfq_core::{Graph, Term};
use std::convert::Infallible;
use std::sync::Arc;

/// The anchor, the link, and whether it leads from the members to the anchor.
pub(super) type Key = (TermId, TermId, bool);

/// The entities that share a link with an anchor and have the property.
pub(super) struct Group {
    pub key: Key,
    pub members: Vec<TermId>,
    pub shares: Shares,
    pub coherence: f64,
}

impl Group {
    pub fn describe(&self, anchor: &Term, graph: &Graph) -> Community {
        let term = |id| graph.store().term(id).to_term();
        Community {
            anchor: anchor.clone(),
            link: term(self.key.1),
            is_incoming: self.key.2,
            size: self.members.len(),
            coherence: self.coherence,
            membership: None,
            weight: 0.0,
        }
    }
}

pub(super) struct Communities {
    graph: Graph,
    property: TermId,
    pub values: Values,
    groups: Memo<TermId, Vec<Group>>,
}

impl Communities {
    pub fn new(graph: &Graph, property: &PropertyIndex) -> Self {
        let values = Values::new(graph, property);
        Self { graph: graph.clone(), property: property.id(), values, groups: Memo::default() }
    }

    /// Every entity that has the property.
    pub fn everyone(&self) -> Vec<TermId> {
        let index = self.graph.store().property(self.property);
        index.iter().flat_map(|it| it.by_subject().groups()).map(|(entity, _)| entity).collect()
    }

    pub fn around(&self, anchor: TermId) -> Arc<Vec<Group>> {
        let group = |link: &PropertyIndex, is_incoming| {
            let neighbours =
                if is_incoming { link.by_object() } else { link.by_subject() }.get(anchor);
            let members: Vec<_> =
                neighbours.iter().copied().filter(|&it| self.values.has_any(it)).collect();
            let shares = Some(self.values.shares(&members)).filter(|shares| !shares.is_empty())?;
            let coherence = self.values.coherence(&shares);
            Some(Group { key: (anchor, link.id(), is_incoming), members, shares, coherence })
        };
        let links = self.graph.store().properties().iter();
        let groups =
            links.flat_map(|link| [true, false].map(|is_incoming| group(link, is_incoming)));
        let Ok(groups) =
            self.groups.get(anchor, || Ok::<_, Infallible>(groups.flatten().collect()));
        groups
    }
}
