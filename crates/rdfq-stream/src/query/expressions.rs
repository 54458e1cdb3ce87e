//! Expressions, by precedence climbing.

use super::terms::{Parser, is_name_char};
use super::{Aggregate, Summary};
use crate::expression::{Expression, Function};
use rdfq_core::Error;
use rdfq_core::internal::list;
use std::cmp::Ordering::{Equal, Greater, Less};

/// Evaluation recurses, so nesting and length need an end.
const MOST_PARTS: usize = 200;

/// From the loosest. Within a level, a symbol comes before any that it starts with.
const LEVELS: [&[(&str, Function)]; 5] = [
    &[("||", Function::Or)],
    &[("&&", Function::And)],
    &[
        ("!=", Function::Compare(&[Less, Greater])),
        ("<=", Function::Compare(&[Less, Equal])),
        (">=", Function::Compare(&[Greater, Equal])),
        ("=", Function::Compare(&[Equal])),
        ("<", Function::Compare(&[Less])),
        (">", Function::Compare(&[Greater])),
    ],
    &[("+", Function::Add), ("-", Function::Subtract)],
    &[("*", Function::Multiply), ("/", Function::Divide)],
];

#[derive(Clone, Copy)]
enum Callee {
    /// With its number of arguments, unless any will do.
    Plain(Function, Option<usize>),
    Aggregate(Summary),
    SumOfScaled,
}

const CALLEES: [(&str, Callee); 13] = [
    ("ABS", Callee::Plain(Function::Abs, Some(1))),
    ("CEIL", Callee::Plain(Function::Ceil, Some(1))),
    ("FLOOR", Callee::Plain(Function::Floor, Some(1))),
    ("ROUND", Callee::Plain(Function::Round, Some(1))),
    ("IF", Callee::Plain(Function::If, Some(3))),
    ("COALESCE", Callee::Plain(Function::Coalesce, None)),
    ("BOUND", Callee::Plain(Function::Bound, Some(1))),
    ("COUNT", Callee::Aggregate(Summary::Count)),
    ("SUM", Callee::Aggregate(Summary::Sum)),
    ("AVG", Callee::Aggregate(Summary::Mean)),
    ("MIN", Callee::Aggregate(Summary::Least)),
    ("MAX", Callee::Aggregate(Summary::Greatest)),
    ("F", Callee::SumOfScaled),
];

impl Parser<'_> {
    pub fn expression(&mut self) -> Result<Expression, Error> {
        self.parts = 0;
        self.level(0)
    }

    /// A variable, a constant, a call, or an expression in brackets.
    pub fn operand(&mut self) -> Result<Expression, Error> {
        self.parts = 0;
        self.unary()
    }

    fn level(&mut self, level: usize) -> Result<Expression, Error> {
        let Some(operators) = LEVELS.get(level) else { return self.unary() };
        let mut left = self.level(level + 1)?;
        while let Some(&(_, function)) =
            operators.iter().find(|(symbol, _)| self.cursor.accept(symbol))
        {
            left = Expression::Call(function, vec![left, self.level(level + 1)?]);
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Expression, Error> {
        self.parts += 1;
        let start = self.cursor.position();
        if self.parts > MOST_PARTS {
            return Err(self
                .cursor
                .error_at(start, format!("an expression may have at most {MOST_PARTS} parts")));
        }
        if self.cursor.accept("!") {
            return Ok(Expression::Call(Function::Not, vec![self.unary()?]));
        }
        if let Some(&(_, sign)) = LEVELS[3].iter().find(|(symbol, _)| self.cursor.accept(symbol)) {
            return Ok(Expression::Call(
                sign,
                vec![Expression::Constant(0.0.into()), self.unary()?],
            ));
        }
        if self.cursor.accept("(") {
            let inner = self.level(0)?;
            return self.cursor.expect(")").map(|()| inner);
        }
        if let Some(variable) = self.variable() {
            return Ok(Expression::Variable(variable));
        }
        let after_name = self.cursor.rest().trim_start_matches(is_name_char);
        if !after_name.trim_start().starts_with('(') {
            return self.constant();
        }
        let Some(&(name, callee)) = CALLEES.iter().find(|(name, _)| self.accept(name)) else {
            return Err(self.cursor.expected(&list(CALLEES.map(|(name, _)| name), "or")));
        };
        self.call(name, callee, start)
    }

    fn call(&mut self, name: &str, callee: Callee, start: usize) -> Result<Expression, Error> {
        self.cursor.expect("(")?;
        let is_star = name == "COUNT" && self.cursor.accept("*");
        let mut arguments =
            vec![if is_star { Expression::Constant(1.0.into()) } else { self.level(0)? }];
        while self.cursor.accept(",") {
            arguments.push(self.level(0)?);
        }
        self.cursor.expect(")")?;
        let has_scaled = arguments.iter().any(Expression::has_scaled);
        match callee {
            Callee::Plain(function, count)
                if count.is_none_or(|count| count == arguments.len()) =>
            {
                Ok(Expression::Call(function, arguments))
            }
            Callee::Aggregate(summary) if arguments.len() == 1 && !has_scaled => {
                let output = self.position_of("", start);
                self.aggregates.push(Aggregate { summary, input: arguments.remove(0), output });
                Ok(Expression::Variable(output))
            }
            Callee::SumOfScaled if !has_scaled => {
                Ok(arguments.into_iter().fold(Expression::Constant(0.0.into()), |sum, input| {
                    self.query.scaled.push(input.clone());
                    let scaled = Expression::Scaled(self.query.scaled.len() - 1, input.into());
                    Expression::Call(Function::Add, vec![sum, scaled])
                }))
            }
            _ => Err(self.cursor.error_at(start, format!("{name} does not take these arguments"))),
        }
    }
}
