//! The audit, and its fixes in the form that each kind of data needs.

use crate::data::Data;
use crate::errors::InputError;
use crate::frame::Cells;
use crate::jobs::Outcome;
use crate::options::Options;
use crate::rdflib::{Parts, parts};
use crate::running::{run, written};
use pyo3::prelude::*;
use rdfq::check::Planner;
use rdfq::dc::Rules;
use rdfq::internal::Names;
use rdfq::patch::{Patch, Quad};
use rdfq::read::Rewritten;
use rdfq::shacl::{Shapes, internal::missing_imports};
use rdfq::{Audit, Control, Error, Graph};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// An audit with the options that can be settled only once the GIL is released.
pub struct Plan {
    audit: Audit,
    shapes: Option<Graph>,
    rules_path: Option<PathBuf>,
    rules_text: Option<String>,
    ontology: Option<Graph>,
    protect: Vec<String>,
    has_idle_tolerance: bool,
}

impl Plan {
    pub fn new(options: &Options<'_>, control: &Control) -> PyResult<Self> {
        let (shapes, rules_path, rules_text) =
            (options.graph("shapes")?, options.get("rules_path")?, options.get("rules_text")?);
        let is_given = shapes.is_some() || rules_path.is_some() || rules_text.is_some();
        let discovers = options.get("discover")?.unwrap_or(false) || !is_given;
        let mut audit = Audit::new().with_control(control.clone()).with_discovery(discovers);
        audit = options.set(audit, "tolerance", Audit::with_tolerance)?;
        audit = options.set(audit, "min_score", Audit::with_min_score)?;
        Ok(Self {
            audit: options.set(audit, "seed", Audit::with_seed)?,
            shapes,
            rules_path,
            rules_text,
            ontology: options.graph("ontology")?,
            protect: options.names("protect")?,
            has_idle_tolerance: !discovers && options.get::<f64>("tolerance")?.is_some(),
        })
    }

    /// The audit, and the warnings about what it was given.
    pub fn for_graph(self, graph: &Graph) -> Result<(Audit, Vec<String>), Error> {
        let (mut audit, mut warnings) = (self.audit, Vec::new());
        if self.has_idle_tolerance {
            warnings.push(
                "tolerance has no effect on given rules and shapes; add discover=True".into(),
            );
        }
        for name in &self.protect {
            let property = Names::new(graph).find_property(name);
            audit =
                audit.with_protected(property.map_err(|it| Error::invalid_option("protect", it))?);
        }
        if let Some(ontology) = &self.ontology {
            let missing = missing_imports(&[graph, ontology]).into_iter();
            warnings.extend(
                missing.map(|it| {
                    format!("the import {it} was not found, so its axioms are not checked")
                }),
            );
            audit = audit.with_ontology(ontology);
        }
        if let Some(text) =
            self.rules_path.as_ref().map(rdfq::io::read_text).transpose()?.or(self.rules_text)
        {
            let file = self.rules_path.map_or("the rules".into(), |it| it.display().to_string());
            let rules = Rules::parse_deferring_unknown(&file, &text, graph)?;
            warnings.extend(rules.warnings().iter().map(|it| format!("{file}: {it}")));
            warnings.extend(rules.is_empty().then(|| format!("{file}: there are no rules in it")));
            audit = audit.with_rules(rules);
        }
        if let Some(shapes) = &self.shapes {
            let shapes = Shapes::from_graph(shapes)?;
            warnings.extend_from_slice(shapes.warnings());
            audit = audit.with_shapes(shapes);
        }
        Ok((audit, warnings))
    }
}

#[pyfunction]
pub fn audit(py: Python<'_>, data: Py<Data>, options: Options<'_>) -> PyResult<(Outcome, Report)> {
    let control = options.control()?;
    let plan = Plan::new(&options, &control)?;
    run(py, control, move || {
        let Data { graph, sources, .. } = data.get();
        let (audit, mut warnings) = plan.for_graph(graph)?;
        let report = sources.iter().cloned().fold(audit, Audit::with_sources).run(graph)?;
        warnings.extend_from_slice(report.warnings());
        let json = written(|out| report.write_json(out))?;
        let outcome =
            Outcome { warnings, ..Outcome::new(json, String::new(), report.incomplete()) };
        Ok((outcome, Report { report: Arc::new(report), data }))
    })
}

