//! Turtle, TriG, N-Triples and N-Quads.

mod edit;
mod prefixes;
mod scan;
mod spell;

pub(super) use scan::Scanner;

use super::outline::{Plan, Statement, Syntax};
use super::splice::{Span, Splices};
use crate::read::Format;
use crate::read::problems::Fault;
use crate::read::sink::Source;
use crate::{Term, TermKind};
use rustc_hash::FxHashMap;

/// All that stands before one full stop.
struct Passage {
    span: Span,
    statements: std::ops::Range<usize>,
}

/// The properties of a subject, or those in a pair of brackets.
struct Block {
    entries: Vec<usize>,
    brackets: Option<Span>,
}

/// A property and its values.
struct Entry {
    block: usize,
    start: usize,
    statements: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Position {
    passage: usize,
    /// A cell of a list has none, nor has anything in RDF 1.2's shorthands.
    entry: Option<usize>,
}

/// A prefix, or else a base.
struct Directive {
    prefix: Option<String>,
    iri: String,
    span: Span,
}

#[derive(Default)]
struct Parts {
    statements: Vec<Statement>,
    positions: Vec<Position>,
    passages: Vec<Passage>,
    blocks: Vec<Block>,
    entries: Vec<Entry>,
    directives: Vec<Directive>,
    /// The passage of each anonymous node.
    homes: FxHashMap<Term, usize>,
}

pub(super) struct Turtle<'t> {
    text: &'t str,
    source: &'t Source<'t>,
    format: Format,
    parts: Parts,
    habits: spell::Habits<'t>,
}

impl<'t> Turtle<'t> {
    pub fn new(source: &'t Source<'t>, format: Format, text: &'t str) -> Self {
        let parts = Scanner::new(source, format, text).into_parts();
        Self { text, source, format, habits: spell::Habits::of(text, &parts), parts }
    }

    fn is_terse(&self) -> bool {
        is_terse(self.format)
    }
}

fn is_terse(format: Format) -> bool {
    matches!(format, Format::Turtle | Format::TriG)
}

impl Parts {
    fn span_of(&self, entry: usize) -> Span {
        let Entry { start, statements, .. } = &self.entries[entry];
        *start..statements.last().map_or(*start, |&last| self.statements[last].item.end)
    }

    fn values_of(&self, entry: usize) -> Vec<Span> {
        self.entries[entry].statements.iter().map(|&at| self.statements[at].item.clone()).collect()
    }

    fn entries_of(&self, block: usize) -> Vec<Span> {
        self.blocks[block].entries.iter().map(|&entry| self.span_of(entry)).collect()
    }
}

impl Syntax for Turtle<'_> {
    fn statements(&self) -> &[Statement] {
        &self.parts.statements
    }

    fn can_respell(&self, _: usize, position: usize, new: &Term) -> bool {
        position == 2 || new.kind() != TermKind::Literal
    }

    fn can_host(&self, statement: usize) -> bool {
        self.parts.positions[statement].entry.is_some()
    }

    fn edit(&self, plan: &Plan<'_>, splices: &mut Splices<'_>) -> Result<(), Fault> {
        edit::edit(self, plan, splices)
    }
}
