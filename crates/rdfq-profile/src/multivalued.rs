//! Multivalued dependencies, from the dependency basis of each left side (Fagin, 1977).

use crate::grid::Grid;
use crate::partition::Partition;
use crate::profile::Property;
use crate::search::{Limits, capped_at};
use rayon::prelude::*;
use rdfq_core::internal::{Stop, list};
use rdfq_core::{Control, Term};
use std::fmt;

/// Two values of one block with two of another take this many rows.
const SMALLEST_PRODUCT: usize = 4;

/// Among rows that agree on the left side, the values of the right side occur with all the values of
/// the other columns. It prints as a sentence.
#[derive(Clone, Debug)]
pub struct MultivaluedDependency {
    text: String,
    left: Vec<Term>,
    right: Vec<Term>,
}

impl MultivaluedDependency {
    pub(crate) fn new((left, right): &Found, properties: &[Property]) -> Self {
        let named = |set: &[usize]| list(set.iter().map(|&it| &properties[it].name), "and");
        let terms = |set: &[usize]| set.iter().map(|&it| properties[it].term.clone()).collect();
        let given =
            if left.is_empty() { String::new() } else { format!("for the same {}, ", named(left)) };
        let verb = if right.len() == 1 { "is" } else { "are" };
        Self {
            text: format!("{given}{} {verb} independent of the rest", named(right)),
            left: terms(left),
            right: terms(right),
        }
    }

    /// The properties that are given.
    pub fn left(&self) -> &[Term] {
        &self.left
    }

    /// The properties that vary together, and apart from the rest.
    pub fn right(&self) -> &[Term] {
        &self.right
    }
}

impl fmt::Display for MultivaluedDependency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The columns of the left side and of the right, each in order.
pub(crate) type Found = (Vec<usize>, Vec<usize>);

/// All whose two sides are minimal, and with a group in which both the right side and the rest vary.
pub(crate) fn search(grid: &Grid, limits: Limits, control: &Control) -> (Vec<Found>, Option<Stop>) {
    let (mut found, mut level) = (Vec::<Found>::new(), vec![Vec::new()]);
    for size in 0..=limits.max_size.min(grid.width()) {
        if level.len() > limits.max_candidates {
            return (found, Some(capped_at(size)));
        }
        let try_left = |left: Vec<usize>| {
            let all = Partition::whole((0..grid.rows as u32).collect());
            let groups = left.iter().fold(all, |groups, &it| groups.split(&grid.columns[it]));
            let mut blocks = basis(grid, &left, &groups);
            let varies = |group: &[u32], column: usize| {
                group
                    .iter()
                    .any(|&it| grid.columns[column].code(it) != grid.columns[column].code(group[0]))
            };
            blocks.retain(|block| {
                let side_varies = |group, is_own| {
                    (0..grid.width()).any(|it| block.contains(&it) == is_own && varies(group, it))
                };
                groups.groups().any(|group| side_varies(group, true) && side_varies(group, false))
            });
            let may_grow = groups.groups().any(|it| it.len() >= SMALLEST_PRODUCT);
            (left, blocks, may_grow)
        };
        let tried: Vec<_> =
            level.into_par_iter().filter(|_| control.check().is_ok()).map(try_left).collect();
        let mut fresh = Vec::new();
        for (left, blocks, _) in &tried {
            let is_known = |block: &Vec<usize>| {
                found.iter().any(|it| it.1 == *block && it.0.iter().all(|it| left.contains(it)))
            };
            fresh.extend(
                blocks.iter().filter(|it| !is_known(it)).map(|it| (left.clone(), it.clone())),
            );
        }
        found.extend(fresh);
        if let Err(stop) = control.check() {
            return (found, Some(stop));
        }
        let open: Vec<_> = tried.into_iter().filter(|it| it.2).map(|it| it.0).collect();
        let wider = |left: &Vec<usize>| {
            let later = left.last().map_or(0, |it| it + 1)..grid.width();
            Vec::from_iter(later.map(|it| [left, &[it][..]].concat()))
        };
        let is_open = |left: &Vec<usize>| {
            (0..left.len())
                .all(|at| open.binary_search(&[&left[..at], &left[at + 1..]].concat()).is_ok())
        };
        level = open
            .iter()
            .flat_map(wider)
            .filter(is_open)
            .take(limits.max_candidates.saturating_add(1))
            .collect();
    }
    (found, None)
}

