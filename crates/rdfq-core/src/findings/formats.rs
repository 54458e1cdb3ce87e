//! Findings for people, for scripts, for spreadsheets and for CI.

use super::record::{Head, New, Record};
use super::{Finding, Findings, Group};
use crate::json::write_listing;
use crate::json_terms::Entity;
use crate::junit::{Case, write_suite};
use crate::prose::{count, percent, thousands};
use serde::Serialize;
use std::io::{self, Write};

const CSV_COLUMNS: [&str; 14] = [
    "id", "group", "kind", "table", "entity", "property", "value", "fix", "score", "reasons",
    "source", "severity", "safety", "location",
];

impl Findings {
    /// Writes the first `groups` groups for people, each with its first `examples` findings, and
    /// says how many are left out.
    pub fn write_text(
        &self,
        mut out: impl Write,
        groups: usize,
        examples: usize,
    ) -> io::Result<()> {
        for group in self.groups.iter().take(groups) {
            writeln!(out, "{:>7} × {}", thousands(group.count()), group.text)?;
            for finding in self.in_group(group).take(examples) {
                writeln!(out, "          {} ({})", finding.headline(), percent(finding.score()))?;
                // The group's own sentence is on the line above.
                let reason = finding.reasons().iter().find(|reason| **reason != group.text);
                let written = finding
                    .location()
                    .filter(|it| !it.excerpt().is_empty())
                    .map(|it| it.with_line());
                let mut lines = reason.into_iter().chain(finding.origins()).chain(&written);
                lines.try_for_each(|line| writeln!(out, "            {line}"))?;
            }
        }
        if let Some(rest @ [_, ..]) = self.groups.get(groups..) {
            let findings: usize = rest.iter().map(Group::count).sum();
            writeln!(
                out,
                "          and {} in {}",
                count(findings, "more finding", "more findings"),
                count(rest.len(), "group", "groups")
            )?;
        }
        self.incomplete.iter().try_for_each(|reason| writeln!(out, "Incomplete: {reason}"))
    }

    /// Writes `findings` and `groups` as JSON.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        self.write_json_with(out, ())
    }

    /// As [`write_json`](Self::write_json), with the keys of `more` too.
    #[doc(hidden)]
    pub fn write_json_with(&self, out: impl Write, more: impl Serialize) -> io::Result<()> {
        let json = |it| serde_json::to_string(it).expect("a finding has only text for keys");
        let head = Head { more, groups: &self.groups };
        write_listing(out, head, self.incomplete(), "findings", self.iter().map(json))
    }

    /// Writes a row for each finding. No cell is one that a spreadsheet would run as a formula.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let mut table = csv::Writer::from_writer(out);
        table.write_record(CSV_COLUMNS)?;
        self.iter().try_for_each(|finding| table.write_record(cells(finding).map(inert)))?;
        table.flush()
    }

    /// Writes JUnit XML, with a failed test case for each group.
    pub fn write_junit(&self, out: impl Write) -> io::Result<()> {
        let case = |group: &Group| {
            (
                group.text.clone(),
                Case::failed(
                    count(group.count(), "finding", "findings"),
                    self.in_group(group).map(Finding::to_string),
                ),
            )
        };
        let passed = self.is_empty().then(|| ("No findings".to_owned(), Case::Passed));
        write_suite(
            out,
            "findings",
            &self.groups.iter().map(case).chain(passed).collect::<Vec<_>>(),
            self.incomplete(),
        )
    }
}

fn cells(finding: &Finding) -> [String; CSV_COLUMNS.len()] {
    let record = Record::new(finding);
    let entity = record.entity.map(|entity| match entity {
        Entity::Row(row) => row.to_string(),
        Entity::Node(node) => node.to_string(),
    });
    let fix = record.fix.map(|fix| match fix.new {
        Some(New::Value(Some(new)) | New::Property(new)) => new,
        Some(New::Value(None)) => "(remove)".to_owned(),
        Some(New::Entity(new)) => new.to_string(),
        None => "(elsewhere)".to_owned(),
    });
    [
        record.id.to_owned(),
        finding.group().to_owned(),
        record.kind.to_owned(),
        record.table.unwrap_or_default(),
        entity.unwrap_or_default(),
        record.property.unwrap_or_default(),
        record.value.unwrap_or_default(),
        fix.unwrap_or_default(),
        finding.score().to_string(),
        finding.reasons().join("; "),
        finding.source().unwrap_or_default().to_owned(),
        finding.severity().to_string(),
        finding.safety().map(|it| it.to_string()).unwrap_or_default(),
        finding.location().map(ToString::to_string).unwrap_or_default(),
    ]
}

fn inert(text: String) -> String {
    // It may be written to a terminal.
    let is_command = |c: char| c.is_control() && !matches!(c, '\t' | '\n' | '\r');
    let escaped =
        |c: char| if is_command(c) { format!("\\u{:04X}", u32::from(c)) } else { c.into() };
    let text = if text.contains(is_command) { text.chars().map(escaped).collect() } else { text };
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if is_formula { format!("'{text}") } else { text }
}
