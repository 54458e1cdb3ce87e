//! Select-project-join statements over data sets.

use rdfq_core::Term;
use rdfq_core::internal::{Value, xsd};
use std::cmp::Ordering;
use std::fmt;

/// Rows of some data sets, joined on equal values and filtered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Selection {
    /// Positions among the schema's data sets. Each after the first is joined to an earlier one.
    pub datasets: Vec<usize>,
    /// The earlier data set's column comes first.
    pub joins: Vec<[Reference; 2]>,
    pub filters: Vec<Filter>,
}

/// A column of one of a selection's data sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Reference {
    /// A position in [`Selection::datasets`].
    pub source: usize,
    /// A position among the columns of that data set which the schema uses.
    pub column: usize,
}

pub(crate) type Filter = (Reference, Test);

/// Only `Absent` holds of a missing value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Test {
    Present,
    Absent,
    Compare(Operator, Constant),
    Outside(Domain),
    /// It is a value of which the comparison does not hold, as with text that is no number.
    Fails(Operator, Constant),
    /// Likewise against a column of the same row, by number if both are decimals and else by text.
    FailsAgainst(Operator, usize),
    Mismatches(Pattern),
}

#[derive(Clone, Debug)]
pub(crate) struct Pattern(pub regex::Regex);

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_str() == other.0.as_str()
    }
}

impl Eq for Pattern {}

/// A symbol, and the orders on which it holds.
pub(crate) type Operator = (&'static str, &'static [Ordering]);

/// The longer symbols come first, as they start with the shorter ones.
pub(crate) const OPERATORS: [Operator; 6] = {
    use Ordering::{Equal, Greater, Less};
    [
        ("!=", &[Less, Greater]),
        ("<=", &[Less, Equal]),
        (">=", &[Greater, Equal]),
        ("=", &[Equal]),
        ("<", &[Less]),
        (">", &[Greater]),
    ]
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Constant {
    /// A decimal, which only cells that are decimals compare with.
    Number(String),
    Text(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Domain {
    Integer,
    Decimal,
    Boolean,
    Date,
    DateTime,
    OneOf(Vec<String>),
}

impl Selection {
    pub fn with(&self, filters: impl IntoIterator<Item = Filter>) -> Self {
        let mut narrower = self.clone();
        for filter in filters {
            if !narrower.filters.contains(&filter) {
                narrower.filters.push(filter);
            }
        }
        narrower
    }

    /// The data set and the column.
    pub fn locate(&self, reference: Reference) -> (usize, usize) {
        (self.datasets[reference.source], reference.column)
    }

    pub fn is_whole_dataset(&self) -> bool {
        self.datasets.len() == 1 && self.filters.is_empty()
    }

    /// Whether every selected row has a value there.
    pub fn requires(&self, reference: Reference) -> bool {
        self.filters.iter().any(|(at, test)| *at == reference && *test != Test::Absent)
            || self.joins.iter().flatten().any(|&at| at == reference)
    }
}

pub(crate) fn is_decimal(text: &str) -> bool {
    Value::parse(text, xsd::DECIMAL) != Value::IllTyped
}

impl Test {
    /// `beside` gives the other cells of its row.
    pub fn holds_on<'a>(
        &self,
        cell: Option<&str>,
        beside: &impl Fn(usize) -> Option<&'a str>,
    ) -> bool {
        let Some(text) = cell else { return *self == Self::Absent };
        match self {
            Self::Present => true,
            Self::Absent => false,
            Self::Mismatches(pattern) => !pattern.0.is_match(text),
            Self::Fails(operator, constant) => {
                !Self::Compare(*operator, constant.clone()).holds_on(cell, beside)
            }
            Self::FailsAgainst(operator, column) => beside(*column).is_some_and(|other| {
                let constant = if is_decimal(text) && is_decimal(other) {
                    Constant::Number
                } else {
                    Constant::Text
                };
                Self::Fails(*operator, constant(other.into())).holds_on(cell, beside)
            }),
            Self::Outside(domain) => !domain.admits(text),
            Self::Compare((_, orders), Constant::Text(other)) => orders.contains(&text.cmp(other)),
            Self::Compare((_, orders), Constant::Number(other)) => {
                let number = |text: &str| text.parse::<f64>().ok().filter(|_| is_decimal(text));
                let order = number(text).zip(number(other)).and_then(|(a, b)| a.partial_cmp(&b));
                order.is_some_and(|order| orders.contains(&order))
            }
        }
    }
}

impl Domain {
    pub const NAMED: [(&str, Self); 5] = [
        ("integer", Self::Integer),
        ("decimal", Self::Decimal),
        ("boolean", Self::Boolean),
        ("date", Self::Date),
        ("datetime", Self::DateTime),
    ];

    fn admits(&self, text: &str) -> bool {
        let datatype = match self {
            Self::OneOf(values) => return values.iter().any(|value| value == text),
            Self::Integer => xsd::INTEGER,
            Self::Decimal => xsd::DECIMAL,
            Self::Boolean => xsd::BOOLEAN,
            Self::Date => xsd::DATE,
            Self::DateTime => xsd::DATE_TIME,
        };
        Value::parse(text, datatype) != Value::IllTyped
    }
}

impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => f.write_str(number),
            Self::Text(text) => Term::string(text).fmt(f),
        }
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::OneOf(values) = self {
            let values: Vec<_> =
                values.iter().map(|value| Term::string(value).to_string()).collect();
            return write!(f, "one of {}", values.join(", "));
        }
        Self::NAMED
            .iter()
            .filter(|(_, domain)| domain == self)
            .try_for_each(|(name, _)| f.write_str(name))
    }
}
