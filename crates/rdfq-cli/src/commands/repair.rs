//! `rdfq repair`

mod corrections;

use super::apply::CleanedCopy;
use super::check::read_rules;
use crate::input::Input;
use crate::output::{Output, refuse_to_replace};
use crate::session::{Outcome, Session};
use anyhow::{Context, Result, anyhow};
use rdfq::Graph;
use rdfq::internal::Names;
use rdfq::repair::Repairer;
use rdfq::shacl::Shapes;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  rdfq repair people.ttl
  rdfq repair sales.csv --rules sales.dc --cleaned clean.csv
  rdfq repair people.ttl --format patch -o fixes.rdfp")]
pub struct Arguments {
    /// A rule file. With neither rules nor shapes, both are discovered
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// A file of SHACL shapes
    #[arg(long, value_name = "FILE")]
    shapes: Option<PathBuf>,
    /// Propose a value of this property wherever one is missing (repeatable)
    #[arg(long, value_name = "PROPERTY")]
    fill: Vec<String>,
    /// Never change this property (repeatable)
    #[arg(long, value_name = "PROPERTY")]
    protect: Vec<String>,
    /// The property that names each entity's source [default: named graphs, if any]
    #[arg(long, value_name = "PROPERTY")]
    source: Option<String>,
    /// Checked values: the right triples, or a table's right rows with their numbers in a column `row`
    #[arg(long, value_name = "FILE")]
    corrected: Option<PathBuf>,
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
        let inputs =
            || self.input.paths().chain(&self.rules).chain(&self.shapes).chain(&self.corrected);
        self.output.check_against(inputs())?;
        self.cleaned.iter().try_for_each(|path| refuse_to_replace(path, inputs()))?;
        let graph = self.input.load(session)?;
        let copy = self
            .cleaned
            .as_ref()
            .map(|path| CleanedCopy::new(path, &self.input, &graph))
            .transpose()?;
        let mut repairer =
            self.repairer(&graph)?.with_seed(session.seed()).with_control(session.control());
        if let Some(path) = &self.corrected {
            let corrected = self.input.reading().load_other(path, session)?;
            repairer = corrections::confirm(repairer, &graph, &corrected)
                .with_context(|| path.display().to_string())?;
        }
        let result = self.with_constraints(repairer, &graph, session)?.run(&graph)?;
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

    fn repairer(&self, graph: &Graph) -> Result<Repairer> {
        let names = Names::new(graph);
        let property =
            |option, name| names.find_property(name).map_err(|cause| anyhow!("{option}: {cause}"));
        let mut repairer = Repairer::new();
        for name in &self.fill {
            repairer = repairer.with_filled(property("--fill", name)?);
        }
        for name in &self.protect {
            repairer = repairer.with_protected(property("--protect", name)?);
        }
        if let Some(name) = &self.source {
            repairer = repairer.with_source(property("--source", name)?);
        }
        if let Some(confidence) = self.min_confidence {
            repairer = repairer.with_min_confidence(confidence);
        }
        Ok(repairer)
    }

    fn with_constraints(
        &self,
        mut repairer: Repairer,
        graph: &Graph,
        session: &Session,
    ) -> Result<Repairer> {
        if let Some(path) = &self.rules {
            repairer = repairer.with_rules(read_rules(path, graph)?);
        }
        if let Some(path) = &self.shapes {
            let shapes = Shapes::from_graph(&self.input.reading().load_other(path, session)?)
                .with_context(|| path.display().to_string())?;
            shapes.warnings().iter().for_each(|warning| session.warn(warning));
            repairer = repairer.with_shapes(shapes);
        }
        if self.rules.is_none() && self.shapes.is_none() {
            let shapes =
                rdfq::shacl::Discovery::new().with_control(session.control()).run(graph)?;
            let discovery = rdfq::dc::Discovery::new().with_seed(session.seed());
            let rules = discovery.with_control(session.control()).run(graph)?;
            repairer = repairer.with_rules(rules).with_discovered_shapes(shapes);
        }
        Ok(repairer)
    }
}
