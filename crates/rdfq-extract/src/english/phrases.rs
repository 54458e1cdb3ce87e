//! The chunker: a sentence as a row of phrases that do not nest.

use super::{Form, Mark, Part, Word, literals, tagger, words};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Noun(Head),
    /// Auxiliaries, adverbs and a verb, with any "to" and verb that it governs.
    Verbs,
    Adjective,
    /// A word that stands alone.
    Word(Part),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Head {
    Name,
    Common,
    Pronoun,
    Date,
    Number,
}

#[derive(Clone, Debug)]
pub(crate) struct Phrase {
    pub kind: Kind,
    pub words: Range<usize>,
}

pub(crate) struct Sentence<'a> {
    pub text: &'a str,
    pub words: Vec<Word<'a>>,
    pub phrases: Vec<Phrase>,
}

impl<'a> Sentence<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut words = words::words(text);
        tagger::tag(&mut words);
        let mut sentence = Self { text, phrases: Vec::with_capacity(words.len()), words };
        let mut start = 0;
        while start < sentence.words.len() {
            let (kind, end) = sentence.phrase_at(start);
            sentence.phrases.push(Phrase { kind, words: start..end });
            start = end;
        }
        sentence.find_conjunctions();
        sentence
    }

    pub fn word(&self, at: usize) -> &Word<'a> {
        self.words.get(at).unwrap_or(&Word::BEYOND)
    }

    pub fn kind(&self, phrase: usize) -> Kind {
        self.phrases.get(phrase).map_or(Kind::Word(Part::Break), |it| it.kind)
    }

    pub fn is(&self, phrase: usize, part: Part) -> bool {
        self.kind(phrase) == Kind::Word(part)
    }

    pub fn is_noun(&self, phrase: usize) -> bool {
        matches!(self.kind(phrase), Kind::Noun(_))
    }

    pub fn words_of(&self, phrase: usize) -> &[Word<'a>] {
        self.phrases.get(phrase).map_or(&[], |it| &self.words[it.words.clone()])
    }

    pub fn first(&self, phrase: usize) -> &Word<'a> {
        self.words_of(phrase).first().unwrap_or(&Word::BEYOND)
    }

    /// The auxiliaries and verbs of a phrase.
    pub fn verbs(&self, phrase: usize) -> impl DoubleEndedIterator<Item = &Word<'a>> {
        self.words_of(phrase)
            .iter()
            .filter(|it| matches!(it.part, Part::Verb | Part::Auxiliary | Part::Modal))
    }

    /// Whether it is a phrase of verbs that may have a subject and a tense.
    pub fn is_finite(&self, phrase: usize) -> bool {
        let is_tensed = |it: &Word<'_>| it.form != Form::Gerund && !it.has(Mark::ParticipleOnly);
        self.kind(phrase) == Kind::Verbs
            && self.first(phrase).part != Part::To
            && self.verbs(phrase).next().is_some_and(is_tensed)
    }

    /// Whether it is a participle with no auxiliary that is seldom an active verb where it stands.
    pub fn is_passive(&self, phrase: usize) -> bool {
        let Some(verb) = self.verbs(phrase).next().filter(|it| it.part == Part::Verb) else {
            return false;
        };
        let next = self.first(phrase + 1);
        let is_past =
            verb.form == Form::Past && !verb.has(Mark::PastOnly) || verb.has(Mark::Unchanging);
        let is_usual = verb.has(Mark::Passive) || verb.has(Mark::State);
        is_past
            && (verb.has(Mark::ParticipleOnly)
                || next.is("by")
                || is_usual && matches!(next.part, Part::Preposition | Part::To))
    }

    /// The bytes that these words take.
    pub fn span(&self, words: &Range<usize>) -> Range<usize> {
        self.words[words.start].start..self.words[words.end - 1].end()
    }

    /// Adds the words as they are written, without the brackets and quotes between them.
    pub fn write(&self, words: Range<usize>, out: &mut String) {
        let mut end = None;
        for word in &self.words[words] {
            let is_apart = end != Some(word.start)
                && !(word.part == Part::Comma && end.is_some_and(|it| word.start > it + 1));
            out.extend([if is_apart && !out.is_empty() { " " } else { "" }, word.text]);
            end = Some(word.end());
        }
    }

    pub fn written(&self, words: Range<usize>) -> String {
        let mut text = String::with_capacity(self.span(&words).len());
        self.write(words, &mut text);
        text
    }

    /// Without "the", "a" or "this" at the start.
    pub fn bare(&self, words: Range<usize>) -> Range<usize> {
        let first = self.word(words.start);
        let has_article = words.len() > 1
            && first.part == Part::Determiner
            && first.is_any(&["the", "a", "an", "this", "these"]);
        words.start + usize::from(has_article)..words.end
    }

    fn part(&self, at: usize) -> Part {
        self.word(at).part
    }

    fn over(&self, at: usize, part: Part) -> usize {
        // Each word of a longer run would look along all the rest.
        const LONGEST: usize = 12;
        at + self.words.iter().skip(at).take(LONGEST).take_while(|it| it.part == part).count()
    }

    fn phrase_at(&self, start: usize) -> (Kind, usize) {
        if let Some(length) = literals::date_length(&self.words[start..]) {
            return (Kind::Noun(Head::Date), start + length);
        }
        if let Some(found) = self.noun_phrase(start).or_else(|| self.verb_phrase(start)) {
            return found;
        }
        let after_adverbs = self.over(start, Part::Adverb);
        match self.part(start) {
            _ if self.part(after_adverbs) == Part::Adjective => {
                (Kind::Adjective, self.over(after_adverbs, Part::Adjective))
            }
            Part::Pronoun => (Kind::Noun(Head::Pronoun), start + 1),
            Part::To => (Kind::Word(Part::Preposition), start + 1),
            part => (Kind::Word(part), start + 1),
        }
    }

    fn verb_phrase(&self, start: usize) -> Option<(Kind, usize)> {
        let is_verb = |at| matches!(self.part(at), Part::Verb | Part::Auxiliary | Part::Modal);
        let (mut end, mut at) = (None, start);
        loop {
            at = self.over(at, Part::Adverb);
            // As in "no longer works", "is able to go" and "went on to win".
            let is_passed = self.word(at).is("no") && self.word(at + 1).is("longer")
                || end.is_some()
                    && self.part(at + 1) == Part::To
                    && is_verb(at + 2)
                    && (self.part(at) == Part::Adjective
                        || self.word(at).is_any(&["on", "out", "about"]));
            let governs = |last: usize| {
                self.part(last - 1) != Part::Verb
                    || self.word(at).form == Form::Gerund
                        && self.word(last - 1).has(Mark::Catenative)
            };
            let after_to = self.over(at + 1, Part::Adverb);
            if is_passed {
                at += 1;
            } else if self.part(at) == Part::To
                && is_verb(after_to)
                && self.word(after_to).form == Form::Plain
            {
                (end, at) = (Some(after_to + 1), after_to + 1);
            } else if is_verb(at) && end.is_none_or(governs) {
                (end, at) = (Some(at + 1), at + 1);
            } else {
                let trailing = self.over(end?, Part::Adverb);
                let is_of_next = matches!(self.part(trailing), Part::Adjective | Part::Number)
                    && !self.word(end?).has(Mark::Negative);
                return Some((Kind::Verbs, if is_of_next { end? } else { trailing }));
            }
        }
    }

    fn noun_phrase(&self, start: usize) -> Option<(Kind, usize)> {
        let follows_verb = self.phrases.last().is_none_or(|it| !matches!(it.kind, Kind::Noun(_)));
        let is_rough = self.part(start + 1) == Part::Number
            && (self.part(start) == Part::Adverb
                || self.word(start).is_any(&["about", "around", "over"]) && follows_verb);
        let mut at = start + usize::from(is_rough);
        if self.word(at).is_any(&["more", "less", "fewer"]) && self.word(at + 1).is("than") {
            at += 2;
        }
        at = self.over(self.over(at, Part::Determiner), Part::Possessive);
        let (first, mut end) = (at, None);
        let mut is_name = at == start || at == start + 1 && self.word(start).is("the");
        loop {
            let (word, next, last) = (
                self.word(at),
                self.part(at + 1),
                if at > first { self.part(at - 1) } else { Part::Break },
            );
            let goes_on = matches!(next, Part::Adjective | Part::Noun | Part::Name | Part::Number);
            match word.part {
                Part::Name | Part::Number
                    if at > first
                        && literals::date_length(&self.words[at..]).is_some_and(|it| it > 1) =>
                {
                    break;
                }
                Part::Name if last == Part::Noun => break,
                Part::Name
                    if last == Part::Number
                        && at == first + 1
                        && (at == start + 1 || self.word(first).text.ends_with('s'))
                        && literals::is_year(self.word(first).text.trim_end_matches('s')) =>
                {
                    break;
                }
                Part::Name => {
                    at = self.name_end(at, start);
                    end = Some(at);
                    continue;
                }
                Part::Number if last == Part::Noun => break,
                Part::Number => {
                    is_name &= at > start;
                    end = Some(at + 1);
                }
                Part::Noun => (end, is_name) = (Some(at + 1), false),
                Part::Adjective if last != Part::Noun || goes_on => {
                    is_name &= word.is_capitalised()
                }
                Part::Genitive if at > first && (goes_on || next == Part::Adverb) => {
                    is_name = false
                }
                Part::Adverb
                    if (at > start || follows_verb)
                        && last != Part::Noun
                        && last != Part::Name
                        && self.part(self.over(at, Part::Adverb)) == Part::Adjective => {}
                Part::Coordinator | Part::Comma
                    if last == Part::Adjective
                        && (next == Part::Adjective || self.word(at + 1).text.contains('-')) => {}
                _ => break,
            }
            at += 1;
        }
        let (end, words) = (end?, &self.words[first..end?]);
        let head = match words {
            [year] if first == start && literals::is_year(year.text) => Head::Date,
            [only] if only.part == Part::Name && (only.is_month() || only.has(Mark::Time)) => {
                Head::Date
            }
            _ if words.iter().all(|it| it.part == Part::Number)
                || is_name && words.iter().any(|it| it.text == "$") =>
            {
                Head::Number
            }
            _ if is_name => Head::Name,
            _ => Head::Common,
        };
        Some((Kind::Noun(head), end))
    }

    /// Where the name at `at` ends, in the phrase from `start`.
    fn name_end(&self, at: usize, start: usize) -> usize {
        let (mut end, mut has_joint) = (self.over(at, Part::Name), false);
        loop {
            let joint = self.word(end);
            let next = end + 1 + usize::from(self.word(end + 1).is("the") && joint.is("of"));
            let after = self.over(next, Part::Name);
            // "The Arts and Letters Prize" and "the Ministry of Trade and Industry" are one each.
            let is_pair = joint.is("and")
                && self.word(end - 1).has(Mark::Common)
                && self.word(next).has(Mark::Common)
                && (has_joint || self.word(start).is("the") && end == at + 1 && after > next + 1);
            if after == next || self.word(next).is_month() || !(joint.has(Mark::Joint) || is_pair) {
                return end;
            }
            (end, has_joint) = (after, true);
        }
    }

    /// "After" is a preposition in "after the war", and none in "after the war ended".
    fn find_conjunctions(&mut self) {
        let mut has_verb = false;
        for at in 0..self.phrases.len() {
            has_verb |= self.is_finite(at);
            let opens_clause = self.is(at, Part::Preposition)
                && self.first(at).has(Mark::Conjunctive)
                && self.is_noun(at + 1)
                && self.is_finite(at + 2)
                && !self.is_passive(at + 2);
            if opens_clause && (has_verb || at == 0) {
                self.phrases[at].kind = Kind::Word(Part::Subordinator);
            }
        }
    }
}
