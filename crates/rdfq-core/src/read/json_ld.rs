//! JSON-LD, through oxjsonld.

use super::chunks::Chunk;
use super::document::Document;
use super::iri::has_scheme;
use super::options::MAX_DEPTH;
use super::problems::{Fault, Kind, Problem, excerpt};
use super::sink::{Harvest, Source};
use crate::Error;
use crate::patch::Quad;
use json_event_parser::{JsonEvent, SliceJsonParser};
use oxjsonld::{JsonLdErrorCode, JsonLdParser, JsonLdRemoteDocument};
use std::collections::BTreeSet;
use std::panic::AssertUnwindSafe;

/// The parser recurses with frames so large that a usual stack may not hold the deepest nesting.
const STACK_SIZE: usize = MAX_DEPTH * (256 << 10);

pub(super) fn read(source: &Source<'_>, text: Chunk) -> Result<Harvest, Error> {
    // The context can come last, so nothing before a fault in the JSON itself can be saved.
    let checked = text.check_utf_8(0..text.text.len()).and_then(|()| check_json(&text.text));
    checked.map_err(|fault| text.error(source.name, &fault))?;
    on_deep_stack(source, move || Ok(parse_best(source, &text)?.0))
}

/// The statements of a document in the order in which they are given, and those of a copy of it.
pub(super) fn trace(source: &Source<'_>, texts: [String; 2]) -> Result<[Vec<Quad>; 2], Error> {
    let (source, [text, copy]) = (&source.traced(), texts.map(|it| Chunk::new(it.into(), 1)));
    on_deep_stack(source, move || {
        let (harvest, is_lenient) = parse_best(source, &text)?;
        let harvests = [harvest, parse(source, &copy, is_lenient, &mut BTreeSet::new())?];
        Ok(harvests.map(|it| it.trace.into_iter().map(|it| it.0).collect()))
    })
}

fn on_deep_stack<T: Send>(
    source: &Source<'_>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> Result<T, Error> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work);
        let thread = thread.map_err(|cause| Error::io(source.name, cause))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Only the lenient parser keeps invalid IRIs, so that they can be reported. Only the strict one leaves
/// out what is nested under a key that no context maps. Also says whether the first was used.
fn parse_best(source: &Source<'_>, text: &Chunk) -> Result<(Harvest, bool), Error> {
    let mut unmapped = BTreeSet::new();
    let lenient = parse(source, text, true, &mut unmapped)?;
    if source.options.strict {
        parse(source, text, false, &mut BTreeSet::new())?;
    }
    let is_sound = lenient.problems.iter().all(|it| it.kind == Kind::RelativeIri);
    let strict = (is_sound && !unmapped.is_empty())
        .then(|| parse(source, text, false, &mut BTreeSet::new()));
    let (mut harvest, is_lenient) =
        strict.and_then(Result::ok).map_or((lenient, true), |it| (it, false));
    if !unmapped.is_empty() {
        let keys = excerpt(&Vec::from_iter(unmapped).join(", "));
        harvest.notes.push(format!(
            "{}: left out the keys that no context maps to an IRI: {keys}",
            source.name
        ));
    }
    Ok((harvest, is_lenient))
}

fn parse(
    source: &Source<'_>,
    text: &Chunk,
    is_lenient: bool,
    unmapped: &mut BTreeSet<String>,
) -> Result<Harvest, Error> {
    let loader = AssertUnwindSafe(source.options.context_loader.clone());
    let parser = if is_lenient { JsonLdParser::new().lenient() } else { JsonLdParser::new() };
    let parser = parser.with_base_iri(source.base.as_str());
    let mut parser = parser
        .map_err(|cause| Error::invalid_option("base", cause.to_string()))?
        .for_slice(&text.text)
        .with_load_document_callback(move |iri, _| match &*loader {
            Some(load) => {
                Ok(JsonLdRemoteDocument { document: load.0(iri)?, document_url: iri.into() })
            }
            None => Err("nothing is fetched; set a context loader that gives a copy".into()),
        });
    let mut document = Document::new(source, text);
    let mut has_prefixes = false;
    while let Some(quad) = parser.next() {
        match quad {
            Ok(quad) if !has_scheme(quad.predicate.as_str()) => {
                _ = unmapped.insert(quad.predicate.into_string())
            }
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

pub(super) fn check_json(text: &str) -> Result<(), Fault> {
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
