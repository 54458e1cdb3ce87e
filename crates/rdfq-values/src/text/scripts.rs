//! Words with a look-alike letter from another alphabet.

use super::Flaw;
use crate::Check;

/// Each alphabet's name, and its look-alikes of Latin letters with the Latin ones.
const ALPHABETS: [(&str, &str, &str); 2] = [
    ("Cyrillic", "аеорсухіјАВЕКМНОРСТХІЈ", "aeopcyxijABEKMHOPCTXIJ"),
    ("Greek", "οόΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "oóABEZHIKMNOPTYX"),
];
/// Shorter words are symbols, as μm is.
const FEWEST_LETTERS: usize = 4;

fn alphabet(c: char) -> Option<usize> {
    match c {
        '\u{400}'..='\u{52f}' => Some(0),
        '\u{370}'..='\u{3ff}' | '\u{1f00}'..='\u{1fff}' => Some(1),
        _ => None,
    }
}

pub(super) fn flaw(text: &str) -> Option<Flaw> {
    if text.is_ascii() {
        return None;
    }
    let mut words = text.split(|c: char| !c.is_alphabetic());
    let (word, (new, reason)) = words.find_map(|word| Some((word, unmixed(word)?)))?;
    Some(Flaw {
        check: Check::MixedScripts,
        claim: "A word mixes two alphabets",
        reason,
        chance: 0.85,
        mended: Some(text.replace(word, &new)),
    })
}

/// The word in the alphabet of most of its letters, if each of the others has a twin there.
fn unmixed(word: &str) -> Option<(String, String)> {
    let other = word.chars().find_map(alphabet)?;
    let (name, own, latin) = ALPHABETS[other];
    let (letters, foreign) =
        (word.chars().count(), word.chars().filter(|&it| alphabet(it) == Some(other)).count());
    // Many languages of the Caucasus write their palochka as I, and numerals join Cyrillic words.
    let is_stroke =
        other == 0 && word.chars().all(|it| alphabet(it).is_some() || "IVXl".contains(it));
    if letters < FEWEST_LETTERS || foreign == letters || is_stroke {
        return None;
    }
    let is_latin = 2 * foreign < letters;
    let (from, to, [stray, usual]) =
        if is_latin { (own, latin, [name, "Latin"]) } else { (latin, own, ["Latin", name]) };
    let is_stray = |&c: &char| (alphabet(c) == Some(other)) == is_latin;
    let twin = |c: char| {
        if is_stray(&c) { to.chars().nth(from.chars().position(|it| it == c)?) } else { Some(c) }
    };
    let reason =
        format!("the {} in the {usual} word “{word}” is {stray}", word.chars().find(is_stray)?);
    Some((word.chars().map(twin).collect::<Option<_>>()?, reason))
}
