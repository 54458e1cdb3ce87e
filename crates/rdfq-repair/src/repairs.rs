//! The result of a repair, and its written forms.

use crate::recheck::Remaining;
use rdfq_core::internal::{Names, count, percent, thousands, write_document};
use rdfq_core::patch::Patch;
use rdfq_core::{Finding, Graph, Incomplete, Term};
use serde_json::{Value as Json, json};
use std::fmt;
use std::io::{self, Write};

/// One value replaced, added or removed.
#[derive(Clone, Debug, PartialEq)]
pub struct Repair {
    pub(crate) entity: Term,
    pub(crate) property: Term,
    pub(crate) old: Option<Term>,
    pub(crate) new: Option<Term>,
    pub(crate) confidence: f64,
    pub(crate) alternatives: Vec<(Term, f64)>,
    pub(crate) reasons: Vec<String>,
}

impl Repair {
    /// The entity whose value changes.
    pub fn entity(&self) -> &Term {
        &self.entity
    }

    /// The property whose value changes.
    pub fn property(&self) -> &Term {
        &self.property
    }

    /// The value to remove, or `None` where one was missing.
    pub fn old_value(&self) -> Option<&Term> {
        self.old.as_ref()
    }

    /// The value to add, or `None` where the old one just goes.
    pub fn new_value(&self) -> Option<&Term> {
        self.new.as_ref()
    }

    /// The probability that this change is right.
    pub fn confidence(&self) -> f64 {
        self.confidence
    }

    /// The next likeliest new values, with their probabilities.
    pub fn alternatives(&self) -> &[(Term, f64)] {
        &self.alternatives
    }

    /// Statements about the data that a person can check.
    pub fn reasons(&self) -> &[String] {
        &self.reasons
    }
}

pub(crate) fn patch_of(repairs: &[Repair], graph: &Graph) -> Patch {
    let mut patch = Patch::new();
    for Repair { entity, property, old, new, confidence, reasons, .. } in repairs {
        let notes =
            [format!("confidence {}", percent(*confidence))].into_iter().chain(reasons.clone());
        patch.replace(graph, [entity, property], [old.as_ref(), new.as_ref()], notes.collect());
    }
    patch
}

/// What a [`Repairer`](crate::Repairer) found, and what it would change.
pub struct Repairs {
    repairs: Vec<Repair>,
    findings: Vec<Finding>,
    patch: Patch,
    violated: Option<Vec<Remaining>>,
    incomplete: Option<Incomplete>,
    names: Names,
}

impl Repairs {
    pub(crate) fn new(
        graph: &Graph,
        names: Names,
        mut repairs: Vec<Repair>,
        findings: Vec<Finding>,
        violated: Option<Vec<Remaining>>,
        incomplete: Option<Incomplete>,
    ) -> Self {
        repairs.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        Self { patch: patch_of(&repairs, graph), repairs, findings, violated, incomplete, names }
    }

    /// The changes of which the model is confident, surest first.
    pub fn repairs(&self) -> &[Repair] {
        &self.repairs
    }

    /// One finding per suspect cell, by the probability that the cell is wrong. Each entity that
    /// would have to change for a rule or a shape to hold has one, with or without a fix.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The repairs as quads to remove and to add.
    pub fn patch(&self) -> &Patch {
        &self.patch
    }

    /// The rules and shapes that the repaired graph still violates: the sentence of each, and its
    /// number of violations.
    pub fn remaining(&self) -> impl Iterator<Item = (&str, u64)> {
        let violated = self.violated.iter().flatten().filter(|it| it.after > 0);
        violated.map(|it| (it.text.as_str(), it.after))
    }

    /// Why some findings and repairs may be missing, if the run was cut short.
    pub fn incomplete(&self) -> Option<&Incomplete> {
        self.incomplete.as_ref()
    }

    /// Writes the repairs for people, and then what is still violated.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_text(&self, mut out: impl Write) -> io::Result<()> {
        let doubts =
            count(self.findings.iter().filter(|it| it.fix().is_none()).count(), "cell", "cells");
        writeln!(
            out,
            "{}, and {doubts} in doubt with no proposal",
            count(self.repairs.len(), "repair", "repairs")
        )?;
        if let Some(reason) = &self.incomplete {
            writeln!(out, "Incomplete: {reason}")?;
        }
        let names = &self.names;
        let value = |value: &Option<Term>| {
            value.as_ref().map_or("no value".to_owned(), |it| names.label(it))
        };
        for repair in &self.repairs {
            let (entity, property) =
                (names.label(&repair.entity), names.property(&repair.property));
            let (confidence, old, new) =
                (percent(repair.confidence), value(&repair.old), value(&repair.new));
            writeln!(out, "\n{confidence:>6}  {entity} · {property} · {old} → {new}")?;
            repair.reasons.iter().try_for_each(|reason| writeln!(out, "        {reason}"))?;
            for (other, chance) in &repair.alternatives {
                writeln!(out, "        or {} ({})", names.label(other), percent(*chance))?;
            }
        }
        if let Some(violated) = self.violated.as_ref().filter(|it| !it.is_empty()) {
            writeln!(out, "\nViolations\n{:>11} {:>11}", "before", "after")?;
            for Remaining { text, before, after } in violated {
                writeln!(out, "{:>11} {:>11}  {text}", thousands(*before), thousands(*after))?;
            }
        }
        Ok(())
    }

    /// Writes `repairs`, the `doubts` that have no proposal, and `violations` before and after.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        let value = |property: Option<&Term>, value: Option<&Term>| {
            value.map(|it| self.names.json_value(property, it))
        };
        let repair = |repair: &Repair| {
            let value = |it| value(Some(&repair.property), it);
            let other =
                |(other, chance)| json!({ "value": value(Some(other)), "confidence": chance });
            let alternatives: Json =
                repair.alternatives.iter().map(|(it, chance)| other((it, chance))).collect();
            let body = json!({
                "old": value(repair.old_value()),
                "new": value(repair.new_value()),
                "confidence": repair.confidence,
                "alternatives": alternatives,
                "reasons": repair.reasons,
            });
            self.placed(body, Some(&repair.entity), Some(&repair.property))
        };
        let doubt = |it: &Finding| {
            let body = json!({ "value": value(it.property(), it.value()), "score": it.score(), "reasons": it.reasons() });
            self.placed(body, it.entity(), it.property())
        };
        let violations =
            |it: &Remaining| json!({ "text": it.text, "before": it.before, "after": it.after });
        let mut body = json!({});
        body["repairs"] = self.repairs.iter().map(repair).collect();
        body["doubts"] = self.findings.iter().filter(|it| it.fix().is_none()).map(doubt).collect();
        body["violations"] =
            self.violated.as_ref().map_or(Json::Null, |all| all.iter().map(violations).collect());
        write_document(out, body, self.incomplete())
    }

    fn placed(&self, mut body: Json, entity: Option<&Term>, property: Option<&Term>) -> Json {
        let (entity, table) = entity.map_or((Json::Null, None), |it| self.names.json_entity(it));
        body["entity"] = entity;
        body["property"] = property.map_or(Json::Null, |it| self.names.json_property(it));
        if let Some(table) = table {
            body["table"] = table.into();
        }
        body
    }
}

impl fmt::Debug for Repairs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Repairs")
            .field("repairs", &self.repairs)
            .field("incomplete", &self.incomplete)
            .finish_non_exhaustive()
    }
}
