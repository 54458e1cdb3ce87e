//! `rdfq completions`

use crate::output::Output;
use crate::session::{Outcome, Session};
use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  rdfq completions bash -o rdfq.bash")]
pub struct Arguments {
    /// The shell that will read the script
    shell: Shell,
    #[command(flatten)]
    output: Output,
}

impl Arguments {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Arguments::command(), "rdfq", &mut script);
        self.output.write(session, |out| out.write_all(&script))?;
        Ok(Outcome::Done)
    }
}
