//! Following a path through a graph.
#![allow(missing_docs, reason = "internal")]

use super::Path;
use crate::Term;
use crate::graph::{Store, TermId};
use crate::vocabulary::rdfs;
use rustc_hash::FxHashSet;
use std::borrow::Cow;

/// The edges of a graph, or of something that stands in for one. Slices are sorted.
pub trait Links {
    fn id(&self, term: &Term) -> Option<TermId>;
    fn objects(&self, subject: TermId, property: TermId) -> &[TermId];
    fn subjects(&self, property: TermId, object: TermId) -> &[TermId];
}

impl Store {
    /// These classes and all above them, in order.
    pub fn superclasses(&self, classes: &[TermId]) -> Vec<TermId> {
        self.classes_by(Walk::Forward, classes)
    }

    /// These classes and all below them, in order.
    pub fn subclasses(&self, classes: &[TermId]) -> Vec<TermId> {
        self.classes_by(Walk::Backward, classes)
    }

    fn classes_by(&self, step: fn(TermId) -> Walk, classes: &[TermId]) -> Vec<TermId> {
        let walk = self.iri_id(rdfs::SUB_CLASS_OF).map(|id| Walk::Repeat(step(id).into()));
        let mut all = walk.map(|walk| walk.ends(classes, self)).unwrap_or_default();
        all.extend(classes);
        all.sort_unstable();
        all.dedup();
        all
    }
}

impl Links for Store {
    fn id(&self, term: &Term) -> Option<TermId> {
        self.id(term)
    }

    fn objects(&self, subject: TermId, property: TermId) -> &[TermId] {
        self.objects(subject, property)
    }

    fn subjects(&self, property: TermId, object: TermId) -> &[TermId] {
        self.subjects(property, object)
    }
}

/// A [`Path`] over the ids of one graph, with its inverses pushed down to single steps.
#[derive(Clone, Debug)]
pub enum Walk {
    Forward(TermId),
    Backward(TermId),
    /// With no parts, it stays where it is.
    Sequence(Vec<Walk>),
    /// With no parts, it leads nowhere.
    Alternative(Vec<Walk>),
    /// One or more times.
    Repeat(Box<Walk>),
}

impl Walk {
    pub fn new(path: &Path, links: &impl Links) -> Self {
        Self::directed(path, links, false)
    }

    /// The walk from a path's values back to where it starts.
    pub fn reversed(path: &Path, links: &impl Links) -> Self {
        Self::directed(path, links, true)
    }

    fn directed(path: &Path, links: &impl Links, backward: bool) -> Self {
        let walk = |path| Self::directed(path, links, backward);
        let optional = |walk| Self::Alternative(vec![Self::Sequence(Vec::new()), walk]);
        match path {
            Path::Property(property) => match links.id(property) {
                Some(id) if backward => Self::Backward(id),
                Some(id) => Self::Forward(id),
                None => Self::Alternative(Vec::new()),
            },
            Path::Inverse(path) => Self::directed(path, links, !backward),
            Path::Sequence(paths) if backward => {
                Self::Sequence(paths.iter().rev().map(walk).collect())
            }
            Path::Sequence(paths) => Self::Sequence(paths.iter().map(walk).collect()),
            Path::Alternative(paths) => Self::Alternative(paths.iter().map(walk).collect()),
            Path::OneOrMore(path) => Self::Repeat(Box::new(walk(path))),
            Path::ZeroOrMore(path) => optional(Self::Repeat(Box::new(walk(path)))),
            Path::ZeroOrOne(path) => optional(walk(path)),
        }
    }

    /// The same walk, from its ends back to where it starts.
    pub fn back(&self) -> Self {
        match self {
            Self::Forward(property) => Self::Backward(*property),
            Self::Backward(property) => Self::Forward(*property),
            Self::Sequence(walks) => Self::Sequence(walks.iter().rev().map(Self::back).collect()),
            Self::Alternative(walks) => Self::Alternative(walks.iter().map(Self::back).collect()),
            Self::Repeat(walk) => Self::Repeat(Box::new(walk.back())),
        }
    }

    /// The distinct nodes reached from one node, in order. A single step allocates nothing.
    #[inline]
    pub fn values<'a>(&self, start: TermId, links: &'a impl Links) -> Cow<'a, [TermId]> {
        match self {
            Self::Forward(property) => links.objects(start, *property).into(),
            Self::Backward(property) => links.subjects(*property, start).into(),
            _ => self.ends(&[start], links).into(),
        }
    }

    /// The nodes whose ends may differ once the `changed` triples are added or removed, with
    /// repeats. `links` may be from before or after: the way to the first changed step is in both.
    pub fn disturbed(&self, changed: &[[TermId; 3]], links: &impl Links) -> Vec<TermId> {
        let of = |property| changed.iter().filter(move |triple| triple[1] == property);
        match self {
            Self::Forward(property) => of(*property).map(|triple| triple[0]).collect(),
            Self::Backward(property) => of(*property).map(|triple| triple[2]).collect(),
            Self::Sequence(walks) => walks.iter().rev().fold(Vec::new(), |later, walk| {
                [walk.back().ends(&later, links), walk.disturbed(changed, links)].concat()
            }),
            Self::Alternative(walks) => {
                walks.iter().flat_map(|walk| walk.disturbed(changed, links)).collect()
            }
            Self::Repeat(walk) => {
                let nearest = walk.disturbed(changed, links);
                [self.back().ends(&nearest, links), nearest].concat()
            }
        }
    }

    /// The distinct nodes reached from any of `starts`, in order.
    pub fn ends(&self, starts: &[TermId], links: &impl Links) -> Vec<TermId> {
        let mut ends: Vec<TermId> = match self {
            Self::Forward(property) => {
                starts.iter().flat_map(|&node| links.objects(node, *property)).copied().collect()
            }
            Self::Backward(property) => {
                starts.iter().flat_map(|&node| links.subjects(*property, node)).copied().collect()
            }
            Self::Sequence(walks) => {
                walks.iter().fold(starts.to_vec(), |nodes, walk| walk.ends(&nodes, links))
            }
            Self::Alternative(walks) => {
                walks.iter().flat_map(|walk| walk.ends(starts, links)).collect()
            }
            // A deep hierarchy has many small levels, which are not worth a list each.
            Self::Repeat(step) if matches!(**step, Self::Forward(_) | Self::Backward(_)) => {
                let (mut reached, mut open) = (FxHashSet::default(), starts.to_vec());
                while let Some(node) = open.pop() {
                    open.extend(step.values(node, links).iter().filter(|&&it| reached.insert(it)));
                }
                reached.into_iter().collect()
            }
            Self::Repeat(walk) => {
                let mut reached = FxHashSet::default();
                let mut frontier = starts.to_vec();
                while !frontier.is_empty() {
                    frontier = walk.ends(&frontier, links);
                    frontier.retain(|&node| reached.insert(node));
                }
                reached.into_iter().collect()
            }
        };
        ends.sort_unstable();
        ends.dedup();
        ends
    }
}
