//! Rows that are no data: a repeated header, units and totals.

use crate::Check;
use crate::column::Column;
use crate::data::Data;
use rdfq_check::{Evidence, Meaning, Node, Site, Term};
use std::collections::BTreeMap;

const TOTALS: [&str; 6] = ["total", "totals", "grand total", "sum", "all", "overall"];
const FEWEST_ROWS: usize = 5;
/// Below the names of the columns may stand their units, codes and descriptions.
const MOST_HEADERS: usize = 3;

pub(crate) fn doubts(data: &Data<'_>) -> Vec<Evidence> {
    let mut doubts = Vec::new();
    for table in &data.context.graph().store().provenance().tables {
        let column = |it: &rdfq_core::read::internal::Column| {
            let node = data.context.node(&it.property)?;
            Some((it.name.clone(), data.columns.iter().find(|it| it.node == node)?))
        };
        let columns: Vec<_> = table.columns.iter().filter_map(column).collect();
        let row = |number| {
            data.context.node(&Term::iri(&rdfq_core::internal::table::row_iri(&table.name, number)))
        };
        let mut found = BTreeMap::from_iter(headers(data, &columns));
        if table.rows >= FEWEST_ROWS {
            found.extend((1..=MOST_HEADERS).map_while(|it| units(data, row(it)?)));
            found.extend(totals(data, &columns, row(table.rows)));
        }
        doubts.extend(found.into_iter().map(|(row, (claim, reason))| {
            let doubt = Evidence::new(Check::NotData.name(), claim)
                .at(Site::Entity(data.context.term(row)));
            doubt.with_reason(reason).with_estimate(0.9)
        }));
    }
    doubts
}

/// A row, and the claim and the reason against it.
type Verdict = (Node, (&'static str, String));

fn headers(data: &Data<'_>, columns: &[(String, &Column<'_>)]) -> Vec<Verdict> {
    let mut echoes = BTreeMap::<Node, usize>::new();
    for (name, column) in columns {
        let rows =
            data.context.node(&Term::string(name)).map_or(&[][..], |it| column.by_object.get(it));
        // A column of ticks often holds its own name.
        for &row in rows.iter().filter(|_| 2 * rows.len() < column.len()) {
            *echoes.entry(row).or_default() += 1;
        }
    }
    echoes.retain(|&row, cells| *cells > 1 && 2 * *cells > data.context.properties_of(row).len());
    let verdict = |(row, cells)| {
        (
            row,
            ("A row repeats the header", format!("{cells} of its cells are their columns' names")),
        )
    };
    echoes.into_iter().map(verdict).collect()
}

fn units(data: &Data<'_>, row: Node) -> Option<Verdict> {
    let amounts = data.columns_of(row).filter(|it| it.role.is_quantity());
    let cells: Vec<_> = amounts.filter_map(|it| Some((it, it.of(row)?))).collect();
    let is_word = |&(column, value): &(&Column<'_>, Node)| {
        data.context.meaning(value) == Meaning::Text && column.uses(value) == 1
    };
    let reason = || format!("it has text in all {} columns of amounts", cells.len());
    (cells.len() > 1 && cells.iter().all(is_word))
        .then(|| (row, ("A row holds units or a second header", reason())))
}

/// The last row, or one that says it is a total, if its amounts are the sums of all the others.
fn totals(data: &Data<'_>, columns: &[(String, &Column<'_>)], last: Option<Node>) -> Vec<Verdict> {
    let mut labelled = Vec::new();
    for (_, column) in columns.iter().filter(|it| !it.1.role.is_quantity()) {
        let totals = column.texts().filter(|(_, text)| {
            TOTALS.iter().any(|it| it.eq_ignore_ascii_case(text.trim_end_matches(':')))
        });
        labelled.extend(
            totals.filter(|it| column.uses(it.0) == 1).map(|it| column.by_object.get(it.0)[0]),
        );
    }
    let verdict = |row: Node| {
        let is_sum = |column: &&Column<'_>| {
            let Some(own) = column.of(row).and_then(|it| column.number(it)) else { return false };
            let numbers = || column.cells().filter_map(|it| column.number(it.1));
            numbers().filter(|&it| it != 0.0).nth(3).is_some()
                && (numbers().sum::<f64>() - 2.0 * own).abs() <= 1e-4 * own.abs()
        };
        let sums: Vec<_> = data.columns_of(row).filter(is_sum).map(|it| it.name.clone()).collect();
        let reason = format!(
            "it has the sum of the other rows in {}",
            rdfq_check::prose::list(sums.iter().take(3), "and")
        );
        (sums.len() + usize::from(labelled.contains(&row)) > 1)
            .then_some((row, ("A row holds totals", reason)))
    };
    labelled.iter().copied().chain(last).filter_map(verdict).collect()
}
