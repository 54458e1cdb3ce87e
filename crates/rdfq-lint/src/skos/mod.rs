//! The [integrity conditions of SKOS](https://www.w3.org/TR/skos-reference/) that are no OWL axioms,
//! and the faults of a thesaurus that its editors act on.

mod ancestry;
mod labels;
mod relations;
mod thesaurus;

use crate::data::Data;
use crate::fault::Fault;
use thesaurus::Thesaurus;

pub(crate) fn faults(data: &Data<'_>) -> Vec<Fault> {
    let thesaurus = &Thesaurus::new(data);
    let (labels, relations) =
        rayon::join(|| labels::faults(thesaurus), || relations::faults(thesaurus));
    [labels, relations].concat()
}
