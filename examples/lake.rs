//! Derives the constraints on a company's tables from its conceptual schema, and checks them.
#![allow(clippy::disallowed_macros, reason = "an example prints")]

use rdfq::io::{Loader, read_text};
use rdfq::lake::{Check, Schema};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/company");

fn main() -> Result<(), rdfq::Error> {
    let schema = Schema::parse("company.lake", &read_text(format!("{FOLDER}/company.lake"))?)?;
    for constraint in schema.constraints() {
        println!("{}\n    {constraint}", constraint.text());
    }
    println!();
    let report =
        Check::new().run(&schema, |dataset| Loader::new().load_dataset(FOLDER, dataset))?;
    for violation in report.violations() {
        println!("violation: {violation}");
    }
    Ok(())
}
