//! SQL's types as XSD's, by R2RML's natural mapping.

use rdfq_core::Term;
use rdfq_core::internal::{Value, xsd};
use std::borrow::Cow;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum SqlType {
    Integer,
    Decimal,
    Double,
    Boolean,
    Date,
    Time,
    DateTime,
    Duration,
    Binary,
    Text,
    Array(Box<Self>),
    /// In SQLite, a column with no declared type.
    Any,
}

pub(crate) struct Cell<'a> {
    /// Its text, or for a binary type its bytes.
    pub bytes: Cow<'a, [u8]>,
    /// How SQLite stores it, whatever its column says.
    pub stored_as: Option<SqlType>,
}

impl SqlType {
    pub fn terms(&self, cell: &Cell<'_>) -> Vec<Term> {
        let text = str::from_utf8(&cell.bytes);
        match (self, &cell.stored_as, text) {
            (Self::Binary, ..) | (_, Some(Self::Binary), _) | (.., Err(_)) => {
                vec![Term::typed(
                    &String::from_iter(cell.bytes.iter().map(|it| format!("{it:02X}"))),
                    xsd::HEX_BINARY,
                )]
            }
            (Self::Array(item), _, Ok(text)) => {
                items(text).iter().map(|it| item.term(it)).collect()
            }
            (_, stored_as, Ok(text)) => {
                let own = Some(self.term(text))
                    .filter(|it| *self == Self::Text || it.datatype() != Some(xsd::STRING));
                vec![own.unwrap_or_else(|| stored_as.as_ref().unwrap_or(&Self::Text).term(text))]
            }
        }
    }

    /// What does not fit its column's type, such as MySQL's day 0000-00-00, is a string.
    fn term(&self, text: &str) -> Term {
        let (spelling, datatype) = match self {
            Self::Integer => (text.into(), xsd::INTEGER),
            Self::Decimal => (text.into(), xsd::DECIMAL),
            Self::Double => (text.parse().map_or(text.into(), double), xsd::DOUBLE),
            Self::Boolean => (
                [("t", "true"), ("1", "true"), ("f", "false"), ("0", "false")]
                    .iter()
                    .find(|it| it.0 == text)
                    .map_or(text.to_lowercase(), |it| it.1.into()),
                xsd::BOOLEAN,
            ),
            Self::Date => (text.into(), xsd::DATE),
            Self::Time => (with_whole_zone(text), xsd::TIME),
            Self::DateTime if !text.contains(':') => (text.into(), xsd::DATE),
            Self::DateTime => (with_whole_zone(&text.replacen(' ', "T", 1)), xsd::DATE_TIME),
            Self::Duration if text.contains('-') => {
                (format!("-{}", text.replace('-', "")), xsd::DURATION)
            }
            Self::Duration => (text.into(), xsd::DURATION),
            _ => return Term::string(text),
        };
        let has_mixed_signs = *self == Self::Duration
            && ![0, text.matches(char::is_alphabetic).count() - text.matches(['P', 'T']).count()]
                .contains(&text.matches('-').count());
        if has_mixed_signs || Value::parse(&spelling, datatype) == Value::IllTyped {
            Term::string(text)
        } else {
            Term::typed(&spelling, datatype)
        }
    }
}

/// XSD's canonical form, as `8.025E1`.
fn double(number: f64) -> String {
    let text = format!("{number:E}").replace("inf", "INF");
    if text.contains('.') { text } else { text.replacen('E', ".0E", 1) }
}

/// PostgreSQL writes `+02` for `+02:00`.
fn with_whole_zone(text: &str) -> String {
    match text.as_bytes() {
        [.., b'+' | b'-', _, _] if text.contains(':') => {
            format!("{text}:00").replace("+00:00", "Z")
        }
        _ => text.into(),
    }
}

/// Those of an array as PostgreSQL writes it, at any depth and without its nulls.
fn items(array: &str) -> Vec<String> {
    let (mut items, mut item, mut is_quoted, mut was_quoted) =
        (Vec::new(), String::new(), false, false);
    let mut rest = array.chars().skip_while(|&c| c != '{');
    while let Some(c) = rest.next() {
        match c {
            '\\' => item.extend(rest.next()),
            '"' => (is_quoted, was_quoted) = (!is_quoted, true),
            '{' | '}' | ',' if !is_quoted => {
                let (item, was_quoted) =
                    (std::mem::take(&mut item), std::mem::take(&mut was_quoted));
                items.extend(Some(item).filter(|it| was_quoted || !matches!(&**it, "" | "NULL")));
            }
            _ => item.push(c),
        }
    }
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_type_is_spelt_as_xsd_wants_or_stays_text() {
        for (kind, text, expected) in [
            (SqlType::Double, "100", "1.0E2 double"),
            (SqlType::DateTime, "2020-03-14 09:30:00+02", "2020-03-14T09:30:00+02:00 dateTime"),
            (SqlType::Date, "0000-00-00", "0000-00-00 string"),
            (SqlType::Duration, "P-1DT-2H", "-P1DT2H duration"),
            (SqlType::Duration, "P1DT-2H", "P1DT-2H string"),
            (
                SqlType::Array(SqlType::Text.into()),
                r#"{{a,NULL},{"b,\"c","NULL"}}"#,
                "a string|b,\"c string|NULL string",
            ),
        ] {
            let terms = kind.terms(&Cell { bytes: text.as_bytes().into(), stored_as: None });
            let shown = terms.iter().map(|it| {
                format!("{} {}", it.text(), &it.datatype().unwrap()[xsd::NAMESPACE.len()..])
            });
            assert_eq!(Vec::from_iter(shown).join("|"), expected);
        }
    }
}
