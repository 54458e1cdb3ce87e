//! The subjects of a sentence's clauses, and the asides that stand between each and its verb.

use super::facts::{Fact, Subject};
use super::nominals::Nominal;
use super::predicate::Setting;
use super::stance::{self, Report};
use crate::Mention;
use crate::english::{Form, Head, Kind, Mark, Named, Part, Referents, Sentence};
use smallvec::SmallVec;
use std::ops::Range;

/// No list, aside or verb is looked for beyond this many phrases.
pub(super) const REACH: usize = 24;

pub(super) type Subjects = SmallVec<[Subject; 1]>;

/// What a sentence asserts.
#[derive(Default)]
pub(crate) struct Reading {
    pub facts: Vec<Fact>,
    /// The bytes that are denied, hedged or only reported.
    pub withheld: Vec<Range<usize>>,
}

/// Positions are of phrases, unless they are called words.
pub(super) struct Parser<'a> {
    pub sentence: &'a Sentence<'a>,
    pub mentions: &'a [Mention],
    pub referents: &'a mut Referents,
    /// Where the run of asserted phrases ends.
    pub end: usize,
    pub report: Option<Report>,
    has_subject: bool,
    pub reading: Reading,
}

pub(crate) fn read(
    sentence: &Sentence<'_>,
    mentions: &[Mention],
    referents: &mut Referents,
) -> Reading {
    let was_in_quotation = referents.is_in_quotation;
    referents.is_in_quotation ^=
        sentence.words.iter().filter(|it| matches!(it.text, "\"" | "“" | "”")).count() % 2 == 1;
    let runs = if was_in_quotation { Vec::new() } else { stance::asserted(sentence) };
    let mut parser = Parser {
        sentence,
        mentions,
        referents,
        end: 0,
        report: None,
        has_subject: false,
        reading: Reading::default(),
    };
    for stance::Run { phrases: run, report } in runs {
        if parser.end < run.start {
            parser.withhold(parser.end..run.start);
        }
        (parser.end, parser.report) = (run.end, report);
        let mut at = run.start;
        while at < parser.end {
            at = parser.clause(at).max(at + 1);
        }
    }
    if parser.end < sentence.phrases.len() {
        parser.withhold(parser.end..sentence.phrases.len());
    }
    if !parser.has_subject {
        parser.referents.note_subject(None);
    }
    parser.reading
}

