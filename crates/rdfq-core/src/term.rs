//! RDF terms, kept exactly as written.
//!
//! A term is one string, its *key*: its N-Triples form with nothing escaped (`<iri>`, `_:label`,
//! `"text"`, `"text"@en`, `"1"^^<datatype>`), or `(` and the N-Triples text of a triple term's
//! parts. A parser can therefore look most terms up straight from its input buffer.

use crate::vocabulary::{rdf, xsd};
use std::borrow::Cow;
use std::fmt::{self, Write};
use std::sync::Arc;

/// An IRI, a blank node or a literal. Cheap to clone.
///
/// Unlike oxrdf's terms it may be invalid, because dirty data has to load before it can be
/// reported. It prints as N-Triples.
///
/// ```
/// use rdfq_core::Term;
///
/// let name = Term::tagged("Zürich", "de");
/// assert_eq!(name.text(), "Zürich");
/// assert_eq!(name.to_string(), r#""Zürich"@de"#);
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(Arc<str>);

/// What sort of node a [`Term`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum TermKind {
    /// An IRI.
    Iri,
    /// A blank node.
    Blank,
    /// A literal.
    Literal,
    /// An RDF 1.2 triple term, which rdfq treats as an opaque value.
    Triple,
}

impl Term {
    /// An IRI, taken as written.
    pub fn iri(iri: &str) -> Self {
        Self(["<", iri, ">"].concat().into())
    }

    /// A blank node with this label.
    pub fn blank(label: &str) -> Self {
        Self(format!("_:{label}").into())
    }

    /// An `xsd:string` literal.
    pub fn string(text: &str) -> Self {
        Self(["\"", text, "\""].concat().into())
    }

    /// A literal with a datatype. It need not be well typed.
    pub fn typed(text: &str, datatype: &str) -> Self {
        if datatype == xsd::STRING {
            return Self::string(text);
        }
        Self(["\"", text, "\"^^<", &without_quotes(datatype), ">"].concat().into())
    }

    /// A literal with a language tag, which is put in lower case.
    pub fn tagged(text: &str, language: &str) -> Self {
        Self(format!("\"{text}\"@{}", without_quotes(language).to_ascii_lowercase()).into())
    }

    /// What sort of node this is.
    pub fn kind(&self) -> TermKind {
        self.as_ref().kind()
    }

    /// The IRI, the blank node's label or the literal's lexical form.
    pub fn text(&self) -> &str {
        self.as_ref().text()
    }

    /// A literal's datatype IRI.
    pub fn datatype(&self) -> Option<&str> {
        self.as_ref().datatype()
    }

    /// A literal's language tag.
    pub fn language(&self) -> Option<&str> {
        self.as_ref().language()
    }

    /// The number of the table's row that it stands for, counted from 1.
    pub fn row(&self) -> Option<usize> {
        crate::vocabulary::table::row_of(self.as_ref().as_iri()?).map(|(_, row)| row)
    }

    /// The name of the table's column that it stands for.
    pub fn column(&self) -> Option<String> {
        crate::vocabulary::table::column_of(self.as_ref().as_iri()?).map(|(_, column)| column)
    }

    #[doc(hidden)]
    pub fn as_ref(&self) -> TermRef<'_> {
        TermRef(&self.0)
    }
}

/// The last quote of a key ends the lexical form, so no (invalid) tag or datatype may hold one.
fn without_quotes(suffix: &str) -> Cow<'_, str> {
    if suffix.contains('"') { suffix.replace('"', "%22").into() } else { suffix.into() }
}

/// A borrowed [`Term`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(hidden)]
pub struct TermRef<'a>(&'a str);

#[doc(hidden)]
impl<'a> TermRef<'a> {
    /// `key` must have one of the forms in the module's documentation.
    pub fn from_key(key: &'a str) -> Self {
        Self(key)
    }

