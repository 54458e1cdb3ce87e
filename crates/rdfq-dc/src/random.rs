//! Small random graphs with missing, many-valued and mixed cells, for property tests.

use rdfq_core::internal::xsd;
use rdfq_core::path::Path;
use rdfq_core::{Graph, Term, Triple};
use rdfq_views::internal::relation::{Relation, Scale};
use std::sync::Arc;

/// Its properties are `urn:p0` and so on, and its first entity has them all.
pub(crate) fn random_graph(
    random: &mut fastrand::Rng,
    entity_count: usize,
    property_count: usize,
) -> Graph {
    let mut triples = Vec::new();
    for property in 0..property_count {
        let (kind, spread) =
            (random.u8(..6), random.u32(2..4) * random.u32(1..=1 + entity_count as u32 / 12));
        let [missing, many, odd] = [0; 3].map(|_| [0.0, 0.0, 0.2][random.usize(..3)]);
        for entity in 0..entity_count {
            let count = if entity > 0 && random.f64() < missing {
                0
            } else {
                1 + 2 * usize::from(random.f64() < many)
            };
            for _ in 0..count {
                let kind = if random.f64() < odd { random.u8(..8) } else { kind };
                let value = random_value(kind, random.u32(..spread));
                triples.push(Triple::new(
                    Term::iri(&format!("urn:e{entity}")),
                    Term::iri(&format!("urn:p{property}")),
                    value,
                ));
            }
        }
    }
    triples.into_iter().collect()
}

fn random_value(kind: u8, number: u32) -> Term {
    match kind {
        0 | 1 => Term::typed(&number.to_string(), xsd::INTEGER),
        2 => Term::string(&format!("v{number}")),
        3 => Term::iri(&format!("urn:e{number}")),
        4 if number.is_multiple_of(3) => {
            Term::typed(&format!("{}", 1950 + number / 4), xsd::G_YEAR)
        }
        4 | 5 => Term::typed(&format!("{}-01-0{}", 1950 + number / 4, 1 + number % 4), xsd::DATE),
        6 => Term::typed(&format!("{}-01-02T05:00:00Z", 1950 + number), xsd::DATE_TIME),
        _ => Term::typed(["1.0", "NaN", "?"][number as usize % 3], xsd::DOUBLE),
    }
}

pub(crate) fn relation_of(graph: &Graph) -> Relation {
    let store = graph.store();
    let paths: Vec<Path> = graph.properties().map(Path::from).collect();
    Relation::new(store, Arc::new(Scale::new(store, &[])), store.all_subjects().collect(), &paths)
}