#[pyclass(frozen, module = "rdfq._native")]
pub struct Report {
    report: Arc<rdfq::Report>,
    data: Py<Data>,
}

/// The ids of the findings to fix, or `None` for those with safe fixes.
type Accepted = Option<HashSet<String>>;
type RdflibQuad = ([Parts; 3], Option<Parts>);

impl Report {
    fn fixed<T: Send + 'static>(
        &self,
        py: Python<'_>,
        accepted: Accepted,
        convert: impl FnOnce(&Data, Patch) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let (report, data) = (self.report.clone(), self.data.clone_ref(py));
        run(py, Control::new(), move || {
            let data = data.get();
            let Some(ids) = accepted else { return convert(data, report.safe_patch()) };
            let known = HashSet::<_>::from_iter(report.findings().map(|it| it.id()));
            if let Some(id) = ids.iter().filter(|it| !known.contains(it.as_str())).min() {
                return Err(Error::invalid_option("accept", format!("no finding has the id {id}")));
            }
            let findings = report.findings().filter(|it| ids.contains(it.id()));
            convert(data, Planner::new(&data.graph).with_findings(findings).patch())
        })
    }
}

fn changes<T>(patch: &Patch, convert: impl Fn(&Quad) -> T) -> (Vec<T>, Vec<T>) {
    (patch.removed().map(&convert).collect(), patch.added().map(&convert).collect())
}

fn compressed(file: &Rewritten) -> Result<(String, Vec<u8>), Error> {
    let (path, mut bytes) = (Path::new(file.name()), Vec::new());
    if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip")) {
        return Err(Error::invalid_input(file.name(), "a zip archive cannot be edited; unpack it"));
    }
    rdfq::io::internal::write_compressed(path, file.bytes(), &mut bytes)
        .map_err(|cause| Error::invalid_input(file.name(), cause.to_string()))?;
    Ok((file.name().into(), bytes))
}

#[pymethods]
impl Report {
    fn text(&self, py: Python<'_>) -> PyResult<String> {
        let report = self.report.clone();
        run(py, Control::new(), move || written(|out| report.write_text(out)))
    }

    fn html(&self, py: Python<'_>) -> PyResult<String> {
        let report = self.report.clone();
        run(py, Control::new(), move || written(|out| report.write_html(out)))
    }

    fn fixed_files(&self, py: Python<'_>, accepted: Accepted) -> PyResult<Vec<(String, Vec<u8>)>> {
        let sources = self.data.get().sources.clone();
        let sources = sources.ok_or_else(|| InputError::new_err("the data has no files"))?;
        self.fixed(py, accepted, move |data, patch| {
            sources.rewrite(&data.graph, &patch)?.iter().map(compressed).collect()
        })
    }

    fn fixed_cells(&self, py: Python<'_>, accepted: Accepted) -> PyResult<Cells> {
        self.fixed(py, accepted, |data, patch| {
            let layout = data.layout.as_ref();
            layout
                .ok_or_else(|| Error::invalid_input("the data", "it is no frame"))?
                .cells(&data.graph, &patch)
        })
    }

    /// The lines of N-Quads to remove, and those to add.
    fn fixed_lines(
        &self,
        py: Python<'_>,
        accepted: Accepted,
    ) -> PyResult<(Vec<String>, Vec<String>)> {
        self.fixed(py, accepted, |_, patch| Ok(changes(&patch, |quad| format!("{quad} .\n"))))
    }

    /// The quads to remove, and those to add.
    fn fixed_quads(
        &self,
        py: Python<'_>,
        accepted: Accepted,
    ) -> PyResult<(Vec<RdflibQuad>, Vec<RdflibQuad>)> {
        let convert = |quad: &Quad| (quad.triple().terms().map(parts), quad.graph().map(parts));
        self.fixed(py, accepted, move |_, patch| Ok(changes(&patch, convert)))
    }
}
