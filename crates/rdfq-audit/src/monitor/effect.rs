//! What one change did.

use rdfq_core::internal::{count, thousands};
use rdfq_core::{Finding, Findings, Incomplete, Verdict};
use serde::{Serialize, Serializer};
use std::fmt;
use std::io::{self, Write};

const VERSION: u32 = 1;

/// What a change did to the findings of a [`Monitor`](crate::Monitor). It serialises as
/// [`write_json`](Self::write_json) writes it.
#[derive(Clone, Debug)]
pub struct Effect {
    pub(super) added: Findings,
    pub(super) removed: Findings,
    pub(super) lapsed: Vec<Standing>,
    pub(super) idle: usize,
}

/// How well a rule, or a constraint of a shape, holds at present. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Standing {
    pub(super) text: String,
    pub(super) support: usize,
    pub(super) exceptions: usize,
    pub(super) holds: bool,
    pub(super) outgrown: bool,
}

impl Standing {
    /// What it says.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// How many entities it tests.
    pub fn support(&self) -> usize {
        self.support
    }

    /// How many of them break it.
    pub fn exception_count(&self) -> usize {
        self.exceptions
    }

    /// Whether its exceptions are fewer than three, or within the audit's tolerance.
    pub fn holds(&self) -> bool {
        self.holds
    }

    /// Whether it is a bound or a list of values that no longer holds.
    pub fn is_outgrown(&self) -> bool {
        self.outgrown
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = match (self.holds, self.outgrown) {
            (true, _) => "holds",
            (_, true) => "has been outgrown",
            _ => "no longer holds",
        };
        let exceptions = count(self.exceptions, "exception", "exceptions");
        let text = self.text.replace(char::is_control, " ");
        write!(f, "“{text}” {state} ({exceptions} in {})", thousands(self.support))
    }
}

impl Effect {
    /// The findings that are new, or have a new cause, likeliest error first.
    pub fn added(&self) -> &Findings {
        &self.added
    }

    /// The findings that are gone, under the ids that they had.
    pub fn removed(&self) -> &Findings {
        &self.removed
    }

    /// The rules and constraints that held before the change, and now do not.
    pub fn lapsed(&self) -> &[Standing] {
        &self.lapsed
    }

    /// How many of its triples changed nothing, being there already or not there to remove.
    pub fn idle(&self) -> usize {
        self.idle
    }

    /// Why some rule or shape was not checked, if one was not.
    pub fn incomplete(&self) -> Option<&Incomplete> {
        self.added.incomplete()
    }

    /// Whether an added finding scores `score` or more.
    pub fn verdict_at(&self, score: f64) -> Verdict {
        self.added.filtered(|it| it.score() >= score).verdict()
    }

    /// Writes it for people.
    pub fn write_text(&self, mut out: impl Write) -> io::Result<()> {
        let added = count(self.added.len(), "finding", "findings");
        writeln!(out, "The change adds {added} and removes {}.", thousands(self.removed.len()))?;
        if self.idle > 0 {
            writeln!(out, "{} of it changed nothing.", count(self.idle, "triple", "triples"))?;
        }
        self.incomplete().iter().try_for_each(|it| writeln!(out, "This is incomplete: {it}."))?;
        self.lapsed.iter().try_for_each(|it| writeln!(out, "  {it}"))?;
        self.removed.iter().try_for_each(|it| writeln!(out, "  fixed: {}", it.headline()))?;
        self.added.write_text(out, usize::MAX, usize::MAX)
    }

    /// Writes one line of JSON.
    pub fn write_json(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "{}", serde_json::to_string(self)?)
    }
}

impl Serialize for Effect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Line<'a> {
            version: u32,
            complete: bool,
            incomplete: Option<String>,
            added: &'a [Finding],
            removed: &'a [Finding],
            lapsed: &'a [Standing],
            idle: usize,
        }
        let line = Line {
            version: VERSION,
            complete: self.incomplete().is_none(),
            incomplete: self.incomplete().map(Incomplete::to_string),
            added: self.added.iter().as_slice(),
            removed: self.removed.iter().as_slice(),
            lapsed: &self.lapsed,
            idle: self.idle,
        };
        line.serialize(serializer)
    }
}
