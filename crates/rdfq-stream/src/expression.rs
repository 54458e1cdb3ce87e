//! SPARQL's arithmetic, comparisons and logic. Numbers are doubles.

use rdfq_core::internal::{self, xsd};
use rdfq_core::{Term, TermKind};
use std::cmp::Ordering;

/// A term, with its value if it is a number.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cell {
    pub term: Term,
    pub number: Option<f64>,
}

impl From<Term> for Cell {
    fn from(term: Term) -> Self {
        let number = match internal::Value::of(term.as_ref()) {
            internal::Value::Number(number) => Some(number.to_f64()),
            _ => None,
        };
        Self { term, number }
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        let term = match number {
            _ if number.is_infinite() => {
                Term::typed(if number > 0.0 { "INF" } else { "-INF" }, xsd::DOUBLE)
            }
            _ if number.fract() == 0.0 => Term::typed(&number.to_string(), xsd::INTEGER),
            _ => Term::typed(&number.to_string(), xsd::DOUBLE),
        };
        Self { term, number: Some(number) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expression {
    Constant(Cell),
    /// A position among the query's variables.
    Variable(usize),
    /// Scaled to 0..=1 over the rows of the join. It has a position among the query's scaled inputs.
    Scaled(usize, Box<Expression>),
    Call(Function, Vec<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Function {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Holds on these orders.
    Compare(&'static [Ordering]),
    And,
    Or,
    Not,
    Abs,
    Ceil,
    Floor,
    Round,
    If,
    Coalesce,
    Bound,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Value<'a> {
    Number(f64),
    Truth(bool),
    Other(&'a Term),
}

/// The values of one row.
pub(crate) trait Scope {
    fn variable(&self, position: usize) -> Option<Value<'_>>;
    /// The least and the greatest value of a scaled input.
    fn range(&self, position: usize) -> (f64, f64);
}

impl Cell {
    #[inline]
    pub fn value(&self) -> Value<'_> {
        match self.number {
            Some(number) => Value::Number(number),
            None => match internal::Value::of(self.term.as_ref()) {
                internal::Value::Boolean(truth) => Value::Truth(truth),
                _ => Value::Other(&self.term),
            },
        }
    }
}

impl Value<'_> {
    pub fn to_term(self) -> Term {
        match self {
            Self::Number(number) => Cell::from(number).term,
            Self::Truth(truth) => Term::typed(&truth.to_string(), xsd::BOOLEAN),
            Self::Other(term) => term.clone(),
        }
    }
}

impl Expression {
    /// `None` is SPARQL's error, which an unbound variable gives too.
    pub fn evaluate<'a>(&'a self, scope: &'a impl Scope) -> Option<Value<'a>> {
        match self {
            Self::Constant(cell) => Some(cell.value()),
            Self::Variable(position) => scope.variable(*position),
            Self::Scaled(position, input) => {
                let (input, (least, most)) = (input.number(scope)?, scope.range(*position));
                Some(Value::Number(if most > least {
                    (input - least) / (most - least)
                } else {
                    1.0
                }))
            }
            Self::Call(function, arguments) => call(*function, arguments, scope),
        }
    }

    pub fn number(&self, scope: &impl Scope) -> Option<f64> {
        match self.evaluate(scope)? {
            Value::Number(number) if !number.is_nan() => Some(number),
            _ => None,
        }
    }

    /// The effective boolean value.
    pub fn truth(&self, scope: &impl Scope) -> Option<bool> {
        match self.evaluate(scope)? {
            Value::Truth(truth) => Some(truth),
            Value::Number(number) => Some(number != 0.0 && !number.is_nan()),
            Value::Other(term) => {
                (term.kind() == TermKind::Literal).then(|| !term.text().is_empty())
            }
        }
    }

    /// This and all within it.
    pub fn parts(&self) -> Vec<&Self> {
        let inner = match self {
            Self::Scaled(_, input) => std::slice::from_ref(&**input),
            Self::Call(_, arguments) => arguments,
            _ => &[],
        };
        std::iter::once(self).chain(inner.iter().flat_map(Self::parts)).collect()
    }

    /// Whether it needs all the rows of the join.
    pub fn has_scaled(&self) -> bool {
        self.parts().iter().any(|part| matches!(part, Self::Scaled(..)))
    }

    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.parts().into_iter().filter_map(|part| match part {
            Self::Variable(position) => Some(*position),
            _ => None,
        })
    }
}

fn call<'a>(
    function: Function,
    arguments: &'a [Expression],
    scope: &'a impl Scope,
) -> Option<Value<'a>> {
    let number = |position: usize| arguments[position].number(scope);
    let truth = |position: usize| arguments[position].truth(scope);
    let value = |position: usize| arguments[position].evaluate(scope);
    Some(match function {
        Function::Add => Value::Number(number(0)? + number(1)?),
        Function::Subtract => Value::Number(number(0)? - number(1)?),
        Function::Multiply => Value::Number(number(0)? * number(1)?),
        Function::Divide => Value::Number(number(0)? / number(1).filter(|&by| by != 0.0)?),
        Function::Abs => Value::Number(number(0)?.abs()),
        Function::Ceil => Value::Number(number(0)?.ceil()),
        Function::Floor => Value::Number(number(0)?.floor()),
        Function::Round => Value::Number((number(0)? + 0.5).floor()),
        Function::Not => Value::Truth(!truth(0)?),
        Function::And | Function::Or => {
            let (decisive, both) = (function == Function::Or, [truth(0), truth(1)]);
            Value::Truth(if both.contains(&Some(decisive)) {
                decisive
            } else {
                both[0].and(both[1])?
            })
        }
        Function::If => value(if truth(0)? { 1 } else { 2 })?,
        Function::Coalesce => (0..arguments.len()).find_map(value)?,
        Function::Bound => Value::Truth(value(0).is_some()),
        Function::Compare(orders) => Value::Truth(compare(value(0)?, value(1)?, orders)?),
    })
}

fn compare(left: Value<'_>, right: Value<'_>, orders: &[Ordering]) -> Option<bool> {
    let order = match (left, right) {
        (Value::Number(left), Value::Number(right)) => left.partial_cmp(&right),
        (Value::Truth(left), Value::Truth(right)) => Some(left.cmp(&right)),
        (Value::Other(left), Value::Other(right)) => order_of(left, right),
        _ => None,
    };
    let is_equality = orders.contains(&Ordering::Less) == orders.contains(&Ordering::Greater);
    match order {
        Some(order) => Some(orders.contains(&order)),
        None => is_equality.then(|| !orders.contains(&Ordering::Equal)),
    }
}

fn order_of(left: &Term, right: &Term) -> Option<Ordering> {
    match [left, right].map(|term| internal::Value::of(term.as_ref())) {
        _ if left == right => Some(Ordering::Equal),
        [internal::Value::Time(left), internal::Value::Time(right)] => left.compare_starts(right),
        _ => [left, right]
            .iter()
            .all(|term| term.datatype() == Some(xsd::STRING))
            .then(|| left.text().cmp(right.text())),
    }
}
