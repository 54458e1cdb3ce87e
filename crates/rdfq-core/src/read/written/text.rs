//! A file's text, and the way back to its bytes.

use crate::Error;
use crate::read::chunks::Chunk;
use crate::read::{Format, Options, xml};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use std::io::Read;

pub(super) struct Text {
    pub chunk: Chunk,
    bytes: Vec<u8>,
    encoding: &'static Encoding,
    /// The length of the byte-order mark.
    mark: usize,
    /// XML can name a character that its encoding lacks.
    has_references: bool,
}

impl Text {
    pub fn read(
        name: &str,
        format: Format,
        mut stream: impl Read,
        options: &Options,
    ) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).map_err(|cause| Error::io(name, cause))?;
        let has_references = format == Format::RdfXml;
        let declared = || xml::declared_encoding(&bytes).filter(|_| has_references);
        let named = options.encoding().or_else(declared);
        let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or((named.unwrap_or(UTF_8), 0));
        let chunk = Chunk::whole(name, &bytes[..], named)?;
        Ok(Self { chunk, bytes, encoding, mark, has_references })
    }

    /// The bytes of the file with `new` for its text.
    pub fn encoded(&self, name: &str, new: &str) -> Result<Vec<u8>, Error> {
        let chunk = &self.chunk;
        chunk.check_utf_8(0..chunk.text.len()).map_err(|fault| chunk.error(name, &fault))?;
        let (mark, body) = self.bytes.split_at(self.mark);
        let is_faithful = self.encode(&chunk.text).is_some_and(|again| again == body);
        let body = self.encode(new).filter(|_| is_faithful).ok_or_else(|| {
            let cause = format!("the copy cannot be written exactly in {}", self.encoding.name());
            Error::invalid_input(name, cause)
        })?;
        Ok([mark, &body].concat())
    }

    fn encode(&self, text: &str) -> Option<Vec<u8>> {
        if self.encoding == UTF_16LE || self.encoding == UTF_16BE {
            let order = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return Some(text.encode_utf16().flat_map(order).collect());
        }
        let (bytes, _, has_lost) = self.encoding.encode(text);
        (!has_lost || self.has_references).then(|| bytes.into_owned())
    }
}

/// What ends the first line.
pub(super) fn line_end(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

/// The white space before `at`, if nothing else is on its line before it.
pub(super) fn indent(text: &str, at: usize) -> Option<&str> {
    let before = text[..at].trim_end_matches([' ', '\t']);
    (before.is_empty() || before.ends_with(['\n', '\r'])).then(|| &text[before.len()..at])
}

/// `new` with each character in the first of its `spellings` that `old` has, and else in the last.
/// A character with no spellings stands for itself.
pub(super) fn spelt_like(old: &str, new: &str, spellings: impl Fn(char) -> Vec<String>) -> String {
    let mut known = rustc_hash::FxHashMap::default();
    let mut out = String::with_capacity(new.len());
    for c in new.chars() {
        let choose = || {
            let spellings = spellings(c);
            let used = spellings.iter().find(|it| old.contains(it.as_str()));
            used.or(spellings.last()).cloned().unwrap_or_else(|| c.into())
        };
        out.push_str(known.entry(c).or_insert_with(choose));
    }
    out
}

/// `new` in the short form in which `old` is `written`, if only their last names differ.
pub(super) fn in_same_namespace(written: &str, old: &str, new: &str) -> Option<String> {
    let (namespace, name) = old.split_at(old.rfind(['/', '#', ':'])? + 1);
    let is_plain = |c: char| c.is_alphanumeric() || "_-.".contains(c);
    let new_name = new.strip_prefix(namespace).filter(|it| it.chars().all(is_plain))?;
    let start = written.strip_suffix(name).filter(|_| !name.is_empty() && !new_name.is_empty())?;
    Some([start, new_name].concat())
}
