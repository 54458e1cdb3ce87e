//! The documents that mention a name.

use crate::Document;
use crate::tokens::name_tokens;
use rayon::prelude::*;
use rdfq_core::{BoxError, Term};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Documents that can be searched. An [`Index`] holds them in memory.
///
/// It is asked about the members of communities too: up to 2,000 of each, and once for each.
pub trait Corpus: Send + Sync {
    /// Up to `limit` documents that have the name, the same on every call.
    fn search(&self, name: &str, limit: usize) -> Result<Vec<Document>, BoxError>;

    /// The same for an entity of the graph, which has this name. A corpus that is linked can do
    /// better than the default, which searches for the name.
    fn search_entity(
        &self,
        entity: &Term,
        name: &str,
        limit: usize,
    ) -> Result<Vec<Document>, BoxError> {
        let _ = entity;
        self.search(name, limit)
    }
}

/// A [`Corpus`] in memory, which finds a name whatever its case and accents. Cheap to clone.
#[derive(Clone)]
pub struct Index(Arc<Lists>);

struct Lists {
    documents: Vec<Document>,
    /// The keys of each document's words, in order.
    words: Vec<Vec<u64>>,
    by_word: FxHashMap<u64, Vec<usize>>,
    by_entity: FxHashMap<Term, Vec<usize>>,
}

pub(super) fn word_keys(text: &str) -> Vec<u64> {
    name_tokens(text).map(|word| word.key).collect()
}

impl Index {
    /// Indexes the documents. A search gives them in this order.
    pub fn new(documents: impl IntoIterator<Item = Document>) -> Self {
        let documents: Vec<_> = documents.into_iter().collect();
        let words: Vec<_> =
            documents.par_iter().map(|document| word_keys(document.text())).collect();
        let (mut by_word, mut by_entity) = (FxHashMap::default(), FxHashMap::default());
        for (number, document) in documents.iter().enumerate() {
            let list = |list: &mut Vec<usize>| {
                list.extend((list.last() != Some(&number)).then_some(number))
            };
            words[number].iter().for_each(|&word| list(by_word.entry(word).or_default()));
            let entities = document.mentions().into_iter().flatten().filter_map(|it| it.entity());
            entities.for_each(|entity| list(by_entity.entry(entity.clone()).or_default()));
        }
        Self(Arc::new(Lists { documents, words, by_word, by_entity }))
    }

    /// The more, the fewer documents have the word.
    pub(super) fn rarity(&self, word: u64) -> f32 {
        let having = self.0.by_word.get(&word).map_or(0, Vec::len);
        ((2 + self.0.documents.len()) as f32 / (1 + having) as f32).ln()
    }

    fn with_name(&self, name: &str) -> impl Iterator<Item = &Document> {
        let name = word_keys(name);
        let lists = name.iter().map(|word| self.0.by_word.get(word).map_or(&[][..], Vec::as_slice));
        let shortest = lists.min_by_key(|list| list.len()).unwrap_or_default();
        let has_name =
            move |number: &&usize| self.0.words[**number].windows(name.len()).any(|it| it == name);
        shortest.iter().filter(has_name).map(|&number| &self.0.documents[number])
    }
}

impl Corpus for Index {
    fn search(&self, name: &str, limit: usize) -> Result<Vec<Document>, BoxError> {
        Ok(self.with_name(name).take(limit).cloned().collect())
    }

    fn search_entity(
        &self,
        entity: &Term,
        name: &str,
        limit: usize,
    ) -> Result<Vec<Document>, BoxError> {
        let linked =
            self.0.by_entity.get(entity).into_iter().flatten().map(|&it| &self.0.documents[it]);
        let unlinked = self.with_name(name).filter(|document| document.mentions().is_none());
        Ok(linked.chain(unlinked).take(limit).cloned().collect())
    }
}

impl std::fmt::Debug for Index {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Index").field("documents", &self.0.documents.len()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_finds_what_reading_every_document_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut phrase = |most| {
            (0..rng.usize(1..most)).map(|_| format!("{} ", rng.char('a'..='e'))).collect::<String>()
        };
        let documents: Vec<_> = (0..50).map(|n| Document::new(n.to_string(), phrase(20))).collect();
        let index = Index::new(documents.clone());
        for name in (0..100).map(|_| phrase(5)) {
            let expected = documents.iter().filter(|document| document.text().contains(&name));
            assert_eq!(
                index.search(&name.to_uppercase(), 9).unwrap(),
                Vec::from_iter(expected.take(9).cloned())
            );
        }
        assert_eq!(index.search(" . ", 9).unwrap(), []);
    }
}
