//! RDF/XML, through oxrdfxml.
//!
//! That parser takes a file that stops halfway for a whole one, expands entities without bound and
//! cannot go on after an error. So the XML is checked first, and a broken file is parsed one
//! top-level element at a time.

pub(super) mod entities;
mod outline;

use super::chunks::Chunk;
use super::document::Document;
use super::problems::{Fault, excerpt};
use super::sink::{Harvest, Source};
use crate::Error;
use crate::patch::Quad;
use encoding_rs::Encoding;
use outline::Outline;
use oxrdf::GraphNameRef;
use oxrdfxml::RdfXmlParser;
use quick_xml::events::Event;
use std::io::Read;
use std::ops::Range;

pub(super) fn read(source: &Source<'_>, mut stream: impl Read) -> Result<Harvest, Error> {
    let mut start = Vec::new();
    let read = stream.by_ref().take(256).read_to_end(&mut start);
    read.map_err(|cause| Error::io(source.name, cause))?;
    let encoding = source.options.encoding().or_else(|| declared_encoding(&start));
    read_text(source, Chunk::whole(source.name, start.as_slice().chain(stream), encoding)?)
}

/// Each statement, with the end of the tag at which it was given.
pub(super) fn trace(source: &Source<'_>, text: &str) -> Result<Vec<(Quad, usize)>, Error> {
    Ok(read_text(&source.traced(), Chunk::new(text.into(), 1))?.trace)
}

fn read_text(source: &Source<'_>, mut text: Chunk) -> Result<Harvest, Error> {
    // XML reads every line end as LF, which the parser does not know.
    text.unify_line_ends();
    entities::blank_comments(&mut text.text);
    let outline = Outline::of(&text).map_err(|fault| text.error(source.name, &fault))?;
    let prepared = entities::prepare(&mut text.text, outline.doctype.clone());
    prepared.map_err(|fault| text.error(source.name, &fault))?;

    match outline.pieces.iter().find_map(|piece| piece.fault.as_ref()) {
        Some(fault) if !source.options.skip_invalid => return Err(text.error(source.name, fault)),
        Some(_) => {}
        None => {
            let mut document = Document::new(source, &text);
            match parse(&mut document, &text, 0..0, outline.head.start..text.text.len())? {
                Ok(()) => return Ok(document.finish()),
                Err(_) if source.options.skip_invalid => {}
                Err(fault) => return Err(text.error(source.name, &fault)),
            }
        }
    }

    let mut document = Document::new(source, &text);
    let head = parse(&mut document, &text, 0..0, outline.head.clone())?;
    head.map_err(|fault| text.error(source.name, &fault))?;
    for piece in outline.pieces {
        let sound = piece.range.start..piece.sound_end;
        let outcome = parse(&mut document, &text, outline.head.clone(), sound)?;
        if let Some(fault) = outcome.err().or(piece.fault) {
            let lost = fault.at.clamp(piece.range.start, piece.sound_end)..piece.range.end;
            document.sink.skip(&text, &fault, lost)?;
        }
    }
    Ok(document.finish())
}

pub(super) fn declared_encoding(start: &[u8]) -> Option<&'static Encoding> {
    let Ok(Event::Decl(declaration)) = quick_xml::Reader::from_reader(start).read_event() else {
        return None;
    };
    let encoding = Encoding::for_label_no_replacement(&declaration.encoding()?.ok()?)?;
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    Some(encoding.output_encoding()).filter(|&encoding| encoding != encoding_rs::UTF_8)
}

/// Parses `body` as if it came straight after `head`, up to its first fault.
fn parse(
    document: &mut Document<'_>,
    text: &Chunk,
    head: Range<usize>,
    body: Range<usize>,
) -> Result<Result<(), Fault>, Error> {
    let source = document.sink.source;
    let parser =
        if source.options.strict { RdfXmlParser::new() } else { RdfXmlParser::new().lenient() };
    let parser = parser.with_base_iri(source.base.as_str());
    let parser = parser.map_err(|cause| Error::invalid_option("base", cause.to_string()))?;
    let bytes = text.text.as_bytes();
    let mut parser = parser.for_reader(bytes[head.clone()].chain(&bytes[body.clone()]));
    while let Some(triple) = parser.next() {
        let read = body.start + (parser.buffer_position() as usize).saturating_sub(head.len());
        match triple {
            Ok(triple) => {
                document.push(triple.as_ref().in_graph(GraphNameRef::DefaultGraph), Some(read))?;
            }
            Err(error) => {
                let before = &bytes[..read.min(bytes.len())];
                let tag = memchr::memrchr(b'<', before).unwrap_or(0);
                return Ok(Err(Fault::new(tag, excerpt(&error.to_string()))));
            }
        }
        if document.sink.harvest.prefixes.is_empty() {
            let prefixes = parser.prefixes().map(|(prefix, iri)| (prefix.into(), iri.into()));
            document.sink.harvest.prefixes = prefixes.collect();
        }
    }
    Ok(Ok(()))
}
