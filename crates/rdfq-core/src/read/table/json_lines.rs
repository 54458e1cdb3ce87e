//! One JSON object per row. A nested key is a column `outer.inner`, and an array is many values.

use super::Sheet;
use crate::Error;
use crate::read::chunks::Chunk;
use crate::read::json_ld::json_fault;
use crate::read::options::MAX_DEPTH;
use crate::read::problems::Fault;
use crate::read::sink::Source;
use json_event_parser::{JsonEvent, SliceJsonParser};
use std::borrow::Cow;

pub(super) fn read<'o>(source: &Source<'o>, text: &Chunk) -> Result<Sheet<'o>, Error> {
    let mut sheet = Sheet::new(source.name, source.options);
    for line in text.lines().filter(|line| !text.text[line.clone()].trim().is_empty()) {
        sheet.start_row(text.place(line.start).line)?;
        let row = text.check_utf_8(line.clone());
        match row.and_then(|()| cells(&text.text[line.clone()], line.start)) {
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
