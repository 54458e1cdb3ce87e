//! Pairs of rows that are alike, and so rule out many candidates each.

use crate::grid::Grid;
use crate::partition::Partition;
use rayon::prelude::*;

/// More pairs for a column rule out little that validation would not find at once.
const PAIRS_PER_COLUMN: usize = 1000;

/// All rows in one group, with those that agree on the coarse columns side by side.
pub(super) fn alike_rows_together(grid: &Grid) -> Partition {
    let mut keys: Vec<(u64, u32)> = (0..grid.rows as u32).map(|row| (0, row)).collect();
    let mut room = u64::MAX;
    for &column in grid.by_selectivity().iter().rev() {
        let column = &grid.columns[column];
        room /= u64::from(column.code_count.max(1));
        if room == 0 {
            break;
        }
        for ((key, _), &code) in keys.iter_mut().zip(&column.codes) {
            *key = *key * u64::from(column.code_count) + u64::from(code);
        }
    }
    keys.par_sort_unstable();
    Partition::whole(keys.into_iter().map(|(_, row)| row).collect())
}

/// Neighbours within the groups, evenly spread.
pub(super) fn neighbours(partition: &Partition) -> impl Iterator<Item = (u32, u32)> + '_ {
    let stride = partition.surplus().div_ceil(PAIRS_PER_COLUMN).max(1);
    let pairs = partition.groups().flat_map(|group| group.windows(2));
    pairs.step_by(stride).map(|pair| (pair[0], pair[1]))
}
