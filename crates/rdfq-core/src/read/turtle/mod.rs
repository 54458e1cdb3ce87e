//! Turtle and TriG, streamed.
//!
//! The parser sees a window of whole lines. A statement that runs past its end is taken back and
//! parsed again in a wider one. A triple counts once the `,`, `;` or `.` after it is seen, so a
//! broken statement keeps what came before its fault and yields nothing that was misread.

mod grammar;
mod recovery;

use super::chunks::{Chunk, Chunks};
use super::lexer::Lexer;
use super::problems::Fault;
use super::sink::{Harvest, Sink, Source};
use super::terms::Scope;
use crate::Error;
use std::io::Read;

pub(super) fn read(
    source: &Source<'_>,
    has_graphs: bool,
    stream: impl Read,
) -> Result<Harvest, Error> {
    let mut chunks = Chunks::new(source.name, source.options, stream);
    let mut window = chunks.next_chunk()?;
    let mut state = State {
        sink: Sink::new(source),
        scope: Scope::new(source, true),
        has_graphs,
        is_in_graph: false,
        key: String::new(),
    };
    let mut at = 0;
    loop {
        at = Parser::new(&mut state, &window, at, chunks.is_done).statements()?;
        if chunks.is_done {
            break;
        }
        at -= window.drop_lines_before(at);
        // Doubling keeps the work on one very long statement linear.
        let wanted = 2 * window.text.len();
        while window.text.len() <= wanted && !chunks.is_done {
            window.append(&chunks.next_chunk()?);
        }
    }
    if state.is_in_graph {
        let end = window.text.trim_end().len();
        let fault = Fault::new(end, "the file ends inside a graph: expected `}`");
        state.sink.skip(&window, &fault, end..end)?;
    }
    state.sink.harvest.prefixes = state.scope.prefixes.into_iter().collect();
    Ok(state.sink.harvest)
}

/// What outlasts a window.
struct State<'a> {
    sink: Sink<'a>,
    scope: Scope,
    has_graphs: bool,
    is_in_graph: bool,
    key: String,
}

struct Parser<'p, 'a> {
    state: &'p mut State<'a>,
    window: &'p Chunk,
    is_last_window: bool,
    lexer: Lexer<'p>,
    /// Where the current statement starts.
    start: usize,
    /// How far it is known to be sound, and how many triples there were by then.
    sound: (usize, usize),
}

impl<'p, 'a> Parser<'p, 'a> {
    fn new(state: &'p mut State<'a>, window: &'p Chunk, at: usize, is_last_window: bool) -> Self {
        let lexer = Lexer { text: &window.text, at };
        Self { state, window, is_last_window, lexer, start: at, sound: (at, 0) }
    }

    /// Reads the statements that end in the window, and says where the rest begins.
    fn statements(mut self) -> Result<usize, Error> {
        loop {
            let gap = self.lexer.at;
            self.lexer.skip_space();
            self.start = self.lexer.at;
            if let Err(fault) = self.window.check_utf_8(gap..self.start) {
                self.state.sink.skip(self.window, &fault, gap..gap)?;
            }
            if self.lexer.peek().is_none() {
                return Ok(self.start);
            }
            let before = (self.state.sink.triple_count(), self.state.scope.anonymous_nodes);
            self.sound = (self.start, before.0);
            let outcome = self.statement();
            if let Some((at, written)) = self.state.scope.relative.take() {
                self.state.sink.note_relative(&written, || Some(self.window.place(at)));
            }
            if let Err(fault) = outcome
                && !self.recover(fault)?
            {
                self.state.sink.truncate(before.0);
                self.state.scope.anonymous_nodes = before.1;
                return Ok(self.start);
            }
        }
    }

    /// Keeps the triples so far, whatever follows.
    fn commit(&mut self) -> Result<(), Fault> {
        self.window.check_utf_8(self.sound.0..self.lexer.at)?;
        self.sound = (self.lexer.at, self.state.sink.triple_count());
        Ok(())
    }
}
