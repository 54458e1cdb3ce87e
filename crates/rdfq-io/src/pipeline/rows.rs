//! A loaded table's rows, for a pipeline.

use rdfq_core::internal::{count, table::row_iri};
use rdfq_core::pipeline::{Schema, Table, Type, Value};
use rdfq_core::read::ColumnType;
use rdfq_core::read::internal::Column;
use rdfq_core::{Error, Graph, Term};

/// The rows of a graph that was loaded from one table, such as a CSV file.
///
/// A column of text is text, and any other holds typed literals. One in which a cell has several
/// values, as JSON Lines allows, holds lists.
pub fn rows_of(graph: &Graph) -> Result<Table, Error> {
    let tables = &graph.store().provenance().tables;
    let [table] = &tables[..] else {
        let cause = format!("it holds {}, not one", count(tables.len(), "table", "tables"));
        return Err(Error::invalid_input("the data", cause));
    };
    let entities = || (1..=table.rows).map(|row| Term::iri(&row_iri(&table.name, row)));
    let is_text =
        |column: &Column| column.column_type == ColumnType::Text || column.name == "document";
    let is_list =
        |it: &Column| entities().any(|row| graph.objects(&row, &it.property).nth(1).is_some());
    let columns: Vec<_> = table.columns.iter().map(|column| (column, is_list(column))).collect();
    let schema = columns.iter().fold(Schema::new(), |schema, &(column, is_list)| {
        let kind = if is_text(column) { Type::Text } else { Type::Term };
        schema.with(&column.name, if is_list { kind.list() } else { kind })
    });
    let mut rows = Table::new(schema);
    for entity in entities() {
        rows.push(columns.iter().map(|&(column, is_list)| {
            let value =
                |term: Term| if is_text(column) { term.text().into() } else { Value::from(term) };
            let mut values = graph.objects(&entity, &column.property).map(value);
            if is_list { values.collect() } else { values.next().unwrap_or_default() }
        }))?;
    }
    Ok(rows)
}
