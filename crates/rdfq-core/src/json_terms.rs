//! Terms as every JSON result gives them: a table's in its own words, and others as in RDF.
#![allow(missing_docs, reason = "internal")]

use crate::vocabulary::table;
use crate::{Graph, Term};
use serde::Serialize;

/// A plain IRI, or a column's name.
pub fn property(property: &Term) -> String {
    table::column_of(property.text()).map_or_else(|| property.text().to_owned(), |(_, name)| name)
}

/// A value of `property`: an N-Triples term, or a cell's text as `graph` spells it.
pub fn value(graph: &Graph, property: Option<&Term>, value: &Term) -> String {
    match property.filter(|property| table::column_of(property.text()).is_some()) {
        Some(column) => graph.store().provenance().spelling(column, value).into_owned(),
        None => value.to_string(),
    }
}

/// A row's number, or an N-Triples term.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Entity {
    Row(usize),
    Node(Term),
}

pub fn entity(entity: &Term) -> Entity {
    table::row_of(entity.text())
        .map_or_else(|| Entity::Node(entity.clone()), |(_, row)| Entity::Row(row))
}

/// The name of the table, if `entity` is a row.
pub fn table_of(entity: &Term) -> Option<String> {
    table::row_of(entity.text()).map(|(table, _)| table)
}
