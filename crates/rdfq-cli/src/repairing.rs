//! The options that `audit` and `repair` share.

use crate::corrections;
use crate::input::Reading;
use crate::session::Session;
use crate::shape_options::{ShapeLoader, ShapeOptions};
use anyhow::{Context, Result, anyhow};
use rdfq::dc::Rules;
use rdfq::internal::Names;
use rdfq::repair::Repairer;
use rdfq::shacl::Validator;
use rdfq::{Graph, Term};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Repairing {
    /// Check these SHACL shapes (repeatable). With neither shapes nor rules, both are discovered
    #[arg(long, value_name = "FILE")]
    shapes: Vec<PathBuf>,
    #[command(flatten)]
    shape_options: ShapeOptions,
    /// Check the rules in this file
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Discover rules and shapes beside the given ones
    #[arg(long)]
    discover: bool,
    /// The share of its entities that may break a discovered rule or shape
    #[arg(long, value_name = "E")]
    tolerance: Option<f64>,
    /// Never change this property (repeatable)
    #[arg(long, value_name = "PROPERTY")]
    protect: Vec<String>,
    /// The property that names each entity's source [default: named graphs, if any]
    #[arg(long, value_name = "PROPERTY")]
    source: Option<String>,
    /// Checked values: the right triples, or a table's right rows with their numbers in a column `row`
    #[arg(long, value_name = "FILE")]
    corrected: Option<PathBuf>,
}

impl Repairing {
    /// The files named, which no output may replace.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.shapes
            .iter()
            .chain(&self.rules)
            .chain(&self.corrected)
            .chain(self.shape_options.paths())
    }

    pub fn loader<'a>(
        &'a self,
        reading: &'a Reading,
        session: &'a Session,
    ) -> Result<ShapeLoader<'a>> {
        self.shape_options.loader(reading, session)
    }

    pub fn repairer(&self, graph: &Graph, loader: &ShapeLoader) -> Result<Repairer> {
        let ShapeLoader { reading, session, .. } = *loader;
        if self.shapes.is_empty() && self.shape_options.infers() {
            session.warn("--infer has no effect without --shapes");
        }
        let discovers = self.discover || (self.rules.is_none() && self.shapes.is_empty());
        if self.tolerance.is_some() && !discovers {
            session.warn("--tolerance has no effect on given rules and shapes; add --discover");
        }
        let mut repairer = Repairer::new().with_discovery(discovers).with_seed(session.seed());
        repairer = self.tolerance.into_iter().fold(repairer, Repairer::with_tolerance);
        for name in &self.protect {
            repairer = repairer.with_protected(property(graph, "--protect", name)?);
        }
        if let Some(name) = &self.source {
            repairer = repairer.with_source(property(graph, "--source", name)?);
        }
        if let Some(path) = &self.corrected {
            repairer = corrections::confirm(repairer, graph, &reading.load_other(path, session)?)
                .with_context(|| path.display().to_string())?;
        }
        if let Some(path) = &self.rules {
            let (file, text) = (path.display().to_string(), rdfq::io::read_text(path)?);
            let rules = Rules::parse_deferring_unknown(&file, &text, graph)?;
            rules.warnings().iter().for_each(|it| session.warn(format_args!("{file}: {it}")));
            if rules.is_empty() {
                session.warn(format_args!("{file}: there are no rules in it"));
            }
            repairer = repairer.with_rules(rules);
        }
        if !self.shapes.is_empty() {
            let shapes = loader.shapes(&self.shapes)?;
            shapes.warnings().iter().for_each(|warning| session.warn(warning));
            repairer = repairer.with_validator(self.shape_options.apply(Validator::new(&shapes)));
        }
        Ok(repairer)
    }
}

/// The property that an option names.
pub fn property(graph: &Graph, option: &str, name: &str) -> Result<Term> {
    Names::new(graph).find_property(name).map_err(|cause| anyhow!("{option}: {cause}"))
}
