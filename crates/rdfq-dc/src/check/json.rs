//! A check's report as JSON.

use super::{Report, Violations};
use rdfq_core::internal::json_terms::{self, Entity};
use rdfq_core::internal::{Document, write_document};
use serde::{Serialize, Serializer};
use std::io::{self, Write};

#[derive(Serialize)]
struct Body<'a> {
    rules: Vec<ViolationsJson<'a>>,
}

#[derive(Serialize)]
struct ViolationsJson<'a> {
    name: Option<&'a str>,
    text: &'a str,
    support: usize,
    violations: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<String>,
    entities: Vec<Entity>,
    exceptions: Vec<Entity>,
}

impl<'a> Body<'a> {
    fn of(report: &'a Report) -> Self {
        let rule = |violations: &'a Violations| {
            let exceptions = violations.exceptions();
            ViolationsJson {
                name: violations.rule().name(),
                text: violations.rule().text(),
                support: violations.support(),
                violations: violations.count(),
                table: exceptions.first().and_then(json_terms::table_of),
                entities: violations.entities().iter().map(json_terms::entity).collect(),
                exceptions: exceptions.iter().map(json_terms::entity).collect(),
            }
        };
        Self { rules: report.rules().iter().map(rule).collect() }
    }
}

impl Report {
    /// Writes the report as JSON, with every entity that takes part in a violation.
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
