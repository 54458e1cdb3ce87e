//! The `rdfq` command: arguments, progress and printing over the library.
//!
//! This is a library only so that the Python package can install the command. It may change in any
//! release.
#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "this crate owns the terminal"
)]

mod auditing;
mod changes;
mod commands;
mod copy;
mod corrections;
mod failure;
mod hints;
mod import_options;
mod input;
mod interrupt;
mod memory;
mod output;
mod project;
mod repairing;
mod results;
mod session;
mod shape_options;
mod sparsity;
mod targets;

use clap::Parser;
use session::{Session, Settings};
use std::ffi::OsString;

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

/// Runs the command line, whose first word is the program's name, and gives the exit status. Call
/// it once, as a `main` would: it takes over the signals, and may end the process.
#[doc(hidden)]
pub fn run(words: Vec<OsString>) -> u8 {
    let run = |arguments: Arguments| arguments.command.run(&Session::start(&arguments.settings)?);
    match project::arguments(words).and_then(run) {
        Ok(outcome) => outcome.into(),
        Err(error) => {
            failure::print(&error);
            2
        }
    }
}
