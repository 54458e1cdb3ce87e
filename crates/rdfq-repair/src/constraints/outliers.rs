//! Numbers and dates that lie far outside the range of their property.

use super::{Breach, Constraint, Detail, Family, Fault, Suspicions};
use crate::data::{Cell, Data};
use rayon::prelude::*;
use rdfq_check::internal::discovered_odds;
use rdfq_check::{Role, Severity};
use rdfq_core::internal::Names;
use smallvec::smallvec;

/// In widths of the range from the first percentile to the last.
const FAR: f64 = 5.0;

pub fn find_extreme_values(data: &Data, names: &Names, suspicions: &mut Suspicions) {
    let properties: Vec<_> = data.properties().collect();
    let extremes = |&property| {
        let column = data.column(property);
        // Numbers that name things have no usual size.
        let has_range =
            column.range.is_some() && !matches!(data.role(property), Role::Identifier | Role::Code);
        let values = column.counts.iter().filter(|_| has_range);
        let far = values.filter(|&&(value, _)| column.extremeness(data.store(), value) > FAR);
        far.copied().collect::<Vec<_>>()
    };
    let extremes: Vec<_> = properties.par_iter().map(extremes).collect();
    for (property, values) in properties.into_iter().zip(extremes) {
        let column = data.column(property);
        let Some(range) = column.range.filter(|_| !values.is_empty()) else { continue };
        let [low, high] = range.map(|end| names.label(&data.term(end)));
        let name = names.property(&data.property_term(property));
        let record = [column.total, values.iter().map(|&(_, count)| count as usize).sum()];
        let constraint = suspicions.add(Constraint {
            kind: "outlier",
            family: Family::Extreme,
            dissent: None,
            text: format!("A value of {name} is far outside the usual range"),
            record: None,
            trust: discovered_odds(0.4, record),
            is_stated: false,
            severity: Severity::Warning,
            is_seen_by_context: false,
        });
        for (value, _) in values {
            for &entity in data.index(property).by_object().get(value) {
                let label = names.label(&data.term(value));
                let detail = Detail::Message(format!(
                    "{name} is {label}, where 98% of the values are from {low} to {high}"
                ));
                let fault = Fault::Values(smallvec![value]);
                suspicions.breaches.push(Breach::at(
                    constraint,
                    Cell { property, entity },
                    fault,
                    detail,
                ));
            }
        }
    }
}
