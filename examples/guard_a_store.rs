//! Puts a monitor before the writes of an Oxigraph store, and refuses a bad transaction.
//!
//! ```sh
//! cargo run --features _oxigraph --example guard_a_store
//! ```
#![allow(clippy::disallowed_macros, reason = "an example prints")]

use oxigraph::io::RdfFormat;
use oxigraph::model::{GraphName, Triple};
use oxigraph::store::Store;
use rdfq::patch::{Patch, Quad};
use rdfq::{Audit, BoxError, Graph, Monitor, Verdict};

const GOOD: &str = r#"A <http://example.org/world/Norway> <http://www.w3.org/2000/01/rdf-schema#comment> "A kingdom" ."#;
const BAD: &str = r#"
    D <http://example.org/world/Spain> <http://example.org/world/continent> "Europe" .
    A <http://example.org/world/Spain> <http://example.org/world/continent> "Africa" ."#;

struct GuardedStore {
    store: Store,
    monitor: Monitor,
}

impl GuardedStore {
    fn commit(&mut self, patch: &Patch) -> Result<(), BoxError> {
        let effect = self.monitor.apply(patch);
        let outcome = match effect.verdict_at(0.0) {
            Verdict::Conforms => self.write(patch),
            _ => {
                let mut reasons = Vec::new();
                effect.write_text(&mut reasons)?;
                Err(String::from_utf8(reasons)?.into())
            }
        };
        outcome.inspect_err(|_| self.monitor.undo())
    }

    fn write(&self, patch: &Patch) -> Result<(), BoxError> {
        let quad = |it: &Quad| {
            Triple::try_from(it.triple()).map(|it| it.in_graph(GraphName::DefaultGraph))
        };
        let mut transaction = self.store.start_transaction()?;
        for removed in patch.removed() {
            transaction.remove(&quad(removed)?);
        }
        for added in patch.added() {
            transaction.insert(&quad(added)?);
        }
        Ok(transaction.commit()?)
    }
}

fn main() -> Result<(), BoxError> {
    let store = Store::new()?;
    store.load_from_slice(RdfFormat::Turtle, include_str!("data/countries.ttl"))?;
    let monitor = Monitor::new(&Graph::from_statements(store.iter())?, &Audit::new())?;
    let mut guarded = GuardedStore { store, monitor };
    for change in [GOOD, BAD] {
        match guarded.commit(&Patch::parse("change", change)?) {
            Ok(()) => println!("Committed. The store has {} triples.", guarded.store.len()?),
            Err(reasons) => print!("Refused. {reasons}"),
        }
    }
    Ok(())
}
