//! The `rdfq` command: arguments, progress and printing over the library.
#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "this crate owns the terminal"
)]

mod commands;
mod input;
mod interrupt;
mod output;
mod session;
mod sparsity;

use clap::Parser;
use session::{Session, Settings};
use std::process::ExitCode;

/// Finds the rules that a knowledge graph or a table follows, the facts that break them, and fixes.
#[derive(Parser)]
#[command(
    name = "rdfq",
    version,
    after_help = "Examples:
  rdfq audit people.ttl.gz --out audit
  rdfq rules tax.csv --top 20
  rdfq help audit"
)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    settings: Settings,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    match Session::start(&arguments.settings).and_then(|session| arguments.command.run(&session)) {
        Ok(outcome) => outcome.into(),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
