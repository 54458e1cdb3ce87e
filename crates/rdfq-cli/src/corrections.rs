//! The file of `--corrected`.

use anyhow::{Context, Result, anyhow, ensure};
use rdfq::internal::{Names, table};
use rdfq::repair::Repairer;
use rdfq::{Graph, Term, Triple};
use std::collections::{BTreeMap, BTreeSet};

const ROW: &str = "row";

/// Tells `repairer` that `corrected` has the right values for some cells of `data`.
pub fn confirm(mut repairer: Repairer, data: &Graph, corrected: &Graph) -> Result<Repairer> {
    ensure!(!corrected.is_empty(), "it has no triples and no rows");
    let [sheet] = &corrected.store().provenance().tables[..] else {
        return Ok(repairer.with_confirmed(corrected.triples()));
    };
    let provenance = data.store().provenance();
    ensure!(provenance.tables.len() == 1, "a table can correct only data that is one table");
    let (numbers, columns): (Vec<_>, Vec<_>) = sheet.columns.iter().partition(|it| it.name == ROW);
    let numbers = numbers
        .first()
        .context("it needs a column `row`, with each row's number in the data, from 1")?;
    let names = Names::new(data);
    let properties =
        columns.iter().map(|it| names.find_property(&it.name).map_err(|cause| anyhow!(cause)));
    let properties = properties.collect::<Result<Vec<_>>>()?;
    let mut rows: BTreeMap<_, _> = data.triples().filter_map(|it| numbered(it.subject())).collect();
    let lines: BTreeSet<_> = corrected.triples().filter_map(|it| numbered(it.subject())).collect();
    for (line, entity) in lines {
        let number = corrected.objects(&entity, &numbers.property).next();
        let number = number.as_ref().map_or("", Term::text);
        let row = number.parse().ok().and_then(|it| rows.remove_entry(&it));
        let (number, row) = row.with_context(|| {
            format!("row {line}: \"{number}\" is not a row of the data, or is given twice")
        })?;
        for (column, property) in columns.iter().zip(&properties) {
            let Some(value) = corrected.objects(&entity, &column.property).next() else {
                repairer = repairer.with_confirmed_empty([(row.clone(), property.clone())]);
                continue;
            };
            // The two tables may have read one text as different types.
            let (text, own) = (
                column.cell_text(line, &value),
                provenance.column(property).context("no such column")?,
            );
            let unchanged =
                data.objects(&row, property).find(|it| own.cell_text(number, it) == text);
            let new = if own.column_type == rdfq::read::ColumnType::Text {
                Term::string(text)
            } else {
                value.clone()
            };
            repairer = repairer.with_confirmed([Triple::new(
                row.clone(),
                property.clone(),
                unchanged.unwrap_or(new),
            )]);
        }
    }
    Ok(repairer)
}

fn numbered(entity: &Term) -> Option<(usize, Term)> {
    Some((table::row_of(entity.text())?.1, entity.clone()))
}
