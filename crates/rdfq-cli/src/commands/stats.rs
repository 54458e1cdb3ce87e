//! `rdfq stats`

use crate::input::Input;
use crate::output::Output;
use crate::session::{Outcome, Session};
use anyhow::Result;
use rdfq::read::Stats;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  rdfq stats people.ttl.gz places/ prices.csv")]
pub struct Arguments {
    /// The form of the result
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Properties and classes to show as text; JSON has all
    #[arg(long, value_name = "K", default_value_t = 30)]
    top: usize,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Arguments {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        self.output.check_against(self.input.paths())?;
        let stats = Stats::of(&self.input.load(session)?);
        self.output.write(session, |out| match self.format {
            Format::Text => stats.write_text(out, self.top),
            Format::Json => stats.write_json(out),
        })?;
        Ok(Outcome::Done)
    }
}
