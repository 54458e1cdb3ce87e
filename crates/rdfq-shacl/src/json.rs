//! A report as JSON.

use crate::{Report, ValidationResult};
use rdfq_core::internal::{Document, write_document};
use rdfq_core::{Term, path::Path};
use serde::{Serialize, Serializer};
use serde_json::Value as Json;
use std::io::{self, Write};

#[derive(Serialize)]
struct Body<'a> {
    conforms: Option<bool>,
    warnings: &'a [String],
    shapes: Vec<Checked<'a>>,
    #[serde(serialize_with = "entries")]
    results: &'a [ValidationResult],
}

#[derive(Serialize)]
struct Checked<'a> {
    shape: &'a Term,
    focus_nodes: usize,
}

#[derive(Serialize)]
struct Entry<'a> {
    entity: Json,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    graph: Option<&'a Term>,
    path: Option<Json>,
    value: Option<Json>,
    component: &'a str,
    shape: &'a Term,
    severity: &'a str,
    message: &'a str,
    constraint: &'a str,
    location: Option<&'a rdfq_core::Location>,
    #[serde(serialize_with = "entries", skip_serializing_if = "<[_]>::is_empty")]
    details: &'a [ValidationResult],
}

fn entries<S: Serializer>(results: &[ValidationResult], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(results.iter().map(|result| {
        let (names, property) =
            (&result.cause.words.names, result.path().and_then(Path::as_property));
        let (entity, table) = names.json_entity(result.entity());
        let whole_path = || result.path().map(|path| path.to_string().into());
        Entry {
            entity,
            table,
            graph: result.graph(),
            path: property.map(|property| names.json_property(property)).or_else(whole_path),
            value: result.value().map(|value| names.json_value(property, value)),
            component: result.component().text(),
            shape: result.shape(),
            severity: result.severity().text(),
            message: result.message(),
            constraint: result.constraint(),
            location: result.location(),
            details: result.details(),
        }
    }))
}

impl Report {
    /// Writes every result as one JSON document.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        write_document(out, self.body(), self.incomplete())
    }

    fn body(&self) -> Body<'_> {
        let shapes = self.focus_counts().map(|(shape, focus_nodes)| Checked { shape, focus_nodes });
        let (warnings, results) = (self.warnings(), self.results());
        Body { conforms: self.conforms(), warnings, shapes: shapes.collect(), results }
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Document::new(self.body(), self.incomplete()).serialize(serializer)
    }
}
