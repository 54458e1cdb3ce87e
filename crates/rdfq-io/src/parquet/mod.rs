//! Parquet tables. A nested field is a column `outer.inner`, and a list is many values.

mod clocks;

use crate::compression::check_size;
use crate::moments;
use clocks::Clocks;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use rdfq_core::internal::xsd;
use rdfq_core::read::internal::Sheet;
use rdfq_core::read::{Options, Reader};
use rdfq_core::{Error, Term};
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
    let failed = |cause: parquet::errors::ParquetError| Error::caused_by(name, cause);
    let compressed = bytes.len() as u64;
    let file = SerializedFileReader::new(bytes::Bytes::from(bytes)).map_err(failed)?;
    let sizes = file.metadata().row_groups().iter().map(|group| group.total_byte_size() as u64);
    let rows = file.metadata().file_metadata().num_rows() as u64;
    let size = sizes.fold(rows, u64::saturating_add);
    check_size(size, compressed, max_size).map_err(|cause| Error::io(name, cause))?;

    let (mut sheet, mut clocks) = (Sheet::new(name, options), Clocks::of(&file).map_err(failed)?);
    for (line, row) in (1..).zip(file.get_row_iter(None).map_err(failed)?) {
        sheet.start_row(line)?;
        for (column, field) in row.map_err(failed)?.get_column_iter() {
            push(&mut sheet, &mut clocks, [column, column], field)?;
        }
    }
    Ok(sheet)
}

/// `name` is the column's, and `path` the field's in the schema. They differ under a map.
fn push(
    sheet: &mut Sheet<'_>,
    clocks: &mut Clocks,
    [name, path]: [&str; 2],
    field: &Field,
) -> Result<(), Error> {
    match field {
        Field::Group(group) => group.get_column_iter().try_for_each(|(inner, field)| {
            push(sheet, clocks, [&format!("{name}.{inner}"), &format!("{path}.{inner}")], field)
        }),
        Field::ListInternal(list) => {
            list.elements().iter().try_for_each(|item| push(sheet, clocks, [name, path], item))
        }
        Field::MapInternal(map) => map.entries().iter().try_for_each(|(key, field)| {
            push(
                sheet,
                clocks,
                [&format!("{name}.{}", term(key).text()), &format!("{path}.value")],
                field,
            )
        }),
        _ => {
            let column = sheet.column(name);
            sheet.push_typed(column, &clocks.read(path, field).unwrap_or_else(|| term(field)))
        }
    }
}

fn term(field: &Field) -> Term {
    let double = |text: String| Term::typed(&text.replace("inf", "INF"), xsd::DOUBLE);
    match field {
        Field::Null => Term::string(""),
        Field::Bool(truth) => Term::typed(&truth.to_string(), xsd::BOOLEAN),
        Field::Str(text) => Term::string(text),
        Field::Bytes(bytes) => match bytes.as_utf8() {
            Ok(text) => Term::string(text),
            Err(_) => Term::typed(
                &String::from_iter(bytes.data().iter().map(|it| format!("{it:02X}"))),
                xsd::HEX_BINARY,
            ),
        },
        Field::Float16(number) => double(format!("{number:?}")),
        Field::Float(number) => double(format!("{number:?}")),
        Field::Double(number) => double(format!("{number:?}")),
        Field::Decimal(_) => Term::typed(field.to_string().trim_end_matches('.'), xsd::DECIMAL),
        Field::Date(days) => moments::date((*days).into()),
        _ => Term::typed(&field.to_string(), xsd::INTEGER),
    }
}
