//! For the `validate` benchmarks: times the check of ten changed triples against loading the graph.
//! The whole process cannot be timed for this, since the check is lost in the noise of the load.
#![allow(clippy::disallowed_macros, clippy::disallowed_methods, reason = "a benchmark prints")]

use anyhow::{Context, Result};
use rdfq::overlay::Overlay;
use rdfq::shacl::{Discovery, Validator};
use rdfq::{Term, Triple};
use std::time::Instant;

fn main() -> Result<()> {
    let path = std::env::args().nth(1).context("usage: time_change DATA")?;
    let start = Instant::now();
    let graph = rdfq::io::load(path)?;
    let loading = start.elapsed();
    let start = Instant::now();
    let found = Discovery::new().run(&graph)?;
    let validator = Validator::new(found.shapes());
    validator.run(&graph)?;
    let whole = start.elapsed();
    let replaced: Vec<_> = graph.triples().step_by(graph.len().div_ceil(5).max(1)).collect();

    let start = Instant::now();
    let mut change = Overlay::new(&graph);
    for old in &replaced {
        change.remove(old);
        change.insert(&Triple::new(
            old.subject().clone(),
            old.property().clone(),
            Term::blank("new"),
        ));
    }
    let impact = validator.run_on_change(&change)?;
    let checking = start.elapsed();
    println!(
        "load {loading:.2?}; discovery and validation {whole:.2?}; {} changed triples against {} \
         constraints {checking:.2?}, {:.2}% of the load, with {} new results",
        2 * replaced.len(),
        found.constraints().len(),
        100.0 * checking.as_secs_f64() / loading.as_secs_f64(),
        impact.introduced().results().len(),
    );
    Ok(())
}
