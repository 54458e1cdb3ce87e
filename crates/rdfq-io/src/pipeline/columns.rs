//! The columns of a query's result.

use rdfq_core::BoxError;
use rdfq_core::pipeline::{Schema, Type};

/// A schema of these columns, which must have a name each.
///
/// `document` is text whatever the database says, so that a numeric key can name its row.
pub(super) fn distinct<'a>(
    columns: impl IntoIterator<Item = (&'a str, Type)>,
) -> Result<Schema, BoxError> {
    columns.into_iter().try_fold(Schema::new(), |schema, (name, kind)| match schema.type_of(name) {
        Some(_) => Err(format!("two columns are called `{name}`").into()),
        None => Ok(schema.with(name, if name == "document" { Type::Text } else { kind })),
    })
}
