//! Where `owl:imports` leads, for each command that reads shapes or an ontology.

use crate::input::Reading;
use crate::session::Session;
use anyhow::Result;
use rdfq::Graph;
use rdfq::io::internal::{graph_files, read_xml_catalog, xml_catalog_at};
use rdfq::shacl::Imports;
use rdfq::shacl::internal::missing_imports;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct ImportOptions {
    /// A folder, file or XML catalogue in which to find what owl:imports names; may be repeated
    #[arg(long, value_name = "DIR")]
    imports: Vec<PathBuf>,
}

impl ImportOptions {
    /// The files and folders named, which no output may replace.
    pub fn paths(&self) -> &[PathBuf] {
        &self.imports
    }

    pub fn load(&self, reading: &Reading, session: &Session) -> Result<Imports> {
        let (mut graphs, mut entries) = (BTreeMap::new(), Vec::new());
        let mut files = Vec::new();
        for path in &self.imports {
            let catalog = xml_catalog_at(path);
            if catalog.as_ref() != Some(path) {
                files.extend(graph_files(path)?);
            }
            entries
                .extend(catalog.map(|it| read_xml_catalog(&it)).transpose()?.unwrap_or_default());
        }
        // A catalogue often lists files that a build makes. One that is needed is then a missing import.
        entries.retain(|(_, file)| file.is_file());
        for file in files.iter().chain(entries.iter().map(|it| &it.1)) {
            if !graphs.contains_key(file) {
                graphs.insert(file, reading.load_other(file, session)?);
            }
        }
        let imports = files.iter().map(|it| graphs[it].clone()).collect();
        let named =
            |all: Imports, (iri, file): &(String, PathBuf)| all.with_graph(iri, &graphs[file]);
        Ok(entries.iter().fold(imports, named))
    }
}

/// The ontology in `file`, with all that it and `data` import.
pub fn ontology(
    imports: &Imports,
    file: Option<&Path>,
    data: &Graph,
    reading: &Reading,
    session: &Session,
) -> Result<Option<Graph>> {
    let given = file.map(|it| reading.load_other(it, session)).transpose()?;
    if given.is_none() && imports.is_empty() {
        return Ok(None);
    }
    let ontology = imports.resolve_beside(data, given.as_slice());
    for import in missing_imports(&[data, &ontology]) {
        session
            .warn(format_args!("the import {import} was not found, so its axioms are not checked"));
    }
    Ok(Some(ontology))
}
