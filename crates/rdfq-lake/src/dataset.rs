//! A data set, as the schema declares it.

use rdfq_core::read::Options;
use rdfq_core::{Error, Graph};

/// A table, the unnested items of a JSON file, or the entities of a graph.
#[derive(Clone, Debug)]
pub struct Dataset {
    pub(crate) name: String,
    pub(crate) file: String,
    pub(crate) sheet: Option<String>,
    pub(crate) unnest: Option<String>,
    /// The class whose instances are the rows. The name comes with its place in the schema.
    pub(crate) class: Option<(String, usize)>,
    /// The columns that the schema uses, each with the place of its first use.
    pub(crate) columns: Vec<(String, usize)>,
    pub(crate) place: usize,
}

impl Dataset {
    /// The name that the schema gives it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its file, as the schema writes it.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The sheet to read, if its file is a workbook.
    pub fn sheet(&self) -> Option<&str> {
        self.sheet.as_deref()
    }

    /// Whether its file is nested JSON, to be read by [`read_nested`](Self::read_nested).
    pub fn is_nested(&self) -> bool {
        self.unnest.is_some()
    }

    /// Makes a table of JSON text, with a row for each item at the path after `UNNEST`.
    pub fn read_nested(&self, json: &str, options: Options) -> Result<Graph, Error> {
        crate::nested::read(&self.file, json, self.unnest.as_deref().unwrap_or_default(), options)
    }
}
