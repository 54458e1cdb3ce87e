//! The jobs whose results are only text.

use crate::data::Data;
use crate::options::{Options, invalid};
use crate::running::{run, written};
use pyo3::prelude::*;
use rdfq::matching::Matcher;
use rdfq::profile::{Profiler, Task};
use rdfq::{Incomplete, dc, shacl};

/// How much of each list the text shows.
const SHOWN: usize = 10;

#[derive(Default, IntoPyObject)]
pub struct Outcome {
    pub json: String,
    pub text: String,
    /// Shapes as Turtle, or rules as a rule file.
    pub file: String,
    pub incomplete: Option<String>,
    pub warnings: Vec<String>,
}

impl Outcome {
    pub fn new(json: String, text: String, incomplete: Option<&Incomplete>) -> Self {
        Self { json, text, incomplete: incomplete.map(ToString::to_string), ..Self::default() }
    }
}

#[pyfunction]
pub fn validate(py: Python<'_>, data: &Data, options: Options<'_>) -> PyResult<Outcome> {
    let (graph, sources, control) = (data.graph.clone(), data.sources.clone(), options.control()?);
    let shapes = options.graph("shapes")?.ok_or_else(|| invalid("shapes", "none were given"))?;
    let (ontology, infer) = (options.graph("ontology")?, options.names("infer")?);
    if let Some(other) = infer.iter().find(|it| !["rdfs", "rules"].contains(&it.as_str())) {
        return Err(invalid("infer", format!("`{other}` is neither rdfs nor rules")));
    }
    run(py, control.clone(), move || {
        let validator = shacl::Validator::new(&shacl::Shapes::from_graph(&shapes)?)
            .with_rdfs(infer.iter().any(|it| it == "rdfs"))
            .with_rules(infer.iter().any(|it| it == "rules"))
            .with_control(control);
        let validator = ontology.iter().fold(validator, shacl::Validator::with_ontology);
        let mut report = validator.run(&graph)?;
        sources.iter().try_for_each(|it| report.locate(&graph, it))?;
        let json = written(|out| report.write_json(out))?;
        let text = written(|out| report.write_text(out, SHOWN))?;
        let warnings = report.warnings().to_vec();
        Ok(Outcome { warnings, ..Outcome::new(json, text, report.incomplete()) })
    })
}

#[pyfunction]
pub fn shapes(py: Python<'_>, data: &Data, options: Options<'_>) -> PyResult<Outcome> {
    let (graph, control) = (data.graph.clone(), options.control()?);
    let mut discovery = shacl::Discovery::new().with_control(control.clone());
    discovery = options.set(discovery, "tolerance", shacl::Discovery::with_tolerance)?;
    discovery = options.set(discovery, "min_support", shacl::Discovery::with_min_support)?;
    discovery = options.set(discovery, "depth", shacl::Discovery::with_depth)?;
    discovery = options.set(discovery, "closed", shacl::Discovery::with_closed)?;
    discovery = options.set(discovery, "top", shacl::Discovery::with_top)?;
    run(py, control, move || {
        let found = discovery.run(&graph)?;
        let (json, text) =
            (written(|out| found.write_json(out))?, written(|out| found.write_text(out))?);
        let file = written(|out| found.write_turtle(out))?;
        Ok(Outcome { file, ..Outcome::new(json, text, found.incomplete()) })
    })
}

#[pyfunction]
pub fn rules(py: Python<'_>, data: &Data, options: Options<'_>) -> PyResult<Outcome> {
    let (graph, control) = (data.graph.clone(), options.control()?);
    let mut discovery = dc::Discovery::new().with_control(control.clone());
    discovery = options.set(discovery, "tolerance", dc::Discovery::with_tolerance)?;
    discovery = options.set(discovery, "min_support", dc::Discovery::with_min_support)?;
    discovery = discovery.with_top(options.get("top")?.unwrap_or(usize::MAX));
    discovery = options.set(discovery, "seed", dc::Discovery::with_seed)?;
    run(py, control, move || {
        let rules = discovery.run(&graph)?;
        let (json, text) =
            (written(|out| rules.write_json(out))?, written(|out| rules.write_text(out))?);
        let file = written(|out| rules.write_dc(out))?;
        Ok(Outcome { file, ..Outcome::new(json, text, rules.incomplete()) })
    })
}

#[pyfunction]
pub fn duplicates(py: Python<'_>, data: &Data, options: Options<'_>) -> PyResult<Outcome> {
    let (graph, control) = (data.graph.clone(), options.control()?);
    run(py, control.clone(), move || {
        let found = Matcher::new().with_control(control).run(&graph)?;
        let text = written(|out| found.write_text(out, SHOWN))?;
        Ok(Outcome::new(written(|out| found.write_json(out))?, text, found.incomplete()))
    })
}

fn task(name: &str) -> PyResult<Task> {
    Ok(match name {
        "ucc" => Task::Keys,
        "fd" => Task::Functional,
        "ind" => Task::Inclusion,
        "od" => Task::Order,
        "stats" => Task::Statistics,
        "md" => Task::Matching,
        "mvd" => Task::Multivalued,
        _ => {
            return Err(invalid(
                "find",
                format!("`{name}` is not ucc, fd, ind, od, stats, md or mvd"),
            ));
        }
    })
}

#[pyfunction]
pub fn profile(py: Python<'_>, data: &Data, options: Options<'_>) -> PyResult<Outcome> {
    let (graph, control) = (data.graph.clone(), options.control()?);
    let mut profiler = Profiler::new().with_control(control.clone());
    profiler = options.set(profiler, "tolerance", Profiler::with_tolerance)?;
    profiler = options.set(profiler, "max_columns", Profiler::with_max_columns)?;
    profiler = options.set(profiler, "max_candidates", Profiler::with_max_candidates)?;
    let tasks = options.names("find")?.iter().map(|it| task(it)).collect::<PyResult<Vec<_>>>()?;
    if !tasks.is_empty() {
        profiler = profiler.with_tasks(tasks);
    }
    run(py, control, move || {
        let profile = profiler.run(&graph)?;
        let text = written(|out| profile.write_text(out, SHOWN))?;
        Ok(Outcome::new(written(|out| profile.write_json(out))?, text, profile.incomplete()))
    })
}
