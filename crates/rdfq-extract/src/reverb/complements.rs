//! What follows a verb: a fact for its object, and one for each preposition.

use super::clause::{Parser, REACH};
use super::facts::Object;
use super::nominals::Nominal;
use super::predicate::{Frame, Setting};
use super::stance;
use crate::english::{Head, Kind, Mark, Named, Part, Word, literals};
use rdfq_core::Term;
use std::ops::Range;

/// A longer noun phrase is an object, and never part of a relation.
const LONGEST_IN_RELATION: usize = 4;

impl Parser<'_> {
    /// Reads the object and the prepositional phrases from `at`. Gives their end, and the last noun phrase.
    pub fn complements(
        &mut self,
        frame: &mut Frame<'_>,
        mut at: usize,
    ) -> (usize, Option<Nominal>) {
        let (sentence, mut last) = (self.sentence, None);
        if sentence.kind(at) == Kind::Adjective && at < self.end {
            let words = sentence.phrases[at].words.clone();
            frame.setting.is_withheld |= stance::is_withheld(sentence.words_of(at));
            at += 1;
            if sentence.is(at, Part::Preposition) {
                sentence.write(words, &mut frame.relation);
            } else if !frame
                .subjects
                .iter()
                .any(|it| it.is_tied || it.named.text().eq_ignore_ascii_case("it"))
                && at < self.end
            {
                at = self.phrase_end(at, frame.setting);
                let words = words.start..sentence.phrases[at - 1].words.end;
                self.state(frame, at..at, Object::Literal(Term::string(&sentence.written(words))));
            }
        }
        at += usize::from(sentence.first(at).text == ":" && at < self.end);
        // A phrase that follows a noun's own may belong to that noun, and then only a date is safe.
        let mut values_left = usize::MAX;
        for _ in 0..REACH {
            let links = (at..self.end)
                .take(3)
                .take_while(|&it| {
                    matches!(sentence.kind(it), Kind::Word(Part::Preposition | Part::Adverb))
                })
                .count();
            let (link, items) = (at..at + links, self.list(at + links, false));
            let is_linked = link.clone().any(|it| sentence.is(it, Part::Preposition));
            let Some(first) = items.first().filter(|_| is_linked || last.is_none()) else { break };
            let next = items[items.len() - 1].next;
            if !frame.setting.is_aside && sentence.is_finite(next) && !self.is_participle(next) {
                // It is the subject of a clause that the verb may not vouch for.
                self.end = at;
                break;
            }
            let goes_on = sentence.first(next).is("of") && sentence.is_noun(next + 1)
                || sentence.first(next).is("or")
                || sentence.first(at).is("between")
                || first.head != Head::Date
                    && (sentence.is_noun(next) && is_linked || sentence.first(next).text == "+")
                || sentence.first(next).is("and")
                    && sentence.kind(next + 1) == Kind::Noun(Head::Common)
                    && sentence.first(next + 1).part == Part::Name;
            let is_value = matches!(first.head, Head::Name | Head::Date | Head::Number) && !goes_on;
            // In "moved to the Tern Building in Oslo", nothing moved in Oslo.
            let is_place_of_last = last.is_some()
                && !frame.is_whole
                && sentence.first(at).is_any(&["in", "at", "on", "near"]);
            if (values_left == 0 || is_place_of_last && values_left != 1)
                && first.head != Head::Date
            {
                break;
            } else if is_value {
                // In "presented Bo with a prize", nobody presented Bo.
                let is_partial = !is_linked
                    && first.head == Head::Name
                    && items.len() == 1
                    && sentence.first(next).is_any(&["as", "into", "with"])
                    && sentence.is_noun(next + 1);
                for item in items.iter().filter(|_| !is_partial) {
                    let object = self.value(item, sentence.first(link.end.max(1) - 1));
                    self.state(frame, link.clone(), object);
                }
                self.describe_all_titled(&items, frame.setting);
                values_left =
                    if is_linked || items.len() == 1 { values_left.saturating_sub(1) } else { 0 };
                if items.len() == 1 && !frame.is_whole && first.head == Head::Name {
                    self.push_link(&mut frame.relation, link);
                    sentence.write(sentence.bare(first.words.clone()), &mut frame.relation);
                    frame.is_whole = true;
                }
                frame.setting.doubts += u8::from(last.is_none());
            } else if items.len() == 1 && self.is_in_relation(first) {
                self.extend_relation(frame, link, first);
                (values_left, frame.is_whole) = (1, false);
            } else {
                if let Some(name) =
                    self.apposed_name(&items, next).filter(|_| !frame.setting.is_aside)
                {
                    let object = self.value(&name, &Word::BEYOND);
                    self.state(frame, link, object);
                    let named = self
                        .subject(&name)
                        .into_iter()
                        .filter(|_| !frame.setting.is_withheld)
                        .collect();
                    self.state_class(&named, first.words.clone());
                    return (name.next, Some(name));
                }
                // "X is a bank that lends" says two things of X.
                let is_class = frame.is_copula
                    && !is_linked
                    && sentence.word(first.words.start).is_any(&["a", "an"]);
                let end = self.phrase_end(next, frame.setting);
                let is_of_subject = sentence.is(end, Part::Relative) || self.is_participle(end);
                let end = if is_class && is_of_subject {
                    end
                } else {
                    self.restriction_end(end, frame.setting)
                };
                frame.is_whole &= is_linked;
                let last = self.describe(frame, link, &items, end);
                return (self.closing_date(frame, end), last);
            }
            (at, last) = (next, items.last().cloned());
            // As in "born in Ely, England, in 1950".
            let region = self.nominal(at + 1, true).filter(|it| {
                is_linked
                    && sentence.is(at, Part::Comma)
                    && first.head == Head::Name
                    && it.head == Head::Name
            });
            if let Some(region) = region.filter(|it| {
                !sentence.is_finite(self.past_prepositions(it.next)) || frame.setting.is_aside
            }) {
                at = region.next
                    + usize::from(
                        sentence.is(region.next, Part::Comma)
                            && sentence.is(region.next + 1, Part::Preposition),
                    );
            }
        }
        (at, last)
    }

    /// States the date in "died of a fever, on 1 May 1947", and says where the verb's phrases end.
    fn closing_date(&mut self, frame: &Frame<'_>, at: usize) -> usize {
        let sentence = self.sentence;
        let is_dated = sentence.is(at, Part::Comma)
            && sentence.is(at + 1, Part::Preposition)
            && frame.is_whole;
        let Some(date) = self.nominal(at + 2, false).filter(|it| is_dated && it.head == Head::Date)
        else {
            return at;
        };
        let object = self.value(&date, sentence.first(at + 1));
        self.state(frame, at + 1..at + 2, object);
        date.next
    }

    /// Whether a noun phrase is short and leads on to a name or a value, as "the capital of Peru" does.
    fn is_in_relation(&self, nominal: &Nominal) -> bool {
        let sentence = self.sentence;
        let next = self
            .nominal(nominal.next + 1, true)
            .filter(|_| sentence.is(nominal.next, Part::Preposition));
        let is_value = |it: Nominal| {
            matches!(it.head, Head::Name | Head::Date | Head::Number)
                && !sentence.first(it.next).is_any(&["of", "or"])
                && !(it.head == Head::Date && sentence.first(nominal.next).is("of"))
        };
        let words = &sentence.words[sentence.bare(nominal.words.clone())];
        let is_last = |it: &Nominal| {
            !sentence.is(it.next, Part::Preposition)
                || sentence.kind(it.next + 1) == Kind::Noun(Head::Date)
        };
        nominal.head == Head::Common
            && words.len() <= LONGEST_IN_RELATION
            && next.filter(is_last).is_some_and(is_value)
            && !sentence.first(nominal.next).is("between")
            && !words.iter().any(|it| it.has(Mark::Negative))
    }

    fn extend_relation(&mut self, frame: &mut Frame<'_>, link: Range<usize>, nominal: &Nominal) {
        let sentence = self.sentence;
        let mut words = sentence.bare(nominal.words.clone());
        if frame.is_copula && link.is_empty() {
            self.note_class(frame, nominal);
            // "Is the second city of" does not say "is city of", so the modifiers stay. After "a"
            // most only narrow it, and are a fact of their own.
            if sentence.word(nominal.words.start).is_any(&["a", "an"]) {
                let kept = words.clone().find(|&it| {
                    sentence.word(it).has(Mark::Revoking) || sentence.word(it).part == Part::Noun
                });
                if kept > Some(words.start) {
                    self.state(
                        frame,
                        link.clone(),
                        Object::Literal(Term::string(&sentence.written(words.clone()))),
                    );
                }
                words.start = kept.unwrap_or(words.start);
            }
        }
        self.push_link(&mut frame.relation, link);
        sentence.write(words, &mut frame.relation);
    }

    /// Where a description ends whose first noun phrase ends at `at`.
    fn phrase_end(&self, mut at: usize, setting: Setting) -> usize {
        let (sentence, limit) = (self.sentence, self.end.min(at + REACH));
        while at + 1 < limit {
            let link = (at..limit).take(3).take_while(|&it| match sentence.kind(it) {
                Kind::Word(Part::Preposition) => true,
                Kind::Word(Part::Coordinator) => it == at && !sentence.first(it).is("but"),
                Kind::Adjective => sentence.is(it + 1, Part::Preposition),
                Kind::Verbs => {
                    !sentence.is_finite(it)
                        && !sentence.is_passive(it)
                        && !sentence.is(it - 1, Part::Coordinator)
                }
                _ => false,
            });
            let after = at + link.count();
            let Some(nominal) = self.nominal(after, false).filter(|_| after > at) else {
                if sentence.kind(after) != Kind::Adjective
                    || after >= limit
                    || sentence.is_finite(after + 1)
                {
                    break;
                }
                at = after + 1;
                continue;
            };
            let opens_clause = sentence.is(at, Part::Coordinator)
                && sentence.is_finite(self.past_prepositions(nominal.next));
            if opens_clause && !setting.is_aside {
                break;
            }
            at = nominal.next;
        }
        at
    }

    /// Where a description ends that is read up to `at`. Any clause that narrows it is part of it,
    /// since "the skills they need" cut short would mislead.
    fn restriction_end(&self, mut at: usize, setting: Setting) -> usize {
        let (sentence, limit) = (self.sentence, self.end.min(at + REACH));
        while at < limit {
            let is_main = sentence.is_finite(at)
                && setting.is_aside
                && !sentence.is_passive(at)
                && !sentence.is(at - 1, Part::Relative);
            match sentence.kind(at) {
                _ if is_main => break,
                Kind::Word(Part::Comma | Part::Break | Part::Coordinator)
                    if self.is_listing(at) =>
                {
                    at += 1
                }
                Kind::Word(Part::Comma | Part::Break | Part::Coordinator | Part::Quote) => break,
                Kind::Word(Part::Subordinator)
                    if !sentence.first(at).is_any(&["where", "whose", "whom"]) =>
                {
                    break;
                }
                Kind::Noun(_) => at = self.phrase_end(at + 1, setting),
                _ => at += 1,
            }
        }
        at
    }

    /// Whether the mark or the "and" at `at` leads on to more of a list, or to examples.
    fn is_listing(&self, at: usize) -> bool {
        let sentence = self.sentence;
        let is_item = |at: usize| {
            self.nominal(at, false).is_some_and(|it| {
                it.head != Head::Pronoun
                    && sentence.kind(self.past_prepositions(it.next)) != Kind::Verbs
            })
        };
        let ahead = (at..self.end.min(at + REACH)).take_while(|&it| {
            !matches!(
                sentence.kind(it),
                Kind::Verbs | Kind::Word(Part::Subordinator | Part::Relative)
            )
        });
        let is_closed =
            || ahead.clone().any(|it| sentence.first(it).is_any(&["and", "or"]) && is_item(it + 1));
        match sentence.first(at).text {
            "," if sentence.first(at + 1).is_any(&["such", "including"]) => true,
            "," => {
                (is_item(at + 1) || sentence.is(at + 1, Part::Coordinator) && is_item(at + 2))
                    && is_closed()
            }
            ":" | "and" | "or" => is_item(at + 1),
            _ => false,
        }
    }

    /// States an object that is no name or value, and runs up to `end`. Gives its last noun phrase.
    fn describe(
        &mut self,
        frame: &Frame<'_>,
        link: Range<usize>,
        items: &[Nominal],
        end: usize,
    ) -> Option<Nominal> {
        let sentence = self.sentence;
        let is_class = frame.is_copula && link.is_empty();
        if is_class {
            self.note_class(frame, &items[0]);
        } else if link.is_empty() && sentence.word(items[0].words.start).is_any(&["a", "an"]) {
            // "It" is now as likely the object.
            self.referents.note_subject(None);
        }
        let is_cut = end == self.end
            && (sentence.first(end).is_any(&["that", "how", "whether"])
                || sentence.is(end, Part::Quote))
            || sentence.first(end).text == ":";
        let is_whole =
            end == items[items.len() - 1].next && !sentence.first(link.start).is("between");
        let whole = items[0].words.start..sentence.phrases[end - 1].words.end;
        let parts = items.iter().map(|it| it.words.clone()).filter(|_| is_whole);
        for words in parts.chain((!is_whole).then_some(whole)) {
            let all = &sentence.words[words.clone()];
            if all[0].has(Mark::Negative)
                || all[0].part == Part::Pronoun && all.len() == 1
                || sentence.first(end).is("or")
                || is_cut
            {
                continue;
            }
            let is_term = !is_class
                && link.is_empty()
                && all.iter().all(|it| it.part == Part::Noun)
                && all.len() <= 2;
            let text = sentence.written(if is_class { sentence.bare(words) } else { words });
            let object = match is_term {
                true => Object::Entity(Named { name: text.into(), entity: None, sort: None }),
                false => Object::Literal(Term::string(&text)),
            };
            self.state(frame, link.clone(), object);
        }
        if is_whole {
            items.last().cloned()
        } else {
            self.nominal(end - 1, true).filter(|it| it.head == Head::Name)
        }
    }

    /// A name, a date or a number. Four digits are a year, unless they are counted.
    pub fn value(&mut self, nominal: &Nominal, link: &Word<'_>) -> Object {
        let (sentence, words) = (self.sentence, &self.sentence.words[nominal.words.clone()]);
        let value = match (nominal.head, words) {
            (Head::Name, _) => {
                let named = self.referents.name(sentence, nominal.words.clone(), self.mentions);
                self.referents.note_person(&named, &words[words.len() - 1]);
                return Object::Entity(named);
            }
            (Head::Date, [digits])
                if link.part != Part::Preposition && link.part != Part::To || link.is("of") =>
            {
                literals::number(digits.text)
            }
            (Head::Date, _) => literals::date(words),
            (_, [digits]) => literals::number(digits.text),
            _ => None,
        };
        Object::Literal(
            value.unwrap_or_else(|| Term::string(&sentence.written(nominal.words.clone()))),
        )
    }
}
