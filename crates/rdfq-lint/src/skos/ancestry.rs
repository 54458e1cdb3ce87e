//! Whether one concept lies above another, without a walk over every level between them.

use super::thesaurus::Thesaurus;
use rdfq_check::Node;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::Cell;
use std::ops::Range;

/// The most links that are followed in all, beside those of the spanning forest.
const MOST_STEPS: usize = 50_000_000;
const STEPS_TOLD: usize = 4;

/// A concept's place in a spanning forest of the hierarchy.
struct Place {
    /// The numbers of the concept and of all below it in the forest.
    span: Range<usize>,
    /// The nearest concept, at or above it in the forest, with a parent that the forest leaves out.
    fork: Option<Node>,
}

pub(super) struct Ancestry<'a> {
    pub thesaurus: &'a Thesaurus<'a>,
    places: FxHashMap<Node, Place>,
    steps: Cell<usize>,
}

impl<'a> Ancestry<'a> {
    pub fn new(thesaurus: &'a Thesaurus<'a>) -> Self {
        let mut links: Vec<_> = thesaurus.broader.iter().map(|it| (it.value, it.subject)).collect();
        links.sort_unstable();
        let tops = links.iter().map(|it| it.0);
        // After the roots, only cycles are left.
        let starts = tops.clone().filter(|&it| thesaurus.parents(it).is_empty()).chain(tops);
        let mut places = FxHashMap::<Node, Place>::default();
        for start in starts {
            let mut open = vec![(start, None, false)];
            while let Some((concept, parent, is_done)) = open.pop() {
                let number = places.len();
                if let Some(place) = places.get_mut(&concept) {
                    place.span.end = if is_done { number } else { place.span.end };
                    continue;
                }
                let is_fork = thesaurus.parents(concept).len() > usize::from(parent.is_some());
                let fork =
                    if is_fork { Some(concept) } else { parent.and_then(|it| places[&it].fork) };
                places.insert(concept, Place { span: number..number, fork });
                open.push((concept, parent, true));
                let below = links[links.partition_point(|it| it.0 < concept)..].iter();
                open.extend(
                    below.take_while(|it| it.0 == concept).map(|it| (it.1, Some(concept), false)),
                );
            }
        }
        Self { thesaurus, places, steps: Cell::new(0) }
    }

    /// Whether it has stopped answering.
    pub fn is_spent(&self) -> bool {
        self.steps.get() > MOST_STEPS
    }

    /// Whether `goal` is `start`, or lies above it.
    pub fn reaches(&self, start: Node, goal: Node) -> bool {
        let Some(goal) = self.places.get(&goal) else { return start == goal };
        let (mut open, mut seen) = (vec![start], FxHashSet::default());
        while let Some(concept) = open.pop().filter(|_| !self.is_spent()) {
            self.steps.set(self.steps.get() + 1);
            let Some(place) = self.places.get(&concept) else { continue };
            if goal.span.contains(&place.span.start) {
                return true;
            }
            if let Some(fork) = place.fork.filter(|&it| seen.insert(it)) {
                open.extend(self.thesaurus.parents(fork));
            }
        }
        false
    }

    /// The labels of `way`, and of the first steps from its end up to `goal`.
    pub fn told(&self, mut way: Vec<Node>, goal: Node) -> String {
        while let Some(&last) = way.last().filter(|_| way.len() <= STEPS_TOLD) {
            let parents = self.thesaurus.parents(last);
            let leads_on = |&&it: &&Node| !way.contains(&it) && self.reaches(it, goal);
            match parents.iter().find(leads_on).filter(|_| !parents.contains(&goal)) {
                Some(&next) => way.push(next),
                None => break,
            }
        }
        let label = |&it: &Node| self.thesaurus.data.label(it);
        let is_cut = way.len() > 1
            && way.last().is_some_and(|&it| !self.thesaurus.parents(it).contains(&goal));
        let labels = way.iter().map(label).chain(is_cut.then(|| "…".into())).chain([label(&goal)]);
        Vec::from_iter(labels).join(" < ")
    }
}
