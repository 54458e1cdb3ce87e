//! What is known of the entities of findings, as far as a budget goes.

use super::terms::Terms;
use rdfq_core::internal::Names;
use rdfq_core::{Term, TermKind, Triple};
use serde::Serialize;
use std::collections::BTreeMap;

const BUDGET: usize = 8 << 20;
const MOST_VALUES: usize = 10;
const MOST_CHARACTERS: usize = 400;

/// By the number of an entity, each property with its first values and how many more it has.
#[derive(Default, Serialize)]
#[serde(transparent)]
pub(super) struct Entities {
    facts: BTreeMap<usize, Vec<(usize, Vec<String>, usize)>>,
    #[serde(skip)]
    spent: usize,
}

impl Entities {
    pub fn has_room(&self) -> bool {
        self.spent < BUDGET
    }

    pub fn describe(&mut self, entity: &Term, names: &Names, terms: &mut Terms) {
        let (store, number) = (names.graph().store(), terms.number(entity));
        let Some(id) = store.id(entity).filter(|_| !self.facts.contains_key(&number)) else {
            return;
        };
        let own =
            Vec::from_iter(store.properties_of(id).iter().map(|&it| store.term(it).to_term()));
        let mut tables = store.provenance().tables.iter().filter(|_| entity.row().is_some());
        let table = tables.find(|it| it.columns.iter().any(|it| own.first() == Some(&it.property)));
        let properties = table
            .map_or(own.clone(), |it| it.columns.iter().map(|it| it.property.clone()).collect());
        let shown = |property: &Term, value: Term| {
            let fact = Triple::new(entity.clone(), property.clone(), value);
            let text = store.provenance().cell_text(&fact).unwrap_or(fact.object().text());
            let end = text.char_indices().nth(MOST_CHARACTERS).map_or(text.len(), |it| it.0);
            let tag = fact.object().language().map_or(String::new(), |it| format!(" @{it}"));
            match fact.object().kind() {
                TermKind::Literal => {
                    [&text[..end], if end < text.len() { "…" } else { "" }, &tag].concat()
                }
                _ => names.label(fact.object()),
            }
        };
        let cells = properties.iter().map(|property| {
            let values = store.id(property).map_or(&[][..], |it| store.objects(id, it));
            let first = values
                .iter()
                .take(MOST_VALUES)
                .map(|&it| shown(property, store.term(it).to_term()));
            (
                terms.number(property),
                Vec::from_iter(first),
                values.len().saturating_sub(MOST_VALUES),
            )
        });
        let cells = Vec::from_iter(cells);
        self.spent += cells
            .iter()
            .map(|it| 12 + it.1.iter().map(|it| it.len() + 3).sum::<usize>())
            .sum::<usize>();
        self.facts.insert(number, cells);
    }
}
