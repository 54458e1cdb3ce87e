//! Where a stage puts its rows.

use super::{Reject, Row, Schema, Table, Value};
use crate::{Control, Error};
use std::fmt::Display;

/// Takes the rows that a stage makes, and those that it turns away.
#[derive(Debug)]
pub struct Output<'a> {
    step: &'a str,
    control: &'a Control,
    pub(super) table: Table,
    pub(super) rejects: Vec<Reject>,
    pub(super) incomplete: Option<String>,
    /// The input that was last extended, and where in it each of our columns is.
    places: Option<(Schema, Vec<Option<usize>>)>,
}

impl<'a> Output<'a> {
    pub(super) fn new(step: &'a str, schema: &Schema, control: &'a Control) -> Self {
        let table = Table::new(schema.clone());
        Self { step, control, table, rejects: Vec::new(), incomplete: None, places: None }
    }

    /// The step's name in its pipeline, which lineage gives as a triple's stage.
    pub fn step(&self) -> &'a str {
        self.step
    }

    /// The run's control, for a stage that takes long.
    pub fn control(&self) -> &'a Control {
        self.control
    }

    /// Adds a row, with a value for each column that the stage produces.
    pub fn push(&mut self, values: impl IntoIterator<Item = Value>) -> Result<(), Error> {
        self.table.push(values)
    }

    /// Adds a row that ends in `values`. Its other columns get what `row` has under their names.
    pub fn extend(
        &mut self,
        row: Row<'_>,
        values: impl IntoIterator<Item = Value, IntoIter: ExactSizeIterator>,
    ) -> Result<(), Error> {
        self.places.take_if(|(known, _)| !known.is_shared_with(row.schema()));
        let find = || (row.schema().clone(), self.table.places_in(row.schema()));
        let (_, places) = self.places.get_or_insert_with(find);
        let values = values.into_iter();
        self.table.push_from(row, &places[..places.len().saturating_sub(values.len())], values)
    }

    /// Lists `row` among the run's rejects. The run goes on.
    pub fn reject(&mut self, row: Row<'_>, reason: impl Display) {
        let document = row.get("document").as_text().unwrap_or_default();
        self.rejects.push(Reject::new(self.step, document, reason));
    }

    /// Marks the whole run as incomplete, because this stage gave only part of its answer.
    pub fn mark_incomplete(&mut self, reason: impl Display) {
        self.incomplete = Some(format!("step `{}`: {reason}", self.step));
    }
}
