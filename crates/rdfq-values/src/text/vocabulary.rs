//! The words of the data's English text, and how often each is used.

use crate::column::Column;
use rayon::prelude::*;
use rdfq_check::{Node, Role};
use rustc_hash::{FxHashMap, FxHashSet};
use unicase::Ascii;

/// Words that English has in most sentences, and its neighbours do not have.
const ENGLISH: [&str; 12] =
    ["the", "and", "with", "that", "from", "which", "this", "are", "for", "of", "by", "or"];

pub(super) type Word<'a> = Ascii<&'a str>;

/// The plain words of a text with their places: no part of an address, a formula or a code.
pub(super) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_edge =
        |c: char| c.is_ascii_punctuation() && !"\\_@#$&<".contains(c) || "“”‘’".contains(c);
    let tokens = text.split_whitespace().map(move |it| it.trim_matches(is_edge));
    let tokens = tokens.filter(|it| it.bytes().all(|it| it.is_ascii_alphabetic() || it == b'-'));
    // A text that is only words with hyphens between them is a slug.
    let tokens = tokens.filter(move |it| it.len() < text.len() || !it.contains('-'));
    let words = tokens.flat_map(|it| it.split('-')).filter(|it| !it.is_empty());
    words.map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

pub(super) fn is_sentence(text: &str) -> bool {
    words(text).any(|it| ENGLISH.contains(&it.1))
}

#[derive(Default)]
pub(super) struct Vocabulary<'a> {
    /// In how many different texts each stands.
    uses: FxHashMap<Word<'a>, u32>,
    /// Those that some sentence has in lower case, and so are no names.
    common: FxHashSet<Word<'a>>,
    /// The columns whose untagged texts are English.
    english: FxHashSet<Node>,
    pub texts: Vec<&'a str>,
}

impl<'a> Vocabulary<'a> {
    pub fn new(columns: &[&Column<'a>]) -> Self {
        let share_of_sentences = |column: &Column<'_>| {
            let sample = column.by_object.keys().iter().step_by(column.len() / 200 + 1);
            let untagged = sample.filter(|&&it| column.context.language(it).is_none());
            let are_english: Vec<_> =
                untagged.map(|&it| is_sentence(column.context.text(it))).collect();
            are_english.iter().filter(|it| **it).count() as f64 / are_english.len().max(1) as f64
        };
        let shares: Vec<_> = columns.iter().map(|it| (it, share_of_sentences(it))).collect();
        // Labels have few such words, so they are taken to be in the language of the prose.
        let prose = || shares.iter().filter(|it| it.0.role == Role::Prose);
        let is_prose_english =
            2 * prose().filter(|it| it.1 > 0.5).count() > prose().filter(|it| it.1 > 0.0).count();
        let is_english = |&&(column, share): &&(&&Column<'_>, f64)| match column.role {
            Role::Prose => share > 0.5,
            Role::Name | Role::Category => share > 0.02 || is_prose_english,
            _ => false,
        };
        let english = shares.iter().filter(is_english).map(|it| it.0.node).collect();
        let mut vocabulary = Self { english, ..Self::default() };
        let mut texts = Vec::new();
        for column in columns {
            texts.extend(column.texts().filter(|it| vocabulary.is_english(column, it.0)));
        }
        texts.sort_unstable_by_key(|it| it.0);
        texts.dedup_by_key(|it| it.0);
        vocabulary.texts = texts.into_iter().map(|it| it.1).collect();
        let count = |texts: &[&'a str]| {
            let mut uses = FxHashMap::<_, (u32, usize, bool)>::default();
            for (number, text) in (1..).zip(texts) {
                for (_, word) in words(text) {
                    let (uses, last, is_common) = uses.entry(Ascii::new(word)).or_default();
                    *is_common =
                        *is_common || word.starts_with(char::is_lowercase) && is_sentence(text);
                    *uses += u32::from(std::mem::replace(last, number) != number);
                }
            }
            uses
        };
        let counts: Vec<_> = vocabulary.texts.par_chunks(1 << 15).map(count).collect();
        for (word, (uses, _, is_common)) in counts.into_iter().flatten() {
            vocabulary.common.extend(is_common.then_some(word));
            *vocabulary.uses.entry(word).or_default() += uses;
        }
        vocabulary
    }

    pub fn is_english(&self, column: &Column<'_>, value: Node) -> bool {
        match column.context.language(value) {
            Some(tag) => tag.split('-').next() == Some("en"),
            None => self.english.contains(&column.node) || is_sentence(column.context.text(value)),
        }
    }

    pub fn uses(&self, word: &str) -> u32 {
        self.uses.get(&Ascii::new(word)).copied().unwrap_or(0)
    }

    pub fn is_common(&self, word: &str) -> bool {
        self.common.contains(&Ascii::new(word))
    }

    pub fn words(&self) -> impl Iterator<Item = (&'a str, u32)> {
        self.uses.iter().map(|(word, &uses)| (word.into_inner(), uses))
    }
}
