//! `rdfq audit`

use crate::auditing::Auditing;
use crate::copy::CleanedCopy;
use crate::input::Input;
use crate::interrupt;
use crate::output::Output;
use crate::results::Results;
use crate::session::{Outcome, Session};
use anyhow::{Result, ensure};
use rdfq::extract::{Feedback, Lineage};
use rdfq::{Audit, Baseline, Changes, Graph, Monitor, Report, Verdict};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "With no DATA, the data and the options are those of rdfq.toml.

Examples:
  rdfq audit people.ttl.gz
  rdfq audit people.ttl.gz --out audit
  rdfq audit people.ttl.gz --shapes shapes.ttl --rules rules.dc --baseline report.json")]
pub struct Arguments {
    #[command(flatten)]
    pub auditing: Auditing,
    /// The JSON report of an earlier audit. Lists what is new and what is fixed, and exits with 1 if anything is new
    #[arg(long, value_name = "REPORT")]
    baseline: Option<PathBuf>,
    /// Write this audit over the baseline, so that its findings are no longer new
    #[arg(long, requires = "baseline")]
    update_baseline: bool,
    /// Exit with 1 if a finding scores this much; with a baseline, a new one
    #[arg(long, value_name = "P", value_parser = share)]
    fail_on: Option<f64>,
    /// Say what each patch or event in this file does to the findings; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["update_baseline", "out", "save", "lineage"])]
    change: Option<PathBuf>,
    /// Save the rules and shapes as one file, for --saved
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// The lineage that `rdfq extract` wrote, so that each finding shows its sentence
    #[arg(long, value_name = "FILE")]
    lineage: Option<PathBuf>,
    /// Write the precision of each extractor in the lineage, for the stage `recalibrate`
    #[arg(long, value_name = "FILE", requires = "lineage")]
    feedback: Option<PathBuf>,
    /// Write the report, the shapes, the rules and the patches into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// What to write
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
    Junit,
    /// SARIF 2.1.0, with fixes
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|it| (0.0..=1.0).contains(it)).ok_or("expected a score from 0 to 1")
}

impl Arguments {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let inputs = self.input.paths().chain(self.auditing.paths());
        let inputs =
            Vec::from_iter(inputs.chain(&self.baseline).chain(&self.lineage).chain(&self.change));
        let results = self
            .out
            .as_ref()
            .map(|it| Results::prepare(it, self.output.path(), &inputs))
            .transpose()?;
        self.output.check_against(inputs.iter().copied())?;
        crate::targets::check(
            self.save
                .as_deref()
                .into_iter()
                .chain(self.feedback.as_deref())
                .chain(self.output.path()),
            inputs.iter().copied(),
        )?;

        let graph = self.input.load_without_findings(session)?;
        if let Some(changes) = &self.change {
            return self.follow(changes, &graph, session);
        }
        let read = |path: &PathBuf| {
            Lineage::parse(&path.display().to_string(), &rdfq::io::read_text(path)?)
        };
        let lineage = self.lineage.as_ref().map(read).transpose()?;
        let report = lineage
            .iter()
            .cloned()
            .fold(self.audit(&graph, session)?, Audit::with_lineage)
            .run(&graph)?;
        if let Some((path, lineage)) = self.feedback.as_ref().zip(lineage) {
            ensure!(
                report.incomplete().is_none(),
                "an audit that was cut short would overrate the extractors"
            );
            interrupt::save(path, |out| Feedback::new(&lineage, report.list()).write(out))?;
        }
        if let Some(path) = &self.save {
            interrupt::save(path, |out| report.write_saved(out))?;
        }
        report.warnings().iter().for_each(|it| session.warn(it));
        session.warn_if(report.incomplete());
        results.iter().try_for_each(|it| it.write(&report, &inputs, session))?;
        if let Some(folder) = self.out.as_ref().filter(|_| self.input.only_database().is_some()) {
            CleanedCopy::new(&folder.join("repairs.sql"), &self.input, &graph)?
                .write(&report.patch(), session)?;
        }
        let is_gate = !self.update_baseline && (self.baseline.is_some() || self.fail_on.is_some());
        let verdict = is_gate.then(|| report.verdict_at(self.fail_on.unwrap_or(0.0)));
        let listed = report.changes().map_or(report.list(), Changes::new_findings);
        self.output.write(session, |out| match self.format {
            Format::Text => report
                .write_text(&mut *out)
                .and_then(|()| self.write_next_steps(&report, verdict, out)),
            Format::Json => report.write_json(out),
            Format::Csv => listed.write_csv(out),
            Format::Junit => listed.write_junit(out),
            Format::Sarif => report.write_sarif(out),
            Format::Github => listed.write_github(out),
        })?;
        if let Some(path) = self.baseline.as_ref().filter(|_| self.update_baseline) {
            ensure!(
                report.incomplete().is_none(),
                "an audit that was cut short cannot be a baseline"
            );
            interrupt::save(path, |out| report.write_json(out))?;
        }
        Ok(verdict.map_or(Outcome::Done, Outcome::from))
    }

    fn follow(&self, changes: &Path, graph: &Graph, session: &Session) -> Result<Outcome> {
        ensure!(matches!(self.format, Format::Text | Format::Json), "--change writes text or json");
        let mut monitor = Monitor::new(graph, &self.auditing.audit(graph, &self.input, session)?)?;
        self.output.write_while_reading(session, |out| {
            crate::changes::follow(
                changes,
                &mut monitor,
                self.fail_on.unwrap_or(0.0),
                session,
                |effect| {
                    match self.format {
                        Format::Json => effect.write_json(&mut *out)?,
                        _ => effect.write_text(&mut *out)?,
                    }
                    out.flush()
                },
            )
        })
    }

    fn audit(&self, graph: &Graph, session: &Session) -> Result<Audit> {
        let mut audit = self.auditing.audit(graph, &self.input, session)?;
        if let Some(path) = &self.baseline {
            audit = audit.with_baseline(Baseline::parse(
                &path.display().to_string(),
                &rdfq::io::read_text(path)?,
            )?);
        }

        Ok(audit)
    }

    fn write_next_steps(
        &self,
        report: &Report,
        verdict: Option<Verdict>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let new = if self.baseline.is_some() { "new " } else { "" };
        let has_safe_fixes = self.input.only_database().is_none()
            && report.findings().any(|it| it.safety() == Some(rdfq::Safety::Safe));
        let fix = if has_safe_fixes { " `rdfq fix` makes the safe fixes." } else { "" };
        match (verdict.zip(self.fail_on), &self.out) {
            (Some((Verdict::Conforms, score)), _) => {
                writeln!(out, "\nPassed: no {new}finding scores {score} or more.")
            }
            (Some((Verdict::Violates, score)), _) => {
                let accept = if new.is_empty() {
                    ""
                } else {
                    " If the data is right, --update-baseline accepts it."
                };
                writeln!(out, "\nFailed: a {new}finding scores {score} or more.{fix}{accept}")
            }
            (_, Some(folder)) => {
                let page = folder.join("report.html");
                writeln!(
                    out,
                    "\nNext: open {}, decide the findings, and save the patch.{fix}",
                    page.display()
                )
            }
            (_, None) => writeln!(
                out,
                "\nNext: add `--out DIR` for a page with every finding, the rules, the shapes and a patch.{fix}"
            ),
        }
    }
}
