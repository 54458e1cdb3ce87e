//! The syntaxes that rdfq reads, and their names.

use crate::Error;
use crate::prose::list;
use std::fmt;
use std::str::FromStr;

/// A syntax for a graph or a table. It parses from its name or from one of its extensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// [N-Triples](https://www.w3.org/TR/n-triples/).
    NTriples,
    /// [N-Quads](https://www.w3.org/TR/n-quads/).
    NQuads,
    /// [Turtle](https://www.w3.org/TR/turtle/).
    Turtle,
    /// [TriG](https://www.w3.org/TR/trig/).
    TriG,
    /// [RDF/XML](https://www.w3.org/TR/rdf-syntax-grammar/).
    RdfXml,
    /// [JSON-LD](https://www.w3.org/TR/json-ld11/).
    JsonLd,
    /// A table with a header, whose separator is found from its first rows.
    Csv,
    /// As [`Csv`](Self::Csv), but a tab is preferred, and a stray quote is part of its cell.
    Tsv,
    /// A table with one JSON object on each line.
    JsonLines,
    /// A Parquet table, which `rdfq-io` reads with its feature `parquet`.
    Parquet,
    /// An Excel workbook, which `rdfq-io` reads with its feature `xlsx`.
    Xlsx,
}

const FORMATS: &[(Format, &str, &[&str])] = &[
    (Format::NTriples, "ntriples", &["nt", "ntriples"]),
    (Format::NQuads, "nquads", &["nq", "nquads"]),
    (Format::Turtle, "turtle", &["ttl", "turtle", "n3"]),
    (Format::TriG, "trig", &["trig"]),
    (Format::RdfXml, "rdfxml", &["rdf", "owl", "rdfs", "xml"]),
    (Format::JsonLd, "jsonld", &["jsonld", "json"]),
    (Format::Csv, "csv", &["csv"]),
    (Format::Tsv, "tsv", &["tsv", "tab"]),
    (Format::JsonLines, "jsonl", &["jsonl", "ndjson"]),
    (Format::Parquet, "parquet", &["parquet"]),
    (Format::Xlsx, "xlsx", &["xlsx", "xlsm"]),
];

const COMPRESSED: &[&str] = &["gz", "gzip", "bz2", "xz", "zip", "zst", "zstd"];

impl Format {
    /// The format that a file's extension stands for, in any letter case and under any
    /// compression suffix.
    pub fn of_file(name: &str) -> Option<Self> {
        let extension = plain_name(name).rsplit_once('.')?.1.to_ascii_lowercase();
        FORMATS.iter().find(|(.., known)| known.contains(&&*extension)).map(|&(format, ..)| format)
    }

    #[doc(hidden)]
    pub fn names() -> String {
        list(FORMATS.iter().map(|&(_, name, _)| name), "or")
    }
}

/// A file's name without its folder or compression suffix.
pub(super) fn plain_name(path: &str) -> &str {
    let name = path.rsplit(std::path::is_separator).next().unwrap_or(path);
    match name.rsplit_once('.') {
        Some((plain, suffix)) if COMPRESSED.contains(&&*suffix.to_ascii_lowercase()) => plain,
        _ => name,
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let wanted = text.to_ascii_lowercase().replace(['-', '/'], "");
        let found =
            FORMATS.iter().find(|(_, name, known)| *name == wanted || known.contains(&&*wanted));
        found.map(|&(format, ..)| format).ok_or_else(|| {
            Error::invalid_option("format", format!("{text} is not {}", Self::names()))
        })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = FORMATS.iter().find(|(format, ..)| format == self).map(|&(_, name, _)| name);
        f.write_str(name.unwrap_or_default())
    }
}
