//! Findings for people, for scripts, for spreadsheets and for CI.

use super::identity::digest;
use super::{Findings, Group};
use crate::json::write_listing;
use crate::junit::{Case, write_suite};
use crate::prose::{count, percent, thousands};
use crate::{Finding, Fix};

use serde_json::{Value as Json, json};
use std::io::{self, Write};

const CSV_COLUMNS: [&str; 11] = [
    "id", "group", "kind", "table", "entity", "property", "value", "fix", "score", "reasons",
    "source",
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
                writeln!(out, "          {} ({})", finding.place(), percent(finding.score()))?;
                // The group's own sentence is on the line above.
                let reason = finding.reasons().iter().find(|reason| **reason != group.text);
                let mut lines = reason.into_iter().chain(finding.origins());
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
        self.write_json_with(out, json!({}))
    }

    /// As [`write_json`](Self::write_json), with the keys of `more` too.
    #[doc(hidden)]
    pub fn write_json_with(&self, out: impl Write, mut more: Json) -> io::Result<()> {
        let group =
            |group: &Group| json!({ "id": group.id, "text": group.text, "count": group.count() });
        more["groups"] = self.groups.iter().map(group).collect();

        let findings = self.iter().map(|finding| self.finding_json(finding).to_string());
        write_listing(out, more, self.incomplete(), "findings", findings)
    }

    /// Writes a row for each finding. No cell is one that a spreadsheet would run as a formula.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let mut table = csv::Writer::from_writer(out);
        table.write_record(CSV_COLUMNS)?;
        for finding in self {
            let mut object = self.finding_json(finding);
            object["group"] = json!(finding.group());
            object["reasons"] = json!(finding.reasons().join("; "));
            object["fix"] = match object["fix"].take() {
                Json::Object(fix) => fix
                    .into_values()
                    .next()
                    .filter(|new| !new.is_null())
                    .unwrap_or(json!("(remove)")),
                none => none,
            };
            table.write_record(CSV_COLUMNS.map(|column| match &object[column] {
                Json::Null => String::new(),
                Json::String(text)
                    if text.trim_start().starts_with(['=', '+', '-', '@'])
                        || text.starts_with(['\t', '\r']) =>
                {
                    format!("'{text}")
                }
                Json::String(text) => text.clone(),
                other => other.to_string(),
            }))?;
        }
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

    fn finding_json(&self, finding: &Finding) -> Json {
        let names = &self.names;
        let (entity, table) =
            finding.entity().map_or((Json::Null, None), |entity| names.json_entity(entity));
        let mut object = json!({
            "id": finding.id(),
            "group": digest([finding.group()]),
            "kind": finding.kind(),
            "entity": entity,
            "property": finding.property().map(|property| names.json_property(property)),
            "value": finding.value().map(|value| names.json_value(finding.property(), value)),
            "score": finding.score(),
            "reasons": finding.reasons(),
            "source": finding.source(),
            "fix": finding.fix().map(|fix| match fix {
                Fix::SetValue(value) => json!({ "value": names.json_value(finding.property(), value) }),
                Fix::RemoveValue => json!({ "value": null }),
                Fix::SetProperty(property) => json!({ "property": names.json_property(property) }),
            }),
        });
        if !finding.origins().is_empty() {
            object["origins"] = json!(finding.origins());
        }
        if let Some(table) = table {
            object["table"] = json!(table);
        }
        object
    }
}
