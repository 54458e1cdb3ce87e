//! The terms of the Turtle family, as keys.

use super::iri::has_scheme;
use super::lexer::Lexer;
use super::options::MAX_DEPTH;
use super::problems::{Fault, excerpt};
use super::sink::Source;
use crate::term::TermRef;
use crate::vocabulary::{rdf, xsd};
use oxiri::Iri;
use rustc_hash::FxHashMap;
use std::fmt::Write;

/// Where a term stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Subject,
    Property,
    Object,
    Datatype,
    Graph,
}

/// What the text of a term depends on.
pub(super) struct Scope {
    /// Turtle and TriG have prefixes and shorthands, which the line formats lack.
    is_terse: bool,
    pub is_strict: bool,
    base: Iri<String>,
    is_base_stated: bool,
    pub prefixes: FxHashMap<String, String>,
    /// The offset and text of a relative IRI that had no stated base, until it is taken.
    pub relative: Option<(usize, String)>,
    pub anonymous_nodes: u64,
}

impl Scope {
    pub fn new(source: &Source<'_>, is_terse: bool) -> Self {
        Self {
            is_terse,
            is_strict: source.options.strict,
            base: source.base.clone(),
            is_base_stated: source.options.base.is_some(),
            prefixes: FxHashMap::default(),
            relative: None,
            anonymous_nodes: 0,
        }
    }

    pub fn set_base(&mut self, base: String) {
        (self.base, self.is_base_stated) = (Iri::parse_unchecked(base), true);
    }

    /// Appends a new node, whose label no file can hold. It gets a valid one once all are known.
    pub fn anonymous(&mut self, out: &mut String) {
        self.anonymous_nodes += 1;
        let _ = write!(out, "_:#{}", self.anonymous_nodes);
    }

    /// Appends the key of the next term, and passes over the space after it.
    pub fn term(
        &mut self,
        lexer: &mut Lexer<'_>,
        role: Role,
        out: &mut String,
    ) -> Result<(), Fault> {
        self.nested_term(lexer, role, 0, out)
    }

    fn nested_term(
        &mut self,
        lexer: &mut Lexer<'_>,
        role: Role,
        depth: usize,
        out: &mut String,
    ) -> Result<(), Fault> {
        let may_be_blank = matches!(role, Role::Subject | Role::Object | Role::Graph);
        match lexer.peek() {
            Some(b'<') if role == Role::Object && lexer.sees("<<(") => {
                self.triple_term(lexer, depth, out)?;
            }
            Some(b'<') if !lexer.sees("<<") => {
                out.push('<');
                self.iri(lexer, out)?;
                out.push('>');
            }
            Some(b'_') if may_be_blank => lexer.blank_node(out)?,
            Some(b'"') if role == Role::Object => self.literal(lexer, out)?,
            Some(b'\'') if role == Role::Object && self.is_terse => self.literal(lexer, out)?,
            Some(b'[') if may_be_blank && self.is_terse => {
                lexer.eat("[");
                lexer.expect("]")?;
                self.anonymous(out);
            }
            _ if self.is_terse && self.shorthand(lexer, role, out)? => {}
            _ => {
                return Err(lexer.expected(match role {
                    Role::Subject => "an IRI or a blank node as the subject",
                    Role::Property => "an IRI as the property",
                    Role::Object => "an IRI, a blank node or a literal as the value",
                    Role::Datatype => "an IRI as the datatype",
                    Role::Graph => "`.` or the name of a graph",
                }));
            }
        }
        lexer.skip_space();
        Ok(())
    }

    /// Appends an IRI in angle brackets, resolved and without them.
    pub fn iri(&mut self, lexer: &mut Lexer<'_>, out: &mut String) -> Result<(), Fault> {
        let (at, start) = (lexer.at, out.len());
        if lexer.peek() != Some(b'<') {
            return Err(lexer.expected("an IRI in angle brackets"));
        }
        lexer.iri(out)?;
        if !has_scheme(&out[start..]) {
            if self.is_strict && !self.is_terse {
                return Err(Fault::fatal(at, "this IRI has no scheme, such as `http:`"));
            }
            let written = out.split_off(start);
            // A space before the scheme makes an invalid IRI, not a relative one.
            if has_scheme(written.trim_start()) {
                out.push_str(&written);
                return Ok(());
            }
            out.push_str(self.base.resolve_unchecked(&written).as_str());
            if !self.is_base_stated {
                self.relative.get_or_insert((at, written));
            }
        }
        Ok(())
    }

