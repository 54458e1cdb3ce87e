//! `rdfq apply`

use crate::copy::CleanedCopy;
use crate::failure::tell;
use crate::input::Input;
use crate::session::{Outcome, Session};
use crate::targets;
use anyhow::{Result, anyhow};
use rdfq::Graph;
use rdfq::patch::Patch;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  rdfq apply people.ttl --patch fixes.rdfp -o mended.ttl")]
pub struct Arguments {
    /// The changes, as RDF Patch
    #[arg(long, value_name = "FILE")]
    patch: PathBuf,
    /// Where to write the changed copy: in the data's own syntax and form, or as .nt, .nq or .ttl; for a database, .sql gets the updates
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// List the changes that no longer fit the data, and make the others
    #[arg(long)]
    skip_stale: bool,
    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        targets::check([&*self.output], self.input.paths().chain([&self.patch]))?;
        let patch = PatchFile::read(&self.patch, session)?;
        let graph = self.input.load(session)?;
        let copy = CleanedCopy::new(&self.output, &self.input, &graph)?;
        copy.write(&patch.fitted(&graph, self.skip_stale, session)?, session)?;
        Ok(Outcome::Done)
    }
}

pub struct PatchFile(Patch);

impl PatchFile {
    pub fn read(path: &Path, session: &Session) -> Result<Self> {
        let patch = Patch::parse(&path.display().to_string(), &rdfq::io::read_text(path)?)?;
        if patch.is_empty() {
            session.warn(format!("{}: the patch has no changes", path.display()));
        }
        Ok(Self(patch))
    }

    pub fn fitted(self, graph: &Graph, skips_stale: bool, session: &Session) -> Result<Patch> {
        let mut patch = self.0;
        if skips_stale {
            let stale;
            (patch, stale) = patch.split_stale(graph);
            session.end_progress();
            stale.rows().for_each(|row| tell(format_args!("stale: {row}")));
        }
        let hint = |cause| {
            anyhow!("{cause}; nothing was written, and --skip-stale makes the other changes")
        };
        patch.check(graph).map_err(hint)?;
        Ok(patch)
    }
}
