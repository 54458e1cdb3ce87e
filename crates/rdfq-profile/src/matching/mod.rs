//! Matching dependencies: rows that are alike in some columns are alike in another.
//!
//! As in HyMD (Schirmer et al., 2020), a column is compared with itself by Levenshtein similarity,
//! and the thresholds are those that occur in the data. Every pair of rows gives a vector of
//! similarities, and each distinct vector lowers or narrows the dependencies that it breaks.

mod induction;
mod similarities;

use crate::grid::Grid;
use crate::profile::Property;
use crate::search::Limits;
use rayon::prelude::*;
use rdfq_core::internal::{Stop, list, percent, thousands};
use rdfq_core::{Control, Term};
use similarities::Similarities;
use std::fmt;

/// Every pair is compared, so their number has to end somewhere.
const MOST_ROWS: usize = 50_000;

/// Rows that are at least so alike in each property on the left are so alike in that on the right.
/// It prints as a sentence.
#[derive(Clone, Debug)]
pub struct MatchingDependency {
    text: String,
    left: Vec<(Term, f64)>,
    right: (Term, f64),
    support: u64,
}

impl MatchingDependency {
    /// Each property with its least similarity, from 0.7 to 1.
    pub fn left(&self) -> &[(Term, f64)] {
        &self.left
    }

    /// The property, and the similarity that follows.
    pub fn right(&self) -> (&Term, f64) {
        (&self.right.0, self.right.1)
    }

    /// How many pairs of rows meet the left side.
    pub fn support(&self) -> u64 {
        self.support
    }
}

impl fmt::Display for MatchingDependency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// All minimal ones that some pair meets, the best supported first. `text` gives that of a row's
/// cell in a column, if it has just one value.
pub(crate) fn search<'a>(
    grid: &Grid,
    text: &(dyn Fn(u32, usize) -> Option<&'a str> + Sync),
    properties: &[Property],
    limits: Limits,
    control: &Control,
) -> Result<Vec<MatchingDependency>, Stop> {
    if grid.rows > MOST_ROWS {
        return Err(Stop::Budget(format!(
            "matching dependencies are sought among at most {} rows",
            thousands(MOST_ROWS)
        )));
    }
    let of_column = |at| Similarities::new(&grid.columns[at], |row| text(row, at), control);
    let columns: Vec<_> =
        (0..grid.width()).into_par_iter().map(of_column).collect::<Result<_, _>>()?;
    let vectors = similarities::vectors(grid, &columns, control)?;
    let tops: Vec<_> = columns.iter().map(|it| it.thresholds.len() as u16).collect();
    let for_right = |right| induction::minimal(&vectors, &tops, right, limits, control);
    let mut all =
        (0..grid.width()).into_par_iter().map(for_right).collect::<Result<Vec<_>, _>>()?.concat();
    all.sort_by_cached_key(|it| {
        (std::cmp::Reverse(it.support), it.left.len(), it.right, it.left.clone())
    });
    let side = |(at, level): (usize, u16)| {
        (properties[at].term.clone(), columns[at].thresholds[usize::from(level) - 1])
    };
    let words = |it: (usize, u16)| match side(it).1 {
        1.0 => format!("the same {}", properties[it.0].name),
        share => format!("{} {} alike", properties[it.0].name, percent(share)),
    };
    let worded = |it: induction::Found| MatchingDependency {
        text: match it.left[..] {
            [] => format!("all rows have {}", words(it.right)),
            _ => format!(
                "rows with {} have {}",
                list(it.left.iter().copied().map(words), "and"),
                words(it.right)
            ),
        },
        left: it.left.into_iter().map(side).collect(),
        right: side(it.right),
        support: it.support,
    };
    Ok(all.into_par_iter().map(worded).collect())
}

#[cfg(test)]
mod tests {
    use crate::{Profiler, Task};
    use rdfq_core::Graph;
    use std::collections::BTreeSet;

    /// In thousandths.
    fn similarity(a: &str, b: &str) -> u32 {
        let length = a.len().max(b.len());
        Some((1000 * (length - strsim::levenshtein(a, b)) / length) as u32)
            .filter(|&it| it >= 700)
            .unwrap_or(0)
    }

    #[test]
    fn the_search_equals_brute_force() {
        const WORDS: [&str; 6] = ["abcde", "abcdx", "abcd", "abcdefg", "abcdefh", "zzz"];
        let (mut random, mut seen) = (fastrand::Rng::with_seed(4), 0);
        for _ in 0..200 {
            let rows: Vec<[&str; 4]> = (0..random.usize(2..9))
                .map(|_| [(); 4].map(|()| WORDS[random.usize(..6)]))
                .collect();
            let graph = Graph::from_rows(&["0", "1", "2", "3"], rows.clone()).unwrap();
            let profile = Profiler::new().with_tasks([Task::Matching]).run(&graph).unwrap();
            let side = |term: &rdfq_core::Term, share: f64| {
                (term.column().unwrap().parse::<usize>().unwrap(), (share * 1000.0 + 1e-6) as u32)
            };
            let found = profile.tables()[0].matching_dependencies().iter().map(|it| {
                let mut left = [0; 4];
                it.left()
                    .iter()
                    .map(|it| side(&it.0, it.1))
                    .for_each(|(at, share)| left[at] = share);
                (left, side(it.right().0, it.right().1), it.support())
            });

            let pairs = (0..rows.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
            let pairs: Vec<_> = pairs
                .map(|(a, b)| [0, 1, 2, 3].map(|at| similarity(rows[a][at], rows[b][at])))
                .collect();
            let mut lefts = vec![[0; 4]];
            for at in 0..4 {
                let shares = BTreeSet::from_iter(pairs.iter().map(|it| it[at]).chain([0]));
                lefts = lefts
                    .iter()
                    .flat_map(|left| {
                        shares.iter().map(move |&it| {
                            std::array::from_fn(|n| if n == at { it } else { left[n] })
                        })
                    })
                    .collect();
            }
            let below = |low: &[u32; 4], high: &[u32; 4]| low.iter().zip(high).all(|(a, b)| a <= b);
            let mut naive = BTreeSet::new();
            for right in 0..4 {
                let meeting = |left: [u32; 4]| pairs.iter().filter(move |it| below(&left, it));
                let holding = lefts
                    .iter()
                    .filter(|it| it[right] == 0)
                    .filter_map(|&it| Some((it, meeting(it).map(|it| it[right]).min()?)));
                let holding: Vec<_> = holding.filter(|it| it.1 > 0).collect();
                let is_minimal = |own: &&([u32; 4], u32)| {
                    !holding.iter().any(|it| it.0 != own.0 && below(&it.0, &own.0) && it.1 >= own.1)
                };
                naive.extend(
                    holding
                        .iter()
                        .filter(is_minimal)
                        .map(|it| (it.0, (right, it.1), meeting(it.0).count() as u64)),
                );
            }
            let mut found = Vec::from_iter(found);
            found.sort_unstable();
            seen += found.len();
            assert_eq!(found, Vec::from_iter(naive), "{rows:?}");
        }
        assert!(seen > 500);
    }
}
