//! Rows in memory, at either end of a pipeline.

use super::{Intake, Schema, Sink, Source, Table, Writer};
use crate::BoxError;
use std::sync::{Arc, Mutex, PoisonError};

impl Source for Table {
    fn produces(&self) -> Result<Schema, BoxError> {
        Ok(self.schema().clone())
    }

    fn read(&self, intake: &mut Intake<'_>) -> Result<(), BoxError> {
        Ok(self.rows().try_for_each(|row| intake.push(row.values().cloned()))?)
    }
}

/// A sink that keeps its rows in memory. Give the pipeline a clone, and read this one afterwards.
#[derive(Clone, Debug, Default)]
pub struct Collector(Arc<Mutex<Table>>);

impl Collector {
    /// A collector with no rows.
    pub fn new() -> Self {
        Self::default()
    }

    /// The rows of the last run that finished. [`Table::to_graph`] makes a graph of triples.
    pub fn table(&self) -> Table {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Sink for Collector {
    fn requires(&self) -> Schema {
        Schema::new()
    }

    fn open(&self, columns: &Schema, _: Option<&str>) -> Result<Box<dyn Writer + '_>, BoxError> {
        Ok(Box::new(Collecting { rows: Table::new(columns.clone()), into: self }))
    }
}

struct Collecting<'a> {
    rows: Table,
    into: &'a Collector,
}

impl Writer for Collecting<'_> {
    fn write(&mut self, batch: &Table) -> Result<(), BoxError> {
        self.rows.append(batch);
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<(), BoxError> {
        *self.into.0.lock().unwrap_or_else(PoisonError::into_inner) = self.rows;
        Ok(())
    }
}
