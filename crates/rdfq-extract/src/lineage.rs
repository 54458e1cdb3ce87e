//! Where each triple came from.

use rdfq_core::pipeline::{Row, Schema, Table, Type};
use rdfq_core::{Error, Finding, Term, Triple};
use serde_json::{Value as Json, json};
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
pub(crate) fn to_json(row: Row<'_>) -> Json {
    let mut json = json!({"version": VERSION});
    for (column, _) in row.schema().columns() {
        if is_place(column)
            || matches!(column, "graph" | "stage" | "confidence")
            || TERMS.contains(&column)
        {
            json[column] = crate::layout::to_json(row.get(column));
        }
    }
    json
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
            lineage.add(&to_json(row)).map_err(|cause| Error::invalid_input("a row", cause))?;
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
}
