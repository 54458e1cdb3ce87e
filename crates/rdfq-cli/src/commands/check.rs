//! `rdfq check`

use crate::input::Input;
use crate::output::Output;
use crate::session::{Outcome, Session};
use anyhow::{Result, bail};
use rdfq::Graph;
use rdfq::dc::{Check, Rules};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "Example:
  rdfq check people.ttl --rules rules.dc

Exits with 1 if a rule is broken, and with 3 if the check was cut short before any was.")]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// A rule file, in rdfq's syntax or HoloClean's
    #[arg(long, value_name = "FILE")]
    rules: PathBuf,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Junit,
    /// JSON as `audit` writes it
    Findings,
}

impl Arguments {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        self.output.check_against(self.input.paths().chain([&self.rules]))?;
        let graph = self.input.load(session)?;
        let rules = read_rules(&self.rules, &graph, session)?;
        if rules.is_empty() {
            bail!(
                "{}: there are no rules in it, so nothing would be checked",
                self.rules.display()
            );
        }
        let report = Check::new().with_control(session.control()).run(&graph, &rules)?;
        session.warn_if(report.incomplete());
        for idle in report.rules().iter().filter(|rule| rule.support() == 0) {
            session.warn(format_args!("this rule tests no entity: {}", idle.rule()));
        }
        let mut findings = matches!(self.format, Format::Findings).then(|| report.findings());
        let sources = self.input.sources(session)?;
        findings.iter_mut().try_for_each(|it| it.locate(&graph, &sources))?;
        self.output.write(session, |out| match self.format {
            Format::Text => report.write_text(out),
            Format::Json => report.write_json(out),
            Format::Junit => report.write_junit(out),
            Format::Findings => findings.iter().try_for_each(|it| it.write_json(&mut *out)),
        })?;
        Ok(report.verdict().into())
    }
}

pub fn read_rules(path: &Path, graph: &Graph, session: &Session) -> Result<Rules> {
    let file = path.display().to_string();
    let rules = Rules::parse(&file, &rdfq::io::read_text(path)?, graph)?;
    rules.warnings().iter().for_each(|it| session.warn(format_args!("{file}: {it}")));
    Ok(rules)
}
