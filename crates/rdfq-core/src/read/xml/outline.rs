//! Checks that XML is well formed, and cuts it into its top-level elements.

use crate::read::chunks::Chunk;
use crate::read::options::MAX_DEPTH;
use crate::read::problems::{Fault, excerpt};
use quick_xml::Reader;
use quick_xml::events::Event;
use std::ops::Range;

pub(super) struct Outline {
    /// From after the XML declaration, whose encoding no longer holds, through `<rdf:RDF …>`.
    pub head: Range<usize>,
    pub doctype: Option<Range<usize>>,
    pub pieces: Vec<Piece>,
}

pub(super) struct Piece {
    pub range: Range<usize>,
    /// It is well formed up to here, but for the end tags that are still to come.
    pub sound_end: usize,
    pub fault: Option<Fault>,
}

struct Events<'a> {
    text: &'a Chunk,
    start: usize,
    reader: Reader<&'a [u8]>,
}

impl<'a> Events<'a> {
    fn new(text: &'a Chunk, start: usize) -> Self {
        let mut reader = Reader::from_str(&text.text[start..]);
        reader.config_mut().allow_unmatched_ends = true;
        Self { text, start, reader }
    }

    fn at(&self) -> usize {
        self.start + self.reader.buffer_position() as usize
    }

    fn next(&mut self) -> Result<Event<'a>, Fault> {
        let at = self.at();
        let event = self.reader.read_event().map_err(|error| {
            Fault::new(
                self.start + self.reader.error_position() as usize,
                excerpt(&error.to_string()),
            )
        })?;
        self.text.check_utf_8(at..self.at())?;
        Ok(event)
    }
}

impl Outline {
    /// Fails on a fault that leaves nothing to save.
    pub fn of(text: &Chunk) -> Result<Self, Fault> {
        let mut outline = Self { head: 0..0, doctype: None, pieces: Vec::new() };
        let mut events = Events::new(text, 0);
        let root = loop {
            let at = events.at();
            match events.next()? {
                Event::Decl(_) => outline.head.start = events.at(),
                Event::DocType(_) if outline.doctype.is_none() => {
                    outline.doctype = Some(at..events.at());
                }
                Event::Start(tag) if tag.local_name().as_ref() == b"RDF" => {
                    outline.head.end = events.at();
                    break Some(tag.name().as_ref().to_vec());
                }
                Event::Start(_) | Event::Empty(_) | Event::Eof => {
                    outline.head.end = at;
                    break None;
                }
                Event::Comment(_) | Event::PI(_) => {}
                Event::Text(space) if space.trim_ascii().is_empty() => {}
                _ => return Err(Fault::new(at, "expected an XML element: this is not RDF/XML")),
            }
        };
        outline.cut(text, root)?;
        Ok(outline)
    }

    /// `root` is the name of the element that is still open.
    fn cut(&mut self, text: &Chunk, mut root: Option<Vec<u8>>) -> Result<(), Fault> {
        let end = text.text.len();
        let mut events = Events::new(text, self.head.end);
        let (mut start, mut depth) = (self.head.end, 0);
        loop {
            let at = events.at();
            if depth == 0 {
                start = at;
            }
            let fault = match events.next() {
                Ok(Event::Start(_)) if depth == MAX_DEPTH => return Err(Fault::too_deep(at)),
                Ok(Event::DocType(_)) => {
                    return Err(Fault::fatal(at, "a DOCTYPE must come once, before any element"));
                }
                Ok(Event::Eof) if depth == 0 && root.is_none() => return Ok(()),
                Ok(Event::Eof) => {
                    let cause = "the file ends before its elements are closed: it may be cut short";
                    let fault = Some(Fault::new(text.text.trim_end().len(), cause));
                    self.pieces.push(Piece { range: start..end, sound_end: end, fault });
                    return Ok(());
                }
                Ok(Event::End(tag)) if depth == 0 => {
                    if root.take_if(|root| root == tag.name().as_ref()).is_some() {
                        continue;
                    }
                    Fault::new(at, "this end tag closes nothing")
                }
                Ok(event) => {
                    depth += usize::from(matches!(event, Event::Start(_)));
                    depth -= usize::from(matches!(event, Event::End(_)));
                    let range = start..events.at();
                    if depth == 0 && !text.text[range.clone()].trim().is_empty() {
                        self.pieces.push(Piece { sound_end: range.end, range, fault: None });
                    }
                    continue;
                }
                Err(fault) => fault,
            };
            let next = next_sibling(&text.text, start, at, root.as_deref());
            let sound_end = last_tag_end(&text.text, start, at.min(next));
            self.pieces.push(Piece { range: start..next, sound_end, fault: Some(fault) });
            if next == end {
                return Ok(());
            }
            (events, depth) = (Events::new(text, next), 0);
        }
    }
}

fn last_tag_end(text: &str, start: usize, end: usize) -> usize {
    text[start..end].rfind('>').map_or(start, |at| start + at + 1)
}

/// Where the top-level element after the broken one at `start` begins, going by the layout: on a
/// line indented no deeper, and of the same name if its children are not indented either.
fn next_sibling(text: &str, start: usize, fault: usize, root: Option<&[u8]>) -> usize {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let name = |tag: &'_ str| tag.split([' ', '\t', '\r', '\n', '>']).next().map(str::to_owned);
    let own_indent = start - text[..start].trim_end_matches([' ', '\t']).len();
    let mut lines = text[start..].split_inclusive('\n');
    let first = lines.next().unwrap_or_default();
    let is_element = first.starts_with('<') && !first.starts_with("</") && fault > start;
    let mut is_flat = is_element;
    let mut at = start + first.len();
    for line in lines {
        let tag = &line[indent(line)..];
        is_flat &= indent(line) <= own_indent || tag.trim().is_empty();
        let closes_root = root.is_some_and(|root| {
            tag.as_bytes().strip_prefix(b"</").is_some_and(|rest| rest.starts_with(root))
        });
        let opens = tag.starts_with('<') && !tag.starts_with("</");
        let is_top = if is_flat {
            name(tag) == name(first)
        } else {
            !is_element || indent(line) <= own_indent
        };
        if closes_root || (opens && is_top) {
            return at + indent(line);
        }
        at += line.len();
    }
    text.len()
}