    /// A prefixed name, `a`, a boolean or a number, if one comes next.
    fn shorthand(
        &self,
        lexer: &mut Lexer<'_>,
        role: Role,
        out: &mut String,
    ) -> Result<bool, Fault> {
        let at = lexer.at;
        if let Some(prefix) = lexer.prefix() {
            let namespace = self.prefixes.get(prefix).ok_or_else(|| {
                Fault::new(at, format!("the prefix `{}:` is not declared", excerpt(prefix)))
            })?;
            out.extend(["<", namespace]);
            lexer.local_name(out);
            out.push('>');
            return Ok(true);
        }
        let (text, datatype) = match (role, lexer.keyword()) {
            (Role::Property, "a") => {
                lexer.at += 1;
                out.extend(["<", rdf::TYPE, ">"]);
                return Ok(true);
            }
            (Role::Object, word @ ("true" | "false")) => {
                lexer.at += word.len();
                (word, xsd::BOOLEAN)
            }
            (Role::Object, _) if let Some(number) = lexer.number() => number,
            _ => return Ok(false),
        };
        out.extend(["\"", text, "\"^^<", datatype, ">"]);
        Ok(true)
    }

    fn literal(&mut self, lexer: &mut Lexer<'_>, out: &mut String) -> Result<(), Fault> {
        let (at, start) = (lexer.at, out.len());
        self.tolerated_literal(lexer, out)?;
        let fault =
            self.is_strict.then(|| fault_of_literal(&lexer.text[at..lexer.at], &out[start..]));
        fault.flatten().map_or(Ok(()), |cause| Err(Fault::fatal(at, cause)))
    }

    fn tolerated_literal(&mut self, lexer: &mut Lexer<'_>, out: &mut String) -> Result<(), Fault> {
        out.push('"');
        lexer.string(self.is_terse, out)?;
        out.push('"');
        let end = lexer.at;
        lexer.skip_space();
        // Where a full stop is missing, a directive on the next line is no language tag.
        let is_directive = |lexer: &Lexer<'_>| {
            ["@prefix", "@base", "@version"].iter().any(|it| lexer.sees(it))
                && lexer.text[end..lexer.at].contains(['\n', '\r'])
        };
        if lexer.peek() == Some(b'@') && !is_directive(lexer) {
            return lexer.language(out);
        }
        if lexer.eat("^^") {
            let start = out.len();
            out.push_str("^^");
            self.term(lexer, Role::Datatype, out)?;
            let datatype = &out[start + "^^<".len()..out.len() - 1];
            if datatype == xsd::STRING {
                out.truncate(start);
            } else if datatype.contains('"') {
                let suffix = out.split_off(start);
                out.push_str(&suffix.replace('"', "%22"));
            }
        }
        Ok(())
    }

    fn triple_term(
        &mut self,
        lexer: &mut Lexer<'_>,
        depth: usize,
        out: &mut String,
    ) -> Result<(), Fault> {
        require_rdf_12(lexer)?;
        if depth >= MAX_DEPTH {
            return Err(Fault::too_deep(lexer.at));
        }
        lexer.eat("<<(");
        let mut keys = [const { String::new() }; 3];
        for (key, role) in keys.iter_mut().zip([Role::Subject, Role::Property, Role::Object]) {
            self.nested_term(lexer, role, depth + 1, key)?;
        }
        lexer.expect(")>>")?;
        write_triple_term(keys.each_ref().map(|key| TermRef::from_key(key)), out);
        Ok(())
    }
}

/// What the grammar forbids, though it leaves no doubt of the meaning.
fn fault_of_literal(written: &str, key: &str) -> Option<&'static str> {
    let literal = TermRef::from_key(key);
    let is_surrogate = |escape: &str| {
        let code =
            escape.strip_prefix('u').and_then(|it| u32::from_str_radix(it.get(..4)?, 16).ok());
        code.is_some_and(|it| char::from_u32(it).is_none())
    };
    let has_direction = literal.language().is_some_and(|it| it.contains("--"));
    if written.split(r"\\").flat_map(|it| it.split('\\').skip(1)).any(is_surrogate) {
        Some(r"this string has two surrogates, where one `\U` escape belongs")
    } else {
        let is_shouted = has_direction && written.ends_with(['R', 'L']);
        is_shouted.then_some("a direction is written `--ltr` or `--rtl`")
    }
}

pub(super) fn require_rdf_12(lexer: &Lexer<'_>) -> Result<(), Fault> {
    if cfg!(feature = "rdf-12") {
        return Ok(());
    }
    Err(Fault::new(lexer.at, "this is RDF 1.2 syntax, which needs rdfq's feature `rdf-12`"))
}

/// Appends the key of a triple term. Its blank nodes get their labels later, with all others, but
/// those of a triple term inside it stay as they are.
pub(super) fn write_triple_term(parts: [TermRef<'_>; 3], out: &mut String) {
    for (separator, part) in ["(", " ", " "].into_iter().zip(parts) {
        let _ = match part.key().starts_with('(') {
            true => {
                let labelled = |key: &str| {
                    key.strip_prefix("_:#").map_or(key.into(), |n| format!("_:inner{n}"))
                };
                let parts: Vec<String> = part.text().splitn(3, ' ').map(labelled).collect();
                write!(out, "{separator}<<( {} )>>", parts.join(" "))
            }
            false => write!(out, "{separator}{part}"),
        };
    }
}
