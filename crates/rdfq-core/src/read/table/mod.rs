//! Tables as graphs: one entity per row, one property per column.

mod dates;
mod delimited;
pub(super) mod json_lines;
mod layout;
mod numbers;
mod parts;
mod records;
pub(super) mod rows;
mod sheet;
mod typing;

pub use dates::day;
pub use layout::Layout;
pub(super) use parts::joined;
pub use sheet::Sheet;

use super::chunks::Chunk;
use super::format::plain_name;
use super::problems::Problem;
use super::sink::Source;
use super::{Format, Options};
use crate::error::nearest;
use crate::graph::{Column, Interner, Part, Table};
use crate::term::TermRef;
use crate::vocabulary::table::{LONE, column_iri, row_iri};
use crate::{Error, Term};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::io::Read;
use typing::{Conventions, Typing};

/// Starts a cell that is the key of a term. No text starts so, as cells are trimmed.
const TYPED: char = ' ';

/// A table whose cells are still text.
pub(super) struct RawTable {
    source: String,
    /// Its name, if it is not the only one.
    stem: String,
    columns: Vec<RawColumn>,
    rows: u32,
    problems: Vec<Problem>,
    notes: Vec<String>,
}

#[derive(Default)]
struct RawColumn {
    name: String,
    texts: Interner,
    /// For each text, how many cells have it, and the line of the first.
    uses: Vec<(usize, u64)>,
    /// `(row, text)` for each cell that is not empty.
    cells: Vec<(u32, u32)>,
    /// The cells that are not yet among those: the row, the line, and where the text ends.
    waiting: Vec<(u32, u64, usize)>,
    waiting_text: String,
}

impl RawColumn {
    fn settle(&mut self) {
        let mut start = 0;
        for (row, line, end) in self.waiting.drain(..) {
            let text = &self.waiting_text[std::mem::replace(&mut start, end)..end];
            let (number, is_new) = self.texts.intern(TermRef::from_key(text));
            self.uses.extend(is_new.then_some((0, line)));
            self.uses[number as usize].0 += 1;
            self.cells.push((row, number));
        }
        self.waiting_text.clear();
    }

    /// Each distinct text, with its count and its first line.
    fn distinct(&self) -> impl Iterator<Item = (&str, usize, u64)> {
        self.texts.terms().zip(&self.uses).map(|(text, &(count, line))| (text.key(), count, line))
    }
}

pub(super) struct TypedTable {
    pub table: Table,
    pub part: Part,
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
}

pub(super) fn read(
    source: &Source<'_>,
    format: Format,
    bytes: impl Read,
) -> Result<RawTable, Error> {
    let text = Chunk::whole(source.name, bytes, source.options.encoding())?;
    let sheet = match format {
        Format::JsonLines => json_lines::read(source, &text)?,
        _ => delimited::read(source, &text, format == Format::Tsv)?,
    };
    Ok(sheet.finish())
}

