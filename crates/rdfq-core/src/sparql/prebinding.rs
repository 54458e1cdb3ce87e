//! [Pre-binding](https://www.w3.org/TR/shacl/#pre-binding) of variables, by rewriting the query.
//!
//! spareval's own substitution is right only with its optimizer off, and then every join scans a
//! whole property. So each pre-bound variable becomes a constant that the optimizer understands:
//! in a pattern an IRI, which the dataset resolves to the value, and in an expression a call of a
//! function with that IRI. Unlike the value itself, both can stand for a blank node.

use oxrdf::{NamedNode, Variable};
use spargebra::algebra::{
    AggregateExpression, Expression, Function, GraphPattern, OrderExpression,
};
use spargebra::term::{NamedNodePattern, TermPattern};

const STAND_IN: &str = "urn:rdfq:bound:";

/// SHACL lets a subquery leave these out of its projection.
const NEED_NO_PROJECTION: [&str; 2] = ["shapesGraph", "currentShape"];

pub(super) fn stand_in(variable: &str) -> NamedNode {
    NamedNode::new_unchecked(format!("{STAND_IN}{variable}"))
}

pub(super) fn variable_of(iri: &str) -> Option<&str> {
    iri.strip_prefix(STAND_IN)
}

/// The names of the variables to pre-bind.
pub(super) struct Prebinding<'a>(pub &'a [&'a str]);

impl Prebinding<'_> {
    /// Rewrites a whole query's pattern, or says what in it SHACL forbids.
    pub fn query(&self, pattern: &mut GraphPattern) -> Result<(), String> {
        match pattern {
            GraphPattern::Slice { inner, .. }
            | GraphPattern::Distinct { inner }
            | GraphPattern::Reduced { inner } => self.query(inner),
            GraphPattern::Project { inner, .. } => self.pattern(inner),
            _ => self.pattern(pattern),
        }
    }

    fn binds(&self, variable: &Variable) -> bool {
        self.0.contains(&variable.as_str())
    }

    fn pattern(&self, pattern: &mut GraphPattern) -> Result<(), String> {
        let forbidden = |what: &str| Err(format!("SHACL does not allow {what} in a query"));
        match pattern {
            GraphPattern::Bgp { patterns } => {
                for triple in patterns {
                    self.term(&mut triple.subject);
                    self.name(&mut triple.predicate);
                    self.term(&mut triple.object);
                }
                Ok(())
            }
            GraphPattern::Path { subject, object, .. } => {
                self.term(subject);
                self.term(object);
                Ok(())
            }
            GraphPattern::Join { left, right } | GraphPattern::Union { left, right } => {
                self.pattern(left).and_then(|()| self.pattern(right))
            }
            GraphPattern::LeftJoin { left, right, expression } => {
                self.expressions(expression)?;
                self.pattern(left).and_then(|()| self.pattern(right))
            }
            GraphPattern::Extend { variable, .. } if self.binds(variable) => {
                forbidden(&format!("AS {variable}"))
            }
            GraphPattern::Filter { expr: expression, inner }
            | GraphPattern::Extend { expression, inner, .. } => {
                self.expression(expression).and_then(|()| self.pattern(inner))
            }
            GraphPattern::Graph { name, inner } => {
                self.name(name);
                self.pattern(inner)
            }
            GraphPattern::OrderBy { inner, expression } => {
                let keys = expression.iter_mut();
                self.expressions(
                    keys.map(|(OrderExpression::Asc(key) | OrderExpression::Desc(key))| key),
                )?;
                self.pattern(inner)
            }
            GraphPattern::Group { inner, aggregates, .. } => {
                for (_, aggregate) in aggregates {
                    if let AggregateExpression::FunctionCall { expr, .. } = aggregate {
                        self.expression(expr)?;
                    }
                }
                self.pattern(inner)
            }
            GraphPattern::Project { inner, variables } => {
                let is_hidden = |name: &&&str| {
                    !NEED_NO_PROJECTION.contains(name)
                        && variables.iter().all(|variable| variable.as_str() != **name)
                };
                match self.0.iter().find(is_hidden) {
                    Some(name) => forbidden(&format!("a subquery that does not select ${name}")),
                    None => self.pattern(inner),
                }
            }
            GraphPattern::Slice { inner, .. }
            | GraphPattern::Distinct { inner }
            | GraphPattern::Reduced { inner } => self.pattern(inner),
            GraphPattern::Minus { .. } => forbidden("MINUS"),
            GraphPattern::Values { .. } => forbidden("VALUES"),
            GraphPattern::Service { .. } => forbidden("SERVICE"),
            #[allow(unreachable_patterns, reason = "an embedder can switch on `sep-0006`")]
            _ => forbidden("LATERAL"),
        }
    }

    fn term(&self, term: &mut TermPattern) {
        if let TermPattern::Variable(variable) = term
            && self.binds(variable)
        {
            *term = stand_in(variable.as_str()).into();
        }
    }

    fn name(&self, name: &mut NamedNodePattern) {
        if let NamedNodePattern::Variable(variable) = name
            && self.binds(variable)
        {
            *name = stand_in(variable.as_str()).into();
        }
    }

    fn expressions<'e>(
        &self,
        expressions: impl IntoIterator<Item = &'e mut Expression>,
    ) -> Result<(), String> {
        expressions.into_iter().try_for_each(|expression| self.expression(expression))
    }

    fn expression(&self, expression: &mut Expression) -> Result<(), String> {
        use Expression as E;
        match expression {
            E::Variable(variable) if self.binds(variable) => {
                let function = Function::Custom(stand_in(variable.as_str()));
                *expression = E::FunctionCall(function, Vec::new());
                Ok(())
            }
            E::Bound(variable) if self.binds(variable) => {
                *expression = E::Literal(true.into());
                Ok(())
            }
            E::NamedNode(_) | E::Literal(_) | E::Variable(_) | E::Bound(_) => Ok(()),
            E::Or(a, b)
            | E::And(a, b)
            | E::Equal(a, b)
            | E::SameTerm(a, b)
            | E::Greater(a, b)
            | E::GreaterOrEqual(a, b)
            | E::Less(a, b)
            | E::LessOrEqual(a, b)
            | E::Add(a, b)
            | E::Subtract(a, b)
            | E::Multiply(a, b)
            | E::Divide(a, b) => self.expressions([&mut **a, b]),
            E::UnaryPlus(a) | E::UnaryMinus(a) | E::Not(a) => self.expression(a),
            E::In(a, list) => self.expressions(list.iter_mut().chain([&mut **a])),
            E::If(a, b, c) => self.expressions([&mut **a, b, c]),
            E::Coalesce(list) | E::FunctionCall(_, list) => self.expressions(list),
            E::Exists(pattern) => self.pattern(pattern),
        }
    }
}
