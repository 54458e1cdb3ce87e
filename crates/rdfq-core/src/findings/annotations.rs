//! Findings beside the lines of a pull request: as SARIF, and as GitHub's workflow commands.

use super::{Finding, Findings, Severity};
use crate::read::internal::Replacement;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value as Json, json};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

impl Findings {
    /// Writes [SARIF 2.1.0](https://docs.oasis-open.org/sarif/sarif/v2.1.0/), with each finding's id as
    /// its fingerprint.
    pub fn write_sarif(&self, out: impl Write) -> io::Result<()> {
        self.write_sarif_with(out, &[])
    }

    /// As [`write_sarif`](Self::write_sarif), with the edits that make each finding's fix.
    #[doc(hidden)]
    pub fn write_sarif_with(
        &self,
        mut out: impl Write,
        fixes: &[Vec<Replacement>],
    ) -> io::Result<()> {
        let kinds = BTreeSet::from_iter(self.iter().map(Finding::kind));
        let rule = |kind: &str| json!({"id": kind, "help": {"text": format!("`rdfq explain {kind}` says what it finds.")}});
        let reasons = self.incomplete().map(
            |why| json!({"level": "error", "message": {"text": format!("Incomplete: {why}")}}),
        );
        let results =
            self.iter().enumerate().map(|(at, it)| result(it, fixes.get(at).map_or(&[], |it| it)));
        let run = json!({
            "tool": {"driver": {
                "name": "rdfq",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Vec::from_iter(kinds.into_iter().map(rule)),
            }},
            "invocations": [{
                "executionSuccessful": reasons.is_none(),
                "toolExecutionNotifications": Vec::from_iter(reasons),
            }],
            "columnKind": "unicodeCodePoints",
            "results": Vec::from_iter(results),
        });
        serde_json::to_writer(&mut out, &json!({"version": "2.1.0", "runs": [run]}))?;
        writeln!(out)
    }

    /// Writes a workflow command for each finding, which GitHub Actions shows at its line.
    pub fn write_github(&self, mut out: impl Write) -> io::Result<()> {
        let data = |text: &str| {
            let lines = text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
            lines.replace(char::is_control, " ")
        };
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        for finding in self {
            let level = level(finding).replace("note", "notice");
            let place = finding.location().map_or(String::new(), |it| {
                format!("file={},line={},col={},", property(it.file()), it.line(), it.column())
            });
            let title = property(&format!("{}: {}", finding.kind(), finding.group()));
            writeln!(
                out,
                "::{level} {place}title={title}::{}",
                data(&format!("{finding} [{}]", finding.id()))
            )?;
        }
        self.incomplete().iter().try_for_each(|why| {
            writeln!(out, "::error title=Incomplete::{}", data(&why.to_string()))
        })
    }
}

fn level(finding: &Finding) -> &'static str {
    match finding.severity() {
        _ if finding.score() < super::LIKELY => "note",
        Severity::Hint => "note",
        Severity::Warning => "warning",
        Severity::Error => "error",
    }
}

fn artifact(file: &str) -> Json {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let path = file.replace(std::path::MAIN_SEPARATOR, "/");
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    json!({"uri": format!("{scheme}{}", utf8_percent_encode(path.trim_start_matches("./"), ESCAPED))})
}

/// Brackets would make a link of a message's text.
fn message(text: &str) -> Json {
    json!({"text": text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]")})
}

fn result(finding: &Finding, fix: &[Replacement]) -> Json {
    let location = finding.location().map(|it| {
        let region = json!({"startLine": it.line(), "startColumn": it.column()});
        json!({"physicalLocation": {"artifactLocation": artifact(it.file()), "region": region}})
    });
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for Replacement { file, start, end, text } in fix {
        let region = json!({"startLine": start[0], "startColumn": start[1], "endLine": end[0], "endColumn": end[1]});
        by_file
            .entry(file)
            .or_default()
            .push(json!({"deletedRegion": region, "insertedContent": {"text": text}}));
    }
    let changes = by_file
        .into_iter()
        .map(|(file, all)| json!({"artifactLocation": artifact(file), "replacements": all}));
    let fix = (!fix.is_empty()).then(|| json!({"description": message(finding.headline()), "artifactChanges": Vec::from_iter(changes)}));
    json!({
        "ruleId": finding.kind(),
        "level": level(finding),
        "rank": 100.0 * finding.score(),
        "message": message(&finding.to_string()),
        "locations": Vec::from_iter(location),
        "partialFingerprints": {"rdfqFinding/v1": finding.id()},
        "fixes": Vec::from_iter(fix),
        "properties": {"group": finding.group(), "safety": finding.safety()},
    })
}
