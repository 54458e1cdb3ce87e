//! A relational database as a graph, and changes to that graph as SQL.
#![allow(dead_code, reason = "which types occur depends on the features")]

mod direct;
mod r2rml;
mod schema;
mod types;
mod updates;

pub(crate) use r2rml::Mapping;
pub(crate) use types::{Cell, SqlType};

use crate::Loader;
use crate::address::{scheme_of, without_secrets};
use crate::limits::Limits;
use rdfq_core::patch::Patch;
use rdfq_core::read::Reader;
use rdfq_core::read::internal::NamedTriple;
use rdfq_core::{BoxError, Control, Error, Graph, Term};
use std::io::Read;

pub(crate) use rdfq_core::internal::table::DATABASE as BASE;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Sqlite,
    Postgres,
    MySql,
}

pub(crate) type EachRow<'a> = &'a mut dyn FnMut(&[Option<Cell<'_>>]) -> Result<(), BoxError>;

/// One transaction that cannot write.
pub(crate) trait Session {
    fn dialect(&self) -> Dialect;
    fn columns(&mut self, query: &str) -> Result<Vec<(String, SqlType)>, BoxError>;
    fn rows(&mut self, query: &str, each: EachRow<'_>) -> Result<(), BoxError>;
}

/// The whole result of a query. A cell has no value for NULL, and several for an array.
pub(crate) struct Relation {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Vec<Term>>>,
}

impl Relation {
    fn of(session: &mut dyn Session, query: &str, control: &Control) -> Result<Self, BoxError> {
        let ((columns, types), mut rows): ((_, Vec<_>), _) =
            (session.columns(query)?.into_iter().unzip(), Vec::new());
        session.rows(query, &mut |cells| {
            rows.push(
                cells
                    .iter()
                    .zip(&types)
                    .map(|(cell, kind)| cell.as_ref().map_or(Vec::new(), |it| kind.terms(it)))
                    .collect(),
            );
            if control.is_cancelled() { Err(Error::Cancelled.into()) } else { Ok(()) }
        })?;
        Ok(Self { columns, rows })
    }

    fn position(&self, name: &str) -> Option<usize> {
        let columns = || self.columns.iter();
        columns()
            .position(|it| it == name)
            .or_else(|| columns().position(|it| it.eq_ignore_ascii_case(name)))
    }
}

impl Dialect {
    fn of(name: &str) -> Option<Self> {
        match scheme_of(name).as_deref() {
            Some("postgres" | "postgresql") => Some(Self::Postgres),
            Some("mysql" | "mariadb") => Some(Self::MySql),
            Some(_) => None,
            None => {
                // A pipe must not lose its first bytes to this.
                let (mut start, path) =
                    ([0; 16], Some(std::path::Path::new(name)).filter(|it| it.is_file())?);
                std::fs::File::open(path).and_then(|mut it| it.read_exact(&mut start)).ok()?;
                (&start == b"SQLite format 3\0").then_some(Self::Sqlite)
            }
        }
    }

    fn identifier(self, name: &str) -> String {
        let quote = if self == Self::MySql { "`" } else { "\"" };
        format!("{quote}{}{quote}", name.replace(quote, &quote.repeat(2)))
    }
}

/// Whether `name` is the address of a database, or a SQLite file.
pub fn is_database(name: &str) -> bool {
    Dialect::of(name).is_some()
}

pub(crate) fn shown(name: &str) -> String {
    if scheme_of(name).is_some() { without_secrets(name) } else { name.into() }
}

#[allow(unused_variables, reason = "it depends on the features")]
pub(crate) fn open(
    name: &str,
    limits: Limits,
    control: &Control,
) -> Result<Box<dyn Session>, BoxError> {
    let rest = name.split_once("://").map_or(name, |it| it.1);
    let lacking =
        |feature| Err(format!("reading this needs rdfq built with the feature `{feature}`").into());
    match Dialect::of(name).ok_or("this is no SQLite file, and no address of a database")? {
        #[cfg(feature = "sqlite")]
        Dialect::Sqlite => Ok(Box::new(crate::pipeline::sql::sqlite::open(name.as_ref(), limits)?)),
        #[cfg(feature = "postgres")]
        Dialect::Postgres => Ok(Box::new(crate::pipeline::sql::postgres::open(
            &format!("postgresql://{rest}"),
            limits,
            control,
        )?)),
        #[cfg(feature = "mysql")]
        Dialect::MySql => Ok(Box::new(crate::pipeline::sql::mysql::open(
            &format!("mysql://{rest}"),
            false,
            limits,
            control,
        )?)),
        #[allow(unreachable_patterns, reason = "it depends on the features")]
        other => lacking(["sqlite", "postgres", "mysql"][other as usize]),
    }
}

impl Loader {
    fn in_database<T>(
        &self,
        name: &str,
        work: impl FnOnce(&mut dyn Session, &str) -> Result<T, BoxError>,
    ) -> Result<T, Error> {
        let session = open(name, Limits::new().with_page_size(10_000), self.options.control());
        let result = session.and_then(|mut it| work(&mut *it, self.options.base().unwrap_or(BASE)));
        result.map_err(|cause| {
            if self.options.control().is_cancelled() {
                Error::Cancelled
            } else {
                Error::caused_by(shown(name), cause)
            }
        })
    }

    /// The `UPDATE`s that make `patch` in the `database` from which `graph` was loaded, to be reviewed
    /// and run by hand. A change that is to no cell of a row is listed in a comment.
    pub fn to_sql(&self, database: &str, graph: &Graph, patch: &Patch) -> Result<String, Error> {
        if self.mapping.is_some() {
            return Err(Error::invalid_option(
                "mapping",
                "changes cannot be traced back through it to SQL",
            ));
        }
        patch.check(graph)?;
        self.in_database(database, |session, base| {
            let tables = schema::tables(session, self.options.control())?;
            Ok(updates::Updates { dialect: session.dialect(), tables: &tables, base, graph }
                .script(patch))
        })
    }
}

pub(crate) fn read(loader: &Loader, reader: Reader, name: &str) -> Result<Reader, Error> {
    let (mapping, control) =
        (loader.mapping.as_ref().map(Mapping::parse).transpose()?, loader.options.control());
    let statements = loader.in_database(name, |session, base| match &mapping {
        Some(mapping) => mapping.statements(session, base, control),
        None => Ok(Vec::from_iter(
            direct::triples(session, base, control)?.into_iter().map(|it| NamedTriple(it, None)),
        )),
    })?;
    reader.read_statements(&shown(name), statements)
}

/// With all but the unreserved characters of an IRI percent-encoded.
fn iri_safe(text: &str) -> String {
    let is_safe = |c: char| {
        c.is_ascii_alphanumeric()
            || "-._~".contains(c)
            || matches!(c, '\u{a0}'..='\u{d7ff}' | '\u{f900}'..='\u{fdcf}' | '\u{fdf0}'..='\u{ffef}' | '\u{10000}'..='\u{dfffd}')
    };
    let encoded = |c: char| String::from_iter(c.to_string().bytes().map(|it| format!("%{it:02X}")));
    text.chars().map(|c| if is_safe(c) { c.into() } else { encoded(c) }).collect()
}
