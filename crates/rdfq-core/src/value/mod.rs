//! The typed value of a literal, by the lexical spaces of XSD 1.1.
#![allow(missing_docs, reason = "internal")]

mod lexical;
mod number;
mod time;

pub use number::Number;
pub use time::Time;

use crate::term::TermRef;
use crate::vocabulary::xsd;

/// What a term means beyond its spelling.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// Any XSD number, NaN included.
    Number(Number),
    /// A date, a year, a month of a year, an instant or a time of day.
    Time(Time),
    Boolean(bool),
    /// A string, with or without a language.
    Text,
    /// Its text is outside its XSD datatype's lexical space.
    IllTyped,
    /// An IRI, a blank node, or a literal of a type that has no order or is unknown.
    Opaque,
}

impl Value {
    pub fn of(term: TermRef<'_>) -> Self {
        match term.datatype() {
            None => Self::Opaque,
            Some(_) if term.language().is_some() => Self::Text,
            Some(datatype) => Self::parse(term.text(), datatype),
        }
    }

    /// A finite number, or a date in years.
    pub fn magnitude(self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number.to_f64()).filter(|number| number.is_finite()),
            Self::Time(time) if !time.is_time_of_day() => Some(time.to_years()),
            _ => None,
        }
    }

    pub fn parse(text: &str, datatype: &str) -> Self {
        let Some(datatype) = datatype.strip_prefix(xsd::NAMESPACE) else {
            return Self::Opaque;
        };
        let value = match datatype {
            "string" => Some(Self::Text),
            "boolean" => match text {
                "true" | "1" => Some(Self::Boolean(true)),
                "false" | "0" => Some(Self::Boolean(false)),
                _ => None,
            },
            "decimal" => Number::parse_decimal(text).map(Self::Number),
            "double" | "float" => Number::parse_floating(text).map(Self::Number),
            "date" | "dateTime" | "dateTimeStamp" | "gYear" | "gYearMonth" | "time" => {
                time::parse(text, datatype)
            }
            _ => match number::integer_range(datatype) {
                Some(range) => Number::parse_integer(text, range).map(Self::Number),
                None => lexical::admits(datatype, text).then_some(Self::Opaque),
            },
        };
        value.unwrap_or(Self::IllTyped)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_well_typed(text: &str, datatype: &str) -> bool {
        Value::parse(text, &format!("{}{datatype}", xsd::NAMESPACE)) != Value::IllTyped
    }

    #[test]
    fn the_whole_lexical_space_is_admitted() {
        for (text, datatype) in [
            ("123456789012345678901234567890123456789012", "integer"),
            ("-123456789012345678901234567890123456789012", "negativeInteger"),
            ("+.5", "decimal"),
            ("1.", "decimal"),
            ("-INF", "double"),
            ("NaN", "float"),
            ("1e-3", "double"),
            ("255", "unsignedByte"),
            ("-0", "nonNegativeInteger"),
            ("12023-02-28", "date"),
            ("2024-02-29Z", "date"),
            ("-0384", "gYear"),
            ("1234567890123456789012", "gYear"),
            ("2020-01-01T24:00:00-14:00", "dateTime"),
            ("23:59:59.999", "time"),
            ("--02-29", "gMonthDay"),
            ("---31Z", "gDay"),
            ("-P1Y2DT3.5S", "duration"),
            ("0aFF", "hexBinary"),
            ("QQ==", "base64Binary"),
            ("en-GB", "language"),
        ] {
            assert!(is_well_typed(text, datatype), "{text} is a {datatype}");
        }
    }

    #[test]
    fn nothing_else_is() {
        for (text, datatype) in [
            ("", "integer"),
            (" 1", "decimal"),
            (".", "decimal"),
            ("1e3", "decimal"),
            ("inf", "double"),
            ("256", "unsignedByte"),
            ("0", "positiveInteger"),
            ("2023-02-30", "date"),
            ("1900-02-29", "date"),
            ("02023-01-01", "date"),
            ("950", "gYear"),
            ("2020-01-01T00:00:00-0800", "dateTime"),
            ("2020-01-01T00:00:00+14:01", "dateTime"),
            ("2020-01-01T00:00:00", "dateTimeStamp"),
            ("24:00:01", "time"),
            ("--02-30", "gMonthDay"),
            ("P1YT", "duration"),
            ("P1D", "yearMonthDuration"),
            ("abc", "hexBinary"),
            ("yes", "boolean"),
            (" a", "token"),
        ] {
            assert!(!is_well_typed(text, datatype), "{text} is no {datatype}");
        }
    }
}
