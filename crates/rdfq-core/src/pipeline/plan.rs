//! A pipeline's steps, and the check that they fit together.

use super::{Reject, Schema, Scope, Sink, Source, Stage, Summary, Type};
use crate::error::nearest;
use crate::{BoxError, Control, Error};
use petgraph::graphmap::DiGraphMap;
use std::fmt::{self, Display};
use std::sync::Arc;

/// The input that gives a sink the rejects of every step.
pub const REJECTS: &str = "rejects";

/// Named steps and the inputs of each, with any branches and merges but no cycle.
///
/// Rows stream through in batches, on the caller's rayon pool, and reach the sinks in the same
/// order for any number of threads. A stage of your own is a [`RowStage`](super::RowStage).
///
/// ```
/// use rdfq_core::pipeline::{Collector, Pipeline};
///
/// let triples = Collector::new();
/// Pipeline::new()
///     .with_source("old", rdfq_core::Graph::from_turtle("<urn:a> <urn:p> 1 .")?)
///     .with_source("new", rdfq_core::Graph::from_turtle("<urn:b> <urn:p> 2 .")?)
///     .with_sink("both", triples.clone(), ["old", "new"])
///     .run()?;
/// assert_eq!(triples.table().to_graph()?.len(), 2);
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Pipeline {
    steps: Vec<Step>,
    pub(super) control: Control,
}

#[derive(Clone)]
pub(super) struct Step {
    pub name: String,
    inputs: Vec<String>,
    pub role: Role,
}

#[derive(Clone)]
pub(super) enum Role {
    Source(Arc<dyn Source>),
    Stage(Arc<dyn Stage>),
    Sink(Arc<dyn Sink>),
}

impl Pipeline {
    /// A pipeline with no steps.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a source. Sources are read one after another, in the order in which they are added.
    pub fn with_source(self, name: &str, source: impl Source + 'static) -> Self {
        self.with_step(name, Role::Source(Arc::new(source)), [""; 0])
    }

    /// Adds a stage that takes the rows of the steps named in `inputs`.
    pub fn with_stage(
        self,
        name: &str,
        stage: impl Stage + 'static,
        inputs: impl IntoIterator<Item: Into<String>>,
    ) -> Self {
        self.with_step(name, Role::Stage(Arc::new(stage)), inputs)
    }

    /// Adds a sink for the rows of the steps named in `inputs`. The input `rejects` gives it the
    /// `step`, `document` and `reason` of whatever any step turns away.
    pub fn with_sink(
        self,
        name: &str,
        sink: impl Sink + 'static,
        inputs: impl IntoIterator<Item: Into<String>>,
    ) -> Self {
        self.with_step(name, Role::Sink(Arc::new(sink)), inputs)
    }

    /// Progress, cancellation and a time limit. At the limit no more rows are read, those in hand
    /// are finished, and the run is incomplete.
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Checks that every step gets the columns that it requires. No row is read.
    pub fn check(&self) -> Result<(), Error> {
        Plan::new(self).map(drop)
    }

    /// Checks the pipeline, and runs it to the end of its sources.
    pub fn run(&self) -> Result<Summary, Error> {
        super::flow::run(self, None)
    }

    fn with_step(
        mut self,
        name: &str,
        role: Role,
        inputs: impl IntoIterator<Item: Into<String>>,
    ) -> Self {
        let inputs = inputs.into_iter().map(Into::into).collect();
        self.steps.push(Step { name: name.into(), inputs, role });
        self
    }
}

impl fmt::Debug for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.steps.iter().map(|step| (&step.name, &step.inputs))).finish()
    }
}

impl Step {
    pub fn error(&self, cause: impl Display) -> Error {
        Error::invalid_input(self.place(), cause.to_string())
    }

    fn place(&self) -> String {
        format!("step `{}`", self.name)
    }

    /// Puts the step's name before an error of its own.
    pub fn failed(&self, cause: BoxError) -> Error {
        match cause.downcast::<Error>().map(|error| *error) {
            Ok(Error::Cancelled) => Error::Cancelled,
            Ok(Error::Io { place, cause }) => {
                Error::io(format!("{}: {place}", self.place()), cause)
            }
            Ok(error) => Error::caused_by(self.place(), error),
            Err(cause) => Error::caused_by(self.place(), cause),
        }
    }

    pub fn needs_whole_input(&self) -> bool {
        matches!(&self.role, Role::Stage(stage) if stage.scope() == Scope::Whole)
    }
}

/// A pipeline that has passed its check. A step goes by its position, and the rejects by the one
/// after the last.
pub(super) struct Plan<'a> {
    pub steps: &'a [Step],
    pub inputs: Vec<Vec<usize>>,
    /// Each step after its inputs.
    pub order: Vec<usize>,
    /// What each step gives, or, for a sink, gets.
    pub schemas: Vec<Schema>,
    /// What each source states, before it is given a `source` and a `document`.
    pub stated: Vec<Schema>,
}

