//! N-Triples and N-Quads, on all threads.
//!
//! Each worker takes the next chunk of lines from the stream. On a usual line the text of a term is
//! its key, so it is looked up where it lies, and checked only if it is new. Any other line goes
//! through the full grammar.

use super::chunks::{Chunk, Chunks};
use super::iri::has_scheme;
use super::lexer::{Lexer, leading_label};
use super::problems::Fault;
use super::sink::{Harvest, Sink, Source};
use super::terms::{Role, Scope};
use crate::advice::TURTLE;
use crate::graph::Interner;
use crate::term::TermRef;
use crate::vocabulary::xsd;
use crate::{Error, Triple};
use memchr::{memchr, memchr2};
use rayon::prelude::*;
use std::io::Read;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

/// Lines whose terms are fetched from memory together.
const BATCH: usize = 32;

pub(super) fn read(
    source: &Source<'_>,
    has_graphs: bool,
    stream: impl Read + Send,
) -> Result<Vec<Harvest>, Error> {
    // The count of chunks handed out orders the errors, so that the first in the file wins.
    let shared = Mutex::new((Chunks::new(source.name, source.options, stream), 0_u64));
    let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    let work = |_| {
        let mut worker = Worker::new(source, has_graphs);
        let mut buffer = Vec::new();
        loop {
            let (first_line, turn) = {
                let (chunks, turn) = &mut *lock();
                if chunks.is_done {
                    return Ok(worker.sink.harvest);
                }
                *turn += 1;
                (chunks.fill(&mut buffer).inspect_err(|_| chunks.is_done = true), *turn)
            };
            let chunk = Chunk::new(buffer, first_line.map_err(|error| (turn, error))?);
            if let Err(error) = worker.chunk(&chunk) {
                lock().0.is_done = true;
                return Err((turn, error));
            }
            buffer = chunk.text.into_bytes();
        }
    };
    let mut results: Vec<Result<Harvest, (u64, Error)>> =
        (0..rayon::current_num_threads()).into_par_iter().with_max_len(1).map(work).collect();
    results.sort_by_key(|result| result.as_ref().err().map(|&(turn, _)| turn));
    results.into_iter().map(|result| result.map_err(|(_, error)| error)).collect()
}

struct Worker<'a> {
    sink: Sink<'a>,
    scope: Scope,
    has_graphs: bool,
    keys: [String; 4],
}

impl<'a> Worker<'a> {
    fn new(source: &'a Source<'a>, has_graphs: bool) -> Self {
        let scope = Scope::new(source, false);
        Self { sink: Sink::new(source), scope, has_graphs, keys: Default::default() }
    }

