//! Collects the cells of a table, whatever file they come from.
#![allow(missing_docs, reason = "internal")]

use super::{RawColumn, RawTable, TYPED, stem};
use crate::advice::{HEADER_LINE, NUMBER_COLUMNS};
use crate::read::Options;
use crate::read::problems::excerpt;
use crate::{Error, Term};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

const MOST_WAITING: usize = 1 << 19;

/// A line's number, and its cells.
type Row<T> = (u64, Vec<T>);

pub struct Sheet<'a> {
    options: &'a Options,
    pub(super) table: RawTable,
    positions: FxHashMap<String, usize>,
    line: u64,
    /// The bytes of the cells that are not yet settled.
    waiting: usize,
}

impl<'a> Sheet<'a> {
    /// How many of a table's first rows are looked at to find its layout.
    pub const SAMPLE: usize = 200;

    pub fn new(source: &str, options: &'a Options) -> Self {
        let table = RawTable {
            source: source.into(),
            stem: stem(source).into(),
            columns: Vec::new(),
            rows: 0,
            problems: Vec::new(),
            notes: Vec::new(),
        };
        Self { options, table, positions: FxHashMap::default(), line: 0, waiting: 0 }
    }

    /// The name that the table has if it is not the only one.
    pub fn set_name(&mut self, name: &str) {
        name.clone_into(&mut self.table.stem);
    }

    /// The position of the header among the first rows that are not empty, each with its line.
    pub fn find_header<T: AsRef<str>>(&mut self, rows: &[Row<T>]) -> Result<usize, Error> {
        if let Some(line) = self.options.header_line {
            return rows.iter().position(|row| row.0 == line).ok_or_else(|| {
                Error::invalid_input(&self.table.source, format!("line {line} holds no header"))
            });
        }
        let header = header_position(rows);
        if header > 0 {
            let cells: Vec<_> = rows[0].1.iter().map(AsRef::as_ref).collect();
            self.table.notes.push(format!(
                "{}: took line {} for the header, and `{}` above it for a title; if that is \
                 wrong, {HEADER_LINE}",
                self.table.source,
                rows[header].0,
                excerpt(&cells.join(" ")),
            ));
        }
        Ok(header)
    }

    /// A column with no name is called `column N`, and is left out if it has no cells either.
    pub fn set_header<T: AsRef<str>>(&mut self, line: u64, names: &[T]) -> Result<(), Error> {
        for (position, written) in names.iter().map(|name| name.as_ref().trim()).enumerate() {
            let (mut name, mut copy) = (written.to_owned(), 1);
            while let Some(first) = self.positions.get(&name).filter(|_| !name.is_empty()) {
                if !self.options.number_repeated_columns {
                    let cause = format!(
                        "columns {} and {} are both called `{}`; rename one, or {NUMBER_COLUMNS}",
                        first + 1,
                        position + 1,
                        excerpt(written),
                    );
                    return Err(Error::invalid_input(
                        format!("{}:{line}", self.table.source),
                        cause,
                    ));
                }
                copy += 1;
                name = format!("{written}_{copy}");
            }
            self.positions.insert(name.clone(), position);
            self.table.columns.push(RawColumn { name, ..RawColumn::default() });
        }
        Ok(())
    }

    /// The position of the column with this name, which is added if it is new.
    pub fn column(&mut self, name: &str) -> usize {
        if let Some(&position) = self.positions.get(name) {
            return position;
        }
        self.positions.insert(name.into(), self.table.columns.len());
        self.table.columns.push(RawColumn { name: name.into(), ..RawColumn::default() });
        self.table.columns.len() - 1
    }

    pub fn start_row(&mut self, line: u64) -> Result<(), Error> {
        self.line = line;
        if self.table.rows as usize >= self.options.max_terms {
            return Err(self.refuse(self.options.too_many_terms()));
        }
        self.table.rows += 1;
        self.options.check_cancelled()
    }

