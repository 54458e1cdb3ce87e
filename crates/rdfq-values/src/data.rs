//! One part of the data, as columns.

use crate::column::Column;
use crate::{Check, Values};
use rayon::prelude::*;
use rdfq_check::{Context, Node, Role};
use rustc_hash::FxHashMap;

/// On each side of a column, in the order of their names.
const MOST_GROUPINGS: usize = 24;

/// A fact of a column: the entity and the value.
pub(crate) type Cell = (Node, Node);

pub(crate) struct Data<'a> {
    pub context: &'a Context,
    /// In the order of their nodes.
    pub columns: Vec<Column<'a>>,
    /// The positions of those that put entities in groups, and of those among them that name countries.
    grouping: Vec<usize>,
    countries: Vec<usize>,
    checks: &'a Values,
}

impl<'a> Data<'a> {
    pub fn new(context: &'a Context, checks: &'a Values) -> Self {
        let properties = Vec::from_iter(context.properties());
        let columns = properties.into_par_iter().filter_map(|it| Column::new(context, it));
        let columns: Vec<_> = columns.collect();
        let grouping = Vec::from_iter((0..columns.len()).filter(|&at| columns[at].is_grouping()));
        let is_country = |&at: &usize| columns[at].is_named(&["country", "nation"]);
        let countries = grouping.iter().copied().filter(is_country).collect();
        Self { context, columns, grouping, countries, checks }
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

    /// The other columns that put the entities of `column` in groups, as some of them show. Of very
    /// many, they are the nearest.
    pub fn groupings(&self, column: &Column<'_>) -> Vec<&Column<'a>> {
        let at = self.grouping.partition_point(|&it| self.columns[it].node < column.node);
        let (before, after) = self.grouping.split_at(at);
        let is_beside = self.beside(column);
        let mut near: Vec<_> = before
            .iter()
            .rev()
            .map(|&at| &self.columns[at])
            .filter(&is_beside)
            .take(MOST_GROUPINGS)
            .collect();
        near.reverse();
        near.extend(
            after.iter().map(|&at| &self.columns[at]).filter(&is_beside).take(MOST_GROUPINGS),
        );
        near
    }

    /// Whether another column has some of the entities of this one.
    fn beside(&self, column: &Column<'_>) -> impl Fn(&&Column<'a>) -> bool {
        let (entities, own) = (column.by_subject.keys(), column.node);
        let sample = entities.iter().step_by(entities.len() / 8 + 1);
        let sample = Vec::from_iter(sample.map(|&entity| self.context.properties_of(entity)));
        move |other| {
            other.node != own && sample.iter().any(|it| it.binary_search(&other.node).is_ok())
        }
    }

    /// The cells of `column` in each country, or else all as one, with words that say where.
    pub fn by_country(&self, column: &Column<'_>) -> Vec<(String, Vec<Cell>)> {
        let mut countries = self.countries.iter().map(|&at| &self.columns[at]);
        let Some(country) = countries.find(self.beside(column)) else {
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
