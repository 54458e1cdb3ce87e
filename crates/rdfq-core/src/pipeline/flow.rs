//! Carries batches from the sources to the sinks.
//!
//! Batches are gathered into a round. Each goes through all the row-wise stages on one thread,
//! while the round before is handed, in order, to the sinks and the whole-input stages. So at most
//! two rounds are in memory, and the order of rows does not depend on the threads.

use super::intake::{self, BATCH_ROWS, Batch, Outlet};
use super::journal::Journal;
use super::plan::{Plan, Role};
use super::{Output, Pipeline, Reject, Scope, StepSummary, Summary, Table, Worker, Writer};
use crate::{BoxError, Control, Error, Incomplete};
use rayon::prelude::*;
use std::borrow::Cow;

const BATCHES_PER_THREAD: usize = 4;

pub(super) fn run(
    pipeline: &Pipeline,
    mut journal: Option<&mut dyn Journal>,
) -> Result<Summary, Error> {
    let plan = Plan::new(pipeline)?;
    if let Some(step) = plan.steps.iter().find(|step| step.needs_whole_input())
        && journal.is_some()
    {
        return Err(
            step.error("it needs its whole input, but with a catalog it gets only new rows")
        );
    }
    let mut flow = Flow::open(&plan, &pipeline.control, journal.as_deref())?;
    if let Some(journal) = &mut journal {
        // From here on, whatever a sink holds past its mark is known to be ours.
        let marks = flow.commit()?;
        journal.commit(None, &[], &marks).map_err(|it| Error::caused_by("the catalog", it))?;
    }
    for position in 0..plan.steps.len() {
        let journal = journal.as_mut().map(|journal| &mut **journal as &mut dyn Journal);
        let (skipped, stop) =
            intake::read((&plan, position), (0, 1), &pipeline.control, journal, &mut flow)?;
        flow.ends.summary.steps[position].skipped = skipped;
        if let Some(stop) = stop {
            flow.ends.summary.incomplete = Some(stop.into_incomplete()?);
            break;
        }
    }
    flow.finish()
}

/// Runs a pipeline on the rows that `journal` has not seen.
pub fn run_journalled(pipeline: &Pipeline, journal: &mut dyn Journal) -> Result<Summary, Error> {
    run(pipeline, Some(journal))
}

/// Runs a pipeline on batches from [`read_share`](intake::read_share), in place of its sources.
pub fn run_batches(
    pipeline: &Pipeline,
    batches: impl Iterator<Item = Vec<u8>>,
) -> Result<Summary, Error> {
    let plan = Plan::new(pipeline)?;
    let mut flow = Flow::open(&plan, &pipeline.control, None)?;
    for bytes in batches {
        flow.take(Batch::from_bytes(&plan, &bytes)?)?;
    }
    flow.finish()
}

struct Flow<'a> {
    plan: &'a Plan<'a>,
    control: &'a Control,
    waiting: Vec<Batch>,
    processed: Vec<Passage>,
    ends: Ends<'a>,
}

/// All that one batch became.
struct Passage {
    /// By step, the rows that it gave, for as long as a sink or a whole-input stage wants them.
    tables: Vec<Option<Table>>,
    /// By step, how many those were.
    counts: Vec<u64>,
    rejects: Vec<(usize, Reject)>,
    incomplete: Option<String>,
}

/// The steps that take rows in order.
struct Ends<'a> {
    workers: Vec<Option<(Box<dyn Worker + 'a>, Output<'a>)>>,
    writers: Vec<Option<Box<dyn Writer + 'a>>>,
    summary: Summary,
}

impl<'a> Flow<'a> {
    fn open(
        plan: &'a Plan<'a>,
        control: &'a Control,
        journal: Option<&(dyn Journal + '_)>,
    ) -> Result<Self, Error> {
        let (mut workers, mut writers, mut steps) = (Vec::new(), Vec::new(), Vec::new());
        for (step, schema) in plan.steps.iter().zip(&plan.schemas) {
            let open = || -> Result<_, BoxError> {
                Ok(match &step.role {
                    Role::Stage(stage) if stage.scope() == Scope::Whole => {
                        (Some((stage.open()?, Output::new(&step.name, schema, control))), None)
                    }
                    Role::Sink(sink) => {
                        let mark = journal.map(|journal| journal.mark(&step.name)).transpose()?;
                        (None, Some(sink.open(schema, mark.as_deref())?))
                    }
                    _ => (None, None),
                })
            };
            let (worker, writer) = open().map_err(|cause| step.failed(cause))?;
            workers.push(worker);
            writers.push(writer);
            steps.push(StepSummary::new(&step.name));
        }
        tracing::info!(steps = steps.len(), "pipeline started");
        let ends = Ends { workers, writers, summary: Summary { steps, incomplete: None } };
        Ok(Self { plan, control, waiting: Vec::new(), processed: Vec::new(), ends })
    }

    /// Processes the waiting batches, and delivers those processed before.
    fn advance(&mut self) -> Result<(), Error> {
        let (plan, control) = (self.plan, self.control);
        let (waiting, processed) = (self.waiting.split_off(0), self.processed.split_off(0));
        let (delivered, passages): (_, Vec<_>) = rayon::join(
            || processed.into_iter().try_for_each(|passage| self.ends.deliver(plan, passage)),
            || waiting.into_par_iter().map(|batch| process(plan, control, batch)).collect(),
        );
        delivered?;
        self.processed = passages.into_iter().collect::<Result<_, _>>()?;
        Ok(())
    }

    fn drain(&mut self) -> Result<(), Error> {
        self.advance()?;
        self.advance()
    }

    fn finish(mut self) -> Result<Summary, Error> {
        self.drain()?;
        for &step in &self.plan.order {
            let Some((worker, mut out)) = self.ends.workers[step].take() else { continue };
            worker.finish(&mut out).map_err(|cause| self.plan.steps[step].failed(cause))?;
            self.ends.note_incomplete(out.incomplete);
            for rows in out.table.batches(BATCH_ROWS) {
                self.take(Batch { step, rows, rejects: Vec::new() })?;
            }
            self.take(Batch { step, rows: Table::default(), rejects: out.rejects })?;
            self.drain()?;
        }
        for (step, writer) in self.plan.steps.iter().zip(self.ends.writers) {
            writer.map_or(Ok(()), Writer::finish).map_err(|cause| step.failed(cause))?;
        }
        for step in &self.ends.summary.steps {
            let (rows_in, rows_out, failures) = (step.rows_in, step.rows_out, step.failures());
            tracing::info!(step = step.name, rows_in, rows_out, failures, "step finished");
        }
        Ok(self.ends.summary)
    }
}

impl Outlet for Flow<'_> {
    fn take(&mut self, batch: Batch) -> Result<(), Error> {
        self.waiting.push(batch);
        let is_full = self.waiting.len() >= BATCHES_PER_THREAD * rayon::current_num_threads();
        if is_full { self.advance() } else { Ok(()) }
    }

