//! Words and marks, and keys that match them whatever their case and accents.

use smallvec::SmallVec;
use std::borrow::Cow;
use std::hash::Hasher;
use std::ops::Range;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A run of letters and digits, or one other character that is no space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    /// The [`key`] of its text.
    pub key: u64,
}

/// A sentence's words. Most fit on the stack, and blocks this large are slow to allocate. They are
/// slow to move too, so it is filled in place.
pub(crate) type Words<'a> = SmallVec<[Token<'a>; 64]>;

impl<'a> Token<'a> {
    pub fn new(text: &'a str, start: usize) -> Self {
        Self { text, start, key: key(text) }
    }

    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    #[inline]
    pub fn is_word(self) -> bool {
        self.text.starts_with(char::is_alphanumeric)
    }

    #[inline]
    pub fn is_capitalised(self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }
}

pub(crate) fn tokens(text: &str) -> Tokens<'_> {
    Tokens { text, at: 0 }
}

pub(crate) struct Tokens<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    /// Most tokens are short, ASCII and after one space or none, and cost no mispredicted branch.
    #[inline(always)]
    fn next(&mut self) -> Option<Token<'a>> {
        let bytes = self.text.as_bytes();
        let start = self.at + usize::from(*bytes.get(self.at)? == b' ');
        let token = match window(bytes, start).and_then(short_token) {
            Some((length, key)) => Token { text: &self.text[start..start + length], start, key },
            None => {
                let rest = self.text[start..].trim_start();
                Token::new(&rest[..first_token(rest)?], self.text.len() - rest.len())
            }
        };
        self.at = token.end();
        Some(token)
    }
}

/// The length of the token that the text starts with.
fn first_token(text: &str) -> Option<usize> {
    let first = text.chars().next()?;
    Some(match joins(first) {
        true => text.find(|c| !joins(c)).unwrap_or(text.len()),
        false => first.len_utf8(),
    })
}

/// The same, with its [`key`], if 16 bytes that are tested at once show the token to be ASCII.
#[inline(always)]
fn short_token(bytes: [u8; 16]) -> Option<(usize, u64)> {
    let (mut ends, mut lower) = ([0; 16], [0; 16]);
    for (at, byte) in bytes.iter().enumerate() {
        (ends[at], lower[at]) =
            (u8::from(!byte.is_ascii_alphanumeric()), byte.to_ascii_lowercase());
    }
    let letters = u128::from_le_bytes(ends).trailing_zeros() as usize / 8;
    let is_whole = bytes[0].is_ascii_graphic() & bytes.get(letters)?.is_ascii();
    let length = letters.max(1);
    let block = u128::from_le_bytes(lower) & ((1 << (8 * length)) - 1);
    is_whole.then(|| (length, mixed(0, block.to_le_bytes())))
}

/// The 16 bytes from `start`, with zeros past the end, unless the whole text is shorter.
#[inline(always)]
fn window(text: &[u8], start: usize) -> Option<[u8; 16]> {
    text[start..].first_chunk().copied().or_else(|| {
        let (last, missing) = (u128::from_le_bytes(*text.last_chunk()?), start + 16 - text.len());
        last.checked_shr(8 * missing as u32).map(u128::to_le_bytes)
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
    let word: Cow<'_, str> = if word.is_ascii() { word.into() } else { folded(word).collect() };
    word.as_bytes().chunks(16).fold(0, |key, bytes| {
        let mut block = [0; 16];
        block[..bytes.len()].copy_from_slice(bytes);
        block.make_ascii_lowercase();
        mixed(key, block)
    })
}

#[inline]
fn mixed(key: u64, block: [u8; 16]) -> u64 {
    let mut hasher = rustc_hash::FxHasher::with_seed(key as usize);
    hasher.write(&block);
    hasher.finish()
}

/// The key of a phrase with one more word. That of no words is 0, and of one word its own.
pub(crate) fn extended(phrase: u64, word: u64) -> u64 {
    phrase.rotate_left(23).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ word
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
    fn the_tokens_are_those_that_reading_by_characters_finds() {
        let mut rng = fastrand::Rng::with_seed(1);
        let alphabet: Vec<_> = "aaaaaazzzzAAZZ0099  \0\t.@[é\u{301}東".chars().collect();
        for _ in 0..5000 {
            let text: String = (0..rng.usize(..40)).filter_map(|_| rng.choice(&alphabet)).collect();
            let (mut expected, mut rest) = (Vec::new(), text.trim_start());
            while let Some(length) = first_token(rest) {
                expected.push(Token::new(&rest[..length], text.len() - rest.len()));
                rest = rest[length..].trim_start();
            }
            assert_eq!(tokens(&text).collect::<Vec<_>>(), expected, "{text:?}");
        }
    }

    #[test]
    fn a_word_is_the_same_in_any_case_and_any_form_of_its_accents() {
        let keys = ["Zürich", "ZURICH", "Zu\u{308}rich", "zurich"].map(key);
        assert!(keys.iter().all(|&other| other == keys[0]) && keys[0] != key("Munich"));
        let texts: Vec<_> = tokens("Zu\u{308}rich's 東京, 1.5").map(|token| token.text).collect();
        assert_eq!(texts, ["Zu\u{308}rich", "'", "s", "東", "京", ",", "1", ".", "5"]);
    }
}
