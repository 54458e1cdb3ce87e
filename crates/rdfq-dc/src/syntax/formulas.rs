//! Formulas, lists and patterns in a rule file.

use super::Parser;
use crate::formula::{Expression, Formula, amount, places_of};
use crate::rule::{Entity, Operand, Operator, Predicate};
use rdfq_core::internal::Value;
use rdfq_core::{Error, Term};

/// Formulas are walked by recursion, so there has to be an end.
const MOST_OPERATIONS: usize = 200;

impl Parser<'_> {
    /// One side of a comparison.
    pub(super) fn side(&mut self) -> Result<Operand, Error> {
        let mut left = MOST_OPERATIONS;
        let mut side = self.sum(&mut left)?;
        if let Operand::Formula(formula) = &mut side
            && self.cursor.keyword("ROUNDED")
        {
            let start = self.cursor.position();
            let places =
                self.cursor.word("a number of decimal places")?.parse().ok().filter(|&it| it <= 15);
            let cause = "ROUNDED takes a number of decimal places from 0 to 15";
            formula.places = Some(places.ok_or_else(|| self.cursor.error_at(start, cause))?);
        }
        Ok(side)
    }

    fn sum(&mut self, left: &mut usize) -> Result<Operand, Error> {
        self.chain(["+", "-"], left, |parser, left| parser.chain(["*", "/"], left, Self::factor))
    }

    fn chain(
        &mut self,
        signs: [&str; 2],
        left: &mut usize,
        part: impl Fn(&mut Self, &mut usize) -> Result<Operand, Error>,
    ) -> Result<Operand, Error> {
        let start = self.cursor.position();
        let mut chain = part(self, left)?;
        while let Some(sign) = signs.into_iter().find(|it| self.cursor.accept(it)) {
            let (at, next) = (self.cursor.position(), part(self, left)?);
            let sides = (self.expression(chain, start)?, self.expression(next, at)?);
            chain = formula(Expression::of(char::from(sign.as_bytes()[0]), sides.0, sides.1));
        }
        Ok(chain)
    }

    fn factor(&mut self, left: &mut usize) -> Result<Operand, Error> {
        let start = self.cursor.position();
        let cause = || format!("a formula may have at most {MOST_OPERATIONS} parts");
        *left = left.checked_sub(1).ok_or_else(|| self.cursor.error_at(start, cause()))?;
        let function = ["ABS", "LENGTH"].into_iter().find(|it| self.cursor.keyword(it));
        if function.is_none() && !self.cursor.peek("(") {
            return self.operand();
        }
        self.cursor.expect("(")?;
        let inner = self.sum(left)?;
        self.cursor.expect(")")?;
        match (function, inner) {
            (None, inner) => Ok(inner),
            (Some("ABS"), inner) => {
                Ok(formula(Expression::Absolute(self.expression(inner, start)?.into())))
            }
            (_, Operand::Cell(entity, path)) => Ok(formula(Expression::Length(entity, path))),
            _ => Err(self.cursor.error_at(start, "LENGTH takes one cell, as in LENGTH(a.zip)")),
        }
    }

    fn expression(&self, operand: Operand, start: usize) -> Result<Expression, Error> {
        match operand {
            Operand::Cell(entity, path) => Ok(Expression::Cell(entity, path)),
            Operand::Formula(formula) => Ok(formula.expression),
            Operand::Constant(number) if amount(Value::of(number.as_ref())).is_some() => {
                Ok(Expression::Number(number))
            }
            other => Err(self
                .cursor
                .error_at(start, format!("{other} is no number, and cannot be in a formula"))),
        }
    }

    /// A comparison with a formula on one side at least.
    pub(super) fn with_formula(
        &self,
        mut predicate: Predicate,
        start: usize,
    ) -> Result<Predicate, Error> {
        let entities: std::collections::BTreeSet<Entity> =
            predicate.cells().map(|it| it.0).collect();
        if entities.len() != 1 {
            let cause = "a comparison with a formula must have cells, and all of one entity";
            return Err(self.cursor.error_at(start, cause));
        }
        predicate.operands().try_for_each(|it| self.expression(it.clone(), start).map(drop))?;
        if let (Operand::Cell(_, path), Some(Operand::Formula(formula))) =
            (&predicate.left, &mut predicate.right)
        {
            let own = || places_of(self.wording.graph.store(), path.properties().last()?);
            formula.places = formula.places.or_else(own);
        }
        Ok(predicate)
    }

    /// What follows `left`, if that is `IN` or `MATCHES`, with or without `NOT`.
    pub(super) fn membership(&mut self, left: &Operand) -> Result<Option<Predicate>, Error> {
        let Some((_, path)) = left.as_cell() else { return Ok(None) };
        let is_denial = self.cursor.keyword("NOT");
        let (operators, right) = if self.cursor.keyword("IN") {
            self.cursor.expect("(")?;
            let mut values = vec![self.constant()?];
            while self.cursor.accept(",") {
                values.push(self.constant()?);
            }
            self.cursor.expect(")")?;
            let values = values.iter().map(|it| self.in_type_of(path, it));
            ([Operator::In, Operator::NotIn], Operand::List(values.collect()))
        } else if self.cursor.keyword("MATCHES") {
            let start = self.cursor.position();
            let pattern =
                self.cursor.string()?.ok_or_else(|| self.cursor.expected("a quoted pattern"))?;
            if let Err(error) = regex::Regex::new(&pattern) {
                let error = error.to_string();
                let cause = error.rsplit("error: ").next().unwrap_or(&error);
                return Err(self
                    .cursor
                    .error_at(start, format!("this is no regular expression: {cause}")));
            }
            ([Operator::Matches, Operator::NotMatches], Operand::Constant(Term::string(&pattern)))
        } else {
            return if is_denial { Err(self.cursor.expected("IN or MATCHES")) } else { Ok(None) };
        };
        Ok(Some(Predicate {
            left: left.clone(),
            operator: operators[usize::from(is_denial)],
            right: Some(right),
        }))
    }

    /// Whether the `/` that is next divides, and does not go on with a path.
    pub(super) fn is_division(&self) -> bool {
        let next = self.cursor.rest().trim_start_matches('/').trim_start();
        let word = next.split(|c| !rdfq_core::internal::is_word_char(c)).next().unwrap_or_default();
        let is_call = next[word.len()..].starts_with('(');
        is_call
            || word.starts_with("a.")
            || word.starts_with("b.")
            || word.parse().is_ok_and(f64::is_finite)
    }
}

fn formula(expression: Expression) -> Operand {
    Operand::Formula(Formula { expression, places: None })
}
