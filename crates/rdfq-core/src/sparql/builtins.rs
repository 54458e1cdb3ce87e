//! SPARQL's operators and functions, as spareval computes them.
//!
//! spareval keeps an expression compiled, with its regular expressions, only within one query. So
//! each becomes a query with endless solutions, of which each is its value for the next arguments.

use super::dataset::{from_oxrdf, to_oxrdf};
use super::plan::Expression;
use super::planner::{Planned, Planner, operands};
use super::syntax::STAND_IN;
use crate::Term;
use crate::vocabulary::xsd;
use oxrdf::{Literal, NamedNode, Variable};
use spareval::{InternalQuad, QueryEvaluator, QueryResults, QuerySolutionIter, QueryableDataset};
use spargebra::algebra::{Expression as Algebra, Function, GraphPattern};
use spargebra::term::TriplePattern;
use std::convert::Infallible;
use std::sync::{Arc, Mutex};

fn argument_name(position: usize) -> NamedNode {
    NamedNode::new_unchecked(format!("urn:rdfq:argument:{position}"))
}

fn argument(position: usize) -> Algebra {
    Algebra::FunctionCall(Function::Custom(argument_name(position)), Vec::new())
}

pub(super) struct Calculator {
    arguments: Arc<Mutex<Vec<Option<oxrdf::Term>>>>,
    values: QuerySolutionIter<'static>,
}

impl Calculator {
    pub fn new((query, arity): &(spargebra::Query, usize)) -> Result<Self, String> {
        let arguments = Arc::new(Mutex::new(Vec::<Option<oxrdf::Term>>::new()));
        let mut evaluator = QueryEvaluator::new().without_optimizations();
        for position in 0..*arity {
            let arguments = arguments.clone();
            let read = move |_: &[_]| arguments.lock().ok()?[position].clone();
            evaluator = evaluator.with_custom_function(argument_name(position), read);
        }
        match evaluator.prepare(query).execute(Endless).map_err(|error| error.to_string())? {
            QueryResults::Solutions(values) => Ok(Self { arguments, values }),
            _ => unreachable!("the query is a SELECT"),
        }
    }

    /// `None` is SPARQL's error, as an argument and as the value.
    pub fn apply(&mut self, arguments: &[Option<Term>]) -> Option<Term> {
        *self.arguments.lock().ok()? =
            arguments.iter().map(|it| it.as_ref().map(to_oxrdf)).collect();
        self.values.next()?.ok()?.get(0).map(from_oxrdf)
    }
}

struct Endless;

impl QueryableDataset<'static> for Endless {
    type InternalTerm = Option<oxrdf::Term>;
    type Error = Infallible;

    fn internal_quads_for_pattern(
        &self,
        _: Option<&Self::InternalTerm>,
        _: Option<&Self::InternalTerm>,
        _: Option<&Self::InternalTerm>,
        _: Option<Option<&Self::InternalTerm>>,
    ) -> impl Iterator<Item = Result<InternalQuad<Self::InternalTerm>, Infallible>> + use<> {
        let quad =
            || InternalQuad { subject: None, predicate: None, object: None, graph_name: None };
        std::iter::repeat_with(quad).map(Ok)
    }

    fn internalize_term(&self, term: oxrdf::Term) -> Result<Self::InternalTerm, Infallible> {
        Ok(Some(term))
    }

    fn externalize_term(&self, term: Self::InternalTerm) -> Result<oxrdf::Term, Infallible> {
        Ok(term.unwrap_or_else(|| argument_name(0).into()))
    }
}

