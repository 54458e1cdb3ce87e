//! The instances of every class, through the hierarchy.
#![allow(missing_docs, reason = "internal")]

use super::{Store, TermId};
use crate::control::{Control, Stop};
use crate::internal::thousands;
use crate::term::TermKind;
use crate::vocabulary::{rdf, rdfs};
use rayon::prelude::*;
use std::cmp::Reverse;

/// A deep or tangled hierarchy has quadratically many memberships. So many are always worked out,
/// and so many more for each stated one.
const MEMBERSHIPS: [usize; 2] = [2_000_000, 24];
const CLASSES_PER_ROUND: usize = 8;

/// A class with an IRI. Both lists are in order, and the subclasses have the class itself.
pub struct Extent {
    pub class: TermId,
    pub subclasses: Vec<TermId>,
    pub instances: Vec<TermId>,
}

#[derive(Default)]
pub struct Extents {
    /// In the order of their classes.
    pub all: Vec<Extent>,
    /// Why some are left out.
    pub stop: Option<Stop>,
}

impl Store {
    /// Of the classes that have an instance. Those at the top come first within the budget, and then
    /// those with most instances of their own.
    pub fn class_extents(&self, control: &Control) -> Extents {
        let Some(stated) = self.property_named(rdf::TYPE).map(|it| it.by_object()) else {
            return Extents::default();
        };
        let parents = self.property_named(rdfs::SUB_CLASS_OF).map(|it| it.by_subject());
        let mut classes = self.superclasses(&Vec::from_iter(stated.groups().map(|it| it.0)));
        classes.retain(|&class| self.kind(class) == TermKind::Iri);
        classes.sort_by_cached_key(|&class| {
            (parents.is_some_and(|it| !it.get(class).is_empty()), Reverse(stated.get(class).len()))
        });
        let extent = |&class: &TermId| {
            let subclasses = self.subclasses(&[class]);
            let mut instances =
                Vec::from_iter(subclasses.iter().flat_map(|&it| stated.get(it)).copied());
            instances.sort_unstable();
            instances.dedup();
            Extent { class, subclasses, instances }
        };
        let (mut extents, mut left) =
            (Extents::default(), MEMBERSHIPS[0] + MEMBERSHIPS[1] * stated.len());
        for round in classes.chunks(CLASSES_PER_ROUND) {
            extents.stop = control.check().err().or((left == 0).then(|| {
                let [done, all] = [extents.all.len(), classes.len()].map(thousands);
                Stop::Budget(format!(
                    "the hierarchy is so large that only {done} of its {all} classes were examined"
                ))
            }));
            if extents.stop.is_some() {
                break;
            }
            let found: Vec<_> = round.par_iter().map(extent).collect();
            left = left.saturating_sub(
                found.iter().map(|it| it.subclasses.len() + it.instances.len()).sum(),
            );
            extents.all.extend(found);
        }
        extents.all.sort_unstable_by_key(|it| it.class);
        extents
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_extent_has_the_entities_with_a_class_below_it() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50 {
            let mut class = || format!("<urn:C{}>", random.u8(..20));
            let mut facts = |n| {
                format!(
                    "<urn:e{}> a {} . {} <{}> {} .",
                    n % 9,
                    class(),
                    class(),
                    rdfs::SUB_CLASS_OF,
                    class()
                )
            };
            let graph =
                crate::Graph::from_turtle(&String::from_iter((0..15).map(&mut facts))).unwrap();
            let (store, mut naive) = (graph.store(), Vec::new());
            for (entity, stated) in store.property_named(rdf::TYPE).unwrap().by_subject().groups() {
                naive.extend(store.superclasses(stated).into_iter().map(|class| (class, entity)));
            }
            naive.sort_unstable();
            let extents = store.class_extents(&Control::new()).all;
            let found =
                extents.iter().flat_map(|it| it.instances.iter().map(|&one| (it.class, one)));
            assert_eq!(Vec::from_iter(found), naive);
        }
    }
}
