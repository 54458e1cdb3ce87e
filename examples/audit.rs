//! Audits the file that is named, or else a sample about the countries of the world.
//!
//! `cargo run --release --example audit [FILE]`
#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    reason = "a program has a terminal"
)]

use std::error::Error;
use std::process::ExitCode;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/countries.ttl");

fn audit() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).unwrap_or(SAMPLE.into());
    let graph = rdfq::io::load(&path)?;
    if graph.is_empty() {
        return Err(format!("{}: the graph is empty", path.display()).into());
    }
    let report = rdfq::Audit::new().run(&graph)?;
    Ok(report.write_text(std::io::stdout())?)
}

fn main() -> ExitCode {
    audit()
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::from(2), |()| ExitCode::SUCCESS)
}
