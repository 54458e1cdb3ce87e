//! The value of an expression on a row. `None` is SPARQL's error.

use super::builtins::Calculator;
use super::plan::Expression;
use super::query::{Failure, Run};
use super::search::{Flow, Halt, Row};
use crate::graph::TermId;
use crate::term::{Term, TermKind};
use crate::value::Value;
use crate::vocabulary::xsd;
use std::collections::hash_map::Entry;

/// Most values are in the graph, and are compared without reading their text.
enum Operand {
    Id(TermId),
    Truth(bool),
    Computed(Term),
}

pub(super) fn boolean(truth: bool) -> Term {
    Term::typed(if truth { "true" } else { "false" }, xsd::BOOLEAN)
}

impl Run<'_> {
    pub fn id_of(&self, expression: &Expression, row: &Row) -> Flow<Option<TermId>> {
        Ok(self.operand(expression, row)?.map(|operand| match operand {
            Operand::Id(id) => id,
            other => self.dataset.id(&self.term(&other)),
        }))
    }

    pub fn term_of(&self, expression: &Expression, row: &Row) -> Flow<Option<Term>> {
        Ok(self.operand(expression, row)?.map(|operand| self.term(&operand)))
    }

    /// The [effective boolean value](https://www.w3.org/TR/sparql11-query/#ebv).
    pub fn truth_of(&self, expression: &Expression, row: &Row) -> Flow<Option<bool>> {
        let term = match self.operand(expression, row)? {
            None => return Ok(None),
            Some(Operand::Truth(truth)) => return Ok(Some(truth)),
            Some(other) => self.term(&other),
        };
        Ok(match Value::of(term.as_ref()) {
            Value::Boolean(truth) => Some(truth),
            Value::Number(number) => Some(number.to_f64().abs() > 0.0),
            _ => (term.datatype() == Some(xsd::STRING)).then(|| !term.text().is_empty()),
        })
    }

    pub fn apply(&self, builtin: usize, arguments: &[Option<Term>]) -> Flow<Option<Term>> {
        let mut calculators = self.memory.calculators.borrow_mut();
        let calculator = match calculators.entry(builtin) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(
                Calculator::new(&self.memory.plan.builtins[builtin])
                    .map_err(|cause| Halt::Failed(Failure::Invalid(cause)))?,
            ),
        };
        Ok(calculator.apply(arguments))
    }

    fn term(&self, operand: &Operand) -> Term {
        match operand {
            Operand::Id(id) => self.dataset.term(*id),
            Operand::Truth(truth) => boolean(*truth),
            Operand::Computed(term) => term.clone(),
        }
    }

    fn operand(&self, expression: &Expression, row: &Row) -> Flow<Option<Operand>> {
        use Expression as E;
        let terms = |list: &[E]| -> Flow<Vec<_>> {
            list.iter().map(|argument| self.term_of(argument, row)).collect()
        };
        let truth = |truth: Option<bool>| truth.map(Operand::Truth);
        let computed = |term: Option<Term>| term.map(Operand::Computed);
        Ok(match expression {
            E::Slot(slot) => row.ids[*slot].map(Operand::Id),
            E::Bound(slot) => truth(Some(row.ids[*slot].is_some())),
            E::Exists(pattern) => truth(Some(self.exists(pattern, row)?)),
            E::Not(inner) => truth(self.truth_of(inner, row)?.map(|truth| !truth)),
            E::And(list) => truth(decided(false, list.iter().map(|it| self.truth_of(it, row)))?),
            E::Or(list) => truth(decided(true, list.iter().map(|it| self.truth_of(it, row)))?),
            E::If(parts) => match self.truth_of(&parts[0], row)? {
                Some(holds) => self.operand(&parts[if holds { 1 } else { 2 }], row)?,
                None => None,
            },
            E::Coalesce(list) => {
                list.iter().find_map(|it| self.operand(it, row).transpose()).transpose()?
            }
            E::SameTerm(pair) => {
                let pair = self.operand(&pair[0], row)?.zip(self.operand(&pair[1], row)?);
                truth(pair.map(|(one, other)| self.is_same(&one, &other)))
            }
            E::In(one, list, equal) => {
                let Some(one) = self.operand(one, row)? else { return Ok(None) };
                let is_equal = |other| match self.operand(other, row)? {
                    Some(other) => self.is_equal(&one, &other, *equal),
                    None => Ok(None),
                };
                truth(decided(true, list.iter().map(is_equal))?)
            }
            E::Str(inner) => {
                let named = self.term_of(inner, row)?.filter(|it| it.kind() != TermKind::Blank);
                computed(named.map(|term| Term::string(term.text())))
            }
            E::Datatype(inner) => {
                computed(self.term_of(inner, row)?.and_then(|term| term.datatype().map(Term::iri)))
            }
            E::Builtin(builtin, arguments) => computed(self.apply(*builtin, &terms(arguments)?)?),
            E::Call(function, arguments) => {
                computed(self.solver.call(function, &terms(arguments)?).map_err(Halt::Failed)?)
            }
        })
    }

    fn is_same(&self, one: &Operand, other: &Operand) -> bool {
        match (one, other) {
            (Operand::Id(one), Operand::Id(other)) => one == other,
            _ => self.term(one) == self.term(other),
        }
    }

    fn is_equal(&self, one: &Operand, other: &Operand, builtin: usize) -> Flow<Option<bool>> {
        let is_node = |it: &Operand| matches!(it, Operand::Id(id) if self.dataset.kind(*id) != TermKind::Literal);
        if is_node(one) || is_node(other) {
            return Ok(Some(self.is_same(one, other)));
        }
        let answer = self.apply(builtin, &[one, other].map(|it| Some(self.term(it))))?;
        Ok(answer.map(|answer| answer.text() == "true"))
    }
}

/// `||` or `&&`: one `decisive` truth settles it, even beside an error.
fn decided(decisive: bool, truths: impl Iterator<Item = Flow<Option<bool>>>) -> Flow<Option<bool>> {
    let mut outcome = Some(!decisive);
    for truth in truths {
        match truth? {
            Some(truth) if truth == decisive => return Ok(Some(decisive)),
            Some(_) => {}
            None => outcome = None,
        }
    }
    Ok(outcome)
}
