//! Conditions between two properties of one entity.
//!
//! A condition that would hold as well between the values of different entities says only that the
//! two properties have different ranges. So each is held against a pairing of strangers.

use super::targets::Entities;
use super::{Column, Found, Miner};
use crate::model::{Constraint, Order};
use rdfq_core::internal::{Stop, TermId, Value};

/// Strangers must break a condition at least this many times, and at least this share of the time.
const LEAST_BY_CHANCE: (usize, f64) = (8, 0.1);
/// They must also break it this many times as often as the entities themselves.
const LEAST_CONTRAST: usize = 5;

type Cell<'a> = (TermId, &'a [TermId]);

impl Miner<'_> {
    pub fn pairs(&self, target: &Entities, columns: &[Column<'_>]) -> Result<Vec<Found>, Stop> {
        let graph = &self.data.graph;
        let ordered = |id| {
            let is_ordered = matches!(graph.value(id), Value::Number(_) | Value::Time(_));
            graph.term(id).datatype().filter(|_| is_ordered)
        };
        let scales: Vec<_> = columns.iter().map(|column| column.common(ordered).pop()).collect();
        let samples: Vec<Vec<_>> = columns.iter().map(|column| column.sample().collect()).collect();
        let mut found = Vec::new();
        for (a, left) in columns.iter().enumerate().filter(|(_, c)| target.describes(c.property)) {
            self.control.check()?;
            for (b, right) in columns.iter().enumerate().filter(|&(b, _)| b != a) {
                let other = || graph.term(right.property).to_term();
                let is_first = left.property < right.property;
                let share_values = samples[a].iter().any(|value| samples[b].contains(value));
                let has_order = scales[a].is_some() && scales[a] == scales[b];
                if !share_values && !has_order {
                    continue;
                }
                let has = |column: &Column<'_>, node| {
                    column.cells.binary_search_by_key(&node, |c| c.0).is_ok()
                };
                let both: Vec<_> =
                    left.cells.iter().copied().filter(|cell| has(right, cell.0)).collect();
                let either = || -> Vec<_> {
                    let lacking = right.cells.iter().filter(|cell| !has(left, cell.0));
                    left.cells
                        .iter()
                        .copied()
                        .chain(lacking.map(|cell| (cell.0, &[][..])))
                        .collect()
                };
                if share_values
                    && let Some(equal) =
                        self.unlike_strangers(left, Constraint::Equals(other()), &either())?
                {
                    found.extend(is_first.then_some(equal));
                } else if has_order {
                    let before = Constraint::Before(Order::AtMost, other());
                    found.extend(self.unlike_strangers(left, before, &both)?);
                } else if is_first {
                    found.extend(self.unlike_strangers(
                        left,
                        Constraint::Disjoint(other()),
                        &both,
                    )?);
                }
            }
        }
        Ok(found)
    }

    fn unlike_strangers(
        &self,
        column: &Column<'_>,
        constraint: Constraint,
        cells: &[Cell<'_>],
    ) -> Result<Option<Found>, Stop> {
        let Some(found) = self.evaluate(column.property, constraint, cells.iter().copied())? else {
            return Ok(None);
        };
        // Neighbours in the order of ids are often alike, so each stranger is far off.
        let strangers =
            (0..cells.len()).map(|at| (cells[(at + cells.len() / 2) % cells.len()].0, cells[at].1));
        let counter = Self { tolerance: 1.0, ..*self };
        let by_chance = counter.evaluate(column.property, found.constraint.clone(), strangers)?;
        let by_chance = by_chance.map_or(0, |counted| counted.exceptions);
        let is_significant = by_chance >= LEAST_BY_CHANCE.0.max(LEAST_CONTRAST * found.exceptions)
            && by_chance as f64 >= LEAST_BY_CHANCE.1 * cells.len() as f64;
        Ok(is_significant.then_some(found))
    }
}
