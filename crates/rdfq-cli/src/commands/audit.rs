//! `rdfq audit`

use crate::input::Input;
use crate::output::Output;
use crate::session::{Outcome, Session};
use anyhow::{Result, bail};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    output: Output,
}

impl Arguments {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        self.output.check_against(self.input.paths())?;
        self.input.load(session)?;
        bail!("`audit` is not built yet")
    }
}
