//! Samples of the pairs that agree on some columns.
//!
//! Pairs drawn at random would hardly ever agree on a column with many values, and would favour its
//! commonest ones. So each entity in turn, in the table's random order, is paired with the next one
//! that agrees with it. Every entity then counts about once, as it does in a rule's exceptions.

use super::soundness::Tally;
use crate::discovery::table::Table;
use rayon::prelude::*;
use rdfq_views::internal::relation::{Column, Relation, RowSet};

/// Enough known cases to tell 1% from 5%.
const SAMPLE_SIZE: usize = 1500;
/// How many entities are tried at most, and how far each one's partner is sought.
const MOST_ROWS: usize = 40_000;
const FARTHEST_PARTNER: usize = 1024;
const FIRST_CELLS: usize = 4096;

pub(super) struct Sampler<'a> {
    relation: &'a Relation,
    /// For each column, `cell << 32 | row` in order.
    clusters: Vec<Vec<u64>>,
    /// For the first cells of each column, which most trials get no further than, their places in that order.
    places: Vec<Vec<u32>>,
    /// For each column, the mean size of an entity's cluster.
    cluster_sizes: Vec<usize>,
    tolerance: f64,
}

impl<'a> Sampler<'a> {
    pub fn new(table: &'a Table<'a>, tolerance: f64) -> Self {
        let relation = &table.relation;
        let (clusters, cluster_sizes): (Vec<_>, _) = (relation.columns().par_iter())
            .map(|column| {
                let entries = column.rows().iter().zip(column.cells());
                let mut entries: Vec<_> = entries
                    .map(|(row, cell)| u64::from(cell.to_bits()) << 32 | u64::from(row))
                    .collect();
                entries.sort_unstable();
                let squares: usize = entries
                    .chunk_by(|x, y| x >> 32 == y >> 32)
                    .map(|cluster| cluster.len().pow(2))
                    .sum();
                let size = squares.div_ceil(entries.len().max(1));
                (entries, size)
            })
            .unzip();
        let places = |(column, entries): (&Column, &Vec<u64>)| {
            let mut places = vec![0; entries.len().min(FIRST_CELLS)];
            for (place, &entry) in (0..).zip(entries) {
                let cell = column.position(entry as u32).and_then(|at| places.get_mut(at));
                cell.into_iter().for_each(|it| *it = place);
            }
            places
        };
        let places = relation.columns().par_iter().zip(&clusters).map(places).collect();
        Self { relation, clusters, places, cluster_sizes, tolerance }
    }

    /// The rows whose cell in `column` has these bits.
    pub fn cluster(&self, column: usize, cell: u32) -> impl Iterator<Item = u32> + '_ {
        let first = self.clusters[column].partition_point(|&entry| entry < u64::from(cell) << 32);
        self.cluster_from(column, cell, first)
    }

    /// The later rows that have the same cell in `column` as this one.
    fn mates(&self, column: usize, row: u32) -> impl Iterator<Item = u32> + '_ {
        let cell = self.relation.cell(row, column).to_bits();
        let position = self.relation.columns()[column].position(row);
        let first = match position.and_then(|at| self.places[column].get(at)) {
            Some(&place) => place as usize + 1,
            None => self.clusters[column]
                .partition_point(|&entry| entry <= u64::from(cell) << 32 | u64::from(row)),
        };
        self.cluster_from(column, cell, first)
    }

    fn cluster_from(
        &self,
        column: usize,
        cell: u32,
        first: usize,
    ) -> impl Iterator<Item = u32> + '_ {
        self.clusters[column][first..]
            .iter()
            .take_while(move |&&entry| (entry >> 32) as u32 == cell)
            .map(|&entry| entry as u32)
    }

    /// Each of the first `rows` with the next of them that agrees on `given`, if one is near.
    pub fn partners<'s>(
        &'s self,
        rows: &'s RowSet,
        given: &'s [usize],
    ) -> impl Iterator<Item = Option<[u32; 2]>> + 's {
        let finest = given.iter().copied().min_by_key(|&column| self.cluster_sizes[column]);
        let mut successors = rows.iter().skip(1);
        rows.iter().take(MOST_ROWS).map(move |row| {
            let Some(finest) = finest else { return Some([row, successors.next()?]) };
            let agrees = |other, column| {
                column == finest
                    || self.relation.cell(row, column) == self.relation.cell(other, column)
            };
            let mut near = self.mates(finest, row).take(FARTHEST_PARTNER);
            Some([
                row,
                near.find(|&other| {
                    rows.contains(other) && given.iter().all(|&column| agrees(other, column))
                })?,
            ])
        })
    }

    pub fn pairs<'s>(
        &'s self,
        rows: &'s RowSet,
        given: &'s [usize],
    ) -> impl Iterator<Item = [u32; 2]> + 's {
        self.partners(rows, given).flatten()
    }

    /// Tallies cases, `true` for each that breaks a rule, unless too many do for it to be tolerable.
    pub fn screen(&self, cases: impl Iterator<Item = bool>) -> Option<Tally> {
        self.screen_at(self.tolerable_rate(), cases)
    }

    /// An exception spoils the pair before it and the pair after it.
    pub fn tolerable_rate(&self) -> f64 {
        2.0 * self.tolerance
    }

    /// As [`screen`](Self::screen), where this share of the cases may break the rule.
    pub fn screen_at(
        &self,
        tolerable_rate: f64,
        cases: impl Iterator<Item = bool>,
    ) -> Option<Tally> {
        cases.take(SAMPLE_SIZE).try_fold(Tally::default(), |tally, is_broken| {
            let tally = tally + is_broken;
            let expected = tolerable_rate * tally.total() as f64;
            (!is_broken || tally.broken as f64 <= expected + 3.0 * expected.sqrt() + 2.0)
                .then_some(tally)
        })
    }

    pub fn baseline(&self, cases: impl Iterator<Item = bool>) -> Tally {
        cases.take(SAMPLE_SIZE).fold(Tally::default(), |tally, is_broken| tally + is_broken)
    }
}
