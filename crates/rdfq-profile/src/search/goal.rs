//! What a set of columns may achieve, and the pairs of rows that stand in its way.

use crate::grid::{Coded, Grid};
use crate::partition::Partition;
use rdfq_views::internal::Set as ColumnSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Goal {
    /// No two rows agree on the set.
    Key,
    /// Rows that agree on the set agree on this column.
    Determines(usize),
    /// Among rows that agree on the set, as `left` rises `right` never falls, or if `descending`
    /// never rises. This is FastOD's order compatibility.
    Orders { left: usize, right: usize, descending: bool },
}

/// How one row stands to another.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Difference {
    pub differing: ColumnSet,
    less: ColumnSet,
    greater: ColumnSet,
}

impl Difference {
    pub fn of(grid: &Grid, (one, other): (u32, u32), with_order: bool) -> Self {
        let none = ColumnSet::empty(grid.width());
        let (mut differing, mut less, mut greater) = (none.clone(), none.clone(), none);
        for (position, column) in grid.columns.iter().enumerate() {
            let (one, other) = (column.code(one), column.code(other));
            if one != other {
                differing.insert(position);
                if with_order && one.max(other) < column.ordered {
                    if one < other { &mut less } else { &mut greater }.insert(position);
                }
            }
        }
        // A pair and its mirror image break the same goals.
        if greater < less {
            std::mem::swap(&mut less, &mut greater);
        }
        Self { differing, less, greater }
    }

    #[inline]
    fn direction(&self, column: usize) -> i8 {
        i8::from(self.less.contains(column)) - i8::from(self.greater.contains(column))
    }
}

impl Goal {
    /// The columns that the goal speaks of, which no set that meets it may hold.
    pub fn columns(self) -> impl Iterator<Item = usize> {
        let columns = match self {
            Self::Key => [None, None],
            Self::Determines(column) => [Some(column), None],
            Self::Orders { left, right, .. } => [Some(left), Some(right)],
        };
        columns.into_iter().flatten()
    }

    #[inline]
    pub(super) fn is_broken_by(self, pair: &Difference) -> bool {
        match self {
            Self::Key => true,
            Self::Determines(column) => pair.differing.contains(column),
            Self::Orders { left, right, descending } => {
                pair.direction(left) * pair.direction(right) == if descending { 1 } else { -1 }
            }
        }
    }

    /// Two rows of one group that break the goal, if there are any.
    pub(super) fn witness(self, grid: &Grid, partition: &Partition) -> Option<(u32, u32)> {
        let mut groups = partition.groups();
        match self {
            Self::Key => groups.next().map(|group| (group[0], group[1])),
            Self::Determines(column) => {
                let column = &grid.columns[column];
                let mut neighbours = groups.flat_map(|group| group.windows(2));
                let pair = neighbours.find(|pair| column.code(pair[0]) != column.code(pair[1]))?;
                Some((pair[0], pair[1]))
            }
            Self::Orders { left, right, descending } => {
                let (columns, mut points) = ([left, right].map(|c| &grid.columns[c]), Vec::new());
                groups.find_map(|group| swap_in(group, columns, descending, &mut points))
            }
        }
    }

    /// Whether a functional dependency says all that this does.
    pub(super) fn is_trivial(self, grid: &Grid, partition: &Partition) -> bool {
        let is_fixed = |column| Self::Determines(column).witness(grid, partition).is_none();
        matches!(self, Self::Orders { .. }) && self.columns().any(is_fixed)
    }
}

/// In the order of both columns, a swap shows as a fall in the second between neighbours.
fn swap_in(
    group: &[u32],
    [left, right]: [&Coded; 2],
    descending: bool,
    points: &mut Vec<(u32, u32, u32)>,
) -> Option<(u32, u32)> {
    let flip = if descending { u32::MAX } else { 0 };
    points.clear();
    points.extend(
        group.iter().filter_map(|&row| Some((left.rank(row)?, right.rank(row)? ^ flip, row))),
    );
    points.sort_unstable();
    points.windows(2).find(|pair| pair[0].1 > pair[1].1).map(|pair| (pair[0].2, pair[1].2))
}