    /// Adds a value to a cell of the current row.
    pub fn push(&mut self, column: usize, text: &str) -> Result<(), Error> {
        let text = text.trim();
        if text.is_empty() || self.options.nulls.iter().any(|null| null.trim() == text) {
            return Ok(());
        }
        self.push_key(column, text)
    }

    /// Adds a value whose type its file states, so that it is not guessed again.
    pub fn push_typed(&mut self, column: usize, value: &Term) -> Result<(), Error> {
        let text = value.text().trim();
        if text.is_empty() || self.options.nulls.iter().any(|null| null.trim() == text) {
            return Ok(());
        }
        self.push_key(
            column,
            &format!(
                "{TYPED}{}",
                Term::typed(text, value.datatype().unwrap_or_default()).as_ref().key()
            ),
        )
    }

    pub fn note(&mut self, note: &str) {
        self.table.notes.push(format!("{}: {note}", self.table.source));
    }

    fn push_key(&mut self, column: usize, text: &str) -> Result<(), Error> {
        if text.len() > self.options.max_term_length {
            return Err(self.refuse(self.options.too_long("cell")));
        }
        if column >= self.table.columns.len() {
            self.table.columns.resize_with(column + 1, RawColumn::default);
        }
        let column = &mut self.table.columns[column];
        column.waiting_text.push_str(text);
        column.waiting.push((self.table.rows, self.line, column.waiting_text.len()));
        self.waiting += text.len();
        if self.waiting > MOST_WAITING {
            self.settle();
        }
        Ok(())
    }

    /// Numbering texts takes most of the time to read a table, and each column can do so on its own.
    fn settle(&mut self) {
        self.waiting = 0;
        self.table.columns.par_iter_mut().for_each(RawColumn::settle);
    }

    fn refuse(&self, cause: String) -> Error {
        Error::invalid_input(format!("{}:{}", self.table.source, self.line), cause)
    }

    pub(super) fn name_of(&self, position: usize) -> String {
        let mut name = self.table.columns[position].name.clone();
        if name.is_empty() {
            name = format!("column {}", position + 1);
            while self.positions.contains_key(&name) {
                name.push('_');
            }
        }
        name
    }

    pub(in crate::read) fn finish(mut self) -> RawTable {
        self.settle();
        for position in 0..self.table.columns.len() {
            if !self.table.columns[position].cells.is_empty() {
                self.table.columns[position].name = self.name_of(position);
            }
        }
        self.table.columns.retain(|column| !column.name.is_empty());
        self.table
    }
}

/// A title fills few of the table's columns, is a comment, or is set apart and narrower.
fn header_position<T: AsRef<str>>(rows: &[Row<T>]) -> usize {
    const MOST_TITLE_ROWS: usize = 20;
    let filled = |row: &Row<T>| row.1.iter().filter(|c| !c.as_ref().trim().is_empty()).count();
    let mut counts: Vec<_> = rows.iter().map(filled).collect();
    counts.sort_unstable();
    let usual = counts.get(counts.len() * 3 / 4).copied().unwrap_or(0);
    let is_title = |(row, next): (&Row<T>, &Row<T>)| {
        let is_comment = row.1[0].as_ref().starts_with('#') && row.1.len() != next.1.len();
        let has_row_names = row.1[0].as_ref().trim().is_empty() && filled(row) + 1 == usual;
        let is_apart = next.0 > row.0 + 1 && filled(row) < filled(next);
        is_comment || (!has_row_names && (2 * filled(row) <= usual || is_apart))
    };
    let mut pairs = rows.iter().zip(rows.iter().skip(1)).take(MOST_TITLE_ROWS);
    let after_titles = pairs.position(|pair| !is_title(pair)).unwrap_or(0);
    let is_number = |cell: &T| cell.as_ref().trim().parse::<f64>().is_ok();
    // Numbers alone are data, under a header that is too short for them.
    if rows.get(after_titles).is_some_and(|row| row.1.iter().all(is_number)) {
        0
    } else {
        after_titles
    }
}
