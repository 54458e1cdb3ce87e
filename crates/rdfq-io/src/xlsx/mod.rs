//! Excel workbooks. Each sheet is a table, and a cell is its value, not its formula.

mod cells;
mod layout;

use crate::compression::check_size;
use calamine::{Reader as _, SheetType, Xlsx};
use rdfq_core::internal::list;
use rdfq_core::read::Reader;
use rdfq_core::{BoxError, Error};
use std::io::{self, Cursor, Read};

use cells::Cells;
use layout::table;

pub(crate) fn read(
    mut reader: Reader,
    name: &str,
    bytes: &[u8],
    wanted: Option<&str>,
    max_size: Option<u64>,
) -> Result<Reader, Error> {
    let sheets = check_expansion(bytes, max_size).and_then(|()| sheets(bytes, wanted));
    let sheets = sheets.map_err(|cause| Error::caused_by(name, cause))?;
    let count = sheets.len();
    for (title, cells) in sheets {
        reader = reader.read_sheet(|options| match count {
            1 => table(name, cells, options),
            _ => table(&format!("{name}[{title}]"), cells, options).map(|mut sheet| {
                sheet.set_name(&title);
                sheet
            }),
        })?;
    }
    Ok(reader)
}

/// The sizes that an archive states need not be true, so each entry is expanded, and dropped.
fn check_expansion(bytes: &[u8], max_size: Option<u64>) -> Result<(), BoxError> {
    let archive = zip::ZipArchive::new(Cursor::new(bytes));
    let mut archive =
        archive.map_err(|cause| format!("this is not a whole xlsx file ({cause})"))?;
    let mut size = 0;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        while let step @ 1.. = io::copy(&mut entry.by_ref().take(1 << 20), &mut io::sink())? {
            size += step;
            check_size(size, bytes.len() as u64, max_size)?;
        }
    }
    Ok(())
}

fn sheets(bytes: &[u8], wanted: Option<&str>) -> Result<Vec<(String, Cells)>, BoxError> {
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let all = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let titles: Vec<_> = all.map(|sheet| sheet.name.clone()).collect();
    if let Some(wanted) = wanted.filter(|&wanted| !titles.iter().any(|title| title == wanted)) {
        return Err(format!("it has no sheet {wanted}, only {}", list(titles, "and")).into());
    }
    let mut sheets = Vec::new();
    for title in titles.into_iter().filter(|title| wanted.is_none_or(|wanted| title == wanted)) {
        let cells = Cells::read(&mut workbook, &title)?;
        if !cells.rows.is_empty() {
            sheets.push((title, cells));
        }
    }
    Ok(sheets)
}
