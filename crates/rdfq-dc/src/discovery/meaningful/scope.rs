//! The entities and columns among which rules are sought: all, a class, or those with a property.

use super::Search;
use super::soundness::Tally;
use crate::bound::{BoundRule, Test};
use crate::discovery::{Discovery, PredicateKind};
use crate::rule::Operator;
use rayon::prelude::*;
use rdfq_views::Views;
use rdfq_views::internal::relation::{Code, RowSet};

/// The largest classes, and as many of the commonest properties, are tried as contexts.
const MOST_CONTEXTS: usize = 32;

pub(super) struct Scope {
    condition: Condition,
    rows: RowSet,
    /// Those with enough support among `rows`.
    pub columns: Vec<usize>,
    /// Those of the search's pairs that are among `columns`.
    pub pairs: Vec<[usize; 2]>,
}

#[derive(Clone, Copy)]
enum Condition {
    None,
    Class { column: usize, class: Code },
    Has(usize),
}

impl Scope {
    fn new(
        search: &Search<'_>,
        condition: Condition,
        rows: RowSet,
        columns: impl Iterator<Item = usize>,
    ) -> Self {
        let columns: Vec<_> = columns
            .filter(|&column| {
                search.table.rows(column).count_shared(&rows) >= search.support_for([column])
            })
            .collect();
        let mut is_own = vec![false; search.table.columns.len()];
        columns.iter().for_each(|&column| is_own[column] = true);
        let pairs = search.pairs.iter().copied().filter(|&[x, y]| is_own[x] && is_own[y]).collect();
        Self { condition, rows, columns, pairs }
    }

    pub fn everything(search: &Search<'_>) -> Self {
        Self::new(
            search,
            Condition::None,
            search.table.relation.rows_with([]),
            0..search.table.columns.len(),
        )
    }

    /// Candidates come from a relaxed view's cells, but are verified on, and stated of, all entities.
    pub fn of_views(search: &Search<'_>, views: &Views) -> Vec<Self> {
        let (table, entities) = (search.table, search.table.relation.entities());
        let scope = |view: &rdfq_views::View| {
            let subjects = view.subject_ids(table.graph);
            let rows =
                (0..).zip(entities).filter(|(_, entity)| subjects.binary_search(entity).is_ok());
            let columns = view.properties().iter().filter_map(|property| table.column_of(property));
            Self::new(
                search,
                Condition::None,
                RowSet::of(entities.len(), rows.map(|(row, _)| row)),
                columns,
            )
        };
        views.iter().map(scope).collect()
    }

    pub fn special_ones(search: &Search<'_>, options: &Discovery) -> Vec<Self> {
        let (table, relation) = (search.table, &search.table.relation);
        let row_count = relation.entities().len();
        let (mut classes, mut properties) = (Vec::new(), Vec::new());
        for (column, facts) in table.columns.iter().enumerate() {
            if facts.is_class() && options.allows(PredicateKind::Constant) {
                classes.extend(
                    facts
                        .constants(search.min_support)
                        .map(|(class, count)| (count, Condition::Class { column, class })),
                );
            } else if facts.first_step.is_none() {
                properties.push((facts.filled, Condition::Has(column)));
            }
        }
        let largest = |mut sized: Vec<(usize, Condition)>| {
            sized.retain(|&(size, _)| size < row_count);
            sized.sort_by_key(|&(size, _)| std::cmp::Reverse(size));
            sized.into_iter().take(MOST_CONTEXTS).map(|(_, condition)| condition)
        };
        let scope = |condition| {
            let rows = match condition {
                Condition::Class { column, class } => {
                    let members = table.rows(column).iter().zip(relation.columns()[column].cells());
                    RowSet::of(
                        row_count,
                        members
                            .filter(|(_, cell)| relation.values(cell).contains(&class))
                            .map(|(row, _)| row),
                    )
                }
                Condition::Has(column) => table.rows(column).clone(),
                Condition::None => relation.rows_with([]),
            };
            let direct = (0..table.columns.len()).filter(|&column| {
                table.columns[column].first_step.is_none() && !table.columns[column].is_class()
            });
            Self::new(search, condition, rows, direct)
        };
        largest(classes)
            .chain(largest(properties))
            .collect::<Vec<_>>()
            .into_par_iter()
            .map(scope)
            .collect()
    }

    pub fn is_general(&self) -> bool {
        matches!(self.condition, Condition::None)
    }

    /// The scope's rows that have all of `columns`, if they are enough. At most one column may be a
    /// two-step path, and not beside its own first step: such rules only say again, of a link's
    /// sources, what holds among its targets.
    pub fn rows_with(&self, search: &Search<'_>, columns: &[usize]) -> Option<RowSet> {
        let mut first_steps =
            columns.iter().filter_map(|&column| search.table.columns[column].first_step);
        if first_steps.next().is_some_and(|first| columns.contains(&first))
            || first_steps.next().is_some()
        {
            return None;
        }
        let mut rows = self.rows.clone();
        columns.iter().for_each(|&column| rows.intersect(search.table.rows(column)));
        (rows.len() >= search.support_for(columns.iter().copied())).then_some(rows)
    }

    /// Whether the scope's condition is needed: `tally` must be rarer than the same `cases` without it.
    pub fn is_needed(
        &self,
        search: &Search<'_>,
        columns: &[usize],
        tally: Tally,
        cases: impl Fn(&RowSet) -> Tally,
    ) -> bool {
        self.is_general()
            || tally.is_rarer_than(cases(&search.table.relation.rows_with(columns.iter().copied())))
    }

    /// Adds the scope's condition to a rule.
    pub fn narrow(&self, mut rule: BoundRule) -> BoundRule {
        match self.condition {
            Condition::None => {}
            Condition::Has(column) => rule.context.push(column),
            Condition::Class { column, class } => {
                let of_a = Test::constant(column, Operator::Equal, class);
                let of_b = rule.is_about_pairs().then(|| of_a.mirrored());
                rule.tests.splice(..0, std::iter::once(of_a).chain(of_b));
            }
        }
        rule
    }
}
