//! Where a stage puts its rows.

use super::{Reject, Row, Schema, Table, Value};
use crate::{Control, Error};
use std::any::Any;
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
    /// How many columns a `RowStage` adds.
    pub(super) added: Option<usize>,
    /// Whether a row did not fit the columns, which is the stage's fault and not the data's.
    pub(super) has_misfit: bool,
    carried: Option<Box<dyn Any + Send + Sync>>,
}

impl<'a> Output<'a> {
    pub(super) fn new(step: &'a str, schema: &Schema, control: &'a Control) -> Self {
        let table = Table::new(schema.clone());
        Self {
            step,
            control,
            table,
            rejects: Vec::new(),
            incomplete: None,
            places: None,
            added: None,
            has_misfit: false,
            carried: None,
        }
    }

    /// The step's name in its pipeline, which lineage gives as a triple's stage.
    pub fn step(&self) -> &'a str {
        self.step
    }

    /// The run's control, for a stage that takes long. One that stops because it
    /// [is out of time](Control::is_out_of_time) must call [`mark_incomplete`](Self::mark_incomplete).
    pub fn control(&self) -> &'a Control {
        self.control
    }

    /// Adds a row, with a value for each column that the stage produces.
    pub fn push(&mut self, values: impl IntoIterator<Item = Value>) -> Result<(), Error> {
        self.table.push(values).inspect_err(|_| self.has_misfit = true)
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
        let kept = places.len().saturating_sub(self.added.unwrap_or(values.len()));
        self.table.push_from(row, &places[..kept], values).inspect_err(|_| self.has_misfit = true)
    }

    /// Lists `row` among the run's rejects. The run goes on.
    pub fn reject(&mut self, row: Row<'_>, reason: impl Display) {
        let document = row.get("document").as_text().unwrap_or_default();
        let at = row.get("start").as_integer().filter(|_| !row.get("sentence").is_null());
        let place = at.map(|at| format!("the sentence at byte {at}: ")).unwrap_or_default();
        self.rejects.push(Reject::new(self.step, document, format_args!("{place}{reason}")));
    }

    /// Marks the whole run as incomplete, because this stage gave only part of its answer.
    pub fn mark_incomplete(&mut self, reason: impl Display) {
        self.incomplete = Some(format!("step `{}`: {reason}", self.step));
    }
}

/// Calls `work` with what a `RowStage` carries from one row of a batch to the next. All that a
/// source's row becomes stays in one batch, so this can follow a document through its sentences.
pub fn with_carried<State: Any + Default + Send + Sync, T>(
    out: &mut Output<'_>,
    work: impl FnOnce(&mut State, &mut Output<'_>) -> T,
) -> T {
    let carried = out.carried.take().and_then(|it| it.downcast().ok());
    let mut state: Box<State> = carried.unwrap_or_default();
    let result = work(&mut state, out);
    out.carried = Some(state);
    result
}
