//! `rdfq lake`

use crate::input::{Input, Reading, warn_of};
use crate::output::Output;
use crate::session::{Outcome, Session};
use anyhow::{Result, bail};
use rdfq::Graph;
use rdfq::lake::{self, Dataset, Schema};
use std::path::{Path, PathBuf};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Draft a schema and a mapping from the keys and foreign keys of some tables
    Init(Init),
    /// Print the constraints that a schema puts on the data sets
    Translate(Translate),
    /// List the rows that break a schema
    Check(Check),
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  rdfq lake init exports/ -o exports/shop.lake")]
pub struct Init {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  rdfq lake translate shop.lake --format sql
  rdfq lake translate shop.lake --format dc --dataset orders -o orders.dc")]
pub struct Translate {
    #[command(flatten)]
    lake: Lake,
    /// What to write
    #[arg(long, value_enum, default_value_t = Language::Text)]
    format: Language,
    /// The table whose rules to write
    #[arg(long, value_name = "NAME", required_if_eq("format", "dc"))]
    dataset: Option<String>,
}

#[derive(clap::Args)]
#[command(after_help = "Example:
  rdfq lake check shop.lake

Exits with 1 if a constraint is broken, and with 3 if the check was cut short before any was.")]
pub struct Check {
    #[command(flatten)]
    lake: Lake,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// The rows to show in text for each constraint
    #[arg(long, value_name = "N", default_value_t = 5)]
    examples: usize,
}

#[derive(clap::Args)]
struct Lake {
    /// The schema file
    schema: PathBuf,
    /// An RDFS or OWL ontology, whose classes and properties the schema maps
    #[arg(long, value_name = "FILE")]
    ontology: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Language {
    /// First-order logic
    Text,
    /// SQLite queries for the violating rows
    Sql,
    /// Rules for one table, to give to `rdfq repair`
    Dc,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// JSON as `audit` writes it
    Findings,
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        match self {
            Self::Init(arguments) => arguments.run(session),
            Self::Translate(arguments) => arguments.run(session),
            Self::Check(arguments) => arguments.run(session),
        }
    }
}

impl Init {
    fn run(self, session: &Session) -> Result<Outcome> {
        self.output.check_against(self.input.paths())?;
        let home = std::path::absolute(self.output.folder().join("."))?;
        let locate = |source: &str| {
            let file = std::path::absolute(source).unwrap_or_else(|_| source.into());
            file.strip_prefix(&home).unwrap_or(&file).display().to_string()
        };
        let text = lake::draft(&self.input.load(session)?, locate, session.control())?;
        self.output.write(session, |out| out.write_all(text.as_bytes()))?;
        Ok(Outcome::Done)
    }
}

impl Translate {
    fn run(self, session: &Session) -> Result<Outcome> {
        let (schema, output) = (self.lake.schema(session)?, &self.lake.output);
        if self.format != Language::Text {
            schema
                .unchecked()
                .iter()
                .for_each(|line| session.warn(format_args!("left out {line}")));
        }
        match (self.format, &self.dataset) {
            (Language::Dc, Some(name)) => {
                let dataset = &schema.datasets()[schema.position_of(name)?];
                let rules = schema.to_rules(name, &self.lake.loader(session)?(dataset)?)?;
                output.write(session, |out| rules.write_dc(out))?;
            }
            (_, Some(_)) => bail!("--dataset needs --format dc"),
            (Language::Sql, _) => {
                output.write(session, |out| out.write_all(schema.to_sql().as_bytes()))?
            }
            _ => output.write(session, |out| schema.write_text(out))?,
        }
        Ok(Outcome::Done)
    }
}

impl Check {
    fn run(self, session: &Session) -> Result<Outcome> {
        let schema = self.lake.schema(session)?;
        if schema.constraints().is_empty() {
            let reasons: String =
                schema.unchecked().iter().map(|line| format!("\n    {line}")).collect();
            bail!("{}: it puts no constraint on any data set{reasons}", self.lake.schema.display());
        }
        let report = lake::Check::new()
            .with_control(session.control())
            .run(&schema, self.lake.loader(session)?)?;
        session.warn_if(report.incomplete());
        self.lake.output.write(session, |out| match self.format {
            Format::Text => report.write_text(out, self.examples),
            Format::Json => report.write_json(out),
            Format::Findings => report.findings().write_json(out),
        })?;
        Ok(report.verdict().into())
    }
}

impl Lake {
    fn folder(&self) -> &Path {
        self.schema.parent().unwrap_or(Path::new(""))
    }

    fn schema(&self, session: &Session) -> Result<Schema> {
        let (file, text) = (self.schema.display().to_string(), rdfq::io::read_text(&self.schema)?);
        let schema = match &self.ontology {
            Some(path) => {
                Schema::parse_with_ontology(&file, &text, &self.reading.load_other(path, session)?)?
            }
            None => Schema::parse(&file, &text)?,
        };
        let files: Vec<_> =
            schema.datasets().iter().map(|it| self.folder().join(it.file())).collect();
        self.output.check_against(files.iter().chain([&self.schema]).chain(&self.ontology))?;
        Ok(schema)
    }

    fn loader(&self, session: &Session) -> Result<impl Fn(&Dataset) -> Result<Graph, rdfq::Error>> {
        let loader = self.reading.loader(session)?;
        Ok(move |dataset: &Dataset| {
            loader.load_dataset(self.folder(), dataset).inspect(|graph| warn_of(graph, session))
        })
    }
}
