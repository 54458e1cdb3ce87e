//! The monitor, which takes one call at a time.

use crate::audit::Plan;
use crate::data::Data;
use crate::errors::raised;
use crate::jobs::Outcome;
use crate::options::Options;
use crate::running::{pool, run, written};
use pyo3::prelude::*;
use rdfq::Error;
use rdfq::patch::{Patch, Quad};
use std::sync::Mutex;

#[pyclass(frozen, module = "rdfq._native")]
pub struct Monitor {
    monitor: Mutex<rdfq::Monitor>,
    #[pyo3(get)]
    warnings: Vec<String>,
}

impl Monitor {
    /// A signal waits until `work` is done, so that no change is made in part.
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut rdfq::Monitor) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let broken = |_| Error::invalid_input("the monitor", "an earlier call left it broken");
        py.detach(|| {
            let mut guard = self.monitor.lock().map_err(broken).map_err(raised)?;
            let monitor = &mut *guard;
            pool()?.install(|| work(monitor)).map_err(raised)
        })
    }
}

#[pymethods]
impl Monitor {
    #[new]
    fn new(py: Python<'_>, data: &Data, options: Options<'_>) -> PyResult<Self> {
        let (graph, control) = (data.graph.clone(), options.control()?);
        let plan = Plan::new(&options, &control)?;
        run(py, control, move || {
            let (audit, warnings) = plan.for_graph(&graph)?;
            Ok(Self { monitor: Mutex::new(rdfq::Monitor::new(&graph, &audit)?), warnings })
        })
    }

    fn apply(&self, py: Python<'_>, options: Options<'_>) -> PyResult<Outcome> {
        let text = options.get::<String>("patch")?.unwrap_or_default();
        let (removed, added) = (options.graph("remove")?, options.graph("add")?);
        self.with(py, |monitor| {
            let mut patch = Patch::parse("the patch", &text)?;
            removed
                .iter()
                .flat_map(|it| it.triples())
                .for_each(|it| patch.remove(Quad::new(it, None)));
            added.iter().flat_map(|it| it.triples()).for_each(|it| patch.add(Quad::new(it, None)));
            let effect = monitor.apply(&patch);
            let text = written(|out| effect.write_text(out))?;
            Ok(Outcome::new(written(|out| effect.write_json(out))?, text, effect.incomplete()))
        })
    }

    fn undo(&self, py: Python<'_>) -> PyResult<()> {
        self.with(py, |monitor| {
            monitor.undo();
            Ok(())
        })
    }

    fn findings(&self, py: Python<'_>) -> PyResult<Outcome> {
        self.with(py, |monitor| {
            let findings = monitor.findings();
            let json = written(|out| findings.write_json(out))?;
            Ok(Outcome::new(json, String::new(), findings.incomplete()))
        })
    }
}
