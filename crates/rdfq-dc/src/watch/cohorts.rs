//! One rule's violations, kept as entities come and go.
//!
//! Entities that the rule cannot tell apart are one cohort, and only cohorts are compared. So a
//! dependency over a million entities with ten values costs what ten entities would.

use super::Tally;
use super::values::{Cell, compare};
use crate::rule::Operator;
use rdfq_core::internal::TermId;
use rdfq_core::overlay::Overlay;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::sync::Arc;

/// One change, or the start, may compare this many pairs of cohorts.
pub(super) const MOST_COMPARISONS: usize = 20_000_000;
/// A rival is taken to be right if it is this many times as large.
const CLEAR_LEAD: usize = 5;

/// All that a rule can see of an entity.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Traits {
    /// Whether it meets the predicates about `a` alone, and those about `b`.
    pub may_break: [bool; 2],
    /// The same for the premise.
    pub is_tested: [bool; 2],
    pub cells: Box<[Cell]>,
}

/// `a.cells[left] OPERATOR b.cells[right]`
#[derive(Clone, Copy)]
pub(super) struct Across {
    pub left: usize,
    pub operator: Operator,
    pub right: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Blame {
    #[default]
    None,
    Alone,
    /// Its members break the rule with each other.
    Twins,
    /// With a cohort that has no more conflicts, and whether that leads clearly.
    Rival(usize, bool),
}

struct Cohort {
    traits: Arc<Traits>,
    /// In order.
    members: Cell,
    /// Those with which it breaks the rule, and whether it does so as `a`.
    rivals: Vec<(usize, bool)>,
    /// How many others meet the premise with it.
    peers: usize,
    /// How many entities each member breaks the rule with.
    conflicts: usize,
    blame: Blame,
    tally: Tally,
}

#[derive(Default)]
pub(super) struct Cohorts {
    /// `None` for a rule about one entity.
    across: Option<Vec<Across>>,
    /// Whether the premise holds the equalities, or else nothing about a pair.
    has_joint_premise: bool,
    cohorts: Vec<Cohort>,
    unused: Vec<usize>,
    by_traits: FxHashMap<Arc<Traits>, usize>,
    by_entity: FxHashMap<TermId, usize>,
    by_value: FxHashMap<(usize, TermId), SmallVec<[usize; 2]>>,
    /// How many are tested as `a`, as `b`, and as either.
    tested: [usize; 3],
    tally: Tally,
    comparisons: usize,
}

impl Cohorts {
    pub fn new(across: Option<Vec<Across>>, has_joint_premise: bool) -> Self {
        Self { across, has_joint_premise, ..Self::default() }
    }

    pub fn tally(&self) -> Tally {
        let support = match self.tested {
            [a, ..] if self.across.is_none() => a,
            _ if self.has_joint_premise => self.tally.support,
            [a, b, either] if a > 0 && b > 0 && either > 1 => either,
            _ => 0,
        };
        Tally { support, ..self.tally }
    }

    /// Why it is at fault, and an entity that it breaks the rule with.
    pub fn blame(&self, entity: TermId) -> (Blame, Option<TermId>) {
        let Some(&at) = self.by_entity.get(&entity) else { return (Blame::None, None) };
        let blame = self.cohorts[at].blame;
        let other = |at: usize| self.cohorts[at].members.iter().copied().find(|&it| it != entity);
        match blame {
            Blame::Twins => (blame, other(at)),
            Blame::Rival(rival, _) => (blame, other(rival)),
            _ => (blame, None),
        }
    }

