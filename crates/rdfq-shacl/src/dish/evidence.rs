//! Constraints that join conditions: "this or that", and "if this, then that".
//!
//! An entity's evidence is a bitmap of the conditions that it meets. A set of conditions and their
//! negations that hits every evidence holds as a disjunction, and the minimal ones say the most.
//! Conditions that hold alone are left out, and a set must be far from holding by chance.

use super::columns::{Column, tally};
use super::document::Object;
use super::miner::{Found, Mined, Miner};
use crate::model::Constraint;
use rayon::prelude::*;
use rdfq_core::internal::TermId;
use rdfq_views::internal::hitting_sets::{Hypergraph, Search};
use rustc_hash::FxHashMap;

/// A bitmap is one word. The conditions that split the entities most evenly are taken.
const MOST_CONDITIONS: usize = 64;
const MOST_VALUES_PER_PROPERTY: usize = 12;
/// Alternatives are sought in threes among at most this many properties.
const MOST_FOR_THREES: usize = 12;
/// Real data has such regularities by the hundred. Those least likely by chance are kept.
const MOST_PER_TARGET: usize = 5;
/// Independent conditions would leave this many exceptions, and this many times as many.
const LEAST_BY_CHANCE: f64 = 20.0;

/// That a property has some value, or a certain one.
struct Condition<'a> {
    column: &'a Column<'a>,
    constraint: Constraint,
    /// How many entities meet it.
    count: usize,
}

/// Distinct bitmaps, each with the number of entities that have it.
struct Evidence(Vec<(u64, usize)>);

impl Evidence {
    fn count(&self, holds: impl Fn(u64) -> bool) -> usize {
        self.0.iter().filter(|(bits, _)| holds(*bits)).map(|(_, count)| count).sum()
    }
}

