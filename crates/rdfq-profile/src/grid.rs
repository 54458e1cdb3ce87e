//! A table as columns of small integers, on which all the searches work.

use rayon::prelude::*;
use rdfq_core::TermKind;
use rdfq_core::internal::Store;
use rdfq_views::internal::relation::{Cell, Family, Relation};

pub(crate) struct Grid {
    pub rows: usize,
    pub columns: Vec<Coded>,
}

/// Two cells have the same code if they have the same set of values.
#[derive(Clone)]
pub(crate) struct Coded {
    pub codes: Vec<u32>,
    /// One more than the highest code.
    pub code_count: u32,
    /// The codes below this are lone literals, in their order. Others have no order.
    pub ordered: u32,
}

impl Grid {
    pub fn new(store: &Store, relation: &Relation, missing_is_equal: bool) -> Self {
        let code = |column| Coded::new(store, relation, column, missing_is_equal);
        Self {
            rows: relation.entities().len(),
            columns: (0..relation.columns().len()).into_par_iter().map(code).collect(),
        }
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// The columns, from the one with the most distinct cells.
    pub fn by_selectivity(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.width()).collect();
        order.sort_by_key(|&column| std::cmp::Reverse(self.columns[column].code_count));
        order
    }
}

impl Coded {
    fn new(store: &Store, relation: &Relation, column: usize, missing_is_equal: bool) -> Self {
        let (column, scale) = (&relation.columns()[column], relation.scale());
        let mut cells: Vec<(Cell, u32)> =
            column.cells().iter().copied().zip(column.rows().iter()).collect();
        cells.sort_unstable_by_key(|&(cell, _)| cell);
        let mut runs: Vec<_> = cells.chunk_by(|a, b| a.0 == b.0).collect();
        let lone = |run: &&[(Cell, u32)]| run[0].0.single();
        let ranked = runs.partition_point(|run| {
            lone(run).is_some_and(|code| scale.family(code) != Family::Unordered)
        });
        let ordered = runs.partition_point(|run| {
            lone(run).is_some_and(|code| store.kind(scale.term(code)) == TermKind::Literal)
        });
        // Ids put `"a b"` before `"a"`, as they take in the closing quote.
        runs[ranked..ordered]
            .sort_by_cached_key(|run| lone(run).map(|code| store.term(scale.term(code)).text()));

        let missing = runs.len() as u32;
        let mut codes = vec![missing; relation.entities().len()];
        for (code, run) in (0..).zip(&runs) {
            run.iter().for_each(|&(_, row)| codes[row as usize] = code);
        }
        if !missing_is_equal {
            let blanks = codes.iter_mut().filter(|code| **code == missing);
            (missing..).zip(blanks).for_each(|(own, code)| *code = own);
        }
        let code_count = codes.iter().max().map_or(0, |highest| highest + 1);
        Self { codes, code_count, ordered: ordered as u32 }
    }

    #[inline]
    pub fn code(&self, row: u32) -> u32 {
        self.codes[row as usize]
    }

    /// The code, if the cell has an order.
    #[inline]
    pub fn rank(&self, row: u32) -> Option<u32> {
        Some(self.code(row)).filter(|&code| code < self.ordered)
    }
}
