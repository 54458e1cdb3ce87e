//! From a source's rows to batches, leaving out what a catalog has seen.

use super::encoding::digest;
use super::journal::{Journal, Key};
use super::plan::{Plan, Role, Step};
use super::{Pipeline, Reject, Schema, Table, Value};
use crate::control::Stop;
use crate::{BoxError, Control, Error};
use rustc_hash::FxHashSet;
use std::fmt::Display;
use std::time::{Duration, Instant};

/// A batch ends at this many rows or bytes: small, because stages multiply them.
pub(super) const BATCH_ROWS: usize = 512;
const BATCH_BYTES: usize = 64 << 10;
/// A crash costs no more than this much work, in time or in rows.
const COMMIT_AFTER: Duration = Duration::from_secs(2);
const COMMIT_ROWS: usize = 20_000;

/// Rows of one step, with what it turned away meanwhile.
pub(super) struct Batch {
    pub step: usize,
    pub rows: Table,
    pub rejects: Vec<Reject>,
}

/// What takes the batches.
pub(super) trait Outlet {
    fn take(&mut self, batch: Batch) -> Result<(), Error>;

    /// Brings every batch taken to its sinks, and gives each one's mark.
    fn commit(&mut self) -> Result<Vec<(&str, String)>, Error>;
}

/// Takes the rows of a [`Source`](super::Source).
///
/// An error from it means that the run is over, and is to be passed on.
pub struct Intake<'a> {
    step: &'a Step,
    stated: &'a Schema,
    control: &'a Control,
    outlet: &'a mut dyn Outlet,
    batch: Batch,
    bytes: usize,
    rows: u64,
    memory: Option<Memory<'a>>,
    /// This reader's number, and how many share the source.
    share: (u128, u128),
    skipped: u64,
    /// Why no more rows are wanted.
    end: Option<Result<Stop, Error>>,
}

/// The journal, and what it has yet to be told.
struct Memory<'a> {
    journal: &'a mut dyn Journal,
    done: Vec<(Key, String)>,
    keys: FxHashSet<Key>,
    since: Instant,
}

impl<'a> Intake<'a> {
    /// Gives a row, with a value for each column that the source produces. With a catalog, a row
    /// that was given before is passed over.
    pub fn push(&mut self, values: impl IntoIterator<Item = Value>) -> Result<(), Error> {
        let mut row: Vec<_> = values.into_iter().collect();
        self.rows += 1;
        let key = self.memory.is_some().then(|| digest(&row));
        if self.guarded(|intake| intake.has_seen(key))? {
            return Ok(());
        }
        let named = self.stated.position("document").and_then(|place| row.get(place));
        let document = named.cloned().unwrap_or_else(|| format!("row {}", self.rows).into());
        let is_named = named.is_some();
        if self.stated.position("source").is_none() {
            row.push(self.step.name.as_str().into());
        }
        row.extend((!is_named).then(|| document.clone()));
        self.bytes += row.iter().map(Value::weight).sum::<usize>();
        self.batch.rows.push(row)?;
        self.note_done(key, document.as_text().unwrap_or_default());
        self.guarded(Self::pass_on_if_due)
    }

    /// Calls `read` to fetch a document and push its rows, unless a catalog has seen this version
    /// of it. An error from `read` rejects the document, which the next run tries again.
    ///
    /// `version` is any text that changes when the document does. With none, it is always read.
    pub fn once(
        &mut self,
        document: &str,
        version: Option<&str>,
        read: impl FnOnce(&mut Self) -> Result<(), BoxError>,
    ) -> Result<(), Error> {
        if digest([&document.into()]) % self.share.1 != self.share.0 {
            return Ok(());
        }
        // The null keeps this key apart from that of a row with the same two texts.
        let key = version.map(|version| digest(&[document.into(), version.into(), Value::Null]));
        if self.guarded(|intake| intake.has_seen(key))? {
            return Ok(());
        }
        match read(self) {
            _ if self.end.is_some() => Err(Error::Cancelled),
            Ok(()) => {
                self.note_done(key, document);
                self.guarded(Self::pass_on_if_due)
            }
            Err(reason) => self.reject(document, reason),
        }
    }

    /// Lists a document among the run's rejects. The run goes on.
    pub fn reject(&mut self, document: &str, reason: impl Display) -> Result<(), Error> {
        self.batch.rejects.push(Reject::new(&self.step.name, document, reason));
        self.guarded(Self::pass_on_if_due)
    }

