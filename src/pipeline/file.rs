//! A pipeline in TOML.

use super::Registry;
use super::registry::{Kind, Role};
use super::settings::{Context, Settings};
use rdfq_core::internal::nearest;
use rdfq_core::pipeline::{Pipeline, Summary};
use rdfq_core::{Control, Error};
use rdfq_io::internal::is_within;
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use toml::de::DeTable;

const VERSION: u64 = 1;

/// A pipeline that a [`Registry`] has read, with its catalog and its schedule.
#[derive(Clone, Debug)]
#[must_use]
pub struct PipelineFile {
    pipeline: Pipeline,
    catalog: Option<PathBuf>,
    schedule: Option<String>,
    files: Vec<PathBuf>,
    warnings: Vec<String>,
}

impl PipelineFile {
    pub(super) fn parse(registry: &Registry, path: &Path, text: &str) -> Result<Self, Error> {
        let context = Context {
            name: path.display().to_string(),
            text,
            folder: path.parent().unwrap_or(Path::new("")),
            inputs: RefCell::new(vec![path.into()]),
            outputs: RefCell::default(),
            warnings: RefCell::default(),
            feeds_template: false.into(),
        };
        let table = DeTable::parse(text);
        let table =
            table.map_err(|it| context.error_at(it.span().unwrap_or(0..0).start, it.message()))?;
        let top = Settings::new(&context, table.get_ref(), 0);
        if top.get::<u64>("version")? != Some(VERSION) {
            return Err(top
                .error("version", format!("this release reads files with `version = {VERSION}`")));
        }
        let catalog = top.get::<String>("catalog")?.map(|_| top.output("catalog")).transpose()?;
        let schedule = top.try_apply("schedule", None, |_, cron: String| {
            check_schedule(&cron).map(|()| Some(cron))
        })?;
        let steps = top.value("step").and_then(|steps| steps.as_array());
        top.check_all_were_asked()?;

        let (mut pipeline, mut last) = (Pipeline::new(), None);
        let steps = steps.ok_or_else(|| top.error("step", "it has no [[step]]"))?;
        for (at, step) in steps.iter().enumerate() {
            let next = steps.get(at + 1).and_then(|it| it.get_ref().as_table()?.get("use"));
            context
                .feeds_template
                .set(next.is_some_and(|it| it.get_ref().as_str() == Some("template")));
            let table =
                step.get_ref().as_table().ok_or_else(|| top.error("step", "a step is a table"))?;
            let settings = Settings::new(&context, table, step.span().start);
            pipeline = add_step(registry, pipeline, &settings, &mut last)?;
        }
        let (inputs, outputs) = (context.inputs.take(), context.outputs.take());
        for (position, output) in outputs.iter().enumerate() {
            if inputs.iter().chain(&outputs[..position]).any(|other| is_within(output, other)) {
                let cause = "a step would write this, and the pipeline also reads it or writes it";
                return Err(Error::invalid_input(output.display().to_string(), cause));
            }
        }
        Ok(Self {
            pipeline,
            catalog,
            schedule,
            files: [inputs, outputs].concat(),
            warnings: context.warnings.take(),
        })
    }

    /// Sets the pipeline's control.
    pub fn with_control(self, control: Control) -> Self {
        Self { pipeline: self.pipeline.with_control(control), ..self }
    }

    /// Its steps, without its catalog.
    pub fn pipeline(&self) -> &Pipeline {
        &self.pipeline
    }

    /// The path of its catalog, if it has one.
    pub fn catalog(&self) -> Option<&Path> {
        self.catalog.as_deref()
    }

    /// Its cron expression, if it has one.
    pub fn schedule(&self) -> Option<&str> {
        self.schedule.as_deref()
    }

    /// What was poor in the graphs and tables that its steps loaded.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Every file and folder that it reads or writes.
    #[doc(hidden)]
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Runs it once: on what is new if it has a catalog, and otherwise on everything.
    pub fn run(&self) -> Result<Summary, Error> {
        match &self.catalog {
            None => self.pipeline.run(),
            #[cfg(feature = "catalog")]
            Some(path) => rdfq_io::pipeline::Catalog::open(path)?.run(&self.pipeline),
            #[cfg(not(feature = "catalog"))]
            Some(path) => Err(Error::invalid_input(path.display().to_string(), needs("catalog"))),
        }
    }
}

/// `last` is the latest step that gives rows, which is a step's input unless it has a `from`.
fn add_step(
    registry: &Registry,
    pipeline: Pipeline,
    settings: &Settings<'_>,
    last: &mut Option<String>,
) -> Result<Pipeline, Error> {
    let kind: String = settings.require("use")?;
    let (role, add) = match registry.kinds.get(&kind) {
        Some(Kind::Built(role, add)) => (*role, add),
        Some(Kind::Absent(feature)) => return Err(settings.error("use", needs(feature))),
        None => {
            let near =
                nearest(&kind, registry.kinds.keys().map(String::as_str)).unwrap_or_default();
            return Err(settings
                .error("use", format!("there is no step `{kind}`; the nearest is `{near}`")));
        }
    };
    let name = settings.get("name")?.unwrap_or(kind);
    let from = if role == Role::Source { None } else { settings.get("from")? };
    let pipeline =
        add(pipeline, &name, from.unwrap_or_else(|| Vec::from_iter(last.clone())), settings);
    let pipeline = pipeline.map_err(|cause| match cause.downcast_ref() {
        Some(Error::Syntax(error)) if error.file() == settings.context.name => error.clone().into(),
        _ => settings.error("use", format!("step `{name}`: {cause}")),
    })?;
    settings.check_all_were_asked()?;
    if role != Role::Sink {
        *last = Some(name);
    }
    Ok(pipeline)
}

pub(super) fn needs(feature: &str) -> String {
    format!("this needs rdfq built with the feature `{feature}`")
}

#[cfg(feature = "catalog")]
fn check_schedule(cron: &str) -> Result<(), Error> {
    rdfq_io::pipeline::Schedule::parse(cron).map(drop)
}

#[cfg(not(feature = "catalog"))]
fn check_schedule(_: &str) -> Result<(), Error> {
    Err(Error::invalid_option("schedule", needs("catalog")))
}
