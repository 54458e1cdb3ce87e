//! Words and marks, and keys that match them whatever their case and accents.

use std::hash::Hasher;
use std::ops::Range;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A run of letters and digits, or one other character that is no space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_word(self) -> bool {
        self.text.starts_with(char::is_alphanumeric)
    }

    pub fn is_capitalised(self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }

    pub fn key(self) -> u64 {
        key(self.text)
    }
}

pub(crate) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let first = rest.chars().next()?;
        let length = match joins(first) {
            true => rest.find(|c| !joins(c)).unwrap_or(rest.len()),
            false => first.len_utf8(),
        };
        let token = Token { text: &rest[..length], start: text.len() - rest.len() };
        rest = &rest[length..];
        Some(token)
    })
}

/// Chinese and Japanese put no space between words, so there each character is one.
fn joins(c: char) -> bool {
    match c {
        '\0'..='\x7f' => c.is_ascii_alphanumeric(),
        '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' => false,
        _ => c.is_alphanumeric() || is_combining_mark(c),
    }
}

/// In lower case, and without the accents of Latin, Greek and Cyrillic letters.
pub(crate) fn folded(word: &str) -> impl Iterator<Item = char> {
    word.nfkd().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).flat_map(char::to_lowercase)
}

/// A hash of the [`folded`] word.
pub(crate) fn key(word: &str) -> u64 {
    let add = |key: u64, c: char| (key ^ u64::from(c)).wrapping_mul(0x100_0000_01b3);
    const START: u64 = 0xcbf2_9ce4_8422_2325;
    match word.is_ascii() {
        true => word.bytes().map(|byte| byte.to_ascii_lowercase().into()).fold(START, add),
        false => folded(word).fold(START, add),
    }
}

/// The key of a phrase with one more word. That of no words is 0.
pub(crate) fn extended(phrase: u64, word: u64) -> u64 {
    let mut hasher = rustc_hash::FxHasher::with_seed(phrase as usize);
    hasher.write_u64(phrase.rotate_left(32));
    hasher.write_u64(word);
    hasher.finish()
}

/// The tokens by which names are matched: "Jean-Paul" is "Jean Paul", and "St. Ives" "St Ives".
pub(crate) fn name_tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    tokens(text).filter(|token| !matches!(token.text, "." | "-" | "'" | "’" | "_"))
}

/// The tokens that lie in `span`.
pub(crate) fn within(tokens: &[Token<'_>], span: &Range<usize>) -> Range<usize> {
    let start = tokens.partition_point(|token| token.end() <= span.start);
    start..tokens.partition_point(|token| token.start < span.end).max(start)
}

/// With each run of white space as one space.
pub(crate) fn single_spaced(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        spaced.extend([if spaced.is_empty() { "" } else { " " }, word]);
    }
    spaced
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_the_same_in_any_case_and_any_form_of_its_accents() {
        let keys = ["Zürich", "ZURICH", "Zu\u{308}rich", "zurich"].map(key);
        assert!(keys.iter().all(|&other| other == keys[0]) && keys[0] != key("Munich"));
        let texts: Vec<_> = tokens("Zu\u{308}rich's 東京, 1.5").map(|token| token.text).collect();
        assert_eq!(texts, ["Zu\u{308}rich", "'", "s", "東", "京", ",", "1", ".", "5"]);
    }
}