    /// The run's control, for a source that waits.
    pub fn control(&self) -> &'a Control {
        self.control
    }

    /// Keeps the reason for stopping here, so that a source cannot reword it or swallow it.
    fn guarded<T>(&mut self, act: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        if self.end.is_none() {
            self.end = Some(match self.control.check().map(|()| act(self)) {
                Ok(Ok(result)) => return Ok(result),
                Ok(Err(error)) => Err(error),
                Err(stop) => Ok(stop),
            });
        }
        Err(Error::Cancelled)
    }

    fn has_seen(&mut self, key: Option<Key>) -> Result<bool, Error> {
        let (Some(memory), Some(key)) = (&self.memory, key) else { return Ok(false) };
        let recorded = || memory.journal.has(&self.step.name, key);
        let is_seen = memory.keys.contains(&key) || recorded().map_err(|e| self.step.failed(e))?;
        self.skipped += u64::from(is_seen);
        Ok(is_seen)
    }

    fn note_done(&mut self, key: Option<Key>, document: &str) {
        if let (Some(memory), Some(key)) = (&mut self.memory, key) {
            memory.keys.insert(key);
            memory.done.push((key, document.into()));
        }
    }

    fn pass_on_if_due(&mut self) -> Result<(), Error> {
        let is_due = |memory: &Memory| {
            memory.done.len() >= COMMIT_ROWS || memory.since.elapsed() > COMMIT_AFTER
        };
        if self.memory.as_ref().is_some_and(is_due) {
            return self.commit();
        }
        let rows = self.batch.rows.len() + self.batch.rejects.len();
        if rows >= BATCH_ROWS || self.bytes >= BATCH_BYTES { self.pass_on() } else { Ok(()) }
    }

    fn pass_on(&mut self) -> Result<(), Error> {
        self.bytes = 0;
        self.control.report("extracting", self.rows, None);
        let rows = Table::new(self.batch.rows.schema().clone());
        let next = Batch { step: self.batch.step, rows, rejects: Vec::new() };
        self.outlet.take(std::mem::replace(&mut self.batch, next))
    }

    fn commit(&mut self) -> Result<(), Error> {
        self.pass_on()?;
        let Some(memory) = &mut self.memory else { return Ok(()) };
        let marks = self.outlet.commit()?;
        let recorded = memory.journal.commit(Some(&self.step.name), &memory.done, &marks);
        recorded.map_err(|cause| self.step.failed(cause))?;
        tracing::debug!(source = self.step.name, rows = memory.done.len(), "committed");
        memory.done.clear();
        memory.keys.clear();
        memory.since = Instant::now();
        Ok(())
    }
}

/// Reads the step, if it is a source. Says how much was seen before, and why it stopped early.
pub(super) fn read<'a>(
    (plan, position): (&'a Plan<'a>, usize),
    share: (u128, u128),
    control: &'a Control,
    journal: Option<&'a mut dyn Journal>,
    outlet: &'a mut dyn Outlet,
) -> Result<(u64, Option<Stop>), Error> {
    let step = &plan.steps[position];
    let Role::Source(source) = &step.role else { return Ok((0, None)) };
    let rows = Table::new(plan.schemas[position].clone());
    let (done, keys, since) = (Vec::new(), FxHashSet::default(), Instant::now());
    let mut intake = Intake {
        step,
        stated: &plan.stated[position],
        control,
        outlet,
        batch: Batch { step: position, rows, rejects: Vec::new() },
        bytes: 0,
        rows: 0,
        memory: journal.map(|journal| Memory { journal, done, keys, since }),
        share,
        skipped: 0,
        end: None,
    };
    let result = source.read(&mut intake);
    let stop = intake.end.take().transpose()?;
    // A source that was waiting gives up without having asked the intake.
    let stop = stop.or_else(|| result.as_ref().err().and_then(|_| control.check().err()));
    match stop {
        Some(Stop::Cancelled) => return Err(Error::Cancelled),
        Some(_) => {}
        None => result.map_err(|cause| step.failed(cause))?,
    }
    intake.commit()?;
    Ok((intake.skipped, stop))
}

/// Reads one of several equal shares of a source, for [`run_batches`](super::flow::run_batches)
/// to go on with in another process. `send` gets each batch as bytes.
pub fn read_share(
    pipeline: &Pipeline,
    source: &str,
    (share, of): (usize, usize),
    send: impl FnMut(Vec<u8>) -> Result<(), Error>,
) -> Result<(), Error> {
    struct Sender<F>(F);

    impl<F: FnMut(Vec<u8>) -> Result<(), Error>> Outlet for Sender<F> {
        fn take(&mut self, batch: Batch) -> Result<(), Error> {
            (self.0)(batch.to_bytes())
        }

        fn commit(&mut self) -> Result<Vec<(&str, String)>, Error> {
            Ok(Vec::new())
        }
    }

    let plan = Plan::new(pipeline)?;
    let position = plan.steps.iter().position(|step| step.name == source);
    let position = position.ok_or_else(|| Error::invalid_input(source, "there is no such step"))?;
    let share = (share as u128, of as u128);
    read((&plan, position), share, &pipeline.control, None, &mut Sender(send)).map(drop)
}
