//! Cells of a table that lack their column's type.

use crate::Check;
use crate::data::Data;
use crate::fault::{Fault, Site};
use rdfq_check::prose::thousands;
use rdfq_check::{Conventions, Meaning};
use rdfq_core::read::ColumnType;

const CONVENTIONAL: usize = 20;

/// The reader leaves a cell as text if it lacks the type that nearly all of its column has.
pub(crate) fn faults(data: &Data<'_>) -> Vec<Fault> {
    let mut faults = Vec::new();
    for property in data.properties() {
        let Some(column_type) = data.column_type(property.node()) else { continue };
        let kind = match column_type {
            ColumnType::Integer => "whole numbers",
            ColumnType::Decimal | ColumnType::Double => "numbers",
            ColumnType::Date | ColumnType::DateTime => "dates",
            ColumnType::Time => "times",
            ColumnType::Boolean => "true or false",
            _ => continue,
        };

        let (name, cells) = (data.name(property.node()), property.by_object());
        let texts: Vec<_> =
            cells.groups().filter(|(id, _)| data.meaning(*id) == Meaning::Text).collect();
        let typed = cells.keys().len() - texts.iter().map(|(_, rows)| rows.len()).sum::<usize>();
        let conventions = Conventions::new(&Vec::from_iter(texts.iter().map(|it| data.text(it.0))));
        for (value, rows) in texts {
            if kind.ends_with("numbers") && conventions.allow(data.text(value)) {
                continue;
            }
            // A word that several rows have is a convention of the table, such as "unknown". So is any
            // text that many have, such as the season 1930/31 among years.
            let is_word = !data.text(value).contains(|c: char| c.is_ascii_digit());
            if !(is_word && rows.len() > 1
                || rows.len() >= CONVENTIONAL
                || data.is_placeholder(value))
            {
                let group = format!("{name} has text among its {kind}");
                let reason = format!(
                    "{} of its {} cells are {kind}",
                    thousands(typed),
                    thousands(cells.keys().len())
                );
                faults.extend(rows.iter().map(|&row| {
                    let site = Site::Triple([row, property.node(), value]);
                    Fault::new(Check::MisfitCell, site, &group).because(&reason)
                }));
            }
        }
    }
    faults
}
