//! Estimates as JSON.

use super::{Anchor, Community, Estimate, Estimates};
use rdfq_core::Term;
use rdfq_core::internal::{Document, json_terms, write_listing};
use serde::{Serialize, Serializer};
use std::io::{self, Write};

#[derive(Serialize)]
struct Body<'a> {
    /// Left out where the estimates are written one at a time.
    #[serde(skip_serializing_if = "Option::is_none")]
    estimates: Option<Vec<EstimateJson<'a>>>,
}

#[derive(Serialize)]
struct EstimateJson<'a> {
    name: &'a str,
    values: Vec<ValueJson>,
    interval: Option<[String; 2]>,
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stated_as: Option<&'a str>,
    documents: &'a [String],
    anchors: Vec<AnchorJson<'a>>,
    communities: Vec<CommunityJson<'a>>,
}

#[derive(Serialize)]
struct ValueJson {
    value: String,
    score: f64,
}

#[derive(Serialize)]
struct AnchorJson<'a> {
    entity: &'a Term,
    weight: f64,
}

#[derive(Serialize)]
struct CommunityJson<'a> {
    anchor: &'a Term,
    link: String,
    incoming: bool,
    size: usize,
    coherence: f64,
    membership: Option<f64>,
    weight: f64,
}

impl<'a> Body<'a> {
    fn of(all: &'a Estimates) -> Self {
        Self { estimates: Some(all.iter().map(|it| EstimateJson::of(it, all)).collect()) }
    }
}

impl<'a> EstimateJson<'a> {
    fn of(estimate: &'a Estimate, all: &Estimates) -> Self {
        let value = |value: &Term| json_terms::value(all.names.graph(), Some(&all.property), value);
        let scored = |(it, score): &(Term, f64)| ValueJson { value: value(it), score: *score };
        let anchor = |it: &'a Anchor| AnchorJson { entity: it.entity(), weight: it.weight() };
        let community = |it: &'a Community| CommunityJson {
            anchor: it.anchor(),
            link: json_terms::property(it.link()),
            incoming: it.is_incoming(),
            size: it.size(),
            coherence: it.coherence(),
            membership: it.membership(),
            weight: it.weight(),
        };
        let is_given = estimate.reason().is_none();
        let interval = estimate.interval().filter(|_| is_given);
        Self {
            name: estimate.name(),
            values: estimate.values().iter().filter(|_| is_given).map(scored).collect(),
            interval: interval.map(|(low, high)| [value(low), value(high)]),
            reason: estimate.reason(),
            stated_as: estimate.stated_as().filter(|_| is_given),
            documents: estimate.documents(),
            anchors: estimate.anchors().iter().map(anchor).collect(),
            communities: estimate.communities().iter().map(community).collect(),
        }
    }
}

impl Estimates {
    /// Writes `estimates: [{name, values: [{value, score}], interval, reason, documents, anchors,
    /// communities}]`. `values` is empty where the estimator declines, and `stated_as` is there if the text
    /// states the value.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        let line =
            |it| serde_json::to_string(&EstimateJson::of(it, self)).expect("every key is text");
        let head = Body { estimates: None };
        write_listing(out, head, self.incomplete(), "estimates", self.iter().map(line))
    }
}

/// The document that [`write_json`](Self::write_json) writes.
impl Serialize for Estimates {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Document::new(Body::of(self), self.incomplete()).serialize(serializer)
    }
}
