//! `rdfq extract`

use crate::output::Output;
use crate::session::{Outcome, Session};
use anyhow::{Context, Result};
use rdfq::pipeline::{PipelineFile, Registry};
use std::path::PathBuf;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  rdfq extract news.toml
  rdfq extract news.toml --check
  rdfq extract news.toml --repeat --log info")]
pub struct Arguments {
    /// The pipeline's TOML file
    pipeline: PathBuf,
    /// Only check that the steps fit together
    #[arg(long, conflicts_with = "repeat")]
    check: bool,
    /// Run now, and then again at each time of the file's `schedule`
    #[arg(long)]
    repeat: bool,
    /// Log to standard error, as JSON Lines, from this level up: warn, info or debug
    #[arg(long, value_name = "LEVEL")]
    log: Option<LevelFilter>,
    /// What to write
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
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
        if let Some(level) = self.log {
            session.end_progress();
            // Only our own events: a library's may hold an address with its key.
            let ours = Targets::new().with_target("rdfq", level);
            let lines = tracing_subscriber::fmt::layer().json().flatten_event(true);
            tracing_subscriber::registry()
                .with(lines.with_writer(std::io::stderr))
                .with(ours)
                .init();
        }
        let file = Registry::new().load(&self.pipeline)?.with_control(session.control());
        self.output.check_against(file.files())?;
        file.warnings().iter().for_each(|warning| session.warn(warning));
        if self.check {
            file.pipeline().check()?;
        } else if self.repeat {
            self.run_on_schedule(
                file.schedule().context("--repeat needs a `schedule` in the file")?,
                &file,
                session,
            )?;
        } else {
            self.run_once(&file, session)?;
        }
        Ok(Outcome::Done)
    }

    fn run_once(&self, file: &PipelineFile, session: &Session) -> Result<()> {
        let summary = file.run()?;
        session.warn_if(summary.incomplete());
        self.output.write(session, |out| match self.format {
            Format::Text => writeln!(out, "{summary}"),
            Format::Json => summary.write_json(out),
        })
    }

    #[cfg(feature = "catalog")]
    fn run_on_schedule(&self, cron: &str, file: &PipelineFile, session: &Session) -> Result<()> {
        let schedule = rdfq::io::pipeline::Schedule::parse(cron)?;
        // A failure at the start is likely a mistake, and a later one a server that is down.
        self.run_once(file, session)?;
        while schedule.wait(&session.control())? {
            self.run_once(file, session).unwrap_or_else(|error| crate::failure::print(&error));
        }
        Ok(())
    }

    #[cfg(not(feature = "catalog"))]
    fn run_on_schedule(&self, _: &str, _: &PipelineFile, _: &Session) -> Result<()> {
        anyhow::bail!("--repeat needs rdfq built with the feature `catalog`")
    }
}
