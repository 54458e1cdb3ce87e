//! The Turtle of a template.

use super::{Pattern, Pieces, is_whole_value};
use crate::iris::is_iri;
use rdfq_core::Error;
use rdfq_core::internal::{Cursor, WELL_KNOWN_PREFIXES, is_word_char, rdf, xsd};
use std::collections::BTreeSet;

const DEEPEST: usize = 32;

pub(super) fn parse(text: &str) -> Result<Vec<[Pattern; 3]>, Error> {
    let known = WELL_KNOWN_PREFIXES.iter().map(|&(prefix, iri)| (prefix, iri.to_owned()));
    let mut parser =
        Parser { cursor: Cursor::new("template", text), prefixes: known.collect(), nodes: 0 };
    let mut triples = Vec::new();
    while !parser.cursor.is_at_end() || triples.is_empty() {
        parser.statement(&mut triples)?;
    }
    Ok(triples)
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    prefixes: Vec<(&'a str, String)>,
    nodes: i64,
}

impl Parser<'_> {
    fn statement(&mut self, triples: &mut Vec<[Pattern; 3]>) -> Result<(), Error> {
        if self.cursor.keyword("PREFIX") || self.cursor.accept("@prefix") {
            let prefix = self.cursor.take_while(is_word_char).trim_end_matches(':');
            let iri = self.cursor.iri()?.ok_or_else(|| self.cursor.expected("an <IRI>"))?;
            self.prefixes.push((prefix, iri));
        } else {
            let is_bracketed = self.cursor.peek("[");
            let subject = if is_bracketed { self.bracketed(triples, 0)? } else { self.node()? };
            if !(is_bracketed && (self.cursor.peek(".") || self.cursor.is_at_end())) {
                self.properties(&subject, triples, 0)?;
            }
        }
        self.cursor.accept(".");
        Ok(())
    }

    fn properties(
        &mut self,
        subject: &Pattern,
        triples: &mut Vec<[Pattern; 3]>,
        depth: usize,
    ) -> Result<(), Error> {
        loop {
            let is_type = self.cursor.keyword("a");
            let predicate =
                if is_type { Pattern::Iri(vec![rdf::TYPE.into()]) } else { self.node()? };
            loop {
                let object = if self.cursor.peek("[") {
                    self.bracketed(triples, depth + 1)?
                } else {
                    self.object()?
                };
                triples.push([subject.clone(), predicate.clone(), object]);
                if !self.cursor.accept(",") {
                    break;
                }
            }
            if !self.cursor.accept(";") || self.cursor.peek(".") || self.cursor.peek("]") {
                return Ok(());
            }
        }
    }

    fn bracketed(
        &mut self,
        triples: &mut Vec<[Pattern; 3]>,
        depth: usize,
    ) -> Result<Pattern, Error> {
        let (start, first) = (self.cursor.position(), triples.len());
        if depth > DEEPEST {
            return Err(self.cursor.error_at(start, format!("it is nested deeper than {DEEPEST}")));
        }
        self.cursor.expect("[")?;
        self.nodes += 1;
        let number = self.nodes;
        if !self.cursor.peek("]") {
            self.properties(&Pattern::Node(number, Vec::new()), triples, depth)?;
        }
        self.cursor.expect("]")?;
        let columns = BTreeSet::from_iter(
            triples[first..].iter().flatten().flat_map(Pattern::columns).cloned(),
        );
        let node = Pattern::Node(number, columns.into_iter().collect());
        let own = triples[first..]
            .iter_mut()
            .filter(|it| matches!(it[0], Pattern::Node(other, _) if other == number));
        own.for_each(|triple| triple[0] = node.clone());
        Ok(node)
    }

    /// A number or a truth value with no quotes.
    fn bare_literal(&mut self) -> Option<Pattern> {
        let text = self
            .cursor
            .rest()
            .split(|c: char| !is_word_char(c) && c != '+')
            .next()?
            .trim_end_matches('.');
        let datatype = match text {
            "true" | "false" => xsd::BOOLEAN,
            _ if !text.ends_with(|c: char| c.is_ascii_digit()) || text.parse::<f64>().is_err() => {
                return None;
            }
            _ if text.contains(['e', 'E']) => xsd::DOUBLE,
            _ if text.contains('.') => xsd::DECIMAL,
            _ => xsd::INTEGER,
        };
        self.cursor.advance(text.len());
        Some(Pattern::Typed(vec![text.into()], datatype.into()))
    }

    fn node(&mut self) -> Result<Pattern, Error> {
        let start = self.cursor.position();
        if let Some(column) = self.enclosed('{', '}')? {
            return Ok(Pattern::Column(column));
        }
        let iri = self.iri()?;
        let pieces = self.pieces(&iri, start)?;
        if !is_whole_value(&pieces)
            && !is_iri(&pieces.iter().step_by(2).cloned().collect::<Vec<_>>().join("1"))
        {
            return Err(self.cursor.error_at(start, format!("<{iri}> is not an absolute IRI")));
        }
        Ok(Pattern::Iri(pieces))
    }

    fn object(&mut self) -> Result<Pattern, Error> {
        let start = self.cursor.position();
        let Some(text) = self.cursor.string()? else {
            return self.bare_literal().map_or_else(|| self.node(), Ok);
        };
        let pieces = self.pieces(&text, start)?;
        if self.cursor.accept("@") {
            let language = self.cursor.take_while(|c| c.is_ascii_alphanumeric() || c == '-');
            let language = Some(language).filter(|language| !language.is_empty());
            let language = language.ok_or_else(|| self.cursor.expected("a language"))?;
            return Ok(Pattern::Tagged(pieces, language.into()));
        }
        let datatype = if self.cursor.accept("^^") { self.iri()? } else { xsd::STRING.into() };
        Ok(Pattern::Typed(pieces, datatype))
    }

    fn iri(&mut self) -> Result<String, Error> {
        if let Some(iri) = self.enclosed('<', '>')? {
            return Ok(iri);
        }
        let rest = self.cursor.rest();
        let name =
            rest.split(|c| !is_word_char(c) && !"{}/".contains(c)).next().unwrap_or_default();
        let name = name.trim_end_matches('.');
        let Some((prefix, local)) = name.split_once(':') else {
            return Err(self.cursor.expected("an <IRI>, a prefixed name or a {column}"));
        };
        let Some((_, namespace)) = self.prefixes.iter().rfind(|(known, _)| *known == prefix) else {
            let cause = format!("the prefix `{prefix}:` is not declared");
            return Err(self.cursor.error_at(self.cursor.position(), cause));
        };
        self.cursor.advance(name.len());
        Ok(format!("{namespace}{local}"))
    }

    fn enclosed(&mut self, open: char, close: char) -> Result<Option<String>, Error> {
        let Some(rest) = self.cursor.rest().strip_prefix(open) else { return Ok(None) };
        let unclosed =
            || self.cursor.error_at(self.cursor.position(), format!("it lacks its `{close}`"));
        let (inner, _) = rest.split_once(close).ok_or_else(unclosed)?;
        self.cursor.advance(inner.len() + 2);
        Ok(Some(inner.into()))
    }

    fn pieces(&self, text: &str, start: usize) -> Result<Pieces, Error> {
        let marks = text.matches(['{', '}']).collect::<String>();
        if marks != "{}".repeat(marks.len() / 2) {
            return Err(self.cursor.error_at(start, "its `{` and `}` do not pair up"));
        }
        Ok(text.split(['{', '}']).map(str::to_owned).collect())
    }
}
