//! Where each triple came from.

use rdfq_core::pipeline::{Row, Schema, Table, Type};
use rdfq_core::{Error, Finding, Findings, Origins, Term, Triple};
use serde::Serialize;
use serde_json::{Map, Value as Json};
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

const VERSION: u64 = 1;
const TERMS: [&str; 3] = ["subject", "predicate", "object"];

/// The columns that a stage adds when it finds a fact.
pub(crate) fn fact_columns() -> Schema {
    let schema = Schema::triples().with("graph", Type::Term);
    schema.with("stage", Type::Text).with("confidence", Type::Float)
}

/// Whether this column says where a row is from, and so stays with the facts found in it.
pub(crate) fn is_place(column: &str) -> bool {
    matches!(column, "source" | "document" | "sentence" | "start" | "end")
}

/// One place where a triple was found. It prints as the document and the sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Origin {
    source: Option<String>,
    document: Option<String>,
    sentence: Option<String>,
    span: Option<Range<usize>>,
    stage: Option<String>,
    confidence: Option<f64>,
}

impl Origin {
    /// The step that read the document.
    pub fn source(&self) -> Option<&str> {
        self.source.as_deref()
    }

    /// The file, address or row.
    pub fn document(&self) -> Option<&str> {
        self.document.as_deref()
    }

    /// The sentence.
    pub fn sentence(&self) -> Option<&str> {
        self.sentence.as_deref()
    }

    /// The sentence's bytes in the text that was split.
    pub fn span(&self) -> Option<Range<usize>> {
        self.span.clone()
    }

    /// The step that found the triple.
    pub fn stage(&self) -> Option<&str> {
        self.stage.as_deref()
    }

    /// How sure that step was, from 0 to 1.
    pub fn confidence(&self) -> Option<f64> {
        self.confidence
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "from {}", self.document().unwrap_or("an unnamed document").escape_debug())?;
        let sentence = self.sentence().map(crate::tokens::single_spaced);
        sentence.map_or(Ok(()), |sentence| write!(f, ": {}", Term::string(&sentence)))
    }
}

/// A line of a lineage file.
#[derive(Serialize)]
struct Line {
    version: u64,
    /// A user's stage may leave a column out, or give it a type of its own.
    #[serde(flatten)]
    columns: Map<String, Json>,
}

pub(crate) fn line(row: Row<'_>) -> String {
    let line = Line { version: VERSION, columns: kept_columns(row) };
    serde_json::to_string(&line).expect("every key is text")
}

fn kept_columns(row: Row<'_>) -> Map<String, Json> {
    let is_kept = |name: &&str| {
        is_place(name) || matches!(*name, "graph" | "stage" | "confidence") || TERMS.contains(name)
    };
    let kept = row.schema().columns().map(|(name, _)| name).filter(is_kept);
    kept.map(|name| (name.to_owned(), crate::layout::to_json(row.get(name)))).collect()
}

/// Finds the origins of triples, and so of what an audit says about them.
///
/// `examples/extract.rs` traces a finding back to its sentence.
#[derive(Clone, Debug, Default)]
pub struct Lineage(BTreeMap<[String; 3], Vec<Origin>>);

impl Lineage {
    /// The lineage of rows that have [`Schema::triples`].
    pub fn from_table(triples: &Table) -> Result<Self, Error> {
        let mut lineage = Self::default();
        for row in triples.rows() {
            let columns = Json::Object(kept_columns(row));
            lineage.add(&columns).map_err(|cause| Error::invalid_input("a row", cause))?;
        }
        Ok(lineage)
    }

    /// Reads what [`Layout::Lineage`](crate::Layout::Lineage) wrote. `file` names it in errors.
    pub fn parse(file: &str, text: &str) -> Result<Self, Error> {
        let mut lineage = Self::default();
        crate::layout::read_lines(file, text, VERSION, |json| lineage.add(json))?;
        Ok(lineage)
    }

    fn add(&mut self, json: &Json) -> Result<(), &'static str> {
        let text = |key: &str| json[key].as_str().map(str::to_owned);
        let offset = |key: &str| usize::try_from(json[key].as_u64()?).ok();
        let [Some(subject), Some(predicate), Some(object)] = TERMS.map(text) else {
            return Err("it lacks a `subject`, a `predicate` or an `object`");
        };
        self.0.entry([subject, predicate, object]).or_default().push(Origin {
            source: text("source"),
            document: text("document"),
            sentence: text("sentence"),
            span: offset("start").zip(offset("end")).map(|(start, end)| start..end),
            stage: text("stage"),
            confidence: json["confidence"].as_f64(),
        });
        Ok(())
    }

    /// Each place where the triple was found.
    pub fn of(&self, triple: &Triple) -> &[Origin] {
        let key = [triple.subject(), triple.property(), triple.object()].map(Term::to_string);
        self.0.get(&key).map_or(&[], Vec::as_slice)
    }

    /// The origins of a finding's triple. If its entity has just one other value for the property,
    /// that may be the wrong one, and its origins follow. If it names no value, all come.
    pub fn of_finding(&self, finding: &Finding) -> Vec<&Origin> {
        let written = |term: Option<&Term>| term.map(Term::to_string).unwrap_or_default();
        let (first, value) =
            ([finding.entity(), finding.property(), None].map(written), written(finding.value()));
        let cell = self.0.range(first.clone()..).take_while(|(key, _)| key[..2] == first[..2]);
        let (own, others): (Vec<_>, Vec<_>) = cell.partition(|(key, _)| key[2] == value);
        let others = others.iter().filter(|_| value.is_empty() || others.len() == 1);
        own.iter().chain(others).flat_map(|(_, origins)| *origins).collect()
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (&[String; 3], &Vec<Origin>)> {
        self.0.iter()
    }

    /// The triple that a finding blames or, if it names no value, all of its entity and property.
    pub(crate) fn triples_of(&self, finding: &Finding) -> Vec<&[String; 3]> {
        let first = [finding.entity(), finding.property(), finding.value()]
            .map(|it| it.map(Term::to_string).unwrap_or_default());
        let known = if finding.value().is_some() { 3 } else { 2 };
        self.0
            .range(first.clone()..)
            .map(|it| it.0)
            .take_while(|key| key[..known] == first[..known])
            .collect()
    }
}

impl Origins for Lineage {
    fn blame(&self, findings: &Findings) -> Vec<String> {
        crate::Feedback::new(self, findings).lines()
    }

    fn origins_of(&self, finding: &Finding) -> Vec<String> {
        self.of_finding(finding).iter().map(ToString::to_string).collect()
    }
}