impl Miner<'_> {
    pub fn combinations(&self, nodes: &[TermId], columns: &[Column<'_>]) -> Mined<Vec<Found>> {
        let conditions = self.conditions(nodes.len(), columns);
        if conditions.len() < 2 {
            return Ok(Vec::new());
        }
        let evidence = self.evidence(nodes, &conditions)?;
        let is_presence =
            |&at: &usize| matches!(conditions[at].constraint, Constraint::MinCount(_));
        let all: Vec<_> = (0..conditions.len()).collect();
        let presences: Vec<_> =
            all.iter().copied().filter(is_presence).take(MOST_FOR_THREES).collect();
        let mut sets = self.hitting_sets(&evidence, &conditions, &all, 2, true)?;
        let threes = self.hitting_sets(&evidence, &conditions, &presences, 3, false)?;
        sets.extend(threes.into_iter().filter(|set| set.len() == 3));

        let judge = |set: &Vec<_>| self.judge(nodes.len(), &evidence, &conditions, set);
        let mut judged: Vec<_> = sets.iter().filter_map(judge).collect();
        judged.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(judged.into_iter().take(MOST_PER_TARGET).map(|(_, found)| found).collect())
    }

    fn conditions<'c>(&self, total: usize, columns: &'c [Column<'c>]) -> Vec<Condition<'c>> {
        let least = self.min_support.max(self.allowed(total) + 1).max(total / 100);
        let splits = |count: usize| count >= least && total - count >= least;
        let mut conditions = Vec::new();
        for column in columns.iter().filter(|column| column.cells.len() >= least) {
            let count = column.cells.len();
            let presence = Condition { column, constraint: Constraint::MinCount(1), count };
            conditions.extend(splits(count).then_some(presence));
            let sample = tally(column.sample());
            if 2 * sample.len() > column.sample().count() {
                continue;
            }
            for (value, uses) in tally(column.values()).into_iter().take(MOST_VALUES_PER_PROPERTY) {
                if splits(uses) && uses < count && self.is_category(value) {
                    let constraint = Constraint::HasValue(self.data.graph.term(value).to_term());
                    conditions.push(Condition { column, constraint, count: uses });
                }
            }
        }
        conditions.sort_by_key(|condition| (2 * condition.count).abs_diff(total));
        conditions.truncate(MOST_CONDITIONS);
        conditions
    }

    fn evidence(&self, nodes: &[TermId], conditions: &[Condition<'_>]) -> Mined<Evidence> {
        let of_stretch = |nodes: &[TermId]| -> Mined<Vec<u64>> {
            let (mut bitmaps, mut breaches) = (vec![0; nodes.len()], Vec::new());
            for (bit, Condition { column, constraint, .. }) in conditions.iter().enumerate() {
                let operands = self.data.operands(constraint);
                let start = column.cells.partition_point(|cell| cell.0 < nodes[0]);
                let mut cells = column.cells[start..].iter().peekable();
                for (&node, bitmap) in nodes.iter().zip(&mut bitmaps) {
                    // Both kinds of condition fail where there is no value.
                    if let Some((_, values)) = cells.next_if(|cell| cell.0 == node) {
                        self.data.test((constraint, &operands), node, values, &mut breaches)?;
                        *bitmap |= u64::from(breaches.drain(..).len() == 0) << bit;
                    }
                }
            }
            Ok(bitmaps)
        };
        let stretches: Vec<_> = nodes.par_chunks(4096).map(of_stretch).collect::<Mined<_>>()?;
        let mut counts = FxHashMap::<_, usize>::default();
        stretches.into_iter().flatten().for_each(|bits| *counts.entry(bits).or_default() += 1);
        Ok(Evidence(counts.into_iter().collect()))
    }

    /// Minimal sets among the `chosen` conditions, each as its position and whether it is negated.
    fn hitting_sets(
        &self,
        evidence: &Evidence,
        conditions: &[Condition<'_>],
        chosen: &[usize],
        max_size: usize,
        negates: bool,
    ) -> Mined<Vec<Vec<(usize, bool)>>> {
        let signs = if negates { &[false, true][..] } else { &[false] };
        let elements: Vec<_> =
            chosen.iter().flat_map(|&at| signs.iter().map(move |&sign| (at, sign))).collect();
        let mut edges = Hypergraph::new(elements.len());
        for &(bits, count) in &evidence.0 {
            let is_met = |&element: &usize| {
                let (at, is_negated) = elements[element];
                (bits >> at & 1 == 1) != is_negated
            };
            edges.push((0..elements.len()).filter(is_met), count as u64);
        }
        // Two conditions on one property make only trivial sets, or a list.
        let group = |&(at, _): &(usize, bool)| {
            let same = |other: &Condition<'_>| other.column.route == conditions[at].column.route;
            conditions.iter().position(same).unwrap_or(at)
        };
        let groups: Vec<_> = elements.iter().map(group).collect();
        let tolerance = self.allowed(evidence.count(|_| true)) as u64;
        let search = Search { tolerance, max_size, groups: &groups, ..Search::default() };
        let found = search.run(&edges, self.control);
        let named = |set: &Vec<usize>| set.iter().map(|&element| elements[element]).collect();
        found.stop.map_or_else(|| Ok(found.sets.iter().map(named).collect()), Err)
    }

    /// The constraint that a set states, if it is worth stating, with its exceptions by chance.
    fn judge(
        &self,
        total: usize,
        evidence: &Evidence,
        conditions: &[Condition<'_>],
        set: &[(usize, bool)],
    ) -> Option<(f64, Found)> {
        let mask = |sign| set.iter().filter(|it| it.1 == sign).fold(0u64, |m, it| m | 1 << it.0);
        let (given, wanted) = (mask(true), mask(false));
        let failing = |premise: u64, outcomes: u64| {
            evidence.count(|bits| bits & premise == premise && bits & outcomes == 0)
        };
        let (support, exceptions) = (failing(given, 0), failing(given, wanted));
        // Each outcome must add something to the others that independence would not.
        let by_chance = |&(at, _): &(usize, bool)| {
            let lacking = 1.0 - conditions[at].count as f64 / total as f64;
            failing(given, wanted & !(1 << at)) as f64 * lacking
        };
        let by_chance = set.iter().filter(|it| !it.1).map(by_chance).reduce(f64::min)?;
        let shape = |&(at, _): &(usize, bool)| {
            let Condition { column, constraint, .. } = &conditions[at];
            let path = ("path", Object::path(&column.route, self.data));
            Object::Node(vec![path, (constraint.parameter(), Object::argument_of(constraint))])
        };
        let is_presence = |it: &(usize, bool)| conditions[it.0].constraint.terms().is_empty();
        let (parameter, argument) = match *set {
            [premise @ (_, true), outcome] | [outcome, premise @ (_, true)] => {
                let denial = Object::Node(vec![("not", shape(&outcome))]);
                ("not", Object::Node(vec![("and", Object::List(vec![shape(&premise), denial]))]))
            }
            // A choice between values is an implication in disguise, and is found as that.
            [_, _, ..] if set.iter().all(is_presence) => {
                ("or", Object::List(set.iter().map(shape).collect()))
            }
            _ => return None,
        };
        let covered = evidence.count(|b| b & given == given && (b & wanted).count_ones() == 1);
        let is_significant = by_chance >= LEAST_BY_CHANCE * exceptions.max(1) as f64;
        let (route, size) = (Vec::new(), set.len());
        (is_significant && exceptions <= self.allowed(support)).then_some((
            by_chance,
            Found { route, parameter, argument, support, exceptions, size, covered },
        ))
    }
}
