//! From the cells of a sheet, some of them merged, to a header and rows.

use super::cells::{Cell, Cells};
use rdfq_core::Error;
use rdfq_core::read::Options;
use rdfq_core::read::internal::Sheet;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

pub(super) fn table<'a>(
    name: &str,
    mut cells: Cells,
    options: &'a Options,
) -> Result<Sheet<'a>, Error> {
    cells.fill_down();
    let left = cells.rows.values().filter_map(|row| row.keys().next()).min().copied().unwrap_or(0);
    let dense = |(&row, cells): (&u32, &BTreeMap<u32, Cell>)| {
        let columns = left..=cells.keys().next_back().copied().unwrap_or(left);
        (
            u64::from(row) + 1,
            Vec::from_iter(
                columns.map(|it| cells.get(&it).map_or(String::new(), |it| it.as_ref().into())),
            ),
        )
    };
    let first_rows = Vec::from_iter(cells.rows.iter().take(Sheet::SAMPLE).map(dense));
    let mut sheet = Sheet::new(name, options);
    let line = first_rows[sheet.find_header(&first_rows)?].0;
    let band = cells.header_band(line as u32 - 1);
    let right = cells
        .rows
        .range(band.clone())
        .filter_map(|it| it.1.keys().next_back())
        .max()
        .copied()
        .unwrap_or(left);
    sheet.set_header(
        line,
        &Vec::from_iter((left..=right).map(|it| cells.heading(band.clone(), it))),
    )?;
    for (&row, cells) in cells.rows.range(band.end() + 1..) {
        sheet.start_row(u64::from(row) + 1)?;
        for (column, cell) in cells {
            match cell {
                Cell::Text(text) => sheet.push((column - left) as usize, text)?,
                Cell::Typed(term) => sheet.push_typed((column - left) as usize, term)?,
            }
        }
    }
    Ok(sheet)
}

impl Cells {
    /// A value that is merged over several rows is that of each.
    fn fill_down(&mut self) {
        for region in self.merged.iter().filter(|it| it.end.0 > it.start.0) {
            let Some(value) =
                self.rows.get(&region.start.0).and_then(|it| it.get(&region.start.1)).cloned()
            else {
                continue;
            };
            self.rows
                .range_mut(region.start.0..=region.end.0)
                .for_each(|(_, row)| _ = row.insert(region.start.1, value.clone()));
        }
    }

    /// The rows of the header: those that merged cells tie to this one, and those that divide a wide cell.
    fn header_band(&self, row: u32) -> RangeInclusive<u32> {
        let around = || self.merged.iter().filter(|it| (it.start.0..=it.end.0).contains(&row));
        let is_divided = |it: &&calamine::Dimensions| {
            let below = self.rows.get(&(it.end.0 + 1));
            it.end.1 > it.start.1
                && below.is_some_and(|row| {
                    row.range(it.start.1..=it.end.1)
                        .filter(|it| matches!(it.1, Cell::Text(_)))
                        .count()
                        > 1
                })
        };
        let ends =
            around().map(|it| it.end.0).chain(around().filter(is_divided).map(|it| it.end.0 + 1));
        around().map(|it| it.start.0).min().unwrap_or(row)..=ends.max().unwrap_or(row)
    }

    /// What stands over a column, from the top down.
    fn heading(&self, band: RangeInclusive<u32>, column: u32) -> String {
        let text = |row: u32| {
            let region = self.merged.iter().find(|it| it.contains(row, column));
            let (row, column) = region.map_or((row, column), |it| it.start);
            Some(self.rows.get(&row)?.get(&column)?.as_ref().trim())
        };
        let mut words = Vec::from_iter(self.rows.range(band).filter_map(|it| text(*it.0)));
        words.dedup();
        words.join(" ")
    }
}