    /// Gives the entities whose blame may have changed, or `None` if there is too much to compare.
    pub fn update(
        &mut self,
        graph: &Overlay,
        entities: impl Iterator<Item = (TermId, Option<Traits>)>,
    ) -> Option<Vec<TermId>> {
        let (mut resized, mut stirred, mut news) =
            (FxHashSet::default(), FxHashSet::default(), Vec::new());
        self.comparisons = 0;
        for (entity, traits) in entities {
            let new = traits.map(|it| self.cohort_of(it, graph, &mut stirred));
            let old = match new {
                Some(at) => self.by_entity.insert(entity, at),
                None => self.by_entity.remove(&entity),
            };
            let is_blamed = |at: &usize| self.cohorts[*at].blame != Blame::None;
            news.extend(old.iter().chain(&new).any(is_blamed).then_some(entity));
            if old != new {
                old.into_iter().for_each(|at| self.enrol(at, entity, false));
                new.into_iter().for_each(|at| self.enrol(at, entity, true));
                resized.extend(old.into_iter().chain(new));
            }
            if self.comparisons > MOST_COMPARISONS {
                return None;
            }
        }
        let near = self.with_rivals(&resized);
        for &at in &resized {
            if self.cohorts[at].members.is_empty() {
                self.dissolve(at, graph, &mut stirred);
            }
        }
        for &at in &near {
            let cohort = &self.cohorts[at];
            let rivals = cohort.rivals.iter().map(|it| self.cohorts[it.0].members.len());
            self.cohorts[at].conflicts = rivals.sum::<usize>() + self.twins(at, graph);
        }
        for &at in self.with_rivals(&near).union(&stirred) {
            let (blame, tally) = self.judge(at, graph);
            let cohort = &mut self.cohorts[at];
            if std::mem::replace(&mut cohort.blame, blame) != blame {
                news.extend(&cohort.members);
            }
            self.tally.exchange(std::mem::replace(&mut cohort.tally, tally), tally);
        }
        news.sort_unstable();
        news.dedup();
        Some(news)
    }

    fn enrol(&mut self, at: usize, entity: TermId, joins: bool) {
        let Cohort { members, traits, .. } = &mut self.cohorts[at];
        match members.binary_search(&entity) {
            Ok(position) => _ = members.remove(position),
            Err(position) => members.insert(position, entity),
        }
        let [a, b] = traits.is_tested;
        for (count, _) in self.tested.iter_mut().zip([a, b, a || b]).filter(|it| it.1) {
            *count = if joins { *count + 1 } else { *count - 1 };
        }
    }

    fn with_rivals(&self, cohorts: &FxHashSet<usize>) -> FxHashSet<usize> {
        let rivals = cohorts.iter().flat_map(|&at| &self.cohorts[at].rivals).map(|it| it.0);
        rivals.chain(cohorts.iter().copied()).collect()
    }

    fn equalities(&self) -> impl Iterator<Item = &Across> {
        self.across.iter().flatten().filter(|it| it.operator == Operator::Equal)
    }

    fn breaks(&self, graph: &Overlay, a: &Traits, b: &Traits) -> bool {
        let mut tests = self.across.iter().flatten();
        a.may_break[0] && b.may_break[1] && tests.all(|it| it.holds(graph, a, b))
    }

    fn are_peers(&self, graph: &Overlay, one: &Traits, other: &Traits) -> bool {
        let meet = |a: &Traits, b: &Traits| {
            a.is_tested[0] && b.is_tested[1] && self.equalities().all(|it| it.holds(graph, a, b))
        };
        self.has_joint_premise && (meet(one, other) || meet(other, one))
    }

    /// How many of its own each member breaks the rule with.
    fn twins(&self, at: usize, graph: &Overlay) -> usize {
        let Cohort { traits, members, .. } = &self.cohorts[at];
        let are_rivals = members.len() > 1 && self.breaks(graph, traits, traits);
        if are_rivals { members.len() - 1 } else { 0 }
    }

    /// At least the cohorts that meet every equality with these traits.
    fn candidates(&self, traits: &Traits) -> Vec<usize> {
        let sharing = |it: &Across| {
            let sides = [(it.left, it.right), (it.right, it.left)].into_iter();
            let keys = sides
                .flat_map(|(own, theirs)| traits.cells[own].iter().map(move |&it| (theirs, it)));
            Vec::from_iter(keys.filter_map(|key| self.by_value.get(&key)))
        };
        let narrowest = self
            .equalities()
            .map(sharing)
            .min_by_key(|it| it.iter().map(|it| it.len()).sum::<usize>());
        let mut found = match narrowest {
            Some(lists) => Vec::from_iter(lists.into_iter().flatten().copied()),
            None if self.across.is_some() => self.by_traits.values().copied().collect(),
            None => Vec::new(),
        };
        found.sort_unstable();
        found.dedup();
        found
    }

