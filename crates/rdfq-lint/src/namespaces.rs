//! The IRIs that the checks give a meaning to.

pub(crate) const OWL: &str = "http://www.w3.org/2002/07/owl#";
pub(crate) const QB: &str = "http://purl.org/linked-data/cube#";
pub(crate) const RDF: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
pub(crate) const RDFS: &str = "http://www.w3.org/2000/01/rdf-schema#";
pub(crate) const SCHEMA_ORG: [&str; 2] = ["http://schema.org/", "https://schema.org/"];
pub(crate) const SHACL: &str = "http://www.w3.org/ns/shacl#";
pub(crate) const SKOS_XL: &str = "http://www.w3.org/2008/05/skos-xl#";
pub(crate) const SKOS: &str = "http://www.w3.org/2004/02/skos/core#";
pub(crate) const XSD: &str = "http://www.w3.org/2001/XMLSchema#";
/// Of the rows and columns of tables.
pub(crate) const TABLES: &str = "urn:rdfq:table:";

pub(crate) mod rdf {
    pub const LANG_STRING: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#langString";
    pub const TYPE: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type";
}

pub(crate) mod xsd {
    pub const G_YEAR: &str = "http://www.w3.org/2001/XMLSchema#gYear";
    pub const STRING: &str = "http://www.w3.org/2001/XMLSchema#string";
}
