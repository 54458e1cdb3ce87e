//! Entity linking by a graph's labels.
//!
//! Every first few words of every label are a key in one hash table, which so acts as a trie. A
//! text is scanned once, taking the longest label at each word. The table is too large for the
//! processor's cache, so a [`Sieve`] first rules out most words.

use crate::Mention;
use crate::english::is_function_word;
use crate::labels::Labels;
use crate::sieve::Sieve;
use crate::tokens::{Token, Words, extended, name_tokens};
use rdfq_core::internal::TermId;
use rdfq_core::pipeline::{Output, Row, RowStage, Schema, Type};
use rdfq_core::{BoxError, Graph, TermKind};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Finds a graph's entities in text, by their labels and with no model. As a stage, it adds them
/// to the [`Mention`]s of `sentence`.
///
/// An entity goes by its labels and aliases (RDFS, SKOS, schema.org and FOAF) or, if it has none,
/// by the last part of its IRI. Accents and case do not matter, except that a label with a capital
/// needs one in the text. Of entities that share a label, the one with most triples is taken, and
/// its share of their triples is the confidence.
///
/// ```
/// use rdfq_core::Graph;
///
/// let graph = Graph::from_turtle("<urn:x/Ada_Lovelace> <urn:x/bornIn> <urn:x/London> .")?;
/// let mentions = rdfq_extract::Linker::new(&graph).find("Ada Lovelace left London.");
/// assert_eq!(mentions[1].entity().unwrap().text(), "urn:x/London");
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Linker {
    graph: Graph,
    /// By the key of some words, what they name if they are a whole label.
    phrases: Arc<FxHashMap<u64, Option<Meanings>>>,
    /// The key of each label's first two words, or of its only one.
    openings: Arc<Sieve>,
}

/// For the words in lower case, and for them with a capital.
type Meanings = [Option<Meaning>; 2];

#[derive(Clone, Copy)]
struct Meaning {
    entity: TermId,
    triples: u32,
    /// Those of every entity that has the label.
    all_triples: u32,
}

impl Linker {
    /// Indexes the graph's labels.
    pub fn new(graph: &Graph) -> Self {
        let (store, mut phrases) = (graph.store(), FxHashMap::<u64, Option<Meanings>>::default());
        let (labels, mut openings) = (Labels::new(store), Vec::new());
        let mut triples = vec![0_u32; store.term_count()];
        for [subject, _, object] in store.triples() {
            [subject, object].iter().for_each(|end| triples[end.0 as usize] += 1);
        }
        for (entity, &triples) in (0..).map(TermId).zip(&triples) {
            let is_entity = store.kind(entity) == TermKind::Iri && store.property(entity).is_none();
            let names = if is_entity && triples > 0 { labels.of(entity) } else { Vec::new() };
            let mut ends = Vec::new();
            for label in names.iter().filter(|label| is_telling(label)) {
                let end = name_tokens(label).fold(0, |phrase, word| {
                    let phrase = extended(phrase, word.key);
                    phrases.entry(phrase).or_default();
                    phrase
                });
                openings.push(name_tokens(label).take(2).map(|word| word.key).fold(0, extended));
                ends.push((end, 1));
                ends.extend((!label.contains(char::is_uppercase)).then_some((end, 0)));
            }
            ends.sort_unstable();
            ends.dedup();
            for (end, case) in ends {
                let known = &mut phrases.entry(end).or_default().get_or_insert_default()[case];
                let all_triples =
                    known.map_or(0, |known| known.all_triples).saturating_add(triples);
                let best = known.filter(|known| known.triples >= triples);
                let (entity, triples) =
                    best.map_or((entity, triples), |it| (it.entity, it.triples));
                *known = Some(Meaning { entity, triples, all_triples });
            }
        }
        let (phrases, openings) = (Arc::new(phrases), Arc::new(Sieve::new(&openings)));
        Self { graph: graph.clone(), phrases, openings }
    }

