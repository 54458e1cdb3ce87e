//! What a lint found.

use rdfq_check::prose::{count, list};
use rdfq_check::{Error, Findings, Graph, Planner, Severity};
use rdfq_core::Verdict;
use rdfq_core::patch::Patch;
use rdfq_core::read::Sources;
use std::io::{self, Write};

/// What a [`Lint`](crate::Lint) found.
#[derive(Clone, Debug)]
pub struct Report {
    pub(crate) graph: Graph,
    pub(crate) findings: Findings,
}

impl Report {
    /// The findings, surest first. The `kind` of each is the name of a [`Check`](crate::Check).
    pub fn findings(&self) -> &Findings {
        &self.findings
    }

    /// Gives each finding its [location](rdfq_check::Finding::location).
    pub fn locate(&mut self, sources: &Sources) -> Result<(), Error> {
        self.findings.locate(&self.graph, sources)
    }

    /// Builds the patch of all fixes. A property, a datatype or an IRI is renamed everywhere.
    pub fn patch(&self) -> Patch {
        Planner::new(&self.graph).with_findings(&self.findings).patch()
    }

    /// Whether there is an error or a warning. Hints do not count.
    pub fn verdict(&self) -> Verdict {
        self.findings.filtered(|finding| finding.severity() > Severity::Hint).verdict()
    }

    /// Writes the totals, then each group with its check and its first `examples` findings.
    pub fn write_text(&self, mut out: impl Write, examples: usize) -> io::Result<()> {
        let totals = [Severity::Error, Severity::Warning, Severity::Hint].map(|level| {
            (level, self.findings.iter().filter(|finding| finding.severity() == level).count())
        });
        let totals = totals.into_iter().filter(|&(_, total)| total > 0);
        let totals = totals.map(|(level, n)| count(n, &level.to_string(), &format!("{level}s")));
        match list(totals, "and") {
            none if none.is_empty() => writeln!(out, "No faults found.")?,
            totals => writeln!(out, "Found {totals}.")?,
        }
        for group in self.findings.groups() {
            let members = || self.findings.in_group(group);
            let Some(first) = members().next() else { continue };
            writeln!(out, "\n{}[{}]: {}", first.severity(), first.kind(), group.text())?;
            for finding in members().take(examples) {
                let place = Some(finding.headline().to_owned()).filter(|place| !place.is_empty());
                let reasons = finding.reasons().iter().filter(|reason| *reason != group.text());
                let written = finding
                    .location()
                    .filter(|it| !it.excerpt().is_empty())
                    .map(|it| it.with_line());
                for (line, text) in place.iter().chain(reasons).chain(&written).enumerate() {
                    writeln!(out, "{}{text}", if line == 0 { "  " } else { "    " })?;
                }
            }
            if group.count() > examples {
                writeln!(out, "  and {}", count(group.count() - examples, "more", "more"))?;
            }
        }
        self.findings.incomplete().iter().try_for_each(|why| writeln!(out, "Incomplete: {why}"))
    }
}
