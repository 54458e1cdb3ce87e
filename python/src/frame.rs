//! A data frame, read as the CSV file of it would be, but with nothing guessed about its layout.

use crate::data::Data;
use crate::options::Options;
use crate::running::run;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rdfq::patch::Patch;
use rdfq::read::{self, Reader};
use rdfq::{Control, Error, Graph};
use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

/// Where the graph's rows and columns are in the frame.
pub struct Layout {
    /// An empty row has no number, as in a file.
    rows: Vec<usize>,
    columns: HashMap<String, usize>,
}

/// The new text of cells, by the positions of their column and row. `None` empties one.
pub type Cells = BTreeMap<usize, BTreeMap<usize, Option<String>>>;

impl Layout {
    pub fn row(&self, number: usize) -> Option<usize> {
        self.rows.get(number.checked_sub(1)?).copied()
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        let unnamed = || name.strip_prefix("column ")?.trim_end_matches('_').parse::<usize>().ok();
        self.columns.get(name).copied().or_else(|| unnamed()?.checked_sub(1))
    }

    pub fn cells(&self, graph: &Graph, patch: &Patch) -> Result<Cells, Error> {
        let mut cells = Cells::new();
        let removed = patch.removed().map(|it| (it.triple(), false));
        for (fact, is_added) in removed.chain(patch.added().map(|it| (it.triple(), true))) {
            let row = fact.subject().row().and_then(|it| self.row(it));
            let column = fact.property().column().and_then(|it| self.column(&it));
            let (row, column) = row.zip(column).ok_or_else(|| {
                Error::invalid_input("the fixes", format!("no cell of the frame can take {fact}"))
            })?;
            let text = || graph.store().provenance().spelling(fact.property(), fact.object());
            cells.entry(column).or_default().insert(row, is_added.then(|| text().into()));
        }
        Ok(cells)
    }
}

/// The reader of CSV makes every line end a line feed.
fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}

struct Filling<'a> {
    sheet: read::internal::Sheet<'a>,
    rows: Vec<usize>,
    seen: usize,
}

impl Filling<'_> {
    fn push<'t>(&mut self, cells: impl Iterator<Item = &'t str> + Clone) -> Result<(), Error> {
        self.seen += 1;
        if cells.clone().all(|it| it.trim().is_empty()) {
            return Ok(());
        }
        self.rows.push(self.seen - 1);
        self.sheet.start_row(self.seen as u64)?;
        cells.enumerate().try_for_each(|(at, text)| self.sheet.push(at, &with_line_feeds(text)))
    }
}

fn read(
    py: Python<'_>,
    name: String,
    header: Vec<String>,
    options: &Options<'_>,
    fill: impl FnOnce(&mut Filling<'_>) -> Result<(), Error> + Send + 'static,
) -> PyResult<Data> {
    let control = Control::new();
    let reading = options.reading(&control)?;
    run(py, control, move || {
        let header =
            Vec::from_iter(header.iter().map(|it| with_line_feeds(it.trim()).into_owned()));
        let mut rows = Vec::new();
        let reader = Reader::new(reading)?.read_sheet(|options| {
            let sheet = read::internal::Sheet::new(&name, options);
            let mut filling = Filling { sheet, rows: Vec::new(), seen: 0 };
            filling.sheet.set_header(0, &header)?;
            fill(&mut filling)?;
            rows = filling.rows;
            Ok(filling.sheet)
        })?;
        let layout = Layout { rows, columns: header.into_iter().zip(0..).collect() };
        Ok(Data { layout: Some(layout), ..reader.finish()?.into() })
    })
}

/// `rows` has no header, and no empty line stands for a row.
#[pyfunction]
pub fn read_csv(
    py: Python<'_>,
    name: String,
    header: Vec<String>,
    rows: PyBackedBytes,
    options: Options<'_>,
) -> PyResult<Data> {
    let place = name.clone();
    read(py, name, header, &options, move |filling| {
        let broken = |cause: csv::Error| Error::invalid_input(&place, cause.to_string());
        // A first line of our own, so that a cell is never taken for a byte-order mark.
        let text = std::io::Read::chain(&b"-\n"[..], &*rows);
        let mut reader = csv::ReaderBuilder::new().flexible(true).from_reader(text);
        let mut record = csv::StringRecord::new();
        while reader.read_record(&mut record).map_err(broken)? {
            filling.push(record.iter())?;
        }
        Ok(())
    })
}

/// Each column is its texts, and for each row the position of one as 8 bytes; -1 is an empty cell.
#[pyfunction]
pub fn read_columns(
    py: Python<'_>,
    name: String,
    header: Vec<String>,
    columns: Vec<(Vec<String>, PyBackedBytes)>,
    options: Options<'_>,
) -> PyResult<Data> {
    read(py, name, header, &options, move |filling| {
        let columns = Vec::from_iter(columns.iter().map(|it| (&it.0, it.1.as_chunks::<8>().0)));
        for row in 0..columns.iter().map(|it| it.1.len()).min().unwrap_or(0) {
            filling.push(columns.iter().map(|(texts, codes)| {
                let code = usize::try_from(i64::from_ne_bytes(codes[row])).ok();
                code.and_then(|it| texts.get(it)).map_or("", String::as_str)
            }))?;
        }
        Ok(())
    })
}
