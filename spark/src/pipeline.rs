//! A pipeline in two halves: its sources give batches as bytes, and the rest takes them.

use crate::{failed, written};
use pyo3::prelude::*;
use rdfq::extract::Layout;
use rdfq::pipeline::internal::{outline, read_share, run_batches};
use rdfq::pipeline::{Registry, Schema, Sink, Table, Writer};
use rdfq::{BoxError, Error};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

type Shared<T> = Arc<Mutex<Vec<T>>>;

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Stands in for the sink `file`, because Spark's own writer makes a retried task harmless.
#[derive(Clone)]
struct Lines {
    path: String,
    layout: Layout,
    into: Shared<(String, String)>,
}

impl Sink for Lines {
    fn requires(&self) -> Schema {
        self.layout.requires()
    }

    fn open(&self, _: &Schema, _: Option<&str>) -> Result<Box<dyn Writer + '_>, BoxError> {
        Ok(Box::new(self.clone()))
    }
}

impl Writer for Lines {
    fn write(&mut self, batch: &Table) -> Result<(), BoxError> {
        // Spark ends each of its rows with a line break.
        if let Some(lines) = self.layout.lines(batch)?.strip_suffix('\n') {
            locked(&self.into).push((self.path.clone(), lines.into()));
        }
        Ok(())
    }
}

#[pyclass(frozen)]
pub struct Pipeline {
    pipeline: rdfq::pipeline::Pipeline,
    paths: Vec<String>,
    lines: Shared<(String, String)>,
}

#[pymethods]
impl Pipeline {
    #[new]
    fn new(path: PathBuf, text: &str) -> PyResult<Self> {
        let (paths, lines) = (Shared::default(), Shared::default());
        let (noted, into) = (paths.clone(), lines.clone());
        let registry = Registry::new().with_sink("file", move |settings| {
            let (given, (local, layout)) = (settings.require::<String>("path")?, settings.file()?);
            let path =
                if given.contains("://") { given } else { format!("file://{}", local.display()) };
            locked(&noted).push(path.clone());
            Ok(Lines { path, layout, into: into.clone() })
        });
        let file = registry.parse(path, text).map_err(failed)?;
        if file.catalog().is_some() {
            return Err(failed("a catalog serves one machine; take `catalog` out of the file"));
        }
        Ok(Self { pipeline: file.pipeline().clone(), paths: locked(&paths).clone(), lines })
    }

    /// The sources, each with whether it can be shared out, and the paths that are written.
    #[allow(clippy::type_complexity, reason = "Python takes tuples")]
    fn outline(&self) -> PyResult<(Vec<(String, bool)>, Vec<String>)> {
        let outline = outline(&self.pipeline).map_err(failed)?;
        match outline.whole_input_stages.first() {
            Some(stage) => {
                Err(failed(format!("step `{stage}` needs its whole input, so cannot run on Spark")))
            }
            None => Ok((outline.sources, self.paths.clone())),
        }
    }

    fn read(&self, source: String, share: usize, of: usize) -> Batches {
        let (pipeline, (sender, receiver)) = (self.pipeline.clone(), sync_channel(4));
        // A source pushes its rows, and Python pulls. The last message tells an end from a crash.
        std::thread::spawn(move || {
            let send = |batch| sender.send(Ok(Some(batch))).map_err(|_| Error::Cancelled);
            let _may_have_left =
                sender.send(read_share(&pipeline, &source, (share, of), send).map(|()| None));
        });
        Batches(Mutex::new(receiver))
    }

    /// The summary as JSON, and the lines for each path.
    fn run(&self, batches: Vec<Vec<u8>>) -> PyResult<(String, Vec<(String, String)>)> {
        let summary = run_batches(&self.pipeline, batches.into_iter()).map_err(failed)?;
        Ok((written(|out| summary.write_json(out))?, locked(&self.lines).split_off(0)))
    }
}

#[pyclass(frozen)]
pub struct Batches(Mutex<Receiver<Result<Option<Vec<u8>>, Error>>>);

#[pymethods]
impl Batches {
    /// The next batch, or `None` after the last.
    fn next(&self) -> PyResult<Option<Vec<u8>>> {
        locked(&self.0)
            .recv()
            .map_err(|_| failed("the source stopped unexpectedly"))?
            .map_err(failed)
    }
}
