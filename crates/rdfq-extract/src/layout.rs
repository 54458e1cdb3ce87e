//! Rows as lines of text.

use crate::iris::Base;
use crate::lineage;
use base64::prelude::{BASE64_STANDARD, Engine};
use rdfq_core::internal::{rdf, xsd};
use rdfq_core::pipeline::{Row, Schema, Table, Value};
use rdfq_core::{Error, Term, TermKind};
use rustc_hash::FxHashSet;
use serde_json::Value as Json;
use std::fmt::Write;

const PROV: &str = "http://www.w3.org/ns/prov#";
const OURS: &str = "urn:rdfq:lineage:";

/// How rows are written. Each layout is made of whole lines, so two files of one can be joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// N-Triples, which is also Turtle. A triple stands once for each document that has it.
    Triples,
    /// N-Quads: the same, with the `graph`.
    Quads,
    /// JSON Lines, with each triple and its origin, for [`Lineage`](crate::Lineage).
    Lineage,
    /// The same in [PROV-O](https://www.w3.org/TR/prov-o/), as N-Triples.
    Prov,
    /// JSON Lines with every column. A term is its N-Triples text, and bytes are Base64.
    Rows,
}

impl Layout {
    /// The columns that it needs.
    pub fn requires(self) -> Schema {
        if self == Self::Rows { Schema::new() } else { Schema::triples() }
    }

    /// The lines of these rows. A triple that RDF does not allow is an error.
    pub fn lines(self, rows: &Table) -> Result<String, Error> {
        let (mut out, mut written) = (String::new(), FxHashSet::default());
        let mut document = &Value::Null;
        for row in rows.rows() {
            let _never_fails = match self {
                Self::Triples | Self::Quads => {
                    if std::mem::replace(&mut document, row.get("document")) != document {
                        written.clear();
                    }
                    let graph = row.get("graph").as_term().filter(|_| self == Self::Quads);
                    match (checked_triple(row)?, graph) {
                        quad if !written.insert(quad) => Ok(()),
                        ([s, p, o], Some(graph)) => writeln!(out, "{s} {p} {o} {graph} ."),
                        ([s, p, o], None) => writeln!(out, "{s} {p} {o} ."),
                    }
                }
                Self::Lineage => writeln!(out, "{}", lineage::line(row)),
                Self::Prov => {
                    prov(row)?.iter().try_for_each(|[s, p, o]| writeln!(out, "{s} {p} {o} ."))
                }
                Self::Rows => {
                    let names = row.schema().columns().map(|(name, _)| name);
                    writeln!(out, "{}", names.zip(row.values().map(to_json)).collect::<Json>())
                }
            };
        }
        Ok(out)
    }
}

fn checked_triple(row: Row<'_>) -> Result<[&Term; 3], Error> {
    let [subject, predicate] = [row.term("subject")?, row.term("predicate")?];
    if subject.kind() == TermKind::Literal || predicate.kind() != TermKind::Iri {
        let place = row.get("document").as_text().unwrap_or("a row");
        return Err(Error::invalid_input(
            place,
            format!("no triple starts with {subject} {predicate}"),
        ));
    }
    Ok([subject, predicate, row.term("object")?])
}

/// The triple as a reified statement, which a step generated from a sentence of a document.
fn prov(row: Row<'_>) -> Result<Vec<[Term; 3]>, Error> {
    let [subject, predicate, object] = checked_triple(row)?.map(Term::clone);
    let base = Base::default();
    let named = |namespace: &str, name: &str| Term::iri(&format!("{namespace}{name}"));
    let identity = ["subject", "predicate", "object", "document", "start", "stage"];
    let statement = base.hashed("statement", identity.map(|column| row.get(column)));
    let text = |column| row.get(column).as_text();
    let offset =
        |column| Some(Term::typed(&row.get(column).as_integer()?.to_string(), xsd::INTEGER));
    let confidence = row.get("confidence").as_float();
    let facts = [
        (Term::iri(rdf::TYPE), Some(named(rdf::NAMESPACE, "Statement"))),
        (Term::iri(rdf::TYPE), Some(named(PROV, "Entity"))),
        (named(rdf::NAMESPACE, "subject"), Some(subject)),
        (named(rdf::NAMESPACE, "predicate"), Some(predicate)),
        (named(rdf::NAMESPACE, "object"), Some(object)),
        (named(PROV, "wasDerivedFrom"), text("document").map(|it| base.document(it))),
        (named(PROV, "wasGeneratedBy"), text("stage").map(|it| base.named("step", it))),
        (named(OURS, "source"), text("source").map(Term::string)),
        (named(OURS, "sentence"), text("sentence").map(Term::string)),
        (named(OURS, "start"), offset("start")),
        (named(OURS, "end"), offset("end")),
        (named(OURS, "confidence"), confidence.map(|it| Term::typed(&it.to_string(), xsd::DOUBLE))),
    ];
    let about =
        |(predicate, object): (Term, Option<Term>)| Some([statement.clone(), predicate, object?]);
    Ok(facts.into_iter().filter_map(about).collect())
}

pub(crate) fn to_json(value: &Value) -> Json {
    match value {
        Value::Text(text) => (**text).into(),
        Value::Bytes(bytes) => BASE64_STANDARD.encode(bytes).into(),
        Value::Integer(number) => (*number).into(),
        Value::Float(number) if number.is_finite() => (*number).into(),
        Value::Float(number) => number.to_string().into(),
        Value::Boolean(truth) => (*truth).into(),
        Value::Term(term) => term.to_string().into(),
        Value::List(items) => items.iter().map(to_json).collect(),
        _ => Json::Null,
    }
}

/// Gives `take` each line of a stored file of JSON Lines that has this `version`.
pub(crate) fn read_lines(
    file: &str,
    text: &str,
    version: u64,
    mut take: impl FnMut(&Json) -> Result<(), &'static str>,
) -> Result<(), Error> {
    for (number, line) in (1..).zip(text.split('\n')).filter(|(_, line)| !line.trim().is_empty()) {
        let invalid = |cause: String| Error::invalid_input(format!("{file}:{number}"), cause);
        let json: Json =
            serde_json::from_str(line).map_err(|_| invalid("this is not JSON".into()))?;
        if json["version"] != version {
            let found = &json["version"];
            return Err(invalid(format!(
                "its `version` is {found}, and this release reads {version}"
            )));
        }
        take(&json).map_err(|cause| invalid(cause.into()))?;
    }
    Ok(())
}
