//! How many values a path has, and which properties an entity has at all.

use super::columns::{Column, Step, properties_of, tally};
use super::miner::{Found, Mined, Miner};
use super::targets::Entities;
use crate::model::Constraint;
use rdfq_core::internal::{TermId, Value};

/// How many of the entities with a second value are looked at.
const INSPECTED: usize = 40;

impl Miner<'_> {
    /// The number of values that nearly all cells have, or else 1.
    fn usual_count(&self, column: &Column<'_>) -> u64 {
        let counts = tally(column.sampled_cells().map(|cell| cell.1.len()));
        let (count, times) = counts[0];
        let size: usize = counts.iter().map(|it| it.1).sum();
        let is_usual = times >= 5 * self.solid_support.min(12) && 20 * times >= 19 * size;
        if is_usual && count <= 4 { count as u64 } else { 1 }
    }

    pub fn least_values(&self, nodes: &[TermId], column: &Column<'_>) -> Mined {
        if nodes.len() - column.cells.len() > self.allowed(nodes.len()) {
            return Ok(None);
        }
        let (usual, column) = (self.usual_count(column), column.padded(nodes));
        if usual > 1
            && let Some(found) =
                self.descriptive().evaluate(&column, Constraint::MinCount(usual))?
        {
            return Ok(Some(found));
        }
        self.evaluate(&column, Constraint::MinCount(1))
    }

    /// One value, or one per language, or the same few for all.
    pub fn most_values(&self, column: &Column<'_>) -> Mined {
        let is_tagged = |id| self.data.graph.term(id).language().is_some();
        let usual = self.usual_count(column);
        let found = self.evaluate(column, Constraint::MaxCount(usual))?;
        if found.is_none() && self.inherits(&["uniqueLang"]) {
            return Ok(None);
        }
        let found = found.filter(|it| it.exceptions == 0 || !self.is_many_valued(column, usual));
        match found {
            Some(found) if usual == 1 && found.exceptions == 0 => Ok(Some(found)),
            _ if !column.sample().any(is_tagged) => Ok(found),
            _ if column.sample().all(is_tagged) && !self.inherits(&["uniqueLang"]) => {
                self.evaluate(column, Constraint::UniqueLang)
            }
            _ => Ok(None),
        }
    }

    /// Whether the values beyond the limit look legitimate.
    fn is_many_valued(&self, column: &Column<'_>, limit: u64) -> bool {
        let limit = limit as usize;
        let beyond = |limit| column.cells.iter().filter(move |cell| cell.1.len() > limit);
        // Mistakes are independent, so two in one cell are very rare.
        let index = column.property().and_then(|p| self.data.graph.graph().store().property(p));
        let anywhere = index.into_iter().flat_map(|index| index.by_subject().groups());
        let has_long_tail = 20 * beyond(limit + 1).count() >= beyond(limit).count()
            && anywhere.map(|cell| cell.1.len().saturating_sub(limit + 1)).sum::<usize>() > 1;
        let inspected: Vec<_> = beyond(limit).take(INSPECTED).collect();
        let restated = inspected.iter().filter(|cell| self.restate(cell.1[0], cell.1[1])).count();
        has_long_tail || 5 * restated >= inspected.len()
    }

    /// Whether one value may be the other at another precision: a day and its year, or a town and
    /// the region that it links to in a step or two.
    fn restate(&self, a: TermId, b: TermId) -> bool {
        let graph = &self.data.graph;
        if let (Value::Time(a), Value::Time(b)) = (graph.value(a), graph.value(b)) {
            return a.compare_spans(b).is_none();
        }
        let leads = |from, to| {
            graph.properties_of(from).iter().any(|&property| {
                let reaches = |node| graph.objects(node, property).binary_search(&to).is_ok();
                reaches(from) || graph.objects(from, property).iter().any(|&next| reaches(next))
            })
        };
        leads(a, b) || leads(b, a)
    }

    /// The properties of which each of these nodes is a value.
    pub fn referred_to(&self, nodes: &[TermId]) -> Mined<Vec<Found>> {
        let (mut found, required) = (Vec::new(), nodes.len() - self.allowed(nodes.len()));
        for index in self.data.graph.graph().store().properties() {
            let edges = index.by_object();
            let mut lacking = nodes.iter().filter(|&&node| edges.get(node).is_empty());
            if edges.len() >= required && lacking.nth(self.allowed(nodes.len())).is_none() {
                let column = Column::along(self.data, Step::Backward(index.id()), nodes);
                found.extend(self.evaluate(&column.padded(nodes), Constraint::MinCount(1))?);
            }
        }
        Ok(found)
    }

    /// No other properties than those in use, less the very rarest as far as the tolerance goes.
    pub fn closed(&self, target: &Entities) -> Mined {
        let mut properties = properties_of(self.data, &target.nodes);
        properties.sort_by_key(|&(_, count)| count);
        let mut spare = self.allowed(target.nodes.len());
        properties.retain(|&(property, count)| {
            let is_stray = count <= spare.min(2) && property != self.data.rdf_type;
            spare -= if is_stray { count } else { 0 };
            !is_stray
        });
        properties.sort_unstable();
        let allowed = properties.iter().map(|&(id, _)| self.data.graph.term(id).to_term());
        self.solid()
            .evaluate(&Column::of_nodes(&target.nodes), Constraint::Closed(allowed.collect()))
    }
}