    fn commit(&mut self) -> Result<Vec<(&str, String)>, Error> {
        self.drain()?;
        let mut marks = Vec::new();
        for (step, writer) in self.plan.steps.iter().zip(&mut self.ends.writers) {
            if let Some(writer) = writer {
                marks.push((&*step.name, writer.commit().map_err(|cause| step.failed(cause))?));
            }
        }
        Ok(marks)
    }
}

/// Takes a batch through every row-wise stage that it reaches.
fn process(plan: &Plan<'_>, control: &Control, batch: Batch) -> Result<Passage, Error> {
    let mut tables = vec![None; plan.schemas.len()];
    tables[batch.step] = Some(batch.rows).filter(|rows| !rows.is_empty());
    let mut rejects: Vec<_> = batch.rejects.into_iter().map(|one| (batch.step, one)).collect();
    let mut incomplete = None;
    for &position in &plan.order {
        let step = &plan.steps[position];
        let given = || plan.inputs[position].iter().map(|&input| tables[input].as_ref());
        let Role::Stage(stage) = &step.role else { continue };
        if stage.scope() == Scope::Whole || given().all(|rows| rows.is_none()) {
            continue;
        }
        if control.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let mut out = Output::new(&step.name, &plan.schemas[position], control);
        let mut work = || {
            let mut worker = stage.open()?;
            for (input, rows) in given().enumerate() {
                rows.map_or(Ok(()), |rows| worker.push(input, rows, &mut out))?;
            }
            worker.finish(&mut out)
        };
        work().map_err(|cause| step.failed(cause))?;
        rejects.extend(out.rejects.into_iter().map(|reject| (position, reject)));
        incomplete = incomplete.or(out.incomplete);
        tables[position] = Some(out.table).filter(|rows| !rows.is_empty());
    }
    tables[plan.rejects()] = Some(Reject::table(rejects.iter().map(|(_, reject)| reject)));
    let counts = tables.iter().map(|rows| rows.as_ref().map_or(0, Table::len) as u64).collect();
    let is_end = |step: usize| {
        plan.steps[step].needs_whole_input() || matches!(plan.steps[step].role, Role::Sink(_))
    };
    for (position, rows) in tables.iter_mut().enumerate() {
        let mut takers =
            (0..plan.steps.len()).filter(|&step| plan.inputs[step].contains(&position));
        let is_wanted = takers.any(is_end);
        rows.take_if(|rows| !is_wanted || rows.is_empty());
    }
    Ok(Passage { tables, counts, rejects, incomplete })
}

impl Ends<'_> {
    fn deliver(&mut self, plan: &Plan<'_>, passage: Passage) -> Result<(), Error> {
        self.note_incomplete(passage.incomplete);
        passage.rejects.iter().for_each(|(step, reject)| self.summary.steps[*step].note(reject));
        for (position, step) in plan.steps.iter().enumerate() {
            let summary = &mut self.summary.steps[position];
            summary.rows_out += passage.counts[position];
            for (index, &input) in plan.inputs[position].iter().enumerate() {
                summary.rows_in += passage.counts[input];
                let Some(rows) = &passage.tables[input] else { continue };
                let result = match (&mut self.workers[position], &mut self.writers[position]) {
                    (Some((worker, out)), _) => worker.push(index, rows, out),
                    (_, Some(writer)) => writer.write(&widened(rows, &plan.schemas[position])),
                    _ => Ok(()),
                };
                result.map_err(|cause| step.failed(cause))?;
            }
        }
        Ok(())
    }

    fn note_incomplete(&mut self, reason: Option<String>) {
        self.summary.incomplete = self.summary.incomplete.take().or(reason.map(Incomplete::new));
    }
}

fn widened<'t>(rows: &'t Table, schema: &super::Schema) -> Cow<'t, Table> {
    if rows.schema() == schema {
        return Cow::Borrowed(rows);
    }
    let mut wide = Table::new(schema.clone());
    wide.append(rows);
    Cow::Owned(wide)
}
