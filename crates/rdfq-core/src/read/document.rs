//! Takes the quads of a parser that is not ours, and gives them what ours do: places for poor
//! terms, and the same blank nodes on every run.

use super::chunks::Chunk;
use super::conversions::{NamedTriple, named};
use super::problems::{Place, locate};
use super::sink::{Harvest, Sink, Source};
use crate::patch::Quad;
use crate::term::TermRef;
use crate::{Error, Term, TermKind, Triple};
use oxrdf::QuadRef;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::Cell;

/// The parsers name an anonymous node by a random 128-bit number, which has at least this many
/// hexadecimal digits.
const RANDOM_DIGITS: usize = 20;
/// A parser gives a triple within this many bytes of its terms, as a rule.
const NEARBY: usize = 4096;
/// Searches of the whole text stop after this many, to stay linear.
const MOST_SEARCHES: usize = 1000;

pub(super) struct Document<'a> {
    pub sink: Sink<'a>,
    text: &'a Chunk,
    /// The long hexadecimal words in the text: labels that only look random.
    written: FxHashSet<&'a str>,
    anonymous: FxHashMap<Term, Term>,
    /// If so, a `file:` IRI may be just what was written.
    mentions_files: bool,
    searches: Cell<usize>,
    quads: usize,
}

impl<'a> Document<'a> {
    pub fn new(source: &'a Source<'a>, text: &'a Chunk) -> Self {
        let words = text.text.split(|c: char| !c.is_ascii_hexdigit());
        Self {
            sink: Sink::new(source),
            text,
            written: words.filter(|word| word.len() >= RANDOM_DIGITS).collect(),
            anonymous: FxHashMap::default(),
            mentions_files: text.text.contains("file:/"),
            searches: Cell::new(0),
            quads: 0,
        }
    }

    /// `read` is how far the parser has come, where it can say.
    pub fn push(&mut self, quad: QuadRef<'_>, read: Option<usize>) -> Result<(), Error> {
        self.quads += 1;
        if self.quads.is_multiple_of(4096) {
            self.sink.source.options.check_cancelled()?;
        }
        let NamedTriple(triple, graph) = named(quad);
        let graph = graph.map(|graph| self.repeatable(&graph));
        if let Some(name) = graph.as_ref().filter(|_| self.sink.source.options.strict)
            && let Some((_, cause)) = super::iri::flaw_of(name.as_ref())
        {
            return Err(Error::invalid_input(self.sink.source.name, cause));
        }
        self.sink.set_graph(graph.as_ref().map_or("", |graph| graph.as_ref().key()));
        let mut numbers = [0; 3];
        let terms = [triple.subject(), triple.property(), triple.object()];
        for (number, term) in numbers.iter_mut().zip(terms) {
            let term = self.repeatable(term);
            let (text, searches) = (self.text, &self.searches);
            let place = || find(text, telltale(&term), read, searches);
            *number = self.sink.term(term.as_ref().key(), place).map_err(|cause| {
                Error::invalid_input(locate(self.sink.source.name, place()), cause)
            })?;
            self.note_if_relative(&term, read);
        }
        self.sink.push(numbers);
        if self.sink.source.is_traced {
            let [subject, property, object] = numbers.map(|it| self.sink.term_of(it).to_term());
            let quad = Quad::new(Triple::new(subject, property, object), graph);
            self.sink.harvest.trace.push((quad, read.unwrap_or(0)));
        }
        Ok(())
    }

    fn repeatable(&mut self, term: &Term) -> Term {
        let is_random = |label: &str| {
            label.len() >= RANDOM_DIGITS
                && label.bytes().all(|byte| byte.is_ascii_hexdigit())
                && !self.written.contains(label)
        };
        if let Some(parts) = term.as_ref().key().strip_prefix('(') {
            let parts = parts.splitn(3, ' ').map(|it| match it.starts_with("_:") {
                true => self.repeatable(&TermRef::from_key(it).to_term()).as_ref().key().to_owned(),
                false => it.to_owned(),
            });
            return TermRef::from_key(&format!("({}", Vec::from_iter(parts).join(" "))).to_term();
        }
        if term.kind() != TermKind::Blank || !is_random(term.text()) {
            return term.clone();
        }
        let next = self.anonymous.len() + 1;
        let entry = self.anonymous.entry(term.clone());
        entry.or_insert_with(|| Term::blank(&format!("#{next}"))).clone()
    }

    fn note_if_relative(&mut self, term: &Term, read: Option<usize>) {
        let source = self.sink.source;
        if self.sink.has_relative_iri || self.mentions_files || source.options.base.is_some() {
            return;
        }
        let Some(iri) = term.as_ref().as_iri() else { return };
        let Some(path) = iri.strip_prefix("file:///") else { return };
        let written = iri.strip_prefix(source.base.as_str()).unwrap_or(path);
        self.sink.note_relative(written, || find(self.text, written, read, &self.searches));
    }

    pub fn finish(self) -> Harvest {
        self.sink.harvest
    }
}

/// The part of a poor term that is likeliest to stand in the text as it is.
fn telltale(term: &Term) -> &str {
    term.language().or(term.datatype()).unwrap_or(term.text())
}

/// The place of `wanted` or, as it may be written with a prefix or a base, of its end.
fn find(text: &Chunk, wanted: &str, read: Option<usize>, searches: &Cell<usize>) -> Option<Place> {
    let end = wanted.rsplit(['/', '#']).next().unwrap_or(wanted);
    let mut spellings = [wanted, end].into_iter().filter(|spelling| !spelling.is_empty());
    let at = match read.map(|read| text.text.floor_char_boundary(read)) {
        Some(read) => {
            let start = text.text.floor_char_boundary(read.saturating_sub(NEARBY));
            let nearby = &text.text[start..read];
            let found = spellings.find_map(|spelling| nearby.rfind(spelling));
            found.or_else(|| nearby.rfind('<')).map_or(read, |at| start + at)
        }
        None if searches.replace(searches.get() + 1) >= MOST_SEARCHES => return None,
        None => spellings.find_map(|spelling| text.text.find(spelling))?,
    };
    Some(text.place(at))
}
