//! Which triples around an entity a check can read: what a cluster must bring together.
#![allow(missing_docs, reason = "internal")]

use super::Path;
use crate::Term;
use crate::vocabulary::rdfs;
use std::collections::BTreeSet;

/// Each step is a join.
const MOST_STEPS: usize = 8;

/// How many steps from the entity some nodes may be.
pub type Depths = BTreeSet<usize>;

/// A link is a property, or any if there is none, and whether it is followed forwards.
#[derive(Debug, Default, PartialEq)]
pub struct Reach {
    /// The entities to check are at the start of these links, or among `nodes`.
    pub starts: BTreeSet<(Option<Term>, bool)>,
    pub nodes: BTreeSet<Term>,
    /// The links to follow from the nodes that are no step away, one step away, and so on.
    pub steps: Vec<BTreeSet<(Option<Term>, bool)>>,
    /// Whether every `rdfs:subClassOf` triple is needed too.
    pub needs_hierarchy: bool,
}

impl Reach {
    /// Adds one link from nodes at these depths, and gives those of its other ends.
    pub fn step(&mut self, link: (Option<&Term>, bool), from: &Depths) -> Result<Depths, String> {
        for &depth in from {
            if depth >= MOST_STEPS {
                return Err(format!("it looks more than {MOST_STEPS} steps away"));
            }
            self.steps.resize_with(self.steps.len().max(depth + 1), BTreeSet::new);
            self.steps[depth].insert((link.0.cloned(), link.1));
        }
        Ok(from.iter().map(|depth| depth + 1).collect())
    }

    /// The same for a path. Its ends have no depths if they are any number of classes away.
    pub fn follow(
        &mut self,
        path: &Path,
        is_forward: bool,
        from: Option<Depths>,
    ) -> Result<Option<Depths>, String> {
        let unbounded = || format!("its path {path} may lead any number of steps away");
        let from = from.ok_or_else(unbounded)?;
        let joined = |one: Option<Depths>, other: Option<Depths>| Some(&one? | &other?);
        match path {
            Path::Property(property) => self.step((Some(property), is_forward), &from).map(Some),
            Path::Inverse(path) => self.follow(path, !is_forward, Some(from)),
            Path::Sequence(paths) => {
                let follow = |at, path| self.follow(path, is_forward, at);
                match is_forward {
                    true => paths.iter().try_fold(Some(from), follow),
                    false => paths.iter().rev().try_fold(Some(from), follow),
                }
            }
            Path::Alternative(paths) => paths.iter().try_fold(Some(Depths::new()), |ends, path| {
                Ok(joined(ends, self.follow(path, is_forward, Some(from.clone()))?))
            }),
            Path::ZeroOrOne(path) => {
                Ok(joined(self.follow(path, is_forward, Some(from.clone()))?, Some(from)))
            }
            Path::ZeroOrMore(step) | Path::OneOrMore(step) => {
                self.needs_hierarchy = true;
                let is_hierarchy =
                    step.as_property().is_some_and(|it| it.text() == rdfs::SUB_CLASS_OF);
                if is_hierarchy { Ok(None) } else { Err(unbounded()) }
            }
        }
    }
}
