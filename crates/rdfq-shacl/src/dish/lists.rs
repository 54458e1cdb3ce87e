//! Values and languages that come from a short list.

use super::columns::{Column, tally};
use super::miner::{Mined, Miner};
use crate::model::Constraint;
use rdfq_core::internal::{TermId, Value, is_placeholder};
use rdfq_core::{Term, TermKind};

const LONGEST_LIST: usize = 20;
const MOST_LANGUAGES: usize = 5;
/// A list with a rarer member than this probably has others that were not seen.
const LEAST_USES: usize = 10;
/// Each member is this many times as frequent as any stray, or the strays are just the tail.
const LEAST_GAP: usize = 8;

/// The lengths at which the most frequent items make a list that has visibly ended, leaving out
/// at most `allowed` uses.
fn endings<T>(
    counts: &[(T, usize)],
    longest: usize,
    allowed: usize,
) -> impl Iterator<Item = usize> {
    let uses = |counts: &[(T, usize)]| counts.iter().map(|it| it.1).sum::<usize>();
    let total = uses(counts);
    (1..=counts.len().min(longest)).filter(move |&length| {
        let (first, last) = (counts[0].1, counts[length - 1].1);
        // Where frequencies have already fallen far, one more fall is no end.
        let gap = if 30 * last < total { LEAST_GAP.max(first / last) } else { LEAST_GAP };
        let next = counts.get(length).map_or(0, |it| it.1);
        last >= LEAST_USES.max(gap * next) && total - uses(&counts[..length]) <= allowed
    })
}

impl Miner<'_> {
    /// Whether a value names a category. A measure does not, nor a node with no name.
    pub fn is_category(&self, id: TermId) -> bool {
        let graph = &self.data.graph;
        graph.kind(id) == TermKind::Iri
            || matches!(graph.value(id), Value::Text | Value::Boolean(_))
                && !is_placeholder(graph.term(id))
    }

    pub fn closed_list(&self, column: &Column<'_>) -> Mined {
        let graph = &self.data.graph;
        if column.cells.len() < self.min_support || tally(column.sample()).len() > LONGEST_LIST + 4
        {
            return Ok(None);
        }
        let counts = tally(column.values());
        let is_listable = |&(id, _): &(TermId, usize)| {
            self.is_category(id) && !matches!(graph.value(id), Value::Boolean(_))
        };
        // A value that the graph describes is a rare one, not a slip.
        let is_described = |&(id, _): &(TermId, usize)| !graph.properties_of(id).is_empty();
        let is_closed = |&(listed, strays): &(&[_], &[_])| {
            // One value that nearly all have is a habit, unless all have it.
            let is_habit = listed.len() == 1 && !strays.is_empty();
            listed.iter().all(is_listable) && !strays.iter().any(is_described) && !is_habit
        };
        let lengths = endings(&counts, LONGEST_LIST, self.wary().allowed(column.cells.len()));
        let Some((listed, _)) = lengths.map(|at| counts.split_at(at)).find(is_closed) else {
            return Ok(None);
        };
        let mut terms: Vec<_> = listed.iter().map(|&(id, _)| graph.term(id).to_term()).collect();
        terms.sort_unstable();
        self.evaluate(column, Constraint::In(terms))
    }

    /// A value that every entity has.
    pub fn constant(&self, nodes: &[TermId], column: &Column<'_>) -> Mined {
        if nodes.len() - column.cells.len() > self.allowed(nodes.len()) {
            return Ok(None);
        }
        let counts = tally(column.sampled_cells().flat_map(|cell| cell.1));
        let (&value, count) = counts[0];
        if 2 * count <= column.sampled_cells().count() || !self.is_category(value) {
            return Ok(None);
        }
        let condition = Constraint::HasValue(self.data.graph.term(value).to_term());
        self.descriptive().evaluate(&column.padded(nodes), condition)
    }

    pub fn languages(&self, column: &Column<'_>) -> Mined {
        let language = |id| self.data.graph.term(id).language()?.split('-').next();
        if !column.sample().all(|id| language(id).is_some()) {
            return Ok(None);
        }
        let counts = tally(column.values().filter_map(language));
        let Some(length) =
            endings(&counts, MOST_LANGUAGES, self.allowed(column.cells.len())).next()
        else {
            return Ok(None);
        };
        let mut tags: Vec<_> = counts[..length].iter().map(|(tag, _)| Term::string(tag)).collect();
        tags.sort_unstable();
        self.evaluate(column, Constraint::LanguageIn(tags))
    }
}
