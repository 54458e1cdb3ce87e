//! Keys and functional dependencies that hold once a few rows are taken out (the measure g3).
//!
//! No one pair refutes such a dependency, so obstacles come from failed candidates. Each is grown
//! into a maximal set that still fails, and any valid set must have a column outside that one. This
//! is "dualize and advance" (Gunopulos et al.). It costs a split for each column of the table, for
//! each maximal failing set.

use super::obstacles::{Obstacles, candidates};
use super::{Goal, Limits, Met, Outcome};
use crate::grid::Grid;
use crate::partition::Partition;
use rayon::prelude::*;
use rdfq_core::Control;
use rdfq_core::internal::Stop;
use rdfq_views::internal::Set as ColumnSet;

pub(crate) fn search(
    grid: &Grid,
    goals: &[Goal],
    allowed: usize,
    limits: Limits,
    control: &Control,
) -> Outcome {
    if goals.is_empty() {
        return Outcome::default();
    }
    let whole = Partition::whole((0..grid.rows as u32).collect());
    let by_column = grid.columns.par_iter().map(|column| whole.split(column)).collect();
    let tolerant = Tolerant { grid, allowed, whole, by_column, order: grid.by_selectivity() };
    let mut known: Vec<_> = goals.iter().map(|&goal| Obstacles::new(goal, grid.width())).collect();
    let mut met = Vec::new();
    let stop = (0..=limits.max_size.min(grid.width())).try_for_each(|size| {
        let sets = candidates(&mut known, size, limits, control)?;
        let level = known.par_iter_mut().zip(sets).map(|(obstacles, sets)| {
            let trials = sets.into_iter().map(|set| {
                control.check()?;
                Ok(tolerant.try_on(set, obstacles))
            });
            trials.filter_map(Result::transpose).collect::<Result<Vec<_>, Stop>>()
        });
        met.extend(level.collect::<Result<Vec<_>, _>>()?.into_iter().flatten());
        Ok(())
    });
    Outcome { met, stop: stop.err() }
}

struct Tolerant<'a> {
    grid: &'a Grid,
    allowed: usize,
    whole: Partition,
    by_column: Vec<Partition>,
    /// The columns, from the most selective.
    order: Vec<usize>,
}

impl Tolerant<'_> {
    fn try_on(&self, columns: Vec<usize>, obstacles: &mut Obstacles) -> Option<Met> {
        if !obstacles.are_all_hit_by(&columns) {
            return None;
        }
        let goal = obstacles.goal;
        let mut chosen = self.order.iter().filter(|column| columns.contains(column));
        let first = chosen.next().map_or(&self.whole, |&column| &self.by_column[column]);
        let mut partition =
            chosen.fold(first.clone(), |so_far, &column| so_far.split(&self.grid.columns[column]));
        if let Some(exceptions) = self.exceptions(goal, &partition) {
            return Some(Met { goal, columns, support: partition.row_count(), exceptions });
        }
        let mut outside = ColumnSet::empty(self.grid.width());
        let is_free = |column: &usize| !goal.columns().chain(columns.clone()).any(|c| c == *column);
        for column in self.order.iter().rev().copied().filter(is_free) {
            let finer = partition.split(&self.grid.columns[column]);
            match self.exceptions(goal, &finer) {
                Some(_) => outside.insert(column),
                None => partition = finer,
            }
        }
        obstacles.add(outside);
        None
    }

    /// The rows outside the majority of their group, unless they are too many.
    fn exceptions(&self, goal: Goal, partition: &Partition) -> Option<Vec<u32>> {
        let Goal::Determines(column) = goal else {
            let repeats = partition.groups().flat_map(|group| &group[1..]);
            return (partition.surplus() <= self.allowed).then(|| repeats.copied().collect());
        };
        let column = &self.grid.columns[column];
        let (mut counts, mut exceptions) = (vec![0u32; column.code_count as usize], Vec::new());
        for group in partition.groups() {
            let mut commonest = (0, 0);
            for code in group.iter().map(|&row| column.code(row)) {
                counts[code as usize] += 1;
                commonest = commonest.max((counts[code as usize], code));
            }
            if exceptions.len() + group.len() - commonest.0 as usize > self.allowed {
                return None;
            }
            group.iter().for_each(|&row| counts[column.code(row) as usize] = 0);
            exceptions.extend(group.iter().filter(|&&row| column.code(row) != commonest.1));
        }
        Some(exceptions)
    }
}
