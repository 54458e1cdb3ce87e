//! Sentences as vectors.

use super::Index;
use crate::english::is_function_word;
use crate::tokens::tokens;
use rdfq_core::BoxError;

const DIMENSIONS: usize = 1024;

/// Gives a sentence a vector, which is near those of sentences that say like things. `rdfq-io` has
/// one that runs Sentence-BERT.
pub trait Embedder: Send + Sync {
    /// The sentence's vector. All have as many numbers, and they are compared by their angle.
    fn embed(&self, sentence: &str) -> Result<Vec<f32>, BoxError>;
}

/// An [`Embedder`] with no model: sentences are near if they share words.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct LexicalEmbedder {
    corpus: Option<Index>,
}

impl LexicalEmbedder {
    /// One to which all words count alike, except those of English grammar, which do not count.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes a word count the more, the fewer of these documents have it.
    pub fn with_corpus(self, corpus: &Index) -> Self {
        Self { corpus: Some(corpus.clone()) }
    }
}

/// The keys of the words that say what a sentence is about, each once.
pub(super) fn keywords(sentence: &str) -> Vec<u64> {
    let words = tokens(sentence).filter(|word| word.text.starts_with(char::is_alphabetic));
    let mut keys: Vec<_> = words.filter(|it| !is_function_word(it.text)).map(|it| it.key).collect();
    keys.sort_unstable();
    keys.dedup();
    keys
}

impl Embedder for LexicalEmbedder {
    fn embed(&self, sentence: &str) -> Result<Vec<f32>, BoxError> {
        let mut vector = vec![0.0; DIMENSIONS];
        for word in keywords(sentence) {
            // With a sign by chance, words that share a place cancel out on average.
            let weight = self.corpus.as_ref().map_or(1.0, |it| it.rarity(word));
            vector[(word >> 1) as usize % DIMENSIONS] +=
                if word & 1 == 0 { weight } else { -weight };
        }
        Ok(vector)
    }
}
