//! A column that spends about a bit on each row that has no value.

use super::Cell;

/// Some of a relation's rows. They are dense, and plain words are probed over five times as fast
/// as a roaring bitmap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowSet(Vec<u64>);

impl RowSet {
    pub fn all(row_count: usize) -> Self {
        let mut words = vec![u64::MAX; row_count / 64];
        words.extend((!row_count.is_multiple_of(64)).then_some((1 << (row_count % 64)) - 1));
        Self(words)
    }

    pub fn of(row_count: usize, rows: impl IntoIterator<Item = u32>) -> Self {
        let mut words = vec![0; row_count.div_ceil(64)];
        rows.into_iter().for_each(|row| words[row as usize / 64] |= 1 << (row % 64));
        Self(words)
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    #[inline]
    pub fn contains(&self, row: u32) -> bool {
        self.0[row as usize / 64] >> (row % 64) & 1 == 1
    }

    pub fn intersect(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= other);
    }

    pub fn count_shared(&self, other: &Self) -> usize {
        self.0.iter().zip(&other.0).map(|(word, other)| (word & other).count_ones() as usize).sum()
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = u32> + Clone + '_ {
        let (mut index, mut rest) = (0, self.0.first().copied().unwrap_or(0));
        std::iter::from_fn(move || {
            while rest == 0 {
                index += 1;
                rest = *self.0.get(index)?;
            }
            let row = index as u32 * 64 + rest.trailing_zeros();
            rest &= rest - 1;
            Some(row)
        })
    }
}

pub struct Column {
    rows: RowSet,
    /// For each word of `rows`, how many cells come before it.
    cells_before: Vec<u32>,
    cells: Vec<Cell>,
    is_single_valued: bool,
}

impl Column {
    pub(super) fn new(row_count: usize, mut cells: Vec<(u32, Cell)>) -> Self {
        cells.sort_unstable_by_key(|&(row, _)| row);
        let rows = RowSet::of(row_count, cells.iter().map(|&(row, _)| row));
        let running = |total: &mut u32, word: &u64| {
            Some(std::mem::replace(total, *total + word.count_ones()))
        };
        let cells_before = rows.0.iter().scan(0, running).collect();
        let is_single_valued = cells.iter().all(|(_, cell)| cell.single().is_some());
        Self {
            rows,
            cells_before,
            is_single_valued,
            cells: cells.iter().map(|&(_, cell)| cell).collect(),
        }
    }

    pub fn is_single_valued(&self) -> bool {
        self.is_single_valued
    }

    /// The rows that have a value.
    pub fn rows(&self) -> &RowSet {
        &self.rows
    }

    /// The cells of [`rows`](Self::rows), in the same order.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    #[inline]
    pub fn get(&self, row: u32) -> Cell {
        self.position(row).map_or(Cell::EMPTY, |at| self.cells[at])
    }

    /// Where the row's cell is among the [`cells`](Self::cells).
    #[inline]
    pub fn position(&self, row: u32) -> Option<usize> {
        let (index, bit) = (row as usize / 64, row % 64);
        let word = self.rows.0[index];
        let earlier_in_word = match word {
            u64::MAX => bit,
            _ if word >> bit & 1 == 0 => return None,
            _ => (word & ((1 << bit) - 1)).count_ones(),
        };
        Some((self.cells_before[index] + earlier_in_word) as usize)
    }
}
