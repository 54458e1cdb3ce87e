//! Predicates that are worked out for each entity: formulas, lists and patterns.
//!
//! One holds if it does for some choice of a value from each of its cells. A relation keeps the
//! answers in a column of their own, so that checking knows nothing of them.

use crate::formula::{amount, leeway};
use crate::rule::{Operand, Operator, Predicate};
use rdfq_core::internal::{Store, TermId, Value};
use rdfq_core::path::Path;
use rdfq_core::path::internal::Walk;
use rdfq_views::internal::relation::Comparison;
use regex::Regex;

/// The most choices of values that one entity may offer one predicate.
const MOST_CHOICES: usize = 1 << 16;

pub(crate) struct Computed<'a> {
    predicate: &'a Predicate,
    store: &'a Store,
    pub paths: Vec<&'a Path>,
    walks: Vec<Walk>,
    pattern: Option<Regex>,
}

/// A cell's text, and its number if it is one.
pub(crate) type Reading<'a> = (&'a str, Option<f64>);

impl Predicate {
    pub(crate) fn is_computed(&self) -> bool {
        self.operator >= Operator::In || self.operands().any(|it| matches!(it, Operand::Formula(_)))
    }

    /// That of the formula on either side.
    pub(crate) fn places(&self) -> Option<u8> {
        self.operands().find_map(|it| if let Operand::Formula(it) = it { it.places } else { None })
    }
}

impl<'a> Computed<'a> {
    pub fn new(predicate: &'a Predicate, store: &'a Store) -> Self {
        let mut paths = Vec::new();
        for (_, path) in predicate.cells() {
            paths.extend((!paths.contains(&path)).then_some(path));
        }
        let pattern = match (predicate.operator, &predicate.right) {
            (Operator::Matches | Operator::NotMatches, Some(Operand::Constant(it))) => {
                Regex::new(it.text()).ok()
            }
            _ => None,
        };
        let walks = paths.iter().map(|it| Walk::new(it, store)).collect();
        Self { predicate, store, paths, walks, pattern }
    }

    /// For each path.
    pub fn values(&self, entity: TermId) -> Vec<Vec<TermId>> {
        let values = |walk: &Walk| {
            let mut ends = walk.ends(&[entity], self.store);
            ends.retain(|&it| !self.store.is_placeholder(it));
            ends
        };
        self.walks.iter().map(values).collect()
    }

    pub fn reading(&self, value: TermId) -> Reading<'a> {
        (self.store.term(value).text(), amount(self.store.value(value)))
    }

    /// `None` if it can be worked out for no choice.
    pub fn holds(&self, entity: TermId) -> Result<Option<bool>, String> {
        let values = self.values(entity);
        let count = values.iter().fold(1usize, |count, it| count.saturating_mul(it.len()));
        if values.len() > 1 && count > MOST_CHOICES {
            let entity = self.store.term(entity);
            return Err(format!("the values of {entity} combine in more than {MOST_CHOICES} ways"));
        }
        let of_choice = |mut number: usize| {
            let mut pick = |values: &Vec<TermId>| {
                let value = values[number % values.len()];
                number /= values.len();
                value
            };
            self.holds_of(&Vec::from_iter(values.iter().map(&mut pick)))
        };
        Ok((0..count).filter_map(of_choice).max())
    }

    pub fn holds_of(&self, values: &[TermId]) -> Option<bool> {
        let (term, value) = (self.store.term(values[0]), self.store.value(values[0]));
        let is_denial = matches!(self.predicate.operator, Operator::NotIn | Operator::NotMatches);
        match (&self.pattern, &self.predicate.right) {
            (Some(pattern), _) => Some(pattern.is_match(term.text()) != is_denial),
            (_, Some(Operand::List(members))) => {
                let is_same = |it: &rdfq_core::Term| {
                    is_same_value(value, Value::of(it.as_ref())) || it.as_ref() == term
                };
                Some(members.iter().any(is_same) != is_denial)
            }
            _ => self.compares(&Vec::from_iter(values.iter().map(|&it| self.reading(it)))),
        }
    }

    /// The numbers on its two sides, given a reading for each path.
    pub fn sides(&self, readings: &[Reading<'_>]) -> Option<[f64; 2]> {
        let cell =
            |path: &Path| readings[self.paths.iter().position(|it| *it == path).unwrap_or(0)];
        let side = |operand: &Operand| match operand {
            Operand::Cell(_, path) => cell(path).1,
            Operand::Constant(number) => amount(Value::of(number.as_ref())),
            Operand::Formula(formula) => formula.expression.value(&cell),
            Operand::List(_) => None,
        };
        Some([side(&self.predicate.left)?, side(self.predicate.right.as_ref()?)?])
    }

    pub fn compares(&self, readings: &[Reading<'_>]) -> Option<bool> {
        let [left, right] = self.sides(readings)?;
        Some(self.predicate.operator.holds_on(match left - right {
            gap if gap.abs() <= leeway(left, self.predicate.places()) => Comparison::Equal,
            ..0.0 => Comparison::Less,
            _ => Comparison::Greater,
        }))
    }
}

/// Whether two numbers or times are one, however they are written.
pub(crate) fn is_same_value(one: Value, other: Value) -> bool {
    match (one, other) {
        (Value::Number(x), Value::Number(y)) => x.to_f64() == y.to_f64(),
        (Value::Time(_), Value::Time(_)) => one == other,
        _ => false,
    }
}
