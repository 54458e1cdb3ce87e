//! A value that the text states outright, as in "Mira Holt is a Norwegian painter".
//!
//! A word stands for a value if it is one of the value's names or demonyms in the graph, or is made
//! from one. The corpus then says how far to trust it: how many of the graph's entities that are
//! described by the word do have the value. That alone can also teach a word.

use super::anchoring::Reader;
use super::communities::Communities;
use super::memo::Memo;
use super::values::Shares;
use crate::english::{Head, Kind, Mark, Part, Referents, Sentence, Word};
use crate::labels::Labels;
use crate::reverb::{self, Object};
use crate::tokens::{folded, tokens};
use rdfq_core::internal::{TermId, Value, local_name};
use rdfq_core::{BoxError, Graph, Term, TermKind};
use std::collections::BTreeMap;
use std::ops::Range;

/// How far a word is trusted before the corpus is asked, and for how many entities that counts.
const PRIOR: f64 = 0.8;
const PRIOR_WEIGHT: f64 = 2.0;
/// The documents that are read for each word.
const MOST_DOCUMENTS: usize = 100;
const SHORTEST_STEM: usize = 4;
const ADJECTIVE_ENDINGS: [&str; 6] = ["an", "ch", "ese", "i", "ic", "sh"];

/// The adjectives of English that have lost the stem of their name.
const IRREGULAR: [(&str, &str); 19] = [
    ("American", "united states"),
    ("American", "united states of america"),
    ("British", "united kingdom"),
    ("British", "great britain"),
    ("Czech", "czech republic"),
    ("Danish", "denmark"),
    ("Dutch", "netherlands"),
    ("English", "england"),
    ("Finnish", "finland"),
    ("French", "france"),
    ("Greek", "greece"),
    ("Irish", "ireland"),
    ("Polish", "poland"),
    ("Scottish", "scotland"),
    ("Soviet", "soviet union"),
    ("Spanish", "spain"),
    ("Swiss", "switzerland"),
    ("Thai", "thailand"),
    ("Welsh", "wales"),
];

pub(super) struct Statement {
    pub value: Term,
    pub score: f64,
    pub words: String,
}

pub(super) struct Statements {
    /// The property's values, by each of their names in lower case.
    values: Vec<(String, TermId)>,
    /// The starts of the words of the property's own name.
    cues: Vec<String>,
    /// Each value's share in the whole graph.
    usual: Shares,
    meanings: Memo<String, Option<(TermId, f64)>>,
}

impl Statements {
    pub fn new(graph: &Graph, property: TermId, communities: &Communities) -> Self {
        let (store, labels) = (graph.store(), Labels::new(graph.store()));
        let objects = |it: TermId| {
            store.property(it).into_iter().flat_map(|it| it.by_object().groups().map(|it| it.0))
        };
        let is_demonym =
            |it: &TermId| matches!(local_name(store.term(*it).text()), "demonym" | "P1549");
        let demonyms =
            Vec::from_iter(store.properties().iter().map(|it| it.id()).filter(is_demonym));
        let names = |value: TermId| match store.kind(value) {
            TermKind::Literal => vec![store.term(value).text().into()],
            _ => {
                let given = demonyms.iter().flat_map(|&it| store.objects(value, it));
                labels
                    .of(value)
                    .into_iter()
                    .chain(given.map(|&it| store.term(it).text().into()))
                    .collect()
            }
        };
        let values = objects(property)
            .flat_map(|value| {
                names(value).into_iter().map(move |it| (folded(&it).collect(), value))
            })
            .collect();
        let name = crate::slots::spaced(local_name(store.term(property).text()));
        let cues = name
            .split(' ')
            .filter(|it| it.len() >= SHORTEST_STEM)
            .map(|it| it.chars().take(5).collect())
            .collect();
        Self {
            values,
            cues,
            usual: communities.values.shares(&communities.everyone()),
            meanings: Memo::default(),
        }
    }

