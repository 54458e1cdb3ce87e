//! Where the rows and cells of a delimited file are written.

use super::delimited::open;
use super::records::Records;
use crate::Error;
use crate::read::chunks::Chunk;
use crate::read::sink::Source;
use std::borrow::Cow;
use std::ops::Range;

pub(in crate::read) struct Header<'t> {
    pub names: Vec<String>,
    records: Records<'t>,
}

impl<'t> Header<'t> {
    pub fn of(source: &Source<'_>, text: &'t Chunk, is_tsv: bool) -> Result<Self, Error> {
        let (records, sheet) = open(source, text, is_tsv)?;
        Ok(Self {
            names: (0..sheet.table.columns.len()).map(|at| sheet.name_of(at)).collect(),
            records,
        })
    }

    pub fn delimiter(&self) -> char {
        self.records.delimiter.into()
    }

    pub fn rows(&self) -> Vec<Range<usize>> {
        self.records.clone().map(|record| record.span).collect()
    }

    /// Those of the row that starts at `at`, or none if it is broken.
    pub fn cells(&self, at: usize) -> Vec<(Cow<'t, str>, Range<usize>)> {
        let cells = Records { at, ..self.records.clone() }.next().and_then(|it| it.cells.ok());
        cells.into_iter().flatten().map(|cell| (cell.text, cell.span)).collect()
    }
}
