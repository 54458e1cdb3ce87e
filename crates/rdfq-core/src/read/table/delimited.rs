//! CSV and TSV: finding the layout, reading the rows, and writing a copy with some cells changed.

use super::Sheet;
use super::records::{Cell, Record, Records};
use crate::Error;
use crate::error::nearest;
use crate::prose::count;
use crate::read::chunks::Chunk;
use crate::read::problems::{Fault, Kind, Problem};
use crate::read::sink::Source;
use crate::read::{Format, Options};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use std::collections::BTreeMap;

/// The records under the header, and a sheet that has its columns.
fn open<'a, 'o>(
    source: &Source<'o>,
    text: &'a Chunk,
    is_tsv: bool,
) -> Result<(Records<'a>, Sheet<'o>), Error> {
    let fail = |fault: Fault| text.error(source.name, &fault);
    if let Some(at) = text.text.bytes().take(4).position(|byte| byte == 0) {
        let cause = "this is not UTF-8 text; if it is UTF-16, name that with --encoding";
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
    Ok(sheet)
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
            let hint = "quote a cell that holds the separator, or name another with --delimiter";
            Err(Fault::new(extra.span.start, format!("{}; {hint}", widths(cells.len(), width))))
        }
    }
}

/// A copy of a delimited file in which each `(row, column)` has its new text, and no other byte
/// differs.
pub fn rewrite_table(
    name: &str,
    format: Format,
    bytes: &[u8],
    options: &Options,
    changes: &[(usize, &str, &str)],
) -> Result<Vec<u8>, Error> {
    options.check()?;
    let refuse = |cause: String| Error::invalid_input(name, cause);
    if !matches!(format, Format::Csv | Format::Tsv) {
        return Err(refuse(format!("only CSV and TSV can be copied with changes, not {format}")));
    }
    let text = Chunk::whole(name, bytes, options.encoding())?;
    text.check_utf_8(0..text.text.len()).map_err(|fault| text.error(name, &fault))?;
    let (records, sheet) = open(&Source::new(name, options), &text, format == Format::Tsv)?;
    let names: Vec<_> = (0..sheet.table.columns.len()).map(|at| sheet.name_of(at)).collect();
    let mut by_row = BTreeMap::<usize, BTreeMap<usize, &str>>::new();
    for &(row, column, new) in changes {
        let position = names.iter().position(|name| name == column).ok_or_else(|| {
            let near = nearest(column, names.iter().map(String::as_str)).unwrap_or_default();
            refuse(format!("there is no column {column}; the nearest is {near}"))
        })?;
        by_row.entry(row).or_default().insert(position, new);
    }

    let delimiter = char::from(records.delimiter);
    let (mut copy, mut copied) = (String::new(), 0);
    for (row, record) in (1..).zip(records) {
        let Some(changes) = by_row.remove(&row) else { continue };
        let cells = record.cells.map_err(|fault| text.error(name, &fault))?;
        let mut width = cells.len();
        for (column, new) in changes {
            let span =
                cells.get(column).map_or(record.span.end..record.span.end, |c| c.span.clone());
            copy.push_str(&text.text[copied..span.start]);
            copy.extend(std::iter::repeat_n(delimiter, (column + 1).saturating_sub(width)));
            (width, copied) = (width.max(column + 1), span.end);
            let was_quoted = text.text[span].trim_start().starts_with('"');
            if was_quoted || new.contains([delimiter, '"', '\n', '\r']) {
                copy.push_str(&format!("\"{}\"", new.replace('"', "\"\"")));
            } else {
                copy.push_str(new);
            }
        }
    }
    if let Some(row) = by_row.keys().next() {
        return Err(refuse(format!("there is no row {row}")));
    }
    copy.push_str(&text.text[copied..]);

    let (encoding, mark) =
        Encoding::for_bom(bytes).unwrap_or((options.encoding().unwrap_or(UTF_8), 0));
    let is_faithful = encode(&text.text, encoding).is_some_and(|again| again == bytes[mark..]);
    match encode(&copy, encoding).filter(|_| is_faithful) {
        Some(body) => Ok([&bytes[..mark], &body].concat()),
        None => Err(refuse(format!("the copy cannot be written exactly in {}", encoding.name()))),
    }
}

fn encode(text: &str, encoding: &'static Encoding) -> Option<Vec<u8>> {
    if encoding == UTF_16LE || encoding == UTF_16BE {
        let order = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        return Some(text.encode_utf16().flat_map(order).collect());
    }
    let (bytes, _, has_lost) = encoding.encode(text);
    (!has_lost).then(|| bytes.into_owned())
}
