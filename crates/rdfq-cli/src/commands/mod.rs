//! One module per command.

mod apply;
mod audit;
mod check;
mod completions;
mod duplicates;
mod estimate;
mod explain;
mod extract;
mod fix;
mod init;
mod lake;
mod lint;
mod profile;
mod repair;
mod rules;
mod shapes;
mod stats;
mod stream;
mod validate;
mod views;

pub use explain::explanation;

use crate::session::{Outcome, Session};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find the rules the data follows, the facts that break them, and fixes
    Audit(audit::Arguments),
    /// Make the fixes in the files themselves, and keep every other byte
    Fix(fix::Arguments),
    /// Write rdfq.toml, after which `rdfq audit` fails on new errors
    Init(init::Arguments),
    /// Say what a check finds, with an example
    Explain(explain::Arguments),
    /// Count what the data holds
    Stats(stats::Arguments),
    /// Find faults of vocabulary, text, links and hierarchies
    Lint(lint::Arguments),
    /// Find the entities and rows that are recorded twice
    Duplicates(duplicates::Arguments),
    /// List the tables that hide in a graph
    Views(views::Arguments),
    /// Discover SHACL shapes
    Shapes(shapes::Arguments),
    /// Check data against SHACL shapes
    Validate(validate::Arguments),
    /// Discover rules within and across entities
    Rules(rules::Arguments),
    /// Check data against a rule file
    Check(check::Arguments),
    /// Propose repairs
    Repair(repair::Arguments),
    /// Apply a reviewed patch
    Apply(apply::Arguments),
    /// Find keys, and functional, inclusion and order dependencies
    Profile(profile::Arguments),
    /// Run a pipeline from documents or databases to triples
    Extract(extract::Arguments),
    /// Estimate a property of names that the graph lacks, from text
    Estimate(estimate::Arguments),
    /// Check a data lake against a conceptual schema
    #[command(subcommand)]
    Lake(lake::Command),
    /// Answer a query again at each step of a stream joined with a SPARQL service
    Stream(stream::Arguments),
    /// Write a script that completes these commands in a shell
    Completions(completions::Arguments),
}

impl Command {
    pub fn auditing(&mut self) -> Option<&mut crate::auditing::Auditing> {
        match self {
            Self::Audit(arguments) => Some(&mut arguments.auditing),
            Self::Fix(arguments) => Some(&mut arguments.auditing),
            _ => None,
        }
    }

    pub fn run(self, session: &Session) -> anyhow::Result<Outcome> {
        match self {
            Self::Audit(arguments) => arguments.run(session),
            Self::Fix(arguments) => arguments.run(session),
            Self::Init(arguments) => arguments.run(session),
            Self::Explain(arguments) => arguments.run(),
            Self::Stats(arguments) => arguments.run(session),
            Self::Lint(arguments) => arguments.run(session),
            Self::Duplicates(arguments) => arguments.run(session),
            Self::Views(arguments) => arguments.run(session),
            Self::Shapes(arguments) => arguments.run(session),
            Self::Validate(arguments) => arguments.run(session),
            Self::Rules(arguments) => arguments.run(session),
            Self::Check(arguments) => arguments.run(session),
            Self::Repair(arguments) => arguments.run(session),
            Self::Apply(arguments) => arguments.run(session),
            Self::Profile(arguments) => arguments.run(session),
            Self::Extract(arguments) => arguments.run(session),
            Self::Estimate(arguments) => arguments.run(session),
            Self::Lake(command) => command.run(session),
            Self::Stream(arguments) => arguments.run(session),
            Self::Completions(arguments) => arguments.run(session),
        }
    }
}
