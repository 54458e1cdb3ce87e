//! The options that `audit`, `fix` and `init` share.

use crate::import_options::ontology;
use crate::input::Input;
use crate::project::Ignored;
use crate::repairing::Repairing;
use crate::session::Session;
use anyhow::Result;
use rdfq::lint::{self, Lint};
use rdfq::values::{self, Values};
use rdfq::{Audit, Dismissals, Graph};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Auditing {
    #[command(flatten)]
    repairing: Repairing,
    /// Check what an earlier audit wrote with --save, and discover nothing
    #[arg(long, value_name = "FILE", conflicts_with_all = ["rules", "shapes", "discover"])]
    saved: Option<PathBuf>,
    /// Check the data against this ontology's terms and axioms, and follow its subclasses in given shapes
    #[arg(long, value_name = "FILE")]
    ontology: Option<PathBuf>,
    /// Switch these checks of the lint, of values or of duplicates off, each by the kind of its findings
    #[arg(long, value_name = "CHECK,…", value_delimiter = ',')]
    without: Vec<Check>,
    /// A file of findings that are no errors: on each line the id of a finding or a group, and then the reason
    #[arg(long, value_name = "FILE")]
    dismissed: Option<PathBuf>,
    /// Leave out the findings that score less [default: 0.05]
    #[arg(long, value_name = "P")]
    min_score: Option<f64>,
    #[arg(skip)]
    pub ignored: Vec<Ignored>,
}

#[derive(Clone, Copy)]
enum Check {
    Lint(lint::Check),
    Values(values::Check),
    Duplicate,
}

impl std::str::FromStr for Check {
    type Err = rdfq::Error;

    fn from_str(name: &str) -> Result<Self, rdfq::Error> {
        if name == "duplicate" {
            return Ok(Self::Duplicate);
        }
        name.parse().map(Self::Lint).or_else(|_| name.parse().map(Self::Values)).map_err(|_| {
            let names = lint::Check::ALL.iter().map(|it| it.name());
            let names = names.chain(values::Check::ALL.iter().map(|it| it.name()));
            rdfq::check::internal::no_such_check(name, &Vec::from_iter(names))
        })
    }
}

impl Auditing {
    /// The files named, which no output may replace.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.repairing.paths().chain(&self.ontology).chain(&self.dismissed).chain(&self.saved)
    }

    pub fn audit(&self, graph: &Graph, input: &Input, session: &Session) -> Result<Audit> {
        let (mut lint, mut values, mut audit) = (Lint::new(), Values::new(), Audit::new());
        for check in &self.without {
            match *check {
                Check::Lint(check) => lint = lint.without(check),
                Check::Values(check) => values = values.without(check),
                Check::Duplicate => audit = audit.with_matcher(None),
            }
        }
        let loader = self.repairing.loader(input.reading(), session)?;
        let file = self.ontology.as_deref();
        if let Some(ontology) = ontology(&loader.imports, file, graph, loader.reading, session)? {
            lint = lint.with_ontology(&ontology);
        }
        let repairer = self.repairing.repairer(graph, &loader)?;
        audit = audit
            .with_lint(lint)
            .with_values(values)
            .with_repairer(repairer)
            .with_control(session.control());
        audit = self.min_score.into_iter().fold(audit, Audit::with_min_score);
        if let Some(path) = &self.saved {
            audit = audit.with_saved(
                &path.display().to_string(),
                &rdfq::io::read_text(path)?,
                graph,
            )?;
        }
        if let Some(path) = &self.dismissed {
            audit = audit.with_dismissals(Dismissals::parse(
                &path.display().to_string(),
                &rdfq::io::read_text(path)?,
            )?);
        }
        for ignored in &self.ignored {
            audit = ignored.bound_to(graph, session).into_iter().fold(audit, Audit::with_ignored);
        }
        Ok(audit.with_sources(input.sources(session)?))
    }
}
