//! Bounds on numbers, dates and lengths.
//!
//! The largest value seen is no bound: the next entity may pass it. A bound is set from quantiles,
//! which outliers cannot stretch, well clear of the bulk, and only where the values visibly end.

use super::columns::Column;
use super::kinds::Family;
use super::miner::{Found, Mined, Miner};
use crate::model::{Constraint, Order};
use rdfq_core::Term;
use rdfq_core::internal::{Value, xsd};

/// Fewer values say too little about their tails.
const LEAST_VALUES: usize = 100;
/// From the 90th percentile to the 98th, against the median to the 90th. It is 0.2 for a uniform
/// distribution, 0.6 for a normal one and 1 for an exponential one.
const HEAVIEST_TAIL: f64 = 0.8;

fn quantile(ascending: &[f64], share: f64) -> f64 {
    ascending[((ascending.len() - 1) as f64 * share) as usize]
}

/// A number that only outliers are above, if the values end.
fn fence(ascending: &[f64]) -> Option<f64> {
    let [low, median, high, edge] = [0.02, 0.5, 0.9, 0.98].map(|it| quantile(ascending, it));
    if edge == low || edge - high > HEAVIEST_TAIL * (high - median) {
        return None;
    }
    let margin = (5.0 * (edge - high)).max((edge - low) / 4.0);
    let above = |limit| ascending.len() - ascending.partition_point(|&value| value <= limit);
    let (outliers, near) = (above(edge + margin), above(edge + margin / 2.0));
    (4 * (near - outliers) <= outliers).then_some(edge + margin)
}

/// Rounds up to a multiple of a power of ten that is small beside `scale`.
fn round_up(number: f64, scale: f64) -> f64 {
    let exponent = (scale / 3.0).log10().floor() as i32;
    let power = 10f64.powi(exponent.abs());
    if exponent < 0 { (number * power).ceil() / power } else { (number / power).ceil() * power }
}

fn upper_bound(ascending: &[f64]) -> Option<f64> {
    let width = quantile(ascending, 0.98) - quantile(ascending, 0.02);
    fence(ascending).map(|fence| round_up(fence, width))
}

fn lower_bound(ascending: &[f64]) -> Option<f64> {
    let mirrored: Vec<_> = ascending.iter().rev().map(|value| -value).collect();
    upper_bound(&mirrored).map(|bound| 0.0 - bound)
}

fn bounds_of_numbers(ascending: &[f64]) -> [Option<f64>; 2] {
    let low = quantile(ascending, 0.02);
    let (negative, from_zero) = ascending.split_at(ascending.partition_point(|&value| value < 0.0));
    // Values that run on through zero, as elevations and years do, may well be negative.
    let width = quantile(ascending, 0.98) - low;
    let crosses_zero = negative.last().zip(from_zero.first()).is_some_and(|(below, above)| {
        above - below < width / 100.0 && *above < width / 2000.0 || 20.0 * above < low
    });
    let lower = match lower_bound(ascending) {
        Some(bound) if low < 0.0 || bound > 0.0 => Some(bound),
        _ => (low >= 0.0 && !crosses_zero).then_some(0.0),
    };
    // Amounts spread by factors, not by differences.
    let by_factors = || {
        let logarithms: Vec<_> = ascending.iter().filter(|&&v| v > 0.0).map(|v| v.ln()).collect();
        let fence = fence(&logarithms)?.exp();
        // A bound that is too far off says nothing.
        (fence < 100.0 * quantile(ascending, 0.98)).then(|| round_up(fence, 3.0 * fence))
    };
    let is_counter = ascending.windows(2).all(|pair| pair[1] - pair[0] >= 1.0)
        && width < 3.0 * ascending.len() as f64;
    let upper = upper_bound(ascending).or_else(|| (low > 0.0).then(by_factors)?);
    if is_counter { [lower.map(|bound| bound.min(0.0)), None] } else { [lower, upper] }
}

