//! Finds the shapes that a graph follows, and the facts that break them.
#![allow(clippy::disallowed_macros, clippy::disallowed_methods, reason = "an example prints")]

use rdfq::shacl::{Discovery, Validator};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let graph = rdfq::io::load("examples/data/countries.ttl")?;
    let found = Discovery::new().with_top(8).run(&graph)?;
    found.write_turtle(std::io::stdout())?;

    println!("\n# The exceptions:");
    for result in Validator::new(found.shapes()).run(&graph)?.results() {
        println!("#   {result}");
    }
    Ok(())
}
