//! What an audit says of the extractors (thesis, 7.2).

use crate::Lineage;
use crate::layout::read_lines;
use rdfq_core::internal::{check_share, count, local_name, percent};
use rdfq_core::pipeline::{Output, Row, RowStage, Schema, Type};
use rdfq_core::{BoxError, Error, Findings, Term};
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

const VERSION: u64 = 1;
const KEYS: [&str; 3] = ["source", "stage", "predicate"];

#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    triples: u64,
    /// The sum of the chances that each is wrong.
    errors: f64,
}

impl Tally {
    fn and(self, other: Self) -> Self {
        Self { triples: self.triples + other.triples, errors: self.errors + other.errors }
    }

    fn precision(self) -> f64 {
        1.0 - self.errors / self.triples as f64
    }
}

/// The precision of each source, stage and property, as an audit of their triples measures it. An
/// error that the audit cannot see is not counted, so the true precision may be lower.
///
/// As a stage, it multiplies each triple's `confidence` by that precision, and rejects the triples
/// that fall short. Those of an extractor that it has not measured keep their confidence.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Feedback {
    /// By the source, the stage, and the property as N-Triples writes it.
    tallies: BTreeMap<[String; 3], Tally>,
    min_precision: f64,
    min_confidence: f64,
}

impl Feedback {
    /// Each triple counts once for each extractor that found it, and is as likely wrong as its
    /// worst finding says.
    pub fn new(lineage: &Lineage, findings: &Findings) -> Self {
        let mut doubts = BTreeMap::<_, f64>::new();
        for finding in findings {
            let triples = lineage.triples_of(finding);
            // Of several values where one is allowed, one is right.
            let share = (triples.len().max(2) - 1) as f64 / triples.len() as f64;
            for triple in triples {
                let doubt = doubts.entry(triple).or_default();
                *doubt = doubt.max(finding.score() * share);
            }
        }
        let mut feedback = Self::default();
        for (triple, origins) in lineage.entries() {
            let errors = doubts.get(triple).copied().unwrap_or_default();
            for [source, stage] in BTreeSet::from_iter(
                origins.iter().map(|it| [it.source(), it.stage()].map(Option::unwrap_or_default)),
            ) {
                let tally = feedback
                    .tallies
                    .entry([source, stage, &triple[1]].map(str::to_owned))
                    .or_default();
                *tally = tally.and(Tally { triples: 1, errors });
            }
        }
        feedback
    }

    /// Reads what [`write`](Self::write) wrote. `file` names it in errors.
    pub fn parse(file: &str, text: &str) -> Result<Self, Error> {
        let mut feedback = Self::default();
        read_lines(file, text, VERSION, |json| {
            let [Some(source), Some(stage), Some(predicate)] =
                KEYS.map(|key| json[key].as_str().map(str::to_owned))
            else {
                return Err("it lacks a `source`, a `stage` or a `predicate`");
            };
            let triples = json["triples"]
                .as_u64()
                .filter(|&it| it > 0)
                .ok_or("it has no count of `triples`")?;
            let precision = json["precision"]
                .as_f64()
                .filter(|it| (0.0..=1.0).contains(it))
                .ok_or("it has no `precision` from 0 to 1")?;
            feedback.tallies.insert(
                [source, stage, predicate],
                Tally { triples, errors: (1.0 - precision) * triples as f64 },
            );
            Ok(())
        })?;
        Ok(feedback)
    }

    /// Writes JSON Lines of `source`, `stage`, `predicate`, `triples` and `precision`.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        self.tallies.iter().try_for_each(|([source, stage, predicate], tally)| {
            let precision = (tally.precision() * 1e4).round() / 1e4;
            let line = json!({"version": VERSION, "source": source, "stage": stage, "predicate": predicate, "triples": tally.triples, "precision": precision});
            writeln!(out, "{line}")
        })
    }

    /// The precision of the triples from this source, stage and property, if there were any. `None`
    /// stands for all.
    pub fn precision(
        &self,
        source: Option<&str>,
        stage: Option<&str>,
        property: Option<&Term>,
    ) -> Option<f64> {
        let property = property.map(Term::to_string);
        let wanted = [source, stage, property.as_deref()];
        let chosen = self.tallies.iter().filter(|(key, _)| {
            key.iter().zip(wanted).all(|(own, wanted)| wanted.is_none_or(|it| it == own))
        });
        chosen.map(|it| *it.1).reduce(Tally::and).map(Tally::precision)
    }

    /// Rejects all triples of an extractor whose precision is lower. The default is 0.
    pub fn with_min_precision(self, min_precision: f64) -> Self {
        Self { min_precision, ..self }
    }

    /// Rejects a triple whose new confidence is lower. The default is 0.
    pub fn with_min_confidence(self, min_confidence: f64) -> Self {
        Self { min_confidence, ..self }
    }

    /// Each stage and then each of its properties, where they have half an error or more.
    pub(crate) fn lines(&self) -> Vec<String> {
        let mut tallies = BTreeMap::<_, Tally>::new();
        for ([source, stage, predicate], &tally) in &self.tallies {
            for predicate in [None, Some(predicate)] {
                let sum = tallies.entry((predicate, source, stage)).or_default();
                *sum = sum.and(tally);
            }
        }
        let mut tallies = Vec::from_iter(tallies.into_iter().filter(|it| it.1.errors >= 0.5));
        tallies.sort_by(|one, other| other.1.errors.total_cmp(&one.1.errors));
        let line = |((predicate, source, stage), tally): (
            (Option<&String>, &String, &String),
            Tally,
        )| {
            let property = predicate.map_or("in all".into(), |it| {
                format!("for {}", local_name(it.trim_matches(['<', '>'])))
            });
            let (errors, triples) = (
                count(tally.errors.round() as u64, "error", "errors"),
                count(tally.triples, "triple", "triples"),
            );
            let line = format!(
                "`{stage}` on `{source}`, {property}: about {errors} in {triples}, a precision of {}",
                percent(tally.precision())
            );
            line.replace(char::is_control, " ")
        };
        tallies.into_iter().map(line).collect()
    }
}

impl RowStage for Feedback {
    fn requires(&self) -> Schema {
        Schema::triples().with("stage", Type::Text)
    }

    fn accepts(&self, _: &Schema) -> Result<(), BoxError> {
        check_share("min precision", self.min_precision)?;
        Ok(check_share("min confidence", self.min_confidence)?)
    }

    fn adds(&self) -> Schema {
        Schema::new().with("confidence", Type::Float)
    }

    fn process(&self, row: Row<'_>, out: &mut Output<'_>) -> Result<(), BoxError> {
        let [source, stage] =
            ["source", "stage"].map(|it| row.get(it).as_text().unwrap_or_default().to_owned());
        let precision = self
            .tallies
            .get(&[source, stage, row.term("predicate")?.to_string()])
            .map_or(1.0, |it| it.precision());
        let confidence = row.get("confidence").as_float().unwrap_or(1.0) * precision;
        if precision < self.min_precision {
            return Err(format!(
                "{}: its extractor has a precision of {}",
                row.triple()?,
                percent(precision)
            )
            .into());
        } else if confidence < self.min_confidence {
            return Err(
                format!("{}: its confidence is {}", row.triple()?, percent(confidence)).into()
            );
        }
        Ok(out.extend(row, [confidence.into()])?)
    }
}
