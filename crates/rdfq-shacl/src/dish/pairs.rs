//! Conditions between two properties of one entity.
//!
//! A condition that would hold as well between the values of different entities says only that the
//! two properties have different ranges. So each is held against a pairing of strangers. Two dates
//! of one entity need no such test: they are always comparable.

use super::columns::{Cell, Column, properties_of};
use super::kinds::Family;
use super::miner::{Found, Mined, Miner};
use super::targets::Entities;
use crate::model::{Constraint, Order};
use crate::plan::sorted;
use crate::shortcuts::gallop;
use rdfq_check::internal::crosses_smoothly;
use rdfq_core::internal::{TermId, Value, xsd};
use std::sync::atomic::Ordering;

/// Strangers must break a condition at least this many times, and at least this share of the time.
const LEAST_BY_CHANCE: (usize, f64) = (8, 0.1);
/// They must also break it this many times as often as the entities themselves.
const LEAST_CONTRAST: usize = 5;
/// With fewer entities, that none has a tie may be luck.
const LEAST_FOR_STRICT: usize = 200;
const FEW_PROPERTIES: usize = 32;
/// A property is compared with so many others at most: those nearest to it in the order of IRIs.
const MOST_PARTNERS: usize = 550;
/// Properties that occur together share so many constraints, and each may have at least so many.
const MOST_FOUND: (usize, usize) = (6000, 8);
pub(super) const TOO_WIDE: &str = "there are too many pairs of properties, or too many constraints \
    between them, so each property was compared only with some others";
const G_YEAR_MONTH: &str = "http://www.w3.org/2001/XMLSchema#gYearMonth";

/// A property's column, with what decides which others it is compared with.
pub(super) struct Operand<'a> {
    pub property: TermId,
    pub column: &'a Column<'a>,
    /// For values that have an order.
    scale: Option<(Family, &'a str)>,
    sample: Vec<TermId>,
}

impl<'a> Miner<'a> {
    pub fn operand<'c>(&self, column: &'c Column<'c>) -> Operand<'c>
    where
        'a: 'c,
    {
        let scale = |id| {
            let family = self.family(id).filter(|&family| family != Family::Text)?;
            Some((family, self.data.graph.term(id).datatype()?))
        };
        let property = column.property().expect("an operand has a step");
        let (scale, sample) = (column.common(scale).pop(), sorted(column.sample().collect()));
        // A series of values has no place in an order, and comparing two is quadratic.
        let is_series = column.sampled_cells().filter(|cell| cell.1.len() > 2).nth(3).is_some();
        Operand { property, column, scale: scale.filter(|_| !is_series), sample }
    }

