//! A query on a SQLite file.

use super::{Limits, Rows};
use crate::pipeline::columns::distinct;
use rdfq_core::BoxError;
use rdfq_core::pipeline::{Intake, Schema, Source, Type};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags, Statement};
use std::borrow::Cow;
use std::path::PathBuf;

/// A source with the rows of a query on a SQLite file, which it opens only to read.
///
/// A column has the type that it was declared with, and an expression is text. A row with a value
/// of another type is rejected. A column called `document` names the rows.
#[derive(Clone, Debug)]
#[must_use]
pub struct Sqlite {
    path: PathBuf,
    query: String,
    limits: Limits,
}

impl Sqlite {
    /// Runs `query` on the file at `path`.
    pub fn new(path: impl Into<PathBuf>, query: &str) -> Self {
        Self { path: path.into(), query: query.into(), limits: Limits::new() }
    }

    /// How long to wait for a writer's lock, and the size of a row.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    fn prepared<T>(
        &self,
        act: impl FnOnce(&mut Statement<'_>, Schema) -> Result<T, BoxError>,
    ) -> Result<T, BoxError> {
        let attempt = || {
            let database =
                Connection::open_with_flags(&self.path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
            database.busy_timeout(self.limits.timeout.min(crate::limits::LONGEST_PAUSE))?;
            let mut statement = database.prepare(&self.query)?;
            let columns: Vec<_> = statement.columns().collect();
            let schema = distinct(columns.iter().map(|it| (it.name(), type_of(it.decl_type()))))?;
            act(&mut statement, schema)
        };
        attempt().map_err(|cause| format!("{}: {cause}", self.path.display()).into())
    }
}

/// By the rules of [affinity](https://www.sqlite.org/datatype3.html#determination_of_column_affinity).
fn type_of(declared: Option<&str>) -> Type {
    let declared = declared.unwrap_or_default().to_uppercase();
    let marks = [
        ("INT", Type::Integer),
        ("BLOB", Type::Bytes),
        ("BOOL", Type::Boolean),
        ("REAL", Type::Float),
        ("FLOA", Type::Float),
        ("DOUB", Type::Float),
    ];
    marks.into_iter().find(|(mark, _)| declared.contains(mark)).map_or(Type::Text, |(_, kind)| kind)
}

impl Source for Sqlite {
    fn produces(&self) -> Result<Schema, BoxError> {
        self.prepared(|_, schema| Ok(schema))
    }

    fn read(&self, intake: &mut Intake<'_>) -> Result<(), BoxError> {
        self.prepared(|statement, schema| {
            let (width, mut rows) = (statement.column_count(), Rows::new(schema, self.limits));
            let mut result = statement.query([])?;
            while let Some(row) = result.next()? {
                let cells = (0..width).map(|column| row.get_ref(column).map(as_text));
                rows.push(&cells.collect::<Result<Vec<_>, _>>()?, intake)?;
            }
            Ok(())
        })
    }
}

fn as_text(cell: ValueRef<'_>) -> Option<Cow<'_, [u8]>> {
    Some(match cell {
        ValueRef::Null => return None,
        ValueRef::Integer(number) => number.to_string().into_bytes().into(),
        ValueRef::Real(number) => number.to_string().into_bytes().into(),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => bytes.into(),
    })
}
