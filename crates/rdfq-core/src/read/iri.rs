//! Whether an IRI or a language tag is valid.

use super::problems::{Kind, excerpt};
use crate::term::{TermKind, TermRef};
use crate::vocabulary::xsd;

pub(super) fn has_scheme(iri: &str) -> bool {
    let is_in_scheme = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
    iri.starts_with(|c: char| c.is_ascii_alphabetic())
        && iri.bytes().find(|byte| !is_in_scheme(byte)) == Some(b':')
}

/// What is poor about a term, if anything is.
pub(super) fn flaw_of(term: TermRef<'_>) -> Option<(Kind, String)> {
    match term.kind() {
        TermKind::Iri => flaw_of_iri(term.text()),
        TermKind::Literal => match term.language() {
            Some(tag) => flaw_of_tag(tag),
            None => flaw_of_iri(term.datatype().filter(|&datatype| datatype != xsd::STRING)?),
        },
        _ => None,
    }
}

fn flaw_of_iri(iri: &str) -> Option<(Kind, String)> {
    if is_plainly_valid(iri) {
        return None;
    }
    let error = oxiri::Iri::parse(iri).err()?;
    let cause = if iri.contains(' ') {
        "it has a space".into()
    } else if iri.contains(char::REPLACEMENT_CHARACTER) {
        "it has U+FFFD, the mark of text that was decoded wrongly".into()
    } else {
        excerpt(&error.to_string())
    };
    Some((
        Kind::InvalidIri,
        format!("{} is not a valid IRI: {cause}", excerpt(&format!("<{iri}>"))),
    ))
}

fn flaw_of_tag(tag: &str) -> Option<(Kind, String)> {
    let undirected = tag.strip_suffix("--ltr").or_else(|| tag.strip_suffix("--rtl"));
    let language = undirected.filter(|_| cfg!(feature = "rdf-12")).unwrap_or(tag);
    oxilangtag::LanguageTag::parse(language).err()?;
    let cause = format!("@{} is not a language tag such as @en or @pt-br", excerpt(tag));
    Some((Kind::InvalidLanguageTag, cause))
}

/// The bytes that may stand anywhere in a path, a query or a fragment.
const IS_PLAIN: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric()
            || matches!(
                byte,
                b'!' | b'$' | b'&'..=b'/' | b':' | b';' | b'=' | b'?' | b'@' | b'_' | b'~'
            );
        byte += 1;
    }
    table
};

/// Accepts the usual web address many times faster than a full parse. `false` means "not sure".
fn is_plainly_valid(iri: &str) -> bool {
    let Some(rest) = iri.strip_prefix("http://").or_else(|| iri.strip_prefix("https://")) else {
        return false;
    };
    let is_in_host = |byte: &u8| byte.is_ascii_alphanumeric() || b"-.".contains(byte);
    let mut rest = &rest.as_bytes()[rest.bytes().take_while(is_in_host).count()..];
    if !matches!(rest.first(), None | Some(b'/' | b'#')) {
        return false;
    }
    let mut has_fragment = false;
    while let Some(at) = rest.iter().position(|&byte| !IS_PLAIN[usize::from(byte)]) {
        match rest[at..] {
            [b'#', ..] if !has_fragment => has_fragment = true,
            [b'%', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {}
            _ => return false,
        }
        rest = &rest[at + 1..];
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_check_accepts_only_what_a_full_parse_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut accepted = 0;
        for _ in 0..50_000 {
            let mut iri = String::from(["http://", "https://a.b/", "http://a"][rng.usize(..3)]);
            for _ in 0..rng.usize(..6) {
                let likely = rng.choice(Vec::from_iter("%#/:a1".chars())).unwrap();
                iri.push(if rng.bool() { likely } else { rng.char('\0'..='\u{90}') });
            }
            if is_plainly_valid(&iri) {
                accepted += 1;
                assert!(oxiri::Iri::parse(iri.as_str()).is_ok(), "{iri}");
            }
        }
        assert!(accepted > 10_000);
    }
}
