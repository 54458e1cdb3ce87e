//! How shapes are read and applied, for each command that validates.

use crate::import_options::ImportOptions;
use crate::input::Reading;
use crate::session::Session;
use anyhow::{Result, anyhow};
use rdfq::shacl::internal::Remedy;
use rdfq::shacl::{Imports, Shapes, Validator};
use rdfq::{Graph, Location};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct ShapeOptions {
    /// Before validating, add the triples that follow by these
    #[arg(long, value_enum, value_delimiter = ',', value_name = "KIND,…")]
    infer: Vec<Inference>,
    #[command(flatten)]
    imports: ImportOptions,
    /// Leave out what is ill-formed in the shapes instead of stopping; nothing then conforms
    #[arg(long)]
    skip_invalid_shapes: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Inference {
    /// Domains, ranges, subproperties and subclasses
    Rdfs,
    /// The shapes' sh:rule
    Rules,
}

/// Reads shapes and ontologies, each with all that it imports.
pub struct ShapeLoader<'a> {
    options: &'a ShapeOptions,
    pub reading: &'a Reading,
    pub session: &'a Session,
    pub imports: Imports,
}

impl ShapeOptions {
    /// The files and folders named, which no output may replace.
    pub fn paths(&self) -> &[PathBuf] {
        self.imports.paths()
    }

    pub fn infers(&self) -> bool {
        !self.infer.is_empty()
    }

    pub fn loader<'a>(
        &'a self,
        reading: &'a Reading,
        session: &'a Session,
    ) -> Result<ShapeLoader<'a>> {
        Ok(ShapeLoader {
            options: self,
            reading,
            session,
            imports: self.imports.load(reading, session)?,
        })
    }

    /// Gives a validator these options, and the names of the flags that its warnings suggest.
    pub fn apply(&self, validator: Validator) -> Validator {
        validator
            .with_rdfs(self.infer.contains(&Inference::Rdfs))
            .with_rules(self.infer.contains(&Inference::Rules))
            .with_hints(|remedy| match remedy {
                Remedy::Rules => "--infer rules",
                Remedy::Ontology => "--ontology",
                Remedy::Imports => "--imports",
            })
    }
}

impl ShapeLoader<'_> {
    /// One graph of these files.
    pub fn graph(&self, paths: &[PathBuf]) -> Result<Graph> {
        let graphs = paths.iter().map(|path| self.reading.load_other(path, self.session));
        Ok(self.imports.resolve(&graphs.collect::<Result<Vec<_>>>()?))
    }

    /// Their warnings are not printed, since a report has them.
    pub fn shapes(&self, paths: &[PathBuf]) -> Result<Shapes> {
        let graph = self.graph(paths)?;
        if self.options.skip_invalid_shapes {
            return Ok(Shapes::from_graph_skipping_invalid(&graph));
        }
        Shapes::from_graph(&graph).map_err(|error| {
            let files: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
            let places = HashMap::<_, _>::from_iter(
                paths.iter().filter_map(|it| self.faults_in(it).ok()).flatten(),
            );
            let placed = |line: &str| {
                places.get(line.trim()).map_or(line.into(), |it| format!("  {it}: {}", line.trim()))
            };
            let lines = Vec::from_iter(error.to_string().lines().map(placed));
            anyhow!(
                "{}: {}\n--skip-invalid-shapes checks the rest",
                files.join(", "),
                lines.join("\n")
            )
        })
    }

    /// The faults of one file of shapes, each with where its shape is written.
    fn faults_in(&self, path: &Path) -> Result<Vec<(String, Location)>> {
        let graph = self.reading.load_other(path, self.session)?;
        let (faults, places): (Vec<_>, Vec<_>) = Shapes::faults(&graph)
            .into_iter()
            .map(|(fault, shape)| (fault, [Some(shape), None, None]))
            .unzip();
        let locations = self.reading.other_sources(self.session)?.locate(&graph, &places)?;
        Ok(faults.into_iter().zip(locations).filter_map(|(fault, it)| Some((fault, it?))).collect())
    }
}
