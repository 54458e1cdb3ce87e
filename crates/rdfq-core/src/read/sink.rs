//! Where every parser puts its terms, triples and problems.

use super::Options;
use super::chunks::Chunk;
use super::format::plain_name;
use super::iri::flaw_of;
use super::problems::{Fault, Kind, Place, Problem, excerpt};
use crate::advice::BASE;
use crate::graph::{Interner, Part};
use crate::term::TermRef;
use crate::{Error, Term};
use oxiri::Iri;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use std::ops::Range;

/// A file or a stream, and how to read it.
pub(super) struct Source<'a> {
    pub name: &'a str,
    pub options: &'a Options,
    pub base: Iri<String>,
    pub is_traced: bool,
}

impl<'a> Source<'a> {
    pub fn new(name: &'a str, options: &'a Options) -> Self {
        const ESCAPED: &AsciiSet = &{
            let (mut set, mut rest) = (CONTROLS.add(b' '), b"\"#%<>?[\\]^`{|}".as_slice());
            while let [byte, others @ ..] = rest {
                (set, rest) = (set.add(*byte), others);
            }
            set
        };
        let own = || format!("file:///{}", utf8_percent_encode(plain_name(name), ESCAPED));
        let base = Iri::parse_unchecked(options.base.clone().unwrap_or_else(own));
        Self { name, options, base, is_traced: false }
    }

    pub fn traced(&self) -> Self {
        Self { is_traced: true, base: self.base.clone(), ..*self }
    }

    /// Reports that `lost` is skipped because of `fault`, or gives the error that ends the load.
    pub fn skip(&self, chunk: &Chunk, fault: &Fault, lost: Range<usize>) -> Result<Problem, Error> {
        if fault.is_fatal || !self.options.skip_invalid {
            return Err(chunk.error(self.name, fault));
        }
        let text = chunk.text[lost.clone()].trim_end();
        let first = chunk.place(lost.start + text.len() - text.trim_start().len()).line;
        let last = chunk.place(lost.start + text.len()).line;
        let loss = match excerpt(text.trim_start()) {
            shown if shown.is_empty() => "no data was lost".into(),
            shown if first == last => format!("skipped `{shown}`"),
            shown => format!("skipped lines {first} to {last}, `{shown}`"),
        };
        let cause = format!("{}; {loss}", fault.cause);
        Ok(Problem { place: Some(chunk.place(fault.at)), kind: Kind::Skipped, cause, term: None })
    }
}

/// What one worker has read of one source.
#[derive(Default)]
pub(super) struct Harvest {
    /// Its origins are numbers in `graphs`.
    pub part: Part,
    /// The names of the graphs met, selected or not. The default graph's is empty.
    pub graphs: Interner,
    pub prefixes: Vec<(String, String)>,
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
    /// If the source is traced, each quad with how far the parser had come.
    pub trace: Vec<(crate::patch::Quad, usize)>,
}

pub(super) struct Sink<'a> {
    pub source: &'a Source<'a>,
    pub harvest: Harvest,
    /// The key of the current graph's name, once a triple needs its origin set.
    graph: String,
    is_graph_known: bool,
    is_graph_selected: bool,
    pub has_relative_iri: bool,
}

/// Whether the choice of graphs lets the graph with this key through.
pub(super) fn is_selected(options: &Options, graph: &str) -> bool {
    options.graphs.is_empty() || options.graphs.iter().any(|wanted| is_named(graph, wanted))
}

pub(super) fn is_named(graph: &str, name: &str) -> bool {
    match graph {
        "" => name == "default",
        key => key == name || TermRef::from_key(key).as_iri() == Some(name),
    }
}

impl<'a> Sink<'a> {
    pub fn new(source: &'a Source<'a>) -> Self {
        Self {
            source,
            harvest: Harvest::default(),
            graph: String::new(),
            is_graph_known: false,
            is_graph_selected: false,
            has_relative_iri: false,
        }
    }