impl Planner<'_> {
    pub fn expression(&mut self, expression: &Algebra) -> Planned<Expression> {
        self.nested(|this| {
            let mut arguments = Vec::new();
            match this.spelled_out(expression)? {
                Some(spelled) => Ok(spelled),
                None => {
                    let body = this.with_arguments(expression, &mut arguments)?;
                    Ok(Expression::Builtin(this.builtin(body, arguments.len()), arguments))
                }
            }
        })
    }

    /// The position of a built-in that applies a binary operator.
    pub fn operator(&mut self, operator: fn(Box<Algebra>, Box<Algebra>) -> Algebra) -> usize {
        self.builtin(operator(argument(0).into(), argument(1).into()), 2)
    }

    fn builtin(&mut self, body: Algebra, arity: usize) -> usize {
        self.builtins.push((self.endless_query(body), arity));
        self.builtins.len() - 1
    }

    fn endless_query(&self, expression: Algebra) -> spargebra::Query {
        let [any, variable] = ["any", "value"].map(Variable::new_unchecked);
        let (subject, predicate) = (any.clone().into(), any.clone().into());
        let triple = TriplePattern { subject, predicate, object: any.into() };
        let inner = GraphPattern::Bgp { patterns: vec![triple] }.into();
        let inner = GraphPattern::Extend { inner, variable: variable.clone(), expression }.into();
        let pattern = GraphPattern::Project { inner, variables: vec![variable] };
        spargebra::Query::Select { dataset: None, pattern, base_iri: self.base.clone() }
    }

    fn all<'e>(&mut self, list: impl IntoIterator<Item = &'e Algebra>) -> Planned<Vec<Expression>> {
        list.into_iter().map(|expression| self.expression(expression)).collect()
    }

    /// `None` if the expression's outermost operator is built in.
    fn spelled_out(&mut self, expression: &Algebra) -> Planned<Option<Expression>> {
        use {Algebra as A, Expression as E};
        Ok(Some(match expression {
            A::NamedNode(node) => E::Slot(match node.as_str().strip_prefix(STAND_IN) {
                Some(name) => self.variable(name),
                None => self.constant(node.clone()),
            }),
            A::Literal(literal) => E::Slot(self.constant(literal.clone())),
            A::Variable(variable) => E::Slot(self.variable(variable.as_str())),
            A::Bound(variable) => E::Bound(self.variable(variable.as_str())),
            A::Exists(pattern) => E::Exists(self.pattern(pattern)?.into()),
            A::Not(inner) => E::Not(self.expression(inner)?.into()),
            A::And(..) => E::And(self.all(operands(expression, |it| match it {
                A::And(left, right) => Some([left, right]),
                _ => None,
            }))?),
            A::Or(..) => E::Or(self.all(operands(expression, |it| match it {
                A::Or(left, right) => Some([left, right]),
                _ => None,
            }))?),
            A::If(test, yes, no) => {
                E::If([self.expression(test)?, self.expression(yes)?, self.expression(no)?].into())
            }
            A::Coalesce(list) => E::Coalesce(self.all(list)?),
            A::SameTerm(one, other) => {
                E::SameTerm([self.expression(one)?, self.expression(other)?].into())
            }
            A::Equal(one, other) => self.among(one, std::slice::from_ref(other))?,
            A::In(one, list) => self.among(one, list)?,
            A::FunctionCall(function, arguments) => match (function, &arguments[..]) {
                (Function::Str, [inner]) => E::Str(self.expression(inner)?.into()),
                (Function::Datatype, [inner]) => E::Datatype(self.expression(inner)?.into()),
                (Function::Custom(name), _) if !name.as_str().starts_with(xsd::NAMESPACE) => {
                    self.functions.insert(name.as_str().into());
                    E::Call(name.as_str().into(), self.all(arguments)?)
                }
                _ => return Ok(None),
            },
            _ => return Ok(None),
        }))
    }

    fn among(&mut self, one: &Algebra, list: &[Algebra]) -> Planned<Expression> {
        let equal = self.operator(Algebra::Equal);
        Ok(Expression::In(self.expression(one)?.into(), self.all(list)?, equal))
    }

    /// A built-in expression, with each part that is not built in moved to `arguments`.
    fn with_arguments(
        &mut self,
        expression: &Algebra,
        arguments: &mut Vec<Expression>,
    ) -> Planned<Algebra> {
        use Algebra as A;
        let mut part = |this: &mut Self, part: &Algebra| match part {
            A::Literal(_) => Ok(part.clone()),
            _ => this.nested(|this| match this.spelled_out(part)? {
                Some(spelled) => {
                    arguments.push(spelled);
                    Ok(argument(arguments.len() - 1))
                }
                None => this.with_arguments(part, arguments),
            }),
        };
        let (operator, a, b): (fn(_, _) -> _, _, _) = match expression {
            A::Greater(a, b) => (A::Greater, a, b),
            A::GreaterOrEqual(a, b) => (A::GreaterOrEqual, a, b),
            A::Less(a, b) => (A::Less, a, b),
            A::LessOrEqual(a, b) => (A::LessOrEqual, a, b),
            A::Add(a, b) => (A::Add, a, b),
            A::Subtract(a, b) => (A::Subtract, a, b),
            A::Multiply(a, b) => (A::Multiply, a, b),
            A::Divide(a, b) => (A::Divide, a, b),
            A::UnaryPlus(a) => return Ok(A::UnaryPlus(part(self, a)?.into())),
            A::UnaryMinus(a) => return Ok(A::UnaryMinus(part(self, a)?.into())),
            A::FunctionCall(function, parts) => {
                self.inspect(function, parts)?;
                let parts = parts.iter().map(|it| part(self, it)).collect::<Planned<_>>()?;
                return Ok(A::FunctionCall(function.clone(), parts));
            }
            _ => unreachable!("the rest are spelled out"),
        };
        Ok(operator(part(self, a)?.into(), part(self, b)?.into()))
    }

    fn inspect(&mut self, function: &Function, arguments: &[Algebra]) -> Planned<()> {
        use Function as F;
        self.is_volatile |= matches!(function, F::BNode | F::Now | F::Rand | F::StrUuid | F::Uuid);
        let (pattern, flags) = match (function, arguments) {
            (F::Regex, [_, Algebra::Literal(pattern), flags @ ..])
            | (F::Replace, [_, Algebra::Literal(pattern), _, flags @ ..]) => (pattern, flags),
            _ => return Ok(()),
        };
        // Else its filter would quietly reject every solution.
        let texts = [Literal::from(""), pattern.clone()].map(Algebra::Literal).into_iter();
        let flags = flags.iter().filter(|flags| matches!(flags, Algebra::Literal(_))).cloned();
        let trial = Algebra::FunctionCall(F::Regex, texts.chain(flags).collect());
        match Calculator::new(&(self.endless_query(trial), 0))?.apply(&[]) {
            Some(_) => Ok(()),
            None => Err(format!("the regular expression {pattern} is invalid or not supported")),
        }
    }
}
