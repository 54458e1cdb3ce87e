//! `rdfq audit`

use super::check::read_rules;
use crate::input::Input;
use crate::output::{Output, refuse_to_replace};
use crate::session::{Outcome, Session};
use anyhow::{Context, Result};
use rdfq::extract::Lineage;
use rdfq::lint::{Check, Lint};
use rdfq::shacl::Shapes;
use rdfq::{Audit, Baseline, Changes, Dismissals, Graph, Report};
use std::io::{self, Write};
use std::path::PathBuf;

type Writer = fn(&Report, &mut dyn Write) -> io::Result<()>;

const FILES: [(&str, Writer); 5] = [
    ("report.json", |report, out| report.write_json(out)),
    ("report.html", |report, out| report.write_html(out)),
    ("shapes.ttl", |report, out| report.write_shapes(out)),
    ("rules.dc", |report, out| report.write_rules(out)),
    ("repairs.rdfp", |report, out| report.patch().write_rdf_patch(out)),
];

#[derive(clap::Args)]
#[command(after_help = "Examples:
  rdfq audit people.ttl.gz
  rdfq audit people.ttl.gz --out audit
  rdfq audit people.ttl.gz --shapes shapes.ttl --rules rules.dc --baseline report.json")]
pub struct Arguments {
    /// Check these SHACL shapes. With neither shapes nor rules, both are discovered
    #[arg(long, value_name = "FILE")]
    shapes: Option<PathBuf>,
    /// Check the rules in this file
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Also report terms that this ontology's namespaces do not have
    #[arg(long, value_name = "FILE")]
    ontology: Option<PathBuf>,
    /// Switch these lint checks off; `rdfq lint --help` lists them
    #[arg(long, value_name = "CHECK,…", value_delimiter = ',')]
    without: Vec<Check>,
    /// The JSON report of an earlier audit. Lists what is new and what is fixed, and exits with 1 if anything is new
    #[arg(long, value_name = "REPORT")]
    baseline: Option<PathBuf>,
    /// A file of findings that are no errors: on each line an id, and then the reason
    #[arg(long, value_name = "FILE")]
    dismissed: Option<PathBuf>,
    /// The lineage that `rdfq extract` wrote, so that each finding shows its sentence
    #[arg(long, value_name = "FILE")]
    lineage: Option<PathBuf>,
    /// Write the report, the shapes, the rules and a patch into this folder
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
}

impl Arguments {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let others = [
            &self.shapes,
            &self.rules,
            &self.ontology,
            &self.baseline,
            &self.dismissed,
            &self.lineage,
        ];
        let inputs = || self.input.paths().chain(others.into_iter().flatten());
        self.output.check_against(inputs())?;
        let files: Vec<_> = self
            .out
            .iter()
            .flat_map(|folder| FILES.map(|(name, write)| (folder.join(name), write)))
            .collect();
        files.iter().try_for_each(|(path, _)| refuse_to_replace(path, inputs()))?;

        let graph = self.input.load_without_findings(session)?;
        let report = self.audit(&graph, session)?.run(&graph)?;
        session.warn_if(report.incomplete());
        if let Some(folder) = &self.out {
            std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
        }
        files.iter().try_for_each(|(path, write)| {
            crate::interrupt::save(path, |out| write(&report, out))
        })?;
        let listed = report.changes().map_or(report.list(), Changes::new_findings);
        self.output.write(session, |out| match self.format {
            Format::Text => report.write_text(&mut *out).and_then(|()| self.write_next_steps(out)),
            Format::Json => report.write_json(out),
            Format::Csv => listed.write_csv(out),
            Format::Junit => listed.write_junit(out),
        })?;
        Ok(if self.baseline.is_some() { listed.verdict().into() } else { Outcome::Done })
    }

    fn audit(&self, graph: &Graph, session: &Session) -> Result<Audit> {
        let mut lint = self.without.iter().copied().fold(Lint::new(), Lint::without);
        if let Some(path) = &self.ontology {
            lint = lint.with_ontology(&self.input.reading().load_other(path, session)?);
        }
        let mut audit =
            Audit::new().with_lint(lint).with_seed(session.seed()).with_control(session.control());
        if let Some(path) = &self.rules {
            let rules = read_rules(path, graph)?;
            if rules.is_empty() {
                session.warn(format_args!("{}: there are no rules in it", path.display()));
            }
            audit = audit.with_rules(rules);
        }
        if let Some(path) = &self.shapes {
            let shapes = Shapes::from_graph(&self.input.reading().load_other(path, session)?)
                .with_context(|| path.display().to_string())?;
            shapes.warnings().iter().for_each(|warning| session.warn(warning));
            audit = audit.with_shapes(shapes);
        }
        if let Some(path) = &self.baseline {
            audit = audit.with_baseline(Baseline::parse(
                &path.display().to_string(),
                &rdfq::io::read_text(path)?,
            )?);
        }
        if let Some(path) = &self.dismissed {
            audit = audit.with_dismissals(Dismissals::parse(
                &path.display().to_string(),
                &rdfq::io::read_text(path)?,
            )?);
        }
        if let Some(path) = &self.lineage {
            let text = rdfq::io::read_text(path)?;
            audit = audit.with_lineage(Lineage::parse(&path.display().to_string(), &text)?);
        }
        Ok(audit)
    }

    fn write_next_steps(&self, out: &mut dyn Write) -> io::Result<()> {
        match &self.out {
            Some(folder) => writeln!(
                out,
                "\nNext: open {}, accept fixes, and `rdfq apply` the patch that it saves.",
                folder.join("report.html").display()
            ),
            None => writeln!(
                out,
                "\nNext: add `--out DIR` for a page with every finding, the rules, the shapes and a patch."
            ),
        }
    }
}