    fn chunk(&mut self, chunk: &Chunk) -> Result<(), Error> {
        let mut lines = chunk.lines().filter(|line| !line.is_empty()).peekable();
        let mut batch = Vec::with_capacity(BATCH);
        // Of each usual line's subject and object. Properties are few, and stay in the cache.
        let mut hashes = [[0; 2]; BATCH];
        while lines.peek().is_some() {
            for (line, hashes) in lines.by_ref().take(BATCH).zip(&mut hashes) {
                let is_text = || chunk.is_all_utf_8() || chunk.check_utf_8(line.clone()).is_ok();
                let usual =
                    split_usual(&chunk.text[line.clone()], self.has_graphs).filter(|_| is_text());
                if let Some([subject, _, object, _]) = usual {
                    *hashes = [subject, object].map(Interner::hash);
                }
                batch.push((line, usual));
            }
            let all = hashes.as_flattened().as_array::<{ 2 * BATCH }>();
            all.into_iter().for_each(|all| self.sink.harvest.part.terms.fetch_ahead(all));
            for ((line, usual), &hashes) in batch.drain(..).zip(&hashes) {
                let outcome = match usual {
                    Some(keys) => self.usual_line(chunk, line.start, keys, hashes),
                    None => self.any_line(chunk, line.clone()),
                };
                if let Err(fault) = outcome {
                    self.sink.skip(chunk, &fault, line)?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn usual_line(
        &mut self,
        chunk: &Chunk,
        start: usize,
        [subject, property, object, graph]: [&str; 4],
        hashes: [u32; 2],
    ) -> Result<(), Fault> {
        let mut number = |key: &str, hash| {
            let at = start + (key.as_ptr().addr() - subject.as_ptr().addr());
            let number = self.sink.hashed_term(key, hash, || Some(chunk.place(at)));
            number.map_err(|cause| Fault::fatal(at, cause))
        };
        let triple = [
            number(subject, hashes[0])?,
            number(property, Interner::hash(property))?,
            number(object, hashes[1])?,
        ];
        self.sink.set_graph(graph);
        self.sink.push(triple);
        Ok(())
    }

    fn any_line(&mut self, chunk: &Chunk, line: Range<usize>) -> Result<(), Fault> {
        chunk.check_utf_8(line.clone())?;
        let mut lexer = Lexer { text: &chunk.text[..line.end], at: line.start };
        lexer.skip_space();
        if lexer.peek().is_none() {
            return Ok(());
        }
        if lexer.sees("@prefix") || lexer.sees("@base") || lexer.sees("PREFIX") {
            let cause = format!("this is Turtle; {TURTLE}");
            return Err(Fault::fatal(lexer.at, cause));
        }
        if lexer.sees("VERSION") {
            return super::terms::require_rdf_12(&lexer);
        }
        self.scope.relative = None;
        self.keys.iter_mut().for_each(String::clear);
        let mut starts = [0; 3];
        for (position, role) in
            [Role::Subject, Role::Property, Role::Object].into_iter().enumerate()
        {
            starts[position] = lexer.at;
            self.scope.term(&mut lexer, role, &mut self.keys[position])?;
        }
        if self.has_graphs && !lexer.sees(".") {
            self.scope.term(&mut lexer, Role::Graph, &mut self.keys[3])?;
        }
        lexer.expect(".")?;
        if lexer.peek().is_some() {
            return Err(lexer.expected("the end of the line"));
        }

        let mut triple = [0; 3];
        for position in 0..3 {
            triple[position] = self.sink.term_at(&self.keys[position], chunk, starts[position])?;
        }
        if let Some((at, written)) = self.scope.relative.take() {
            self.sink.note_relative(&written, || Some(chunk.place(at)));
        }
        self.sink.set_graph(&self.keys[3]);
        self.sink.push(triple);
        Ok(())
    }
}

/// The triples of a few lines, without the cost of making a graph of them.
pub fn parse_triples(text: &str) -> Result<Vec<Triple>, String> {
    let mut triples = Vec::with_capacity(1);
    for line in text.lines() {
        if let Some([subject, property, object, _]) = split_usual(line, false) {
            let term = |key| TermRef::from_key(key).to_term();
            triples.push(Triple::new(term(subject), term(property), term(object)));
            continue;
        }
        // Lenient, so that an invalid IRI has one message whether or not its line has an escape.
        for triple in oxttl::NTriplesParser::new().lenient().for_slice(line) {
            triples.push(triple.map_err(|error| error.message().to_owned())?.into());
        }
    }
    let flaw =
        triples.iter().flat_map(Triple::terms).find_map(|it| super::iri::flaw_of(it.as_ref()));
    flaw.map_or(Ok(triples), |(_, cause)| Err(cause))
}

/// The keys of the subject, property, object and graph, if the line holds them as they are.
#[inline]
fn split_usual(line: &str, has_graphs: bool) -> Option<[&str; 4]> {
    if memchr(b'\\', line.as_bytes()).is_some() {
        return None;
    }
    let (subject, rest) = node(line)?;
    let (property, rest) = iri(after_space(rest))?;
    let rest = after_space(rest);
    let (object, rest) = if rest.starts_with('"') { literal(rest)? } else { node(rest)? };
    let (graph, rest) = match after_space(rest) {
        rest if has_graphs && rest != "." => node(rest)?,
        rest => ("", rest),
    };
    (after_space(rest) == ".").then_some([subject, property, object, graph])
}

#[inline]
fn after_space(text: &str) -> &str {
    if matches!(text.as_bytes().first(), Some(b' ' | b'\t')) { &text[1..] } else { text }
}

#[inline]
fn iri(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('<')?;
    let end = memchr2(b'>', b'<', inside.as_bytes())?;
    let is_absolute = inside.starts_with("http:") || has_scheme(inside);
    (is_absolute && inside.as_bytes()[end] == b'>').then(|| text.split_at(end + 2))
}

#[inline]
fn node(text: &str) -> Option<(&str, &str)> {
    match text.strip_prefix("_:").map(leading_label) {
        None => iri(text),
        Some("") => None,
        Some(label) => Some(text.split_at(2 + label.len())),
    }
}

#[inline]
fn literal(text: &str) -> Option<(&str, &str)> {
    let (string, suffix) = text.split_at(memchr(b'"', &text.as_bytes()[1..])? + 2);
    if let Some(tag) = suffix.strip_prefix('@') {
        let is_in_tag = |byte: &u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
        let length = tag.bytes().take_while(is_in_tag).count();
        return (length > 0).then(|| text.split_at(string.len() + 1 + length));
    }
    let Some(datatype) = suffix.strip_prefix("^^") else { return Some((string, suffix)) };
    let (datatype, rest) = iri(datatype).filter(|(datatype, _)| !datatype.contains('"'))?;
    let is_string = &datatype[1..datatype.len() - 1] == xsd::STRING;
    Some((if is_string { string } else { &text[..text.len() - rest.len()] }, rest))
}
