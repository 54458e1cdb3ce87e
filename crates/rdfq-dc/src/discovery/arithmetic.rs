//! Properties that are the sum, the product or the ratio of others, within rounding.

use crate::formula::{Expression, Formula, amount, leeway, places_of};
use crate::rule::{Entity, Measures, Operand, Operator, Predicate};
use crate::rules::Thresholds;
use rayon::prelude::*;
use rdfq_check::Role;
use rdfq_core::internal::{Names, PropertyIndex, Stop, Store, TermId, xsd};
use rdfq_core::{Control, Term};
use rustc_hash::FxHashSet;
use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};

const SAMPLE: usize = 40;
/// How many of the sample's rows may break a candidate.
const MOST_MISSES: usize = 6;
const MOST_OPERANDS: usize = 48;
/// A law gives at least this many different results, in rows where no operand is idle.
const FEWEST_RESULTS: usize = 10;
/// Among columns of zeros and traces, thousands of sums fit a sample. So many rows are read to check
/// the candidates of all results, but each result may check a few.
const MOST_ROWS_READ: usize = 10_000_000;
const FEWEST_CHECKED: usize = 50;
const TOO_MANY: &str = "too many sums and products nearly fit, so not all were checked";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    Sum,
    Product,
    Ratio,
    /// 100 × a / b
    Percentage,
    /// a × b / 100
    PercentOf,
}

impl Form {
    fn of(self, mut operands: impl Iterator<Item = Option<f64>>) -> Option<f64> {
        if self == Self::Sum {
            return operands.sum();
        }
        let (a, b) = (operands.next()??, operands.next()??);
        let result = match self {
            Self::Product => a * b,
            Self::Ratio => a / b,
            Self::Percentage => 100.0 * a / b,
            _ => a * b / 100.0,
        };
        result.is_finite().then_some(result)
    }

    fn expression(self, cells: impl Iterator<Item = Expression>) -> Option<Expression> {
        let hundred = || Expression::Number(Term::typed("100", xsd::INTEGER));
        let joined = |sign| cells.reduce(|left, right| Expression::of(sign, left, right));
        match self {
            Self::Sum => joined('+'),
            Self::Product => joined('*'),
            Self::Ratio => joined('/'),
            Self::Percentage => Some(Expression::of('*', joined('/')?, hundred())),
            Self::PercentOf => Some(Expression::of('/', joined('*')?, hundred())),
        }
    }
}

struct Law {
    form: Form,
    /// The result, and then the operands.
    properties: Vec<TermId>,
    places: u8,
    measures: Measures,
}

struct Search<'a> {
    store: &'a Store,
    /// The quantities, in the order of their table.
    amounts: Vec<&'a PropertyIndex>,
    thresholds: Thresholds,
    is_capped: AtomicBool,
}

pub(super) fn search(
    names: &Names,
    thresholds: Thresholds,
    control: &Control,
) -> (Vec<(Predicate, Measures)>, Option<Stop>) {
    let store = names.graph().store();
    let is_amount = |it: &&PropertyIndex| {
        it.by_subject().len() >= FEWEST_RESULTS
            && matches!(Role::of(names, it), Role::Count | Role::Measure)
    };
    let mut amounts: Vec<_> = store.properties().par_iter().filter(is_amount).collect();
    amounts.sort_by_cached_key(|it| store.provenance().place(&store.term(it.id()).to_term()));
    let search = Search { store, amounts, thresholds, is_capped: AtomicBool::new(false) };
    let targets = (0..search.amounts.len()).into_par_iter().filter(|_| control.check().is_ok());
    let mut laws: Vec<_> = targets.filter_map(|it| search.law_of(it)).collect();
    // total = price × count says all that price = total / count does.
    laws.sort_by_key(|it| (it.measures.exceptions, it.form));
    let mut said = BTreeSet::new();
    laws.retain(|it| said.insert(BTreeSet::from_iter(it.properties.clone())));
    let stated = |law: Law| {
        let path = |&id: &TermId| store.term(id).to_term().into();
        let cells = law.properties[1..].iter().map(|it| Expression::Cell(Entity::A, path(it)));
        let formula = Formula { expression: law.form.expression(cells)?, places: Some(law.places) };
        let left = Operand::Cell(Entity::A, path(&law.properties[0]));
        Some((
            Predicate {
                left,
                operator: Operator::NotEqual,
                right: Some(Operand::Formula(formula)),
            },
            law.measures,
        ))
    };
    let stop = search.is_capped.into_inner().then(|| Stop::Budget(TOO_MANY.into()));
    (laws.into_iter().filter_map(stated).collect(), stop)
}

