//! Preparing and running queries.
#![allow(missing_docs, reason = "internal")]

use super::builtins::Calculator;
use super::dataset::{Dataset, from_oxrdf};
use super::expression::boolean;
use super::paths::Reached;
use super::plan::{Plan, Source};
use super::search::{Flow, Halt, Row};
use super::tables::Kept;
use crate::control::Stop;
use crate::overlay::Overlay;
use crate::{Control, Graph, Term, TermKind, Triple};
use rustc_hash::FxHashMap;
use spargebra::term::{TermPattern, TriplePattern};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

/// Reading the clock at every step would cost more than the step.
const STEPS_PER_CHECK: usize = 1024;
const DEEPEST_CALL: usize = 32;

/// Why a query gave no answer.
#[derive(Debug)]
pub enum Failure {
    Stopped(Stop),
    /// What is wrong with the query.
    Invalid(String),
}

/// The answer to a SELECT. An ASK gives one row for yes.
#[derive(Debug, Default)]
pub struct Rows {
    pub variables: Vec<String>,
    pub rows: Vec<Vec<Option<Term>>>,
}

/// By its IRI, the query of a function and the names of its parameters.
pub type Functions = BTreeMap<String, (Query, Vec<String>)>;

/// Runs a SELECT over a graph. `prefixes` are `(prefix, namespace)`.
pub fn select(
    graph: &Graph,
    text: &str,
    prefixes: &[(String, String)],
    control: &Control,
) -> Result<Rows, Failure> {
    let query = Query::parse(text, prefixes, &[]).map_err(Failure::Invalid)?;
    if query.form() != Form::Select {
        return Err(Failure::Invalid("expected a SELECT query".into()));
    }
    Solver::new(&Overlay::new(graph), None, &Functions::new(), control).run(&query, &[])
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Select,
    Ask,
    Construct,
}

/// A query that is planned. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Query {
    form: Form,
    plan: Arc<Plan>,
    template: Arc<[TriplePattern]>,
}

impl Query {
    /// `prebound` names the variables whose values each run may be given.
    pub fn parse(
        text: &str,
        prefixes: &[(String, String)],
        prebound: &[&str],
    ) -> Result<Self, String> {
        use spargebra::Query as Q;
        let query = super::syntax::parse(text, prefixes, prebound)?;
        let (form, pattern, template) = match &query {
            _ if query.dataset().is_some() => return Err("FROM is not supported".into()),
            Q::Select { pattern, .. } => (Form::Select, pattern, &[][..]),
            Q::Ask { pattern, .. } => (Form::Ask, pattern, &[][..]),
            Q::Construct { pattern, template, .. } => (Form::Construct, pattern, &template[..]),
            Q::Describe { .. } => return Err("DESCRIBE is not supported".into()),
        };
        let mut plan = super::planner::plan(pattern, query.base_iri(), prebound)?;
        if let (Form::Ask, Source::Select(_, modifiers)) = (form, &mut plan.answer.source) {
            modifiers.limit = Some(modifiers.limit.unwrap_or(1).min(1));
        }
        Ok(Self { form, plan: plan.into(), template: template.into() })
    }

    pub fn form(&self) -> Form {
        self.form
    }

    /// The IRIs of the functions that it calls and SPARQL does not define.
    pub fn functions(&self) -> impl Iterator<Item = &str> {
        self.plan.functions.iter().map(String::as_str)
    }

    /// Whether two runs on one graph can differ, as with `UUID()`.
    pub fn is_volatile(&self) -> bool {
        self.plan.is_volatile
    }

    /// Whether the value of a pre-bound variable matters.
    pub fn uses(&self, variable: &str) -> bool {
        let mut terms = self.template.iter().flat_map(terms_of);
        self.plan.prebound.iter().any(|(name, _)| name == variable)
            || terms.any(|it| matches!(it, TermPattern::Variable(own) if own.as_str() == variable))
    }
}

fn terms_of(triple: &TriplePattern) -> [TermPattern; 3] {
    [triple.subject.clone(), triple.predicate.clone().into(), triple.object.clone()]
}

/// What the runs of one query on one graph share.
pub(super) struct Memory {
    pub plan: Arc<Plan>,
    /// With the constants filled in.
    start: Row,
    pub reached: RefCell<Reached>,
    pub tables: RefCell<FxHashMap<usize, Rc<Kept>>>,
    pub calculators: RefCell<FxHashMap<usize, Calculator>>,
}

/// Runs queries on one graph. Keep it for many focus nodes, which then share their work.
pub struct Solver<'a> {
    dataset: Dataset<'a>,
    functions: &'a Functions,
    control: &'a Control,
    memories: RefCell<FxHashMap<*const Plan, Rc<Memory>>>,
    steps: Cell<usize>,
    calls: Cell<usize>,
    pub(super) depth: Cell<usize>,
}

pub(super) struct Run<'a> {
    pub solver: &'a Solver<'a>,
    pub dataset: &'a Dataset<'a>,
    pub memory: &'a Memory,
}

impl Run<'_> {
    pub fn step(&self) -> Flow {
        let Solver { steps, control, .. } = self.solver;
        if !steps.replace(steps.get() + 1).is_multiple_of(STEPS_PER_CHECK) {
            return Ok(());
        }
        control.check().map_err(|stop| Halt::Failed(Failure::Stopped(stop)))
    }
}

