//! Which classes lie below which, and which have no member in common.

use super::sources::{Name, Sources};
use super::words::{
    ALL_DISJOINT_CLASSES, COMPLEMENT_OF, DISJOINT_UNION_OF, DISJOINT_WITH, EQUIVALENT_CLASS,
    INTERSECTION_OF, MEMBERS, NOTHING, SUB_CLASS_OF, UNION_OF,
};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::collections::{BTreeSet, VecDeque};

/// The most pairs of a class and a constrained class above it that are worked out.
const LARGEST_CLOSURE: usize = 20_000_000;

/// Most classes have few neighbours, which then need no allocation.
pub type Names = SmallVec<[Name; 2]>;

#[derive(Debug, Default)]
pub struct Classes {
    parents: FxHashMap<Name, Names>,
    children: FxHashMap<Name, Names>,
    /// For each class, those at or above it of which an axiom speaks, in order. To keep no others
    /// makes a large hierarchy with few axioms cheap.
    marks: FxHashMap<Name, Names>,
    /// For each class, the numbers of the disjointness axioms that name it.
    disjointness: FxHashMap<Name, Vec<usize>>,
    nothing: Option<Name>,
    pub(super) is_too_deep: bool,
}

impl Classes {
    /// `constrained` are the classes of which [`Self::marks`] must tell.
    pub(super) fn new(sources: &Sources, mut constrained: BTreeSet<Name>) -> Self {
        let mut this = Self { nothing: sources.named(NOTHING), ..Self::default() };
        for (number, classes) in disjoint_sets(sources).into_iter().enumerate() {
            for class in BTreeSet::from_iter(classes) {
                this.disjointness.entry(class).or_default().push(number);
            }
        }
        constrained.extend(this.disjointness.keys().chain(&this.nothing));
        if constrained.is_empty() {
            return this;
        }
        for (lower, upper) in inclusions(sources) {
            this.parents.entry(lower).or_default().push(upper);
            this.children.entry(upper).or_default().push(lower);
        }
        let mut size = 0;
        for mark in constrained {
            let mut open = vec![mark];
            while let Some(class) = open.pop() {
                let marks = this.marks.entry(class).or_default();
                if marks.last() != Some(&mark) {
                    marks.push(mark);
                    open.extend(this.children.get(&class).into_iter().flatten());
                    size += 1;
                }
            }
            if size > LARGEST_CLOSURE {
                return Self { is_too_deep: true, ..Self::default() };
            }
        }
        this
    }

    pub fn parents(&self, class: Name) -> &[Name] {
        self.parents.get(&class).map_or(&[], Names::as_slice)
    }

    pub(super) fn children(&self, class: Name) -> &[Name] {
        self.children.get(&class).map_or(&[], Names::as_slice)
    }

    /// The classes that lie at or below one of which an axiom speaks, in no order.
    pub fn marked(&self) -> impl Iterator<Item = Name> {
        self.marks.keys().copied()
    }

    /// The classes at or above any of `classes` of which an axiom speaks, in order.
    pub fn marks(&self, classes: impl IntoIterator<Item = Name>) -> Vec<Name> {
        let marks = classes.into_iter().filter_map(|it| self.marks.get(&it)).flatten();
        let mut marks: Vec<_> = marks.copied().collect();
        marks.sort_unstable();
        marks.dedup();
        marks
    }

    /// Two of `marks` that are disjoint. `owl:Nothing` is disjoint with itself.
    pub fn clash(&self, marks: &[Name]) -> Option<[Name; 2]> {
        let nothing = self.nothing.filter(|it| marks.contains(it));
        nothing.map(|it| [it, it]).or_else(|| self.clash_between(marks, marks))
    }

    /// One of `ours` and one of `theirs` that are disjoint.
    pub(super) fn clash_between(&self, ours: &[Name], theirs: &[Name]) -> Option<[Name; 2]> {
        let axioms = |class: &Name| self.disjointness.get(class).map_or(&[][..], Vec::as_slice);
        let mut named = FxHashMap::with_capacity_and_hasher(ours.len(), FxBuildHasher);
        for class in ours {
            named.extend(axioms(class).iter().map(|&number| (number, *class)));
        }
        theirs.iter().find_map(|&their| {
            let mut rivals = axioms(&their).iter().filter_map(|number| named.get(number));
            rivals.find(|&&our| our != their).map(|&our| [our, their])
        })
    }

    /// The classes on a shortest way up from one of `starts` to `goal`, both ends included.
    pub fn way_up(&self, starts: impl IntoIterator<Item = Name>, goal: Name) -> Option<Vec<Name>> {
        let mut open = VecDeque::from_iter(starts);
        let mut seen = FxHashSet::from_iter(open.iter().copied());
        let mut reached_from = FxHashMap::default();
        while let Some(class) = open.pop_front() {
            if class == goal {
                let way = std::iter::successors(Some(goal), |it| reached_from.get(it).copied());
                return Some(way.collect::<Vec<_>>().into_iter().rev().collect());
            }
            for &parent in self.parents(class).iter().filter(|&&it| seen.insert(it)) {
                reached_from.insert(parent, class);
                open.push_back(parent);
            }
        }
        None
    }
}

/// Each class with one that includes it. A class expression takes part as its blank node.
fn inclusions(sources: &Sources) -> Vec<(Name, Name)> {
    let mut inclusions = sources.pairs(SUB_CLASS_OF);
    inclusions.extend(sources.pairs(EQUIVALENT_CLASS).iter().flat_map(|&(a, b)| [(a, b), (b, a)]));
    for (class, list) in sources.pairs(INTERSECTION_OF) {
        inclusions.extend(sources.list(list).into_iter().map(|part| (class, part)));
    }
    for (class, list) in [UNION_OF, DISJOINT_UNION_OF].iter().flat_map(|it| sources.pairs(it)) {
        inclusions.extend(sources.list(list).into_iter().map(|part| (part, class)));
    }
    inclusions
}

fn disjoint_sets(sources: &Sources) -> Vec<Vec<Name>> {
    let pairs = [DISJOINT_WITH, COMPLEMENT_OF].into_iter().flat_map(|it| sources.pairs(it));
    let unions = sources.pairs(DISJOINT_UNION_OF).into_iter().map(|(_, list)| sources.list(list));
    let sets = sources.instances(ALL_DISJOINT_CLASSES).into_iter();
    let sets = sets.map(|it| sources.items(it, MEMBERS));
    pairs.map(|(a, b)| vec![a, b]).chain(unions).chain(sets).collect()
}
