//! The words of a sentence, each as it would be tagged alone.

use super::lexicon::{LEXICON, Lexicon};
use super::lists::{Mark, Marks};
use crate::tokens::{Token, Words, tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Determiner,
    Possessive,
    Pronoun,
    Relative,
    Preposition,
    To,
    Subordinator,
    Coordinator,
    Adverb,
    Auxiliary,
    Modal,
    Verb,
    Noun,
    Adjective,
    Name,
    Number,
    /// The "'s" of "Ada's".
    Genitive,
    Comma,
    Quote,
    /// Any other mark, and what lies beyond the sentence's ends.
    Break,
}

/// The form that a word has if it is a verb.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Plain,
    /// Also a noun's plural.
    Third,
    /// The past tense or the participle.
    Past,
    Gerund,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Word<'a> {
    pub text: &'a str,
    pub start: usize,
    pub key: u64,
    pub part: Part,
    pub form: Form,
    pub(super) marks: Marks,
}

impl<'a> Word<'a> {
    pub const BEYOND: Word<'static> = Word {
        text: "",
        start: 0,
        key: 0,
        part: Part::Break,
        form: Form::Plain,
        marks: Marks::NONE,
    };

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    #[inline]
    pub fn has(&self, mark: Mark) -> bool {
        self.marks.has(mark)
    }

    #[inline]
    pub fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    #[inline]
    pub fn is_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is(word))
    }

    pub fn is_capitalised(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }

    pub fn is_month(&self) -> bool {
        self.has(Mark::Month) && self.is_capitalised()
    }

    fn new(token: Token<'a>, lexicon: &Lexicon) -> Self {
        let (text, entry) = (token.text, lexicon.get(token.key));
        let mut marks = entry.marks;
        let is_past = marks.has(Mark::PastOnly)
            || marks.has(Mark::ParticipleOnly)
            || marks.has(Mark::Irregular);
        let form = match text.as_bytes() {
            _ if is_past => Form::Past,
            [.., b'e', b'e', b'd'] if !text.ends_with("greed") => Form::Plain,
            [_, _, .., b'e', b'd'] => Form::Past,
            [_, _, .., b'i', b'n', b'g'] if text != "bring" => Form::Gerund,
            [.., before, b's'] if !matches!(before, b's' | b'u') => Form::Third,
            _ => Form::Plain,
        };
        let part = match (text.as_bytes()[0], entry.part) {
            (b'0'..=b'9', _) => Part::Number,
            _ if !token.is_word() => part_of_mark(text),
            (_, Some(part)) => part,
            _ if token.is_capitalised() => Part::Name,
            _ if form != Form::Plain && form != Form::Third => {
                let is_compound =
                    text.contains('-') && !text.starts_with("re-") && !text.starts_with("co-");
                if is_compound { Part::Adjective } else { Part::Verb }
            }
            _ if text.ends_with("ly") => Part::Adverb,
            _ if ["able", "al", "ful", "ic", "ive", "less", "ous"]
                .iter()
                .any(|it| text.ends_with(it)) =>
            {
                Part::Adjective
            }
            _ => {
                marks.add(Mark::Verbal);
                Part::Noun
            }
        };
        Self { text, start: token.start, key: token.key, part, form, marks }
    }
}

fn part_of_mark(mark: &str) -> Part {
    match mark {
        "," => Part::Comma,
        "\"" | "“" | "”" | "``" | "''" | "`" | "‘" => Part::Quote,
        "'" | "’" | "'s" | "’s" => Part::Genitive,
        "$" | "€" | "£" | "¥" | "%" | "°" => Part::Number,
        "&" => Part::Coordinator,
        _ => Part::Break,
    }
}

/// The words outside brackets.
pub(super) fn words(text: &str) -> Vec<Word<'_>> {
    let (mut tokens, lexicon) = (Words::new(), &*LEXICON);
    push_compounds(text, &mut tokens);
    let (mut words, mut depth) = (Vec::with_capacity(tokens.len()), 0_usize);
    for &token in &tokens {
        match token.text {
            "(" | "[" => depth += 1,
            ")" | "]" => depth = depth.saturating_sub(1),
            _ if depth == 0 => words.push(Word::new(token, lexicon)),
            _ => {}
        }
    }
    words
}

/// The tokens, with "Jean-Paul", "O'Neill", "U.S.", "1,200.5", "'s" and "n't" as one each.
fn push_compounds<'a>(text: &'a str, words: &mut Words<'a>) {
    // No word is longer, and each join hashes all of it again.
    const LONGEST: usize = 100;
    for token in tokens(text) {
        let Some(&last) = words.last().filter(|it| !it.is_word() || token.text == ".") else {
            words.push(token);
            continue;
        };
        let touches = last.end() == token.start;
        let first = words.len().checked_sub(2).map(|at| words[at]).filter(|it| it.is_word());
        let is_tight = touches && first.is_some_and(|it| it.end() == last.start);
        let is_digit = |c: char| c.is_ascii_digit();
        let start = match (last.text, first) {
            ("'" | "’", Some(first))
                if is_tight && token.text == "t" && first.text.ends_with('n') =>
            {
                let start = first.end() - 1;
                words.truncate(words.len() - 2);
                words.extend(
                    (first.start < start)
                        .then(|| Token::new(&text[first.start..start], first.start)),
                );
                Some(start)
            }
            ("'" | "’", _) if touches && token.text == "s" => Some(last.start),
            ("'" | "`", _) if touches && token.text == last.text => Some(last.start),
            (mark, Some(first)) if token.is_word() => {
                let joins = match mark {
                    "-" if !is_tight => {
                        !touches
                            && first.end() < last.start
                            && [first, token].iter().all(|it| !super::is_function_word(it.text))
                    }
                    "-" | "–" | "." | "&" | "/" => is_tight,
                    "'" | "’" => is_tight && token.is_capitalised(),
                    "," | ":" => {
                        is_tight
                            && first.text.ends_with(is_digit)
                            && token.text.starts_with(is_digit)
                    }
                    _ => false,
                };
                joins.then_some(first.start)
            }
            _ if touches && token.text == "." && token.end() < text.len() && is_shortened(last) => {
                Some(last.start)
            }
            _ => None,
        };
        match start.filter(|start| token.start - start < LONGEST) {
            Some(start) => {
                while words.last().is_some_and(|it| it.start >= start) {
                    words.pop();
                }
                words.push(Token::new(&text[start..token.end()], start));
            }
            None => words.push(token),
        }
    }
}

/// Whether a full stop after it, within a sentence, is part of it.
fn is_shortened(word: Token<'_>) -> bool {
    word.is_capitalised() && word.text.rsplit('.').next().is_some_and(|it| it.len() <= 4)
}
