//! The algorithms as stages.

use rdfq_audit::Audit;
use rdfq_core::pipeline::{Output, Schema, Scope, Stage, Table, Type, Value, Worker};
use rdfq_core::{BoxError, Control, Error, Findings, Graph, Incomplete, Triple};
use rdfq_dc::{Check, Rules};
use rdfq_lint::Lint;
use rdfq_repair::Repairer;
use rdfq_shacl::Validator;
use serde_json::Value as Json;
use std::sync::Arc;

type Run = dyn Fn(&Graph, &mut Output<'_>) -> Result<Option<Incomplete>, BoxError> + Send + Sync;

/// A stage that makes one graph of all its input's triples, and runs an algorithm on it.
///
/// Its columns are the keys of the algorithm's JSON. The pipeline's control replaces the
/// algorithm's own, except that an audit and a repairer heed both.
///
/// ```
/// use rdfq::pipeline::{Analysis, Collector, Pipeline};
///
/// let repairs = Collector::new();
/// Pipeline::new()
///     .with_source("countries", rdfq::io::load("examples/data/countries.ttl")?)
///     .with_stage("repair", Analysis::repair(rdfq::repair::Repairer::new()), ["countries"])
///     .with_sink("kept", repairs.clone(), ["repair"])
///     .run()?;
/// assert!(repairs.table().rows().any(|row| row.term("old").is_ok_and(|old| old.text() == "Eurpoe")));
/// # Ok::<_, rdfq::Error>(())
/// ```
#[derive(Clone)]
pub struct Analysis {
    columns: Schema,
    run: Arc<Run>,
}

impl Analysis {
    fn new<const N: usize>(
        columns: [(&str, Type); N],
        run: impl Fn(&Graph, &mut Output<'_>) -> Result<Option<Incomplete>, BoxError>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        let columns =
            columns.into_iter().fold(Schema::new(), |all, (name, kind)| all.with(name, kind));
        Self { columns, run: Arc::new(run) }
    }

    /// Discovers shapes: `target`, `text`, `support`, `confidence` and `score`.
    pub fn shapes(discovery: rdfq_shacl::Discovery) -> Self {
        let columns = [
            ("target", Type::Term),
            ("text", Type::Text),
            ("support", Type::Integer),
            ("confidence", Type::Float),
            ("score", Type::Float),
        ];
        Self::new(columns, move |graph, out| {
            let found = discovery.clone().with_control(out.control().clone()).run(graph)?;
            for it in found.constraints() {
                let (target, support) = (it.target().clone().into(), it.support().into());
                out.push([
                    target,
                    it.text().into(),
                    support,
                    it.confidence().into(),
                    it.score().into(),
                ])?;
            }
            Ok(found.incomplete().cloned())
        })
    }

    /// Validates: `entity`, `path`, `value`, `component`, `shape`, `severity` and `message`.
    pub fn validate(validator: Validator) -> Self {
        let columns = [
            ("entity", Type::Term),
            ("path", Type::Text),
            ("value", Type::Term),
            ("component", Type::Term),
            ("shape", Type::Term),
            ("severity", Type::Term),
            ("message", Type::Text),
        ];
        Self::new(columns, move |graph, out| {
            let report = validator.clone().with_control(out.control().clone()).run(graph)?;
            for it in report.results() {
                let path = it.path().map(|path| match path.as_property() {
                    Some(property) => property.text().to_owned(),
                    None => path.to_string(),
                });
                let [entity, component, shape, severity] =
                    [it.entity(), it.component(), it.shape(), it.severity()]
                        .map(|term| term.clone().into());
                let value = it.value().cloned().into();
                out.push([
                    entity,
                    path.into(),
                    value,
                    component,
                    shape,
                    severity,
                    it.message().into(),
                ])?;
            }
            Ok(report.incomplete().cloned())
        })
    }

    /// Discovers rules: `text`, `context` and `predicates` (both as JSON), `support`, `exceptions`
    /// and `score`.
    pub fn rules(discovery: rdfq_dc::Discovery) -> Self {
        let columns = [
            ("text", Type::Text),
            ("context", Type::Text),
            ("predicates", Type::Text),
            ("support", Type::Integer),
            ("exceptions", Type::Integer),
            ("score", Type::Float),
        ];
        Self::new(columns, move |graph, out| {
            let rules = discovery.clone().with_control(out.control().clone()).run(graph)?;
            let mut json = Vec::new();
            rules.write_json(&mut json)?;
            for it in
                serde_json::from_slice::<Json>(&json)?["rules"].as_array().into_iter().flatten()
            {
                let [context, predicates] =
                    ["context", "predicates"].map(|key| it[key].to_string().into());
                let [support, exceptions] =
                    ["support", "exceptions"].map(|key| it[key].as_i64().into());
                let (text, score) = (it["text"].as_str().into(), it["score"].as_f64().into());
                out.push([text, context, predicates, support, exceptions, score])?;
            }
            Ok(rules.incomplete().cloned())
        })
    }

    /// Checks the rules in `text`, a rule file called `file`: `text`, `violations` and `entities`.
    pub fn check(file: &str, text: &str) -> Self {
        let (file, text) = (file.to_owned(), text.to_owned());
        let columns =
            [("text", Type::Text), ("violations", Type::Integer), ("entities", Type::Term.list())];
        Self::new(columns, move |graph, out| {
            let rules = Rules::parse(&file, &text, graph)?;
            let report = Check::new().with_control(out.control().clone()).run(graph, &rules)?;
            for it in report.rules() {
                let count = Value::Integer(it.count().try_into()?);
                out.push([it.rule().text().into(), count, it.entities().into_iter().collect()])?;
            }
            Ok(report.incomplete().cloned())
        })
    }

    /// Proposes repairs, by the rules and shapes that it discovers and any that `repairer` has:
    /// `entity`, `property`, `old`, `new`, `confidence` and `reasons`.
    pub fn repair(repairer: Repairer) -> Self {
        let columns = [
            ("entity", Type::Term),
            ("property", Type::Term),
            ("old", Type::Term),
            ("new", Type::Term),
            ("confidence", Type::Float),
            ("reasons", Type::Text.list()),
        ];
        Self::new(columns, move |graph, out| {
            let control = out.control().and(repairer.control());
            let repairs = repairer.clone().with_discovery(true).with_control(control).run(graph)?;
            for it in repairs.repairs() {
                let terms =
                    [Some(it.entity()), Some(it.property()), it.old_value(), it.new_value()];
                let rest = [it.confidence().into(), it.reasons().iter().cloned().collect()];
                out.push(terms.map(|term| term.cloned().into()).into_iter().chain(rest))?;
            }
            Ok(repairs.incomplete().cloned())
        })
    }

    /// Lints, and gives the columns of [`audit`](Self::audit).
    pub fn lint(lint: Lint) -> Self {
        Self::of_findings(move |graph, control| {
            Ok(lint.clone().with_control(control.clone()).run(graph)?.findings().clone())
        })
    }

    /// Audits: `id`, `group`, `kind`, `entity`, `property`, `value`, `score`, `severity`, `reasons`,
    /// `fix` (as JSON) and `safety`.
    pub fn audit(audit: Audit) -> Self {
        Self::of_findings(move |graph, control| {
            Ok(audit.clone().with_control(control.and(audit.control())).run(graph)?.list().clone())
        })
    }

    fn of_findings(
        find: impl Fn(&Graph, &Control) -> Result<Findings, Error> + Send + Sync + 'static,
    ) -> Self {
        let columns = [
            ("id", Type::Text),
            ("group", Type::Text),
            ("kind", Type::Text),
            ("entity", Type::Term),
            ("property", Type::Term),
            ("value", Type::Term),
            ("score", Type::Float),
            ("severity", Type::Text),
            ("reasons", Type::Text.list()),
            ("fix", Type::Text),
            ("safety", Type::Text),
        ];
        Self::new(columns, move |graph, out| {
            let findings = find(graph, out.control())?;
            for it in &findings {
                let names = [it.id(), it.group(), it.kind()].map(Value::from);
                let place =
                    [it.entity(), it.property(), it.value()].map(|term| term.cloned().into());
                let fix = serde_json::to_value(it)?["fix"].take();
                let rest = [
                    it.score().into(),
                    it.severity().to_string().into(),
                    it.reasons().iter().cloned().collect(),
                    (!fix.is_null()).then(|| fix.to_string()).into(),
                    it.safety().map(|safety| safety.to_string()).into(),
                ];
                out.push(names.into_iter().chain(place).chain(rest))?;
            }
            Ok(findings.incomplete().cloned())
        })
    }
}

impl std::fmt::Debug for Analysis {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Analysis").field("columns", &self.columns).finish_non_exhaustive()
    }
}

impl Stage for Analysis {
    fn requires(&self, _: usize) -> Schema {
        Schema::triples()
    }

    fn produces(&self, _: &[Schema]) -> Result<Schema, BoxError> {
        Ok(self.columns.clone())
    }

    fn scope(&self) -> Scope {
        Scope::Whole
    }

    fn open(&self) -> Result<Box<dyn Worker + '_>, BoxError> {
        Ok(Box::new(Gathering { run: &*self.run, triples: Vec::new() }))
    }
}

struct Gathering<'a> {
    run: &'a Run,
    triples: Vec<Triple>,
}

impl Worker for Gathering<'_> {
    fn push(&mut self, _: usize, batch: &Table, out: &mut Output<'_>) -> Result<(), BoxError> {
        for row in batch.rows() {
            self.triples.extend(row.triple().map_err(|reason: Error| out.reject(row, reason)));
        }
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut Output<'_>) -> Result<(), BoxError> {
        if let Some(reason) = (self.run)(&self.triples.into_iter().collect(), out)? {
            out.mark_incomplete(reason);
        }
        Ok(())
    }
}
