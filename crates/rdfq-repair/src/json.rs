//! Repairs as data: the keys of their JSON.

use crate::Repairs;
use crate::recheck::Remaining;
use rdfq_core::Term;
use rdfq_core::internal::Document;
use rdfq_core::internal::json_terms::{self, Entity};
use serde::{Serialize, Serializer};

#[derive(Serialize)]
pub struct Body<'a> {
    repairs: Vec<Repair<'a>>,
    doubts: Vec<Doubt<'a>>,
    violations: Option<&'a [Remaining]>,
}

#[derive(Serialize)]
struct Place {
    entity: Option<Entity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<String>,
    property: Option<String>,
}

#[derive(Serialize)]
struct Repair<'a> {
    #[serde(flatten)]
    place: Place,
    old: Option<String>,
    new: Option<String>,
    confidence: f64,
    alternatives: Vec<Alternative>,
    reasons: &'a [String],
}

#[derive(Serialize)]
struct Alternative {
    value: String,
    confidence: f64,
}

#[derive(Serialize)]
struct Doubt<'a> {
    #[serde(flatten)]
    place: Place,
    value: Option<String>,
    score: f64,
    reasons: &'a [String],
}

impl Place {
    fn new(entity: Option<&Term>, property: Option<&Term>) -> Self {
        Self {
            entity: entity.map(json_terms::entity),
            table: entity.and_then(json_terms::table_of),
            property: property.map(json_terms::property),
        }
    }
}

impl<'a> Body<'a> {
    pub fn new(result: &'a Repairs) -> Self {
        let graph = result.names.graph();
        let repair = |repair: &'a crate::Repair| {
            let value = |it| json_terms::value(graph, Some(repair.property()), it);
            let alternatives = repair.alternatives().iter();
            Repair {
                place: Place::new(Some(repair.entity()), Some(repair.property())),
                old: repair.old_value().map(value),
                new: repair.new_value().map(value),
                confidence: repair.confidence(),
                alternatives: alternatives
                    .map(|it| Alternative { value: value(&it.0), confidence: it.1 })
                    .collect(),
                reasons: repair.reasons(),
            }
        };
        let doubts = result.findings().iter().filter(|it| it.fix().is_none()).map(|it| Doubt {
            place: Place::new(it.entity(), it.property()),
            value: it.value().map(|value| json_terms::value(graph, it.property(), value)),
            score: it.score(),
            reasons: it.reasons(),
        });
        let repairs = result.repairs().iter().map(repair).collect();
        Self { repairs, doubts: doubts.collect(), violations: result.violated.as_deref() }
    }
}

/// As [`write_json`](Repairs::write_json) writes them.
impl Serialize for Repairs {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Document::new(Body::new(self), self.incomplete()).serialize(serializer)
    }
}
