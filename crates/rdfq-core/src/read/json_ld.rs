//! JSON-LD, through oxjsonld.

use super::chunks::Chunk;
use super::document::Document;
use super::options::MAX_DEPTH;
use super::problems::{Fault, Kind, Problem, excerpt};
use super::sink::{Harvest, Source};
use crate::Error;
use json_event_parser::{JsonEvent, SliceJsonParser};
use oxjsonld::{JsonLdErrorCode, JsonLdParser, JsonLdRemoteDocument};
use std::io::Read;
use std::panic::AssertUnwindSafe;

/// The parser recurses with frames so large that a usual stack may not hold the deepest nesting.
const STACK_SIZE: usize = MAX_DEPTH * (256 << 10);

pub(super) fn read(source: &Source<'_>, bytes: impl Read) -> Result<Harvest, Error> {
    let text = Chunk::whole(source.name, bytes, source.options.encoding())?;
    // The context can come last, so nothing before a fault in the JSON itself can be saved.
    let checked = text.check_utf_8(0..text.text.len()).and_then(|()| check_json(&text.text));
    checked.map_err(|fault| text.error(source.name, &fault))?;

    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_SIZE);
        let thread = thread.spawn_scoped(scope, move || parse(source, &text));
        let thread = thread.map_err(|cause| Error::io(source.name, cause))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn parse(source: &Source<'_>, text: &Chunk) -> Result<Harvest, Error> {
    let loader = AssertUnwindSafe(source.options.context_loader.clone());
    let parser = JsonLdParser::new().lenient().with_base_iri(source.base.as_str());
    let mut parser = parser
        .map_err(|cause| Error::invalid_option("base", cause.to_string()))?
        .for_slice(&text.text)
        .with_load_document_callback(move |iri, _| match &*loader {
            Some(load) => {
                Ok(JsonLdRemoteDocument { document: load.0(iri)?, document_url: iri.into() })
            }
            None => Err("nothing is fetched; give a copy of it with --context IRI=FILE".into()),
        });
    let mut document = Document::new(source, text);
    let mut has_prefixes = false;
    while let Some(quad) = parser.next() {
        match quad {
            Ok(quad) => document.push(quad.as_ref(), None)?,
            Err(error) => {
                let cause = error.to_string().replace(char::is_control, " ");
                let lacks_context =
                    matches!(error.code(), Some(JsonLdErrorCode::LoadingRemoteContextFailed));
                if lacks_context || !source.options.skip_invalid {
                    return Err(Error::invalid_input(source.name, cause));
                }
                let cause = format!("{cause}; skipped what it applies to");
                let problem = Problem { place: None, kind: Kind::Skipped, cause, term: None };
                document.sink.harvest.problems.push(problem);
            }
        }
        if !std::mem::replace(&mut has_prefixes, true) {
            let prefixes = parser.prefixes().map(|(prefix, iri)| (prefix.into(), iri.into()));
            document.sink.harvest.prefixes = prefixes.collect();
        }
    }
    Ok(document.finish())
}

pub(super) fn json_fault(start: usize, error: &json_event_parser::JsonSyntaxError) -> Fault {
    let at = start + error.location().start.offset as usize;
    Fault::new(at, format!("this is not valid JSON: {}", excerpt(error.message())))
}

fn check_json(text: &str) -> Result<(), Fault> {
    let mut parser = SliceJsonParser::new(text.as_bytes());
    let (mut depth, mut opened) = (0, 0);
    loop {
        match parser.parse_next().map_err(|error| json_fault(0, &error))? {
            JsonEvent::StartArray | JsonEvent::StartObject => {
                if depth == MAX_DEPTH {
                    return Err(Fault::too_deep(nth_bracket(text, opened)));
                }
                (depth, opened) = (depth + 1, opened + 1);
            }
            JsonEvent::EndArray | JsonEvent::EndObject => depth -= 1,
            JsonEvent::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// The offset of the `n`th opening bracket that is outside strings, counted from 0.
fn nth_bracket(json: &str, n: usize) -> usize {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let mut brackets = json.bytes().enumerate().filter(|&(_, byte)| {
        is_quoted ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        !is_quoted && matches!(byte, b'[' | b'{')
    });
    brackets.nth(n).map_or(0, |(at, _)| at)
}
