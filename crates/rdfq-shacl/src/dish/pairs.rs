//! Conditions between two properties of one entity.
//!
//! A condition that would hold as well between the values of different entities says only that the
//! two properties have different ranges. So each is held against a pairing of strangers. Two dates
//! of one entity need no such test: they are always comparable.

use super::columns::{Cell, Column};
use super::kinds::Family;
use super::miner::{Found, Mined, Miner};
use super::targets::Entities;
use crate::model::{Constraint, Order};
use crate::plan::sorted;
use rdfq_check::internal::crosses_smoothly;
use rdfq_core::internal::{TermId, Value, xsd};

/// Strangers must break a condition at least this many times, and at least this share of the time.
const LEAST_BY_CHANCE: (usize, f64) = (8, 0.1);
/// They must also break it this many times as often as the entities themselves.
const LEAST_CONTRAST: usize = 5;
/// With fewer entities, that none has a tie may be luck.
const LEAST_FOR_STRICT: usize = 200;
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
            return Ok(found);
        }
        self.control.check()?;
        for right in others.iter().filter(|right| right.property != left.property) {
            let has_order = left.scale.is_some() && left.scale == right.scale;
            let share_values = || left.sample.iter().any(|v| right.sample.binary_search(v).is_ok());
            if !has_order && !share_values() {
                continue;
            }
            let with = |cells| Column { route: left.column.route.clone(), cells };
            let both = with(shared(left.column, right.column));
            if both.cells.len() < miner.min_support {
                continue;
            }
            let other = self.data.graph.term(right.property).to_term();
            let is_first = left.property < right.property;
            let equals = Constraint::Equals(other.clone());
            if miner.unlike_strangers(&both, equals.clone())?.is_some() {
                let lacking = right.column.cells.iter().map(|cell| cell.0);
                let lacking = lacking.filter(|node| target.nodes.binary_search(node).is_ok());
                let either = sorted(lacking.chain(left.column.cells.iter().map(|c| c.0)).collect());
                let equal = miner.descriptive().evaluate(&left.column.padded(&either), equals)?;
                found.extend(equal.filter(|_| is_first));
            } else if has_order {
                found.extend(miner.order(&both, right)?);
            } else if is_first {
                found.extend(miner.unlike_strangers(&both, Constraint::Disjoint(other))?);
            }
        }
        Ok(found)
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

/// The cells of `left` whose entities are in `right`, found from the shorter of the two.
fn shared<'a>(left: &Column<'a>, right: &Column<'_>) -> Vec<Cell<'a>> {
    let find = |column: &Column<'_>, node| column.cells.binary_search_by_key(&node, |c| c.0).ok();
    if left.cells.len() <= right.cells.len() {
        left.cells.iter().copied().filter(|cell| find(right, cell.0).is_some()).collect()
    } else {
        right.cells.iter().filter_map(|cell| Some(left.cells[find(left, cell.0)?])).collect()
    }
}
