//! The options of profiling, and its outline.

use crate::grid::Grid;
use crate::inclusion::{self, Spill};
use crate::profile::{Profile, Table};
use crate::scope::{self, Grouping, Scope};
use crate::search::{self, Goal, Limits};
use crate::statistics::Column;
use crate::{MultivaluedDependency, matching, multivalued};
use rayon::prelude::*;
use rdfq_core::internal::{Names, Stop, check_share};
use rdfq_core::path::Path;
use rdfq_core::{Control, Error, Graph, Incomplete};
use rdfq_views::internal::relation::{Relation, Scale};
use std::sync::Arc;

/// Each pair of columns is a search of its own, so their number has to end somewhere.
const MOST_ORDERED_COLUMNS: usize = 200;

/// Something that a [`Profiler`] can look for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Task {
    /// The statistics of each column.
    Statistics,
    /// Unique column combinations.
    Keys,
    /// Functional dependencies.
    Functional,
    /// Inclusion dependencies.
    Inclusion,
    /// Order dependencies.
    Order,
    /// Matching dependencies, which are sought only if asked for.
    Matching,
    /// Multivalued dependencies, likewise.
    Multivalued,
}

/// Finds the keys and dependencies of tables, or of the classes or views of a graph.
///
/// ```
/// use rdfq_profile::{Profiler, Task};
///
/// let graph = rdfq_core::Graph::from_rows(&["id", "size"], [["A", "9"], ["B", "9"]])?;
/// let profile = Profiler::new().with_tasks([Task::Keys]).run(&graph)?;
/// assert_eq!(profile.tables()[0].keys()[0].to_string(), "id is a key");
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Profiler {
    tasks: Vec<Task>,
    grouping: Grouping,
    min_support: Option<usize>,
    tolerance: f64,
    missing_is_equal: bool,
    limits: Limits,
    spill: Option<(usize, Arc<dyn Spill>)>,
    control: Control,
}

impl Default for Profiler {
    fn default() -> Self {
        Self {
            tasks: vec![
                Task::Statistics,
                Task::Keys,
                Task::Functional,
                Task::Inclusion,
                Task::Order,
            ],
            grouping: Grouping::Auto,
            min_support: None,
            tolerance: 0.0,
            missing_is_equal: true,
            limits: Limits { max_size: usize::MAX, max_candidates: 500_000 },
            spill: None,
            control: Control::new(),
        }
    }
}

impl Profiler {
    /// A profiler that looks, exactly, for all but matching and multivalued dependencies.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks only for these.
    pub fn with_tasks(self, tasks: impl IntoIterator<Item = Task>) -> Self {
        Self { tasks: tasks.into_iter().collect(), ..self }
    }

    /// How a graph's entities are gathered into tables.
    pub fn with_grouping(self, grouping: Grouping) -> Self {
        Self { grouping, ..self }
    }

    /// The fewest entities of a class or a view. The default is 1% of the subjects, from 2 to 1,000.
    pub fn with_min_support(self, entities: usize) -> Self {
        Self { min_support: Some(entities), ..self }
    }

    /// The share of entities that may be exceptions to a key or a functional dependency. The
    /// default is 0. Other dependencies are always exact.
    pub fn with_tolerance(self, share: f64) -> Self {
        Self { tolerance: share, ..self }
    }

    /// Whether two missing values agree. By default they do.
    pub fn with_missing_equal(self, missing_is_equal: bool) -> Self {
        Self { missing_is_equal, ..self }
    }

    /// The most properties in a key, a left side, a context or one side of an inclusion. By default
    /// there is no such limit.
    pub fn with_max_columns(mut self, properties: usize) -> Self {
        self.limits.max_size = properties;
        self
    }

    /// The most candidates of one size. The default is 500,000. Past it, a search gives all the
    /// smaller dependencies, and the profile is marked incomplete.
    pub fn with_max_candidates(mut self, candidates: usize) -> Self {
        self.limits.max_candidates = candidates;
        self
    }

    /// Holds about this many bytes of values while inclusions are sought, and puts the rest in
    /// `spill`. By default all stay in memory.
    pub fn with_memory_budget(self, bytes: usize, spill: impl Spill + 'static) -> Self {
        Self { spill: Some((bytes, Arc::new(spill))), ..self }
    }

    /// Sets the control. At its time limit the profile is marked incomplete.
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Profiles a graph.
    pub fn run(&self, graph: &Graph) -> Result<Profile, Error> {
        self.run_on_parts(1, |_| Ok(graph.clone()))
    }