impl Parser<'_> {
    pub fn withhold(&mut self, phrases: Range<usize>) {
        let all = &self.sentence.phrases;
        self.reading.withheld.push(
            self.sentence.span(&(all[phrases.start].words.start..all[phrases.end - 1].words.end)),
        );
    }

    /// Reads the clause that starts at `start`, if one does, and says where the next may start.
    fn clause(&mut self, start: usize) -> usize {
        let sentence = self.sentence;
        let opening = (sentence.is_passive(start) && start == 0).then_some(start);
        let at = match sentence.kind(start) {
            Kind::Noun(_) => start,
            Kind::Word(Part::Preposition) | Kind::Verbs | Kind::Adjective => {
                self.past_opening(start)
            }
            Kind::Word(Part::Relative) => return self.past_verb(start),
            _ if sentence.first(start).is_any(&["whose", "whom"]) => return self.past_verb(start),
            _ => return start + 1,
        };
        let mut nominals = self.list(at, true);
        let Some(last) = nominals.last_mut() else { return at };
        let is_time = last.head == Head::Date
            || last.head == Head::Common && sentence.word(last.words.end - 1).has(Mark::Time);
        let after_time = last.next + usize::from(sentence.is(last.next, Part::Adverb));
        if is_time && (sentence.is_noun(after_time) || sentence.is(after_time, Part::Comma)) {
            return after_time;
        }
        let mut next = self.past_prepositions(last.next);
        if last.head == Head::Common {
            last.words.end = sentence.phrases[next - 1].words.end;
        }
        // As in "That night, Ada left".
        let after = self.nominal(next + 1, true).map(|it| self.past_prepositions(it.next));
        if sentence.is(next, Part::Comma)
            && after.is_some_and(|it| sentence.is_finite(it) && !sentence.is_passive(it))
            && !self.is_verb_ahead(after.unwrap_or_default() + 1)
        {
            return next + 1;
        }
        if !(next..self.end.min(next + REACH)).any(|it| sentence.is_finite(it))
            && self.end == sentence.phrases.len()
        {
            return next;
        }
        // A list's last item, or an aside, has a comma before the verb and is no subject.
        if sentence.is(next, Part::Comma)
            && sentence.is_finite(next + 1)
            && !self.is_verb_ahead(next + 2)
            && !sentence.is_passive(next + 1)
        {
            return self.past_verb(next);
        }
        let subjects = match self.apposed_name(&nominals, next) {
            Some(name) => {
                let subjects = self.subjects(std::slice::from_ref(&name));
                self.state_class(&subjects, nominals[0].words.clone());
                (next, nominals[0]) = (name.next, name);
                subjects
            }
            None => self.subjects(&nominals),
        };
        self.describe_titled(at, &subjects);
        if let Some(opening) = opening {
            self.predicate(&subjects, opening, Setting::ASIDE);
        }
        while let Some(after) = self.aside(&subjects, &nominals[0], next) {
            next = after;
        }
        if next > nominals[0].next && !sentence.is_finite(next) {
            let is_close = |&it: &usize| sentence.is(it, Part::Comma) && sentence.is_finite(it + 1);
            let close = (next..self.end.min(next + REACH))
                .take_while(|&it| !sentence.is_finite(it))
                .find(is_close);
            next = close.map_or(next, |it| it + 1);
        }
        if let Some(report) = self.report.take_if(|it| it.verb == next || it.verb + 1 == at) {
            self.state_report(&subjects, &report);
        }
        // In "saw the navy come", the navy is no subject.
        let is_infinitive = at > 0
            && sentence.first(next).part == Part::Verb
            && sentence.first(next).form == Form::Plain
            && nominals.len() == 1
            && nominals[0].head == Head::Name
            && sentence.is(at - 1, Part::Coordinator);
        if next >= self.end || !sentence.is_finite(next) || is_infinitive {
            return self.past_verb(next);
        }
        self.predicate(
            &subjects,
            next,
            Setting { doubts: u8::from(at > 0), time: self.opening_time(at), ..Setting::MAIN },
        )
    }

    /// The preposition of "In 1990," before the subject at `at`.
    fn opening_time(&self, at: usize) -> Option<usize> {
        let sentence = self.sentence;
        let start = at.checked_sub(2 + usize::from(at > 0 && sentence.is(at - 1, Part::Comma)))?;
        (start == 0
            && sentence.is(0, Part::Preposition)
            && sentence.kind(1) == Kind::Noun(Head::Date))
        .then_some(start)
    }

    /// Passes over "In 1990," or "Founded in Oslo,".
    fn past_opening(&self, start: usize) -> usize {
        let sentence = self.sentence;
        let is_subject = |at: usize| {
            let is_bare = sentence.is_noun(at)
                && (sentence.is_noun(at - 1) || sentence.is(at - 1, Part::Adverb));
            is_bare && sentence.is_finite(self.past_prepositions(at + 1))
        };
        for at in start + 1..self.end {
            match sentence.kind(at) {
                Kind::Word(Part::Comma | Part::Subordinator | Part::Break) => return at + 1,
                _ if is_subject(at) => return at,
                _ => {}
            }
        }
        self.end
    }

    /// Passes over the rest of a clause that cannot be read, so that no part of it is taken for a subject.
    fn past_verb(&mut self, at: usize) -> usize {
        let verb = (at..self.end).find(|&it| self.sentence.is_finite(it));
        let Some(verb) = verb else { return self.end };
        self.predicate(&Subjects::new(), verb, Setting::MAIN)
    }

    /// Whether a verb comes that has no subject but the one in hand.
    pub fn is_verb_ahead(&self, from: usize) -> bool {
        let sentence = self.sentence;
        let stop = (from..(from + REACH).min(sentence.phrases.len())).find(|&at| {
            sentence.is_finite(at) && !sentence.is_passive(at)
                || matches!(
                    sentence.kind(at),
                    Kind::Word(Part::Relative | Part::Subordinator | Part::Break)
                )
        });
        stop.is_some_and(|at| {
            let has_own = sentence.kind(at - 1) == Kind::Noun(Head::Pronoun)
                || sentence.is_noun(at - 1)
                    && at >= 2
                    && matches!(sentence.kind(at - 2), Kind::Word(Part::Comma | Part::Coordinator));
            sentence.is_finite(at) && !sentence.is(at - 1, Part::Coordinator) && !has_own
        })
    }

    /// Reads a relative clause, a participle or an apposition at `at`, and says where it ends.
    fn aside(&mut self, subjects: &Subjects, first: &Nominal, at: usize) -> Option<usize> {
        let sentence = self.sentence;
        let has_comma = sentence.is(at, Part::Comma);
        let at = Some(at + usize::from(has_comma)).filter(|&it| it < self.end)?;
        // In "the mayor of Paris, which", the aside may be about Paris.
        let is_plain =
            sentence.words[first.words.clone()].iter().all(|it| it.part != Part::Preposition);
        let nobody = Subjects::new();
        let about = if is_plain || first.head == Head::Name || sentence.first(at).is("who") {
            subjects
        } else {
            &nobody
        };
        match sentence.kind(at) {
            Kind::Word(Part::Relative) if sentence.kind(at + 1) == Kind::Verbs => {
                Some(self.predicate(about, at + 1, Setting::ASIDE))
            }
            Kind::Verbs if !sentence.is_finite(at) => {
                Some(self.predicate(about, at, Setting::ASIDE))
            }
            Kind::Verbs => {
                let is_participle =
                    sentence.is_passive(at) || has_comma && sentence.first(at).has(Mark::State);
                (is_participle && self.is_verb_ahead(at + 1))
                    .then(|| self.predicate(about, at, Setting::ASIDE))
            }
            _ if !has_comma => None,
            Kind::Noun(Head::Common) if first.head == Head::Name => {
                Some(self.apposition(subjects, at).max(at + 1))
            }
            _ => (at + 1..self.end.min(at + REACH))
                .find(|&it| sentence.is(it, Part::Comma) && sentence.is_finite(it + 1)),
        }
    }

    /// The subjects that mean something outside the sentence.
    fn subjects(&mut self, nominals: &[Nominal]) -> Subjects {
        let subjects = Subjects::from_iter(nominals.iter().filter_map(|it| self.subject(it)));
        match (&subjects[..], nominals) {
            ([subject], [nominal]) if subject.is_name => {
                let words = &self.sentence.words[self.sentence.bare(nominal.words.clone())];
                self.referents.note_subject(Some((&subject.named, nominal.head, words)));
            }
            (_, [nominal])
                if self.referents.is_unnamed(self.sentence.word(nominal.words.start)) => {}
            (_, [_]) => self.referents.note_subject(None),
            _ => self.referents.note_several(),
        }
        self.has_subject |= !subjects.is_empty();
        subjects
    }

    pub fn subject(&mut self, nominal: &Nominal) -> Option<Subject> {
        let sentence = self.sentence;
        let words = &sentence.words[nominal.words.clone()];
        let tied = |named| Subject { named, is_name: true, is_tied: true, is_local: false };
        let common = |name: String| Subject {
            named: Named { name: name.into(), entity: None, sort: None },
            is_name: false,
            is_tied: false,
            is_local: words[0].part != Part::Noun && words[0].part != Part::Adjective,
        };
        match nominal.head {
            Head::Name => Some(Subject {
                named: self.referents.name(sentence, nominal.words.clone(), self.mentions),
                is_name: true,
                is_tied: false,
                is_local: false,
            }),
            Head::Pronoun if self.referents.is_unnamed(&words[0]) => {
                Some(common(words[0].text.into()))
            }
            Head::Pronoun => self.referents.pronoun(&words[0]).map(tied),
            Head::Date | Head::Number => None,
            Head::Common
                if words.iter().any(|it| {
                    it.has(Mark::Negative) || it.has(Mark::Hedge) && it.part == Part::Adjective
                }) =>
            {
                None
            }
            Head::Common
                if words[0].part == Part::Possessive && !self.referents.is_unnamed(&words[0]) =>
            {
                let mut name = format!("{}'s", self.referents.pronoun(&words[0])?.text());
                sentence.write(nominal.words.start + 1..nominal.words.end, &mut name);
                Some(Subject { is_tied: true, is_local: false, ..common(name) })
            }
            Head::Common => self.referents.described(words).map(tied).or_else(|| {
                let is_vague = words.iter().any(|it| it.has(Mark::Deictic));
                (!is_vague).then(|| common(sentence.written(nominal.words.clone())))
            }),
        }
    }
}
