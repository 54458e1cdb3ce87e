//! Reads the quads of an Oxigraph store as a graph, with no file in between.
//!
//! ```sh
//! cargo run -p rdfq-io --features oxigraph-example --example oxigraph_store
//! ```
#![allow(clippy::disallowed_methods, reason = "an example prints")]

use oxigraph::io::RdfFormat;
use oxigraph::store::Store;
use rdfq_core::Graph;
use rdfq_core::read::Stats;

const PEOPLE: &str = r#"
    PREFIX : <http://example.org/>
    :ada a :Person ; :name "Ada Lovelace" ; :born 1815 .
    :friends { :mary a :Person ; :name "Mary Somerville" ; :knows :ada . }
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let store = Store::new()?;
    store.load_from_reader(RdfFormat::TriG, PEOPLE.as_bytes())?;

    let graph = Graph::from_statements(store.iter())?;
    Ok(Stats::of(&graph).write_text(std::io::stdout(), 10)?)
}