    fn keys(&self, traits: &Traits) -> Vec<(usize, TermId)> {
        let cells = self.equalities().flat_map(|it| [it.left, it.right]);
        let mut keys =
            Vec::from_iter(cells.flat_map(|at| traits.cells[at].iter().map(move |&it| (at, it))));
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    fn cohort_of(
        &mut self,
        traits: Traits,
        graph: &Overlay,
        stirred: &mut FxHashSet<usize>,
    ) -> usize {
        if let Some(&at) = self.by_traits.get(&traits) {
            return at;
        }
        let (at, traits) = (self.unused.pop().unwrap_or(self.cohorts.len()), Arc::new(traits));
        let (mut rivals, mut peers) = (Vec::new(), 0);
        for other in self.candidates(&traits) {
            self.comparisons += 1;
            let theirs = &self.cohorts[other].traits;
            let [first, second] =
                [self.breaks(graph, &traits, theirs), self.breaks(graph, theirs, &traits)];
            if self.are_peers(graph, &traits, theirs) {
                peers += 1;
                self.cohorts[other].peers += 1;
                stirred.insert(other);
            }
            if first || second {
                rivals.push((other, first));
                self.cohorts[other].rivals.push((at, second));
            }
        }
        for key in self.keys(&traits) {
            self.by_value.entry(key).or_default().push(at);
        }
        self.by_traits.insert(traits.clone(), at);
        let (members, conflicts, blame, tally) = Default::default();
        let cohort = Cohort { traits, members, rivals, peers, conflicts, blame, tally };
        match self.cohorts.get_mut(at) {
            Some(unused) => *unused = cohort,
            None => self.cohorts.push(cohort),
        }
        at
    }

    fn dissolve(&mut self, at: usize, graph: &Overlay, stirred: &mut FxHashSet<usize>) {
        let traits = self.cohorts[at].traits.clone();
        self.by_traits.remove(&traits);
        for key in self.keys(&traits) {
            let holders = self.by_value.entry(key).or_default();
            holders.retain(|it| *it != at);
            if holders.is_empty() {
                self.by_value.remove(&key);
            }
        }
        for other in self.candidates(&traits) {
            if self.are_peers(graph, &traits, &self.cohorts[other].traits) {
                self.cohorts[other].peers -= 1;
                stirred.insert(other);
            }
        }
        for (rival, _) in std::mem::take(&mut self.cohorts[at].rivals) {
            self.cohorts[rival].rivals.retain(|it| it.0 != at);
        }
        self.unused.push(at);
    }

    /// Of two rivals, the one with more conflicts is the exception. In a tie both are blamed, and
    /// one is counted.
    fn judge(&self, at: usize, graph: &Overlay) -> (Blame, Tally) {
        let Cohort { traits, members, rivals, peers, conflicts, .. } = &self.cohorts[at];
        let size = members.len();
        if self.across.is_none() {
            let exceptions = if traits.may_break[0] { size } else { 0 };
            let blame = if exceptions > 0 { Blame::Alone } else { Blame::None };
            return (blame, Tally { support: 0, violations: exceptions as u64, exceptions });
        }
        let twins = self.twins(at, graph);
        let strongest = rivals.iter().map(|it| (self.cohorts[it.0].conflicts, it.0)).min();
        let blame = match strongest.filter(|it| it.0 <= *conflicts) {
            Some((_, rival)) => {
                let lead = self.cohorts[rival].members.len();
                Blame::Rival(rival, lead >= CLEAR_LEAD * size && 2 * lead > *conflicts)
            }
            None if twins > 0 => Blame::Twins,
            None => Blame::None,
        };
        let seconds = rivals.iter().filter(|it| it.1).map(|it| self.cohorts[it.0].members.len());
        let has_peer = *peers > 0 || size > 1 && self.are_peers(graph, traits, traits);
        let tally = Tally {
            support: if has_peer { size } else { 0 },
            violations: size as u64 * (seconds.sum::<usize>() + twins) as u64,
            exceptions: if strongest.is_some_and(|it| it < (*conflicts, at)) {
                size
            } else {
                twins
            },
        };
        (blame, tally)
    }
}

impl Across {
    fn holds(self, graph: &Overlay, a: &Traits, b: &Traits) -> bool {
        self.operator.holds_on(compare(graph, &a.cells[self.left], &b.cells[self.right]))
    }
}