    pub fn pairs(
        &self,
        target: &Entities,
        left: &Operand<'_>,
        others: &[Operand<'_>],
    ) -> Mined<Vec<Found>> {
        let (miner, mut found) = (self.solid(), Vec::new());
        if left.column.cells.len() < miner.min_support {
            return Ok(Vec::new());
        }
        let partners = miner.partners(left, others);
        let most = (MOST_FOUND.0 / partners.len().max(1)).max(MOST_FOUND.1);
        for (tried, right) in partners.into_iter().enumerate() {
            if tried >= MOST_PARTNERS || found.len() > most {
                self.is_capped.store(true, Ordering::Relaxed);
                break;
            }
            let has_order = left.scale.is_some() && left.scale == right.scale;
            if !has_order && !meet(&left.sample, &right.sample)
                || !miner.may_be_related(left, right, has_order)
            {
                continue;
            }
            self.control.check()?;
            let with = |cells| Column { route: left.column.route.clone(), cells };
            let both = with(side_by_side(left.column, right.column).map(|it| it[0]).collect());
            if both.cells.len() < miner.min_support {
                continue;
            }
            let other = self.data.graph.term(right.property).to_term();
            let is_first = left.property < right.property;
            let of_right = |found| (right.property, found);
            let equals = Constraint::Equals(other.clone());
            if miner.unlike_strangers(&both, equals.clone())?.is_some() {
                let lacking = right.column.cells.iter().map(|cell| cell.0);
                let lacking = lacking.filter(|node| target.nodes.binary_search(node).is_ok());
                let either = sorted(lacking.chain(left.column.cells.iter().map(|c| c.0)).collect());
                let equal = miner.descriptive().evaluate(&left.column.padded(&either), equals)?;
                found.extend(equal.filter(|_| is_first).map(of_right));
            } else if has_order {
                found.extend(miner.order(&both, right)?.map(of_right));
            } else if is_first {
                found.extend(
                    miner.unlike_strangers(&both, Constraint::Disjoint(other))?.map(of_right),
                );
            }
        }
        found.sort_by_key(|it| it.0);
        Ok(found.into_iter().map(|it| it.1).collect())
    }

    /// The others that enough entities may have with `left`, nearest first.
    fn partners<'o>(&self, left: &Operand<'_>, others: &'o [Operand<'o>]) -> Vec<&'o Operand<'o>> {
        let mut partners = Vec::from_iter(others.iter().filter(|it| it.property != left.property));
        // Counting costs more than it saves where the properties are few, or nearly all have them.
        if others.len() > FEW_PROPERTIES && 2 * left.column.cells.len() < self.targets.subject_count
        {
            let beside =
                properties_of(self.data, &Vec::from_iter(left.column.cells.iter().map(|it| it.0)));
            partners.retain(|other| {
                let at = beside.binary_search_by_key(&other.property, |it| it.0);
                at.is_ok_and(|at| beside[at].1 >= self.min_support)
            });
        }
        partners.sort_by_key(|it| it.property.0.abs_diff(left.property.0));
        partners
    }

    /// Reads only as far as it takes to see too many exceptions to each condition that would be tried.
    fn may_be_related(&self, left: &Operand<'_>, right: &Operand<'_>, has_order: bool) -> bool {
        let allowed = self.allowed(left.column.cells.len().min(right.column.cells.len()));
        let size = |id| self.data.graph.value(id).magnitude();
        let (mut unequal, mut against) =
            (0, if has_order || left.property < right.property { 0 } else { allowed + 1 });
        !side_by_side(left.column, right.column).any(|[(_, own), (_, other)]| {
            unequal += usize::from(own != other);
            against += usize::from(match has_order {
                true => size(own[0]).zip(size(other[0])).is_some_and(|(own, other)| own > other),
                false => meet(own, other),
            });
            unequal.min(against) > allowed
        })
    }

    fn order(&self, column: &Column<'_>, right: &Operand<'_>) -> Mined {
        let graph = &self.data.graph;
        let before = |order| Constraint::Before(order, graph.term(right.property).to_term());
        let found = match right.scale {
            Some((Family::Date, _)) => self.evaluate(column, before(Order::AtMost))?,
            _ => self.unlike_strangers(column, before(Order::AtMost))?,
        };
        // Other validators order no years or months, so such an order is stated only to report its
        // exceptions. Shapes that their source conforms to then pass everywhere.
        let is_portable = !matches!(right.scale, Some((_, xsd::G_YEAR | G_YEAR_MONTH)));
        let Some(found) = found.filter(|found| is_portable || found.exceptions > 0) else {
            return Ok(None);
        };
        let difference = |&(entity, values): &Cell<'_>| {
            let high = graph.value(*graph.objects(entity, right.property).first()?).magnitude()?;
            Some(high - graph.value(*values.last()?).magnitude()?)
        };
        let differences = || Vec::from_iter(column.cells.iter().filter_map(difference));
        if found.exceptions > 0
            && crosses_smoothly(&differences(), matches!(right.scale, Some((Family::Date, _))))
        {
            return Ok(None);
        }
        // SHACL fails two dates that it cannot compare, such as a day and a year. They are no error.
        let is_unordered = |a, b| match (graph.value(a), graph.value(b)) {
            (Value::Time(x), Value::Time(y)) => {
                graph.term(a).datatype() != graph.term(b).datatype() || x.compare_spans(y).is_none()
            }
            _ => false,
        };
        let has_unordered = |&(entity, values): &Cell<'_>| {
            let others = graph.objects(entity, right.property);
            values.iter().any(|&a| others.iter().any(|&b| is_unordered(a, b)))
        };
        if found.exceptions > 0 && column.cells.iter().any(has_unordered) {
            return Ok(None);
        }
        let exact = Self { min_support: LEAST_FOR_STRICT.max(self.min_support), ..*self };
        let strict = exact.evaluate(column, before(Order::Below))?;
        Ok(strict.filter(|strict| strict.exceptions == found.exceptions).or(Some(found)))
    }

    fn unlike_strangers(&self, column: &Column<'_>, condition: Constraint) -> Mined {
        let Some(found) = self.evaluate(column, condition.clone())? else { return Ok(None) };
        // Neighbours in the order of ids are often alike, so each stranger is far off.
        let (cells, size) = (&column.cells, column.cells.len());
        let strangers: Vec<_> =
            (0..size).map(|at| (cells[(at + size / 2) % size].0, cells[at].1)).collect();
        let least = LEAST_BY_CHANCE.0.max(LEAST_CONTRAST * found.exceptions);
        let least = least.max((LEAST_BY_CHANCE.1 * size as f64) as usize);
        Ok((self.exceptions(&[condition], &strangers, least)?.len() >= least).then_some(found))
    }
}

/// The cells of each entity that both have.
fn side_by_side<'a>(left: &Column<'a>, right: &Column<'a>) -> impl Iterator<Item = [Cell<'a>; 2]> {
    let (mut own, mut other) = (&left.cells[..], &right.cells[..]);
    std::iter::from_fn(move || {
        loop {
            let pair = [*own.first()?, *other.first()?];
            if pair[0].0 == pair[1].0 {
                (own, other) = (&own[1..], &other[1..]);
                return Some(pair);
            }
            own = &own[gallop(own, |it| it.0 < pair[1].0)..];
            other = &other[gallop(other, |it| it.0 < pair[0].0)..];
        }
    })
}

/// Whether two lists in order have a value in common.
fn meet(mut one: &[TermId], mut other: &[TermId]) -> bool {
    while let (Some(&first), Some(&second)) = (one.first(), other.first()) {
        if first == second {
            return true;
        }
        one = &one[gallop(one, |it| it < second)..];
        other = &other[gallop(other, |it| it < first)..];
    }
    false
}
