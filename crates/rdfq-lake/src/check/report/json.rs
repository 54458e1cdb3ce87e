//! A lake's report as JSON.

use super::{Report, Violation};
use rdfq_core::Term;
use rdfq_core::internal::json_terms::{self, Entity};
use rdfq_core::internal::{Document, write_document};
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;
use std::io::{self, Write};

#[derive(Serialize)]
struct Body<'a> {
    constraints: Vec<ConstraintJson<'a>>,
    unchecked: &'a [String],
}

#[derive(Serialize)]
struct ConstraintJson<'a> {
    text: &'a str,
    logic: &'a str,
    violations: usize,
    rows: Vec<RowJson<'a>>,
}

#[derive(Serialize)]
struct RowJson<'a> {
    table: &'a str,
    file: &'a str,
    entity: Entity,
    values: BTreeMap<&'a str, Option<&'a str>>,
}

impl<'a> Body<'a> {
    fn of(report: &'a Report) -> Self {
        let constraints = report.checked.iter().map(|(checked, violations)| ConstraintJson {
            text: &checked.constraint.text,
            logic: &checked.constraint.logic,
            violations: violations.len(),
            rows: violations.iter().map(RowJson::of).collect(),
        });
        Self { constraints: constraints.collect(), unchecked: report.schema.unchecked() }
    }
}

impl<'a> RowJson<'a> {
    fn of(violation: &'a Violation) -> Self {
        let names = violation.checked.columns.iter().map(String::as_str);
        let cells = violation.cells.iter().map(|cell| cell.as_ref().map(Term::text));
        Self {
            table: violation.dataset(),
            file: violation.file(),
            entity: json_terms::entity(&violation.entity),
            values: names.zip(cells).collect(),
        }
    }
}

impl Report {
    /// Writes the whole report as JSON.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        write_document(out, Body::of(self), self.incomplete())
    }
}

/// The document that [`write_json`](Self::write_json) writes.
impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Document::new(Body::of(self), self.incomplete()).serialize(serializer)
    }
}