/// The finest blocks of varying columns of which each group is the product. A new column joins the
/// blocks that are no factor beside it.
fn basis(grid: &Grid, left: &[usize], groups: &Partition) -> Vec<Vec<usize>> {
    let distinct = |group: &[u32], columns: &[usize]| {
        let codes = |row: u32| columns.iter().map(move |&it| grid.columns[it].code(row));
        let mut rows = group.to_vec();
        rows.sort_unstable_by(|&a, &b| codes(a).cmp(codes(b)));
        rows.chunk_by(|&a, &b| codes(a).eq(codes(b))).count()
    };
    let varies = |&column: &usize| {
        let code = |&row: &u32| grid.columns[column].code(row);
        !left.contains(&column)
            && groups.groups().any(|group| group.iter().any(|it| code(it) != code(&group[0])))
    };
    let (mut blocks, mut seen) = (Vec::<Vec<usize>>::new(), Vec::new());
    for column in (0..grid.width()).filter(varies) {
        seen.push(column);
        let is_factor = |block: &Vec<usize>| {
            let rest: Vec<_> = seen.iter().copied().filter(|it| !block.contains(it)).collect();
            groups
                .groups()
                .all(|it| distinct(it, block) * distinct(it, &rest) == distinct(it, &seen))
        };
        let (factors, joined): (Vec<_>, Vec<_>) = blocks.into_iter().partition(is_factor);
        let mut joined = [joined.concat(), vec![column]].concat();
        joined.sort_unstable();
        blocks = [factors, vec![joined]].concat();
    }
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Coded;
    use std::collections::BTreeSet;

    /// By the definition: any two rows that agree on `left` may swap their `right`.
    fn holds(rows: &[Vec<u32>], left: u32, right: u32) -> bool {
        let has = |set: u32, at: usize| set >> at & 1 == 1;
        let swapped = |a: &[u32], b: &[u32]| {
            Vec::from_iter((0..a.len()).map(|at| if has(right, at) { a[at] } else { b[at] }))
        };
        let agree = |a: &[u32], b: &[u32]| (0..a.len()).all(|at| !has(left, at) || a[at] == b[at]);
        rows.iter().all(|a| rows.iter().all(|b| !agree(a, b) || rows.contains(&swapped(a, b))))
    }

    #[test]
    fn the_search_equals_brute_force() {
        let (mut random, mut seen) = (fastrand::Rng::with_seed(2), 0);
        for _ in 0..300 {
            let (width, halves) = (random.usize(3..6), random.usize(1..3));
            let mut part = |width| {
                Vec::from_iter(
                    (0..random.usize(1..4))
                        .map(|_| Vec::from_iter((0..width).map(|_| random.u32(..2)))),
                )
            };
            let mut rows = Vec::new();
            for key in 0..2 {
                let (ones, others) = (part(halves), part(width - 1 - halves));
                rows.extend(
                    ones.iter()
                        .flat_map(|a| others.iter().map(move |b| [&[key], &a[..], b].concat())),
                );
            }
            rows.truncate(rows.len() - random.usize(..2));
            let column = |at: usize| Coded {
                codes: rows.iter().map(|it| it[at]).collect(),
                code_count: 2,
                ordered: 0,
            };
            let grid = Grid { rows: rows.len(), columns: (0..width).map(column).collect() };
            let limits = Limits { max_size: usize::MAX, max_candidates: 1000 };
            let set = |columns: &[usize]| columns.iter().map(|it| 1u32 << it).sum::<u32>();
            let found: BTreeSet<_> = search(&grid, limits, &Control::new())
                .0
                .iter()
                .map(|it| (set(&it.0), set(&it.1)))
                .collect();

            let all = 1u32 << width;
            let below = |set: u32| (0..all).filter(move |it| it & set == *it && *it != set);
            let varies = |left: u32, set: u32| {
                let differ = |a: &[u32], b: &[u32], set: u32| {
                    (0..width).any(|at| set >> at & 1 == 1 && a[at] != b[at])
                };
                rows.iter().any(|a| {
                    [set, !set]
                        .iter()
                        .all(|&set| rows.iter().any(|b| !differ(a, b, left) && differ(a, b, set)))
                })
            };
            let is_listed = |&(left, right): &(u32, u32)| {
                left & right == 0
                    && varies(left, right)
                    && holds(&rows, left, right)
                    && below(right).all(|it| it == 0 || !holds(&rows, left, it))
                    && below(left).all(|it| !holds(&rows, it, right))
            };
            let naive: BTreeSet<_> = (0..all)
                .flat_map(|left| (1..all).map(move |right| (left, right)))
                .filter(is_listed)
                .collect();
            assert_eq!(found, naive, "{rows:?}");
            seen += naive.len();
        }
        assert!(seen > 100);
    }
}
