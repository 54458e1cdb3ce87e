//! The window's terms, each held and parsed once, however many events repeat it.

use crate::event::Millis;
use crate::expression::Cell;
use rdfq_core::Term;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Stands for a term until that is forgotten.
pub(crate) type Id = usize;

#[derive(Default)]
pub(crate) struct Dictionary {
    /// With the latest time of an event that had the term.
    ids: FxHashMap<Term, (Id, Millis)>,
    cells: Vec<Option<Arc<Cell>>>,
    free: Vec<Id>,
}

impl Dictionary {
    pub fn see(&mut self, term: &Term, time: Millis) -> Id {
        if let Some((id, seen)) = self.ids.get_mut(term) {
            *seen = time.max(*seen);
            return *id;
        }
        let id = self.free.pop().unwrap_or(self.cells.len());
        self.cells.resize(self.cells.len().max(id + 1), None);
        self.cells[id] = Some(Arc::new(term.clone().into()));
        self.ids.insert(term.clone(), (id, time));
        id
    }

    pub fn cell(&self, id: Id) -> Option<Arc<Cell>> {
        self.cells[id].clone()
    }

    /// Forgets the terms that no event has had after `time`.
    pub fn forget_until(&mut self, time: Millis) {
        for (_, (id, _)) in self.ids.extract_if(|_, &mut (_, seen)| seen <= time) {
            self.cells[id] = None;
            self.free.push(id);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_just_the_terms_that_were_seen_lately() {
        let (mut random, mut dictionary) = (fastrand::Rng::with_seed(1), Dictionary::default());
        let mut seen = Vec::new();
        for time in 0..2000 {
            let term = Term::string(&random.u8(..).to_string());
            seen.push((dictionary.see(&term, time), term));
            dictionary.forget_until(time - 20);
            for (id, term) in seen.iter().rev().take(20) {
                assert_eq!(&dictionary.cell(*id).unwrap().term, term);
            }
        }
        assert_eq!(dictionary.cells.len(), 21);
    }
}
