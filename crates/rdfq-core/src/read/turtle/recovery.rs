//! Where a broken statement went wrong, and where the next one starts.
//!
//! The grammar cannot say, but the layout can: a statement ends at its full stop, or before a line
//! that is indented no deeper than its own first line.

use super::Parser;
use crate::Error;
use crate::read::lexer::Lexer;
use crate::read::problems::Fault;
use memchr::{memchr2, memchr3};

impl Parser<'_, '_> {
    /// Reports a fault and moves to the next statement. `false` asks for a wider window first.
    pub(super) fn recover(&mut self, fault: Fault) -> Result<bool, Error> {
        let source = self.state.sink.source;
        if fault.is_fatal {
            return Err(self.window.error(source.name, &fault));
        }
        if self.lexer.peek().is_none() && !self.is_last_window {
            if self.lexer.text.len() - fault.at > source.options.max_term_length {
                let fault = Fault::fatal(fault.at, source.options.too_long("term"));
                return Err(self.window.error(source.name, &fault));
            }
            return Ok(false);
        }
        let (sound, triples) = self.sound;
        let next = match self.next_statement(sound) {
            Some(next) => next,
            None if self.is_last_window => self.lexer.text.len(),
            None => return Ok(false),
        };
        let undecodable = self.window.check_utf_8(sound..fault.at + 1).err();
        let mut after = Lexer { text: self.lexer.text, at: sound };
        while after.eat(";") || after.eat(",") {}
        let lacks_stop = sound > self.start && after.at == next && next < after.text.len();
        let (fault, lost) = match undecodable {
            Some(fault) => (fault, sound..next),
            None if lacks_stop => (self.missing_stop(sound, next), next..next),
            None => (self.with_start(fault), after.at.min(next)..next),
        };
        self.state.sink.skip(self.window, &fault, lost)?;
        self.state.sink.truncate(triples);
        self.lexer.at = next;
        Ok(true)
    }

    /// Reports a fault that leaves no doubt about what was meant.
    pub(super) fn report_lossless(&mut self, at: usize, cause: &str) -> Result<(), Fault> {
        let fault = Fault::new(at, cause);
        self.state.sink.skip(self.window, &fault, at..at).map_err(|_| Fault::fatal(at, cause))
    }

    fn missing_stop(&self, sound: usize, next: usize) -> Fault {
        let mut at = sound;
        if sound == next {
            // Back over comments and empty lines, to the end of the last value.
            let mut lines = self.lexer.text[self.start..sound].split_inclusive(['\n', '\r']).rev();
            while let Some(line) = lines.next().filter(|_| at > self.start) {
                at -= line.len();
                if !line.trim().is_empty() && !line.trim_start().starts_with('#') {
                    at += line.trim_end().len();
                    break;
                }
            }
        }
        let line = self.window.place(next).line;
        Fault::new(at, format!("expected a full stop here, as line {line} starts a new statement"))
    }

    fn with_start(&self, fault: Fault) -> Fault {
        let line = self.window.place(self.start).line;
        if line >= self.window.place(fault.at).line {
            return fault;
        }
        Fault::new(fault.at, format!("{} (in the statement from line {line})", fault.cause))
    }

    /// How deep the token at `at` is indented, if it is the first on its line.
    fn indent(&self, at: usize) -> Option<usize> {
        let before = self.lexer.text[..at].trim_end_matches([' ', '\t']);
        (before.is_empty() || before.ends_with(['\n', '\r'])).then(|| at - before.len())
    }

    /// Whether the layout says that the token at `at` is no part of the current statement.
    pub(super) fn starts_statement(&self, at: usize) -> bool {
        let byte = self.lexer.text.as_bytes().get(at);
        at > self.start
            && byte.is_some_and(|byte| !b"]),;.|>\"'".contains(byte))
            && self.indent(at).is_some_and(|indent| indent <= self.indent(self.start).unwrap_or(0))
    }

    /// Walks roughly over tokens, from one known to be whole, to the end of the statement.
    fn next_statement(&self, from: usize) -> Option<usize> {
        let mut lexer = Lexer { text: self.lexer.text, at: from };
        loop {
            lexer.skip_space();
            let rest = lexer.rest().as_bytes();
            let is_past_start = lexer.at > self.start;
            if self.starts_statement(lexer.at) {
                return Some(lexer.at);
            }
            lexer.at += match *rest {
                [] => return None,
                [b'.'] | [b'.', b' ' | b'\t' | b'\n' | b'\r' | b'#', ..] => {
                    return Some(lexer.at + 1);
                }
                [b'}', ..] if self.state.is_in_graph && is_past_start => return Some(lexer.at),
                [b'|', b'}', ..] | [b'\\', b'!'..=b'~', ..] => 2,
                [b'<', ..] => match memchr3(b'>', b'<', b'\n', &rest[1..]) {
                    Some(end) if rest[end + 1] == b'>' => end + 2,
                    _ => 1,
                },
                [quote @ (b'"' | b'\''), ..] => match string_length(rest, quote) {
                    Some(length) => length,
                    None if rest.starts_with(&[quote; 3]) && !self.is_last_window => return None,
                    None => {
                        let line = &rest[..memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())];
                        line.trim_ascii_end().strip_suffix(b".").unwrap_or(line).len()
                    }
                },
                _ => lexer.rest().chars().next().map_or(1, char::len_utf8),
            };
        }
    }
}

/// The length of the string that `bytes` starts with, if it is closed.
fn string_length(bytes: &[u8], quote: u8) -> Option<usize> {
    let quotes = &[quote; 3][..if bytes.starts_with(&[quote; 3]) { 3 } else { 1 }];
    let mut at = quotes.len();
    while !bytes.get(at..)?.starts_with(quotes) {
        at += match *bytes.get(at)? {
            b'\n' | b'\r' if quotes.len() == 1 => return None,
            b'\\' if bytes.get(at + 1).is_some_and(u8::is_ascii_graphic) => 2,
            _ => 1,
        };
    }
    Some(at + quotes.len())
}
