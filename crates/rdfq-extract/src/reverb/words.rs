//! English parts of speech, from short lists, endings and neighbours.

use crate::tokens::{Token, key};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Determiner,
    Preposition,
    Pronoun,
    Relative,
    Conjunction,
    Adverb,
    Negation,
    Auxiliary,
    /// "Might" and "if": what follows is not said to be so.
    Doubt,
    Verb,
    /// A verb's plain form, which is as often a noun.
    Stem,
    Month,
    Name,
    Number,
    /// A noun or an adjective.
    Other,
    Mark,
}

const LISTS: [(Part, &str); 12] = [
    (
        Part::Stem,
        "acquire appear attend become begin belong border build buy consist contain cover create \
         describe develop employ feature flow found govern have hold host include involve join lead lie \
         live locate make manage marry mean move offer operate own play produce provide publish \
         receive refer remain represent require run sell serve speak stand star study supply support \
         teach use win work write",
    ),
    (
        Part::Verb,
        "beat became began begun born bought brought built came chose chosen drew driven drove \
         fell flew fought found gave given got grew grown held kept knew known lay led left lost made \
         meant met paid ran rose sang saw seen sent shot shown sold sought spent spoke spoken stood \
         struck sung taken taught took went won wore written wrote",
    ),
    (
        Part::Other,
        "assembly bed breed creed daily early family feed hundred indeed july monopoly need \
         rally red sacred seed speed supply",
    ),
    (
        Part::Determiner,
        "a all an another any both each every her his its many most my our several some such that \
         the their these this those your",
    ),
    (
        Part::Preposition,
        "about above across after against along alongside among around as at before behind below \
         beside between beyond by despite down during for from in inside into like near of off on \
         onto out outside over since than through throughout to toward towards under until up upon \
         via with within without",
    ),
    (Part::Pronoun, "he here him i it me one she them there they us we what you"),
    (Part::Relative, "which who"),
    (
        Part::Conjunction,
        "although and because but how however nor or so though when where whereas while whom whose why yet",
    ),
    (
        Part::Adverb,
        "again already also always first just later now often once soon still then thus very",
    ),
    (Part::Negation, "never no not"),
    (Part::Auxiliary, "are be been being did do does had has have is was were"),
    (Part::Doubt, "can could if may might must shall should unless whether will would"),
];

pub(super) const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// A later list wins.
static PARTS: LazyLock<FxHashMap<u64, Part>> = LazyLock::new(|| {
    let mut parts = FxHashMap::default();
    for (part, words) in LISTS {
        for word in words.split_whitespace() {
            if part == Part::Stem {
                let third_person = match word.strip_suffix('y') {
                    Some(stem) if !stem.ends_with(['a', 'o', 'u']) => format!("{stem}ies"),
                    _ if word.ends_with("ch") => format!("{word}es"),
                    _ => format!("{word}s"),
                };
                parts.insert(key(&third_person), part);
            }
            parts.insert(key(word), part);
        }
    }
    parts
});

/// Whether it is a word of English grammar, such as "the" or "with", in any case.
pub(crate) fn is_function_word(word: &str) -> bool {
    PARTS.get(&key(word)).is_some_and(|part| !matches!(part, Part::Verb | Part::Stem | Part::Other))
}

/// The part of speech of each word of a sentence.
pub(super) fn tag(words: &[Token<'_>]) -> Vec<Part> {
    let mut parts: Vec<_> =
        words.iter().enumerate().map(|(at, &word)| alone(word, at == 0)).collect();
    for at in 0..parts.len() {
        let before = parts[..at]
            .iter()
            .rev()
            .take(3)
            .find(|part| !matches!(part, Part::Adverb | Part::Negation));
        let (before, after) = (before.copied(), parts.get(at + 1).copied());
        let word = words[at].text;
        parts[at] = match (before, parts[at], after) {
            // "the united front"
            (Some(Part::Determiner | Part::Preposition), Part::Verb, _) => Part::Other,
            (Some(Part::Auxiliary), Part::Other, Some(Part::Preposition))
                if word.ends_with("ing") =>
            {
                Part::Verb
            }
            (Some(Part::Auxiliary), Part::Stem, _) if !word.ends_with('s') && is_do(words, at) => {
                Part::Verb
            }
            (
                Some(Part::Name | Part::Relative | Part::Conjunction | Part::Mark),
                Part::Stem,
                Some(Part::Determiner | Part::Name | Part::Preposition | Part::Number),
            ) if word.ends_with('s') && (words[at + 1].text != "of" || word == "consists") => {
                Part::Verb
            }
            (_, Part::Stem, _) => Part::Other,
            (_, part, _) => part,
        };
    }
    parts
}

/// As in "did not win".
fn is_do(words: &[Token<'_>], at: usize) -> bool {
    words[at.saturating_sub(2)..at].iter().any(|word| matches!(word.text, "do" | "does" | "did"))
}

fn alone(word: Token<'_>, is_first: bool) -> Part {
    let text = word.text;
    if !word.is_word() {
        return Part::Mark;
    } else if text.starts_with(|c: char| c.is_ascii_digit()) {
        return Part::Number;
    } else if word.is_capitalised() && MONTHS.contains(&text) {
        return Part::Month;
    } else if word.is_capitalised() && !is_first {
        return if text == "I" { Part::Pronoun } else { Part::Name };
    }
    match PARTS.get(&word.key) {
        Some(&part) => part,
        None if word.is_capitalised() => Part::Name,
        None if text.ends_with("ed") => Part::Verb,
        None if text.ends_with("ly") => Part::Adverb,
        None => Part::Other,
    }
}
