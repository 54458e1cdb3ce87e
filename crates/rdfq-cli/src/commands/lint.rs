//! `rdfq lint`

use crate::import_options::{ImportOptions, ontology};
use crate::input::Input;
use crate::output::Output;
use crate::session::{Outcome, Session};
use anyhow::Result;
use rdfq::lint::{Check, Lint};
use std::fmt::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, after_long_help = checks_and_examples())]
pub struct Arguments {
    /// Check the data against this ontology's terms and axioms
    #[arg(long, value_name = "FILE")]
    ontology: Option<PathBuf>,

    #[command(flatten)]
    imports: ImportOptions,
    /// Switch these checks off; --help lists them
    #[arg(long, value_name = "CHECK,…", value_delimiter = ',')]
    without: Vec<Check>,
    /// Findings to show of each group, in text
    #[arg(long, value_name = "N", default_value_t = 3)]
    examples: usize,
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
    /// SARIF 2.1.0
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// The fixes, as RDF Patch for `rdfq apply`
    Patch,
    /// The fixes, as SPARQL Update
    Sparql,
}

const EXAMPLES: &str = "Examples:
  rdfq lint people.ttl.gz
  rdfq lint people.ttl.gz --ontology schema.ttl --without placeholder,dangling-link
  rdfq lint people.ttl.gz --format patch -o fixes.rdfp";

fn checks_and_examples() -> String {
    let mut text = String::from("Checks (hints leave the exit status at 0):\n");
    for check in Check::ALL {
        let _ = writeln!(text, "  {check:21} {:8} {}", check.severity(), check.summary());
    }
    format!("{text}\n{EXAMPLES}")
}

impl Arguments {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        self.output
            .check_against(self.input.paths().chain(&self.ontology).chain(self.imports.paths()))?;
        let lint = Lint::new().with_control(session.control());
        let mut lint = self.without.iter().copied().fold(lint, Lint::without);
        let (reading, file) = (self.input.reading(), self.ontology.as_deref());
        let imports = self.imports.load(reading, session)?;
        let graph = match self.format {
            Format::Patch | Format::Sparql => self.input.load(session)?,
            _ => self.input.load_without_findings(session)?,
        };
        if let Some(ontology) = ontology(&imports, file, &graph, reading, session)? {
            lint = lint.with_ontology(&ontology);
        }
        let mut report = lint.run(&graph)?;
        report.locate(&self.input.sources(session)?)?;
        let findings = report.findings();
        session.warn_if(findings.incomplete());
        let update = match self.format {
            Format::Sparql => report.patch().to_sparql_update(&graph)?,
            _ => String::new(),
        };
        self.output.write(session, |out| match self.format {
            Format::Text => report.write_text(out, self.examples),
            Format::Json => findings.write_json(out),
            Format::Csv => findings.write_csv(out),
            Format::Junit => findings.write_junit(out),
            Format::Sarif => findings.write_sarif(out),
            Format::Github => findings.write_github(out),
            Format::Patch => report.patch().write_rdf_patch(out),
            Format::Sparql => out.write_all(update.as_bytes()),
        })?;
        Ok(report.verdict().into())
    }
}
