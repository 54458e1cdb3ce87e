//! A query on a SQLite file.

use super::Limits;
use crate::database::{Cell, Dialect, EachRow, Session, SqlType};
use rdfq_core::BoxError;
use rdfq_core::internal::reworded;
use rdfq_core::pipeline::{Intake, Schema, Source};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};
use std::path::{Path, PathBuf};

/// A source with the rows of a query on a SQLite file, which it opens only to read.
///
/// A column has the type that it was declared with, and an expression is text. Decimals, days and
/// times are typed terms. A row with a value that is not its column's number or boolean is rejected. A column called `document` names the rows.
#[derive(Clone, Debug)]
#[must_use]
pub struct Sqlite {
    path: PathBuf,
    query: String,
    is_typed: bool,
    limits: Limits,
}

impl Sqlite {
    /// Runs `query` on the file at `path`.
    pub fn new(path: impl Into<PathBuf>, query: &str) -> Self {
        Self { path: path.into(), query: query.into(), is_typed: false, limits: Limits::new() }
    }

    /// How long to wait for a writer's lock, and the size of a row.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Whether decimals, dates, times and arrays are typed literals. By default they are text.
    pub fn with_types(self, is_typed: bool) -> Self {
        Self { is_typed, ..self }
    }

    fn opened<T>(
        &self,
        act: impl FnOnce(&mut Connection) -> Result<T, BoxError>,
    ) -> Result<T, BoxError> {
        let result = open(&self.path, self.limits).and_then(|mut it| act(&mut it));
        result.map_err(|cause| reworded(format!("{}: {cause}", self.path.display()), cause))
    }
}

impl Source for Sqlite {
    fn produces(&self) -> Result<Schema, BoxError> {
        self.opened(|it| super::schema(self.is_typed, &it.columns(&self.query)?))
    }

    fn read(&self, intake: &mut Intake<'_>) -> Result<(), BoxError> {
        self.opened(|it| super::read(self.is_typed, it, &self.query, self.limits, intake))
    }
}

pub(crate) fn open(path: &Path, limits: Limits) -> Result<Connection, BoxError> {
    let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    database.busy_timeout(limits.timeout.min(crate::limits::LONGEST_PAUSE))?;
    database.execute_batch("BEGIN")?;
    Ok(database)
}

impl Session for Connection {
    fn dialect(&self) -> Dialect {
        Dialect::Sqlite
    }

    fn columns(&mut self, query: &str) -> Result<Vec<(String, SqlType)>, BoxError> {
        Ok(self
            .prepare(query)?
            .columns()
            .map(|it| (it.name().into(), type_of(it.decl_type())))
            .collect())
    }

    fn rows(&mut self, query: &str, each: EachRow<'_>) -> Result<(), BoxError> {
        let mut statement = self.prepare(query)?;
        let (width, mut result) = (statement.column_count(), statement.query([])?);
        while let Some(row) = result.next()? {
            each(
                &(0..width)
                    .map(|column| row.get_ref(column).map(cell))
                    .collect::<Result<Vec<_>, _>>()?,
            )?;
        }
        Ok(())
    }
}

/// By a part of its name, as for [affinity](https://www.sqlite.org/datatype3.html#determination_of_column_affinity).
fn type_of(declared: Option<&str>) -> SqlType {
    let declared = declared.unwrap_or_default().to_uppercase();
    let marks: [(&[&str], _); 9] = [
        (&["INT"], SqlType::Integer),
        (&["CHAR", "CLOB", "TEXT"], SqlType::Text),
        (&["BLOB", "BINARY"], SqlType::Binary),
        (&["BOOL"], SqlType::Boolean),
        (&["REAL", "FLOA", "DOUB"], SqlType::Double),
        (&["DEC", "NUMERIC"], SqlType::Decimal),
        (&["DATETIME", "TIMESTAMP"], SqlType::DateTime),
        (&["DATE"], SqlType::Date),
        (&["TIME"], SqlType::Time),
    ];
    marks
        .into_iter()
        .find(|(marks, _)| marks.iter().any(|it| declared.contains(it)))
        .map_or(SqlType::Any, |it| it.1)
}

fn cell(value: ValueRef<'_>) -> Option<Cell<'_>> {
    let (bytes, kind) = match value {
        ValueRef::Null => return None,
        ValueRef::Integer(number) => (number.to_string().into_bytes().into(), SqlType::Integer),
        ValueRef::Real(number) => (number.to_string().into_bytes().into(), SqlType::Double),
        ValueRef::Text(bytes) => (bytes.into(), SqlType::Text),
        ValueRef::Blob(bytes) => (bytes.into(), SqlType::Binary),
    };
    Some(Cell { bytes, stored_as: Some(kind) })
}
