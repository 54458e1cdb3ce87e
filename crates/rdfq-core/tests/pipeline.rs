//! The engine of pipelines, against plain loops.

use rdfq_core::pipeline::internal::{Journal, Key, read_share, run_batches, run_journalled};
use rdfq_core::pipeline::*;
use rdfq_core::{BoxError, Control, Error};
use std::collections::HashSet;
use std::io;
use std::sync::Mutex;
use std::time::Duration;

fn one_number() -> Schema {
    Schema::new().with("n", Type::Integer)
}

fn table(count: i64) -> Table {
    let mut table = Table::new(one_number());
    (0..count).for_each(|n| table.push([n.into()]).unwrap());
    table
}

fn numbers(table: &Table) -> Vec<i64> {
    table.column("n").unwrap().iter().map(|value| value.as_integer().unwrap()).collect()
}

/// Gives `n % 3` rows of `n + self.0`, and then fails on multiples of 7.
struct Spread(i64);

fn spread(add: i64, numbers: impl IntoIterator<Item = i64>) -> Vec<i64> {
    numbers.into_iter().filter(|n| n % 7 != 0).flat_map(|n| vec![n + add; n as usize % 3]).collect()
}

impl RowStage for Spread {
    fn requires(&self) -> Schema {
        one_number()
    }

    fn adds(&self) -> Schema {
        one_number()
    }

    fn process(&self, row: Row<'_>, out: &mut Output<'_>) -> Result<(), BoxError> {
        let n = row.get("n").as_integer().unwrap();
        (0..n % 3).try_for_each(|_| out.extend(row, [(n + self.0).into()]))?;
        if n % 7 == 0 { Err("seven".into()) } else { Ok(()) }
    }
}

/// Gives the sum of each of its two inputs.
#[derive(Default)]
struct Sums([i64; 2]);

impl Stage for Sums {
    fn requires(&self, _: usize) -> Schema {
        one_number()
    }

    fn produces(&self, _: &[Schema]) -> Result<Schema, BoxError> {
        Ok(one_number())
    }

    fn scope(&self) -> Scope {
        Scope::Whole
    }

    fn open(&self) -> Result<Box<dyn Worker + '_>, BoxError> {
        Ok(Box::new(Self::default()))
    }
}

impl Worker for Sums {
    fn push(&mut self, input: usize, batch: &Table, _: &mut Output<'_>) -> Result<(), BoxError> {
        self.0[input] += numbers(batch).iter().sum::<i64>();
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut Output<'_>) -> Result<(), BoxError> {
        Ok(self.0.into_iter().try_for_each(|sum| out.push([sum.into()]))?)
    }
}

#[test]
fn branches_and_merges_give_what_loops_do_on_any_number_of_threads() {
    let mut rng = fastrand::Rng::with_seed(1);
    for count in [0, 1, rng.i64(2..3000), 9000] {
        let (add, other) = (rng.i64(0..50), rng.i64(0..50));
        let run = |threads| {
            let [merged, sums, rejects] = [(); 3].map(|()| Collector::new());
            let pipeline = Pipeline::new()
                .with_stage("both", Spread(0), ["left", "right"])
                .with_source("in", table(count))
                .with_stage("left", Spread(add), ["in"])
                .with_stage("right", Spread(other), ["in"])
                .with_stage("sums", Sums::default(), ["both", "in"])
                .with_stage("last", Spread(1), ["sums"])
                .with_sink("a", merged.clone(), ["both"])
                .with_sink("b", sums.clone(), ["last"])
                .with_sink("c", rejects.clone(), ["rejects"]);
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            (pool.install(|| pipeline.run()).unwrap(), [merged, sums, rejects].map(|it| it.table()))
        };
        let (summary, [merged, sums, rejects]) = run(1);
        assert!(run(3) == (summary.clone(), [merged.clone(), sums.clone(), rejects.clone()]));
        let mut expected = spread(0, [spread(add, 0..count), spread(other, 0..count)].concat());
        assert_eq!(numbers(&sums), spread(1, [expected.iter().sum(), (0..count).sum()]));
        let mut found = numbers(&merged);
        [&mut found, &mut expected].into_iter().for_each(|numbers| numbers.sort_unstable());
        assert_eq!(found, expected);
        assert_eq!(summary.steps()[2].failures(), (0..count).step_by(7).count() as u64);
        assert_eq!(
            summary.steps().iter().map(StepSummary::failures).sum::<u64>(),
            rejects.len() as u64
        );
    }
}

fn chain(count: i64, sink: impl Sink + 'static) -> Pipeline {
    let pipeline = Pipeline::new().with_source("in", table(count));
    pipeline.with_stage("spread", Spread(1), ["in"]).with_sink("out", sink, ["spread"])
}

#[test]
fn batches_that_travel_as_bytes_give_the_same_rows() {
    let (rows, mut batches) = (Collector::new(), Vec::new());
    let pipeline = chain(2000, rows.clone());
    let keep = |batch| {
        batches.push(batch);
        Ok(())
    };
    read_share(&pipeline, "in", (0, 1), keep).unwrap();
    assert_eq!(run_batches(&pipeline, batches.into_iter()).unwrap().steps()[0].rows_out(), 2000);
    assert_eq!(numbers(&rows.table()), spread(1, 0..2000));
}

#[test]
fn a_run_that_is_stopped_says_so() {
    let pipeline = chain(10, Collector::new());
    let late = Control::new().with_time_limit(Duration::ZERO);
    assert!(pipeline.clone().with_control(late.clone()).run().unwrap().incomplete().is_some());
    late.cancel();
    assert!(matches!(pipeline.with_control(late).run(), Err(Error::Cancelled)));
}

