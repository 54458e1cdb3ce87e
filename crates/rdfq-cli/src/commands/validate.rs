//! `rdfq validate`

use crate::input::Input;
use crate::output::Output;
use crate::session::{Outcome, Session};
use anyhow::{Result, anyhow, bail};
use rdfq::shacl::{Severity, Shapes, Validator};
use rdfq::{Graph, Term, TermKind, Triple};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  rdfq validate people.ttl --shapes shapes.ttl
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
    /// Leave out what is ill-formed in the shapes, with a warning, instead of stopping
    #[arg(long)]
    skip_invalid_shapes: bool,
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
}

impl Arguments {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        self.output.check_against(self.input.paths().chain(&self.shapes).chain(&self.ontology))?;
        let mut validator = Validator::new(&self.shapes(session)?).with_control(session.control());
        if !self.ontology.is_empty() {
            validator = validator.with_ontology(&self.merged(&self.ontology, session)?);
        }
        let graph = self.input.load(session)?;
        let entities: Vec<_> =
            self.entity.iter().map(|iri| Term::iri(iri.trim_matches(['<', '>']))).collect();
        let report = if entities.is_empty() {
            validator.run(&graph)?
        } else {
            validator.run_on(&graph, &entities)?
        };
        report.warnings().iter().for_each(|warning| session.warn(warning));
        session.warn_if(report.incomplete());
        let severity = match self.fail_on {
            Level::Info => Severity::Info,
            Level::Warning => Severity::Warning,
            Level::Violation => Severity::Violation,
        };
        self.output.write(session, |out| match self.format {
            Format::Text => report.write_text(out, self.limit),
            Format::Json => report.write_json(out),
            Format::Turtle => report.write_turtle(out),
            Format::Junit => report.write_junit(out, severity),
        })?;
        Ok(report.verdict_at(severity).into())
    }

    fn shapes(&self, session: &Session) -> Result<Shapes> {
        let graph = self.merged(&self.shapes, session)?;
        let files: Vec<_> = self.shapes.iter().map(|path| path.display().to_string()).collect();
        let shapes = if self.skip_invalid_shapes {
            Shapes::from_graph_skipping_invalid(&graph)
        } else {
            Shapes::from_graph(&graph).map_err(|error| {
                anyhow!("{}: {error}\n--skip-invalid-shapes checks the rest", files.join(", "))
            })?
        };
        shapes.warnings().iter().for_each(|warning| session.warn(warning));
        Ok(shapes)
    }

    fn merged(&self, paths: &[PathBuf], session: &Session) -> Result<Graph> {
        let Some((first, others)) = paths.split_first() else { bail!("no file was given") };
        let first = self.input.reading().load_other(first, session)?;
        let mut merged = rdfq::overlay::Overlay::new(&first);
        for (path, number) in others.iter().zip(2..) {
            // Blank nodes are scoped to their file.
            let scoped = |term: &Term| match term.kind() {
                TermKind::Blank => Term::blank(&format!("file{number}.{}", term.text())),
                _ => term.clone(),
            };
            for triple in self.input.reading().load_other(path, session)?.triples() {
                let property = triple.property().clone();
                merged.insert(&Triple::new(
                    scoped(triple.subject()),
                    property,
                    scoped(triple.object()),
                ));
            }
        }
        Ok(if others.is_empty() { first } else { merged.to_graph() })
    }
}
