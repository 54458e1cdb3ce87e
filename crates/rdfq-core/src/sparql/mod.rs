//! SPARQL over our own graph.