/// Calls a function for each row.
struct Calling(fn(&mut Output<'_>) -> Result<(), BoxError>);

impl Stage for Calling {
    fn requires(&self, _: usize) -> Schema {
        one_number()
    }

    fn produces(&self, _: &[Schema]) -> Result<Schema, BoxError> {
        Ok(one_number())
    }

    fn scope(&self) -> Scope {
        Scope::Whole
    }

    fn open(&self) -> Result<Box<dyn Worker + '_>, BoxError> {
        Ok(Box::new(Self(self.0)))
    }
}

impl Worker for Calling {
    fn push(&mut self, _: usize, batch: &Table, out: &mut Output<'_>) -> Result<(), BoxError> {
        batch.rows().try_for_each(|_| self.0(out))
    }
}

fn calling(call: fn(&mut Output<'_>) -> Result<(), BoxError>) -> Pipeline {
    let pipeline = Pipeline::new().with_source("in", table(1));
    pipeline.with_stage("own", Calling(call), ["in"]).with_sink("out", Collector::new(), ["own"])
}

#[test]
fn a_stage_sees_the_time_limit() {
    let pipeline = calling(|out| {
        std::thread::sleep(out.control().time_left().unwrap_or_default());
        if out.control().is_out_of_time() {
            out.mark_incomplete("it ran out of time");
        }
        Ok(())
    });
    assert_eq!(pipeline.run().unwrap().incomplete(), None);
    let control = Control::new().with_time_limit(Duration::from_secs(2));
    assert!(!control.is_out_of_time() && control.time_left() <= Some(Duration::from_secs(2)));
    let summary = pipeline.with_control(control.clone()).run().unwrap();
    assert_eq!(summary.incomplete().unwrap().to_string(), "step `own`: it ran out of time");
    assert_eq!(control.time_left(), Some(Duration::ZERO));
}

#[test]
fn the_io_error_of_a_step_is_the_source_of_the_runs() {
    let bare = calling(|_| Err(io::Error::from(io::ErrorKind::StorageFull).into()));
    let placed = calling(|_| Err(Error::io("a file", io::ErrorKind::StorageFull.into()).into()));
    for pipeline in [bare, placed] {
        let error = pipeline.run().unwrap_err();
        let source = std::error::Error::source(&error).unwrap().downcast_ref::<io::Error>();
        assert_eq!(source.unwrap().kind(), io::ErrorKind::StorageFull);
        assert!(error.to_string().starts_with("step `own`: "), "{error}");
    }
}

/// Keeps what it is given even if the run fails, as a file does.
#[derive(Clone, Copy)]
struct Durable(&'static Mutex<Vec<i64>>);

impl Sink for Durable {
    fn requires(&self) -> Schema {
        one_number()
    }

    fn open(&self, _: &Schema, mark: Option<&str>) -> Result<Box<dyn Writer + '_>, BoxError> {
        self.0.lock().unwrap().truncate(mark.unwrap().parse().unwrap_or(0));
        Ok(Box::new(*self))
    }
}

impl Writer for Durable {
    fn write(&mut self, batch: &Table) -> Result<(), BoxError> {
        self.0.lock().unwrap().extend(numbers(batch));
        Ok(())
    }

    fn commit(&mut self) -> Result<String, BoxError> {
        Ok(self.0.lock().unwrap().len().to_string())
    }
}

#[derive(Default)]
struct Failing {
    keys: HashSet<Key>,
    mark: String,
    commits: usize,
}

impl Journal for Failing {
    fn has(&self, _: &str, key: Key) -> Result<bool, BoxError> {
        Ok(self.keys.contains(&key))
    }

    fn mark(&self, _: &str) -> Result<String, BoxError> {
        Ok(self.mark.clone())
    }

    fn commit(
        &mut self,
        _: Option<&str>,
        done: &[(Key, String)],
        marks: &[(&str, String)],
    ) -> Result<(), BoxError> {
        self.commits += 1;
        if self.commits.is_multiple_of(3) {
            return Err("the power went off".into());
        }
        self.keys.extend(done.iter().map(|(key, _)| key));
        self.mark.clone_from(&marks[0].1);
        Ok(())
    }
}

#[test]
fn a_crash_after_the_sinks_commit_and_before_the_journal_does_doubles_nothing() {
    static KEPT: Mutex<Vec<i64>> = Mutex::new(Vec::new());
    let (pipeline, mut journal) = (chain(50_000, Durable(&KEPT)), Failing::default());
    let crashes = (0..100).take_while(|_| run_journalled(&pipeline, &mut journal).is_err()).count();
    assert!(crashes >= 2 && *KEPT.lock().unwrap() == spread(1, 0..50_000));
}

/// Says that it adds one number, and gives these values.
struct Gives(Vec<Value>);

impl RowStage for Gives {
    fn requires(&self) -> Schema {
        one_number()
    }

    fn adds(&self) -> Schema {
        Schema::new().with("m", Type::Integer)
    }

    fn process(&self, row: Row<'_>, out: &mut Output<'_>) -> Result<(), BoxError> {
        Ok(out.extend(row, self.0.clone())?)
    }
}

#[test]
fn values_that_do_not_fit_a_stages_own_columns_fail_the_run() {
    for values in [vec![], vec![1.into(), 2.into()], vec!["one".into()]] {
        let pipeline = Pipeline::new()
            .with_source("numbers", table(3))
            .with_stage("mine", Gives(values), ["numbers"])
            .with_sink("kept", Collector::new(), ["mine"]);
        assert!(pipeline.run().unwrap_err().to_string().contains("`mine`"));
    }
}
