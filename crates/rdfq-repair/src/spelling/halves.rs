//! Finding the common values that are one slip from a text, however many values lie between them.
//!
//! A slip leaves one half of a text as it was, so values are indexed by each half.

use rdfq_core::internal::TermId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A half that many values share tells them apart no better than their order does.
const MOST_PER_HALF: usize = 16;

/// The length of the whole, whether it is the second half, and its bytes.
type Half<'a> = (usize, bool, &'a [u8]);

pub struct Halves<'a> {
    values: FxHashMap<Half<'a>, SmallVec<[TermId; 2]>>,
    longest: usize,
}

impl<'a> Halves<'a> {
    pub fn new(values: impl Iterator<Item = (TermId, &'a str)>) -> Self {
        let mut index = Self { values: FxHashMap::default(), longest: 0 };
        for (value, text) in values.filter(|(_, text)| text.len() > 3) {
            index.longest = index.longest.max(text.len());
            for half in halves(text, text.len()) {
                let sharing = index.values.entry(half).or_default();
                sharing.extend((sharing.len() < MOST_PER_HALF).then_some(value));
            }
        }
        index
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The values of nearly the same length that share a half with `text`.
    pub fn sharing(&self, text: &'a str) -> impl Iterator<Item = TermId> {
        let lengths = text.len().saturating_sub(1).max(4)..=(text.len() + 1).min(self.longest);
        let halves = lengths.flat_map(move |length| halves(text, length));
        halves.filter_map(|half| self.values.get(&half)).flatten().copied()
    }
}

/// The middle byte is in neither, so that two swapped bytes cannot spoil both.
fn halves(text: &str, length: usize) -> [Half<'_>; 2] {
    let (bytes, half) = (text.as_bytes(), (length - 1) / 2);
    [(length, false, &bytes[..half]), (length, true, &bytes[bytes.len() - half..])]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_single_edit_finds_its_source() {
        for meant in ["oils", "paper", "canvas", "Oil on canvas"] {
            let mut texts = Vec::new();
            for at in 0..meant.len() {
                let (start, end) = meant.split_at(at);
                texts.extend(["", "x"].map(|new| format!("{start}{new}{}", &end[1..])));
                texts.push(format!("{start}x{end}"));
                texts.extend(
                    end.get(1..2).map(|next| format!("{start}{next}{}{}", &end[..1], &end[2..])),
                );
            }
            let index = Halves::new([(TermId(7), meant)].into_iter());
            for text in &texts {
                assert_eq!(index.sharing(text).next(), Some(TermId(7)), "{text}");
            }
        }
    }
}
