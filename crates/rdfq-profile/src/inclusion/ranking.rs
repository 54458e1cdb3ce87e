//! How much an inclusion looks like a foreign key.

use super::attribute::{Attribute, Owner};
use super::{Inclusion, Side};
use rdfq_core::internal::list;

const LEAST_FOREIGN_KEY_SCORE: f64 = 0.4;

/// A side, with how many values or tuples it has.
pub(super) struct Counted<'a> {
    pub attributes: Vec<&'a Attribute>,
    pub uses: usize,
    pub distinct: usize,
}

pub(super) fn inclusion(from: &Counted<'_>, to: &Counted<'_>) -> Inclusion {
    let coverage = from.distinct as f64 / to.distinct as f64;
    let is_numeric = from.attributes.iter().all(|attribute| attribute.is_numeric);
    // One counter lies within any longer one, and both are often called `id`.
    let is_counter = is_numeric && from.is_unique();
    let by_values = match from.distinct {
        _ if is_counter => 0.0,
        1 => 0.3 * coverage,
        _ if is_numeric => coverage,
        _ => 0.7 + 0.3 * coverage,
    };
    let pairs = from.attributes.iter().zip(&to.attributes);
    let by_names = pairs.map(|(from, to)| likeness(from, to, is_counter)).sum::<f64>()
        / from.attributes.len() as f64;
    let evidence = 0.6 * by_values.max(by_names) + 0.4 * by_values.min(by_names);
    // Two keys of one table with the same values are copies, and neither refers to the other.
    let is_copy = from.attributes[0].owner == to.attributes[0].owner
        && from.is_unique()
        && from.distinct == to.distinct;
    let score = if to.is_unique() && !is_copy { evidence } else { 0.39 * evidence };
    Inclusion {
        text: format!("{} lies within {}", from.name(), to.name()),
        from: from.side(),
        to: to.side(),
        coverage,
        score,
        is_foreign_key: score >= LEAST_FOREIGN_KEY_SCORE,
        exceptions: Vec::new(),
        has_literals: from.attributes.iter().any(|attribute| attribute.has_literals),
    }
}

pub(super) fn likeness(from: &Attribute, to: &Attribute, must_name_table: bool) -> f64 {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let like = |other: &str| strsim::sorensen_dice(&letters(&from.name), &letters(other));
    let as_column = if must_name_table { 0.0 } else { like(&to.name) };
    match &to.owner {
        Owner::Table(table) => as_column.max(like(table)).max(like(&format!("{table}{}", to.name))),
        _ => as_column,
    }
}

impl Counted<'_> {
    fn is_unique(&self) -> bool {
        self.uses == self.distinct
    }

    fn name(&self) -> String {
        let names = || self.attributes.iter().map(|each| each.name.as_str());
        let name = match &self.attributes[0].owner {
            Owner::Table(table) if self.attributes.len() == 1 => {
                format!("{table}.{}", list(names(), ""))
            }
            Owner::Table(table) => format!("{table}.({})", names().collect::<Vec<_>>().join(", ")),
            Owner::Graph => list(names(), ""),
            Owner::Class => format!("the class {}", list(names(), "")),
        };
        name.replace(char::is_control, " ")
    }

    fn side(&self) -> Side {
        let terms = self.attributes.iter().map(|each| each.term.clone()).collect();
        Side { owner: self.attributes[0].owner.clone(), terms }
    }
}
