//! Nested JSON as a table.
//!
//! Each item at the end of the path is a row, which also has the fields of all that enclose it. A
//! column's name is its keys from the top, joined by dots.

use rdfq_core::internal::nearest;
use rdfq_core::read::internal::Sheet;
use rdfq_core::read::{Options, Reader};
use rdfq_core::{Error, Graph, SyntaxError};
use serde_json::Value as Json;
use std::collections::BTreeSet;

pub(crate) fn read(file: &str, text: &str, path: &str, options: Options) -> Result<Graph, Error> {
    let steps: Vec<_> = path.split('.').filter(|step| !step.is_empty()).collect();
    let reader = Reader::new(options)?.read_sheet(|options| {
        let mut table = Unnesting {
            sheet: Sheet::new(file, options),
            cells: Vec::new(),
            rows: 0,
            is_reached: false,
            keys: BTreeSet::new(),
        };
        for document in serde_json::Deserializer::from_str(text).into_iter() {
            let document = document.map_err(|error| {
                let cause = error.to_string();
                let cause = cause.split(" at line ").next().unwrap_or_default();
                SyntaxError::new(file, error.line() as u64, error.column() as u64, cause)
            })?;
            table.descend(&document, "", &steps)?;
        }
        match nearest(path, table.keys.iter().map(String::as_str)) {
            Some(near) if !table.is_reached => Err(Error::invalid_input(
                file,
                format!("nothing is at {path}; the nearest is {near}"),
            )),
            _ => Ok(table.sheet),
        }
    });
    reader?.finish()
}

struct Unnesting<'a> {
    sheet: Sheet<'a>,
    /// Those of the items that enclose the one in hand.
    cells: Vec<(usize, String)>,
    rows: u64,
    is_reached: bool,
    /// What was there instead, where the path led nowhere.
    keys: BTreeSet<String>,
}

fn joined(outer: &str, key: &str) -> String {
    if outer.is_empty() { key.into() } else { format!("{outer}.{key}") }
}

impl Unnesting<'_> {
    fn descend(&mut self, item: &Json, name: &str, steps: &[&str]) -> Result<(), Error> {
        let enclosing = self.cells.len();
        self.is_reached |= steps.is_empty();
        match (item, steps) {
            (Json::Null, _) => {}
            (Json::Array(items), _) => {
                items.iter().try_for_each(|item| self.descend(item, name, steps))?
            }
            (_, []) => {
                self.add_cells(item, name);
                self.rows += 1;
                self.sheet.start_row(self.rows)?;
                self.cells.iter().try_for_each(|(column, text)| self.sheet.push(*column, text))?;
            }
            (Json::Object(fields), [step, rest @ ..]) if fields.contains_key(*step) => {
                for (key, field) in fields.iter().filter(|(key, _)| key != step) {
                    self.add_cells(field, &joined(name, key));
                }
                self.descend(&fields[*step], &joined(name, step), rest)?;
            }
            (Json::Object(fields), _) if !self.is_reached => {
                self.keys.extend(fields.keys().map(|key| joined(name, key)));
            }
            _ => {}
        }
        self.cells.truncate(enclosing);
        Ok(())
    }

    /// Arrays off the path are other data sets' to unnest.
    fn add_cells(&mut self, value: &Json, name: &str) {
        let text = match value {
            Json::Object(fields) => {
                return fields
                    .iter()
                    .for_each(|(key, field)| self.add_cells(field, &joined(name, key)));
            }
            Json::Array(_) => return,
            Json::Null => String::new(),
            Json::String(text) => text.clone(),
            other => other.to_string(),
        };
        self.cells.push((self.sheet.column(name), text));
    }
}
