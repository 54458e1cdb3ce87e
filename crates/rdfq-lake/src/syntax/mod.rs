//! Schema files. docs/lake.md has the grammar.
//!
//! A name must be declared before it is used.

mod concepts;
mod mappings;

use crate::concepts::{ConceptId, Model};
use crate::dataset::Dataset;
use rdfq_core::internal::{Cursor, is_word_char, nearest};
use rdfq_core::{Error, Term};

pub(crate) const VERSION: &str = "1";
const STATEMENTS: [&str; 11] = [
    "VERSION",
    "DATASET",
    "ENTITY",
    "RELATIONSHIP",
    "MAP",
    "unique",
    "notnull",
    "subset",
    "disjoint",
    "card",
    "check",
];

/// Reads `(file, text)` pairs as one schema.
pub(crate) fn parse(files: &[(&str, &str)]) -> Result<(Model, Vec<Dataset>), Error> {
    let mut parser =
        Parser { cursor: Cursor::new("", ""), model: Model::default(), datasets: Vec::new() };
    for (file, text) in files {
        parser.cursor = Cursor::new(file, text);
        while !parser.cursor.is_at_end() {
            parser.statement()?;
        }
    }
    Ok((parser.model, parser.datasets))
}

/// Where a name is among the known ones, or else which of them is nearest.
pub(crate) fn position_of<'a>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, String> {
    known.clone().position(|other| other == name).ok_or_else(|| {
        let hint = nearest(name, known).map(|near| format!("; the nearest is {}", written(near)));
        format!("there is no {what} {}{}", written(name), hint.unwrap_or_default())
    })
}

/// A name as a schema writes it: in quotes, unless it is one word.
pub(crate) fn written(name: &str) -> String {
    let is_word = !name.is_empty() && name.chars().all(is_word_char) && !name.ends_with('.');
    if is_word && !name.eq_ignore_ascii_case("DISTINCT") {
        name.into()
    } else {
        Term::string(name).to_string()
    }
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    model: Model,
    datasets: Vec<Dataset>,
}

/// A name, and where it starts.
type Name = (String, usize);

impl Parser<'_> {
    fn statement(&mut self) -> Result<(), Error> {
        let start = self.cursor.position();
        let word = self.cursor.word("a statement, such as ENTITY or MAP")?;
        match &*word.to_ascii_lowercase() {
            "version" => match self.cursor.word("a version")? {
                VERSION => Ok(()),
                other => {
                    Err(self.cursor.error_at(start, format!("version {other} needs a later rdfq")))
                }
            },
            "dataset" => self.dataset(),
            "entity" => self.entity(),
            "relationship" => self.relationship(),
            "map" => self.mapping(),
            kind @ ("unique" | "notnull" | "subset" | "disjoint" | "card" | "check") => {
                self.axiom(kind, start)
            }
            _ => self.find("statement", &(word.into(), start), STATEMENTS.into_iter()).map(drop),
        }
    }

    fn name(&mut self, what: &str) -> Result<Name, Error> {
        let start = self.cursor.position();
        let name = match self.cursor.string()? {
            Some(name) => name,
            None => self.cursor.word(what)?.into(),
        };
        Ok((name, start))
    }

    fn keyword(&mut self, keyword: &str) -> Result<(), Error> {
        if self.cursor.keyword(keyword) { Ok(()) } else { Err(self.cursor.expected(keyword)) }
    }

    /// `(item, item, …)`
    fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        self.cursor.expect("(")?;
        let mut items = vec![item(self)?];
        while self.cursor.accept(",") {
            items.push(item(self)?);
        }
        self.cursor.expect(")").map(|()| items)
    }

    /// One item, or a list of them.
    fn some<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        if self.cursor.peek("(") { self.list(item) } else { Ok(vec![item(self)?]) }
    }

    fn find<'k>(
        &self,
        what: &str,
        (name, start): &Name,
        known: impl Iterator<Item = &'k str> + Clone,
    ) -> Result<usize, Error> {
        position_of(what, name, known).map_err(|cause| self.cursor.error_at(*start, cause))
    }

    fn refuse_repeat<'k>(
        &self,
        (name, start): &Name,
        mut known: impl Iterator<Item = &'k str>,
    ) -> Result<(), Error> {
        match known.any(|other| other == name) {
            true => Err(self.cursor.error_at(*start, format!("{} is named twice", written(name)))),
            false => Ok(()),
        }
    }

    fn concept(&mut self, what: &str) -> Result<(ConceptId, usize), Error> {
        let name = self.name("a concept")?;
        let names = self.model.concepts.iter().map(|concept| &*concept.name);
        Ok((self.find(what, &name, names)?, name.1))
    }
}
