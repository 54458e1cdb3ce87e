//! One table from the parts in which a program has written it.

use super::{RawColumn, RawTable, Sheet};
use crate::Error;
use crate::read::Options;

/// Each part comes with the columns and values that its path gives to all its rows.
pub(in crate::read) fn joined(
    name: &str,
    parts: Vec<(RawTable, &[(String, String)])>,
    options: &Options,
) -> Result<RawTable, Error> {
    let mut sheet = Sheet::new(name, options);
    sheet.set_name(
        name.trim_end_matches(std::path::is_separator)
            .rsplit(std::path::is_separator)
            .next()
            .unwrap_or(name),
    );
    for (part, constants) in parts {
        let before = sheet.table.rows;
        for line in 1..=u64::from(part.rows) {
            sheet.start_row(line)?;
            for (name, value) in
                constants.iter().filter(|it| part.columns.iter().all(|own| own.name != it.0))
            {
                let column = sheet.column(name);
                sheet.push(column, value)?;
            }
        }
        for column in &part.columns {
            let at = sheet.column(&column.name);
            sheet.table.columns[at].append(column, before);
        }
        sheet.table.notes.extend(part.notes);
        sheet.table.problems.extend(part.problems.into_iter().map(|mut it| {
            (it.cause, it.place) = (
                format!("{}: {}", crate::read::problems::locate(&part.source, it.place), it.cause),
                None,
            );
            it
        }));
    }
    Ok(sheet.finish())
}

impl RawColumn {
    fn append(&mut self, other: &Self, rows_before: u32) {
        let mut numbers = Vec::new();
        for (text, &(count, line)) in other.texts.terms().zip(&other.uses) {
            let (number, is_new) = self.texts.intern(text);
            self.uses.extend(is_new.then_some((0, line)));
            self.uses[number as usize].0 += count;
            numbers.push(number);
        }
        self.cells.extend(
            other.cells.iter().map(|&(row, text)| (rows_before + row, numbers[text as usize])),
        );
    }
}
