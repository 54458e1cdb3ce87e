//! The facts that are read from a sentence, and how sure each is.

use super::clause::{Parser, Subjects};
use super::nominals::Nominal;
use super::predicate::{Frame, Setting};
use super::stance::{self, Report};
use crate::english::{Form, Head, Kind, Mark, Named, Part, Word};
use crate::tokens::single_spaced;
use rdfq_core::Term;
use rdfq_core::pipeline::Value;
use std::ops::Range;

pub(crate) struct Fact {
    pub subject: Subject,
    pub relation: String,
    pub object: Object,
    pub confidence: f64,
}

#[derive(Clone)]
pub(crate) struct Subject {
    pub named: Named,
    /// Whether it is a name, or stands for one.
    pub is_name: bool,
    /// Whether it was found through a pronoun or a description.
    pub is_tied: bool,
    /// Whether, like "the company", it is another entity in each document.
    pub is_local: bool,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Object {
    Entity(Named),
    Literal(Term),
}

impl Object {
    fn text(&self) -> &str {
        match self {
            Self::Entity(named) => named.text(),
            Self::Literal(literal) => literal.text(),
        }
    }

    /// The values of `object_name` and `object`.
    pub fn into_columns(self) -> (Value, Value) {
        match self {
            Self::Entity(named) => (named.name, named.entity.into()),
            Self::Literal(literal) => (Value::Null, literal.into()),
        }
    }
}

impl Parser<'_> {
    pub fn state(&mut self, frame: &Frame<'_>, link: Range<usize>, object: Object) {
        for subject in frame.subjects.iter().filter(|_| !frame.setting.is_withheld) {
            let mut relation = frame.relation.clone();
            self.push_link(&mut relation, link.clone());
            let is_loose = !subject.is_name
                && [subject.named.text().trim_start_matches("The "), &relation, object.text()]
                    .into_iter()
                    .all(is_vague);
            let doubts = [
                subject.is_tied,
                !subject.is_name,
                subject.is_local,
                is_loose,
                is_loose,
                matches!(object, Object::Literal(_)),
            ];
            let doubts = frame.setting.doubts + doubts.map(u8::from).iter().sum::<u8>();
            let confidence = f64::from(9 - doubts.min(8)) / 10.0;
            self.reading.facts.push(Fact {
                subject: subject.clone(),
                relation,
                object: object.clone(),
                confidence,
            });
        }
    }

    /// States that the subjects said something, which is kept as their words.
    pub fn state_report(&mut self, subjects: &Subjects, report: &Report) {
        let (sentence, verbs) = (self.sentence, self.sentence.words_of(report.verb));
        let is_wording = |&at: &usize| {
            !matches!(
                sentence.kind(at),
                Kind::Word(Part::Comma | Part::Quote | Part::Break | Part::Subordinator)
            )
        };
        let (Some(first), Some(last)) =
            (report.said.clone().find(is_wording), report.said.clone().rfind(is_wording))
        else {
            return;
        };
        let is_denial =
            verbs.iter().any(|it| it.text.starts_with("den") || it.text.starts_with("doubt"));
        let is_passive = verbs.iter().any(|it| it.has(Mark::Be));
        if is_denial || is_passive || stance::is_withheld(verbs) {
            return;
        }
        let (mut relation, _) = self.relation(report.verb, None, Setting::MAIN);
        if sentence.first(report.verb + 1).is("that") {
            relation.push_str(" that");
        }
        let said =
            sentence.span(&(sentence.phrases[first].words.start..sentence.phrases[last].words.end));
        let mut said = single_spaced(&sentence.text[said]);
        // A quotation may open or close just outside the words.
        if said.matches(['"', '“', '”']).count() % 2 == 1 {
            said.retain(|it| !matches!(it, '"' | '“' | '”'));
        }
        self.state(
            &Frame { relation, ..Frame::apposed(subjects) },
            0..0,
            Object::Literal(Term::string(&said)),
        );
    }

    /// States the date of "In 1990, the bank was sold".
    pub fn state_time(&mut self, frame: &Frame<'_>) {
        if let Some((link, date)) = frame
            .setting
            .time
            .filter(|_| frame.is_whole)
            .and_then(|it| Some((it, self.nominal(it + 1, false)?)))
        {
            let object = self.value(&date, self.sentence.first(link));
            self.state(frame, link..link + 1, object);
        }
    }

    /// States that the subjects are what these words say, unless that depends on who "his" or "our" is.
    pub fn state_class(&mut self, subjects: &Subjects, words: Range<usize>) {
        let (sentence, class) = (self.sentence, self.sentence.bare(words));
        if sentence.words[class.clone()]
            .iter()
            .all(|it| it.part != Part::Possessive && !it.has(Mark::Deictic))
        {
            self.state(
                &Frame::apposed(subjects),
                0..0,
                Object::Literal(Term::string(&sentence.written(class))),
            );
        }
    }

    /// States what "the painter Mira Holt" or "President Holt", which starts at `at`, says of her.
    pub fn describe_titled(&mut self, at: usize, subjects: &Subjects) {
        let sentence = self.sentence;
        let Some(name) =
            self.nominal(at, true).filter(|it| it.head == Head::Name && subjects.len() == 1)
        else {
            return;
        };
        let first = sentence.word(name.words.start);
        // In "a town Ada visited", Ada is no town.
        let is_title = || {
            !sentence.first(at).is_any(&["a", "an", "each", "every"])
                && sentence.word(name.words.start - 1).form != Form::Third
                && sentence.word(name.words.start - 1).has(Mark::Common)
        };
        if name.next == at + 2 && is_title() {
            self.state_class(subjects, sentence.phrases[at].words.clone());
        } else if name.words.len() > 1
            && first.is_any(&["president", "professor", "senator"])
            && !sentence.word(name.words.start + 1).is("of")
        {
            self.state_class(subjects, name.words.start..name.words.start + 1);
        }
    }

    pub fn describe_all_titled(&mut self, items: &[Nominal], setting: Setting) {
        let sentence = self.sentence;
        for item in items.iter().filter(|it| {
            !setting.is_withheld
                && it.head == Head::Name
                && it.next >= 2
                && sentence.is_noun(it.next - 2)
        }) {
            let subjects = self.subject(item).into_iter().collect();
            self.describe_titled(item.next - 2, &subjects);
        }
    }

    pub fn note_class(&mut self, frame: &Frame<'_>, class: &Nominal) {
        if let [subject] = &frame.subjects[..]
            && !frame.setting.is_withheld
        {
            self.referents.note_class(&subject.named, self.sentence.word(class.words.end - 1));
        }
    }

    pub fn push_link(&self, relation: &mut String, link: Range<usize>) {
        let prepositions = link.filter(|&it| self.sentence.is(it, Part::Preposition));
        prepositions.for_each(|it| push_word(relation, self.sentence.first(it)));
    }
}

pub(super) fn push_word(relation: &mut String, word: &Word<'_>) {
    relation.extend((!relation.is_empty()).then_some(' '));
    let start = relation.len();
    relation.push_str(word.text);
    relation[start..].make_ascii_lowercase();
}

/// With no name and no number, "the response is captured as an object" says little outside its page.
fn is_vague(text: &str) -> bool {
    !text.contains(|c: char| c.is_uppercase() || c.is_ascii_digit())
}
