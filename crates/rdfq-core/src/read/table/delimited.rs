//! CSV and TSV: finding the layout, and reading the rows.

use super::Sheet;
use super::records::{Cell, Record, Records};
use crate::Error;
use crate::advice::{DELIMITER, ENCODING};
use crate::prose::count;
use crate::read::Options;
use crate::read::chunks::Chunk;
use crate::read::problems::{Fault, Kind, Problem};
use crate::read::sink::Source;
use std::collections::BTreeMap;

/// The records under the header, and a sheet that has its columns.
pub(super) fn open<'a, 'o>(
    source: &Source<'o>,
    text: &'a Chunk,
    is_tsv: bool,
) -> Result<(Records<'a>, Sheet<'o>), Error> {
    let fail = |fault: Fault| text.error(source.name, &fault);
    if let Some(at) = text.text.bytes().take(4).position(|byte| byte == 0) {
        let cause = format!("this is not UTF-8 text; if it is UTF-16, {ENCODING}");
        return Err(fail(Fault::new(at, cause)));
    }
    let mut records = split(text, source.options, is_tsv);
    let mut sheet = Sheet::new(source.name, source.options);
    let (mut spans, mut rows, mut first_fault) = (Vec::new(), Vec::new(), None);
    for record in records.clone().take(Sheet::SAMPLE) {
        match record.cells {
            Ok(cells) => {
                rows.push((text.place(record.span.start).line, cells));
                spans.push(record.span);
            }
            Err(fault) => drop(first_fault.get_or_insert(fault)),
        }
    }
    let header = sheet.find_header(&rows)?;
    // The header itself may be what is broken, and then no row must stand in for it.
    if let Some(fault) =
        first_fault.filter(|f| spans.get(header).is_none_or(|span| f.at < span.start))
    {
        return Err(fail(fault));
    }
    if let Some((line, names)) = rows.get(header) {
        text.check_utf_8(spans[header].clone()).map_err(fail)?;
        sheet.set_header(*line, names)?;
        records.at = spans[header].end;
    }
    Ok((records, sheet))
}

/// Splits at the delimiter under which most of the first records are equally wide.
fn split<'a>(chunk: &'a Chunk, options: &Options, is_tsv: bool) -> Records<'a> {
    let text = chunk.text.as_str();
    // Excel's own way to name the delimiter.
    let (named, mut at) = match text.as_bytes() {
        &[b's', b'e', b'p', b'=', delimiter, b'\r' | b'\n', ..] => (Some(delimiter), 5),
        _ => (None, 0),
    };
    if let Some(line) = options.header_line {
        let mut lines = chunk.lines().map(|line| line.start);
        at = lines.find(|&start| chunk.place(start).line >= line).unwrap_or(text.len());
    }
    let records = |delimiter| Records {
        text,
        at,
        delimiter,
        keeps_stray_quotes: is_tsv && delimiter == b'\t',
    };
    if let Some(delimiter) = options.delimiter.map(|delimiter| delimiter as u8).or(named) {
        return records(delimiter);
    }
    let evenness = |records: &Records<'_>| {
        let mut widths = BTreeMap::<usize, usize>::new();
        for cells in records.clone().take(Sheet::SAMPLE).filter_map(|record| record.cells.ok()) {
            *widths.entry(cells.len()).or_default() += 1;
        }
        let all: usize = widths.values().sum();
        let (rows, width) = widths.range(2..).map(|(&width, &rows)| (rows, width)).max()?;
        // A character that most rows lack is part of the text of a single column.
        (2 * widths.get(&1).unwrap_or(&0) <= all || rows > 2 * all / 5).then_some((rows, width))
    };
    // The last wins a tie.
    let candidates = if is_tsv { *b"|;,\t" } else { *b"|\t;," };
    candidates.map(records).into_iter().max_by_key(evenness).unwrap_or_else(|| records(b','))
}

pub(super) fn read<'o>(
    source: &Source<'o>,
    text: &Chunk,
    is_tsv: bool,
) -> Result<Sheet<'o>, Error> {
    let (records, mut sheet) = open(source, text, is_tsv)?;
    let width = sheet.table.columns.len();
    let named = sheet.table.columns.iter().rposition(|c| !c.name.is_empty()).map_or(0, |at| at + 1);
    for record in records {
        let (span, place) = (record.span.clone(), text.place(record.span.start));
        sheet.start_row(place.line)?;
        let cells = match checked_cells(record, text, width) {
            Ok(cells) => cells,
            Err(fault) => {
                sheet.table.problems.push(source.skip(text, &fault, span)?);
                continue;
            }
        };
        if cells.len() < named {
            let cause = widths(cells.len(), named);
            if source.options.strict {
                return Err(text.error(source.name, &Fault::new(span.end, cause)));
            }
            let cause = format!("{cause}, so its last cells were read as empty");
            let problem = Problem { place: Some(place), kind: Kind::ShortRow, cause, term: None };
            sheet.table.problems.push(problem);
        }
        for (column, cell) in cells.iter().enumerate() {
            sheet.push(column, &cell.text)?;
        }
    }
    note_usual_short_rows(&mut sheet.table.problems, sheet.table.rows as usize);
    Ok(sheet)
}

/// Some programs leave off the empty cells at the end of every row.
fn note_usual_short_rows(problems: &mut [Problem], rows: usize) {
    let short = Vec::from_iter(problems.iter_mut().filter(|it| it.kind == Kind::ShortRow));
    if short.len() >= (rows / 10).max(10) {
        short.into_iter().for_each(|it| it.kind = Kind::UsualShortRow);
    }
}

fn widths(row: usize, header: usize) -> String {
    format!("this row has {} and the header has {header}", count(row, "cell", "cells"))
}

fn checked_cells<'a>(
    record: Record<'a>,
    text: &Chunk,
    width: usize,
) -> Result<Vec<Cell<'a>>, Fault> {
    text.check_utf_8(record.span)?;
    let cells = record.cells?;
    match cells.iter().skip(width).find(|cell| !cell.text.trim().is_empty()) {
        None => Ok(cells),
        Some(extra) => {
            let hint = format!("quote a cell that holds the separator, or {DELIMITER}");
            Err(Fault::new(extra.span.start, format!("{}; {hint}", widths(cells.len(), width))))
        }
    }
}