impl Search<'_> {
    fn number(&self, index: &PropertyIndex, entity: TermId) -> Option<f64> {
        if let [value] = *index.by_subject().get(entity) {
            amount(self.store.value(value))
        } else {
            None
        }
    }

    /// The simplest one that gives the amount at this position.
    fn law_of(&self, position: usize) -> Option<Law> {
        let target = self.amounts[position];
        let places = places_of(self.store, &self.store.term(target.id()).to_term())?;
        // Rows with different results, since a column of zeros is the sum of any others.
        let firsts = target.by_object().groups().map(|it| it.1[0]);
        let mut sample: Vec<_> =
            firsts.filter_map(|it| Some((it, self.number(target, it)?))).collect();
        sample = sample.iter().copied().step_by(sample.len() / SAMPLE + 1).collect();
        if sample.len() < FEWEST_RESULTS {
            return None;
        }
        let column = |at: usize| {
            (at, Vec::from_iter(sample.iter().map(|it| self.number(self.amounts[at], it.0))))
        };
        let mut nearest: Vec<_> = (0..self.amounts.len()).filter(|&at| at != position).collect();
        nearest.sort_by_key(|at| at.abs_diff(position));
        let is_beside =
            |it: &(usize, Vec<Option<f64>>)| 2 * it.1.iter().flatten().count() >= sample.len();
        let mut columns: Vec<_> =
            nearest.into_iter().map(column).filter(is_beside).take(MOST_OPERANDS).collect();
        columns.sort_by_key(|it| it.0);
        let rows = self.amounts.len() * target.by_subject().len();
        let checks_left = Cell::new((MOST_ROWS_READ / rows).max(FEWEST_CHECKED));
        let is_spent = Cell::new(false);
        let may_check = || {
            let left = checks_left.replace(checks_left.get().saturating_sub(1));
            is_spent.set(left == 0);
            self.is_capped.fetch_or(left == 0, Ordering::Relaxed);
            left > 0
        };
        let attempt = |form: Form, operands: &[usize]| {
            let is_missed = |&(row, &(_, value)): &(usize, &(TermId, f64))| {
                let result = form.of(operands.iter().map(|&at| columns[at].1[row]));
                result.is_some_and(|it| {
                    (it - value).abs() > leeway(value, Some(places.saturating_sub(1)))
                })
            };
            let misses = MOST_MISSES * sample.len() / SAMPLE;
            let is_likely = || sample.iter().enumerate().filter(is_missed).nth(misses).is_none();
            (!is_spent.get() && is_likely() && may_check()).then(|| {
                self.verified(
                    form,
                    target,
                    &Vec::from_iter(operands.iter().map(|&at| self.amounts[columns[at].0])),
                    places,
                )
            })?
        };
        let width = columns.len();
        let pairs = || (0..width).flat_map(|a| (a + 1..width).map(move |b| [a, b]));
        let of_two = |form| pairs().find_map(|it| attempt(form, &it));
        let of_either_order =
            |form| pairs().flat_map(|[a, b]| [[a, b], [b, a]]).find_map(|it| attempt(form, &it));
        let of_three = || {
            pairs()
                .flat_map(|[a, b]| (b + 1..width).map(move |c| [a, b, c]))
                .find_map(|it| attempt(Form::Sum, &it))
        };
        let all: Vec<_> = (0..width).collect();
        let of_a_run = || {
            (4..=width).flat_map(|length| all.windows(length)).find_map(|it| attempt(Form::Sum, it))
        };
        let laws = [Form::Sum, Form::Product, Form::PercentOf].map(of_two).into_iter();
        let laws = laws
            .chain([Form::Ratio, Form::Percentage].map(of_either_order))
            .chain([of_three(), of_a_run()]);
        laws.flatten().min_by_key(|it| it.measures.exceptions)
    }

    fn verified(
        &self,
        form: Form,
        target: &PropertyIndex,
        operands: &[&PropertyIndex],
        places: u8,
    ) -> Option<Law> {
        let (mut support, mut exceptions, mut roundings) = (0, 0, 0);
        let (mut results, mut needed) = (FxHashSet::default(), vec![0; operands.len()]);
        let idle = if form == Form::Sum { 0.0 } else { 1.0 };
        for (entity, values) in target.by_subject().groups() {
            let numbers: Vec<_> = operands.iter().map(|it| self.number(it, entity)).collect();
            let (Some(value), Some(result)) =
                (self.number(target, entity), form.of(numbers.iter().copied()))
            else {
                continue;
            };
            let (gap, leeway) = ((value - result).abs(), leeway(value, Some(places)));
            support += 1;
            if gap > leeway {
                exceptions += 1;
                roundings += usize::from(gap <= if places > 0 { 10.0 } else { 2.1 } * leeway);
                continue;
            }
            let matter: Vec<_> = numbers
                .iter()
                .flatten()
                .map(|it| (it - idle).abs() > 2.0 * leeway.min(0.25) && *it != 0.0)
                .collect();
            needed
                .iter_mut()
                .zip(&matter)
                .for_each(|(rows, matters)| *rows += usize::from(*matters));
            results.extend((matter.iter().filter(|it| **it).count() > 1).then_some(values[0]));
        }
        // Operands that were rounded themselves leave the last place in doubt.
        // Counts are exact, so among whole numbers it takes many such cases to show that.
        let is_rough = 2 * roundings > exceptions
            && roundings > if places > 0 { 2 } else { 2 + support / 100 };
        let (places, exceptions) = if is_rough {
            (places.checked_sub(1)?, exceptions - roundings)
        } else {
            (places, exceptions)
        };
        let share = exceptions as f64 / support as f64;
        let is_law = support >= self.thresholds.min_support
            && share <= self.thresholds.tolerance
            // A factor's rounding has no bound in the result, so what is left may be rounding too.
            && (!is_rough || form == Form::Sum || exceptions == 0)
            && results.len() >= FEWEST_RESULTS
            && needed.iter().all(|&rows| rows > 2 * exceptions);
        let properties =
            [target].into_iter().chain(operands.iter().copied()).map(PropertyIndex::id).collect();
        let measures =
            Measures { support, exceptions, exceptions_are_pairs: false, score: Some(1.0 - share) };
        is_law.then_some(Law { form, properties, places, measures })
    }
}
