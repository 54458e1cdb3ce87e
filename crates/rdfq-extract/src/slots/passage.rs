//! Whom a sentence can be asked about, and which of its words can be an answer.

use super::schema::{Range as Wanted, Slot};
use crate::Mention;
use crate::english::{Head, Kind, Named, Part, Referents, Sentence, Sort, literals};
use crate::reverb::{self, Object};
use crate::tokens::{single_spaced, tokens};
use rdfq_core::Term;
use std::ops::Range;

pub(super) struct Name {
    pub span: Range<usize>,
    pub named: Named,
    /// What a question calls it, which is what the sentence does.
    pub asked_as: String,
    is_pronoun: bool,
}

pub(super) struct Passage<'a> {
    pub text: &'a str,
    /// A name is here each time that it is used.
    names: Vec<Name>,
    withheld: Vec<Range<usize>>,
}

fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}

impl<'a> Passage<'a> {
    /// With no `mentions`, the names are what the chunker takes for names.
    pub fn new(text: &'a str, mentions: Option<&[Mention]>, referents: &mut Referents) -> Self {
        let sentence = Sentence::new(text);
        let withheld = reverb::read(&sentence, mentions.unwrap_or_default(), referents).withheld;
        let mut names = Vec::new();
        let mut add = |span: Range<usize>, named| {
            names.push(Name {
                asked_as: single_spaced(&text[span.clone()]),
                span,
                named,
                is_pronoun: false,
            })
        };
        match mentions {
            Some(mentions) => mentions
                .iter()
                .filter(|it| Sort::is_of_name(it))
                .for_each(|it| add(it.span(), referents.mention(text, it))),
            None => {
                // The first word's capital does not show that it is a name, but it may be one.
                let is_first_word =
                    |it: &Range<usize>| *it == (0..1) && sentence.word(0).part == Part::Noun;
                for phrase in sentence
                    .phrases
                    .iter()
                    .filter(|it| it.kind == Kind::Noun(Head::Name) || is_first_word(&it.words))
                {
                    // The chunker's guess at a sort is too poor to rule a name out.
                    add(
                        sentence.span(&sentence.bare(phrase.words.clone())),
                        Named {
                            sort: None,
                            ..referents.name(&sentence, phrase.words.clone(), &[])
                        },
                    );
                }
            }
        }
        for word in
            sentence.words.iter().filter(|it| matches!(it.part, Part::Pronoun | Part::Possessive))
        {
            let Some(named) = referents.pronoun(word) else { continue };
            let asked_as = if word.is_any(&["it", "its"]) {
                "it"
            } else if word.is_any(&["she", "her"]) {
                "she"
            } else {
                "he"
            };
            names.push(Name {
                span: word.start..word.end(),
                named,
                asked_as: asked_as.into(),
                is_pronoun: true,
            });
        }
        Self { text, names, withheld }
    }

    /// Each entity once, by its name if the sentence has that.
    pub fn subjects(&self) -> impl Iterator<Item = &Name> {
        let is_first = |&(at, name): &(usize, &Name)| {
            self.names[..at].iter().all(|it| it.named.name != name.named.name)
        };
        self.names.iter().enumerate().filter(is_first).map(|it| it.1)
    }

    /// Whether the sentence has anything that could fill the slot, so that asking is worth its cost.
    pub fn may_fill(&self, slot: &Slot, subject: &Name) -> bool {
        let mut words = tokens(self.text).filter(|it| !self.is_withheld(&(it.start..it.end())));
        slot.domain.allows(subject.named.sort)
            && match &slot.range {
                Wanted::Entity(_) => {
                    self.entities(slot, subject, &(0..self.text.len())).next().is_some()
                }
                Wanted::Date => words.any(|it| literals::is_year(it.text)),
                Wanted::Number => words.any(|it| it.text.starts_with(|c: char| c.is_ascii_digit())),
                Wanted::Text => words.next().is_some(),
            }
    }

    /// The values that an answer's bytes give: each name of a list, or else one date, number or text.
    pub fn values(&self, slot: &Slot, subject: &Name, answer: &Range<usize>) -> Vec<Object> {
        let Some(text) = self
            .text
            .get(answer.clone())
            .filter(|it| !it.trim().is_empty() && !self.is_withheld(answer))
        else {
            return Vec::new();
        };
        let only = |value: fn(&Sentence<'_>, Range<usize>) -> Option<Term>| {
            let phrase = Sentence::new(text);
            let values = Vec::from_iter(
                phrase.phrases.iter().filter_map(|it| value(&phrase, it.words.clone())),
            );
            if values.len() == 1 { values } else { Vec::new() }
        };
        let literals = match &slot.range {
            Wanted::Entity(_) => {
                return self
                    .entities(slot, subject, answer)
                    .map(|it| Object::Entity(it.named.clone()))
                    .collect();
            }
            Wanted::Date => only(|it, words| literals::date(&it.words[words])),
            Wanted::Number => {
                only(|it, words| it.words[words].iter().find_map(|it| literals::number(it.text)))
            }
            Wanted::Text => vec![Term::string(&single_spaced(text))],
        };
        literals.into_iter().map(Object::Literal).collect()
    }

    fn entities<'s>(
        &'s self,
        slot: &'s Slot,
        subject: &'s Name,
        within: &'s Range<usize>,
    ) -> impl Iterator<Item = &'s Name> {
        let fits = move |it: &Name| matches!(&slot.range, Wanted::Entity(class) if class.allows(it.named.sort));
        let others =
            self.names.iter().filter(|it| !it.is_pronoun && it.named.name != subject.named.name);
        others
            .filter(move |it| fits(it) && overlap(&it.span, within) && !self.is_withheld(&it.span))
    }

    fn is_withheld(&self, span: &Range<usize>) -> bool {
        self.withheld.iter().any(|it| overlap(it, span))
    }
}