    /// Profiles data that is too large to hold at once. `load` gives a part by its position, and may
    /// be asked for it again. Only one part is held at a time, and tables need distinct names.
    pub fn run_on_parts(
        &self,
        part_count: usize,
        mut load: impl FnMut(usize) -> Result<Graph, Error>,
    ) -> Result<Profile, Error> {
        check_share("tolerance", self.tolerance)?;
        if self.limits.max_size == 0 || self.limits.max_candidates == 0 {
            return Err(Error::invalid_option("limit", "a size or a number of candidates is 0"));
        }
        let spill = self.spill.as_ref().map(|(budget, spill)| (*budget, &**spill));
        let mut inclusions = inclusion::Search::new(spill, self.limits, &self.control)?;
        let (mut tables, mut near_inclusions, mut incomplete) = (Vec::new(), Vec::new(), None);
        for part in 0..part_count {
            let graph = load(part)?;
            let (names, scale) = (Names::new(&graph), Arc::new(Scale::new(graph.store(), &[])));
            let mut scopes = scope::of_tables(graph.store());
            if self.tasks.iter().any(|&task| task != Task::Inclusion) {
                let (more, cut) =
                    scope::of_graph(&names, self.grouping, self.min_support, &self.control)?;
                scopes.extend(more);
                incomplete = incomplete.or(cut);
            }
            for (done, scope) in (0..).zip(&scopes) {
                if let Some(stop) = self.control.check().err().filter(|_| done > 0) {
                    incomplete = incomplete.or(Some(stop.into_incomplete()?));
                    break;
                }
                self.control.report("profiling", done, Some(scopes.len() as u64));
                let (table, stop) = self.profile(&names, &scale, scope);
                if let Some(reason) = stop.map(Stop::into_incomplete).transpose()? {
                    incomplete.get_or_insert(Incomplete::new(format!("{}: {reason}", scope.name)));
                }
                tables.push(table);
            }
            if self.wants(Task::Inclusion) {
                inclusions.add_part(part, &names, &scale)?;
                if spill.is_none() && self.control.check().is_ok() {
                    near_inclusions.extend(inclusion::near_inclusions(&names));
                }
            }
        }
        let (inclusions, cut) = inclusions.finish(load)?;
        Ok(Profile {
            tasks: self.tasks.clone(),
            tables,
            inclusions,
            near_inclusions,
            incomplete: incomplete.or(cut),
        })
    }

    fn wants(&self, task: Task) -> bool {
        self.tasks.contains(&task)
    }

    fn profile(&self, names: &Names, scale: &Arc<Scale>, scope: &Scope) -> (Table, Option<Stop>) {
        let store = names.graph().store();
        let is_needed = self.tasks.iter().any(|&task| task != Task::Inclusion);
        let entities = if is_needed { scope.entities.clone() } else { Vec::new() };
        let paths: Vec<Path> = scope.properties.iter().cloned().map(Path::from).collect();
        let relation = Relation::new(store, scale.clone(), entities, &paths);
        let mut table = Table::new(names, scope, &relation);
        if self.wants(Task::Statistics) {
            let column = |(position, property)| Column::new(names, &relation, position, property);
            table.columns = scope.properties.par_iter().enumerate().map(column).collect();
        }
        let grid = Grid::new(store, &relation, self.missing_is_equal);

        let mut goals: Vec<_> = self.wants(Task::Keys).then_some(Goal::Key).into_iter().collect();
        goals.extend(
            (0..grid.width()).filter(|_| self.wants(Task::Functional)).map(Goal::Determines),
        );
        let (orders, too_wide) = self.order_goals(&grid);
        let allowed = (self.tolerance * grid.rows as f64) as usize;
        let tolerant = if allowed > 0 { std::mem::take(&mut goals) } else { Vec::new() };
        let outcomes = [
            search::with_exceptions(&grid, &tolerant, allowed, self.limits, &self.control),
            search::exact(&grid, &goals, self.limits, &self.control),
            search::exact(&grid, &orders, self.limits, &self.control),
        ];
        let stop = outcomes.iter().rev().find_map(|outcome| outcome.stop.clone());
        let mut terms = vec![None; grid.rows];
        table.add(outcomes.into_iter().flat_map(|outcome| outcome.met).collect(), |row| {
            let term = || store.term(scope.entities[row as usize]).to_term();
            terms[row as usize].get_or_insert_with(term).clone()
        });
        let mut stop = stop.or(too_wide);
        if self.wants(Task::Multivalued) {
            let (found, cut) = multivalued::search(&grid, self.limits, &self.control);
            table.multivalued =
                found.iter().map(|it| MultivaluedDependency::new(it, &table.properties)).collect();
            stop = stop.or(cut);
        }
        if self.wants(Task::Matching) {
            let ids: Vec<_> = scope.properties.iter().map(|it| store.id(it)).collect();
            let text = |row: u32, column: usize| {
                relation.cell(row, column).single()?;
                Some(
                    store
                        .term(*store.objects(scope.entities[row as usize], ids[column]?).first()?)
                        .text(),
                )
            };
            match matching::search(&grid, &text, &table.properties, self.limits, &self.control) {
                Ok(found) => table.matching = found,
                Err(cut) => stop = stop.or(Some(cut)),
            }
        }
        (table, stop)
    }

    fn order_goals(&self, grid: &Grid) -> (Vec<Goal>, Option<Stop>) {
        let has_order =
            |&column: &usize| self.wants(Task::Order) && grid.columns[column].ordered > 1;
        let columns: Vec<usize> = (0..grid.width()).filter(has_order).collect();
        if columns.len() > MOST_ORDERED_COLUMNS {
            let reason = format!("orders are sought among at most {MOST_ORDERED_COLUMNS} columns");
            return (Vec::new(), Some(Stop::Budget(reason)));
        }
        let mut goals = Vec::new();
        for (position, &left) in columns.iter().enumerate() {
            for &right in &columns[position + 1..] {
                goals.extend([false, true].map(|descending| Goal::Orders {
                    left,
                    right,
                    descending,
                }));
            }
        }
        (goals, None)
    }
}

impl std::fmt::Debug for Profiler {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Profiler").field("tasks", &self.tasks).finish_non_exhaustive()
    }
}
