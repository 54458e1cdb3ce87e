//! The groups of rows that agree on some columns.

use crate::grid::Coded;

/// A stripped partition: a row that agrees with no other is left out.
#[derive(Clone, Default)]
pub(crate) struct Partition {
    rows: Vec<u32>,
    /// Where each group ends in `rows`.
    ends: Vec<u32>,
}

impl Partition {
    /// One group of these rows. Splitting keeps their order.
    pub fn whole(rows: Vec<u32>) -> Self {
        if rows.len() < 2 { Self::default() } else { Self { ends: vec![rows.len() as u32], rows } }
    }

    /// How many rows agree with another.
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// How many rows would have to go for the columns to be a key.
    pub fn surplus(&self) -> usize {
        self.rows.len() - self.ends.len()
    }

    pub fn groups(&self) -> impl Iterator<Item = &[u32]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.rows[start as usize..end as usize])
    }

    /// The groups that also agree on `column`, in time linear in the rows.
    pub fn split(&self, column: &Coded) -> Self {
        /// Marks a slot that has turned from a count into the next place to fill.
        const PLACED: u32 = 1 << 31;
        let mut finer = Self::default();
        let mut slots = Vec::new();
        for group in self.groups() {
            if let &[one, other] = group {
                if column.code(one) == column.code(other) {
                    finer.rows.extend([one, other]);
                    finer.ends.push(finer.rows.len() as u32);
                }
                continue;
            }
            if slots.is_empty() {
                slots = vec![0u32; column.code_count as usize];
            }
            group.iter().for_each(|&row| slots[column.code(row) as usize] += 1);
            for &row in group {
                let slot = &mut slots[column.code(row) as usize];
                if *slot == 1 {
                    continue;
                }
                if *slot < PLACED {
                    let start = finer.rows.len();
                    finer.rows.resize(start + *slot as usize, 0);
                    finer.ends.push(finer.rows.len() as u32);
                    *slot = PLACED | start as u32;
                }
                finer.rows[(*slot - PLACED) as usize] = row;
                *slot += 1;
            }
            group.iter().for_each(|&row| slots[column.code(row) as usize] = 0);
        }
        finer
    }
}
