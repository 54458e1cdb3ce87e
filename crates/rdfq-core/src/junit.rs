//! JUnit XML, which CI systems show as a list of passed and failed tests.
#![allow(missing_docs, reason = "internal")]

use crate::Incomplete;
use crate::prose::thousands;
use std::io::{self, Write};

/// CI systems choke on long failure texts.
const MOST_LINES: usize = 100;

pub enum Case {
    Passed,
    Skipped(String),
    /// A summary, the first lines of the details, and how many there are in all.
    Failed(String, Vec<String>, usize),
}

impl Case {
    pub fn failed(summary: String, lines: impl ExactSizeIterator<Item = String>) -> Self {
        let total = lines.len();
        Self::Failed(summary, lines.take(MOST_LINES).collect(), total)
    }
}

/// Writes named cases as one suite. A run that was cut short adds a case that is an error.
pub fn write_suite(
    mut out: impl Write,
    suite: &str,
    cases: &[(String, Case)],
    incomplete: Option<&Incomplete>,
) -> io::Result<()> {
    let errors = usize::from(incomplete.is_some());
    let failures = cases.iter().filter(|(_, case)| matches!(case, Case::Failed(..))).count();
    let tests = cases.len() + errors;
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        out,
        r#"<testsuite name="{suite}" tests="{tests}" failures="{failures}" errors="{errors}">"#
    )?;
    for (name, case) in cases {
        write!(out, r#"  <testcase classname="{suite}" name="{}">"#, xml(name))?;
        match case {
            Case::Passed => {}
            Case::Skipped(why) => write!(out, r#"<skipped message="{}"/>"#, xml(why))?,
            Case::Failed(summary, lines, total) => {
                writeln!(out, r#"<failure message="{}">"#, xml(summary))?;
                lines.iter().try_for_each(|line| writeln!(out, "{}", xml(line)))?;
                if *total > lines.len() {
                    writeln!(out, "… and {} more", thousands(total - lines.len()))?;
                }
                write!(out, "</failure>")?;
            }
        }
        writeln!(out, "</testcase>")?;
    }
    if let Some(reason) = incomplete {
        let error = format!(r#"<error message="{}"/>"#, xml(&reason.to_string()));
        writeln!(out, r#"  <testcase classname="{suite}" name="complete">{error}</testcase>"#)?;
    }
    writeln!(out, "</testsuite>")
}

/// Text as character data or an attribute's value. XML cannot hold control characters at all.
pub fn xml(text: &str) -> String {
    let is_illegal =
        |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace(is_illegal, "\u{fffd}")
}
