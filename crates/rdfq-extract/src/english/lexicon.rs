//! Each word's commonest part of speech, from the lexicon of Harper's Brill tagger.
//!
//! That tagger tries 201 rules on every word in turn, and leaves a word that it does not know
//! untagged, so only its lexicon is used. It has one tag for a word. Which nouns can be verbs is
//! worked out from the inflections that it has.

use super::Part;
use super::lists::{MARKS, MONTHS, Mark, Marks, PARTS, TIMES};
use crate::tokens::key;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub part: Option<Part>,
    pub marks: Marks,
}

pub(super) struct Lexicon(FxHashMap<u64, Entry>);

pub(super) static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::new);

const UNKNOWN: Entry = Entry { part: None, marks: Marks::NONE };

impl Lexicon {
    fn new() -> Self {
        let tagger =
            serde_json::to_value(&*harper_brill::brill_tagger()).expect("its keys are text");
        let tags = tagger["base"]["mapping"].as_object().expect("it has a lexicon");
        let mut lexicon = Self(FxHashMap::default());
        // Words that differ only in their accents share a key, and the plain one comes first.
        let mut words = Vec::from_iter(
            tags.iter().filter_map(|(word, tag)| Some((word, part_of(tag.as_str()?)?))),
        );
        words.sort_unstable_by_key(|&(word, _)| word);
        for &(word, part) in &words {
            let entry = lexicon.entry(word);
            if *entry.part.get_or_insert(part) != Part::Name {
                entry.marks.add(Mark::Common);
            }
        }
        for (verb, _) in words.iter().filter(|(_, part)| *part == Part::Verb) {
            if let Some(stem) = stems(verb).into_iter().find(|it| tags.contains_key(it)) {
                let part = lexicon.entry(&stem).part;
                lexicon.entry(&stem).marks.add(Mark::Verbal);
                let third = lexicon.entry(&third_person(&stem));
                third.marks.add(Mark::Verbal);
                third.part =
                    third.part.or(part.map(|it| if it == Part::Noun { it } else { Part::Verb }));
            }
        }
        for (mark, list) in MARKS.into_iter().chain([(Mark::Time, TIMES)]) {
            for word in list.split_whitespace() {
                let entry = lexicon.entry(word);
                entry.marks.add(mark);
                if matches!(
                    mark,
                    Mark::PastOnly | Mark::ParticipleOnly | Mark::Irregular | Mark::State
                ) {
                    entry.part = Some(Part::Verb);
                }
            }
        }
        MONTHS.iter().for_each(|month| lexicon.entry(month).marks.add(Mark::Month));
        for (part, list) in PARTS {
            list.split_whitespace().for_each(|word| lexicon.entry(word).part = Some(part));
        }
        lexicon
    }

    fn entry(&mut self, word: &str) -> &mut Entry {
        self.0.entry(key(word)).or_insert(UNKNOWN)
    }

    #[inline]
    pub fn get(&self, key: u64) -> Entry {
        self.0.get(&key).copied().unwrap_or(UNKNOWN)
    }
}

/// From the tags of Universal Dependencies. The closed classes have lists of their own.
fn part_of(tag: &str) -> Option<Part> {
    Some(match tag {
        "NOUN" => Part::Noun,
        "PROPN" => Part::Name,
        "VERB" => Part::Verb,
        "ADJ" => Part::Adjective,
        "ADV" => Part::Adverb,
        "NUM" => Part::Number,
        _ => return None,
    })
}

/// What a verb's plain form may be, likeliest first.
fn stems(verb: &str) -> Vec<String> {
    let Some(cut) = verb.strip_suffix("ed").or(verb.strip_suffix("ing")).filter(|it| it.len() > 1)
    else {
        let plain = verb.strip_suffix('s').filter(|it| !it.ends_with('s'));
        return vec![plain.unwrap_or(verb).into()];
    };
    let mut letters = cut.chars();
    let last = letters.next_back();
    let other = match last {
        Some('i') => Some(format!("{}y", letters.as_str())),
        _ => (letters.clone().next_back() == last).then(|| letters.as_str().into()),
    };
    [format!("{cut}e"), cut.into()].into_iter().chain(other).collect()
}

fn third_person(stem: &str) -> String {
    match stem.strip_suffix('y') {
        Some(cut) if !cut.ends_with(['a', 'e', 'o', 'u']) => format!("{cut}ies"),
        _ if stem.ends_with(['s', 'x', 'z', 'o'])
            || stem.ends_with("ch")
            || stem.ends_with("sh") =>
        {
            format!("{stem}es")
        }
        _ => format!("{stem}s"),
    }
}
