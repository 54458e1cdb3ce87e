//! What the words around two mentions say of their relation.

use crate::Mention;
use crate::english::is_function_word;
use crate::tokens::{Token, folded, tokens, within};
use std::ops::Range;

/// Two mentions with more words than this between them are taken to be unrelated.
const WIDEST_GAP: usize = 30;
/// Words on either side of the pair that count, in any order.
const CONTEXT: usize = 12;

pub(super) struct Sentence<'a> {
    mentions: &'a [Mention],
    words: Vec<String>,
    is_capitalised: Vec<bool>,
    places: Vec<Range<usize>>,
}

impl<'a> Sentence<'a> {
    pub fn new(text: &str, mentions: &'a [Mention]) -> Self {
        let tokens: Vec<_> = tokens(text).collect();
        let word = |token: &Token<'_>| match token.text.starts_with(|c: char| c.is_ascii_digit()) {
            true => "0".repeat(token.text.len().min(5)),
            false => folded(token.text).collect(),
        };
        Self {
            mentions,
            words: tokens.iter().map(word).collect(),
            is_capitalised: tokens.iter().map(|token| token.is_capitalised()).collect(),
            places: mentions.iter().map(|mention| within(&tokens, &mention.span())).collect(),
        }
    }

    /// Each two mentions that are near each other and name different things, both ways round.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.places.len()).flat_map(move |first| {
            let (place, entity) = (&self.places[first], self.mentions[first].entity());
            (first + 1..self.places.len())
                .take_while(move |&second| self.places[second].start <= place.end + WIDEST_GAP)
                .filter(move |&second| self.places[second].start >= place.end)
                .filter(move |&second| !place.is_empty() && !self.places[second].is_empty())
                .filter(move |&second| entity.is_none() || self.mentions[second].entity() != entity)
                .flat_map(move |second| [(first, second), (second, first)])
        })
    }

    /// Gives `take` each feature of a subject and an object. Saved models name features so, and a
    /// change to them needs a new version of the format.
    pub fn features(&self, (subject, object): (usize, usize), mut take: impl FnMut(&str)) {
        let mut text = String::new();
        let mut feature = |kind: &str, order: &str, words: &[String]| {
            text.clear();
            text.extend([kind, order]);
            words.iter().for_each(|word| text.extend([" ", word]));
            take(&text);
        };
        let order = if subject < object { ">" } else { "<" };
        let (first, second) =
            (&self.places[subject.min(object)], &self.places[subject.max(object)]);
        let (before, after) = (&self.words[..first.start], &self.words[second.end..]);
        let between = &self.words[first.end..second.start];

        feature("gap", order, &[(between.len() + 1).ilog2().to_string()]);
        feature("mentions between", order, &[(subject.abs_diff(object) - 1).min(3).to_string()]);
        if between.len() <= 6 {
            feature("all between", order, between);
        }
        (1..=2).flat_map(|n| between.windows(n)).for_each(|words| feature("between", order, words));
        for n in 1..=3 {
            feature("after first", order, head(between, n));
            feature("before second", order, tail(between, n));
        }
        for n in 1..=2 {
            feature("before first", order, tail(before, n));
            feature("after second", order, head(after, n));
        }
        let around = tail(before, CONTEXT).chunks(1).chain(head(after, CONTEXT).chunks(1));
        around
            .filter(|word| !is_function_word(&word[0]))
            .for_each(|word| feature("near", "", word));

        // The subject's own name is left out, so that nothing is learned of it alone.
        let names = |mention: usize| &self.words[self.places[mention].clone()];
        feature("object", "", names(object));
        names(object).chunks(1).for_each(|word| feature("object word", "", word));
        feature("subject ends", "", tail(names(subject), 1));
        let shape = |mention: usize| {
            let (place, kind) = (&self.places[mention], self.mentions[mention].entity_type());
            let case = if self.is_capitalised[place.start] { "X" } else { "x" };
            kind.map_or_else(|| case.repeat(place.len().min(3)), str::to_owned)
        };
        feature("shapes", order, &[shape(subject), shape(object)]);
    }
}

fn head(words: &[String], most: usize) -> &[String] {
    &words[..most.min(words.len())]
}

fn tail(words: &[String], most: usize) -> &[String] {
    &words[words.len().saturating_sub(most)..]
}
