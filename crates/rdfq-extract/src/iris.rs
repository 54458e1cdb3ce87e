//! IRIs that are the same on every run, because they are made from names alone.

use rdfq_core::pipeline::Value;
use rdfq_core::pipeline::internal::digest;
use rdfq_core::{Error, Term};
use std::fmt::Write;
use unicode_normalization::UnicodeNormalization;

pub(crate) const DEFAULT_BASE: &str = "urn:rdfq:extracted:";

/// The start of the IRIs that are made.
#[derive(Clone, Debug)]
pub(crate) struct Base(String);

impl Default for Base {
    fn default() -> Self {
        Self(DEFAULT_BASE.into())
    }
}

impl Base {
    pub fn new(base: &str) -> Result<Self, Error> {
        if !is_iri(base) || !base.ends_with(['/', '#', ':']) {
            let cause = format!("`{base}` is not an absolute IRI that ends in `/`, `#` or `:`");
            return Err(Error::invalid_option("base", cause));
        }
        Ok(Self(base.into()))
    }

    /// The IRI of a name in one of `entity`, `relation` and the like.
    pub fn named(&self, kind: &str, name: &str) -> Term {
        let mut iri = String::with_capacity(self.0.len() + kind.len() + name.len() + 8);
        iri.extend([&self.0, kind]);
        for (position, word) in name.split_whitespace().enumerate() {
            iri.push(if position == 0 { '/' } else { '_' });
            match word.is_ascii() {
                true => push_escaped(&mut iri, word),
                false => push_escaped(&mut iri, &word.nfc().collect::<String>()),
            }
        }
        Term::iri(&iri)
    }

    /// A document that has an address is known by it.
    pub fn document(&self, document: &str) -> Term {
        if document.contains("://") && is_iri(document) {
            return Term::iri(document);
        }
        let mut iri = format!("{}document/", self.0);
        push_escaped(&mut iri, document);
        Term::iri(&iri)
    }

    /// The IRI of something that has no name, from the values that tell it apart.
    pub fn hashed<'a>(&self, kind: &str, values: impl IntoIterator<Item = &'a Value>) -> Term {
        Term::iri(&format!("{}{kind}/{:032x}", self.0, digest(values)))
    }
}

pub(crate) fn is_iri(text: &str) -> bool {
    oxiri::Iri::parse(text).is_ok()
}

/// Adds `text` as one segment of a path, whatever it holds. Letters of any script stay readable.
pub(crate) fn push_escaped(iri: &mut String, text: &str) {
    let is_dots = matches!(text, "." | "..");
    for c in text.chars() {
        if c.is_alphanumeric() && c < '\u{f900}' || matches!(c, '-' | '_' | '~' | '.') && !is_dots {
            iri.push(c);
        } else {
            c.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| _ = write!(iri, "%{byte:02X}"));
        }
    }
}
