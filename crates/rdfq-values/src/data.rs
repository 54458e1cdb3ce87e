//! One part of the data, as columns.

use crate::column::Column;
use crate::{Check, Values};
use rayon::prelude::*;
use rdfq_check::{Context, Node, Role};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A fact of a column: the entity and the value.
pub(crate) type Cell = (Node, Node);

pub(crate) struct Data<'a> {
    pub context: &'a Context,
    /// In the order of their nodes.
    pub columns: Vec<Column<'a>>,
    checks: &'a Values,
}

impl<'a> Data<'a> {
    pub fn new(context: &'a Context, checks: &'a Values) -> Self {
        let properties = Vec::from_iter(context.properties());
        let columns = properties.into_par_iter().filter_map(|it| Column::new(context, it));
        Self { context, columns: columns.collect(), checks }
    }

    pub fn runs(&self, check: Check) -> bool {
        self.checks.runs(check)
    }

    /// The columns in which `entity` has a value.
    pub fn columns_of(&self, entity: Node) -> impl Iterator<Item = &Column<'a>> {
        self.context.properties_of(entity).iter().filter_map(|property| {
            Some(&self.columns[self.columns.binary_search_by_key(property, |it| it.node).ok()?])
        })
    }

    /// The other columns that put the entities of `column` in groups, as some of them show.
    pub fn groupings(&self, column: &Column<'_>) -> Vec<&Column<'a>> {
        let entities = column.by_subject.keys();
        let sample = entities.iter().step_by(entities.len() / 8 + 1);
        let others = sample.flat_map(|&entity| self.columns_of(entity));
        let others = others.filter(|it| it.node != column.node && it.is_grouping());
        BTreeMap::from_iter(others.map(|it| (it.node, it))).into_values().collect()
    }

    /// The cells of `column` in each country, or else all as one, with words that say where.
    pub fn by_country(&self, column: &Column<'_>) -> Vec<(String, Vec<Cell>)> {
        let is_country = |it: &&Column<'_>| it.is_named(&["country", "nation"]);
        let Some(country) = self.groupings(column).into_iter().find(is_country) else {
            return vec![(String::new(), column.cells().collect())];
        };
        let place = |it: Option<Node>| it.map(|it| format!(" in {}", self.context.label(it)));
        let groups = column.grouped_by(country).into_iter();
        groups.map(|(key, cells)| (place(key).unwrap_or_default(), cells)).collect()
    }

    /// Whether the odd `entities` are most of some group of their own, and so a sort apart.
    pub fn sets_apart(&self, column: &Column<'_>, entities: &[Node]) -> bool {
        let explains = |other: &Column<'_>| {
            let mut counts = FxHashMap::<Node, usize>::default();
            for value in entities.iter().filter_map(|&it| other.of(it)) {
                *counts.entry(value).or_default() += 1;
            }
            let is_theirs = |&(value, odd): &(Node, usize)| {
                let holders = other.by_object.get(value).iter();
                let mut holders = holders.filter(|&&it| column.of(it).is_some());
                (odd > 1 || other.role == Role::Category) && holders.nth(odd * 3 / 2).is_none()
            };
            2 * counts.into_iter().filter(is_theirs).map(|it| it.1).sum::<usize>() > entities.len()
        };
        self.groupings(column).into_iter().any(explains)
    }
}
