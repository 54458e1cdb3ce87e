//! `rdfq fix`

use super::apply::PatchFile;
use crate::auditing::Auditing;
use crate::input::Input;
use crate::interrupt::uninterrupted;
use crate::output::write_to;
use crate::session::{Outcome, Session};
use anyhow::{Result, anyhow, ensure};
use rdfq::internal::{LIKELY, count};
use rdfq::patch::Patch;
use rdfq::read::Rewritten;
use rdfq::{Graph, Safety};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "With no DATA, the data and the options are those of rdfq.toml.

Examples:
  rdfq fix vocabulary/ --diff
  rdfq fix vocabulary/
  rdfq fix people.ttl --patch accepted.rdfp")]
pub struct Arguments {
    /// Make all fixes, and not only the safe ones. Read the diff afterwards
    #[arg(long, conflicts_with = "patch")]
    review: bool,
    /// Make the changes of this patch, and do not audit
    #[arg(long, value_name = "FILE")]
    patch: Option<PathBuf>,
    /// List the changes of the patch that no longer fit the data, and make the others
    #[arg(long, requires = "patch")]
    skip_stale: bool,
    /// Print the changes as a unified diff, and change nothing
    #[arg(long)]
    diff: bool,
    #[command(flatten)]
    pub auditing: Auditing,
    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        ensure!(
            self.input.only_database().is_none(),
            "a database is never written to; `rdfq audit --out DIR` gives repairs.sql to review"
        );
        let given = self.patch.as_ref().map(|it| PatchFile::read(it, session)).transpose()?;
        let graph = self.input.load_without_findings(session)?;
        let (patch, outcome) = match given {
            Some(given) => (given.fitted(&graph, self.skip_stale, session)?, Outcome::Done),
            None => self.fixes(&graph, session)?,
        };
        let files = self.input.sources(session)?.rewrite(&graph, &patch);
        let files = files.map_err(|cause| anyhow!("{cause}\nNo file was changed."))?;
        session.end_progress();
        if self.diff {
            write_to(Path::new("-"), |out| files.iter().try_for_each(|it| write_diff(it, out)))?;
        } else {
            uninterrupted(|| rdfq::io::save_rewritten(&files))?;
        }
        let facts = count(patch.removed().count().max(patch.added().count()), "fact", "facts");
        let (verb, changed) = (
            if self.diff { "Would change" } else { "Changed" },
            count(files.len(), "file", "files"),
        );
        session.inform(if files.is_empty() {
            "Nothing to change.".into()
        } else {
            format!("{verb} {facts} in {changed}.")
        });
        Ok(outcome)
    }

    fn fixes(&self, graph: &Graph, session: &Session) -> Result<(Patch, Outcome)> {
        let report = self.auditing.audit(graph, &self.input, session)?.run(graph)?;
        report.warnings().iter().for_each(|it| session.warn(it));
        session.warn_if(report.incomplete());
        let left = report
            .findings()
            .filter(|it| it.score() >= LIKELY && it.safety() == Some(Safety::Review))
            .count();
        if left > 0 && !self.review {
            let left = count(left, "likely error has a fix", "likely errors have fixes");
            session.inform(format_args!("{left} for review: see --review --diff."));
        }
        let outcome = if report.incomplete().is_some() { Outcome::CutShort } else { Outcome::Done };
        Ok((if self.review { report.patch() } else { report.safe_patch() }, outcome))
    }
}

fn write_diff(file: &Rewritten, out: &mut dyn Write) -> io::Result<()> {
    let diff = similar::TextDiff::from_lines(file.old_text(), file.new_text());
    let name = file.name().trim_start_matches("./");
    let [old, new] = ["a", "b"].map(|side| Path::new(side).join(name).display().to_string());
    let text = diff.unified_diff().header(&old, &new).to_string();
    // Elsewhere it must stay exact, for `git apply`.
    let is_command = |c: char| c.is_control() && !c.is_ascii_whitespace();
    let shown =
        if io::stdout().is_terminal() { text.replace(is_command, "\u{fffd}") } else { text };
    out.write_all(shown.as_bytes())
}
