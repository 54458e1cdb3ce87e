//! Bytes as text, in chunks of whole lines that know their place in the source.

use super::Options;
use super::problems::{Fault, Place};
use crate::advice::ENCODING;
use crate::{Error, Location, SyntaxError};
use encoding_rs::Encoding;
use memchr::{memchr, memchr_iter, memchr2, memrchr};
use std::cell::Cell;
use std::io::Read;
use std::ops::Range;

/// Small enough to stay in a core's cache between being read and being parsed.
const CHUNK_SIZE: usize = 256 << 10;

/// A byte-order mark wins over `encoding`. UTF-8 passes through unchecked.
pub fn decode<R: Read>(bytes: R, encoding: Option<&'static Encoding>) -> impl Read + use<R> {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true).build(bytes)
}

/// All of a text, or the place where it is not UTF-8.
pub fn read_text(name: &str, bytes: impl Read) -> Result<String, Error> {
    let chunk = Chunk::whole(name, bytes, None)?;
    match chunk.undecodable.first() {
        Some(&at) => Err(chunk.error(name, &Fault::new(at, "this is not UTF-8 text"))),
        None => Ok(chunk.text),
    }
}

pub(super) struct Chunk {
    pub text: String,
    first_line: u64,
    line_end: u8,
    /// Where U+FFFD stands for bytes that are not UTF-8.
    undecodable: Vec<usize>,
    /// The last place asked for, because the next is usually close to it.
    cursor: Cell<(usize, Place)>,
}

/// Lines end with LF, unless there is none: old Macs wrote CR alone.
fn line_end(bytes: &[u8]) -> u8 {
    if memchr(b'\n', bytes).is_some() { b'\n' } else { b'\r' }
}

impl Chunk {
    pub fn new(bytes: Vec<u8>, first_line: u64) -> Self {
        let mut undecodable = Vec::new();
        let text = String::from_utf8(bytes).unwrap_or_else(|error| {
            let mut text = String::new();
            for piece in error.as_bytes().utf8_chunks() {
                text.push_str(piece.valid());
                if !piece.invalid().is_empty() {
                    undecodable.push(text.len());
                    text.push(char::REPLACEMENT_CHARACTER);
                }
            }
            text
        });
        let cursor = Cell::new((0, Place { line: first_line, column: 1 }));
        Self { line_end: line_end(text.as_bytes()), text, first_line, undecodable, cursor }
    }

    pub fn whole(
        name: &str,
        bytes: impl Read,
        encoding: Option<&'static Encoding>,
    ) -> Result<Self, Error> {
        let mut all = Vec::new();
        decode(bytes, encoding).read_to_end(&mut all).map_err(|cause| Error::io(name, cause))?;
        Ok(Self::new(all, 1))
    }

    /// Drops the lines before the one that holds `at`, and says how many bytes they had.
    pub fn drop_lines_before(&mut self, at: usize) -> usize {
        let start = self.line_start(at);
        self.first_line = self.place(start).line;
        self.cursor.set((0, Place { line: self.first_line, column: 1 }));
        self.text.drain(..start);
        self.undecodable = self.undecodable.iter().filter_map(|at| at.checked_sub(start)).collect();
        start
    }

    pub fn append(&mut self, next: &Self) {
        if self.text.is_empty() {
            self.line_end = next.line_end;
        }
        self.undecodable.extend(next.undecodable.iter().map(|at| at + self.text.len()));
        self.text.push_str(&next.text);
    }

    pub fn unify_line_ends(&mut self) {
        if self.text.contains('\r') {
            let pairs = Vec::from_iter(self.text.match_indices("\r\n").map(|it| it.0));
            self.undecodable.iter_mut().for_each(|at| *at -= pairs.partition_point(|it| it < at));
            (self.text, self.line_end) =
                (self.text.replace("\r\n", "\n").replace('\r', "\n"), b'\n');
        }
    }

    pub fn is_all_utf_8(&self) -> bool {
        self.undecodable.is_empty()
    }

    pub fn check_utf_8(&self, range: Range<usize>) -> Result<(), Fault> {
        match self.undecodable.get(self.undecodable.partition_point(|&at| at < range.start)) {
            Some(&at) if at < range.end => Err(Fault::new(
                at,
                format!("this is not UTF-8 text; {ENCODING}, such as windows-1252"),
            )),
            _ => Ok(()),
        }
    }

