//! The values of one sheet, as it shows them.

use crate::moments::{self, DAY};
use calamine::{DataRef, Dimensions, Xlsx};
use rdfq_core::internal::xsd;
use rdfq_core::{BoxError, Term};
use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;

const MOST_COLUMNS: u32 = 16_384;

#[derive(Clone)]
pub(super) enum Cell {
    /// People type numbers and dates as text too, so its type is still to be found.
    Text(String),
    Typed(Term),
}

pub(super) struct Cells {
    /// Counted from 0.
    pub rows: BTreeMap<u32, BTreeMap<u32, Cell>>,
    pub merged: Vec<Dimensions>,
}

impl AsRef<str> for Cell {
    fn as_ref(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Typed(term) => term.text(),
        }
    }
}

impl Cells {
    pub fn read(workbook: &mut Xlsx<Cursor<&[u8]>>, title: &str) -> Result<Self, BoxError> {
        let mut stream = workbook.worksheet_cells_reader(title)?;
        while let Some(cell) = stream.next_cell_with_formula()? {
            if cell.formula.is_some() && cell.value == DataRef::Empty {
                let (row, column) = (cell.pos.0 + 1, cell.pos.1 + 1);
                return Err(format!(
                    "in sheet {title}, the formula in row {row}, column {column} has no stored value; open the workbook in a spreadsheet and save it"
                ).into());
            }
        }
        drop(stream);
        let (mut stream, mut rows) =
            (workbook.worksheet_cells_reader(title)?, BTreeMap::<_, BTreeMap<_, _>>::new());
        let formats =
            Vec::from_iter(stream.styles().iter().map(|it| {
                it.number_format.as_ref().map(|it| it.format_code.replace(['\\', '"'], ""))
            }));
        while let Some((cell, style)) = stream.next_cell_with_style_id()? {
            let (row, column) = cell.get_position();
            if column >= MOST_COLUMNS {
                return Err(format!("sheet {title} has more columns than Excel allows").into());
            }
            let cell = shown(
                cell.get_value(),
                formats.get(style).and_then(Option::as_deref).unwrap_or_default(),
            );
            if !cell.as_ref().trim().is_empty() {
                rows.entry(row).or_default().insert(column, cell);
            }
        }
        drop(stream);
        let mut cells = Self { rows, merged: workbook.merge_cells_by_sheet_name(title)? };
        cells.add_midnights();
        Ok(cells)
    }

    /// A day in a column of instants is its midnight.
    fn add_midnights(&mut self) {
        let has = |cell: &Cell, datatype| matches!(cell, Cell::Typed(it) if it.datatype() == Some(datatype));
        let timed = BTreeSet::from_iter(
            self.rows.values().flatten().filter(|it| has(it.1, xsd::DATE_TIME)).map(|it| *it.0),
        );
        for (_, cell) in self
            .rows
            .values_mut()
            .flatten()
            .filter(|it| timed.contains(it.0) && has(it.1, xsd::DATE))
        {
            *cell =
                Cell::Typed(Term::typed(&format!("{}T00:00:00", cell.as_ref()), xsd::DATE_TIME));
        }
    }
}

fn shown(value: &DataRef<'_>, format: &str) -> Cell {
    let millis = |days: f64| (days * 86_400_000.0).round() as i128 * 1_000_000;
    Cell::Typed(match value {
        DataRef::Empty => Term::string(""),
        DataRef::Int(whole) => number(whole.to_string(), format),
        // Excel keeps 15 digits; the rest is noise from its arithmetic.
        DataRef::Float(real) => {
            number(format!("{real:.14e}").parse().unwrap_or(*real).to_string(), format)
        }
        DataRef::Bool(truth) => Term::typed(&truth.to_string(), xsd::BOOLEAN),
        DataRef::SharedString(text) => return Cell::Text((*text).into()),
        DataRef::String(text) | DataRef::DateTimeIso(text) => return Cell::Text(text.clone()),
        DataRef::Error(error) => return Cell::Text(error.to_string()),
        DataRef::DurationIso(text) => Term::typed(text, xsd::DURATION),
        DataRef::DateTime(span) if span.is_duration() => moments::duration(millis(span.as_f64())),
        DataRef::DateTime(moment) if (0.0..1.0).contains(&moment.as_f64()) => {
            moments::time(millis(moment.as_f64()) % DAY, "")
        }
        DataRef::DateTime(moment) => {
            let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
            let seconds = (i128::from(hour) * 60 + i128::from(minute)) * 60 + i128::from(second);
            let (day, time) = (
                format!("{year:04}-{month:02}-{day:02}"),
                moments::time((seconds * 1000 + i128::from(milli)) * 1_000_000, ""),
            );
            match time.text() {
                "00:00:00" => Term::typed(&day, xsd::DATE),
                time => Term::typed(&format!("{day}T{time}"), xsd::DATE_TIME),
            }
        }
    })
}

/// A format such as `00000` or `000-00-0000` makes a code of it.
fn number(text: String, format: &str) -> Term {
    let places = format.matches('0').count();
    let is_code = format.starts_with("00") && format.chars().all(|c| "0- ".contains(c));
    if is_code && text.len() <= places && text.bytes().all(|it| it.is_ascii_digit()) {
        let padded = format!("{text:0>places$}");
        let mut digits = padded.chars();
        return Term::string(&String::from_iter(
            format.chars().filter_map(|c| if c == '0' { digits.next() } else { Some(c) }),
        ));
    }
    Term::typed(&text, if text.contains('.') { xsd::DECIMAL } else { xsd::INTEGER })
}
