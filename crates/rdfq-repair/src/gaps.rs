//! Which entities should have a value that the caller asks to have filled?

use crate::data::{Cell, Data, Property};
use rdfq_core::Term;
use rdfq_core::internal::{TermId, rdf};
use rustc_hash::FxHashMap;

/// A property or class whose members have a value less often than this marks another kind of thing.
const RARELY: f64 = 0.05;

/// The subjects with no value that resemble those with one: a person gets a nationality, and a
/// country does not. The class decides where there is one, and otherwise the other properties.
pub fn entities_lacking(data: &Data, property: Property) -> Vec<TermId> {
    let lacks = |entity| data.values(Cell { property, entity }).is_empty();
    let is_usual_among = |entities: &[TermId]| {
        let having = entities.iter().filter(|&&entity| !lacks(entity)).count();
        having as f64 >= RARELY * entities.len() as f64
    };
    let goes_with: Vec<_> =
        data.properties().map(|it| is_usual_among(data.index(it).by_subject().keys())).collect();
    let typing = data.property(&Term::iri(rdf::TYPE)).filter(|&typing| typing != property);
    let classes = typing.iter().flat_map(|&typing| data.index(typing).by_object().groups());
    let classes: FxHashMap<_, _> =
        classes.map(|(class, members)| (class, is_usual_among(members))).collect();
    let resembles =
        |entity| match typing.map_or(&[][..], |property| data.values(Cell { property, entity })) {
            [] => {
                let steps = data.steps(entity).filter(|(step, _)| step.is_forward());
                let votes = steps
                    .map(|(step, _)| if goes_with[step.property().0 as usize] { 1 } else { -1 });
                votes.sum::<i64>() > 0
            }
            own => own.iter().any(|class| classes[class]),
        };
    data.store().all_subjects().filter(|&entity| lacks(entity) && resembles(entity)).collect()
}
