//! Views as JSON.

use crate::{Sparsity, View, Views};
use rdfq_core::Term;
use rdfq_core::internal::{Document, json_terms, write_document};
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};
use std::io::{self, Write};

#[derive(Serialize)]
struct Body<'a> {
    min_support: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    sparsity: Option<SparsityJson>,
    views: Vec<ViewJson<'a>>,
}

#[derive(Serialize)]
struct SparsityJson {
    row: f64,
    column: f64,
    overall: f64,
}

#[derive(Serialize)]
struct ViewJson<'a> {
    properties: Vec<&'a str>,
    support: usize,
}

impl<'a> Body<'a> {
    fn of(views: &Views, names: &'a FxHashMap<&Term, String>) -> Self {
        let sparsity = |it: Sparsity| SparsityJson {
            row: it.row(),
            column: it.column(),
            overall: it.overall(),
        };
        let view = |view: &View| ViewJson {
            properties: view.properties.iter().map(|it| names[it].as_str()).collect(),
            support: view.support,
        };
        Self {
            min_support: views.min_support(),
            sparsity: views.sparsity.map(sparsity),
            views: views.iter().map(view).collect(),
        }
    }
}

fn names_in(views: &Views) -> FxHashMap<&Term, String> {
    views.named(|_, property| json_terms::property(property))
}

impl Views {
    /// Writes `views: [{properties, support}]`, with the options that were used.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        write_document(out, Body::of(self, &names_in(self)), self.incomplete())
    }
}

/// The document that [`write_json`](Self::write_json) writes.
impl Serialize for Views {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Document::new(Body::of(self, &names_in(self)), self.incomplete()).serialize(serializer)
    }
}
