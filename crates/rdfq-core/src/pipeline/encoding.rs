//! Rows as bytes: to send a batch to another process, and to know a row again.
//!
//! A value is a tag and then its content, with lengths and numbers as eight little-endian bytes.
//! Catalogs store digests of this form, so it may never change.

use super::intake::Batch;
use super::plan::Plan;
use super::{Reject, Schema, Table, Value};
use crate::Error;
use crate::term::TermRef;

/// The same for the same values, in every release and on every machine.
pub fn digest<'a>(values: impl IntoIterator<Item = &'a Value>) -> u128 {
    let mut bytes = Vec::new();
    values.into_iter().for_each(|value| write(value, &mut bytes));
    xxhash_rust::xxh3::xxh3_128(&bytes)
}

impl Batch {
    /// The step and its rejects, and then the rows without their schema.
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let rejects = self.rejects.iter().flat_map(|reject| [reject.document(), reject.reason()]);
        let mut bytes = Vec::new();
        write(&self.step.into(), &mut bytes);
        write(&rejects.collect(), &mut bytes);
        bytes.extend(encode(&self.rows));
        bytes
    }

    pub(super) fn from_bytes(plan: &Plan<'_>, mut bytes: &[u8]) -> Result<Self, Error> {
        let mut head = || {
            let step = usize::try_from(read(&mut bytes)?.as_integer()?).ok()?;
            let name = &plan.steps.get(step)?.name;
            let reject = |[document, reason]: &[Value; 2]| {
                Some(Reject::new(name, document.as_text()?, reason.as_text()?))
            };
            let rejects = read(&mut bytes)?;
            Some((
                step,
                rejects.as_list()?.as_chunks().0.iter().map(reject).collect::<Option<_>>()?,
            ))
        };
        let (step, rejects) = head().ok_or_else(damaged)?;
        Ok(Self { step, rows: decode(&plan.schemas[step], bytes)?, rejects })
    }
}

fn damaged() -> Error {
    Error::invalid_input("a batch", "it is damaged")
}

fn encode(table: &Table) -> Vec<u8> {
    let mut bytes = Vec::new();
    table.rows().flat_map(|row| row.values()).for_each(|value| write(value, &mut bytes));
    bytes
}

fn decode(schema: &Schema, mut bytes: &[u8]) -> Result<Table, Error> {
    let mut table = Table::new(schema.clone());
    while !bytes.is_empty() {
        let row: Option<Vec<_>> = schema.columns().map(|_| read(&mut bytes)).collect();
        let row = row.filter(|row| !row.is_empty());
        table.push(row.ok_or_else(damaged)?)?;
    }
    Ok(table)
}

fn write(value: &Value, out: &mut Vec<u8>) {
    let (tag, number, content): (u8, u64, &[u8]) = match value {
        Value::Null => (0, 0, &[]),
        Value::Text(text) => (1, text.len() as u64, text.as_bytes()),
        Value::Bytes(bytes) => (2, bytes.len() as u64, bytes),
        Value::Integer(number) => (3, *number as u64, &[]),
        Value::Float(number) => (4, number.to_bits(), &[]),
        Value::Boolean(truth) => (5, u64::from(*truth), &[]),
        Value::Term(term) => (6, term.as_ref().key().len() as u64, term.as_ref().key().as_bytes()),
        Value::List(items) => (7, items.len() as u64, &[]),
    };
    out.push(tag);
    out.extend(number.to_le_bytes());
    out.extend_from_slice(content);
    value.as_list().into_iter().flatten().for_each(|item| write(item, out));
}

fn read(bytes: &mut &[u8]) -> Option<Value> {
    let tag = *bytes.split_off_first()?;
    let number = u64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?);
    let mut content = || bytes.split_off(..usize::try_from(number).ok()?);
    Some(match tag {
        0 => Value::Null,
        1 => str::from_utf8(content()?).ok()?.into(),
        2 => content()?.into(),
        3 => Value::Integer(number as i64),
        4 => Value::Float(f64::from_bits(number)),
        5 => Value::Boolean(number != 0),
        6 => TermRef::from_key(str::from_utf8(content()?).ok()?).to_term().into(),
        7 => (0..number).map(|_| read(bytes)).collect::<Option<_>>()?,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Term;
    use crate::pipeline::Type;

    #[test]
    fn every_type_comes_back() {
        let columns = [
            (Type::Text, "é".into()),
            (Type::Bytes, vec![0, 255].into()),
            (Type::Integer, (-7).into()),
            (Type::Float, 0.5.into()),
            (Type::Boolean, true.into()),
            (Type::Term, Term::tagged("a", "en").into()),
            (Type::Integer.list(), [Some(1), None].into_iter().collect::<Value>()),
        ];
        let with =
            |schema: Schema, (kind, _): &(Type, _)| schema.with(&kind.to_string(), kind.clone());
        let schema = columns.iter().fold(Schema::new(), with);
        let mut table = Table::new(schema.clone());
        table.push(columns.map(|(_, value)| value)).unwrap();
        table.push(vec![Value::Null; 7]).unwrap();
        let bytes = encode(&table);
        assert_eq!(decode(&schema, &bytes).unwrap(), table);
        assert!(decode(&schema, &bytes[..bytes.len() - 1]).is_err());
    }
}
