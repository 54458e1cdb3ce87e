//! The subject, relation and object around each verb.

use super::literals;
use super::words::{Part, tag};
use crate::tokens::{Token, Words, single_spaced, tokens};
use rdfq_core::Term;
use std::ops::Range;

/// No name, aside or noun phrase is looked for beyond this many words.
const REACH: usize = 24;
/// A former mayor is no mayor.
const DENYING: [&str; 7] =
    ["alleged", "fictional", "fictitious", "former", "future", "proposed", "retired"];

pub(super) struct Clause {
    pub subject: Range<usize>,
    pub relation: String,
    pub object: Object,
    pub confidence: f64,
}

pub(super) enum Object {
    Name(Range<usize>),
    Literal(Term),
}

pub(super) fn clauses(text: &str) -> Vec<Clause> {
    if text.ends_with('?') {
        return Vec::new();
    }
    let mut words = Words::new();
    push_compounds(text, &mut words);
    let sentence = Sentence { text, parts: tag(&words), words: &words };
    let (mut clauses, mut at) = (Vec::new(), 0);
    // The subject of the verb before, which "and" hands on.
    let mut standing: Option<Range<usize>> = None;
    while at < sentence.parts.len() && sentence.parts[at] != Part::Doubt {
        if !matches!(sentence.parts[at], Part::Verb | Part::Auxiliary) {
            at += 1;
            continue;
        }
        let start = sentence.back_over(at, |part| matches!(part, Part::Adverb | Part::Negation));
        let end = sentence.over(at, |part| {
            matches!(part, Part::Verb | Part::Auxiliary | Part::Adverb | Part::Negation)
        });
        let is_second = start > 0 && sentence.word(start - 1) == "and";
        let subject = if is_second { standing.take() } else { sentence.subject(start..end) };
        let found = subject.clone().zip(sentence.predicate(start..end));
        // In "was born in Rome and raised in Bern", the second verb is passive too.
        let is_clear =
            !is_second || sentence.parts[at] == Part::Auxiliary || sentence.word(end) != "by";
        if let Some((subject, (relation, object))) = found.filter(|_| is_clear) {
            let doubts = [is_second, subject.start > 1, matches!(object, Object::Literal(_))];
            let confidence = f64::from(9 - doubts.map(u8::from).iter().sum::<u8>()) / 10.0;
            clauses.push(Clause {
                subject: sentence.name_span(subject),
                relation,
                object,
                confidence,
            });
        }
        (standing, at) = (subject, end);
    }
    clauses
}

/// The tokens, with "Jean-Paul", "O'Neill", "U.S." and "1,200.5" as one each.
fn push_compounds<'a>(text: &'a str, words: &mut Words<'a>) {
    for token in tokens(text) {
        let is_apart = words.last().is_none_or(|last| last.end() < token.start);
        if is_apart && token.text != "." {
            words.push(token);
            continue;
        }
        let first = match words[..] {
            [.., first, mark] if first.end() == mark.start && mark.end() == token.start => {
                let is_digit = |c: char| c.is_ascii_digit();
                let joins = match mark.text {
                    "-" | "." | "&" => true,
                    "'" | "’" => token.is_capitalised(),
                    "," => first.text.ends_with(is_digit) && token.text.starts_with(is_digit),
                    _ => false,
                };
                (joins && first.is_word() && token.is_word()).then_some(2)
            }
            _ => None,
        };
        let is_initial = |word: &Token<'_>| {
            word.is_capitalised()
                && word
                    .text
                    .rsplit('.')
                    .next()
                    .is_some_and(|it| it.len() <= 2 || matches!(it, "Mrs" | "Prof"))
        };
        let ends_initial = || {
            token.text == "." && token.end() < text.len() && words.last().is_some_and(is_initial)
        };
        match first.or_else(|| ends_initial().then_some(1)) {
            Some(taken) => {
                let start = words[words.len() - taken].start;
                words.truncate(words.len() - taken);
                words.push(Token::new(&text[start..token.end()], start));
            }
            None => words.push(token),
        }
    }
}

/// Ranges are of words, unless they are spans.
struct Sentence<'a> {
    text: &'a str,
    words: &'a [Token<'a>],
    parts: Vec<Part>,
}

