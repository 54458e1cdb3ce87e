//! HyFD and HyUCC (Papenbrock and Naumann), and FastOD's canonical order dependencies by the same
//! means.
//!
//! A sample of pairs gives obstacles, whose minimal hitting sets are the candidates. These are
//! validated on all rows, by size, and each that fails yields one more pair. A valid candidate is
//! minimal, because each of its subsets misses a real obstacle. None is lost, because a failed one
//! only makes way for larger ones. The cost is a split of a partition for each candidate's columns,
//! shared between candidates that start alike.

use super::goal::Difference;
use super::obstacles::{Obstacles, candidates};
use super::{Goal, Limits, Met, Outcome, sampling};
use crate::grid::Grid;
use crate::partition::Partition;
use rayon::prelude::*;
use rdfq_core::Control;
use rdfq_core::internal::Stop;
use std::collections::BTreeMap;

/// In one round, so many cells of pairs are compared for all goals to share.
const MOST_CELLS: usize = 10_000_000;
/// So many differences are offered to all goals together, and at least so many to each. The
/// tests' small tables must meet these limits too.
const MOST_LESSONS: usize = if cfg!(test) { 40 } else { 200_000 };
const FEWEST_LESSONS: usize = if cfg!(test) { 2 } else { 30 };

type Pair = (u32, u32);

pub(crate) fn search(grid: &Grid, goals: &[Goal], limits: Limits, control: &Control) -> Outcome {
    let mut outcome = Outcome::default();
    if !goals.is_empty() {
        outcome.stop = Hybrid::new(grid, control).run(goals, limits, &mut outcome.met).err();
    }
    outcome
}

struct Hybrid<'a> {
    grid: &'a Grid,
    control: &'a Control,
    whole: Partition,
    by_column: Vec<Partition>,
}

struct Candidate {
    /// In the order in which partitions are split, which leaves the fewest rows soonest.
    columns: Vec<usize>,
    goal: Goal,
}

enum Trial {
    Met(Met),
    Trivial,
    BrokenBy(Goal, Pair),
}

impl<'a> Hybrid<'a> {
    fn new(grid: &'a Grid, control: &'a Control) -> Self {
        let whole = sampling::alike_rows_together(grid);
        let by_column = grid.columns.par_iter().map(|column| whole.split(column)).collect();
        Self { grid, control, whole, by_column }
    }

    fn run(&self, goals: &[Goal], limits: Limits, found: &mut Vec<Met>) -> Result<(), Stop> {
        let width = self.grid.width();
        let mut known: Vec<_> = goals.iter().map(|&goal| Obstacles::new(goal, width)).collect();
        let partitions = self.by_column.iter().chain([&self.whole]);
        let mut sample: Vec<_> = partitions.flat_map(sampling::neighbours).collect();
        let mut witnesses = BTreeMap::<Goal, Vec<_>>::default();
        for size in 0..=limits.max_size.min(width) {
            sample.extend(witnesses.values().flatten());
            self.learn(std::mem::take(&mut sample), &std::mem::take(&mut witnesses), &mut known)?;
            let sets = candidates(&mut known, size, limits, self.control)?;
            for trial in self.validate(&self.whole, &self.in_split_order(goals, sets), 0)? {
                match trial {
                    Trial::Met(met) => found.push(met),
                    Trial::BrokenBy(goal, pair) => witnesses.entry(goal).or_default().push(pair),
                    Trial::Trivial => {}
                }
            }
            if known.iter().all(|obstacles| obstacles.is_settled) {
                break;
            }
        }
        Ok(())
    }

    /// Each goal must learn from its own `witnesses`. The other `pairs` only spare it trials, so it
    /// takes as many of them as are cheap.
    fn learn(
        &self,
        pairs: Vec<Pair>,
        witnesses: &BTreeMap<Goal, Vec<Pair>>,
        known: &mut [Obstacles],
    ) -> Result<(), Stop> {
        let with_order = known.iter().any(|each| matches!(each.goal, Goal::Orders { .. }));
        let (differences, is_whole) =
            self.differences(pairs, MOST_CELLS / self.grid.width().max(1), with_order);
        let quota = (MOST_LESSONS / known.len()).max(FEWEST_LESSONS);
        known.par_iter_mut().filter(|each| !each.is_settled).try_for_each(|obstacles| {
            let goal = obstacles.goal;
            let mut add = |(count, pair): (usize, &Difference)| {
                obstacles.add(pair.differing.clone());
                if count % 256 == 0 { self.control.check() } else { Ok(()) }
            };
            let mut breaking = differences.iter().filter(|pair| goal.is_broken_by(pair));
            breaking.by_ref().take(quota).enumerate().try_for_each(&mut add)?;
            match witnesses.get(&goal).filter(|_| !is_whole || breaking.next().is_some()) {
                Some(own) => self
                    .differences(own.clone(), usize::MAX, false)
                    .0
                    .iter()
                    .enumerate()
                    .try_for_each(add),
                None => Ok(()),
            }
        })
    }

    /// Those of an even sample of the pairs, and whether that is all of them.
    fn differences(
        &self,
        mut pairs: Vec<Pair>,
        most: usize,
        with_order: bool,
    ) -> (Vec<Difference>, bool) {
        pairs.sort_unstable();
        pairs.dedup();
        let sample = pairs.par_iter().step_by(pairs.len().div_ceil(most.max(1)).max(1));
        let mut differences: Vec<_> =
            sample.map(|&pair| Difference::of(self.grid, pair, with_order)).collect();
        // Small ones first, as they make the others needless.
        differences.par_sort_unstable_by(|a, b| {
            (a.differing.len().cmp(&b.differing.len())).then_with(|| a.cmp(b))
        });
        differences.dedup();
        (differences, pairs.len() <= most)
    }

    fn in_split_order(&self, goals: &[Goal], sets: Vec<Vec<Vec<usize>>>) -> Vec<Candidate> {
        let rank = |&column: &usize| (self.by_column[column].surplus(), column);
        let mut all = Vec::new();
        for (&goal, sets) in goals.iter().zip(sets) {
            all.extend(sets.into_iter().map(|mut columns| {
                columns.sort_unstable_by_key(rank);
                Candidate { columns, goal }
            }));
        }
        all.par_sort_by(|a, b| a.columns.cmp(&b.columns));
        all
    }

    /// The candidates have one size, and share their first `depth` columns, whose partition this is.
    fn validate(
        &self,
        partition: &Partition,
        candidates: &[Candidate],
        depth: usize,
    ) -> Result<Vec<Trial>, Stop> {
        self.control.check()?;
        if candidates.first().is_none_or(|first| first.columns.len() == depth) {
            return Ok(candidates.par_iter().map(|each| self.try_on(partition, each)).collect());
        }
        let branches = candidates.par_chunk_by(|a, b| a.columns[depth] == b.columns[depth]);
        let trials = branches.map(|branch| match branch[0].columns[depth] {
            column if depth == 0 => self.validate(&self.by_column[column], branch, 1),
            column => {
                self.validate(&partition.split(&self.grid.columns[column]), branch, depth + 1)
            }
        });
        Ok(trials.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    fn try_on(&self, partition: &Partition, Candidate { columns, goal }: &Candidate) -> Trial {
        if goal.is_trivial(self.grid, partition) {
            return Trial::Trivial;
        }
        if let Some(pair) = goal.witness(self.grid, partition) {
            return Trial::BrokenBy(*goal, pair);
        }
        let mut columns = columns.clone();
        columns.sort_unstable();
        let support = partition.row_count();
        Trial::Met(Met { goal: *goal, columns, support, exceptions: Vec::new() })
    }
}
