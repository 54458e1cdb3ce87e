//! Misspelt English words: known misspellings, and slips of the data's own words.

use super::Flaw;
use super::vocabulary::{Vocabulary, Word, is_sentence, words};
use crate::Check;
use crate::column::Column;
use rayon::prelude::*;
use rdfq_check::Node;
use rdfq_check::prose::{count, list};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::LazyLock;
use unicase::{Ascii, UniCase};

/// Shorter words are too often one letter away from another by chance.
const SHORTEST_OWN_WORD: usize = 7;
/// A word of the data must be in this many texts for another to be a slip of it.
const FEWEST_USES: u32 = 5;
const ANOTHER_SPELLING: usize = 3;

/// What known misspellings are corrected to, which is most of the words in common use.
static REAL_WORDS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| typos_dict::WORD.map.values().flat_map(|it| it.iter().copied()).collect());

struct Suspect {
    /// The likeliest first.
    meant: Vec<String>,
    is_known: bool,
}

pub(super) struct Speller<'a> {
    vocabulary: Vocabulary<'a>,
    suspects: FxHashMap<Word<'a>, Suspect>,
}

impl<'a> Speller<'a> {
    pub fn new(columns: &[&Column<'a>]) -> Self {
        let vocabulary = Vocabulary::new(columns);
        let mut suspects = own_slips(&vocabulary);
        for (word, uses) in vocabulary.words() {
            let Some(&meant) = typos_dict::WORD.find(&UniCase::new(word)) else { continue };
            let mut meant: Vec<_> = meant.iter().map(|it| (*it).to_owned()).collect();
            meant.sort_by_key(|it| std::cmp::Reverse(vocabulary.uses(it)));
            // What the data writes again and again, and never rightly, is a term of its field.
            if meant.first().is_some_and(|it| uses <= 1 + vocabulary.uses(it)) {
                suspects.insert(Ascii::new(word), Suspect { meant, is_known: true });
            }
        }
        Self { vocabulary, suspects }
    }

    /// Whether [`flaw`](Self::flaw) is worth asking.
    pub fn doubts(&self, column: &Column<'_>, value: Node) -> bool {
        !self.suspects.is_empty()
            && self.vocabulary.is_english(column, value)
            && words(column.context.text(value))
                .any(|it| self.suspects.contains_key(&Ascii::new(it.1)))
    }

    /// `text` is that of `value`, after other checks have mended it.
    pub fn flaw(&self, column: &Column<'_>, value: Node, text: &str) -> Option<Flaw> {
        // Tags lie, and English text quotes names and titles in other languages.
        let others = text.split(|c: char| !c.is_alphabetic()).filter(|it| it.len() > 1);
        let others = others.filter(|it| !self.suspects.contains_key(&Ascii::new(it)));
        let are_english = Vec::from_iter(others.map(|it| REAL_WORDS.contains(&*it.to_lowercase())));
        let english = are_english.iter().filter(|it| **it).count();
        if !self.vocabulary.is_english(column, value) || 2 * english < are_english.len() {
            return None;
        }
        let (mut mended, mut reasons, mut chance) = (text.to_owned(), Vec::new(), 0.0f64);
        for (at, word) in Vec::from_iter(words(text)).into_iter().rev() {
            let Some(suspect) = self.suspects.get(&Ascii::new(word)) else { continue };
            let Some(own_chance) = self.chance(suspect, text, at, word) else { continue };
            let uses = Vec::from_iter(suspect.meant.iter().map(|it| self.vocabulary.uses(it)));
            if uses.get(1).is_none_or(|&second| uses[0] > 3 * second) {
                mended.replace_range(at..at + word.len(), &cased_like(word, &suspect.meant[0]));
            }
            let meant = list(suspect.meant.iter().take(3).map(|it| format!("“{it}”")), "or");
            reasons.push(match suspect.is_known {
                true => format!("“{word}” is a known misspelling of {meant}"),
                false => format!(
                    "no other text has “{word}”, and {} {meant}",
                    count(uses[0] as usize, "has", "have")
                ),
            });
            chance = chance.max(own_chance);
        }
        reasons.reverse();
        reasons.dedup();
        // A typist slips now and then. So many are the spelling of another age, or of a transcript.
        if reasons.len() >= ANOTHER_SPELLING {
            (mended, chance) = (text.to_owned(), chance.min(0.3));
        }
        (!reasons.is_empty()).then(|| Flaw {
            check: Check::MisspeltWord,
            claim: "Text has a misspelt word",
            reason: reasons.join("; "),
            chance,
            mended: (mended != text).then_some(mended),
        })
    }

    /// Names, short words and the ends of cut texts are spelt in every way, so they need more.
    fn chance(&self, suspect: &Suspect, text: &str, at: usize, word: &str) -> Option<f64> {
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        let (uses, attested) =
            (self.vocabulary.uses(word), self.vocabulary.uses(&suspect.meant[0]));
        let is_capitalised = word.starts_with(char::is_uppercase);
        let is_cut =
            suspect.meant[0].starts_with(&word.to_lowercase()) && !after.starts_with([' ', ',']);
        let is_piece = word.len() < 6
            && (before.ends_with(['-', '(']) || after.starts_with(['-', '\'']))
            || !is_capitalised && before.ends_with(['\'', '"']) && after.starts_with(['\'', '"']);
        let is_capital = |it: Option<&str>| it.is_some_and(|it| it.starts_with(char::is_uppercase));
        let stands_alone =
            !is_capital(before.split_whitespace().next_back().filter(|it| *it != "The"))
                && !is_capital(after.strip_prefix(' '));
        let may_be_a_name = is_capitalised
            && !self.vocabulary.is_common(&suspect.meant[0])
            && !(is_sentence(text) && stands_alone && attested >= 2 * FEWEST_USES);
        // As in the name of a species, whose genus is no English word.
        let is_latin = ["us", "um", "is", "ae", "ii"]
            .iter()
            .any(|it| word.ends_with(it) && !suspect.meant[0].ends_with(it))
            && before.split_whitespace().next_back().is_some_and(|it| {
                is_capital(Some(it)) && !REAL_WORDS.contains(&*it.to_lowercase())
            });
        match () {
            () if is_latin => None,
            () if word[1..].contains(char::is_uppercase)
                || word.len() < 3
                || is_cut
                || is_piece =>
            {
                None
            }
            // Other languages have the same word with another ending.
            () if is_capitalised && !suspect.meant[0].ends_with(&word[word.len() - 2..]) => None,
            () if is_capitalised && suspect.meant.len() > 1 && !is_sentence(text) => None,
            () if may_be_a_name => (word.len() >= 7 && attested >= uses).then_some(0.3),
            () if !suspect.is_known => Some(if is_capitalised { 0.55 } else { 0.7 }),
            () if is_capitalised => (word.len() >= 7 && attested >= uses).then_some(0.75),
            () if word.len() <= 4 => (is_sentence(text) && attested >= 10 * uses).then_some(0.65),
            () => (is_sentence(text) || attested >= uses).then_some(0.9),
        }
    }
}

fn cased_like(model: &str, word: &str) -> String {
    let (first, rest) = word.split_at(word.ceil_char_boundary(1));
    if model.starts_with(char::is_uppercase) {
        first.to_uppercase() + rest
    } else {
        word.to_owned()
    }
}

/// Words of one text that are a slip away from a word of many, which stands by the same neighbour.
fn own_slips<'a>(vocabulary: &Vocabulary<'a>) -> FxHashMap<Word<'a>, Suspect> {
    // A slip leaves the same letters when one is taken from the longer word, or from both.
    let shortened = |word: &str| {
        let word = word.to_lowercase();
        let cuts = (1..word.len() - 1).map(|at| format!("{}{}", &word[..at], &word[at + 1..]));
        Vec::from_iter(cuts.chain([word.clone()]))
    };
    let long_words = || vocabulary.words().filter(|it| it.0.len() >= SHORTEST_OWN_WORD);
    let mut common = FxHashMap::<String, Vec<&str>>::default();
    for (word, _) in long_words().filter(|it| it.1 >= FEWEST_USES) {
        shortened(word).into_iter().for_each(|it| common.entry(it).or_default().push(word));
    }
    let meant_by = |word: &'a str| {
        let near = shortened(word)
            .into_iter()
            .filter_map(|it| common.get(&it))
            .flatten()
            .map(|it| it.to_lowercase());
        let lower = word.to_lowercase();
        let meant = near
            .filter(|it| is_slip(&lower, it))
            .max_by_key(|it| (vocabulary.uses(it), it.clone()))?;
        (!REAL_WORDS.contains(&*lower)).then_some((Ascii::new(word), meant))
    };
    let rare: Vec<_> =
        long_words().filter(|it| it.1 == 1 && !common.is_empty()).map(|it| it.0).collect();
    let slips: FxHashMap<_, _> = rare.into_par_iter().filter_map(meant_by).collect();
    let wanted: FxHashSet<_> =
        slips.iter().flat_map(|(word, meant)| [*word, Ascii::new(&**meant)]).collect();
    let mut neighbours = FxHashMap::<Word<'_>, FxHashSet<_>>::default();
    for text in vocabulary.texts.iter().filter(|_| !slips.is_empty()) {
        for ((_, one), (_, next)) in words(text).zip(words(text).skip(1)) {
            let (one, next) = (Ascii::new(one), Ascii::new(next));
            for (word, neighbour) in [(one, (next, true)), (next, (one, false))] {
                if wanted.contains(&word) {
                    neighbours.entry(word).or_default().insert(neighbour);
                }
            }
        }
    }
    let fits_in = |(word, meant): &(&Word<'a>, &String)| {
        let [own, usual] = [**word, Ascii::new(&***meant)].map(|it| neighbours.get(&it));
        own.zip(usual).is_some_and(|(own, usual)| !own.is_disjoint(usual))
    };
    let suspect = |(word, meant): (&Word<'a>, &String)| {
        (*word, Suspect { meant: vec![meant.clone()], is_known: false })
    };
    slips.iter().filter(fits_in).map(suspect).collect()
}

