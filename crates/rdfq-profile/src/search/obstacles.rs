//! What is known against a goal so far, and the candidates that it leaves.

use super::{Goal, Limits, capped_at};
use rayon::prelude::*;
use rdfq_core::Control;
use rdfq_core::internal::Stop;
use rdfq_views::internal::Set as ColumnSet;
use rdfq_views::internal::hitting_sets::{Hypergraph, Search};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A set that holds another is needless but harmless, and not worth seeking among more than this.
const MOST_COMPARED: usize = if cfg!(test) { 3 } else { 3000 };

/// Sets of which a candidate must take a column each.
pub(super) struct Obstacles {
    pub goal: Goal,
    width: usize,
    sets: Vec<ColumnSet>,
    /// Whether every minimal set for the goal has been found.
    pub is_settled: bool,
}

impl Obstacles {
    pub fn new(goal: Goal, width: usize) -> Self {
        Self { goal, width, sets: Vec::new(), is_settled: false }
    }

    pub fn add(&mut self, mut set: ColumnSet) {
        self.goal.columns().for_each(|column| set.remove(column));
        if !self.sets.iter().take(MOST_COMPARED).any(|known| known.is_subset(&set)) {
            if self.sets.len() <= MOST_COMPARED {
                self.sets.retain(|known| !set.is_subset(known));
            }
            self.sets.push(set);
        }
    }

    pub fn are_all_hit_by(&self, columns: &[usize]) -> bool {
        self.sets.iter().all(|set| columns.iter().any(|&column| set.contains(column)))
    }

    /// The minimal hitting sets of exactly `size` columns. Smaller ones must all be valid.
    fn candidates(
        &mut self,
        size: usize,
        most: usize,
        control: &Control,
    ) -> Result<Vec<Vec<usize>>, Stop> {
        let mut edges = Hypergraph::new(self.width);
        self.sets.iter().for_each(|set| edges.push(set.iter(), 1));
        let up_to = |max_size| {
            let found =
                Search { max_size, max_sets: most, ..Search::default() }.run(&edges, control);
            found.stop.map_or(Ok(found.sets), Err)
        };
        let mut sets = up_to(size)?;
        sets.retain(|set| set.len() == size);
        // A minimal hitting set has an obstacle of its own for each column.
        self.is_settled = sets.is_empty() && size > self.sets.len();
        Ok(sets)
    }
}

/// For each goal, its candidates of `size` columns. Past the limit, none at all: which goal met it
/// would depend on the threads' timing.
pub(super) fn candidates(
    all: &mut [Obstacles],
    size: usize,
    limits: Limits,
    control: &Control,
) -> Result<Vec<Vec<Vec<usize>>>, Stop> {
    let total = AtomicUsize::new(0);
    let of_goal = |obstacles: &mut Obstacles| {
        if obstacles.is_settled {
            return Ok(Vec::new());
        }
        control.check()?;
        match obstacles.candidates(size, limits.max_candidates, control) {
            Ok(sets)
                if total.fetch_add(sets.len(), Relaxed) + sets.len() <= limits.max_candidates =>
            {
                Ok(sets)
            }
            Ok(_) | Err(Stop::Budget(_)) => Err(capped_at(size)),
            Err(stop) => Err(stop),
        }
    };
    all.par_iter_mut().map(of_goal).collect()
}
