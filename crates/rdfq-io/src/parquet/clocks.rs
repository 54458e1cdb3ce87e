//! The unit and the zone of each field of times, which the library's rows leave out or round.

use crate::moments::{self, DAY, SECOND};
use base64::prelude::{BASE64_STANDARD, Engine};
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type};
use parquet::column::reader::ColumnReader;
use parquet::errors::Result;
use parquet::file::reader::FileReader;
use parquet::record::Field;
use parquet::schema::types::ColumnDescriptor;
use rdfq_core::Term;
use std::collections::{HashMap, VecDeque};

/// The Julian day of 1970-01-01.
const EPOCH: i128 = 2_440_588;

/// Each has the nanoseconds in its unit, and most a zone.
enum Clock {
    Instant(i128, &'static str),
    Time(i128, &'static str),
    Duration(i128),
    /// The values of an `INT96` column that are still to come, in nanoseconds.
    Legacy(VecDeque<i128>),
}

pub(super) struct Clocks(HashMap<String, Clock>);

impl Clocks {
    pub fn of(file: &impl FileReader) -> Result<Self> {
        const WRAPPERS: [&str; 8] =
            ["list", "element", "item", "array", "array_element", "bag", "key_value", "map"];
        let (metadata, mut clocks) = (file.metadata().file_metadata(), HashMap::new());
        for (at, column) in metadata.schema_descr().columns().iter().enumerate() {
            let parts = column
                .path()
                .parts()
                .iter()
                .enumerate()
                .filter(|(at, it)| *at == 0 || !WRAPPERS.contains(&it.as_str()));
            let path = Vec::from_iter(parts.map(|it| it.1.as_str())).join(".");
            let clock = if column.physical_type() == Type::INT96 {
                Some(legacy(file, at)?)
            } else {
                clock(column)
            };
            clocks.extend(clock.map(|it| (path, it)));
        }
        let arrow =
            metadata.key_value_metadata().into_iter().flatten().find(|it| it.key == "ARROW:schema");
        let schema = arrow
            .and_then(|it| BASE64_STANDARD.decode(it.value.as_ref()?).ok())
            .unwrap_or_default();
        clocks.extend(durations(&schema).into_iter().flatten());
        Ok(Self(clocks))
    }

    pub fn read(&mut self, path: &str, field: &Field) -> Option<Term> {
        let count = match *field {
            Field::TimeMillis(count) => i128::from(count),
            Field::Long(count)
            | Field::TimeMicros(count)
            | Field::TimestampMillis(count)
            | Field::TimestampMicros(count) => count.into(),
            _ => return None,
        };
        Some(match (self.0.get_mut(path), field) {
            (Some(&mut Clock::Instant(unit, zone)), _) => moments::date_time(count * unit, zone),
            (Some(&mut Clock::Time(unit, zone)), _) => moments::time(count * unit, zone),
            (Some(&mut Clock::Duration(unit)), _) => moments::duration(count * unit),
            (Some(Clock::Legacy(values)), _) => moments::date_time(values.pop_front()?, ""),
            (None, Field::TimestampMillis(_)) => moments::date_time(count * 1_000_000, ""),
            (None, Field::TimestampMicros(_)) => moments::date_time(count * 1_000, ""),
            (None, Field::TimeMillis(_)) => moments::time(count * 1_000_000, ""),
            (None, Field::TimeMicros(_)) => moments::time(count * 1_000, ""),
            (None, _) => return None,
        })
    }
}

fn clock(column: &ColumnDescriptor) -> Option<Clock> {
    let nanos = |unit: &TimeUnit| match unit {
        TimeUnit::MILLIS => 1_000_000,
        TimeUnit::MICROS => 1_000,
        TimeUnit::NANOS => 1,
    };
    let zone = |is_utc: bool| if is_utc { "Z" } else { "" };
    Some(match (column.logical_type_ref(), column.converted_type()) {
        (Some(LogicalType::Timestamp(it)), _) => {
            Clock::Instant(nanos(&it.unit), zone(it.is_adjusted_to_u_t_c))
        }
        (Some(LogicalType::Time(it)), _) => {
            Clock::Time(nanos(&it.unit), zone(it.is_adjusted_to_u_t_c))
        }
        (_, ConvertedType::TIMESTAMP_MILLIS) => Clock::Instant(1_000_000, "Z"),
        (_, ConvertedType::TIMESTAMP_MICROS) => Clock::Instant(1_000, "Z"),
        _ => return None,
    })
}

fn legacy(file: &impl FileReader, column: usize) -> Result<Clock> {
    let mut values = Vec::new();
    for group in 0..file.num_row_groups() {
        if let ColumnReader::Int96ColumnReader(mut reader) =
            file.get_row_group(group)?.get_column_reader(column)?
        {
            while reader
                .read_records(1 << 16, Some(&mut Vec::new()), Some(&mut Vec::new()), &mut values)?
                .0
                > 0
            {}
        }
    }
    let nanos = |words: &[u32]| {
        (i128::from(words[2]) - EPOCH) * DAY + (i128::from(words[1]) << 32) + i128::from(words[0])
    };
    Ok(Clock::Legacy(values.iter().map(|it| nanos(it.data())).collect()))
}

/// Parquet has no durations, so Arrow notes them in a schema of its own, which is a flatbuffer.
fn durations(message: &[u8]) -> Option<Vec<(String, Clock)>> {
    const DURATION: u8 = 18;
    let bytes = message.get(8..)?;
    let number = |at: usize, width: usize| {
        Some(bytes.get(at..at + width)?.iter().rfold(0, |all, &it| all << 8 | usize::from(it)))
    };
    let follow = |at: usize| Some(at + number(at, 4)?);
    let slot = |table: usize, index: usize| {
        let slots = table.checked_add_signed(-(number(table, 4)? as u32 as i32 as isize))?;
        let offset =
            number(slots + 4 + 2 * index, 2).filter(|_| Some(4 + 2 * index) < number(slots, 2));
        offset.filter(|&it| it > 0).map(|it| table + it)
    };
    let fields = follow(slot(follow(slot(follow(0)?, 2)?)?, 1)?)?;
    let duration = |index: usize| {
        let field = follow(fields + 4 + 4 * index)
            .filter(|&it| slot(it, 2).and_then(|it| bytes.get(it)) == Some(&DURATION))?;
        let (name, unit) = (
            follow(slot(field, 0)?)?,
            slot(follow(slot(field, 3)?)?, 0).map_or(Some(1), |it| number(it, 2))?,
        );
        let name = str::from_utf8(bytes.get(name + 4..name + 4 + number(name, 4)?)?).ok()?;
        Some((name.into(), Clock::Duration(*[SECOND, 1_000_000, 1_000, 1].get(unit)?)))
    };
    Some((0..number(fields, 4)?.min(bytes.len())).filter_map(duration).collect())
}
