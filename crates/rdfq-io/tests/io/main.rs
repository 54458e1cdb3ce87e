//! Files, folders, compression, the corpus and endpoints.
#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "tests of I/O")]

mod cases;
mod corpus;
#[cfg(all(feature = "mysql", feature = "postgres", feature = "sqlite"))]
mod databases;
#[cfg(feature = "endpoint")]
mod endpoint;
mod files;
#[cfg(feature = "endpoint")]
mod quirks;
#[cfg(any(feature = "parquet", feature = "xlsx"))]
mod typed_tables;

fn lines(graph: &rdfq_core::Graph) -> Vec<String> {
    graph.triples().map(|triple| triple.to_string()).collect()
}
