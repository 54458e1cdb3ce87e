//! Section 3.2: the sentences about a name, and the known entities near them.

use super::corpus::word_keys;
use super::statements::is_derived;
use super::{Anchor, Corpus, Struck};
use crate::labels::Labels;
use crate::tokens::{name_tokens, tokens};
use crate::{Document, Linker, Mention, sentences};
use rdfq_core::internal::TermId;
use rdfq_core::{BoxError, Graph};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

const MOST_DOCUMENTS: usize = 20;
/// How many sentences stand for the name, and for a member of a community.
const NAME_SENTENCES: usize = 8;
const MEMBER_SENTENCES: usize = 4;
/// An entity further from the name than this many sentences is no anchor.
const FARTHEST: usize = 20;
/// What a mention with no capital counts for: "sale" is seldom the town.
const COMMON_WORD: f64 = 0.3;

/// How text speaks of an entity.
#[derive(Default)]
pub(super) struct Context {
    pub sentences: Vec<String>,
    /// The other entities in those sentences, in order and each once.
    pub entities: Vec<TermId>,
}

#[derive(Default)]
pub(super) struct Anchoring {
    pub documents: Vec<String>,
    /// Each sentence with the name.
    pub namings: Vec<Naming>,
    /// Words such as "Danish", each with the weight that it would have as an anchor.
    pub derived: BTreeMap<String, f64>,
    pub context: Context,
    pub anchors: BTreeMap<TermId, Anchor>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Naming {
    /// Its document's place among those that were read.
    pub document: usize,
    pub span: Range<usize>,
    pub sentence: String,
    /// The name's bytes in the sentence.
    pub name: Range<usize>,
}

pub(super) struct Reader {
    graph: Graph,
    linker: Linker,
    corpus: Arc<dyn Corpus>,
}

/// A document's sentences, and which of them have the name.
struct Passage<'a> {
    document: &'a Document,
    sentences: Vec<Range<usize>>,
    names: Vec<Range<usize>>,
    naming: Vec<usize>,
}

impl<'a> Passage<'a> {
    fn new(document: &'a Document, names: Vec<Range<usize>>) -> Self {
        let sentences = sentences::spans(document.text());
        let number = |name: &Range<usize>| sentences.partition_point(|it| it.end <= name.start);
        let mut naming: Vec<_> =
            names.iter().map(number).filter(|&it| it < sentences.len()).collect();
        naming.dedup();
        Self { document, sentences, names, naming }
    }

    fn text(&self, sentence: usize) -> &'a str {
        &self.document.text()[self.sentences[sentence].clone()]
    }
}

fn occurrences(name: &str, text: &str) -> Vec<Range<usize>> {
    let (name, words) = (word_keys(name), name_tokens(text).collect::<Vec<_>>());
    let runs = words.windows(name.len().max(1));
    let runs = runs.filter(|run| run.iter().map(|word| word.key).eq(name.iter().copied()));
    runs.map(|run| run[0].start..run[run.len() - 1].end()).collect()
}

/// As "France" is in "not from France".
fn is_denied(text: &str, start: usize) -> bool {
    text[..start].split_whitespace().rev().take(2).any(|it| matches!(it, "not" | "never"))
}