    pub fn key(self) -> &'a str {
        self.0
    }

    pub fn to_term(self) -> Term {
        Term(self.0.into())
    }

    pub fn kind(self) -> TermKind {
        match self.0.as_bytes().first() {
            Some(b'<') => TermKind::Iri,
            Some(b'_') => TermKind::Blank,
            Some(b'"') => TermKind::Literal,
            _ => TermKind::Triple,
        }
    }

    pub fn as_iri(self) -> Option<&'a str> {
        (self.kind() == TermKind::Iri).then(|| self.text())
    }

    pub fn text(self) -> &'a str {
        match self.kind() {
            TermKind::Iri => &self.0[1..self.0.len() - 1],
            TermKind::Blank => &self.0[2..],
            TermKind::Literal => &self.0[1..self.closing_quote()],
            TermKind::Triple => &self.0[1..],
        }
    }

    pub fn datatype(self) -> Option<&'a str> {
        let suffix = self.literal_suffix()?;
        Some(match suffix.as_bytes().first() {
            None => xsd::STRING,
            Some(b'@') => rdf::LANG_STRING,
            Some(_) => &suffix[3..suffix.len() - 1],
        })
    }

    pub fn language(self) -> Option<&'a str> {
        self.literal_suffix()?.strip_prefix('@')
    }

    fn literal_suffix(self) -> Option<&'a str> {
        (self.kind() == TermKind::Literal).then(|| &self.0[self.closing_quote() + 1..])
    }

    fn closing_quote(self) -> usize {
        memchr::memrchr(b'"', self.0.as_bytes()).expect("a literal's key has two quotes")
    }
}

impl fmt::Display for TermRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            TermKind::Iri => write_iri(f, self.text()),
            TermKind::Blank => f.write_str(self.0),
            TermKind::Triple => write!(f, "<<( {} )>>", self.text()),
            TermKind::Literal => {
                write_quoted(f, self.text())?;
                match (self.language(), self.datatype()) {
                    (Some(language), _) => write!(f, "@{language}"),
                    (None, None | Some(xsd::STRING)) => Ok(()),
                    (None, Some(datatype)) => {
                        f.write_str("^^")?;
                        write_iri(f, datatype)
                    }
                }
            }
        }
    }
}

/// Escapes whatever could end the IRI early, so that an invalid one stays one token.
fn write_iri(out: &mut impl Write, iri: &str) -> fmt::Result {
    let is_escaped = |c: char| {
        c.is_control() || matches!(c, ' ' | '<' | '>' | '"' | '{' | '}' | '|' | '^' | '`' | '\\')
    };
    out.write_char('<')?;
    let mut rest = iri;
    while let Some((at, c)) = rest.char_indices().find(|&(_, c)| is_escaped(c)) {
        write!(out, "{}\\u{:04X}", &rest[..at], u32::from(c))?;
        rest = &rest[at + c.len_utf8()..];
    }
    out.write_str(rest)?;
    out.write_char('>')
}

pub(crate) fn write_quoted(out: &mut impl Write, text: &str) -> fmt::Result {
    out.write_char('"')?;
    for c in text.chars() {
        match c {
            '"' => out.write_str("\\\"")?,
            '\\' => out.write_str("\\\\")?,
            '\n' => out.write_str("\\n")?,
            '\r' => out.write_str("\\r")?,
            '\t' => out.write_str("\\t")?,
            c if c.is_control() => write!(out, "\\u{:04X}", u32::from(c))?,
            c => out.write_char(c)?,
        }
    }
    out.write_char('"')
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_ref().fmt(f)
    }
}

/// As it prints.
impl serde::Serialize for Term {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Debug for TermRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A statement. It prints as an N-Triples line without the full stop.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct Triple {
    subject: Term,
    property: Term,
    object: Term,
}

impl Triple {
    /// The statement that `subject` has `object` as a value of `property`.
    pub fn new(subject: Term, property: Term, object: Term) -> Self {
        Self { subject, property, object }
    }

    /// The entity that is described.
    pub fn subject(&self) -> &Term {
        &self.subject
    }

    /// The predicate.
    pub fn property(&self) -> &Term {
        &self.property
    }

    /// The value.
    pub fn object(&self) -> &Term {
        &self.object
    }

    /// The subject, the property and the object.
    pub fn terms(&self) -> [&Term; 3] {
        [&self.subject, &self.property, &self.object]
    }
}

impl fmt::Display for Triple {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.subject, self.property, self.object)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lexical_form_may_look_like_the_end_of_a_key() {
        let text = r#"a"^^<b>"@c"#;
        assert_eq!(Term::string(text).text(), text);
        assert_eq!(Term::string(text).datatype(), Some(xsd::STRING));
        assert_eq!(Term::tagged(text, "EN").language(), Some("en"));
        assert_eq!(Term::typed(text, xsd::DATE).datatype(), Some(xsd::DATE));
        assert_eq!(Term::typed(text, "odd\"type").text(), text);
    }

    #[test]
    fn printing_keeps_a_term_one_token() {
        assert_eq!(Term::iri("a b>").to_string(), r"<a\u0020b\u003E>");
        assert_eq!(Term::string("a\"\n\u{1b}").to_string(), r#""a\"\n\u001B""#);
    }
}