    /// Each line's range without its end, be that LF, CR or both. Some may be empty.
    pub fn lines(&self) -> impl Iterator<Item = Range<usize>> + '_ {
        let (bytes, mut start) = (self.text.as_bytes(), 0);
        std::iter::from_fn(move || {
            let rest = bytes.get(start..).filter(|rest| !rest.is_empty())?;
            let line = start..start + memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
            start = line.end + 1;
            Some(line)
        })
    }

    fn line_start(&self, at: usize) -> usize {
        memrchr(self.line_end, &self.text.as_bytes()[..at]).map_or(0, |end| end + 1)
    }

    pub fn place(&self, at: usize) -> Place {
        let at = self.text.floor_char_boundary(at);
        let (from, known) = self.cursor.get();
        let between = &self.text[at.min(from)..at.max(from)];
        let lines = memchr_iter(self.line_end, between.as_bytes()).count() as u64;
        let step = |known: u64, by: u64| if at < from { known - by } else { known + by };
        let column = match lines {
            0 => step(known.column, between.chars().count() as u64),
            _ => self.text[self.line_start(at)..at].chars().count() as u64 + 1,
        };
        let place = Place { line: step(known.line, lines), column };
        self.cursor.set((at, place));
        place
    }

    pub fn location(&self, name: &str, at: usize) -> Location {
        /// How many bytes of a long line are shown before the place, and from it on.
        const REACH: [usize; 2] = [60, 100];
        let (Place { line, column }, at) = (self.place(at), self.text.floor_char_boundary(at));
        let before = &self.text[self.text.ceil_char_boundary(at.saturating_sub(REACH[0]))..at];
        let after = &self.text[at..self.text.floor_char_boundary(at + REACH[1])];
        let start = before
            .rsplit_once(['\n', '\r'])
            .map(|it| it.1)
            .or((before.len() == at).then_some(before));
        let is_last = at + after.len() == self.text.len();
        let end = after.split_once(['\n', '\r']).map(|it| it.0).or(is_last.then_some(after));
        let [cut_start, cut_end] = [start, end].map(|it| if it.is_none() { "…" } else { "" });
        let shown = [cut_start, start.unwrap_or(before), end.unwrap_or(after), cut_end].concat();
        Location::new(name, [line, column], shown.trim().replace(char::is_control, " "))
    }

    pub fn error(&self, name: &str, fault: &Fault) -> Error {
        let at = self.text.floor_char_boundary(fault.at);
        let Place { line, column } = self.place(at);
        let line_text = self.text[self.line_start(at)..].split(char::from(self.line_end)).next();
        let error = SyntaxError::new(name, line, column, &*fault.cause);
        error.with_line_text(line_text.unwrap_or_default()).into()
    }
}

/// Cuts a stream into chunks.
pub(super) struct Chunks<'a, R> {
    name: &'a str,
    options: &'a Options,
    stream: R,
    /// The start of a line that the last chunk left out.
    rest: Vec<u8>,
    next_line: u64,
    pub is_done: bool,
}

impl<'a, R: Read> Chunks<'a, R> {
    pub fn new(name: &'a str, options: &'a Options, stream: R) -> Self {
        Self { name, options, stream, rest: Vec::new(), next_line: 1, is_done: false }
    }

    /// Puts the next whole lines in `buffer`, and gives the number of the first.
    pub fn fill(&mut self, buffer: &mut Vec<u8>) -> Result<u64, Error> {
        self.options.check_cancelled()?;
        buffer.clear();
        buffer.append(&mut self.rest);
        loop {
            let known = buffer.len();
            buffer.reserve(CHUNK_SIZE);
            let read = self.stream.by_ref().take(CHUNK_SIZE as u64).read_to_end(buffer);
            if read.map_err(|cause| Error::io(self.name, cause))? < CHUNK_SIZE {
                self.is_done = true;
                break;
            }
            let new = &buffer[known..];
            // A CR at the very end may be half of a CR LF.
            if let Some(end) = memrchr(b'\n', new).or_else(|| memrchr(b'\r', &new[..new.len() - 1]))
            {
                self.rest.extend(buffer.drain(known + end + 1..));
                break;
            }
            if buffer.len() > self.options.max_term_length {
                let cause = self.options.too_long("line");
                return Err(SyntaxError::new(self.name, self.next_line, 1, cause).into());
            }
        }
        let first_line = self.next_line;
        self.next_line += memchr_iter(line_end(buffer), buffer).count() as u64;
        Ok(first_line)
    }

    pub fn next_chunk(&mut self) -> Result<Chunk, Error> {
        let mut buffer = Vec::new();
        let first_line = self.fill(&mut buffer)?;
        Ok(Chunk::new(buffer, first_line))
    }
}