    /// What a sentence states of the entity that is named in the bytes `name`.
    pub fn find(
        &self,
        text: &str,
        name: &Range<usize>,
        reader: &Reader,
        communities: &Communities,
    ) -> Result<Vec<Statement>, BoxError> {
        let (sentence, mut found) = (Sentence::new(text), Vec::new());
        if communities.values.is_ordered() {
            return Ok(self.quantities(&sentence, &text[name.clone()], reader.graph()));
        }
        for words in describing(&sentence, name) {
            let meaning = self.meaning(words, reader, communities)?;
            found.extend(meaning.map(|(value, score)| Statement {
                value: reader.graph().store().term(value).to_term(),
                score,
                words: words.into(),
            }));
        }
        Ok(found)
    }

    /// The numbers or dates that a relation named like the property gives, as in "weighs 70".
    fn quantities(&self, sentence: &Sentence<'_>, name: &str, graph: &Graph) -> Vec<Statement> {
        let is_time = |it: Value| matches!(it, Value::Time(_));
        let of_times = self.values.first().is_some_and(|it| is_time(graph.store().value(it.1)));
        let facts = reverb::read(sentence, &[], &mut Referents::default()).facts.into_iter();
        let stated = facts.filter(|it| {
            it.subject.named.text() == name && self.cues.iter().any(|cue| it.relation.contains(cue))
        });
        let quantity = |fact: reverb::Fact| match fact.object {
            Object::Literal(value) => {
                let typed = Value::of(value.as_ref());
                let fits =
                    if of_times { is_time(typed) } else { matches!(typed, Value::Number(_)) };
                fits.then(|| Statement {
                    words: format!("{} {}", fact.relation, value.text()),
                    value,
                    score: PRIOR,
                })
            }
            Object::Entity(_) => None,
        };
        stated.filter_map(quantity).collect()
    }

    /// The value that these words stand for, and the chance that one whom they describe has it.
    pub fn meaning(
        &self,
        words: &str,
        reader: &Reader,
        communities: &Communities,
    ) -> Result<Option<(TermId, f64)>, BoxError> {
        Ok(*self.meanings.get(words.into(), || self.learn(words, reader, communities))?)
    }

    fn learn(
        &self,
        words: &str,
        reader: &Reader,
        communities: &Communities,
    ) -> Result<Option<(TermId, f64)>, BoxError> {
        let (supposed, is_capital) = (self.supposed(words), words.starts_with(char::is_uppercase));
        if supposed.is_none() && !is_capital {
            return Ok(None);
        }
        let mut described = Vec::new();
        reader.each_opening(words, MOST_DOCUMENTS, |text, name, entity| {
            if communities.values.has_any(entity)
                && describing(&Sentence::new(text), name).contains(&words)
            {
                described.push(entity);
            }
        })?;
        described.sort_unstable();
        described.dedup();
        let mut counts = BTreeMap::from_iter(supposed.map(|it| (it, PRIOR * PRIOR_WEIGHT)));
        described
            .iter()
            .flat_map(|&it| communities.values.of(it))
            .for_each(|it| *counts.entry(it).or_default() += 1.0);
        let best = counts.into_iter().max_by(|one, other| one.1.total_cmp(&other.1));
        // A word that fits many values, as "Roman" may, states none of them.
        Ok(best
            .map(|(value, count)| (value, count / (described.len() as f64 + PRIOR_WEIGHT)))
            .filter(|it| Some(it.0) == supposed || self.is_telling(it.0, it.1, 0.6)))
    }

    /// The value that these words are a name of, or are made from.
    pub fn supposed(&self, words: &str) -> Option<TermId> {
        let lower: String = folded(words).collect();
        let named = |name: &str| self.values.iter().find(|it| it.0 == name).map(|it| it.1);
        let irregular = || IRREGULAR.iter().filter(|it| it.0 == words).find_map(|it| named(it.1));
        named(&lower)
            .or_else(irregular)
            .or_else(|| self.by_stem(&lower).filter(|_| is_derived(words)))
    }

