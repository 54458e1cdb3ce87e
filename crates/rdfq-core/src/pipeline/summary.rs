//! What a run did.

use super::{Schema, Table, Type};
use crate::Incomplete;
use crate::prose::{count, thousands};
use std::fmt::{self, Display};

/// Of each step's rejects. A sink on `rejects` gets them all.
const KEPT_REJECTS: usize = 20;

/// A document or a row that a step could not use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reject {
    step: String,
    document: String,
    reason: String,
}

impl Reject {
    pub(super) fn new(step: &str, document: &str, reason: impl Display) -> Self {
        Self { step: step.into(), document: document.into(), reason: reason.to_string() }
    }

    pub(super) fn schema() -> Schema {
        let names = ["step", "document", "reason"];
        names.into_iter().fold(Schema::new(), |schema, name| schema.with(name, Type::Text))
    }

    pub(super) fn table<'a>(rejects: impl Iterator<Item = &'a Self>) -> Table {
        let mut table = Table::new(Self::schema());
        for Self { step, document, reason } in rejects {
            let row = [step, document, reason].map(|text| text.as_str().into());
            table.push(row).expect("three texts fit");
        }
        table
    }

    /// The step that turned it away.
    pub fn step(&self) -> &str {
        &self.step
    }

    /// The document that it came from, which is empty if the row named none.
    pub fn document(&self) -> &str {
        &self.document
    }

    /// Why.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

impl Display for Reject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A document's name comes from outside, and must not steer a terminal.
        let text = format!("{}: {}", self.document, self.reason).replace(char::is_control, " ");
        f.write_str(text.trim_start_matches(": "))
    }
}

/// The counts of one step.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StepSummary {
    pub(super) name: String,
    pub(super) rows_in: u64,
    pub(super) rows_out: u64,
    pub(super) skipped: u64,
    failures: u64,
    rejects: Vec<Reject>,
}

impl StepSummary {
    pub(super) fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// The step's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The rows that it took.
    pub fn rows_in(&self) -> u64 {
        self.rows_in
    }

    /// The rows that it made.
    pub fn rows_out(&self) -> u64 {
        self.rows_out
    }

    /// The documents and rows that a source passed over because its catalog has them.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    /// The documents and rows that it rejected.
    pub fn failures(&self) -> u64 {
        self.failures
    }

    /// The first 20 of those. A sink whose input is `rejects` gets them all.
    pub fn rejects(&self) -> &[Reject] {
        &self.rejects
    }

    pub(super) fn note(&mut self, reject: &Reject) {
        let Reject { step, document, reason } = reject;
        tracing::warn!(step, document, reason, "rejected");
        self.failures += 1;
        if self.rejects.len() < KEPT_REJECTS {
            self.rejects.push(reject.clone());
        }
    }
}

/// What a run of a [`Pipeline`](super::Pipeline) did. It prints as a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    pub(super) steps: Vec<StepSummary>,
    pub(super) incomplete: Option<Incomplete>,
}

impl Summary {
    /// Each step's counts, in the order in which the steps were added.
    pub fn steps(&self) -> &[StepSummary] {
        &self.steps
    }

    /// Why the run did only part of its work, if it did.
    pub fn incomplete(&self) -> Option<&Incomplete> {
        self.incomplete.as_ref()
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 5;
        let width = self.steps.iter().map(|step| step.name.chars().count()).fold(4, usize::max);
        write!(f, "{:width$} {:>12} {:>12} {:>9}", "step", "rows in", "rows out", "rejected")?;
        for step in &self.steps {
            let [rows_in, rows_out, failures] =
                [step.rows_in, step.rows_out, step.failures].map(thousands);
            write!(f, "\n{:width$} {rows_in:>12} {rows_out:>12} {failures:>9}", step.name)?;
            if step.skipped > 0 {
                write!(f, "   ({} seen before)", thousands(step.skipped))?;
            }
        }
        for step in self.steps.iter().filter(|step| step.failures > 0) {
            write!(f, "\n\nRejected by {}:", step.name)?;
            step.rejects.iter().take(SHOWN).try_for_each(|reject| write!(f, "\n  {reject}"))?;
            if let more @ 1.. = step.failures.saturating_sub(SHOWN as u64) {
                write!(f, "\n  and {}", count(more, "other", "others"))?;
            }
        }
        Ok(())
    }
}
