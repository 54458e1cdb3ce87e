//! `rdfq validate`

use crate::input::Input;
use crate::output::Output;
use crate::session::{Outcome, Session};
use crate::shape_options::ShapeOptions;
use anyhow::Result;
use rdfq::Term;
use rdfq::shacl::{Severity, Validator};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  rdfq validate people.ttl --shapes shapes.ttl
  rdfq validate plant.ttl --shapes shapes.ttl --imports ontologies --infer rules
  rdfq validate people.ttl --shapes shapes.ttl --format junit -o results.xml")]
pub struct Arguments {
    /// A SHACL shapes graph; repeat it to merge several
    #[arg(long, value_name = "FILE", required = true)]
    shapes: Vec<PathBuf>,
    /// Subclass axioms and other triples to read as if the data had them; may be repeated
    #[arg(long, value_name = "FILE")]
    ontology: Vec<PathBuf>,
    /// Check only the entity with this IRI; may be repeated
    #[arg(long, value_name = "IRI")]
    entity: Vec<String>,
    /// Check only against the shape with this IRI; with --entity, whatever the shape targets
    #[arg(long, value_name = "IRI")]
    shape: Option<String>,
    /// Check each named graph apart [default: their union]
    #[arg(long)]
    per_graph: bool,
    #[command(flatten)]
    options: ShapeOptions,
    /// The least severity that gives exit status 1
    #[arg(long, value_enum, ignore_case = true, value_name = "SEVERITY", default_value_t = Level::Info)]
    fail_on: Level,
    /// In text, the most results to show for each constraint
    #[arg(long, value_name = "N", default_value_t = 10)]
    limit: usize,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Level {
    Info,
    Warning,
    Violation,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// The W3C's report graph
    Turtle,
    Junit,
    /// JSON as `audit` writes it
    Findings,
    /// SARIF 2.1.0
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

impl Arguments {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let others = [&self.shapes, &self.ontology, self.options.paths()];
        self.output.check_against(self.input.paths().chain(others.into_iter().flatten()))?;
        let loader = self.options.loader(self.input.reading(), session)?;
        let mut validator = self.options.apply(Validator::new(&loader.shapes(&self.shapes)?));
        validator = validator.with_control(session.control()).with_per_graph(self.per_graph);
        if !self.ontology.is_empty() {
            validator = validator.with_ontology(&loader.graph(&self.ontology)?);
        }
        let iri = |text: &String| Term::iri(text.trim_matches(['<', '>']));
        if let Some(shape) = &self.shape {
            validator = validator.with_shape(&iri(shape));
        }
        let graph = self.input.load(session)?;
        let entities: Vec<_> = self.entity.iter().map(iri).collect();
        let mut report = if entities.is_empty() {
            validator.run(&graph)?
        } else {
            validator.run_on(&graph, &entities)?
        };
        report.warnings().iter().for_each(|warning| session.warn(warning));
        session.warn_if(
            report.incomplete().filter(|why| !report.warnings().contains(&why.to_string())),
        );
        let severity = match self.fail_on {
            Level::Info => Severity::Info,
            Level::Warning => Severity::Warning,
            Level::Violation => Severity::Violation,
        };
        let (sources, mut findings) = (self.input.sources(session)?, None);
        match self.format {
            Format::Text | Format::Json => report.locate(&graph, &sources)?,
            Format::Findings | Format::Sarif | Format::Github => {
                findings.insert(report.findings()).locate(&graph, &sources)?
            }
            Format::Turtle | Format::Junit => {}
        }
        self.output.write(session, |out| match self.format {
            Format::Text => report.write_text(out, self.limit),
            Format::Json => report.write_json(out),
            Format::Turtle => report.write_turtle(out),
            Format::Findings => findings.iter().try_for_each(|it| it.write_json(&mut *out)),
            Format::Sarif => findings.iter().try_for_each(|it| it.write_sarif(&mut *out)),
            Format::Github => findings.iter().try_for_each(|it| it.write_github(&mut *out)),
            Format::Junit => report.write_junit(out, severity),
        })?;
        Ok(report.verdict_at(severity).into())
    }
}
