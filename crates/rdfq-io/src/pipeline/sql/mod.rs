//! The rows of a query. Every database gives its cells as text, and they are typed here.

#[cfg(feature = "mysql")]
pub(crate) mod mysql;
#[cfg(feature = "postgres")]
pub(crate) mod postgres;
#[cfg(feature = "sqlite")]
pub(crate) mod sqlite;

use super::Limits;
use super::columns::distinct;
use crate::database::{Cell, Session, SqlType};
use rdfq_core::BoxError;
use rdfq_core::pipeline::{Intake, Schema, Type, Value};

fn schema(is_typed: bool, columns: &[(String, SqlType)]) -> Result<Schema, BoxError> {
    distinct(
        columns.iter().map(|(name, kind)| (&**name, type_of(kind, is_typed && name != "document"))),
    )
}

fn type_of(kind: &SqlType, may_be_term: bool) -> Type {
    match kind {
        SqlType::Integer => Type::Integer,
        SqlType::Double => Type::Float,
        SqlType::Boolean => Type::Boolean,
        SqlType::Binary => Type::Bytes,
        SqlType::Text | SqlType::Any => Type::Text,
        _ if !may_be_term => Type::Text,
        SqlType::Array(_) => Type::Term.list(),
        _ => Type::Term,
    }
}

/// Pushes each row, or rejects one that is too large or has a cell that is not of its type.
fn read(
    is_typed: bool,
    session: &mut dyn Session,
    query: &str,
    limits: Limits,
    intake: &mut Intake<'_>,
) -> Result<(), BoxError> {
    let (columns, mut count) = (session.columns(query)?, 0);
    let schema = schema(is_typed, &columns)?;
    session.rows(query, &mut |cells| {
        count += 1;
        let typed = schema.columns().zip(&columns).zip(cells).map(
            |(((name, kind), (_, declared)), cell)| {
                let value =
                    cell.as_ref().map_or(Some(Value::Null), |cell| parse(cell, kind, declared));
                value.ok_or_else(|| format!("its `{name}` is not {kind}"))
            },
        );
        let size = cells.iter().flatten().map(|it| it.bytes.len()).sum();
        match limits.check_size(size).and_then(|()| typed.collect::<Result<Vec<_>, _>>()) {
            Ok(values) => intake.push(values)?,
            Err(reason) => {
                let key = columns
                    .iter()
                    .zip(cells)
                    .find_map(|((name, _), cell)| cell.as_ref().filter(|_| name == "document"));
                intake.reject(
                    &key.map_or_else(
                        || format!("row {count}").into(),
                        |it| String::from_utf8_lossy(&it.bytes),
                    ),
                    reason,
                )?;
            }
        }
        Ok(())
    })
}

fn parse(cell: &Cell<'_>, kind: &Type, declared: &SqlType) -> Option<Value> {
    let text = || str::from_utf8(&cell.bytes).ok();
    Some(match (kind, &*cell.bytes) {
        (Type::Bytes, bytes) => bytes.into(),
        (Type::Integer, _) => Value::Integer(text()?.parse().ok()?),
        (Type::Float, _) => Value::Float(text()?.parse().ok()?),
        (Type::Boolean, b"t" | b"1") => true.into(),
        (Type::Boolean, b"f" | b"0") => false.into(),
        (Type::Boolean, _) => return None,
        (Type::Text, _) => text()?.into(),
        (Type::Term, _) => declared.terms(cell).pop()?.into(),
        _ => declared.terms(cell).into_iter().map(Value::from).collect(),
    })
}
