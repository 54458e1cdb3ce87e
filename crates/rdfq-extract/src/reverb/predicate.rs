//! The verbs of a clause, those joined to them, and the clauses that hang on their objects.

use super::clause::{Parser, Subjects};
use super::facts::push_word;
use super::nominals::Nominal;
use super::stance;
use crate::english::{Form, Head, Kind, Mark, Part, Word};

/// Adverbs that are part of a verb's meaning.
const PARTICLES: [&str; 6] = ["ahead", "apart", "aside", "away", "back", "forward"];
const DEEPEST: u8 = 4;

/// Where a verb stands.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    /// Whether the main verb is still to come.
    pub is_aside: bool,
    pub is_withheld: bool,
    pub depth: u8,
    /// Each lowers the confidence by a tenth.
    pub doubts: u8,
    /// The preposition of a date that opens the sentence.
    pub time: Option<usize>,
}

impl Setting {
    pub const MAIN: Self =
        Self { is_aside: false, is_withheld: false, depth: 0, doubts: 0, time: None };
    pub const ASIDE: Self = Self { is_aside: true, depth: 1, doubts: 1, ..Self::MAIN };
}

/// A verb's facts as they are being read.
pub(super) struct Frame<'a> {
    pub subjects: &'a Subjects,
    pub relation: String,
    pub is_copula: bool,
    /// Whether the relation has all that the verb needs, so that a date can be added to it.
    pub is_whole: bool,
    pub setting: Setting,
}

impl<'a> Frame<'a> {
    pub fn apposed(subjects: &'a Subjects) -> Self {
        Self {
            subjects,
            relation: "is".into(),
            is_copula: true,
            is_whole: false,
            setting: Setting::ASIDE,
        }
    }
}