/// A file's name without its folder and extensions.
pub fn stem(path: &str) -> &str {
    let name = plain_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Names the tables and types their columns.
pub(super) fn finish(
    mut tables: Vec<RawTable>,
    options: &Options,
) -> Result<Vec<TypedTable>, Error> {
    match (&mut tables[..], &options.table_name) {
        ([only], name) => name.as_deref().unwrap_or(LONE).clone_into(&mut only.stem),
        ([_, _, ..], Some(_)) => {
            let cause = "there are several tables, which are named after their files";
            return Err(Error::invalid_option("table name", cause));
        }
        _ => {}
    }
    let mut by_stem = rustc_hash::FxHashMap::default();
    for table in &tables {
        if let Some(other) = by_stem.insert(&table.stem, table) {
            let cause =
                format!("{} is also a table called {}; rename one", other.source, table.stem);
            return Err(Error::invalid_input(&table.source, cause));
        }
    }
    for (wanted, _) in &options.column_types {
        let columns = || tables.iter().flat_map(|t| t.columns.iter().map(move |c| (t, c)));
        if !columns().any(|(table, column)| table.is_named(column, wanted)) {
            let near = nearest(wanted, columns().map(|(_, column)| &*column.name));
            let hint = near.map(|near| format!("; the nearest is {near}")).unwrap_or_default();
            return Err(Error::invalid_option(
                "type",
                format!("no table has a column {wanted}{hint}"),
            ));
        }
    }
    tables.into_iter().map(|table| table.into_typed(options)).collect()
}

impl RawTable {
    fn is_named(&self, column: &RawColumn, name: &str) -> bool {
        let local = name.strip_prefix(&self.stem).and_then(|rest| rest.strip_prefix('.'));
        name == column.name || local == Some(&column.name)
    }

    fn into_typed(mut self, options: &Options) -> Result<TypedTable, Error> {
        let surveys: Vec<_> = self.columns.par_iter().map(typing::survey).collect();
        let conventions = Conventions::of(&surveys);
        let mut part = Part::default();
        part.set_origin(0);
        let row_number = |row| part.terms.intern(Term::iri(&row_iri(&self.stem, row)).as_ref()).0;
        let rows: Vec<u32> = (1..=self.rows as usize).map(row_number).collect();
        let mut columns = Vec::new();
        for (raw, survey) in self.columns.iter().zip(&surveys) {
            options.check_cancelled()?;
            let mut stated =
                options.column_types.iter().filter(|(name, _)| self.is_named(raw, name));
            let stated = stated.next_back().map(|&(_, column_type)| column_type);
            let typing = Typing::choose(survey, stated, conventions, options).map_err(|doubt| {
                let place = format!("{}:{}", self.source, doubt.line);
                Error::invalid_input(place, format!("in column {}, {}", raw.name, doubt.cause))
            })?;
            if let Some(note) = typing.note(survey) {
                self.notes.push(format!("{}: column {} {note}", self.source, raw.name));
            }
            columns.push(add_column(raw, &self.stem, typing, &rows, &mut part));
        }
        let table = Table { name: self.stem, source: self.source, rows: rows.len(), columns };
        Ok(TypedTable { table, part, problems: self.problems, notes: self.notes })
    }
}

/// How many of a column's cells show how it writes its days.
const LAYOUT_SAMPLE: usize = 500;

fn add_column(
    raw: &RawColumn,
    table: &str,
    typing: Typing,
    rows: &[u32],
    part: &mut Part,
) -> Column {
    let property = Term::iri(&column_iri(table, &raw.name));
    let property_number = part.terms.intern(property.as_ref()).0;
    let (mut values, mut respelt) = (Vec::new(), Vec::new());
    let mut texts: Vec<_> = raw.distinct().collect();
    let terms: Vec<_> =
        texts.par_iter().with_min_len(1024).map(|&(text, ..)| typing.term(text)).collect();
    texts
        .iter_mut()
        .for_each(|(text, ..)| *text = typing::stated(text).map_or(*text, |it| it.text()));
    let sample = raw.cells.iter().step_by(raw.cells.len() / LAYOUT_SAMPLE + 1);
    let days = sample
        .map(|&(_, text)| (texts[text as usize].0, &terms[text as usize]))
        .filter(|(_, term)| term.datatype() == Some(crate::vocabulary::xsd::DATE));
    let layout = Layout::of(&Vec::from_iter(days.map(|(text, term)| (text, term.text()))));
    for (position, ((text, count, _), term)) in texts.into_iter().zip(terms).enumerate() {
        values.push(part.terms.intern(term.as_ref()).0);
        if term.text() != text {
            respelt.push((term, Reverse(count), text, position));
        }
    }
    let triple = |&(row, text): &(u32, u32)| {
        [rows[row as usize - 1], property_number, values[text as usize]]
    };
    part.triples.extend(raw.cells.iter().map(triple));

    respelt.sort_unstable();
    let mut spelling_of = vec![None; values.len()];
    for (spelling, &(.., position)) in respelt.iter().enumerate() {
        spelling_of[position] = Some(spelling as u32);
    }
    let respelled =
        raw.cells.iter().filter_map(|&(row, text)| Some((row, spelling_of[text as usize]?)));
    Column {
        name: raw.name.clone(),
        property,
        column_type: typing.column_type,
        layout: layout.filter(|_| typing.column_type == super::ColumnType::Date),
        respelled: respelled.collect(),
        spellings: respelt.into_iter().map(|(term, _, text, _)| (term, text.into())).collect(),
    }
}
