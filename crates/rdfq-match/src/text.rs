//! Text as it is compared: in words, without case, accents or punctuation.

use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, Hash};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// With one space between words.
pub(crate) fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut push = |c: char| match c {
        // C is not C++.
        c if c.is_alphanumeric() || matches!(c, '+' | '#') => plain.extend(c.to_lowercase()),
        _ if plain.is_empty() || plain.ends_with(' ') => {}
        _ => plain.push(' '),
    };
    match text.is_ascii() {
        true => text.chars().for_each(&mut push),
        false => text.nfkd().filter(|&it| !is_combining_mark(it)).for_each(&mut push),
    }
    plain.truncate(plain.trim_end().len());
    plain
}

pub(crate) fn hash(item: impl Hash) -> u64 {
    FxBuildHasher.hash_one(item)
}

/// How alike two plain texts are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    /// They differ in a number, a numeral or a short word, as versions and sizes do.
    Sibling,
    Different,
    /// A slip, or an initial for a word.
    Near,
    Same,
}

pub(crate) fn likeness(one: &str, other: &str) -> Likeness {
    let letters = |text: &str| text.replace(' ', "");
    let (words, others) = (Vec::from_iter(one.split(' ')), Vec::from_iter(other.split(' ')));
    let lacking = |own: &[&'_ str], other: &[&str]| -> Vec<String> {
        own.iter().filter(|it| !other.contains(it)).map(|it| (*it).to_owned()).collect()
    };
    let is_mark = |word: &String| {
        word.contains(char::is_numeric)
            || word.len() <= 4 && word.chars().all(|it| "ivx".contains(it))
    };
    if words.len().max(others.len()) > 200 {
        return if one == other { Likeness::Same } else { Likeness::Different };
    }
    let (left, right) = (lacking(&words, &others), lacking(&others, &words));
    let is_slip = |(a, b): (&String, &String)| {
        let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
        // Another first or last letter makes another word: Kilo and Milo, Julia and Julian.
        short.chars().next() == long.chars().next()
            && (short.len() == 1 && long.len() > 2 && words.len() > 1
                || short.len() >= 4
                    && a.chars().last() == b.chars().last()
                    && strsim::osa_distance(a, b) == 1)
    };
    let has_numbers = one.contains(char::is_numeric);
    match () {
        () if one == other => Likeness::Same,
        // 1.25 is not 12.5, and 2 of 3 is not 3 of 2.
        () if letters(one) == letters(other)
            || left.is_empty() && right.is_empty() && is_rotation(&words, &others) =>
        {
            let numbers = |words: &[&'_ str]| {
                Vec::from_iter(
                    words
                        .iter()
                        .filter(|it| it.contains(char::is_numeric))
                        .map(|it| it.to_string()),
                )
            };
            let is_whole = |text: &str| !text.contains(' ');
            if !has_numbers
                || numbers(&words) == numbers(&others)
                || is_whole(one) != is_whole(other) && one.len() > 6
            {
                Likeness::Near
            } else {
                Likeness::Sibling
            }
        }
        () if left.iter().chain(&right).any(is_mark) => Likeness::Sibling,
        () if left.len() == right.len()
            && (1..=2).contains(&left.len())
            && left.iter().zip(&right).all(is_slip) =>
        {
            Likeness::Near
        }
        () if left.iter().chain(&right).all(|it| it.len() <= 3) => Likeness::Sibling,
        () => Likeness::Different,
    }
}

/// As `Smith, John` is of `John Smith`. Any other order may say something else: `gene to disease`.
fn is_rotation(words: &[&str], others: &[&str]) -> bool {
    (0..words.len()).any(|at| words[at..].iter().chain(&words[..at]).eq(others))
}

/// Whether a capital names a sort of thing, as in `S stars`, and is nobody's initial.
pub(crate) fn has_a_letter_for_a_sort(text: &str) -> bool {
    text.split_once(' ').is_some_and(|(first, rest)| {
        matches!(first.as_bytes(), [b'A'..=b'Z']) && !rest.contains(char::is_uppercase)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_a_unit_or_a_version_makes_a_sibling() {
        let of = |a, b| likeness(&plain(a), &plain(b));
        assert_eq!(of("Café  Müller", "cafe muller."), Likeness::Same);
        for (a, b) in [
            ("John Simth", "John Smith"),
            ("Smith, John", "John Smith"),
            ("J. Smith", "John Smith"),
        ] {
            assert_eq!(of(a, b), Likeness::Near, "{a}");
        }
        for (a, b) in [
            ("Henry VII", "Henry VIII"),
            ("Cola 330 ml", "Cola 330 cl"),
            ("v 1.25", "v 12.5"),
            ("C", "C++"),
        ] {
            assert_eq!(of(a, b), Likeness::Sibling, "{a}");
        }
    }
}
