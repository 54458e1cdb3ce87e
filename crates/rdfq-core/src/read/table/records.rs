//! Splits delimited text into records.
//!
//! Unlike a general CSV library this says where each cell lies, so that one can be replaced, and
//! reports a quote that is never closed instead of swallowing the rest of the file.

use crate::read::problems::Fault;
use memchr::{memchr, memchr2, memchr3};
use std::borrow::Cow;
use std::ops::Range;

pub(super) struct Cell<'a> {
    pub text: Cow<'a, str>,
    /// With its quotes and the spaces round it.
    pub span: Range<usize>,
}

impl AsRef<str> for Cell<'_> {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

pub(super) struct Record<'a> {
    pub span: Range<usize>,
    /// A broken record ends with the line of its fault.
    pub cells: Result<Vec<Cell<'a>>, Fault>,
}

/// The records that are not empty.
#[derive(Clone)]
pub(super) struct Records<'a> {
    pub text: &'a str,
    pub at: usize,
    pub delimiter: u8,
    /// Tab-separated files often have no quoting at all.
    pub keeps_stray_quotes: bool,
}

impl<'a> Records<'a> {
    fn rest(&self, at: usize) -> &'a [u8] {
        &self.text.as_bytes()[at..]
    }

    fn after_spaces(&self, at: usize) -> usize {
        let is_space = |&&byte: &&u8| matches!(byte, b' ' | b'\t') && byte != self.delimiter;
        at + self.rest(at).iter().take_while(is_space).count()
    }

    fn cell(&mut self) -> Result<Cell<'a>, Fault> {
        let (start, first) = (self.at, self.after_spaces(self.at));
        if self.rest(first).starts_with(b"\"") {
            match self.quoted(first).or_else(|fault| self.with_backslashes(first).ok_or(fault)) {
                Ok((text, end)) => {
                    self.at = end;
                    return Ok(Cell { text, span: start..end });
                }
                Err(fault) if !self.keeps_stray_quotes => return Err(fault),
                Err(_) => {}
            }
        }
        let rest = self.rest(start);
        self.at += memchr3(self.delimiter, b'\n', b'\r', rest).unwrap_or(rest.len());
        Ok(Cell { text: self.text[start..self.at].into(), span: start..self.at })
    }

    fn quoted(&self, open: usize) -> Result<(Cow<'a, str>, usize), Fault> {
        let broken = |what| {
            Fault::new(open, format!("{what}; a quote inside a quoted cell is written twice"))
        };
        let mut close = open + 1;
        loop {
            close += memchr(b'"', self.rest(close))
                .ok_or_else(|| broken("this quote is never closed"))?;
            if !self.rest(close).starts_with(b"\"\"") {
                break;
            }
            close += 2;
        }
        let end = self.after_spaces(close + 1);
        if self.rest(end).first().is_some_and(|byte| ![self.delimiter, b'\n', b'\r'].contains(byte))
        {
            return Err(broken("this quote is not closed at the end of its cell"));
        }
        let inside = &self.text[open + 1..close];
        if !inside.contains(['"', '\r']) {
            return Ok((inside.into(), end));
        }
        Ok((inside.replace("\"\"", "\"").replace("\r\n", "\n").replace('\r', "\n").into(), end))
    }

    /// A cell of one line as MySQL quotes it, with a backslash before each quote in it.
    fn with_backslashes(&self, open: usize) -> Option<(Cow<'a, str>, usize)> {
        let (mut text, mut rest) = (String::new(), self.text[open + 1..].char_indices());
        let close = loop {
            match rest.next()? {
                (at, '"') => break open + 1 + at,
                (_, '\\') => text.push(rest.next().filter(|it| matches!(it.1, '"' | '\\'))?.1),
                (_, '\n' | '\r') => return None,
                (_, c) => text.push(c),
            }
        };
        let end = self.after_spaces(close + 1);
        let is_whole =
            self.rest(end).first().is_none_or(|byte| [self.delimiter, b'\n', b'\r'].contains(byte));
        is_whole.then(|| (text.into(), end))
    }

    fn cells(&mut self) -> Result<Vec<Cell<'a>>, Fault> {
        // Most rows then need no more room.
        let mut cells = Vec::with_capacity(24);
        cells.push(self.cell()?);
        while self.rest(self.at).first() == Some(&self.delimiter) {
            self.at += 1;
            cells.push(self.cell()?);
        }
        Ok(cells)
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Record<'a>;

    fn next(&mut self) -> Option<Record<'a>> {
        while self.at < self.text.len() {
            let start = self.at;
            let cells = self.cells();
            let rest = self.rest(self.at);
            let end = self.at + memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
            self.at = end + 1;
            if !cells.as_ref().is_ok_and(|cells| cells.iter().all(|c| c.text.trim().is_empty())) {
                return Some(Record { span: start..end, cells });
            }
        }
        None
    }
}
