//! The parser's state, and its terms and variables.

use super::{Aggregate, Query, Slot};
use crate::expression::Expression;
use rdfq_core::internal::{Cursor, Value, nearest, rdf, xsd};
use rdfq_core::{Error, Term};

pub(super) struct Parser<'a> {
    pub cursor: Cursor<'a>,
    pub query: Query,
    pub prefixes: Vec<(&'a str, String)>,
    pub aggregates: Vec<Aggregate>,
    /// Where each variable first stands.
    pub places: Vec<usize>,
    /// How many operands the expression in hand has had.
    pub parts: usize,
}

pub(super) fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

impl<'a> Parser<'a> {
    pub fn new(file: &'a str, text: &'a str) -> Self {
        let (query, prefixes, aggregates, places, parts) = Default::default();
        Self { cursor: Cursor::new(file, text), query, prefixes, aggregates, places, parts }
    }

    /// Takes a keyword, in any case, if it is next.
    pub fn accept(&mut self, keyword: &str) -> bool {
        let word = self.cursor.rest().split(|c| !is_name_char(c) && c != ':').next();
        let is_next = word.is_some_and(|word| word.eq_ignore_ascii_case(keyword));
        if is_next {
            self.cursor.advance(keyword.len());
        }
        is_next
    }

    pub fn expect(&mut self, keyword: &str) -> Result<(), Error> {
        if self.accept(keyword) { Ok(()) } else { Err(self.cursor.expected(keyword)) }
    }

    pub fn variable_name(&mut self) -> Option<&'a str> {
        let rest = self.cursor.rest().strip_prefix(['?', '$'])?;
        let name = rest.split(|c| !is_name_char(c)).next().filter(|name| !name.is_empty())?;
        self.cursor.advance(1 + name.len());
        Some(name)
    }

    pub fn variable(&mut self) -> Option<usize> {
        let start = self.cursor.position();
        self.variable_name().map(|name| self.position_of(name, start))
    }

    /// An empty name always makes a new variable.
    pub fn position_of(&mut self, name: &str, place: usize) -> usize {
        let known = self.query.variables.iter().position(|other| other == name && !name.is_empty());
        known.unwrap_or_else(|| {
            self.query.variables.push(name.into());
            self.places.push(place);
            self.places.len() - 1
        })
    }

    pub fn slot(&mut self) -> Result<Slot, Error> {
        match self.variable() {
            Some(variable) => Ok(Slot::Variable(variable)),
            None if self.accept("a") => Ok(Slot::Constant(Term::iri(rdf::TYPE))),
            None => self.term().map(Slot::Constant),
        }
    }

    pub fn constant(&mut self) -> Result<Expression, Error> {
        Ok(Expression::Constant(self.term()?.into()))
    }

    fn term(&mut self) -> Result<Term, Error> {
        if let Some(text) = self.cursor.string()? {
            return Ok(if self.cursor.accept("@") {
                Term::tagged(&text, self.cursor.take_while(|c| is_name_char(c) || c == '-'))
            } else if self.cursor.accept("^^") {
                Term::typed(&text, &self.iri()?)
            } else {
                Term::string(&text)
            });
        }
        if let Some(truth) = ["true", "false"].into_iter().find(|truth| self.accept(truth)) {
            return Ok(Term::typed(truth, xsd::BOOLEAN));
        }
        self.number().map_or_else(|| self.iri().map(|iri| Term::iri(&iri)), Ok)
    }

    /// The longest number that is next. A full stop after it ends a pattern.
    fn number(&mut self) -> Option<Term> {
        let rest = self.cursor.rest();
        let most =
            rest.bytes().take(400).take_while(|byte| b"0123456789.eE+-".contains(byte)).count();
        let number =
            (1..=most).rev().map(|end| &rest[..end]).filter(|it| !it.ends_with('.')).find_map(
                |text| {
                    let fits = |datatype: &&str| Value::parse(text, datatype) != Value::IllTyped;
                    [xsd::INTEGER, xsd::DECIMAL, xsd::DOUBLE]
                        .into_iter()
                        .find(fits)
                        .map(|it| Term::typed(text, it))
                },
            )?;
        self.cursor.advance(number.text().len());
        Some(number)
    }

    fn iri(&mut self) -> Result<String, Error> {
        if let Some(iri) = self.cursor.iri()? {
            return Ok(iri);
        }
        let name = self.cursor.rest().split(|c| !is_name_char(c) && !":-.%".contains(c)).next();
        let name = name.unwrap_or_default().trim_end_matches('.');
        let (prefix, local) =
            name.split_once(':').ok_or_else(|| self.cursor.expected("a variable or a term"))?;
        let Some((_, namespace)) = self.prefixes.iter().rfind(|(known, _)| *known == prefix) else {
            let cause = format!(
                "the prefix {prefix}: is not declared; add PREFIX {prefix}: <…> at the top"
            );
            return Err(self.cursor.error_at(self.cursor.position(), cause));
        };
        let iri = format!("{namespace}{local}");
        self.cursor.advance(name.len());
        Ok(iri)
    }

    /// The name of a window, a stream or a service, which only has to match itself.
    pub fn label(&mut self, what: &str) -> Result<String, Error> {
        self.cursor.iri()?.map_or_else(|| self.cursor.word(what).map(String::from), Ok)
    }

    /// Fails for a variable of `expression` that is not among `known`.
    pub fn require(
        &self,
        expression: &Expression,
        known: &[usize],
        problem: &str,
    ) -> Result<(), Error> {
        let Some(stray) = expression.variables().find(|each| !known.contains(each)) else {
            return Ok(());
        };
        let names = &self.query.variables;
        let others = known.iter().map(|&each| &*names[each]).filter(|name| !name.is_empty());
        let hint =
            nearest(&names[stray], others).map(|near| format!("; the nearest that is, is ?{near}"));
        let cause = format!("?{} is not {problem}{}", names[stray], hint.unwrap_or_default());
        Err(self.cursor.error_at(self.places[stray], cause))
    }
}
