//! Whom or what "she", "it", "Holt" and "the bank" stand for: the fitting subject last named.

use super::{Head, Mark, Part, Sentence, Word};
use crate::Mention;
use crate::tokens::{key, single_spaced};
use rdfq_core::Term;
use rdfq_core::pipeline::{Row, Value};
use std::collections::VecDeque;
use std::ops::Range;

/// How many subjects back a short name is looked for.
const REMEMBERED: usize = 24;
/// After more sentences without a person, "he" is as likely another.
const LONGEST_SILENCE: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Person,
    Organisation,
    Place,
    /// Known to be no person.
    Thing,
}

impl Sort {
    /// Some taggers mark dates and numbers too.
    pub fn is_of_name(mention: &Mention) -> bool {
        !matches!(
            mention.entity_type(),
            Some(
                "CARDINAL" | "DATE" | "MONEY" | "NUM" | "ORDINAL" | "PERCENT" | "QUANTITY" | "TIME"
            )
        )
    }

    pub fn of(mention: &Mention) -> Option<Self> {
        Some(match mention.entity_type()? {
            "PER" | "PERSON" => Self::Person,
            "ORG" => Self::Organisation,
            "LOC" | "GPE" => Self::Place,
            _ => Self::Thing,
        })
    }
}

/// An entity, as the text calls it in full.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Named {
    pub name: Value,
    pub entity: Option<Term>,
    pub sort: Option<Sort>,
}

impl Named {
    pub fn text(&self) -> &str {
        self.name.as_text().unwrap_or_default()
    }
}

struct Known {
    named: Named,
    /// The key of the word that is its short name.
    short: Option<u64>,
    /// The key of the noun for what it is, such as "bank".
    class: Option<u64>,
}

/// What the sentences of one document have named so far.
#[derive(Default)]
pub(crate) struct Referents {
    document: Value,
    end: i64,
    known: VecDeque<Known>,
    /// With whether the text has said "she" of them, once it has said either.
    person: Option<(Named, Option<bool>)>,
    thing: Option<Named>,
    /// Whether any clause has had a subject that is no pronoun.
    has_subject: bool,
    /// The sentences since that person was last spoken of.
    silence: usize,
    /// Whether the paragraph has opened a quotation and not closed it.
    pub is_in_quotation: bool,
}

impl Referents {
    /// Moves on to the sentence in `row`, and forgets all unless it comes later in the same document.
    pub fn enter(&mut self, row: Row<'_>) {
        let (document, start) = (row.get("document"), row.get("start").as_integer());
        match start.filter(|&start| *document == self.document && start >= self.end) {
            None => *self = Self { document: document.clone(), ..Self::default() },
            // A paragraph seldom opens with an "it" from the last, and a sentence may be left out.
            Some(start) if start > self.end + 1 => {
                (self.thing, self.is_in_quotation) = (None, false)
            }
            Some(_) => {}
        }
        self.silence += 1;
        self.person.take_if(|_| self.silence > LONGEST_SILENCE);
        self.end = row.get("end").as_integer().unwrap_or(i64::MAX);
    }

    /// The entity that a name stands for. A title is no part of it, as other sentences leave it out.
    pub fn name(
        &self,
        sentence: &Sentence<'_>,
        words: Range<usize>,
        mentions: &[Mention],
    ) -> Named {
        let bare = sentence.bare(words.clone());
        let is_titled = bare.len() > 1
            && sentence.word(bare.start).has(Mark::Title)
            && sentence.word(bare.start + 1).part == Part::Name;
        let name = bare.start + usize::from(is_titled)..bare.end;
        let (span, all) = (sentence.span(&name), &sentence.words[name.clone()]);
        let mention = mentions.binary_search_by_key(&span.start, |it| it.span().start);
        let mention = mention.ok().map(|at| &mentions[at]).filter(|it| it.span() == span);
        if let [word] = all
            && let Some(known) = self.known.iter().find(|it| it.short == Some(word.key))
        {
            return known.named.clone();
        }
        let guess = || match () {
            () if is_titled => Some(Sort::Person),
            () if bare != words || all.iter().any(is_impersonal) => Some(Sort::Thing),
            () => (all.len() > 1 && !all[0].has(Mark::Common)).then_some(Sort::Person),
        };
        Named {
            entity: mention.and_then(Mention::entity).cloned(),
            sort: mention.and_then(Sort::of).or_else(guess),
            name: sentence.written(name).into(),
        }
    }

