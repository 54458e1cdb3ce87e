use rdfq_core::read::Options;
use rdfq_io::{Loader, load};
use std::path::PathBuf;

pub fn graph(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("RDFQ_CORPUS").expect("RDFQ_CORPUS is set"))
        .join("graphs")
        .join(name)
}

#[test]
#[ignore = "needs the corpus"]
fn every_graph_has_its_published_counts() {
    for (name, triples, signatures) in [
        ("npg-smithsonian.nt.gz", 1_309_912, 60),
        ("nomisma.nt.gz", 642_773, 325),
        ("yago3-sample.nt.gz", 555_429, 4500),
        ("wikidata-arnold-literals.nt.gz", 497_467, 6755),
        ("fb13-people.nt.gz", 345_873, 1864),
        ("codex-m.nt.gz", 236_204, 6166),
        ("codex-s.nt.gz", 41_816, 1095),
        ("dbpedia-sample.ttl.gz", 206_511, 4353),
        ("periodo.jsonld.gz", 32_656, 43),
        ("aifb.ttl.gz", 29_226, 368),
        ("nobel-laureates.ttl.gz", 26_574, 25),
        ("iswc-2012-complete.rdf.gz", 16_941, 59),
        ("hito.ttl.gz", 15_182, 157),
        ("telegraphis-currencies.ttl", 3231, 13),
        ("dcat-opendatasoft.ttl.gz", 3084, 18),
        ("dcat-alessandria.rdf", 340, 8),
        ("wpp-catalog.nq.gz", 1685, 12),
        ("nanopubs.trig", 534, 68),
    ] {
        let loaded = load(graph(name)).unwrap();
        assert_eq!(
            (loaded.len(), loaded.store().signatures().len()),
            (triples, signatures),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn each_malformed_file_is_pointed_to_and_loses_nothing() {
    let skipping = Loader::new().with_options(Options::new().with_skip_invalid(true));
    for (name, triples, kind, place) in [
        ("iswc-2008-complete.rdf.gz", 10_051, "invalid-iri", ":5000:33:"),
        ("nobel-laureates-original.ttl.gz", 26_574, "skipped", ":38:81:"),
        ("nomisma-celenderis.rdf", 53, "invalid-iri", ":33:38:"),
        ("nomisma-coropissus.rdf", 58, "invalid-iri", ":31:38:"),
        ("nomisma-hamburg.rdf", 149, "relative-iri", ":28:38:"),
    ] {
        let path = graph("malformed").join(name);
        let loaded = skipping.load([&path]).unwrap();
        let finding = loaded.load_findings().last().unwrap();
        assert_eq!((loaded.len(), finding.kind()), (triples, kind), "{name}");
        assert!(finding.reasons()[0].contains(place), "{finding}");
        assert_eq!(
            load(&path).is_err_and(|error| error.to_string().contains(place)),
            kind == "skipped"
        );
    }
}