impl<'a> Plan<'a> {
    pub fn new(pipeline: &'a Pipeline) -> Result<Self, Error> {
        let steps = &pipeline.steps[..];
        let inputs: Vec<_> =
            steps.iter().map(|step| find_inputs(step, steps)).collect::<Result<_, _>>()?;
        let mut links = DiGraphMap::<usize, ()>::new();
        for (step, inputs) in inputs.iter().enumerate() {
            links.add_node(step);
            links.extend(inputs.iter().map(|&input| (input, step)));
        }
        let mut order = petgraph::algo::toposort(&links, None)
            .map_err(|cycle| steps[cycle.node_id()].error("its rows come back to it"))?;
        order.retain(|&step| step < steps.len());

        let blank = vec![Schema::new(); steps.len()];
        let schemas = [&blank[..], &[Reject::schema()]].concat();
        let mut plan = Self { steps, inputs, order: order.clone(), schemas, stated: blank };
        order.into_iter().try_for_each(|step| plan.settle_columns(step))?;
        let is_dead_end = |&step: &usize| {
            !matches!(steps[step].role, Role::Sink(_)) && links.neighbors(step).next().is_none()
        };
        if let Some(step) = (0..steps.len()).find(is_dead_end) {
            return Err(steps[step].error("no step takes its rows"));
        }
        if !steps.iter().any(|step| matches!(step.role, Role::Source(_))) {
            return Err(Error::invalid_input("the pipeline", "it has no source"));
        }
        Ok(plan)
    }

    fn settle_columns(&mut self, position: usize) -> Result<(), Error> {
        let (step, inputs) = (&self.steps[position], &self.inputs[position]);
        let given: Vec<_> = inputs.iter().map(|&input| self.schemas[input].clone()).collect();
        let check = |requires: &dyn Fn(usize) -> Schema| {
            let mut inputs = step.inputs.iter().zip(&given).enumerate();
            inputs
                .try_for_each(|(index, (name, has))| check_input(step, &requires(index), name, has))
        };
        self.schemas[position] = match &step.role {
            Role::Source(source) => {
                let stated = source.produces().map_err(|cause| step.failed(cause))?;
                self.stated[position] = stated.clone();
                let lacking = ["source", "document"].map(|name| (name, stated.type_of(name)));
                let lacking = lacking.into_iter().filter(|(_, kind)| kind.is_none());
                lacking.fold(stated.clone(), |all, (name, _)| all.with(name, Type::Text))
            }
            Role::Stage(stage) => {
                check(&|input| stage.requires(input))?;
                stage.produces(&given).map_err(|cause| step.failed(cause))?
            }
            Role::Sink(sink) => {
                check(&|_| sink.requires())?;
                Schema::merge(&given).map_err(|cause| step.error(cause))?
            }
        };
        Ok(())
    }

    pub fn rejects(&self) -> usize {
        self.steps.len()
    }
}

fn find_inputs(step: &Step, steps: &[Step]) -> Result<Vec<usize>, Error> {
    if step.name == REJECTS {
        return Err(step.error("that name is kept for the rejects of all steps"));
    }
    if steps.iter().filter(|other| other.name == step.name).count() > 1 {
        return Err(step.error("another step has the same name"));
    }
    if step.inputs.is_empty() && !matches!(step.role, Role::Source(_)) {
        return Err(step.error("it has no input"));
    }
    let find = |name: &String| match steps.iter().position(|other| other.name == *name) {
        Some(input) if matches!(steps[input].role, Role::Sink(_)) => {
            Err(step.error(format!("its input `{name}` is a sink, which gives no rows")))
        }
        Some(input) => Ok(input),
        None if name == REJECTS && matches!(step.role, Role::Sink(_)) => Ok(steps.len()),
        None if name == REJECTS => Err(step.error("only a sink can take the rejects")),
        None => {
            let near = nearest(name, steps.iter().map(|other| other.name.as_str()));
            let near = near.unwrap_or_default();
            Err(step.error(format!("there is no step `{name}`; the nearest is `{near}`")))
        }
    };
    step.inputs.iter().map(find).collect()
}

fn check_input(step: &Step, required: &Schema, input: &str, has: &Schema) -> Result<(), Error> {
    for (name, kind) in required.columns() {
        let given = match has.type_of(name) {
            Some(given) if given == kind => continue,
            Some(given) => format!("it as {given}"),
            None => has.listing(),
        };
        let cause = format!("it needs the column `{name}` ({kind}), but `{input}` gives {given}");
        return Err(step.error(cause));
    }
    Ok(())
}

/// What another engine must know of a pipeline.
#[allow(missing_docs, reason = "internal")]
pub struct Outline {
    /// Each source's name, and whether several readers can share it.
    pub sources: Vec<(String, bool)>,
    pub whole_input_stages: Vec<String>,
}

/// Checks a pipeline, and describes it.
pub fn outline(pipeline: &Pipeline) -> Result<Outline, Error> {
    let steps = Plan::new(pipeline)?.steps;
    let source = |step: &Step| match &step.role {
        Role::Source(source) => Some((step.name.clone(), source.is_divisible())),
        _ => None,
    };
    let whole = steps.iter().filter(|step| step.needs_whole_input());
    Ok(Outline {
        sources: steps.iter().filter_map(source).collect(),
        whole_input_stages: whole.map(|step| step.name.clone()).collect(),
    })
}