impl<'a> Solver<'a> {
    /// Queries know `shapes` as [`SHAPES_GRAPH`](super::dataset::SHAPES_GRAPH).
    pub fn new(
        data: &'a Overlay,
        shapes: Option<&'a Graph>,
        functions: &'a Functions,
        control: &'a Control,
    ) -> Self {
        let (memories, steps, calls, depth) = Default::default();
        Self {
            dataset: Dataset::new(data, shapes),
            functions,
            control,
            memories,
            steps,
            calls,
            depth,
        }
    }

    fn memory(&self, plan: &Arc<Plan>) -> Rc<Memory> {
        let mut memories = self.memories.borrow_mut();
        let memory = memories.entry(Arc::as_ptr(plan)).or_insert_with(|| {
            let (ids, is_fixed) = (vec![None; plan.width], vec![false; plan.width]);
            let mut start = Row { ids, is_fixed, graph: None };
            plan.constants.iter().for_each(|(slot, term)| start.fix(*slot, self.dataset.id(term)));
            let (reached, tables, calculators) = Default::default();
            Rc::new(Memory { plan: plan.clone(), start, reached, tables, calculators })
        });
        memory.clone()
    }

    pub fn run(&self, query: &Query, bindings: &[(&str, Term)]) -> Result<Rows, Failure> {
        let (plan, memory) = (&query.plan, self.memory(&query.plan));
        let mut row = memory.start.clone();
        for (name, slot) in &plan.prebound {
            if let Some((_, value)) = bindings.iter().find(|(own, _)| own == name) {
                row.fix(*slot, self.dataset.id(value));
            }
        }
        let run = Run { solver: self, dataset: &self.dataset, memory: &memory };
        let rows = match run.step().and_then(|()| run.rows(&plan.answer, &mut row)) {
            Ok(rows) if rows.is_empty() => return Ok(Rows::default()),
            Ok(rows) => rows,
            Err(Halt::Failed(failure)) => return Err(failure),
            Err(Halt::Enough) => unreachable!("whoever has had enough says so itself"),
        };
        let terms =
            |ids: Vec<Option<_>>| ids.iter().map(|&id| Some(self.dataset.term(id?))).collect();
        Ok(Rows { variables: plan.variables.clone(), rows: rows.into_iter().map(terms).collect() })
    }

    /// The triples of a CONSTRUCT. A new blank node is named after `seed` and its solution, so
    /// that running the query again adds nothing.
    pub fn construct(
        &self,
        query: &Query,
        bindings: &[(&str, Term)],
        seed: &str,
    ) -> Result<Vec<Triple>, Failure> {
        let Rows { variables, rows } = self.run(query, bindings)?;
        let mut triples = Vec::new();
        for row in rows {
            let mut blanks = Vec::new();
            let mut filled = |term: TermPattern| match term {
                TermPattern::Variable(variable) => {
                    let column = variables.iter().position(|own| own == variable.as_str());
                    let given = bindings.iter().find(|(own, _)| *own == variable.as_str());
                    given.map(|(_, value)| value.clone()).or_else(|| row[column?].clone())
                }
                TermPattern::BlankNode(node) => {
                    let number = blanks.iter().position(|own| *own == node).unwrap_or(blanks.len());
                    blanks.push(node);
                    let identity = format!("{seed} {bindings:?} {row:?} {number}");
                    let hash = xxhash_rust::xxh3::xxh3_64(identity.as_bytes());
                    Some(Term::blank(&format!("inferred{hash:016x}")))
                }
                constant => oxrdf::Term::try_from(constant).ok().as_ref().map(from_oxrdf),
            };
            for triple in query.template.iter() {
                if let [Some(subject), Some(property), Some(object)] =
                    terms_of(triple).map(&mut filled)
                    && subject.kind() != TermKind::Literal
                    && property.kind() == TermKind::Iri
                {
                    triples.push(Triple::new(subject, property, object));
                }
            }
        }
        Ok(triples)
    }

    /// The value of a function: the truth of its ASK, or the first cell that its SELECT gives.
    pub fn call(&self, name: &str, arguments: &[Option<Term>]) -> Result<Option<Term>, Failure> {
        let invalid = |cause: &str| Failure::Invalid(format!("the function <{name}> {cause}"));
        let (query, parameters) = self.functions.get(name).ok_or_else(|| invalid("is unknown"))?;
        if arguments.len() > parameters.len() {
            return Err(invalid("is given too many arguments"));
        } else if self.calls.get() == DEEPEST_CALL {
            return Err(invalid(&format!("is called more than {DEEPEST_CALL} deep")));
        }
        let given = parameters.iter().zip(arguments);
        let bindings: Vec<_> =
            given.filter_map(|(it, value)| Some((&**it, value.clone()?))).collect();
        self.calls.update(|calls| calls + 1);
        let answer = self.run(query, &bindings);
        self.calls.update(|calls| calls - 1);
        let first = answer?.rows.into_iter().next();
        Ok(match query.form {
            Form::Ask => Some(boolean(first.is_some())),
            _ => first.and_then(|row| row.into_iter().next()?),
        })
    }
}