    /// The number of the term with this key, which is checked the first time only. The error is
    /// why it is refused.
    #[inline]
    pub fn term(
        &mut self,
        key: &str,
        place: impl FnOnce() -> Option<Place>,
    ) -> Result<u32, String> {
        self.hashed_term(key, Interner::hash(key), place)
    }

    #[inline]
    pub fn hashed_term(
        &mut self,
        key: &str,
        hash: u32,
        place: impl FnOnce() -> Option<Place>,
    ) -> Result<u32, String> {
        let term = TermRef::from_key(key);
        let (number, is_new) = self.harvest.part.terms.intern_hashed(term, hash);
        if is_new && let Some((kind, cause)) = self.check(term)? {
            let term = Some(term.to_term());
            self.harvest.problems.push(Problem { place: place(), kind, cause, term });
        }
        Ok(number)
    }

    /// As [`term`](Self::term), for one that starts at `at` in a chunk.
    #[inline]
    pub fn term_at(&mut self, key: &str, chunk: &Chunk, at: usize) -> Result<u32, Fault> {
        self.term(key, || Some(chunk.place(at))).map_err(|cause| Fault::fatal(at, cause))
    }

    fn check(&self, term: TermRef<'_>) -> Result<Option<(Kind, String)>, String> {
        let options = self.source.options;
        if term.key().len() > options.max_term_length {
            return Err(options.too_long("term"));
        }
        if self.harvest.part.terms.len() > options.max_terms {
            return Err(options.too_many_terms());
        }
        let needs_tag = |it: &&str| term.key().ends_with(it);
        if options.strict
            && term.datatype().is_some()
            && ["#langString>", "#dirLangString>"].iter().any(needs_tag)
        {
            return Err("a string of this datatype needs a language tag instead".into());
        }
        match flaw_of(term) {
            Some((_, cause)) if options.strict => Err(cause),
            flaw => Ok(flaw),
        }
    }

    pub fn term_of(&self, number: u32) -> TermRef<'_> {
        self.harvest.part.terms.term(number)
    }

    /// Puts the triples from here on in the graph with this key, or for "" in the default graph.
    #[inline]
    pub fn set_graph(&mut self, key: &str) {
        if key.len() != self.graph.len() || (!key.is_empty() && key != self.graph) {
            key.clone_into(&mut self.graph);
            self.is_graph_known = false;
        }
    }

    #[inline]
    pub fn push(&mut self, triple: [u32; 3]) {
        if !self.is_graph_known {
            let (origin, _) = self.harvest.graphs.intern(TermRef::from_key(&self.graph));
            self.harvest.part.set_origin(origin);
            self.is_graph_selected = is_selected(self.source.options, &self.graph);
            self.is_graph_known = true;
        }
        if self.is_graph_selected {
            self.harvest.part.triples.push(triple);
        }
    }

    pub fn triple_count(&self) -> usize {
        self.harvest.part.triples.len()
    }

    /// Takes back all but the first `count` triples. They must all be in the current graph.
    pub fn truncate(&mut self, count: usize) {
        self.harvest.part.triples.truncate(count);
    }

    /// Reports the first relative IRI that had only the source's own name to resolve against.
    pub fn note_relative(&mut self, written: &str, place: impl FnOnce() -> Option<Place>) {
        if !std::mem::replace(&mut self.has_relative_iri, true) {
            let cause = format!(
                "<{}> has no scheme, so it and any other relative IRIs were resolved against {}; \
                 if that is wrong, {BASE}",
                excerpt(written),
                self.source.base,
            );
            let problem = Problem { place: place(), kind: Kind::RelativeIri, cause, term: None };
            self.harvest.problems.push(problem);
        }
    }

    pub fn skip(&mut self, chunk: &Chunk, fault: &Fault, lost: Range<usize>) -> Result<(), Error> {
        self.harvest.problems.push(self.source.skip(chunk, fault, lost)?);
        Ok(())
    }
}

impl Harvest {
    /// The name of each graph met, by its number.
    pub fn graph_names(&self) -> impl Iterator<Item = Option<Term>> + '_ {
        self.graphs.terms().map(|graph| (!graph.key().is_empty()).then(|| graph.to_term()))
    }
}
