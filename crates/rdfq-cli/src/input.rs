//! The data that a command reads, and the options for reading it.

use crate::session::Session;
use anyhow::Result;
use rdfq::Graph;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Input {
    /// RDF files or tables
    #[arg(required = true, value_name = "DATA")]
    data: Vec<PathBuf>,
}

impl Input {
    pub fn load(&self, _session: &Session) -> Result<Graph> {
        Ok(rdfq::io::load(&self.data[0])?)
    }

    /// Reads shapes or an ontology.
    #[allow(dead_code, reason = "not every command reads a second graph")]
    pub fn load_other(&self, path: impl AsRef<Path>, _session: &Session) -> Result<Graph> {
        Ok(rdfq::io::load(path)?)
    }

    /// The files and folders named, which no output may replace.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.data.iter()
    }
}
