//! `rdfq duplicates`

use crate::input::Input;
use crate::output::Output;
use crate::session::{Outcome, Session};
use anyhow::Result;
use rdfq::check::{Context, Dossier, Planner};
use rdfq::matching::Matcher;

const SHOWN: usize = 20;

#[derive(clap::Args)]
#[command(after_help = "Example:
  rdfq duplicates customers.csv")]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// A patch that links each entity to the first of its cluster with owl:sameAs
    SameAs,
    /// A patch that merges each entity into the first of its cluster
    Merge,
}

impl Arguments {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        self.output.check_against(self.input.paths())?;
        let graph = self.input.load(session)?;
        let matcher = Matcher::new()
            .with_merging(self.format == Format::Merge)
            .with_control(session.control());
        if let Format::SameAs | Format::Merge = self.format {
            let (context, mut dossier) = (Context::new(&graph), Dossier::new());
            dossier.gather(&matcher, &context)?;
            let findings = dossier.into_findings(&context);
            session.warn_if(findings.incomplete());
            if findings.iter().any(|it| it.edits().is_empty()) {
                session.warn("the patch leaves out the duplicate rows of tables; JSON lists them");
            }
            let patch = Planner::new(&graph).with_findings(&findings).patch();
            self.output.write(session, |out| patch.write_rdf_patch(out))?;
            return Ok(Outcome::Done);
        }
        let duplicates = matcher.run(&graph)?;
        session.warn_if(duplicates.incomplete());
        self.output.write(session, |out| match self.format {
            Format::Json => duplicates.write_json(out),
            _ => duplicates.write_text(out, SHOWN),
        })?;
        Ok(Outcome::Done)
    }
}
