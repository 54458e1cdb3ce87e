//! Repairs a small graph against one rule, and prints the patch.
#![allow(clippy::disallowed_macros, clippy::disallowed_methods, reason = "an example prints")]

use rdfq::Graph;
use rdfq::dc::Rules;
use rdfq::repair::Repairer;

const SHOPS: &str = r#"
    PREFIX : <http://example.org/>
    :bakery   :zip "35233" ; :city "Birmingham" .
    :florist  :zip "35233" ; :city "Birmingham" .
    :grocer   :zip "35233" ; :city "Birmingham" .
    :tailor   :zip "35233" ; :city "Brimingham" .
    :barber   :zip "36104" ; :city "Montgomery" .
    :butcher  :zip "36104" ; :city "Montgomery" .
    :pharmacy :zip "36104" ; :city "Montgomery" .
    :cobbler  :zip "36104" .
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let graph = Graph::from_turtle(SHOPS)?;
    let rules = Rules::parse("zip.dc", "DENY a.zip = b.zip AND a.city != b.city", &graph)?;
    let result = Repairer::new().with_rules(rules).run(&graph)?;
    result.write_text(std::io::stdout())?;

    println!("\nThe patch, to review and then apply:\n");
    result.patch().write_rdf_patch(std::io::stdout())?;
    Ok(())
}
