//! Extracts triples from a few pages, audits them, and traces a finding back to its sentence.
#![allow(clippy::disallowed_macros, reason = "an example prints")]

use rdfq::extract::{Article, Constructor, Lineage, OpenTriples, Sentences};
use rdfq::io::pipeline::Files;
use rdfq::pipeline::{Collector, Pipeline};

fn main() -> Result<(), rdfq::Error> {
    let data = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data");
    let triples = Collector::new();
    let summary = Pipeline::new()
        .with_source("pages", Files::new(["gazetteer"]).with_folder(data))
        .with_stage("article", Article::new(), ["pages"])
        .with_stage("sentences", Sentences::new(), ["article"])
        .with_stage("open", OpenTriples::new(), ["sentences"])
        .with_stage("triples", Constructor::new("http://example.org/")?, ["open"])
        .with_sink("graph", triples.clone(), ["triples"])
        .run()?;
    println!("{summary}\n");

    let triples = triples.table();
    let lineage = Lineage::from_table(&triples)?;
    for finding in rdfq::Audit::new().run(&triples.to_graph()?)?.findings() {
        println!("{finding}");
        for origin in lineage.of_finding(finding) {
            println!("  {origin}");
        }
    }
    Ok(())
}
