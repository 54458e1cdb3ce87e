//! Remote data, behind SPARQL.

use crate::{Error, Term, TermKind};
use std::collections::BTreeMap;
use std::time::Duration;

/// Any error, from code that a user supplies.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// A service that answers SPARQL queries. `rdfq-io` has one over HTTP.
pub trait Endpoint: Send + Sync {
    /// The solutions of a SELECT, each from its bound variables' names to their values. It should
    /// give up after `timeout`.
    fn select(
        &self,
        query: &str,
        timeout: Duration,
    ) -> Result<Vec<BTreeMap<String, Term>>, BoxError>;
}

/// A term in SPARQL, where an escape is undone before parsing and so protects nothing in an IRI.
pub fn sparql_term(term: &Term, place: &str) -> Result<String, Error> {
    let is_writable = |iri: &str| !Term::iri(iri).to_string().contains('\\');
    let is_safe = match term.kind() {
        TermKind::Iri => is_writable(term.text()),
        TermKind::Literal => {
            let is_tag = |tag: &str| tag.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
            term.datatype().is_some_and(is_writable) && term.language().is_none_or(is_tag)
        }
        _ => false,
    };
    if !is_safe {
        return Err(Error::invalid_input(place, format!("SPARQL cannot name {term}")));
    }
    // For the same reason, a backslash in the text must not be followed by a `u`.
    let written = term.to_string();
    let piece = |(position, piece): (usize, &str)| match piece.strip_prefix(['u', 'U']) {
        Some(rest) if position > 0 => format!(r"\U{:08X}{rest}", piece.as_bytes()[0]),
        _ => piece.to_owned(),
    };
    Ok(written.split(r"\\").enumerate().map(piece).collect::<Vec<_>>().join(r"\\"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backslash_in_text_never_starts_an_escape() {
        let written = |text| sparql_term(&Term::string(text), "").unwrap();
        assert_eq!(written(r"\u\U"), r#""\\\U00000075\\\U00000055""#);
        assert_eq!(written("\\\u{1}"), r#""\\\u0001""#);
    }
}
