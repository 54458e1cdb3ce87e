//! Misspelt values in cells that have several.
//!
//! The factor graph asks what a whole cell should hold. One keyword among five needs less: whether
//! a slip of a common value explains it better than its being a new one.

use crate::aside::Aside;
use crate::assessment::Assessment;
use crate::data::{Cell, Data, Property};
use crate::spelling::{COMMON, Slip, Speller};
use rayon::prelude::*;
use rdfq_core::internal::{Names, TermId, thousands};

/// The share of a property's values that are thought to be misspelt.
const SLIP_RATE: f64 = 0.002;

pub fn find(data: &Data, names: &Names) -> Vec<Aside> {
    let properties: Vec<_> =
        data.properties().filter(|&it| data.column(it).many_valued > 0.0).collect();
    let of_property = |&property: &Property| {
        let Some(speller) = Speller::new(data, property) else { return Vec::new() };
        let mut repairs = Vec::new();
        for &(written, _) in data.column(property).counts.iter().filter(|it| it.1 == 1) {
            let cell = Cell { property, entity: data.index(property).by_object().get(written)[0] };
            if data.values(cell).len() > 1 {
                repairs.extend(respelt(data, names, &speller, cell, written));
            }
        }
        repairs
    };
    properties.par_iter().flat_map_iter(of_property).collect()
}

fn respelt(
    data: &Data,
    names: &Names,
    speller: &Speller,
    cell: Cell,
    written: TermId,
) -> Option<Aside> {
    let (column, near) = (data.column(cell.property), speller.near(written));
    let chance = |(meant, slip): &(TermId, Slip)| {
        SLIP_RATE * column.frequency(*meant, &[]) * slip.chance(Slip::chance_of_text)
    };
    // Two spellings side by side were both meant, as a thing's other names are.
    let may_be_meant =
        |it: &&(TermId, Slip)| column.count(it.0) >= COMMON && !data.values(cell).contains(&it.0);
    let best = near.iter().filter(may_be_meant).max_by(|a, b| chance(a).total_cmp(&chance(b)))?;
    let estimate = chance(best)
        / (near.iter().map(chance).sum::<f64>() + speller.chance_as_new(written, &near));
    let assessment =
        Assessment::of_slip_alone(data, cell.property, [best.0, written], &best.1, estimate);
    let [new, old] = [best.0, written].map(|it| data.term(it));
    let uses = thousands(column.count(best.0) as usize);
    (estimate >= 0.5).then(|| Aside {
        cell,
        old: Some(written),
        kind: "outlier",
        claim: format!(
            "A value of {} looks misspelt",
            names.property(&data.property_term(cell.property))
        ),
        reason: format!(
            "{} is a near spelling of {}, which occurs {uses} times",
            names.label(&old),
            names.label(&new)
        ),
        new: Some((new, 1.0)),
        assessment,
    })
}
