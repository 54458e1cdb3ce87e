//! The result of one step.

use crate::event::{Millis, duration};
use rdfq_core::Term;
use std::io::{self, Write};
use std::time::{Duration, SystemTime};

/// The rows of the query for one window.
#[derive(Clone, Debug)]
pub struct Answer {
    pub(crate) time: Millis,
    pub(crate) results: Vec<Solution>,
    pub(crate) refreshes: usize,
    pub(crate) unknown: usize,
    pub(crate) late: usize,
    pub(crate) failure: Option<String>,
}

/// One row of an [`Answer`].
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    pub(crate) bindings: Vec<(String, Term)>,
    pub(crate) score: Option<f64>,
    pub(crate) age: Duration,
}

impl Solution {
    /// The value of a selected variable, by its name without the `?`.
    pub fn get(&self, variable: &str) -> Option<&Term> {
        self.bindings().find(|(name, _)| *name == variable).map(|(_, term)| term)
    }

    /// The selected variables that have a value, in their order.
    pub fn bindings(&self) -> impl Iterator<Item = (&str, &Term)> {
        self.bindings.iter().map(|(name, term)| (name.as_str(), term))
    }

    /// The value of ORDER BY, if it is a number.
    pub fn score(&self) -> Option<f64> {
        self.score
    }

    /// How long before the window's end its remote values were asked for, in event time.
    pub fn age(&self) -> Duration {
        self.age
    }
}

impl Answer {
    /// The end of the window.
    pub fn time(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + duration(self.time)
    }

    /// The rows, best first.
    pub fn results(&self) -> &[Solution] {
        &self.results
    }

    /// How many entries the service was asked for in this step.
    pub fn refreshes(&self) -> usize {
        self.refreshes
    }

    /// How many of the window's entries the replica lacks. Their rows are missing from the answer.
    pub fn unknown(&self) -> usize {
        self.unknown
    }

    /// How many events came since the last answer that were too late for an earlier one.
    pub fn late(&self) -> usize {
        self.late
    }

    /// Why the refreshes did not arrive, or the query could not be answered.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    /// Writes the answer for people.
    pub fn write_text(&self, mut out: impl Write) -> io::Result<()> {
        let spent = if self.failure.is_some() { "asked for with no reply" } else { "refreshed" };
        let notes = [(self.refreshes, spent), (self.unknown, "not yet known"), (self.late, "late")];
        let notes = notes
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!(", {count} {what}"));
        writeln!(out, "{}{}", self.written_time(), notes.collect::<String>())?;
        for row in &self.results {
            let value = |term: &Term| match crate::expression::Cell::from(term.clone()).number {
                Some(_) => term.text().to_owned(),
                None => term.to_string(),
            };
            let bindings: String =
                row.bindings().map(|(name, term)| format!("  ?{name} {}", value(term))).collect();
            let age = if row.age.is_zero() {
                "fresh".into()
            } else {
                format!("{} old", humantime::format_duration(row.age))
            };
            writeln!(out, "{bindings}  ({age})")?;
        }
        Ok(())
    }

    pub(crate) fn written_time(&self) -> String {
        match self.time % 1000 {
            0 => humantime::format_rfc3339_seconds(self.time()).to_string(),
            _ => humantime::format_rfc3339_millis(self.time()).to_string(),
        }
    }
}
