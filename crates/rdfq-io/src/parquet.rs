//! Parquet tables. A nested field is a column `outer.inner`, and a list is many values.

use crate::compression::check_size;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use rdfq_core::Error;
use rdfq_core::read::internal::Sheet;
use rdfq_core::read::{Options, Reader};
use std::panic::{AssertUnwindSafe, catch_unwind};

pub(crate) fn read(
    reader: Reader,
    name: &str,
    bytes: Vec<u8>,
    max_size: Option<u64>,
) -> Result<Reader, Error> {
    reader.read_sheet(|options| {
        // The parquet crate panics on some damaged files, and on types that it cannot convert.
        catch_unwind(AssertUnwindSafe(|| table(name, bytes, max_size, options))).unwrap_or_else(
            |_| Err(Error::invalid_input(name, "it is damaged, or has a type that cannot be read")),
        )
    })
}

fn table<'a>(
    name: &str,
    bytes: Vec<u8>,
    max_size: Option<u64>,
    options: &'a Options,
) -> Result<Sheet<'a>, Error> {
    let failed =
        |cause: parquet::errors::ParquetError| Error::invalid_input(name, cause.to_string());
    let compressed = bytes.len() as u64;
    let file = SerializedFileReader::new(bytes::Bytes::from(bytes)).map_err(failed)?;
    let sizes = file.metadata().row_groups().iter().map(|group| group.total_byte_size() as u64);
    let rows = file.metadata().file_metadata().num_rows() as u64;
    let size = sizes.fold(rows, u64::saturating_add);
    check_size(size, compressed, max_size).map_err(|cause| Error::io(name, cause))?;

    let mut sheet = Sheet::new(name, options);
    for (line, row) in (1..).zip(file.get_row_iter(None).map_err(failed)?) {
        sheet.start_row(line)?;
        for (column, field) in row.map_err(failed)?.get_column_iter() {
            push(&mut sheet, column, field)?;
        }
    }
    Ok(sheet)
}

fn push(sheet: &mut Sheet<'_>, name: &str, field: &Field) -> Result<(), Error> {
    match field {
        Field::Group(group) => group
            .get_column_iter()
            .try_for_each(|(inner, field)| push(sheet, &format!("{name}.{inner}"), field)),
        Field::ListInternal(list) => {
            list.elements().iter().try_for_each(|item| push(sheet, name, item))
        }
        Field::MapInternal(map) => map
            .entries()
            .iter()
            .try_for_each(|(key, field)| push(sheet, &format!("{name}.{}", text(key)), field)),
        _ => {
            let column = sheet.column(name);
            sheet.push(column, &text(field))
        }
    }
}

fn text(field: &Field) -> String {
    match field {
        Field::Null => String::new(),
        Field::Str(text) => text.clone(),
        Field::Bytes(bytes) => match bytes.as_utf8() {
            Ok(text) => text.into(),
            Err(_) => bytes.data().iter().map(|byte| format!("{byte:02X}")).collect(),
        },
        Field::Float(number) => format!("{number:?}"),
        Field::Double(number) => format!("{number:?}"),
        other => other.to_string(),
    }
}