    /// "Norwegian" has all but two letters of "Norway".
    fn by_stem(&self, word: &str) -> Option<TermId> {
        let shared = |name: &str| {
            name.chars().zip(word.chars()).take_while(|(one, other)| one == other).count()
        };
        let stems =
            self.values.iter().map(|(name, value)| (shared(name), name.chars().count(), *value));
        let stems =
            stems.filter(|&(shared, length, _)| shared >= SHORTEST_STEM && shared + 2 >= length);
        stems.max_by_key(|&(shared, length, _)| (shared, usize::MAX - length)).map(|it| it.2)
    }

    /// Most of any group has the commonest value, so a share must also be well above the graph's.
    fn is_telling(&self, value: TermId, share: f64, least: f64) -> bool {
        let usual = self.usual.iter().find(|it| it.0 == value).map_or(0.0, |it| it.1);
        share > usual + (1.0 - usual) * least
    }
}

/// The words and names with which a sentence says what the named entity is, in order: after "is",
/// after a comma, or before the name. "Polish-born" says where one began, and is left out.
fn describing<'a>(sentence: &Sentence<'a>, name: &Range<usize>) -> Vec<&'a str> {
    let has_name = |at: &usize| sentence.words_of(*at).iter().any(|it| it.end() == name.end);
    let Some(at) = (0..sentence.phrases.len())
        .find(has_name)
        .filter(|&it| sentence.kind(it) == Kind::Noun(Head::Name))
    else {
        return Vec::new();
    };
    let is_copula = |at: usize| sentence.verbs(at).next_back().is_some_and(|it| it.has(Mark::Be));
    let verb = (at + 1..sentence.phrases.len().min(at + 16))
        .find(|&it| sentence.is_finite(it) && !sentence.is_passive(it));
    let is_subject = at == 0
        || !sentence.is(at - 1, Part::Preposition)
            && sentence.kind(at - 1) != Kind::Verbs
            && at < 3;
    let after_verb = verb
        .filter(|&it| is_subject && is_copula(it) && !reverb::is_withheld(sentence.words_of(it)))
        .map(|it| it + 1);
    let apposed = Some(at + 2).filter(|&it| {
        sentence.is(at + 1, Part::Comma) && sentence.first(it).is_any(&["a", "an", "the"])
    });
    let title = at.checked_sub(1).filter(|&it| sentence.kind(it) == Kind::Noun(Head::Common));
    let own = sentence.words_of(at);
    let mut found = modifiers(sentence, &own[..own.partition_point(|it| it.start < name.start)]);
    for start in [after_verb, apposed, title].into_iter().flatten() {
        if sentence.first(start).has(Mark::Negative) {
            continue;
        }
        found.extend(modifiers(sentence, sentence.words_of(start)));
        // As in "a painter from Norway".
        let is_placed =
            Some(start) != title && sentence.first(start + 1).is_any(&["from", "of", "in"]);
        if is_placed && sentence.kind(start + 2) == Kind::Noun(Head::Name) {
            found.push(
                &sentence.text
                    [sentence.span(&sentence.bare(sentence.phrases[start + 2].words.clone()))],
            );
        }
    }
    found
}

/// The words of a noun phrase up to any "of", each after the pair that it ends, as "South Korean"
/// comes before "Korean". Of "German-American", the last part comes first.
fn modifiers<'a>(sentence: &Sentence<'a>, words: &[Word<'a>]) -> Vec<&'a str> {
    let mut found = Vec::new();
    for (at, word) in words.iter().enumerate().take_while(|it| !it.1.has(Mark::Joint)) {
        let next = words.get(at + 1).filter(|it| it.is_capitalised() && word.is_capitalised());
        found.extend(next.map(|it| &sentence.text[word.start..it.end()]));
        if word.part != Part::Determiner && !word.text.ends_with("born") {
            found.extend(
                Vec::from_iter(tokens(word.text).filter(|it| it.is_word()).map(|it| it.text))
                    .into_iter()
                    .rev(),
            );
        }
    }
    found
}

/// Whether a word has the form of "Danish" or "Thai", and so may be made from a name.
pub(super) fn is_derived(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
        && (ADJECTIVE_ENDINGS.iter().any(|it| word.ends_with(it))
            || IRREGULAR.iter().any(|it| it.0 == word))
}
