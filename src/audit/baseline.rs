//! An earlier report, against which only what is new counts.

use rdfq_core::internal::{Names, rdf, thousands};
use rdfq_core::{Error, Finding, Findings, Graph, SyntaxError, Term};
use rustc_hash::FxHashSet;
use serde_json::{Map, Value as Json, json};

/// A count drops sharply if it loses a fifth, and at least `LEAST_LOSS`.
const SHARP_DROP: f64 = 0.2;
const LEAST_LOSS: u64 = 10;

/// The JSON report of an earlier audit.
#[derive(Clone, Debug)]
pub struct Baseline {
    findings: Vec<Json>,
    counts: Json,
}

/// How an audit differs from its [`Baseline`].
#[derive(Clone, Debug)]
pub struct Changes {
    new: Findings,
    /// As the baseline wrote them.
    fixed: Vec<Json>,
}

impl Baseline {
    /// Reads what [`Report::write_json`](crate::Report::write_json) wrote. `file` names it in errors.
    pub fn parse(file: &str, json: &str) -> Result<Self, Error> {
        let mut report: Json = serde_json::from_str(json).map_err(|error| {
            SyntaxError::new(
                file,
                error.line() as u64,
                error.column().max(1) as u64,
                format!("not JSON: {error}"),
            )
        })?;
        let refusal = |cause: &str| Err(Error::invalid_input(file, cause));
        if !report["findings"]
            .as_array()
            .is_some_and(|findings| findings.iter().all(|finding| finding["id"].is_string()))
        {
            return refusal("this is not the JSON report of an audit");
        }
        if report["version"] != 1 {
            return refusal("its version is not 1, the only one that this rdfq reads");
        }
        if report["complete"] != true {
            return refusal("this report is incomplete, so what it missed would pass for new");
        }
        let findings = report["findings"].as_array_mut().map(std::mem::take).unwrap_or_default();
        Ok(Self { findings, counts: report["counts"].take() })
    }

    /// A finding for each class or property that has lost many of its members since.
    pub(super) fn drops(&self, graph: &Graph) -> Vec<Finding> {
        let (now, names) = (counts(graph), Names::new(graph));
        let mut drops = Vec::new();
        for (kind, unit) in [("classes", "instances"), ("properties", "values")] {
            for (iri, before) in self.counts[kind].as_object().into_iter().flatten() {
                let (before, after) =
                    (before.as_u64().unwrap_or(0), now[kind][iri].as_u64().unwrap_or(0));
                let loss = before.saturating_sub(after);
                if loss >= LEAST_LOSS && loss as f64 >= SHARP_DROP * before as f64 {
                    let term = Term::iri(iri);
                    let (name, property, value) = match kind {
                        "classes" => (names.label(&term), Term::iri(rdf::TYPE), Some(term)),
                        _ => (names.property(&term), term, None),
                    };
                    let reason = format!(
                        "{name} had {} {unit} in the baseline, and has {}",
                        thousands(before),
                        thousands(after)
                    );
                    drops.push(
                        Finding::new(DROP, "A count has dropped sharply", 1.0)
                            .at(None, Some(property), value)
                            .with_reason(reason),
                    );
                }
            }
        }
        drops
    }

    pub(super) fn compare(&self, findings: &Findings) -> Changes {
        let id = |finding: &'_ Json| finding["id"].as_str().unwrap_or_default().to_owned();
        let known: FxHashSet<_> = self.findings.iter().map(id).collect();
        let present: FxHashSet<_> = findings.iter().map(Finding::id).collect();
        // An audit that was cut short cannot tell that anything is gone.
        let is_fixed = |old: &&Json| {
            findings.incomplete().is_none()
                && old["kind"] != DROP
                && !present.contains(id(old).as_str())
        };
        Changes {
            new: findings
                .filtered(|finding| finding.kind() == DROP || !known.contains(finding.id())),
            fixed: self.findings.iter().filter(is_fixed).cloned().collect(),
        }
    }
}

const DROP: &str = "drop";

impl Changes {
    /// The findings that the baseline lacks, sharp drops included. Its verdict is the comparison's.
    pub fn new_findings(&self) -> &Findings {
        &self.new
    }

    /// The ids of the baseline's findings that are gone.
    pub fn fixed_ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.fixed.iter().map(|finding| finding["id"].as_str().unwrap_or_default())
    }

    /// The first reason of each finding that is gone, after its entity.
    pub(super) fn fixed_lines(&self) -> impl Iterator<Item = String> {
        self.fixed.iter().map(|finding| {
            let entity = finding["entity"]
                .as_str()
                .map_or_else(|| format!("row {}", finding["entity"]), str::to_owned);
            let place = if finding["entity"].is_null() { String::new() } else { entity + ": " };
            (place + finding["reasons"][0].as_str().unwrap_or_default())
                .replace(char::is_control, " ")
        })
    }

    pub(super) fn to_json(&self) -> Json {
        json!({ "new": self.new.iter().map(Finding::id).collect::<Json>(), "fixed": self.fixed })
    }
}

/// The instances of each class and the triples of each property, by IRI.
pub(super) fn counts(graph: &Graph) -> Json {
    let store = graph.store();
    let entry = |id, count: usize| Some((store.term(id).as_iri()?.to_owned(), json!(count)));
    let classes =
        store.property_named(rdf::TYPE).into_iter().flat_map(|index| index.by_object().groups());
    json!({
        "classes": classes.filter_map(|(class, instances)| entry(class, instances.len())).collect::<Map<_, _>>(),
        "properties": store.properties().iter().filter_map(|index| entry(index.id(), index.by_subject().len())).collect::<Map<_, _>>(),
    })
}
