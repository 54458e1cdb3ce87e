//! Values that were copied down a property whose values are otherwise all different.
//!
//! Where values repeat by nature, those that occur twice are many, and those that occur more are
//! fewer. Copies give a long tail with no such shoulder.

use super::Stray;
use crate::assessment::Assessment;
use crate::data::{Data, Property};
use rdfq_check::Role;
use rdfq_core::internal::{Names, TermId, percent, thousands};

const FEWEST_SINGLES: usize = 50;

pub fn strays(data: &Data, names: &Names, property: Property) -> Vec<Stray> {
    let (column, role) = (data.column(property), data.role(property));
    let occurring = |times: std::ops::RangeInclusive<u32>| {
        column.counts.iter().filter(|it| times.contains(&it.1)).count()
    };
    let [once, twice, often] = [1..=1, 2..=2, 4..=u32::MAX].map(occurring);
    let share = once as f64 / column.counts.len() as f64;
    let is_copied = once >= FEWEST_SINGLES
        && share >= 0.8
        && column.novelty >= 0.4
        && often >= 3
        && 2 * often >= twice;
    if !is_copied || matches!(role, Role::Prose | Role::Link | Role::Measure) {
        return Vec::new();
    }
    let stray = |&(value, count): &(TermId, u32)| Stray {
        value,
        meant: None,
        claim: "repeats, where the others are unique",
        reason: format!(
            "{} occurs {} times, while {} of the values occur once",
            names.label(&data.term(value)),
            thousands(count as usize),
            percent(share)
        ),
        assessment: Assessment::new("copy", 0.4)
            .with("repeats", f64::from(count).ln())
            .with("gap", (once as f64 / (twice + 1) as f64).ln())
            .with("many", (often as f64).ln())
            .with("quantity", role.is_quantity()),
    };
    column.counts.iter().filter(|it| it.1 >= 3).map(stray).collect()
}
