//! What the words of an entity's name say of its values.

mod copies;
mod products;
mod siblings;

use crate::column::Column;
use crate::data::Data;
use rayon::prelude::*;
use rdfq_check::{Evidence, Node, Role, TermKind};
use rdfq_core::internal::{local_name, table};
use rustc_hash::FxHashMap;

const FEWEST_NAMED: usize = 20;
const MOST_WORDS: usize = 12;

/// Of `KiloGM-PER-M3`, `unit_price` or `Center of mass`.
pub(crate) fn words_of(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric()).flat_map(humps)
}

/// Splits where a capital follows a small letter.
fn humps(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut pairs = rest.chars().zip(rest.char_indices().skip(1));
        let end = pairs.find(|(one, (_, next))| one.is_lowercase() && next.is_uppercase());
        let (word, after) = rest.split_at(end.map_or(rest.len(), |it| it.1.0));
        rest = after;
        Some(word).filter(|it| !it.is_empty())
    })
}

/// The names of the entities that have one made of words.
struct Names<'a>(FxHashMap<Node, &'a str>);

impl<'a> Names<'a> {
    fn new(data: &Data<'a>) -> Self {
        let context = data.context;
        let is_name = |it: &&Column<'_>| {
            it.role == Role::Name && !it.is_grouping() && it.is_named(&["name", "label", "title"])
        };
        let name_of = |entity: Node| {
            let iri = context.text(entity);
            let own = local_name(iri);
            let letters = own.chars().filter(|it| it.is_alphabetic()).count();
            let is_opaque = own.chars().filter(char::is_ascii_digit).count() > 2 || letters == 0;
            let name = match context.kind(entity) {
                TermKind::Iri if !is_opaque && table::row_of(iri).is_none() => own,
                _ => context
                    .text(data.columns_of(entity).filter(is_name).find_map(|it| it.of(entity))?),
            };
            words_of(name).nth(MOST_WORDS).is_none().then_some((entity, name))
        };
        let entities: Vec<_> = context.graph().store().all_subjects().collect();
        Self(entities.into_par_iter().with_min_len(1024).filter_map(name_of).collect())
    }

    fn of(&self, entity: Node) -> Option<&'a str> {
        self.0.get(&entity).copied()
    }
}

pub(crate) fn doubts(data: &Data<'_>) -> Vec<Evidence> {
    let columns: Vec<_> = data.columns.iter().filter(|it| it.len() >= FEWEST_NAMED).collect();
    if columns.is_empty() {
        return Vec::new();
    }
    let names = Names::new(data);
    let variants = siblings::Variants::new(&names);
    let doubts = |column: &&Column<'_>| match column.role {
        Role::Measure | Role::Count => products::doubts(&names, column),
        Role::Link | Role::Category => siblings::doubts(&names, &variants, column),
        Role::Name | Role::Prose | Role::Identifier | Role::Code => copies::doubts(&names, column),
        _ => Vec::new(),
    };
    columns.par_iter().flat_map_iter(doubts).collect()
}
