//! Both searches against trying every set on every pair.

use super::*;
use crate::grid::{Coded, Grid};
use rdfq_core::Control;
use std::collections::BTreeMap;

const NO_LIMITS: Limits = Limits { max_size: usize::MAX, max_candidates: usize::MAX };

fn random_grid(random: &mut fastrand::Rng, width: usize) -> Grid {
    let rows = random.usize(..14);
    let column = |_| {
        let code_count = random.u32(1..6);
        let codes = (0..rows).map(|_| random.u32(..code_count)).collect();
        Coded { codes, code_count, ordered: code_count - random.u32(..2) }
    };
    Grid { rows, columns: (0..width).map(column).collect() }
}

fn all_goals(width: usize, with_orders: bool) -> Vec<Goal> {
    let pairs = (0..width).flat_map(|left| (left + 1..width).map(move |right| (left, right)));
    let orders = pairs.filter(|_| with_orders).flat_map(|(left, right)| {
        [false, true].map(|descending| Goal::Orders { left, right, descending })
    });
    (0..width).map(Goal::Determines).chain([Goal::Key]).chain(orders).collect()
}

/// The fewest rows to take out, or for an order just whether there are any.
fn faults(grid: &Grid, goal: Goal, set: &[usize]) -> usize {
    let mut groups = BTreeMap::<Vec<u32>, Vec<u32>>::new();
    for row in 0..grid.rows as u32 {
        let cells = set.iter().map(|&column| grid.columns[column].code(row));
        groups.entry(cells.collect()).or_default().push(row);
    }
    let in_group = |rows: &Vec<u32>| match goal {
        Goal::Key => rows.len() - 1,
        Goal::Determines(column) => {
            let code = |row: &u32| grid.columns[column].code(*row);
            let like = |row| rows.iter().filter(|other| code(other) == code(row)).count();
            rows.len() - rows.iter().map(like).max().unwrap()
        }
        Goal::Orders { left, right, descending } => {
            let is_below = |column: usize, a, b| {
                let column = &grid.columns[column];
                column.rank(a).zip(column.rank(b)).is_some_and(|(a, b)| a < b)
            };
            let is_swap = |&(a, b): &(u32, u32)| {
                is_below(left, a, b)
                    && if descending { is_below(right, a, b) } else { is_below(right, b, a) }
            };
            rows.iter().flat_map(|&a| rows.iter().map(move |&b| (a, b))).filter(is_swap).count()
        }
    };
    groups.values().map(in_group).sum()
}

fn brute_force(grid: &Grid, goals: &[Goal], allowed: usize) -> Vec<(Goal, Vec<usize>, usize)> {
    let mut all = Vec::new();
    for &goal in goals {
        for mask in 0..1u32 << grid.width() {
            let set: Vec<_> = (0..grid.width()).filter(|column| mask >> column & 1 == 1).collect();
            let holds = |set: &[usize]| faults(grid, goal, set) <= allowed;
            let without = |at| [&set[..at], &set[at + 1..]].concat();
            let is_fixed = |column| faults(grid, Goal::Determines(column), &set) == 0;
            if goal.columns().all(|column| !set.contains(&column))
                && holds(&set)
                && (0..set.len()).all(|at| !holds(&without(at)))
                && !(matches!(goal, Goal::Orders { .. }) && goal.columns().any(is_fixed))
            {
                all.push((goal, set.clone(), faults(grid, goal, &set)));
            }
        }
    }
    all.sort();
    all
}

fn listed(outcome: Outcome) -> Vec<(Goal, Vec<usize>, usize)> {
    let brief = |met: Met| (met.goal, met.columns, met.exceptions.len());
    let mut all: Vec<_> = outcome.met.into_iter().map(brief).collect();
    all.sort();
    all
}

#[test]
fn the_hybrid_search_equals_brute_force() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..300 {
        let grid = random_grid(&mut random, 1 + round % 6);
        let goals = all_goals(grid.width(), true);
        let found = exact(&grid, &goals, NO_LIMITS, &Control::new());
        assert_eq!(listed(found), brute_force(&grid, &goals, 0), "round {round}");
    }
}

#[test]
fn the_tolerant_search_equals_brute_force() {
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..300 {
        let grid = random_grid(&mut random, 1 + round % 6);
        let (goals, allowed) = (all_goals(grid.width(), false), random.usize(..4));
        let found = with_exceptions(&grid, &goals, allowed, NO_LIMITS, &Control::new());
        assert_eq!(listed(found), brute_force(&grid, &goals, allowed), "round {round}");
    }
}

#[test]
fn past_its_budget_the_search_gives_all_the_small_sets_and_says_so() {
    let mut random = fastrand::Rng::with_seed(3);
    let grid = std::iter::repeat_with(|| random_grid(&mut random, 70)).find(|grid| grid.rows > 12);
    let (grid, goals) = (grid.unwrap(), all_goals(70, false));
    let capped =
        exact(&grid, &goals, Limits { max_candidates: 9000, ..NO_LIMITS }, &Control::new());
    let max_size = (1..70).find(|size| capped.stop == Some(capped_at(size + 1))).unwrap();
    assert!(!capped.met.is_empty());
    let small = exact(&grid, &goals, Limits { max_size, ..NO_LIMITS }, &Control::new());
    assert_eq!(listed(capped), listed(small));
}
