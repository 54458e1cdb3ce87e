//! A run's summary as JSON.

use super::{Reject, StepSummary, Summary};
use crate::json::{Document, write_document};
use serde::{Serialize, Serializer};
use std::io::{self, Write};

#[derive(Serialize)]
struct Body<'a> {
    steps: Vec<StepJson<'a>>,
}

#[derive(Serialize)]
struct StepJson<'a> {
    name: &'a str,
    rows_in: u64,
    rows_out: u64,
    skipped: u64,
    failures: u64,
    rejects: Vec<RejectJson<'a>>,
}

#[derive(Serialize)]
struct RejectJson<'a> {
    document: &'a str,
    reason: &'a str,
}

impl<'a> Body<'a> {
    fn of(summary: &'a Summary) -> Self {
        let reject = |it: &'a Reject| RejectJson { document: it.document(), reason: it.reason() };
        let step = |step: &'a StepSummary| StepJson {
            name: step.name(),
            rows_in: step.rows_in(),
            rows_out: step.rows_out(),
            skipped: step.skipped(),
            failures: step.failures(),
            rejects: step.rejects().iter().map(reject).collect(),
        };
        Self { steps: summary.steps().iter().map(step).collect() }
    }
}

impl Summary {
    /// Writes `steps: [{name, rows_in, rows_out, skipped, failures, rejects}]`.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        write_document(out, Body::of(self), self.incomplete())
    }
}

/// The document that [`write_json`](Self::write_json) writes.
impl Serialize for Summary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Document::new(Body::of(self), self.incomplete()).serialize(serializer)
    }
}