    /// The mentions in a text, in order. They never overlap.
    pub fn find(&self, text: &str) -> Vec<Mention> {
        let mut words = Words::new();
        name_tokens(text).for_each(|word| words.push(word));
        let words = &words[..];
        let may_open = |at: usize| {
            let (one, second) = (words[at].key, words.get(at + 1).map_or(0, |it| it.key));
            self.openings.may_hold(one) | self.openings.may_hold(extended(one, second))
        };
        // With no branch between them, the reads of the sieve overlap.
        let may_open: Vec<_> = (0..words.len()).map(may_open).collect();
        let (mut mentions, mut next) = (Vec::new(), 0);
        while let Some(passed) = may_open[next..].iter().position(|&may| may) {
            next += passed;
            let Some((length, meaning)) = self.longest(&words[next..]) else {
                next += 1;
                continue;
            };
            let mention = Mention::new(words[next].start..words[next + length - 1].end())
                .with_entity(self.graph.store().term(meaning.entity).to_term())
                .with_confidence(f64::from(meaning.triples) / f64::from(meaning.all_triples));
            mentions.push(mention);
            next += length;
        }
        mentions
    }

    /// The longest label that `words` start with: how many it takes, and what it names.
    fn longest(&self, words: &[Token<'_>]) -> Option<(usize, Meaning)> {
        let (mut phrase, mut longest) = (0, None);
        for (last, word) in words.iter().enumerate() {
            phrase = extended(phrase, word.key);
            let Some(meanings) = self.phrases.get(&phrase) else { break };
            let Some(meanings) = meanings else { continue };
            let has_capital =
                words[..=last].iter().any(|word| word.text.contains(char::is_uppercase));
            longest = meanings[usize::from(has_capital)].map(|it| (last + 1, it)).or(longest);
        }
        longest
    }
}

/// A label such as "It", "The Who" or "1984" would mostly match what is no name.
fn is_telling(label: &str) -> bool {
    let is_name = |word: Token<'_>| word.text.len() > 1 && word.text.contains(char::is_alphabetic);
    let is_acronym = label.len() > 1 && label.bytes().all(|byte| byte.is_ascii_uppercase());
    is_acronym || name_tokens(label).any(|word| is_name(word) && !is_function_word(word.text))
}

impl RowStage for Linker {
    fn requires(&self) -> Schema {
        Schema::new().with("sentence", Type::Text)
    }

    fn adds(&self) -> Schema {
        Mention::schema()
    }

    fn process(&self, row: Row<'_>, out: &mut Output<'_>) -> Result<(), BoxError> {
        let mentions = Mention::merged(row, self.find(row.text("sentence")?), out.step())?;
        Ok(out.extend(row, mentions)?)
    }
}

impl std::fmt::Debug for Linker {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Linker").field("graph", &self.graph).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rdfq_core::internal::rdfs;
    use rdfq_core::{Term, Triple};

    fn linker<'a>(labels: impl IntoIterator<Item = &'a str>) -> Linker {
        let labelled = |label| {
            Triple::new(
                Term::iri(&format!("urn:{label}")),
                Term::iri(rdfs::LABEL),
                Term::string(label),
            )
        };
        Linker::new(&labels.into_iter().map(labelled).collect())
    }

    fn found<'a>(linker: &Linker, text: &'a str) -> Vec<&'a str> {
        linker.find(text).iter().map(|mention| &text[mention.span()]).collect()
    }

    #[test]
    fn a_name_needs_its_capital_and_a_small_word_is_no_name() {
        let linker = linker(["Reading", "guitar", "It", "US", "St. Étienne"]);
        let text = "It is us, reading in Reading, US, of a Guitar in ST ETIENNE";
        assert_eq!(found(&linker, text), ["Reading", "US", "Guitar", "ST ETIENNE"]);
    }

    #[test]
    fn the_trie_finds_what_trying_every_label_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut phrase = |words: std::ops::Range<usize>| {
            let words = (0..rng.usize(words)).map(|_| ["xa", "xb", "xc", "xd"][rng.usize(..4)]);
            words.collect::<Vec<_>>().join(" ")
        };
        for _ in 0..100 {
            let (labels, text): (Vec<_>, _) =
                ((0..6).map(|_| phrase(1..5)).collect(), phrase(0..30));
            let (mut expected, mut at) = (Vec::new(), 0);
            while at < text.len() {
                let fitting = labels.iter().filter(|label| text[at..].starts_with(*label));
                let longest = fitting.max_by_key(|label| label.len());
                expected.extend(longest.map(String::as_str));
                at += longest.map_or(2, String::len) + 1;
            }
            assert_eq!(found(&linker(labels.iter().map(String::as_str)), &text), expected);
        }
    }
}
