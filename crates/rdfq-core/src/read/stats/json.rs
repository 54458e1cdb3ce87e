//! A graph's counts as JSON.

use super::{ClassStats, PropertyStats, Stats};
use crate::json::{Document, write_document};
use crate::{Term, json_terms};
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;
use std::io::{self, Write};

#[derive(Serialize)]
struct Body<'a> {
    triples: usize,
    subjects: usize,
    properties: usize,
    classes: usize,
    signatures: usize,
    by_property: Vec<PropertyJson<'a>>,
    by_class: Vec<ClassJson<'a>>,
}

#[derive(Serialize)]
struct ClassJson<'a> {
    class: &'a Term,
    instances: usize,
    by_property: Vec<PropertyJson<'a>>,
}

#[derive(Serialize)]
struct PropertyJson<'a> {
    property: String,
    triples: usize,
    subjects: usize,
    distinct: usize,
    iris: usize,
    blank_nodes: usize,
    datatypes: BTreeMap<&'a str, usize>,
    languages: BTreeMap<&'a str, usize>,
}

impl<'a> Body<'a> {
    fn of(stats: &'a Stats) -> Self {
        let class = |stats: &'a ClassStats| ClassJson {
            class: &stats.class,
            instances: stats.instances,
            by_property: stats.properties.iter().map(PropertyJson::of).collect(),
        };
        Self {
            triples: stats.triples(),
            subjects: stats.subjects,
            properties: stats.properties.len(),
            classes: stats.classes.len(),
            signatures: stats.signatures,
            by_property: stats.properties.iter().map(PropertyJson::of).collect(),
            by_class: stats.classes.iter().map(class).collect(),
        }
    }
}

impl<'a> PropertyJson<'a> {
    fn of(stats: &'a PropertyStats) -> Self {
        Self {
            property: json_terms::property(&stats.property),
            triples: stats.triples,
            subjects: stats.subjects,
            distinct: stats.distinct,
            iris: stats.iris,
            blank_nodes: stats.blank_nodes,
            datatypes: stats.datatypes().collect(),
            languages: stats.languages().collect(),
        }
    }
}

impl Stats {
    /// Writes every count as a JSON document.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        write_document(out, Body::of(self), None)
    }
}

/// The document that [`write_json`](Self::write_json) writes.
impl Serialize for Stats {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Document::new(Body::of(self), None).serialize(serializer)
    }
}
