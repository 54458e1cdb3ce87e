//! Discovered shapes as data: the keys of their JSON.

use super::{Discovered, DiscoveredConstraint};
use rdfq_core::Term;
use rdfq_core::internal::{Document, json_terms};
use serde::{Serialize, Serializer};

#[derive(Serialize)]
pub(super) struct Body<'a> {
    pub tolerance: f64,
    pub min_support: usize,
    pub shapes: &'a [DiscoveredConstraint],
}

#[derive(Serialize)]
struct Record<'a> {
    target: String,
    path: Option<String>,
    shape: &'a Term,
    text: &'a str,
    support: usize,
    exceptions: usize,
    confidence: f64,
    score: f64,
}

impl Serialize for DiscoveredConstraint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let path = self.path.as_ref();
        let record = Record {
            target: json_terms::property(self.target()),
            path: path
                .map(|it| it.as_property().map_or_else(|| it.to_string(), json_terms::property)),
            shape: self.shape(),
            text: self.text(),
            support: self.support(),
            exceptions: self.exception_count(),
            confidence: self.confidence(),
            score: self.score(),
        };
        record.serialize(serializer)
    }
}

/// As [`write_json`](Discovered::write_json) writes them.
impl Serialize for Discovered {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Document::new(self.body(), self.incomplete()).serialize(serializer)
    }
}
