//! Excel workbooks. Each sheet is a table, and a cell is its value, not its formula.

use crate::compression::check_size;
use calamine::{DataRef, Reader as _, SheetType, Xlsx};
use rdfq_core::Error;
use rdfq_core::internal::list;
use rdfq_core::read::internal::Sheet;
use rdfq_core::read::{Options, Reader};
use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

type BoxedError = Box<dyn std::error::Error>;
/// The text of each cell that has any, by line and column. A sheet can be almost all gaps.
type Cells = BTreeMap<u64, BTreeMap<usize, String>>;

const MOST_COLUMNS: usize = 16_384;

pub(crate) fn read(
    mut reader: Reader,
    name: &str,
    bytes: &[u8],
    wanted: Option<&str>,
    max_size: Option<u64>,
) -> Result<Reader, Error> {
    let sheets = check_expansion(bytes, max_size).and_then(|()| sheets(bytes, wanted));
    let sheets = sheets.map_err(|cause| Error::invalid_input(name, cause.to_string()))?;
    for (title, cells) in &sheets {
        reader = reader.read_sheet(|options| match sheets.len() {
            1 => table(name, cells, options),
            _ => table(&format!("{name}[{title}]"), cells, options).map(|mut sheet| {
                sheet.set_name(title);
                sheet
            }),
        })?;
    }
    Ok(reader)
}

/// The sizes that an archive states need not be true, so each entry is expanded, and dropped.
fn check_expansion(bytes: &[u8], max_size: Option<u64>) -> Result<(), BoxedError> {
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

fn sheets(bytes: &[u8], wanted: Option<&str>) -> Result<Vec<(String, Cells)>, BoxedError> {
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let all = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let titles: Vec<_> = all.map(|sheet| sheet.name.clone()).collect();
    if let Some(wanted) = wanted.filter(|&wanted| !titles.iter().any(|title| title == wanted)) {
        return Err(format!("it has no sheet {wanted}, only {}", list(titles, "and")).into());
    }
    let mut sheets = Vec::new();
    for title in titles.into_iter().filter(|title| wanted.is_none_or(|wanted| title == wanted)) {
        let (mut stream, mut cells) = (workbook.worksheet_cells_reader(&title)?, Cells::new());
        while let Some(cell) = stream.next_cell()? {
            let ((row, column), text) = (cell.get_position(), text(cell.get_value()));
            if column as usize >= MOST_COLUMNS {
                return Err(format!("sheet {title} has more columns than Excel allows").into());
            }
            if !text.trim().is_empty() {
                cells.entry(u64::from(row) + 1).or_default().insert(column as usize, text);
            }
        }
        if !cells.is_empty() {
            sheets.push((title, cells));
        }
    }
    Ok(sheets)
}

fn table<'a>(name: &str, cells: &Cells, options: &'a Options) -> Result<Sheet<'a>, Error> {
    let left = cells.values().filter_map(|row| row.keys().next()).min().copied().unwrap_or(0);
    let dense = |(&line, row): (&u64, &BTreeMap<usize, String>)| {
        let columns = left..=row.keys().next_back().copied().unwrap_or(left);
        (line, columns.map(|column| row.get(&column).cloned().unwrap_or_default()).collect())
    };
    let first_rows: Vec<(u64, Vec<String>)> = cells.iter().take(Sheet::SAMPLE).map(dense).collect();
    let mut sheet = Sheet::new(name, options);
    let header = sheet.find_header(&first_rows)?;
    sheet.set_header(first_rows[header].0, &first_rows[header].1)?;
    for (&line, row) in cells.iter().skip(header + 1) {
        sheet.start_row(line)?;
        row.iter().try_for_each(|(column, text)| sheet.push(column - left, text))?;
    }
    Ok(sheet)
}

fn text(cell: &DataRef<'_>) -> String {
    match cell {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        // Excel keeps 15 digits; the rest is noise from its arithmetic.
        DataRef::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::Error(error) => error.to_string(),
        DataRef::DateTime(span) if span.is_duration() => {
            let seconds = (span.as_f64() * 86_400.0).round() as i64;
            format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
        }
        DataRef::DateTime(moment) => {
            let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
            let date = format!("{year:04}-{month:02}-{day:02}");
            let fraction = if milli == 0 { String::new() } else { format!(".{milli:03}") };
            match format!("{hour:02}:{minute:02}:{second:02}{fraction}") {
                time if moment.as_f64() < 1.0 => time,
                time if time == "00:00:00" => date,
                time => format!("{date}T{time}"),
            }
        }
    }
}
