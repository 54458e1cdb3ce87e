//! The result of a repair, and its written forms.

use crate::recheck::Remaining;
use crate::run::{CORRECTED, Weighed};
use rdfq_check::{Context, Dossier, Evidence, Planner, Site};
use rdfq_core::internal::{Names, count, percent, thousands, write_document};
use rdfq_core::patch::Patch;
use rdfq_core::{Edit, Finding, Graph, Incomplete, Term, Triple};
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

    fn fact(&self, value: &Term) -> Triple {
        Triple::new(self.entity.clone(), self.property.clone(), value.clone())
    }

    pub(crate) fn edit(&self) -> Option<Edit> {
        match (&self.old, &self.new) {
            (Some(old), Some(new)) => Some(Edit::replace(self.fact(old), new.clone())),
            (Some(old), None) => Some(Edit::remove(self.fact(old))),
            (None, new) => Some(Edit::add(self.fact(new.as_ref()?))),
        }
    }

    /// For a repair that needs no inference.
    pub(crate) fn evidence(&self, code: &str, claim: &str) -> Evidence {
        self.edit().into_iter().fold(self.doubt(code, claim), Evidence::with_edit)
    }

    /// The same, with no fix.
    pub(crate) fn doubt(&self, code: &str, claim: &str) -> Evidence {
        let cell = || Site::Cell(self.entity.clone(), self.property.clone());
        let site = self.old.as_ref().map_or_else(cell, |old| Site::Value(self.fact(old)));
        let evidence = Evidence::new(code, claim).at(site).with_estimate(self.confidence);
        self.reasons.iter().fold(evidence, Evidence::with_reason)
    }
}

pub(crate) fn planner(repairs: &[Repair], graph: &Graph) -> Planner {
    let mut planner = Planner::new(graph);
    for repair in repairs {
        let notes =
            [&[format!("confidence {}", percent(repair.confidence))], &repair.reasons[..]].concat();
        repair.edit().iter().for_each(|edit| _ = planner.accept(edit, &notes));
    }
    planner
}

/// What a [`Repairer`](crate::Repairer) found, and what it would change.
pub struct Repairs {
    repairs: Vec<Repair>,
    findings: Vec<Finding>,
    patch: Patch,
    pub(crate) violated: Option<Vec<Remaining>>,
    incomplete: Option<Incomplete>,
    pub(crate) names: Names,
}

impl Repairs {
    pub(crate) fn new(context: &Context, weighed: Weighed) -> Self {
        let Weighed { mut repairs, evidence, remaining: violated, incomplete } = weighed;
        repairs.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        let mut dossier = Dossier::new();
        dossier.extend(evidence.into_iter().filter(|it| it.code() != CORRECTED));
        let (findings, _) = dossier.into_findings(context).into_parts();
        let patch = planner(&repairs, context.graph()).patch();
        Self { patch, repairs, findings, violated, incomplete, names: context.names().clone() }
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
            let (confidence, old) = (percent(repair.confidence), value(&repair.old));
            let new = repair
                .new
                .as_ref()
                .map_or(value(&None), |it| names.replacement(repair.old.as_ref(), it));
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
        write_document(out, crate::json::Body::new(self), self.incomplete())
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
