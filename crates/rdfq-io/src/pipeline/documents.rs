//! From a file's bytes, wherever it lies, to its documents.

use super::Limits;
use crate::compression;
use encoding_rs::Encoding;
use rdfq_core::pipeline::{Intake, Schema, Type};
use rdfq_core::read::internal::decode;
use rdfq_core::{BoxError, Error};
use rdfq_extract::Document;
use regex::bytes::Regex;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::sync::LazyLock;

pub(super) const HTML: &str = "text/html";
pub(super) const PLAIN: &str = "text/plain";
const NOT_UTF_8: &str = "this is not UTF-8 text";

pub(super) fn schema() -> Schema {
    let names = ["document", "media_type", "text"].into_iter();
    names.fold(Schema::new(), |schema, name| schema.with(name, Type::Text))
}

/// Reads a file of JSON Lines, with a [`Document`] on each, as a corpus for estimates.
pub fn read_documents(path: impl AsRef<Path>) -> Result<Vec<Document>, Error> {
    let name = path.as_ref().display().to_string();
    let mut documents = Vec::new();
    for_each_record(&name, crate::open_text(path)?, Limits::new(), |_, document| {
        documents.push(document?);
        Ok(())
    })?;
    Ok(documents)
}

fn for_each_record(
    name: &str,
    mut lines: impl BufRead,
    limits: Limits,
    mut take: impl FnMut(&str, Result<Document, Error>) -> Result<(), Error>,
) -> Result<(), Error> {
    let (mut line, failed) = (Vec::new(), |cause| Error::io(name, cause));
    for number in 1_u64.. {
        line.clear();
        let mut limited = lines.by_ref().take(limits.max_size.saturating_add(1));
        if limited.read_until(b'\n', &mut line).map_err(failed)? == 0 {
            break;
        }
        let place = format!("{name}:{number}");
        let document = match (limits.check_size(line.len()), str::from_utf8(&line)) {
            (Err(cause), _) => {
                if !line.ends_with(b"\n") {
                    lines.skip_until(b'\n').map_err(failed)?;
                }
                Err(Error::invalid_input(&place, cause))
            }
            (_, Err(_)) => Err(Error::invalid_input(&place, NOT_UTF_8)),
            (_, Ok(text)) if text.trim().is_empty() => continue,
            (_, Ok(text)) => Document::from_json(&place, text.trim_end()),
        };
        take(&place, document)?;
    }
    Ok(())
}

/// How the files of a source are read.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reading {
    pub limits: Limits,
    pub encoding: Option<&'static Encoding>,
}

impl Reading {
    pub fn with_encoding(self, label: &str) -> Result<Self, Error> {
        let unknown = || Error::invalid_option("encoding", format!("`{label}` names none"));
        Ok(Self {
            encoding: Some(Encoding::for_label(label.as_bytes()).ok_or_else(unknown)?),
            ..self
        })
    }

    /// Pushes the file, which may be compressed, or each line of it if it is JSON Lines.
    pub fn push(
        &self,
        intake: &mut Intake<'_>,
        name: &str,
        bytes: impl Read + Send,
    ) -> Result<(), BoxError> {
        let bytes = compression::open(bytes, None, |_| {})?;
        let lower = name.to_lowercase();
        let extension = lower.rsplit('.').find(|part| !matches!(*part, "gz" | "bz2" | "zst"));
        let media_type = match extension.unwrap_or_default() {
            "jsonl" | "ndjson" => return Ok(self.push_records(intake, name, bytes)?),
            "html" | "htm" | "xhtml" => HTML,
            _ => PLAIN,
        };
        let mut all = Vec::new();
        bytes.take(self.limits.max_size.saturating_add(1)).read_to_end(&mut all)?;
        self.limits.check_size(all.len())?;
        let declared =
            self.encoding.or_else(|| declared_encoding(&all).filter(|_| media_type == HTML));
        Ok(intake.push([name.into(), media_type.into(), text_of(&all, declared)?.into()])?)
    }

    fn push_records(
        &self,
        intake: &mut Intake<'_>,
        name: &str,
        bytes: impl Read,
    ) -> Result<(), Error> {
        let lines = BufReader::with_capacity(64 << 10, decode(bytes, self.encoding));
        for_each_record(name, lines, self.limits, |place, document| match document {
            Ok(it) => intake.push([it.id().into(), PLAIN.into(), it.text().into()]),
            Err(Error::InvalidInput { cause, .. }) => intake.reject(place, cause),
            Err(other) => Err(other),
        })
    }
}

/// The `charset` that a `Content-Type`, or a `<meta>` at the start of a page, names.
pub(super) fn declared_encoding(text: &[u8]) -> Option<&'static Encoding> {
    static CHARSET: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?i-u)(?:\A[a-z/+]+\s*;|<meta\s)[^<>]*charset\s*=\s*["']?([\w-]+)"#;
        Regex::new(pattern).expect("it is valid")
    });
    let label = CHARSET.captures(&text[..text.len().min(1024)])?.get(1)?;
    Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding)
}

pub(super) fn text_of(
    bytes: &[u8],
    encoding: Option<&'static Encoding>,
) -> Result<String, BoxError> {
    let (text, encoding, is_malformed) = encoding.unwrap_or(encoding_rs::UTF_8).decode(bytes);
    if is_malformed || text.contains('\0') {
        let name = encoding.name();
        return Err(format!("this is not {name} text; if it is other text, set `encoding`").into());
    }
    Ok(text.into_owned())
}
