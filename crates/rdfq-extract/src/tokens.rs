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

    #[inline]
    pub fn is_word(self) -> bool {
        self.text.starts_with(char::is_alphanumeric)
    }

    #[inline]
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
        // Most words are short, ASCII and after one space, and cost no mispredicted branch.
        rest = &rest[usize::from(rest.starts_with(' '))..];
        let length = match short_word(rest.as_bytes()) {
            Some(length) => length,
            None => {
                rest = rest.trim_start();
                first_token(rest)?
            }
        };
        let token = Token { text: &rest[..length], start: text.len() - rest.len() };
        rest = &rest[length..];
        Some(token)
    })
}

/// The length of the token that the text starts with.
fn first_token(text: &str) -> Option<usize> {
    let first = text.chars().next()?;
    Some(match joins(first) {
        true => text.find(|c| !joins(c)).unwrap_or(text.len()),
        false => first.len_utf8(),
    })
}

/// The same, if 16 bytes that are tested at once show it to be an ASCII word.
#[inline]
fn short_word(text: &[u8]) -> Option<usize> {
    let bytes = text.first_chunk::<16>()?;
    let mut ends = [0; 16];
    for (end, byte) in ends.iter_mut().zip(bytes) {
        *end = u8::from(!byte.is_ascii_alphanumeric());
    }
    let length = u128::from_le_bytes(ends).trailing_zeros() as usize / 8;
    (length > 0 && bytes.get(length)?.is_ascii()).then_some(length)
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
#[inline]
pub(crate) fn key(word: &str) -> u64 {
    let add = |key: u64, c: char| (key ^ u64::from(c)).wrapping_mul(0x100_0000_01b3);
    const START: u64 = 0xcbf2_9ce4_8422_2325;
    // One loop, since the end of each is a mispredicted branch.
    let (key, bits) = word.bytes().fold((START, 0), |(key, bits), byte| {
        (add(key, byte.to_ascii_lowercase().into()), bits | byte)
    });
    if bits.is_ascii() { key } else { folded(word).fold(START, add) }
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
    fn a_short_word_is_as_long_as_reading_it_by_characters_finds() {
        let (mut rng, mut short) = (fastrand::Rng::with_seed(1), 0);
        let alphabet: Vec<_> = "aaaaaazzzzAAZZ0099 .@[é\u{301}東".chars().collect();
        for _ in 0..5000 {
            let text: String = (0..rng.usize(..24)).filter_map(|_| rng.choice(&alphabet)).collect();
            if let Some(length) = short_word(text.as_bytes()) {
                assert_eq!(Some(length), first_token(&text), "{text:?}");
                short += 1;
            }
        }
        assert!(short > 500);
    }

    #[test]
    fn a_word_is_the_same_in_any_case_and_any_form_of_its_accents() {
        let keys = ["Zürich", "ZURICH", "Zu\u{308}rich", "zurich"].map(key);
        assert!(keys.iter().all(|&other| other == keys[0]) && keys[0] != key("Munich"));
        let texts: Vec<_> = tokens("Zu\u{308}rich's 東京, 1.5").map(|token| token.text).collect();
        assert_eq!(texts, ["Zu\u{308}rich", "'", "s", "東", "京", ",", "1", ".", "5"]);
    }
}