impl Miner<'_> {
    pub fn range(&self, column: &Column<'_>) -> Mined<Vec<Found>> {
        let graph = &self.data.graph;
        let is_large = column.cells.len() >= LEAST_VALUES;
        let family = is_large.then(|| column.common(|id| self.family(id)).pop()).flatten();
        if !matches!(family, Some(Family::Number | Family::Date)) {
            return Ok(Vec::new());
        }
        let (mut values, mut has_zone) = (Vec::new(), false);
        let datatype = column.common(|id| graph.term(id).datatype()).pop().unwrap_or_default();
        for id in column.values().filter(|&id| self.family(id) == family) {
            match graph.value(id) {
                Value::Number(number) => values.push(number.to_f64()),
                // SHACL orders no years or months, and no day against an instant.
                Value::Time(time)
                    if [xsd::DATE, xsd::DATE_TIME].contains(&datatype)
                        && graph.term(id).datatype() == Some(datatype) =>
                {
                    values.push(time.to_years());
                    has_zone = time.has_zone();
                }
                _ => return Ok(Vec::new()),
            }
        }
        values.retain(|value| value.is_finite());
        values.sort_unstable_by(f64::total_cmp);
        if values.len() < LEAST_VALUES {
            return Ok(Vec::new());
        }
        let bounds = if family == Some(Family::Number) {
            let is_whole = values.iter().all(|value| value.fract() == 0.0);
            // Long numbers with the same count of digits are codes, such as a phone's.
            let digits = [values[0], values[values.len() - 1]].map(|value| value.log10().floor());
            if is_whole && digits[0] >= 4.0 && digits[0] == digits[1] {
                return Ok(Vec::new());
            }
            let [lower, upper] = bounds_of_numbers(&values);
            let bounds = if is_whole {
                [lower.map(f64::floor), upper.map(f64::ceil)]
            } else {
                [lower, upper]
            };
            bounds.map(|bound| {
                let bound = bound.filter(|bound| bound.abs() < 1e15)?;
                let datatype = if bound.fract() == 0.0 { xsd::INTEGER } else { xsd::DECIMAL };
                Some(Term::typed(&bound.to_string(), datatype))
            })
        } else {
            let time = if datatype == xsd::DATE { "" } else { "T00:00:00" };
            let zone = if has_zone && datatype != xsd::DATE { "Z" } else { "" };
            // Time moves on, so the latest date gets some years more.
            let upper = upper_bound(&values).map(|year| year.ceil() + 5.0);
            [lower_bound(&values).map(f64::floor), upper].map(|year| {
                let year = year.filter(|year| (1.0..=9999.0).contains(year))?;
                Some(Term::typed(&format!("{year:04}-01-01{time}{zone}"), datatype))
            })
        };
        let mut found = Vec::new();
        for (order, bound) in [Order::AtLeast, Order::AtMost].into_iter().zip(bounds) {
            let condition = bound.map(|bound| Constraint::Range(order, bound));
            if let Some(condition) = condition.filter(|it| !self.inherits(&[it.parameter()])) {
                found.extend(self.evaluate(column, condition)?);
            }
        }
        Ok(found)
    }

    /// For text that is short: not empty, and at most a round number far above the usual.
    pub fn lengths(&self, column: &Column<'_>) -> Mined<Vec<Found>> {
        if column.cells.len() < LEAST_VALUES
            || column.common(|id| self.family(id)) != [Family::Text]
        {
            return Ok(Vec::new());
        }
        let length = |id| self.data.graph.term(id).text().chars().count() as u64;
        // Terms lie in memory in the order of their ids.
        let mut values: Vec<_> = column.values().collect();
        values.sort_unstable();
        let mut lengths: Vec<_> = values.into_iter().map(length).collect();
        let at = (lengths.len() - 1) * 98 / 100;
        let (_, &mut edge, tail) = lengths.select_nth_unstable(at);
        let Some(most) = [20, 50, 100, 200, 500].into_iter().find(|&most| most >= 3 * edge) else {
            return Ok(Vec::new());
        };
        if tail.iter().any(|length| (most * 2 / 3..most * 2).contains(length)) {
            return Ok(Vec::new());
        }
        let Some(longest) = self.evaluate(column, Constraint::MaxLength(most))? else {
            return Ok(Vec::new());
        };
        let shortest = self.descriptive().evaluate(column, Constraint::MinLength(1))?;
        Ok(shortest.into_iter().chain([longest]).collect())
    }
}

#[test]
fn bounds_are_round_and_outliers_do_not_stretch_them() {
    let bounds = |values: Vec<f64>| {
        let mut values = values;
        values.sort_by(f64::total_cmp);
        bounds_of_numbers(&values)
    };
    let ages = || (0..1000).map(|n| f64::from(18 + n % 73));
    assert_eq!(bounds(ages().collect()), [Some(0.0), Some(120.0)]);
    assert_eq!(bounds(ages().chain([-4.0, 999.0]).collect()), [Some(0.0), Some(120.0)]);
    assert_eq!(bounds((1..1000).map(f64::from).collect()), [Some(0.0), None]);
    let cities = (1..1000).map(|rank| 1e7 / f64::from(rank));
    assert_eq!(bounds(cities.collect())[1], None);
}
