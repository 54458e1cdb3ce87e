//! Works out what a DOCTYPE's entities would expand to, without expanding them.

use crate::read::problems::{Fault, excerpt};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Entities may add this many bytes, and ten more for each byte of the file.
const ALLOWANCE: usize = 16 << 20;

/// The parser takes a `>` in a comment for the end of the DOCTYPE, and reads entities that are
/// commented out. No place changes.
pub(in crate::read) fn blank_comments(text: &mut String) {
    let head = &text[..text.floor_char_boundary(1 << 16)];
    let subset =
        head.find("<!DOCTYPE").and_then(|start| Some(start + head[start..].find(['[', '>'])?));
    let Some(mut at) = subset.filter(|&at| head[at..].starts_with('[')) else { return };
    while let Some(next) = text[at..].find(['<', ']', '"', '\'']).map(|it| at + it) {
        let end = |mark: &str, from: usize| {
            text[next + from..].find(mark).map(|it| next + from + it + mark.len())
        };
        at = match &text.as_bytes()[next..] {
            [b'<', b'!', b'-', b'-', ..] if let Some(end) = end("-->", 4) => {
                let blank = String::from_iter(
                    text[next..end]
                        .bytes()
                        .map(|it| if matches!(it, b'\n' | b'\r') { it.into() } else { ' ' }),
                );
                text.replace_range(next..end, &blank);
                end
            }
            [b'<', ..] => next + 1,
            [b'"' | b'\'', ..] if let Some(end) = end(&text[next..=next], 1) => end,
            _ => return,
        };
    }
}

/// Refuses external entities and those that expand too far, and turns single quotes round a value
/// into the double ones that the parser needs.
pub(super) fn prepare(text: &mut String, doctype: Option<Range<usize>>) -> Result<(), Fault> {
    let Some(doctype) = doctype else { return Ok(()) };
    let limit = ALLOWANCE.saturating_add(text.len().saturating_mul(10));
    let mut expansion = Expansion { lengths: FxHashMap::default(), total: 0, limit };
    let mut prepared = text[doctype.clone()].to_owned();
    for (offset, keyword) in text[doctype.clone()].match_indices("<!ENTITY") {
        let at = doctype.start + offset;
        let rest = text[at + keyword.len()..doctype.end].trim_start();
        let rest = rest.strip_prefix('%').unwrap_or(rest).trim_start();
        let (name, rest) = rest.split_once(|c: char| c.is_ascii_whitespace()).unwrap_or((rest, ""));
        let rest = rest.trim_start();
        let quote = rest.chars().next().filter(|c| matches!(c, '"' | '\''));
        let Some((value, _)) = quote.and_then(|quote| rest[1..].split_once(quote)) else {
            let name = excerpt(name);
            let cause = format!("the entity {name} has no value in quotes, and none is fetched");
            return Err(Fault::fatal(at, cause));
        };
        let start = doctype.end - rest.len();
        let length = value.len() + expansion.add(value, start + 1)?;
        let longest = expansion.lengths.entry(name).or_default();
        *longest = length.max(*longest);
        if !value.contains('"') {
            for at in [start, start + 1 + value.len()].map(|at| at - doctype.start) {
                prepared.replace_range(at..=at, "\"");
            }
        }
    }
    expansion.add(&text[doctype.end..], doctype.end)?;
    text.replace_range(doctype, &prepared);
    Ok(())
}

struct Expansion<'a> {
    lengths: FxHashMap<&'a str, usize>,
    total: usize,
    limit: usize,
}

impl Expansion<'_> {
    /// Counts the bytes that the references in `text`, which lies at `start`, stand for.
    fn add(&mut self, text: &str, start: usize) -> Result<usize, Fault> {
        let before = self.total;
        for (at, _) in text.match_indices('&') {
            let name = text[at + 1..].split(['&', ';']).next().unwrap_or_default();
            self.total = self.total.saturating_add(*self.lengths.get(name).unwrap_or(&0));
            if self.total > self.limit {
                let cause =
                    "entities expand past the limit of 16 MiB plus ten times the file's size";
                return Err(Fault::fatal(start + at, cause));
            }
        }
        Ok(self.total - before)
    }
}