/// One letter dropped, doubled or swapped with the next, inside the word. Changed letters and
/// changed ends more often make another word, and so do the ways in which Britain and America differ.
fn is_slip(written: &str, meant: &str) -> bool {
    let (written, meant) = (written.as_bytes(), meant.as_bytes());
    let start = written.iter().zip(meant).take_while(|(a, b)| a == b).count();
    let (one, other) = (&written[start..], &meant[start..]);
    let end = one.iter().rev().zip(other.iter().rev()).take_while(|(a, b)| a == b).count();
    let (before, after) = (written[start.saturating_sub(1)], one.get(one.len() - end).copied());
    let is_regional = |letter: u8| {
        matches!(
            (before, letter, after),
            (b'o', b'u', _)
                | (_, b'a' | b'o', Some(b'e'))
                | (b'l', b'l', Some(b'e' | b'i'))
                | (b'g', b'e', _)
        )
    };
    start >= 2
        && end >= 2
        && match (&one[..one.len() - end], &other[..other.len() - end]) {
            ([], &[dropped]) => !is_regional(dropped),
            (&[added], []) => !is_regional(added),
            ([a, b], [c, d]) => (a, b) == (d, c) && !matches!([a, b], [b'r', b'e'] | [b'e', b'r']),
            _ => false,
        }
}
