//! The IRIs that rdfq gives a meaning to.
#![allow(missing_docs, reason = "internal")]

macro_rules! namespace {
    ($module:ident, $namespace:literal, { $($name:ident = $local:literal),* $(,)? }) => {
        pub mod $module {
            pub const NAMESPACE: &str = $namespace;
            $(pub const $name: &str = concat!($namespace, $local);)*
        }
    };
}

namespace!(rdf, "http://www.w3.org/1999/02/22-rdf-syntax-ns#", {
    TYPE = "type", FIRST = "first", REST = "rest", NIL = "nil", LANG_STRING = "langString",
    REIFIES = "reifies",
});
namespace!(rdfs, "http://www.w3.org/2000/01/rdf-schema#", {
    CLASS = "Class", LABEL = "label", SUB_CLASS_OF = "subClassOf",
});
namespace!(xsd, "http://www.w3.org/2001/XMLSchema#", {
    BOOLEAN = "boolean", DATE = "date", DATE_TIME = "dateTime", DECIMAL = "decimal",
    DOUBLE = "double", DURATION = "duration", HEX_BINARY = "hexBinary",
    G_YEAR = "gYear", INTEGER = "integer", STRING = "string", TIME = "time",
});

/// The IRIs of a table's rows and columns.
pub mod table {
    pub const NAMESPACE: &str = "urn:rdfq:table:";
    /// The base of a database's graph, so that rules from one copy of it apply to another.
    pub const DATABASE: &str = "urn:rdfq:database/";
    /// The name of a table that is read alone.
    pub const LONE: &str = "data";

    /// The first data row is 1.
    pub fn row_iri(table: &str, row: usize) -> String {
        format!("{NAMESPACE}{}:row:{row}", escape(table))
    }

    /// What the IRIs of all its rows start with.
    pub fn rows_namespace(table: &str) -> String {
        format!("{NAMESPACE}{}:row:", escape(table))
    }

    pub fn column_iri(table: &str, column: &str) -> String {
        format!("{NAMESPACE}{}:column:{}", escape(table), escape(column))
    }

    /// The table and the row that an IRI stands for.
    pub fn row_of(iri: &str) -> Option<(String, usize)> {
        let (table, row) = iri.strip_prefix(NAMESPACE)?.split_once(":row:")?;
        Some((unescape(table), row.parse().ok()?))
    }

    /// The table and the column that an IRI stands for.
    pub fn column_of(iri: &str) -> Option<(String, String)> {
        let (table, column) = iri.strip_prefix(NAMESPACE)?.split_once(":column:")?;
        Some((unescape(table), unescape(column)))
    }

    fn escape(name: &str) -> String {
        percent_encoding::utf8_percent_encode(name, ESCAPED).to_string()
    }

    fn unescape(name: &str) -> String {
        percent_encoding::percent_decode_str(name).decode_utf8_lossy().into_owned()
    }

    const ESCAPED: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.');
}

/// Prefixes that readers know without being told, for data that declares none.
pub const WELL_KNOWN_PREFIXES: &[(&str, &str)] = &[
    ("crm", "http://www.cidoc-crm.org/cidoc-crm/"),
    ("dbo", "http://dbpedia.org/ontology/"),
    ("dbr", "http://dbpedia.org/resource/"),
    ("dc", "http://purl.org/dc/elements/1.1/"),
    ("dcat", "http://www.w3.org/ns/dcat#"),
    ("dcterms", "http://purl.org/dc/terms/"),
    ("foaf", "http://xmlns.com/foaf/0.1/"),
    ("geo", "http://www.w3.org/2003/01/geo/wgs84_pos#"),
    ("org", "http://www.w3.org/ns/org#"),
    ("owl", "http://www.w3.org/2002/07/owl#"),
    ("prov", "http://www.w3.org/ns/prov#"),
    ("rdf", rdf::NAMESPACE),
    ("rdfs", rdfs::NAMESPACE),
    ("schema", "http://schema.org/"),
    ("sh", "http://www.w3.org/ns/shacl#"),
    ("skos", "http://www.w3.org/2004/02/skos/core#"),
    ("void", "http://rdfs.org/ns/void#"),
    ("wd", "http://www.wikidata.org/entity/"),
    ("wdt", "http://www.wikidata.org/prop/direct/"),
    ("xsd", xsd::NAMESPACE),
];
