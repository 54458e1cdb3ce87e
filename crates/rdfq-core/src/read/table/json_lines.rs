//! One JSON object per row, on a line of its own or in one array.
//! A nested key is a column `outer.inner`, and an array is many values.

use super::Sheet;
use crate::Error;
use crate::read::chunks::Chunk;
use crate::read::json_ld::json_fault;
use crate::read::options::MAX_DEPTH;
use crate::read::problems::Fault;
use crate::read::sink::Source;
use crate::read::written::json::Tree;
use json_event_parser::{JsonEvent, SliceJsonParser};
use std::borrow::Cow;
use std::ops::Range;

/// Whether it is an array of records, with none of JSON-LD's keywords and no IRI for a key.
pub(in crate::read) fn is_plain_array(text: &str) -> bool {
    let starts =
        text.trim_start().strip_prefix('[').is_some_and(|it| it.trim_start().starts_with('{'));
    let is_linked =
        |key: &str| key.starts_with('@') || key.contains("://") || key.starts_with("urn:");
    let has_links = |tree: Tree<'_>| (0..tree.values.len()).any(|it| is_linked(tree.key(it)));
    starts && Tree::parse(text, 0..text.len()).is_ok_and(|it| !has_links(it))
}

pub(in crate::read) fn rows(text: &Chunk) -> Vec<Range<usize>> {
    let array = text
        .text
        .trim_start()
        .starts_with('[')
        .then(|| Tree::parse(&text.text, 0..text.text.len()).ok());
    match array.flatten() {
        Some(tree) => {
            tree.values[0].children.iter().map(|&it| tree.values[it].span.clone()).collect()
        }
        None => text.lines().filter(|line| !text.text[line.clone()].trim().is_empty()).collect(),
    }
}

/// With strings of the same length for the numbers that Python writes and JSON lacks. NaN is missing.
pub(in crate::read) fn without_non_finite(json: &str) -> Cow<'_, str> {
    const WORDS: [(&str, &str); 3] =
        [("NaN", r#"" ""#), ("-Infinity", r#""-INF"   "#), ("Infinity", r#""INF"   "#)];
    let (mut mended, mut is_quoted, mut is_escaped) = (Cow::from(json), false, false);
    if WORDS.iter().all(|it| !json.contains(it.0)) {
        return mended;
    }
    for (at, byte) in json.bytes().enumerate() {
        is_quoted ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        let word = WORDS
            .iter()
            .find(|it| !is_quoted && mended.as_bytes()[at..].starts_with(it.0.as_bytes()));
        word.into_iter()
            .for_each(|(old, new)| mended.to_mut().replace_range(at..at + old.len(), new));
    }
    mended
}

pub(in crate::read) fn read<'o>(source: &Source<'o>, text: &Chunk) -> Result<Sheet<'o>, Error> {
    let mut sheet = Sheet::new(source.name, source.options);
    for line in rows(text) {
        sheet.start_row(text.place(line.start).line)?;
        let row = text.check_utf_8(line.clone());
        let json = without_non_finite(&text.text[line.clone()]);
        match row.and_then(|()| cells(&json, line.start)) {
            Ok(cells) => {
                for (name, value) in cells {
                    let column = sheet.column(&name);
                    sheet.push(column, &value)?;
                }
            }
            Err(fault) => sheet.table.problems.push(source.skip(text, &fault, line)?),
        }
    }
    Ok(sheet)
}

fn cells(line: &str, start: usize) -> Result<Vec<(String, Cow<'_, str>)>, Fault> {
    if !line.trim_start().starts_with('{') {
        return Err(Fault::new(start, "expected a JSON object on each line"));
    }
    let mut parser = SliceJsonParser::new(line.as_bytes());
    // For each open object or array, the length that `name` had at its start.
    let (mut name, mut open, mut cells) = (String::new(), Vec::new(), Vec::new());
    loop {
        match parser.parse_next().map_err(|error| json_fault(start, &error))? {
            JsonEvent::StartObject | JsonEvent::StartArray if open.len() == MAX_DEPTH => {
                return Err(Fault::too_deep(start));
            }
            JsonEvent::StartObject | JsonEvent::StartArray => open.push(name.len()),
            JsonEvent::EndObject | JsonEvent::EndArray => name.truncate(open.pop().unwrap_or(0)),
            JsonEvent::ObjectKey(key) => {
                name.truncate(open.last().copied().unwrap_or(0));
                name.extend([if name.is_empty() { "" } else { "." }, &key]);
            }
            JsonEvent::String(text) | JsonEvent::Number(text) => cells.push((name.clone(), text)),
            JsonEvent::Boolean(truth) => cells.push((name.clone(), truth.to_string().into())),
            JsonEvent::Null => cells.push((name.clone(), "".into())),
            JsonEvent::Eof => return Ok(cells),
        }
    }
}
