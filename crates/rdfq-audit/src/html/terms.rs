//! Each term travels once, and is known by its number.

use rdfq_core::internal::Names;
use rdfq_core::{Term, TermKind};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Terms {
    pub list: Vec<Term>,
    numbers: FxHashMap<Term, usize>,
}

impl Terms {
    pub fn number(&mut self, term: &Term) -> usize {
        *self.numbers.entry(term.clone()).or_insert_with(|| {
            self.list.push(term.clone());
            self.list.len() - 1
        })
    }

    /// A literal has none, as the page shows it whole.
    pub fn labels(&self, names: &Names) -> Vec<String> {
        let store = names.graph().store();
        let label = |term: &Term| match term.kind() {
            TermKind::Literal => String::new(),
            _ if store.id(term).is_some_and(|it| store.property(it).is_some()) => {
                names.property(term)
            }
            _ => term.column().unwrap_or_else(|| names.label(term)),
        };
        self.list.iter().map(label).collect()
    }
}
