//! Arithmetic on the cells of one entity.

use crate::rule::Entity;
use rdfq_core::Term;
use rdfq_core::internal::{Store, Value};
use rdfq_core::path::Path;

/// Beyond this, decimal places are the noise of binary fractions.
const MOST_PLACES: u8 = 6;

/// Sums, differences, products and ratios of one entity's cells and of numbers. It prints as a rule
/// file writes it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Formula {
    pub(crate) expression: Expression,
    /// To how many decimal places what it is compared with is rounded.
    pub(crate) places: Option<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Expression {
    Cell(Entity, Path),
    Length(Entity, Path),
    Number(Term),
    Absolute(Box<Self>),
    /// `+`, `-`, `*` or `/`.
    Operation(char, Box<[Self; 2]>),
}

/// How one notation writes the parts of an expression.
pub(crate) struct Notation<'a> {
    pub cell: &'a dyn Fn(Entity, &Path) -> String,
    pub length: &'a dyn Fn(String) -> String,
    pub times: &'a str,
}

impl Expression {
    pub fn of(sign: char, left: Self, right: Self) -> Self {
        Self::Operation(sign, Box::new([left, right]))
    }

    /// In the order in which they are written.
    pub fn cells(&self) -> Vec<(Entity, &Path)> {
        match self {
            Self::Cell(entity, path) | Self::Length(entity, path) => vec![(*entity, path)],
            Self::Number(_) => Vec::new(),
            Self::Absolute(inner) => inner.cells(),
            Self::Operation(_, sides) => sides.iter().flat_map(Self::cells).collect(),
        }
    }

    /// The paths whose values must be numbers.
    pub fn amounts(&self) -> Vec<&Path> {
        match self {
            Self::Cell(_, path) => vec![path],
            Self::Length(..) | Self::Number(_) => Vec::new(),
            Self::Absolute(inner) => inner.amounts(),
            Self::Operation(_, sides) => sides.iter().flat_map(Self::amounts).collect(),
        }
    }

    pub fn paths_mut(&mut self) -> Vec<&mut Path> {
        match self {
            Self::Cell(_, path) | Self::Length(_, path) => vec![path],
            Self::Number(_) => Vec::new(),
            Self::Absolute(inner) => inner.paths_mut(),
            Self::Operation(_, sides) => sides.iter_mut().flat_map(Self::paths_mut).collect(),
        }
    }

    /// There is none where a cell is no number, or for a division by zero.
    pub fn value<'a>(&self, cell: &impl Fn(&Path) -> (&'a str, Option<f64>)) -> Option<f64> {
        let value = match self {
            Self::Cell(_, path) => cell(path).1?,
            Self::Length(_, path) => cell(path).0.chars().count() as f64,
            Self::Number(number) => amount(Value::of(number.as_ref()))?,
            Self::Absolute(inner) => inner.value(cell)?.abs(),
            Self::Operation(sign, sides) => {
                match (sign, sides[0].value(cell)?, sides[1].value(cell)?) {
                    ('+', left, right) => left + right,
                    ('-', left, right) => left - right,
                    ('*', left, right) => left * right,
                    (_, left, right) => left / right,
                }
            }
        };
        value.is_finite().then_some(value)
    }

    fn precedence(&self) -> u8 {
        match self {
            Self::Operation('+' | '-', _) => 0,
            Self::Operation(..) => 1,
            _ => 2,
        }
    }

    pub fn written(&self, notation: &Notation<'_>) -> String {
        match self {
            Self::Cell(entity, path) => (notation.cell)(*entity, path),
            Self::Length(entity, path) => (notation.length)((notation.cell)(*entity, path)),
            Self::Number(number) => number.text().to_owned(),
            Self::Absolute(inner) => format!("ABS({})", inner.written(notation)),
            Self::Operation(sign, sides) => {
                let [left, right] = [0, 1].map(|at| match sides[at].written(notation) {
                    side if sides[at].precedence() < self.precedence() + at as u8 => {
                        format!("({side})")
                    }
                    side => side,
                });
                let sign = if *sign == '*' { notation.times.to_owned() } else { sign.to_string() };
                format!("{left} {sign} {right}")
            }
        }
    }
}

impl Formula {
    /// As a rule file has it.
    pub(crate) fn written(&self, property: &dyn Fn(&Term) -> String) -> String {
        let text = self.expression.written(&Notation {
            cell: &|entity, path| format!("{entity}.{}", path.written(property)),
            length: &|cell| format!("LENGTH({cell})"),
            times: "*",
        });
        self.places.iter().fold(text, |text, places| format!("{text} ROUNDED {places}"))
    }
}

impl std::fmt::Display for Formula {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.written(&|it| it.column().unwrap_or_else(|| it.to_string())))
    }
}

pub(crate) fn amount(value: Value) -> Option<f64> {
    if let Value::Number(_) = value { value.magnitude() } else { None }
}

/// How far from `value` a result may lie and be the same.
pub(crate) fn leeway(value: f64, places: Option<u8>) -> f64 {
    places.map_or(0.0, |it| 0.500001 / 10f64.powi(it.into())) + 1e-12 * value.abs()
}

/// The decimal places within which nine in ten of a property's numbers are written.
pub(crate) fn places_of(store: &Store, property: &Term) -> Option<u8> {
    let values = store.property(store.id(property)?)?.by_object().keys();
    let places = |&id| {
        let text = Some(store.term(id).text()).filter(|_| amount(store.value(id)).is_some())?;
        let places = text.split_once('.').map_or(0, |it| it.1.len());
        Some(if text.contains(['e', 'E']) {
            MOST_PLACES
        } else {
            places.min(MOST_PLACES.into()) as u8
        })
    };
    let mut places: Vec<_> =
        values.iter().step_by(values.len() / 1000 + 1).filter_map(places).collect();
    places.sort_unstable();
    places.get(places.len() * 9 / 10).copied()
}
