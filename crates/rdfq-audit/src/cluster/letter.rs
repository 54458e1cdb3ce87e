//! What tasks send each other: rows of terms and numbers, with each term written once.

use super::damaged;
use rdfq_core::Error;
use rdfq_core::internal::{Interner, Store, TermId, TermRef};
use std::collections::BTreeMap;

/// Letters, each after the number of the piece that it is for.
pub type Post = Vec<(u32, Vec<u8>)>;

/// What the rows of a letter are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// A triple of a subject that is at home here.
    Own,
    /// Any other triple that this piece needs.
    Beside,
    /// A term, and the kind and the cause of what the reader had against it.
    Flaw,
    /// A node that the sender wants described.
    Request,
    /// A rule, the two halves of a key, and the rest of a card.
    Card,
    /// A rule and the two halves of a key, whose entities are to visit the sender.
    Summons,
    /// An entity, and the rule for which it is judged here.
    Visit,
    /// An entity, and the rule for which it is judged elsewhere.
    Leave,
}

const KINDS: [Kind; 8] = {
    use Kind::*;
    [Own, Beside, Flaw, Request, Card, Summons, Visit, Leave]
};

/// In bytes it is the kind, the sender and the numbers of terms and words; then the length of each
/// term, the words, and the terms' text.
pub(super) struct Letter<'a> {
    pub kind: Kind,
    pub sender: u32,
    pub terms: Vec<TermRef<'a>>,
    words: &'a [[u8; 4]],
}

impl<'a> Letter<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, Error> {
        let read = || {
            let (head, words) = bytes.as_chunks().0.split_first_chunk()?;
            let [kind, sender, terms, count] = head.map(u32::from_le_bytes);
            let (lengths, words) = words.split_at_checked(terms as usize)?;
            let words = words.get(..count as usize)?;
            let mut text =
                str::from_utf8(&bytes[4 * (head.len() + lengths.len() + words.len())..]).ok()?;
            let term = |length: &[u8; 4]| {
                let key;
                (key, text) = text.split_at_checked(u32::from_le_bytes(*length) as usize)?;
                Some(TermRef::from_key(key))
            };
            let terms = lengths.iter().map(term).collect::<Option<_>>()?;
            Some(Self { kind: *KINDS.get(kind as usize)?, sender, terms, words })
        };
        read().ok_or_else(damaged)
    }

    pub fn rows<const N: usize>(&self) -> impl Iterator<Item = [u32; N]> {
        self.words.as_chunks().0.iter().map(|row| row.map(u32::from_le_bytes))
    }

    pub fn term(&self, number: u32) -> TermRef<'a> {
        self.terms[number as usize]
    }
}

pub(super) fn of_kind<'a, 'b>(
    letters: &'a [Letter<'b>],
    kind: Kind,
) -> impl Iterator<Item = &'a Letter<'b>> {
    letters.iter().filter(move |it| it.kind == kind)
}

/// The letters that one task is writing.
pub(super) struct Outbox {
    sender: u32,
    drafts: BTreeMap<(u32, Kind), (Interner, Vec<u32>)>,
}

impl Outbox {
    pub fn new(sender: u32) -> Self {
        Self { sender, drafts: BTreeMap::new() }
    }

    pub fn send(&mut self, to: u32, kind: Kind, terms: &[TermRef<'_>], numbers: &[u32]) {
        let (known, words) = self.drafts.entry((to, kind)).or_default();
        words.extend(terms.iter().map(|&it| known.intern(it).0));
        words.extend(numbers);
    }

    pub fn send_triple(&mut self, to: u32, store: &Store, triple: [TermId; 3]) {
        self.send(to, Kind::Beside, &triple.map(|id| store.term(id)), &[]);
    }

    pub fn seal(self) -> Post {
        let sealed = |((to, kind), (terms, words)): ((u32, Kind), (Interner, Vec<u32>))| {
            let head = [kind as u32, self.sender, terms.len() as u32, words.len() as u32];
            let lengths = terms.terms().map(|it| it.key().len() as u32);
            let words = head.into_iter().chain(lengths).chain(words);
            let mut bytes = Vec::from_iter(words.flat_map(u32::to_le_bytes));
            terms.terms().for_each(|it| bytes.extend(it.key().as_bytes()));
            (to, bytes)
        };
        self.drafts.into_iter().map(sealed).collect()
    }
}