    /// The entity that a mention stands for, whose surname is noted if it is a person.
    pub fn mention(&mut self, sentence: &str, mention: &Mention) -> Named {
        let (name, sort) = (single_spaced(&sentence[mention.span()]), Sort::of(mention));
        let last = Some(key(name.rsplit(' ').next().unwrap_or_default()));
        let known = self.known.iter().find(|it| it.short == last);
        let named = Named { name: name.as_str().into(), entity: mention.entity().cloned(), sort };
        match known {
            _ if sort.is_some_and(|it| it != Sort::Person) => {}
            Some(known) if !name.contains(' ') => return known.named.clone(),
            None if name.contains(' ') && sort.is_some() => {
                self.remember(Known { named: named.clone(), short: last, class: None })
            }
            _ => {}
        }
        named
    }

    fn remember(&mut self, known: Known) {
        self.known.truncate(REMEMBERED);
        self.known.push_front(known);
    }

    /// Whom a personal or possessive pronoun stands for.
    pub fn pronoun(&mut self, word: &Word<'_>) -> Option<Named> {
        if word.is_any(&["it", "its"]) {
            return self.thing.clone();
        }
        let is_female = word.is_any(&["she", "her"]);
        let (person, said) =
            self.person.as_mut().filter(|_| is_female || word.is_any(&["he", "his", "him"]))?;
        let fits = *said.get_or_insert(is_female) == is_female;
        self.silence *= usize::from(!fits);
        fits.then(|| Named { sort: Some(Sort::Person), ..person.clone() })
    }

    /// Whether this pronoun stands for what the document is about and has not named, as in a
    /// catalogue's description that starts "It was built in 1890".
    pub fn is_unnamed(&self, word: &Word<'_>) -> bool {
        !self.has_subject
            && word
                .is_any(&["he", "his", "she", "her", "it", "its", "they", "their", "this", "these"])
    }

    /// The entity that "the bank" stands for, if one was called a bank.
    pub fn described(&self, words: &[Word<'_>]) -> Option<Named> {
        let [article, noun] = words else { return None };
        let known = self.known.iter().find(|it| it.class == Some(noun.key));
        known.filter(|_| article.is_any(&["the", "this"])).map(|it| it.named.clone())
    }

    /// Notes what a clause is about: one entity, or with `None` anything else.
    pub fn note_subject(&mut self, subject: Option<(&Named, Head, &[Word<'_>])>) {
        self.has_subject = true;
        let Some((named, head, words)) = subject else { return self.thing = None };
        let is_person = named.sort == Some(Sort::Person);
        self.thing = (!is_person).then(|| named.clone());
        let is_new = |(known, _): &(Named, _)| known.name != named.name;
        match named.sort {
            _ if self.person.as_ref().is_some_and(|it| !is_new(it)) => self.silence = 0,
            // A name of unknown sort may be a person's or not, and so may "he" be either.
            None if self.person.is_some() => self.person = None,
            None | Some(Sort::Person) => {
                (self.person, self.silence) = (Some((named.clone(), None)), 0)
            }
            Some(_) => {}
        }
        if head != Head::Name || self.known.iter().any(|it| it.named.name == named.name) {
            return;
        }
        let last = &words[words.len() - 1];
        let short = match words {
            [_, .., last] if is_person => Some(last.key),
            [first, _] if last.has(Mark::Corporate) => Some(first.key),
            _ => None,
        };
        let class = last.has(Mark::Institution).then_some(last.key);
        self.remember(Known { named: named.clone(), short, class });
    }

    /// Notes a person who is no subject, and may later go by the name's `last` word.
    pub fn note_person(&mut self, named: &Named, last: &Word<'_>) {
        let is_new = || self.known.iter().all(|it| it.short != Some(last.key));
        if named.sort == Some(Sort::Person)
            && !last.has(Mark::Common)
            && named.text() != last.text
            && is_new()
        {
            self.remember(Known { named: named.clone(), short: Some(last.key), class: None });
        }
    }

    /// Notes that two people, or two things, are the subject, so that "he" could be either.
    pub fn note_several(&mut self) {
        (self.person, self.thing, self.has_subject) = (None, None, true);
    }

    /// Notes that the text says of an entity that it is a `noun`.
    pub fn note_class(&mut self, named: &Named, noun: &Word<'_>) {
        let Some(known) = self.known.iter_mut().find(|it| it.named.name == named.name) else {
            return;
        };
        known.class = Some(noun.key);
        if noun.has(Mark::Institution) || noun.is_any(&WORKS) {
            (known.named.sort, known.short) =
                (Some(Sort::Thing), known.short.filter(|_| named.sort != Some(Sort::Person)));
            self.person.take_if(|(person, _)| person.name == named.name);
            self.thing = Some(known.named.clone());
        }
    }
}

/// What may be called as a person is.
const WORKS: [&str; 12] = [
    "album",
    "band",
    "book",
    "film",
    "game",
    "municipality",
    "novel",
    "series",
    "single",
    "song",
    "town",
    "village",
];

fn is_impersonal(word: &Word<'_>) -> bool {
    word.has(Mark::Institution) || word.has(Mark::Corporate) || word.part == Part::Number
}
