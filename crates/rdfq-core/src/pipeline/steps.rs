//! The traits that a pipeline's steps implement.

use super::{Intake, Output, Row, Schema, Table};
use crate::{BoxError, Error};

/// Where rows come from.
///
/// Unless it has them already, its rows get two more columns: `source`, the step's name, and
/// `document`, which numbers them.
pub trait Source: Send + Sync {
    /// The columns of its rows. It is asked once for each check or run.
    fn produces(&self) -> Result<Schema, BoxError>;

    /// Gives every row to `intake`. An error ends the run.
    fn read(&self, intake: &mut Intake<'_>) -> Result<(), BoxError>;

    /// Whether it gives all its rows within [`Intake::once`], so that several machines can each
    /// read a share of them. The default is no.
    fn is_divisible(&self) -> bool {
        false
    }
}

/// How much of its input a [`Stage`] must see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// Each row's result is its own. Many workers run at once, each on a few batches.
    Rows,
    /// One worker gets all the rows, in order.
    Whole,
}

/// Makes rows from the rows of one or more inputs. [`RowStage`] is the short way to write one.
pub trait Stage: Send + Sync {
    /// The columns that an input must have. Inputs are counted from 0.
    fn requires(&self, input: usize) -> Schema;

    /// The columns of its own rows, given those of each input. An error refuses the pipeline.
    fn produces(&self, inputs: &[Schema]) -> Result<Schema, BoxError>;

    /// Whether it works row by row or needs its whole input.
    fn scope(&self) -> Scope;

    /// Starts a worker.
    fn open(&self) -> Result<Box<dyn Worker + '_>, BoxError>;
}

/// A [`Stage`] at work. An error ends the run; for one bad row there is [`Output::reject`].
pub trait Worker: Send {
    /// Takes a batch of one input.
    fn push(&mut self, input: usize, batch: &Table, out: &mut Output<'_>) -> Result<(), BoxError>;

    /// Called after the last batch.
    fn finish(self: Box<Self>, out: &mut Output<'_>) -> Result<(), BoxError> {
        let _ = out;
        Ok(())
    }
}

/// A [`Stage`] that makes any number of rows from each row, and passes its columns on.
///
/// ```
/// use rdfq_core::BoxError;
/// use rdfq_core::pipeline::{Collector, Output, Pipeline, Row, RowStage, Schema, Table, Type};
///
/// struct Words;
///
/// impl RowStage for Words {
///     fn requires(&self) -> Schema {
///         Schema::new().with("text", Type::Text)
///     }
///
///     fn adds(&self) -> Schema {
///         Schema::new().with("word", Type::Text)
///     }
///
///     fn process(&self, row: Row<'_>, out: &mut Output<'_>) -> Result<(), BoxError> {
///         for word in row.text("text")?.split_whitespace() {
///             out.extend(row, [word.into()])?;
///         }
///         Ok(())
///     }
/// }
///
/// let mut notes = Table::new(Schema::new().with("text", Type::Text));
/// notes.push(["Ada met Mary".into()])?;
/// let words = Collector::new();
/// Pipeline::new()
///     .with_source("notes", notes)
///     .with_stage("words", Words, ["notes"])
///     .with_sink("kept", words.clone(), ["words"])
///     .run()?;
/// assert_eq!(words.table().len(), 3);
/// # Ok::<_, BoxError>(())
/// ```
pub trait RowStage: Send + Sync {
    /// The columns that every input must have.
    fn requires(&self) -> Schema;

    /// Checks an input for what [`requires`](Self::requires) cannot say, such as a column of any
    /// type. An error refuses the pipeline.
    fn accepts(&self, input: &Schema) -> Result<(), BoxError> {
        let _ = input;
        Ok(())
    }

    /// The columns that it adds or replaces, for which [`Output::extend`] takes values.
    fn adds(&self) -> Schema;

    /// Whether the input's column of this name is passed on. By default all are.
    fn keeps(&self, column: &str) -> bool {
        let _ = column;
        true
    }

    /// Works on one row. An error rejects the row, takes back what was made of it, and the run
    /// goes on, unless the stage gave values that do not fit its columns.
    fn process(&self, row: Row<'_>, out: &mut Output<'_>) -> Result<(), BoxError>;
}

impl<T: RowStage> Stage for T {
    fn requires(&self, _: usize) -> Schema {
        RowStage::requires(self)
    }

    fn produces(&self, inputs: &[Schema]) -> Result<Schema, BoxError> {
        inputs.iter().try_for_each(|input| self.accepts(input))?;
        let kept = |input: &Schema| {
            let dropped = input.columns().filter(|(name, _)| !self.keeps(name));
            dropped.fold(input.clone(), |kept, (name, _)| kept.without(name))
        };
        Ok(Schema::merge(&inputs.iter().map(kept).collect::<Vec<_>>())?.with_all(&self.adds()))
    }

    fn scope(&self) -> Scope {
        Scope::Rows
    }

    fn open(&self) -> Result<Box<dyn Worker + '_>, BoxError> {
        Ok(Box::new(RowByRow(self)))
    }
}

struct RowByRow<'a>(&'a dyn RowStage);

impl Worker for RowByRow<'_> {
    fn push(&mut self, _: usize, batch: &Table, out: &mut Output<'_>) -> Result<(), BoxError> {
        out.added = Some(self.0.adds().len());
        for row in batch.rows() {
            if out.control().is_cancelled() {
                return Err(Error::Cancelled.into());
            }
            let before = out.table.len();
            if let Err(reason) = self.0.process(row, out) {
                if out.has_misfit {
                    return Err(reason);
                }
                out.table.truncate(before);
                out.reject(row, reason);
            }
        }
        Ok(())
    }
}

/// Where rows end up.
pub trait Sink: Send + Sync {
    /// The columns that every input must have.
    fn requires(&self) -> Schema;

    /// Starts writing rows that have the columns of all its inputs.
    ///
    /// `mark` is `None` unless the run has a catalog. It is then what [`Writer::commit`] last
    /// returned, or empty the first time. Rows written after that will come again, so a sink that
    /// would then hold them twice must take them back.
    fn open(&self, columns: &Schema, mark: Option<&str>) -> Result<Box<dyn Writer + '_>, BoxError>;
}

/// A [`Sink`] at work. If the run fails, it is dropped without being finished.
pub trait Writer: Send {
    /// Takes a batch. Batches come in the same order on every run.
    fn write(&mut self, batch: &Table) -> Result<(), BoxError>;

    /// Makes what was written last through a crash, and returns a mark for [`Sink::open`]. Only a
    /// run with a catalog calls it.
    fn commit(&mut self) -> Result<String, BoxError> {
        Ok(String::new())
    }

    /// Called after the last batch.
    fn finish(self: Box<Self>) -> Result<(), BoxError> {
        Ok(())
    }
}
