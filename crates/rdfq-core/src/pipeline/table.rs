//! Rows held by column.

use super::{Schema, Type, Value};
use crate::prose::count;
use crate::{Error, Term};

/// A batch of rows, held by column. It is also a [`Source`](super::Source) of those rows.
///
/// ```
/// use rdfq_core::pipeline::{Schema, Table, Type};
///
/// let mut people = Table::new(Schema::new().with("name", Type::Text).with("born", Type::Integer));
/// people.push(["Ada".into(), 1815.into()])?;
/// assert_eq!(people.rows().next().unwrap().text("name")?, "Ada");
/// assert!(people.push(["Mary".into(), "1780".into()]).is_err());
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    schema: Schema,
    columns: Vec<Vec<Value>>,
    len: usize,
}

impl Table {
    /// A table with no rows.
    pub fn new(schema: Schema) -> Self {
        Self { columns: vec![Vec::new(); schema.len()], schema, len: 0 }
    }

    /// Adds a row, which has a value of the right type for each column in turn.
    pub fn push(&mut self, values: impl IntoIterator<Item = Value>) -> Result<(), Error> {
        self.push_after(0, values)
    }

    /// The columns.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Every row's value in the column of this name.
    pub fn column(&self, name: &str) -> Option<&[Value]> {
        self.schema.position(name).map(|position| &self.columns[position][..])
    }

    /// The rows, in order.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        (0..self.len).map(|index| Row { table: self, index })
    }

    /// Ends a row whose first `given` cells are in place, or takes those back.
    fn push_after(
        &mut self,
        given: usize,
        values: impl IntoIterator<Item = Value>,
    ) -> Result<(), Error> {
        let (mut width, mut fault) = (given, None);
        let mut columns = self.columns.iter_mut().zip(self.schema.columns()).skip(given);
        for value in values {
            width += 1;
            let Some((column, (name, kind))) = columns.next() else { continue };
            if !value.fits(kind) {
                fault = Some(misfit(name, kind, &value));
            }
            column.push(value);
        }
        drop(columns);
        if width != self.columns.len() {
            let cause = format!(
                "it has {}, for the columns {}",
                count(width, "value", "values"),
                self.schema.listing()
            );
            fault = Some(Error::invalid_input("a row", cause));
        }
        match fault {
            None => self.len += 1,
            Some(_) => self.truncate(self.len),
        }
        fault.map_or(Ok(()), Err)
    }

    /// Where in `other` each of these columns is.
    pub(super) fn places_in(&self, other: &Schema) -> Vec<Option<usize>> {
        let place =
            |(name, kind)| other.position(name).filter(|_| other.type_of(name) == Some(kind));
        self.schema.columns().map(place).collect()
    }

    /// Adds a row that starts with the cells of `row` at `places`.
    pub(super) fn push_from(
        &mut self,
        row: Row<'_>,
        places: &[Option<usize>],
        values: impl IntoIterator<Item = Value>,
    ) -> Result<(), Error> {
        for (column, place) in self.columns.iter_mut().zip(places) {
            let cell = place.map(|place| &row.table.columns[place][row.index]);
            column.push(cell.cloned().unwrap_or_default());
        }
        self.push_after(places.len(), values)
    }

    /// Adds the rows of `other`, with nulls for the columns that it lacks.
    pub(super) fn append(&mut self, other: &Self) {
        self.len += other.len;
        let places = self.places_in(&other.schema);
        for (column, place) in self.columns.iter_mut().zip(places) {
            column.extend_from_slice(place.map_or(&[], |place| &other.columns[place]));
            column.resize(self.len, Value::Null);
        }
    }

    pub(super) fn truncate(&mut self, len: usize) {
        self.len = len;
        self.columns.iter_mut().for_each(|column| column.truncate(len));
    }

    /// The rows as tables of at most `size`.
    pub(super) fn batches(&self, size: usize) -> impl Iterator<Item = Self> {
        (0..self.len).step_by(size).map(move |start| {
            let end = self.len.min(start + size);
            let columns = self.columns.iter().map(|column| column[start..end].to_vec()).collect();
            Self { schema: self.schema.clone(), columns, len: end - start }
        })
    }
}

fn misfit(name: &str, kind: &Type, value: &Value) -> Error {
    let shown: String = format!("{value:?}").chars().take(60).collect();
    Error::invalid_input(format!("column `{name}`"), format!("it holds {kind}, not {shown}"))
}

/// One row of a [`Table`].
#[derive(Clone, Copy)]
pub struct Row<'a> {
    table: &'a Table,
    index: usize,
}

impl<'a> Row<'a> {
    /// The value in the column of this name, or null if there is no such column.
    pub fn get(self, column: &str) -> &'a Value {
        self.table.column(column).map_or(&Value::Null, |values| &values[self.index])
    }

    /// The text in this column. Anything else, null included, is an error that names the column.
    pub fn text(self, column: &str) -> Result<&'a str, Error> {
        self.get(column).as_text().ok_or_else(|| lacks(column, "text"))
    }

    /// The term in this column. Anything else, null included, is an error that names the column.
    pub fn term(self, column: &str) -> Result<&'a Term, Error> {
        self.get(column).as_term().ok_or_else(|| lacks(column, "term"))
    }

    /// The values, in the order of the columns.
    pub fn values(self) -> impl ExactSizeIterator<Item = &'a Value> {
        self.table.columns.iter().map(move |column| &column[self.index])
    }

    /// The columns.
    pub fn schema(self) -> &'a Schema {
        &self.table.schema
    }
}

fn lacks(column: &str, what: &str) -> Error {
    Error::invalid_input(format!("column `{column}`"), format!("it has no {what}"))
}

impl std::fmt::Debug for Row<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let names = self.schema().columns().map(|(name, _)| name);
        f.debug_map().entries(names.zip(self.values())).finish()
    }
}
