//! `rdfq repair`

use crate::copy::CleanedCopy;
use crate::input::Input;
use crate::output::Output;
use crate::repairing::{Repairing, property};
use crate::session::{Outcome, Session};
use crate::targets;
use anyhow::Result;
use rdfq::repair::Repairer;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  rdfq repair people.ttl
  rdfq repair sales.csv --rules sales.dc --cleaned clean.csv
  rdfq repair people.ttl --format patch -o fixes.rdfp")]
pub struct Arguments {
    #[command(flatten)]
    repairing: Repairing,
    /// Propose a value of this property wherever one is missing (repeatable)
    #[arg(long, value_name = "PROPERTY")]
    fill: Vec<String>,
    /// How sure a change must be to be proposed [default: 0.75]
    #[arg(long, value_name = "P")]
    min_confidence: Option<f64>,
    /// Also write a copy of the data with the repairs made
    #[arg(long, value_name = "FILE")]
    cleaned: Option<PathBuf>,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Text)]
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
    /// RDF Patch, for review and for `rdfq apply`
    Patch,
    /// SPARQL Update
    Sparql,
}

impl Arguments {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let outputs = self.output.path().into_iter().chain(self.cleaned.as_deref());
        targets::check(outputs, self.input.paths().chain(self.repairing.paths()))?;
        let graph = self.input.load(session)?;
        let copy = self
            .cleaned
            .as_ref()
            .map(|path| CleanedCopy::new(path, &self.input, &graph))
            .transpose()?;
        let loader = self.repairing.loader(self.input.reading(), session)?;
        let mut repairer = self.repairing.repairer(&graph, &loader)?;
        for name in &self.fill {
            repairer = repairer.with_filled(property(&graph, "--fill", name)?);
        }
        repairer = self.min_confidence.into_iter().fold(repairer, Repairer::with_min_confidence);
        let result = repairer.with_control(session.control()).run(&graph)?;
        session.warn_if(result.incomplete());
        match self.format {
            Format::Text => self.output.write(session, |out| result.write_text(out))?,
            Format::Json => self.output.write(session, |out| result.write_json(out))?,
            Format::Patch => {
                self.output.write(session, |out| result.patch().write_rdf_patch(out))?
            }
            Format::Sparql => {
                let update = result.patch().to_sparql_update(&graph)?;
                self.output.write(session, |out| out.write_all(update.as_bytes()))?;
            }
        }
        copy.map_or(Ok(()), |copy| copy.write(result.patch(), session))?;
        Ok(Outcome::Done)
    }
}
