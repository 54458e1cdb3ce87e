//! The minimal dependencies that no vector of similarities breaks.
//!
//! A left side holds if it rules out each vector that is too low on the right, so the search is one
//! for minimal hitting sets. It takes a vector that is still in, and tries each way to rule it out.

use super::similarities::Vector;
use crate::search::Limits;
use rdfq_core::Control;
use rdfq_core::internal::Stop;
use rdfq_core::internal::advice::MAX_CANDIDATES;

/// Each side is a column with a level.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Found {
    pub left: Vec<(usize, u16)>,
    pub right: (usize, u16),
    pub support: u64,
}

struct Search<'a> {
    right: usize,
    /// The level on the right that is sought.
    level: u16,
    limits: Limits,
    control: &'a Control,
    left: Vec<u16>,
    /// What earlier branches have left of each column's levels.
    ceilings: Vec<u16>,
    found: Vec<Found>,
}

/// `tops` are the highest level of each column.
pub(super) fn minimal(
    vectors: &[Vector],
    tops: &[u16],
    right: usize,
    limits: Limits,
    control: &Control,
) -> Result<Vec<Found>, Stop> {
    let (left, ceilings) = (vec![0; tops.len()], tops.to_vec());
    let mut search = Search { right, level: 0, limits, control, left, ceilings, found: Vec::new() };
    search.ceilings[right] = 0;
    let mut vectors: Vec<_> = vectors.iter().collect();
    vectors.sort_by_key(|it| it.0[right]);
    let (mut obstacles, mut passed) = (Vec::<&[u16]>::new(), 0);
    for same in vectors.chunk_by(|a, b| a.0[right] == b.0[right]) {
        search.level = same[0].0[right];
        if search.level > 0 {
            // The level is the highest that follows only if a pair has just that.
            let witnesses: Vec<_> = same.iter().map(|it| &*it.0).collect();
            let start = search.found.len();
            search.narrow(&obstacles, &witnesses, &[])?;
            for found in &mut search.found[start..] {
                let meets = |it: &&&Vector| found.left.iter().all(|&(at, level)| it.0[at] >= level);
                found.support = vectors[passed..].iter().filter(meets).map(|it| it.1).sum();
            }
        }
        passed += same.len();
        add_maximal(&mut obstacles, same, right);
    }
    Ok(search.found)
}

/// To rule out a vector is to rule out all below it.
fn add_maximal<'a>(obstacles: &mut Vec<&'a [u16]>, more: &[&'a Vector], right: usize) {
    let covers = |high: &[u16], low: &[u16]| {
        high.iter().zip(low).enumerate().all(|(at, (high, low))| high >= low || at == right)
    };
    let mut more: Vec<_> = more.iter().map(|it| &*it.0).collect();
    more.sort_by_cached_key(|it| {
        std::cmp::Reverse(it.iter().map(|&it| u64::from(it)).sum::<u64>())
    });
    for vector in more {
        if !obstacles.iter().any(|it| covers(it, vector)) {
            obstacles.retain(|it| !covers(vector, it));
            obstacles.push(vector);
        }
    }
}

impl Search<'_> {
    /// `critical` has, for each column in use, the obstacles that only its very level rules out.
    fn narrow(
        &mut self,
        obstacles: &[&[u16]],
        witnesses: &[&[u16]],
        critical: &[(usize, Vec<&[u16]>)],
    ) -> Result<(), Stop> {
        let ways = |it: &&&[u16]| {
            it.iter().zip(&self.ceilings).filter(|(level, ceiling)| level < ceiling).count()
        };
        let Some(&obstacle) = obstacles.iter().min_by_key(ways) else { return self.record() };
        self.control.check()?;
        let (before, has_room) = (self.ceilings.clone(), critical.len() < self.limits.max_size);
        for column in (0..obstacle.len()).filter(|&at| obstacle[at] < before[at] && has_room) {
            let mut levels: Vec<_> = obstacles.iter().map(|it| it[column] + 1).collect();
            levels.retain(|&it| it > obstacle[column] && it <= before[column]);
            levels.sort_unstable();
            levels.dedup();
            self.ceilings[column] = 0;
            for level in levels {
                let meeting = |vectors: &[&'_ [u16]]| vectors.iter().any(|it| it[column] >= level);
                if !meeting(witnesses) || !critical.iter().all(|it| meeting(&it.1)) {
                    break;
                }
                let own = (
                    column,
                    obstacles.iter().copied().filter(|it| it[column] + 1 == level).collect(),
                );
                let critical =
                    critical.iter().map(|it| (it.0, at_least(&it.1, column, level))).chain([own]);
                self.left[column] = level;
                self.narrow(
                    &at_least(obstacles, column, level),
                    &at_least(witnesses, column, level),
                    &Vec::from_iter(critical),
                )?;
            }
            (self.left[column], self.ceilings[column]) = (0, obstacle[column]);
        }
        self.ceilings = before;
        Ok(())
    }

    fn record(&mut self) -> Result<(), Stop> {
        if self.found.len() >= self.limits.max_candidates {
            return Err(Stop::Budget(format!(
                "there are too many matching dependencies; to go on, {MAX_CANDIDATES}"
            )));
        }
        let left = self.left.iter().copied().enumerate().filter(|it| it.1 > 0).collect();
        self.found.push(Found { left, right: (self.right, self.level), support: 0 });
        Ok(())
    }
}

fn at_least<'a>(vectors: &[&'a [u16]], column: usize, level: u16) -> Vec<&'a [u16]> {
    vectors.iter().copied().filter(|it| it[column] >= level).collect()
}