impl Parser<'_> {
    /// Reads the verbs at `at` with all that follows from them, and says where that ends.
    pub fn predicate(&mut self, subjects: &Subjects, mut at: usize, mut setting: Setting) -> usize {
        let (sentence, is_outer_withheld) = (self.sentence, setting.is_withheld);
        let mut before = None;
        loop {
            let (relation, is_copula) = self.relation(at, before, setting);
            let shares_stance = before.is_some()
                && sentence.verbs(at).all(|it| it.part == Part::Verb)
                && !sentence.first(at - 1).is("but");
            setting.is_withheld = is_outer_withheld
                || shares_stance && setting.is_withheld
                || stance::is_withheld(sentence.words_of(at));
            let nobody = Subjects::new();
            let mut frame = Frame {
                subjects: if relation.is_empty() { &nobody } else { subjects },
                relation,
                is_copula,
                is_whole: sentence.words_of(at).iter().any(|it| it.has(Mark::Be)) && !is_copula,
                setting,
            };
            let (mut next, last) = self.complements(&mut frame, at + 1);
            self.state_time(&frame);
            (setting.time, frame.setting.time) = (None, None);
            next = self.sequel(&frame, next, last);
            if setting.is_withheld {
                self.withhold(at..next);
            }
            let has_comma = sentence.is(next, Part::Comma);
            let joint = next + usize::from(has_comma);
            let verb = joint + usize::from(sentence.is(joint, Part::Coordinator));
            let is_listed = has_comma
                && verb == joint
                && sentence.is_finite(verb)
                && sentence.is_finite(at)
                && !sentence.is_passive(verb);
            let is_listed = is_listed
                || has_comma
                    && verb == joint
                    && sentence.verbs(verb).next().is_some_and(|it| it.form == Form::Gerund);
            let is_ours = if has_comma {
                setting.depth == 0 && (verb > joint || is_listed)
            } else {
                verb > joint
            };
            if verb >= self.end || sentence.kind(verb) != Kind::Verbs || !is_ours {
                return next;
            }
            setting.is_withheld |= sentence.first(joint).is("or");
            setting.doubts += u8::from(before.is_none());
            (before, at) = (Some(at), verb);
        }
    }

    /// The verbs at `at` as a relation, with any auxiliary that they share with those `before`, and
    /// whether they say what the subject is. It is empty if they have no tense.
    pub fn relation(&self, at: usize, before: Option<usize>, setting: Setting) -> (String, bool) {
        let sentence = self.sentence;
        let (Some(first), Some(last)) = (sentence.verbs(at).next(), sentence.verbs(at).next_back())
        else {
            return Default::default();
        };
        let mut relation = String::with_capacity(32);
        let is_reduced = before.is_none()
            && setting.depth > 0
            && !(at > 0 && sentence.is(at - 1, Part::Relative));
        let is_plain = |it: &Word<'_>| it.part == Part::Verb && it.form == Form::Plain;
        match before
            .filter(|&it| is_plain(first) && sentence.verbs(it).next_back().is_some_and(is_plain))
        {
            // "He's" may be "he is" or "he has".
            _ if !first.text.starts_with(char::is_alphabetic) => return Default::default(),
            _ if first.form == Form::Gerund
                && (first.part != Part::Verb
                    || before.is_none_or(|it| {
                        !sentence.is(at - 1, Part::Comma) && sentence.is_finite(it)
                    }))
                || sentence
                    .words_of(at)
                    .iter()
                    .find(|it| it.part != Part::Adverb)
                    .is_some_and(|it| it.part == Part::To) =>
            {
                return Default::default();
            }
            Some(before) => {
                let words = sentence.words_of(before);
                let verb = words.iter().rposition(is_plain).unwrap_or_default();
                words[..verb]
                    .iter()
                    .filter(|it| it.part != Part::Adverb)
                    .for_each(|it| push_word(&mut relation, it));
            }
            None if is_reduced
                || sentence.is_passive(at)
                    && (before.is_some() || first.has(Mark::ParticipleOnly)) =>
            {
                relation.push_str(if first.has(Mark::State) { "is" } else { "was" });
            }
            None => {}
        }
        sentence
            .words_of(at)
            .iter()
            .filter(|it| it.part != Part::Adverb || it.is_any(&PARTICLES))
            .for_each(|it| push_word(&mut relation, it));
        (relation, last.has(Mark::Be))
    }

    /// Whether the verb at `at`, which follows an object, describes that object.
    pub fn is_participle(&self, at: usize) -> bool {
        let sentence = self.sentence;
        let is_past = sentence.verbs(at).next().is_some_and(|it| {
            it.part == Part::Verb
                && (it.form == Form::Past && !it.has(Mark::PastOnly) || it.has(Mark::Unchanging))
        });
        sentence.is_passive(at)
            || is_past
                && (sentence.is(at + 1, Part::Preposition)
                    || sentence.first(at).has(Mark::State)
                    || sentence.words_of(at).iter().any(|it| it.part == Part::To))
    }

    /// Reads what is said of the `last` noun phrase before `at`, and says where that ends.
    fn sequel(&mut self, frame: &Frame<'_>, at: usize, last: Option<Nominal>) -> usize {
        let sentence = self.sentence;
        let has_comma = sentence.is(at, Part::Comma);
        let start = at + usize::from(has_comma);
        if start >= self.end || frame.setting.depth >= DEEPEST {
            return at;
        }
        let is_relative = sentence.is(start, Part::Relative)
            && sentence.kind(start + 1) == Kind::Verbs
            && start + 1 < self.end;
        let is_participle = if has_comma || frame.setting.is_aside {
            sentence.is_passive(start) && !(has_comma && frame.setting.is_aside)
        } else {
            self.is_participle(start)
        };
        let is_apposed = has_comma
            && sentence.kind(start) == Kind::Noun(Head::Common)
            && sentence.first(start).is_any(&["a", "an", "the"])
            && last.as_ref().is_some_and(|it| it.head == Head::Name)
            && !self.has_own_verb(start)
            && sentence.first(0).part != Part::Verb;
        if !(is_relative || is_participle || is_apposed) {
            return at;
        }
        // In "X is a bank that lends", and "a bank in Oslo founded by", it is X that is meant.
        let is_of_subject = frame.is_copula
            && !(is_relative
                && !frame.relation.contains(' ')
                && last.as_ref().is_some_and(|it| it.head == Head::Name))
            && last.as_ref().is_none_or(|it| it.head != Head::Name || !has_comma)
            && (is_participle
                && (!has_comma
                    || sentence.first(start).has(Mark::State)
                    || sentence.first(start).has(Mark::Passive))
                || !is_participle && last.is_some()
                || sentence.first(start).is("who"));
        let about = match last {
            _ if is_of_subject => frame.subjects.clone(),
            _ if is_participle && has_comma && !sentence.first(start).has(Mark::State) => {
                Subjects::new()
            }
            _ if is_relative && !has_comma && !sentence.first(start).is("who") => Subjects::new(),
            Some(last) if last.head == Head::Name || last.head == Head::Common => {
                self.subject(&last).into_iter().collect()
            }
            _ => Subjects::new(),
        };
        let setting = Setting {
            depth: frame.setting.depth + 1,
            doubts: frame.setting.doubts + 1,
            ..frame.setting
        };
        match () {
            () if is_apposed && setting.is_withheld => at,
            () if is_apposed => self.apposition(&about, start),
            () => self.predicate(&about, start + usize::from(is_relative), setting),
        }
    }

    fn has_own_verb(&self, at: usize) -> bool {
        let next = self.past_prepositions(at + 1);
        !matches!(self.sentence.kind(next), Kind::Word(Part::Comma | Part::Break | Part::Relative))
            || self.sentence.first(next + 1).is("and") && self.sentence.is_noun(next + 2)
    }

    /// Reads "the head of Tern Labs" after a name as if "is" stood between.
    pub fn apposition(&mut self, subjects: &Subjects, at: usize) -> usize {
        let mut frame = Frame::apposed(subjects);
        let (next, last) = self.complements(&mut frame, at);
        frame.setting.depth = DEEPEST - 1;
        self.sequel(&frame, next, last)
    }
}
