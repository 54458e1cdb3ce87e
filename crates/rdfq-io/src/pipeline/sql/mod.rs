//! The rows of a query. Every database gives its cells as text, and they are typed here.

#[cfg(feature = "mysql")]
pub(super) mod mysql;
#[cfg(feature = "postgres")]
pub(super) mod postgres;
#[cfg(feature = "sqlite")]
pub(super) mod sqlite;

use super::Limits;
use rdfq_core::Error;
use rdfq_core::pipeline::{Intake, Schema, Type, Value};

/// Types the rows of one result.
struct Rows {
    schema: Schema,
    limits: Limits,
    count: u64,
}

impl Rows {
    fn new(schema: Schema, limits: Limits) -> Self {
        Self { schema, limits, count: 0 }
    }

    /// Pushes a row, or rejects one that is too large or has a cell that is not of its type.
    fn push(
        &mut self,
        cells: &[Option<impl AsRef<[u8]>>],
        intake: &mut Intake<'_>,
    ) -> Result<(), Error> {
        self.count += 1;
        let cells =
            || self.schema.columns().zip(cells.iter().map(|it| it.as_ref().map(AsRef::as_ref)));
        let typed = cells().map(|((name, kind), cell)| {
            let value = cell.map_or(Some(Value::Null), |bytes| parse(bytes, kind));
            value.ok_or_else(|| format!("its `{name}` is not {kind}"))
        });
        let size = cells().filter_map(|(_, cell)| cell).map(<[u8]>::len).sum();
        match self.limits.check_size(size).and_then(|()| typed.collect::<Result<Vec<_>, _>>()) {
            Ok(values) => intake.push(values),
            Err(reason) => {
                let key = cells().find_map(|((name, _), cell)| cell.filter(|_| name == "document"));
                let numbered = || format!("row {}", self.count).into();
                intake.reject(&key.map_or_else(numbered, String::from_utf8_lossy), reason)
            }
        }
    }
}

fn parse(bytes: &[u8], kind: &Type) -> Option<Value> {
    let text = || str::from_utf8(bytes).ok();
    Some(match (kind, bytes) {
        (Type::Bytes, _) => bytes.into(),
        (Type::Integer, _) => Value::Integer(text()?.parse().ok()?),
        (Type::Float, _) => Value::Float(text()?.parse().ok()?),
        (Type::Boolean, b"t" | b"1") => true.into(),
        (Type::Boolean, b"f" | b"0") => false.into(),
        (Type::Boolean, _) => return None,
        _ => text()?.into(),
    })
}
