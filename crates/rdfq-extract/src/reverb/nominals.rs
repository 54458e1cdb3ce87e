//! Noun phrases that take several chunks: lists, titles and appositions.

use super::clause::{Parser, REACH};
use crate::english::{Form, Head, Kind, Mark, Part};
use smallvec::SmallVec;
use std::ops::Range;

/// A noun phrase with what belongs to it.
#[derive(Clone)]
pub(super) struct Nominal {
    pub head: Head,
    pub words: Range<usize>,
    /// The phrase after it.
    pub next: usize,
}

pub(super) type Nominals = SmallVec<[Nominal; 2]>;

impl Parser<'_> {
    /// The noun phrase at `at`. In "the painter Mira Holt" it is the name, if `prefers_name`.
    pub fn nominal(&self, at: usize, prefers_name: bool) -> Option<Nominal> {
        let sentence = self.sentence;
        let Kind::Noun(head) = sentence.kind(at) else { return None };
        let mut nominal = Nominal { head, words: sentence.phrases[at].words.clone(), next: at + 1 };
        let is_timed = sentence.word(nominal.words.end - 1).has(Mark::Time);
        if head == Head::Common
            && !is_timed
            && let Kind::Noun(Head::Name | Head::Common | Head::Number) = sentence.kind(at + 1)
            && matches!(sentence.first(at + 1).part, Part::Name | Part::Number)
        {
            let name = sentence.phrases[at + 1].words.clone();
            nominal = match prefers_name && sentence.kind(at + 1) == Kind::Noun(Head::Name) {
                true => Nominal { head: Head::Name, words: name, next: at + 2 },
                false => Nominal { head, words: nominal.words.start..name.end, next: at + 2 },
            };
        }
        // As in "one of the units" and "many of the members".
        if matches!(head, Head::Number | Head::Pronoun)
            && prefers_name
            && sentence.first(at + 1).is("of")
            && matches!(sentence.kind(at + 2), Kind::Noun(Head::Common | Head::Name))
        {
            nominal = Nominal {
                head: Head::Common,
                words: nominal.words.start..sentence.phrases[at + 2].words.end,
                next: at + 3,
            };
        }
        // As in "$6 a share".
        if head == Head::Number
            && sentence.kind(at + 1) == Kind::Noun(Head::Common)
            && sentence.words_of(at + 1).len() == 2
            && sentence.first(at + 1).is_any(&["a", "an"])
        {
            (nominal.words.end, nominal.next) = (nominal.words.end + 2, at + 2);
        }
        (at < self.end).then_some(nominal)
    }

    /// The noun phrase at `at`, or all those of a list that ends in "and".
    pub fn list(&self, at: usize, is_subject: bool) -> Nominals {
        let sentence = self.sentence;
        let mut items = Nominals::from_iter(self.nominal(at, true));
        while let Some(last) = items.last().filter(|_| items.len() < REACH) {
            let joint = last.next + usize::from(sentence.is(last.next, Part::Comma));
            let is_last = sentence.first(joint).is("and");
            let Some(item) = self
                .nominal(joint + usize::from(is_last), true)
                .filter(|_| is_last || joint > last.next)
            else {
                break;
            };
            let has_verb = sentence.is_finite(self.past_prepositions(item.next))
                && !sentence.is_passive(item.next);
            let is_numeric = |it: &Nominal| matches!(it.head, Head::Date | Head::Number);
            let is_alike = item.head == last.head
                || is_numeric(&item) && is_numeric(last)
                || is_subject && items.len() == 1 && is_last;
            if !is_alike || has_verb && !is_subject {
                break;
            }
            items.push(item);
            if is_last {
                // As in "the London, Midland and Scottish Railway".
                let (first, last) = (&items[0], &items[items.len() - 1]);
                let has_article = |it: &Nominal| sentence.word(it.words.start).is("the");
                if first.head == Head::Name
                    && first.words.len() == 2
                    && has_article(first)
                    && !has_article(last)
                    && last.words.len() > 1
                    && sentence.word(last.words.end - 1).has(Mark::Institution)
                {
                    return Nominals::from_iter([Nominal {
                        head: Head::Name,
                        words: first.words.start..last.words.end,
                        next: last.next,
                    }]);
                }
                return items;
            }
        }
        items.truncate(1);
        items
    }

    pub fn past_prepositions(&self, mut at: usize) -> usize {
        let limit = self.end.min(at + REACH);
        while at + 1 < limit
            && self.sentence.is(at, Part::Preposition)
            && let Some(nominal) = self.nominal(at + 1, false)
        {
            at = nominal.next;
            // As in "Citizens for Responsibility and Ethics filed".
            let joined = self
                .nominal(at + 1, false)
                .filter(|it| self.sentence.first(at).is("and") && it.head == nominal.head);
            at = joined.map_or(at, |it| it.next);
        }
        at
    }

    /// The name in "its founder, Mira Holt,", where the comma is at `at`.
    pub fn apposed_name(&self, nominals: &[Nominal], at: usize) -> Option<Nominal> {
        let (sentence, [first]) = (self.sentence, nominals) else { return None };
        let words = &sentence.words[first.words.clone()];
        let is_one = words[0].is("the")
            || words.iter().any(|it| matches!(it.part, Part::Possessive | Part::Genitive));
        let is_role = first.head == Head::Common
            && is_one
            && matches!(words[words.len() - 1].part, Part::Noun | Part::Name)
            && words[words.len() - 1].form != Form::Third;
        let name = self
            .nominal(at + 1, true)
            .filter(|it| is_role && sentence.is(at, Part::Comma) && it.head == Head::Name)?;
        let is_closed = matches!(sentence.kind(name.next), Kind::Word(Part::Comma | Part::Break));
        (is_closed
            && self.list(at + 1, false).len() == 1
            && !sentence.first(name.next + 1).is("and"))
        .then_some(name)
    }
}