impl Reader {
    pub fn new(graph: &Graph, corpus: Arc<dyn Corpus>) -> Self {
        Self { graph: graph.clone(), linker: Linker::new(graph), corpus }
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Each mention adds to its anchor's weight, and the less the further it is from the name.
    pub fn anchor(&self, name: &str, struck: &Struck) -> Result<Anchoring, BoxError> {
        let mut found = Anchoring::default();
        let documents = self.corpus.search(name, MOST_DOCUMENTS + struck.documents.len())?;
        let kept = documents
            .iter()
            .filter(|document| !struck.documents.iter().any(|it| it == document.id()));
        for document in kept.take(MOST_DOCUMENTS) {
            let passage = Passage::new(document, occurrences(name, document.text()));
            if passage.naming.is_empty() {
                continue;
            }
            for &sentence in passage.naming.iter().take(NAME_SENTENCES) {
                let span = passage.sentences[sentence].clone();
                let name = &passage.names[passage.names.partition_point(|it| it.end <= span.start)];
                let name =
                    name.start.saturating_sub(span.start)..name.end.min(span.end) - span.start;
                found.namings.push(Naming {
                    document: found.documents.len(),
                    span,
                    sentence: passage.text(sentence).into(),
                    name,
                });
            }
            found.documents.push(document.id().into());
            self.add_context(&mut found.context, &passage, NAME_SENTENCES);
            for sentence in 0..passage.sentences.len() {
                let next = passage.naming.partition_point(|&other| other < sentence);
                let nearest = passage.naming[next.saturating_sub(1)..].iter().take(2);
                let distance = nearest.map(|other| other.abs_diff(sentence)).min();
                let Some(distance) = distance.filter(|&distance| distance <= FARTHEST) else {
                    continue;
                };
                let text = passage.text(sentence);
                for word in tokens(text).filter(|it| {
                    is_derived(it.text) && !name.contains(it.text) && !is_denied(text, it.start)
                }) {
                    *found.derived.entry(word.text.into()).or_default() +=
                        1.0 / (1 + distance) as f64;
                }
                for (entity, sureness) in self.entities(&passage, sentence) {
                    let term = || self.graph.store().term(entity).to_term();
                    let anchor = found
                        .anchors
                        .entry(entity)
                        .or_insert_with(|| Anchor { entity: term(), weight: 0.0 });
                    anchor.weight += sureness / (1 + distance) as f64;
                }
            }
        }
        found.anchors.retain(|_, anchor| !struck.anchors.contains(&anchor.entity));
        found.context.entities.retain(|entity| found.anchors.contains_key(entity));
        Ok(found)
    }

    /// The context of an entity of the graph, which has no sentences if no document mentions it.
    pub fn context_of(&self, entity: TermId) -> Result<Context, BoxError> {
        let (store, mut context) = (self.graph.store(), Context::default());
        let (term, labels) = (store.term(entity).to_term(), Labels::new(store).of(entity));
        let name = labels.first().map_or("", |name| name);
        for document in self.corpus.search_entity(&term, name, MEMBER_SENTENCES)? {
            let names = match document.mentions() {
                Some(all) => {
                    all.iter().filter(|it| it.entity() == Some(&term)).map(Mention::span).collect()
                }
                None => occurrences(name, document.text()),
            };
            self.add_context(&mut context, &Passage::new(&document, names), MEMBER_SENTENCES);
        }
        Ok(context)
    }

    /// Visits the first sentence with these words in each document, with the first entity in it.
    pub fn each_opening(
        &self,
        words: &str,
        documents: usize,
        mut visit: impl FnMut(&str, &Range<usize>, TermId),
    ) -> Result<(), BoxError> {
        for document in self.corpus.search(words, documents)? {
            let passage = Passage::new(&document, occurrences(words, document.text()));
            let Some(text) = passage.naming.first().map(|&it| passage.text(it)) else { continue };
            let Some(first) = self.linker.find(text).into_iter().next() else { continue };
            first
                .entity()
                .and_then(|it| self.graph.store().id(it))
                .into_iter()
                .for_each(|it| visit(text, &first.span(), it));
        }
        Ok(())
    }

    fn add_context(&self, context: &mut Context, passage: &Passage<'_>, most: usize) {
        for &sentence in passage.naming.iter().take(most - context.sentences.len()) {
            context.sentences.push(passage.text(sentence).into());
            context
                .entities
                .extend(self.entities(passage, sentence).into_iter().map(|(entity, _)| entity));
        }
        context.entities.sort_unstable();
        context.entities.dedup();
    }

    /// The entities in a sentence, but for those within the name, and how sure each is.
    fn entities(&self, passage: &Passage<'_>, sentence: usize) -> Vec<(TermId, f64)> {
        let (span, text) = (&passage.sentences[sentence], passage.text(sentence));
        let entity = |mention: &Mention, offset: usize, sureness: f64| {
            let (start, end) = (offset + mention.span().start, offset + mention.span().end);
            let next = passage.names.partition_point(|name| name.end <= start);
            let is_apart = passage.names.get(next).is_none_or(|name| end <= name.start);
            let id = self.graph.store().id(mention.entity()?).filter(|_| is_apart)?;
            Some((id, sureness * mention.confidence()))
        };
        if let Some(linked) = passage.document.mentions() {
            let from = &linked[linked.partition_point(|it| it.span().start < span.start)..];
            let here = from.iter().take_while(|it| it.span().start < span.end);
            return here.filter_map(|mention| entity(mention, 0, 1.0)).collect();
        }
        let found = |mention: Mention| {
            let is_common = text[mention.span()].starts_with(char::is_lowercase);
            entity(&mention, span.start, if is_common { COMMON_WORD } else { 1.0 })
        };
        self.linker
            .find(text)
            .into_iter()
            .filter(|it| !is_denied(text, it.span().start))
            .filter_map(found)
            .collect()
    }
}
