//! A conceptual schema with its mapping, translated.

use crate::constraint::Constraint;
use crate::dataset::Dataset;
use crate::{check, ontology, satisfiability, sql, syntax, translate};
use rdfq_core::internal::{Cursor, count};
use rdfq_core::{Error, Graph};
use rdfq_dc::Rules;
use std::io::{self, Write};
use std::sync::Arc;

/// Concepts and their constraints, mapped to data sets. `docs/lake.md` has the format.
#[derive(Clone, Debug)]
pub struct Schema {
    file: String,
    text: Arc<str>,
    pub(crate) datasets: Vec<Dataset>,
    pub(crate) constraints: Vec<Constraint>,
    pub(crate) unchecked: Vec<String>,
}

impl Schema {
    /// Reads a schema, and translates its constraints. `file` is its name, for messages.
    ///
    /// # Errors
    /// For a mistake, with its line, and for constraints that leave some entity no instance.
    pub fn parse(file: &str, text: &str) -> Result<Self, Error> {
        Self::of(file, text, None)
    }

    /// As [`parse`](Self::parse), starting from the classes, properties and axioms of an RDFS or
    /// OWL ontology, under their local names.
    pub fn parse_with_ontology(file: &str, text: &str, ontology: &Graph) -> Result<Self, Error> {
        Self::of(file, text, Some(ontology))
    }

    fn of(file: &str, text: &str, ontology: Option<&Graph>) -> Result<Self, Error> {
        let (stated, mut unchecked) = ontology.map(ontology::restate).unwrap_or_default();
        let (model, datasets) = syntax::parse(&[("the ontology", &stated), (file, text)])?;
        satisfiability::check(&model).map_err(|cause| Error::invalid_input(file, cause))?;
        let constraints = translate::translate(&model, &datasets, &mut unchecked);
        Ok(Self { file: file.into(), text: text.into(), datasets, constraints, unchecked })
    }

    /// The data sets, in the order of the file.
    pub fn datasets(&self) -> &[Dataset] {
        &self.datasets
    }

    /// The constraints on the data sets. Those that the mapping itself, or another of these,
    /// guarantees are left out.
    pub fn constraints(&self) -> &[Constraint] {
        &self.constraints
    }

    /// The conceptual constraints that cannot be checked, each with the reason.
    pub fn unchecked(&self) -> &[String] {
        &self.unchecked
    }

    /// A SQLite query for each constraint, which selects the rows that break it. Each data set is
    /// a table of the same name, with NULL for a missing value.
    pub fn to_sql(&self) -> String {
        self.constraints.iter().map(|constraint| sql::query(constraint, &self.datasets)).collect()
    }

    /// The constraints within one table that rules can say, for the repairer. `graph` is that table.
    pub fn to_rules(&self, dataset: &str, graph: &Graph) -> Result<Rules, Error> {
        check::rules_for(self, self.position_of(dataset)?, graph)
    }

    /// Writes each constraint with its logic, for people.
    pub fn write_text(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(
            out,
            "{} on the data sets",
            count(self.constraints.len(), "constraint", "constraints")
        )?;
        for alike in self.constraints.chunk_by(|a, b| a.text == b.text) {
            writeln!(out, "\n{}", alike[0].text)?;
            alike.iter().try_for_each(|constraint| writeln!(out, "    {constraint}"))?;
        }
        self.write_unchecked(out)
    }

    pub(crate) fn write_unchecked(&self, mut out: impl Write) -> io::Result<()> {
        if !self.unchecked.is_empty() {
            writeln!(out, "\nThese cannot be checked:")?;
        }
        self.unchecked.iter().try_for_each(|line| writeln!(out, "    {line}"))
    }

    #[doc(hidden)]
    pub fn position_of(&self, dataset: &str) -> Result<usize, Error> {
        syntax::position_of("data set", dataset, self.datasets.iter().map(Dataset::name))
            .map_err(|cause| Error::invalid_input(&self.file, cause))
    }

    pub(crate) fn error_at(&self, place: usize, cause: String) -> Error {
        Cursor::new(&self.file, &self.text).error_at(place, cause)
    }
}