impl Sentence<'_> {
    fn word(&self, at: usize) -> &str {
        self.words.get(at).map_or("", |word| word.text)
    }

    fn part(&self, at: usize) -> Part {
        self.parts.get(at).copied().unwrap_or(Part::Mark)
    }

    fn span(&self, words: Range<usize>) -> Range<usize> {
        self.words[words.start].start..self.words[words.end - 1].end()
    }

    /// The span of a name, without a title that other sentences may leave out.
    fn name_span(&self, name: Range<usize>) -> Range<usize> {
        let title = self.word(name.start).trim_end_matches('.');
        let has_title =
            name.len() > 2 && matches!(title, "Dr" | "Mr" | "Mrs" | "Ms" | "Prof" | "Sir");
        self.span(name.start + usize::from(has_title)..name.end)
    }

    fn over(&self, at: usize, is_passed: impl Fn(Part) -> bool) -> usize {
        at + self.parts.iter().skip(at).take(REACH).take_while(|&&part| is_passed(part)).count()
    }

    fn back_over(&self, at: usize, is_passed: impl Fn(Part) -> bool) -> usize {
        at - self.parts[..at].iter().rev().take(REACH).take_while(|&&part| is_passed(part)).count()
    }

    /// How many words at `at` join two parts of one name, as in "Isle of Man".
    fn joint(&self, at: usize) -> usize {
        let is_joint = matches!(
            self.word(at),
            "of" | "de" | "van" | "von" | "da" | "del" | "der" | "la" | "&"
        );
        let length = 1 + usize::from(self.word(at + 1) == "the");
        if is_joint && self.part(at + length) == Part::Name { length } else { 0 }
    }

    fn name_from(&self, start: usize) -> Option<Range<usize>> {
        let mut end = start;
        while self.part(end) == Part::Name && end < start + REACH {
            end += 1;
            end += self.joint(end);
        }
        (end > start).then_some(start..end)
    }

    fn name_up_to(&self, end: usize) -> Option<Range<usize>> {
        let starts =
            (end.saturating_sub(REACH)..end).filter(|&start| self.part(start) == Part::Name);
        starts.filter_map(|start| self.name_from(start)).find(|name| name.end == end)
    }

    /// The name before the verbs, or before an aside that stands between.
    fn subject(&self, verbs: Range<usize>) -> Option<Range<usize>> {
        let opening = |close: usize, mark| {
            (close.saturating_sub(REACH)..close).rfind(|&at| self.word(at) == mark)
        };
        let mut end = verbs.start;
        let is_relative = self.part(end.checked_sub(1)?) == Part::Relative;
        if is_relative {
            end -= 1 + usize::from(end > 1 && self.word(end - 2) == ",");
        } else if self.word(end - 1) == "," {
            let open = opening(end - 1, ",")?;
            let count = |mark| (open..end).filter(|&at| self.word(at) == mark).count();
            end = Some(open).filter(|_| count("(") == count(")"))?;
        }
        if self.word(end.checked_sub(1)?) == ")" {
            end = opening(end - 1, "(")?;
        }
        let name = self.name_up_to(end)?;
        let has_article = name.start > 0 && self.word(name.start - 1).eq_ignore_ascii_case("the");
        let Some(before) = (name.start - usize::from(has_article)).checked_sub(1) else {
            return Some(name);
        };
        // In "the mayor of Paris resigned", Paris did not. "By" marks a participle as passive.
        let is_participle = self.part(verbs.start) == Part::Verb && self.word(verbs.end) == "by";
        let follows_name = before > 0 && self.part(before - 1) == Part::Name;
        let starts_clause = match self.word(before) {
            "," | "and" => !follows_name,
            ";" | ":" | "that" => true,
            "or" | "nor" | "whose" => false,
            _ => matches!(self.part(before), Part::Conjunction | Part::Adverb),
        };
        let is_named_by_relative = is_relative && self.word(before) != "of" && !follows_name;
        (starts_clause && !is_participle || is_named_by_relative).then_some(name)
    }

    /// The relation that starts with these verbs, and its object.
    fn predicate(&self, verbs: Range<usize>) -> Option<(String, Object)> {
        let mut relation: Vec<_> =
            verbs.clone().filter(|&at| self.part(at) != Part::Adverb).collect();
        let mut at = verbs.end;
        if self.part(at) != Part::Preposition {
            let phrase = self.noun_phrase(at);
            let has_head = self.part(phrase.end.max(1) - 1) == Part::Other && !phrase.is_empty();
            let longer = (has_head && self.part(phrase.end) == Part::Preposition)
                .then(|| self.object(phrase.end + 1, self.word(phrase.end)))
                .flatten();
            // "Is the second city of" does not say "is city of", so the modifiers stay. After "a"
            // most only narrow it.
            let is_indefinite = matches!(self.word(at), "a" | "an");
            let object = match longer {
                Some(object) if is_indefinite || phrase.len() <= 3 => {
                    let denying = phrase.clone().find(|&at| DENYING.contains(&self.word(at)));
                    let first = if is_indefinite {
                        denying.unwrap_or(phrase.end - 1)
                    } else {
                        phrase.start
                    };
                    relation.extend(first..=phrase.end);
                    object
                }
                _ if has_head && self.is_complete(phrase.end) => {
                    Object::Literal(Term::string(&single_spaced(&self.text[self.span(phrase)])))
                }
                _ => self.object(at, "")?,
            };
            return Some((self.joined(&relation), object));
        }
        while self.part(at) == Part::Preposition && at < verbs.end + 2 {
            relation.push(at);
            at += 1;
        }
        Some((self.joined(&relation), self.object(at, self.word(at - 1))?))
    }

    fn joined(&self, words: &[usize]) -> String {
        words.iter().map(|&at| self.word(at)).collect::<Vec<_>>().join(" ").to_lowercase()
    }

    /// Without its article. "His" and the like would need resolving, so give an empty phrase.
    fn noun_phrase(&self, at: usize) -> Range<usize> {
        let start = at + usize::from(matches!(self.word(at), "a" | "an" | "the"));
        start..self.over(start, |part| matches!(part, Part::Other | Part::Name | Part::Number))
    }

    /// Whether a noun phrase that ends here means something without the words that follow.
    fn is_complete(&self, end: usize) -> bool {
        matches!(self.word(end), "" | "." | ";" | "who" | "which" | "that")
    }

    /// The date, number or name at `at`, if it is the whole of its noun phrase.
    fn object(&self, at: usize, preposition: &str) -> Option<Object> {
        if let Some((date, _)) = literals::date(self.words.get(at..)?) {
            return Some(Object::Literal(date));
        }
        let goes_on = |end| {
            matches!(self.part(end), Part::Other | Part::Number | Part::Month | Part::Name)
                || matches!(self.word(end), "'" | "’" | "%" | "-" | "–" | "/")
        };
        if self.part(at) == Part::Number {
            let number = literals::number(self.word(at), preposition).filter(|_| !goes_on(at + 1));
            return number.map(Object::Literal);
        }
        let name = self.name_from(at + usize::from(self.word(at) == "the"))?;
        (!goes_on(name.end)).then(|| Object::Name(self.name_span(name)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn triples(text: &str) -> String {
        let shown = clauses(text).into_iter().map(|clause| {
            let object = match clause.object {
                Object::Name(span) => text[span].to_owned(),
                Object::Literal(literal) => {
                    literal.to_string().replace("http://www.w3.org/2001/XMLSchema#", "")
                }
            };
            format!("{} | {} | {object}", &text[clause.subject], clause.relation)
        });
        shown.collect::<Vec<_>>().join("; ")
    }

    #[test]
    fn a_relation_is_a_verb_with_or_without_a_noun_and_a_preposition() {
        for (sentence, expected) in [
            ("Acme acquired Bolt & Co.", "Acme | acquired | Bolt & Co"),
            ("Bo is a Swiss former mayor of Bern.", "Bo | is former mayor of | Bern"),
            ("Bern is the capital of Switzerland.", "Bern | is capital of | Switzerland"),
            ("Ely is a small town in the Isle of Ely.", "Ely | is town in | Isle of Ely"),
            (
                "A. R. Rahman (born 1967) is an Indian composer.",
                r#"A. R. Rahman | is | "Indian composer""#,
            ),
            ("Ada, a poet's child, was not born in Paris.", "Ada | was not born in | Paris"),
            (
                "Bern has a population of 134,794.",
                r#"Bern | has population of | "134794"^^<integer>"#,
            ),
            (
                "Ada was born on December 10, 1815 and died in 1852.",
                r#"Ada | was born on | "1815-12-10"^^<date>; Ada | died in | "1852"^^<gYear>"#,
            ),
        ] {
            assert_eq!(triples(sentence), expected);
        }
    }

    #[test]
    fn what_a_sentence_does_not_state_of_a_name_gives_nothing() {
        for sentence in [
            "The mayor of Paris visited Rome.",
            "She visited Rome.",
            "He (born 1959, Ely, England) is an architect, based in Rome.",
            "If Ada visited Rome, she liked it.",
            "Ada visited Rome?",
            "Ada visited Rome's mayor.",
            "Ada died on 31 February 1852.",
            ", who was",
        ] {
            assert_eq!(triples(sentence), "", "{sentence}");
        }
    }
}
