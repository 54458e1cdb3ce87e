//! The parts of entities' names, as links that entities can share. A name hints at an origin, a
//! gender or a kind, and is often all that a sparse entity has.

use crate::data::{Data, Link, Step};
use rdfq_core::internal::{TermId, local_name};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct NameParts {
    /// Sorted. A link's end is a position in `holders`, and no term.
    links: Vec<(TermId, Link)>,
    holders: Vec<Vec<TermId>>,
}

impl NameParts {
    /// Names are read from the IRIs of subjects: the first word, the last, and the last one's ending.
    pub fn new(data: &Data) -> Self {
        let (mut parts, mut numbers) = (Self::default(), FxHashMap::default());
        for entity in data.store().all_subjects() {
            let name = data.store().term(entity).as_iri().map_or("", local_name);
            let mut words = name.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 1);
            let Some(first) = words.next() else { continue };
            let last = words.next_back().unwrap_or(first);
            let ending =
                |length| &last[last.char_indices().nth_back(length).map_or(0, |(at, _)| at)..];
            for (step, text) in
                Step::NAME_PARTS.into_iter().zip([first, last, ending(1), ending(2)])
            {
                let number = *numbers.entry((step, text)).or_insert_with(|| {
                    parts.holders.push(Vec::new());
                    parts.holders.len() - 1
                });
                parts.holders[number].push(entity);
                parts.links.push((entity, Link { step, end: TermId(number as u32) }));
            }
        }
        parts
    }

    pub fn of(&self, entity: TermId) -> impl Iterator<Item = Link> {
        let links = &self.links[self.links.partition_point(|&(other, _)| other < entity)..];
        links.iter().take_while(move |&&(other, _)| other == entity).map(|&(_, link)| link)
    }

    pub fn holders(&self, part: Link) -> &[TermId] {
        &self.holders[part.end.index()]
    }
}
