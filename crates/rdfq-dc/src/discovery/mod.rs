//! Finding the rules that a graph follows.

mod arithmetic;
pub(crate) mod complete;
mod likeness;
mod meaningful;
mod table;

use crate::bound::{BoundRule, Source, Test};
use crate::rule::{Measures, Operand, Predicate, Rule};
use crate::rules::{Rules, Thresholds};
use crate::sentence::Wording;
use rayon::prelude::*;
use rdfq_core::internal::{Names, Stop, check_share};
use rdfq_core::{Control, Error, Graph, Term};
use rdfq_views::{Sparsity, Views};
use table::Table;

const DEFAULT_TOLERANCE: f64 = 0.05;
/// The share of repeats that a discovered key may have by default.
pub(crate) const KEY_TOLERANCE: f64 = DEFAULT_TOLERANCE * meaningful::STRICT;

/// Finds the rules that a graph follows, with no schema to go by.
///
/// ```
/// use rdfq_core::Graph;
/// use rdfq_dc::Discovery;
///
/// let shop = |n| format!("<urn:shop{n}> <urn:zip> 'Z{}' ; <urn:city> 'C{}' .", n % 20, n % 10);
/// let graph = Graph::from_turtle(&(0..200).map(shop).collect::<String>())?;
/// let rules = Discovery::new().run(&graph)?;
/// let best = rules.iter().next().map(|rule| rule.text());
/// assert_eq!(best, Some("Two entities with the same zip have the same city"));
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Discovery {
    mode: Mode,
    algorithm: Algorithm,
    tolerance: Option<f64>,
    min_support: Option<usize>,
    kinds: Vec<PredicateKind>,
    sparsity: Option<Sparsity>,
    top: usize,
    seed: u64,
    control: Control,
}

/// Which rules are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Those that are no accident, have few exceptions and can be said in a sentence.
    Meaningful,
    /// Every minimal rule, as FastDC defines it. There can be millions.
    Complete,
}

/// How [`Mode::Complete`] goes through the views. Both give the same rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// Each view inherits evidence and rules from a wider one.
    IncDc,
    /// Each view starts afresh.
    FastDc,
}

/// What a predicate compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PredicateKind {
    /// `a.p` with `b.p`.
    Same,
    /// `a.p` with `b.q`.
    Cross,
    /// `a.p` with `a.q`.
    Single,
    /// `a.p` with a constant.
    Constant,
}

/// A rule as a search gives it.
struct Found {
    rule: BoundRule,
    query: Option<String>,
    measures: Measures,
}

/// What a search found before it ended, and why it ended early if it did.
type Harvest = (Vec<Found>, Option<Stop>);

impl Default for Discovery {
    fn default() -> Self {
        use PredicateKind::{Constant, Cross, Same, Single};
        Self {
            mode: Mode::Meaningful,
            algorithm: Algorithm::IncDc,
            tolerance: None,
            min_support: None,
            kinds: vec![Same, Cross, Single, Constant],
            sparsity: None,
            top: usize::MAX,
            seed: 0,
            control: Control::new(),
        }
    }
}

impl Discovery {
    /// A search for meaningful rules, with all four kinds of predicate.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets which rules are wanted. The default is [`Mode::Meaningful`].
    #[must_use]
    pub fn with_mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// Sets the algorithm of the complete mode. The default is [`Algorithm::IncDc`].
    #[must_use]
    pub fn with_algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// Sets how much may break a rule. In the meaningful mode it is a share of the entities that the
    /// rule tests, by default 0.05. In the complete mode it is a share of a view's ordered pairs, by
    /// default 0.
    #[must_use]
    pub fn with_tolerance(self, share: f64) -> Self {
        Self { tolerance: Some(share), ..self }
    }

    /// Sets how many entities a view, a constant or a meaningful rule needs. The default is half
    /// the square root of the number of subjects, rounded up.
    #[must_use]
    pub fn with_min_support(self, entities: usize) -> Self {
        Self { min_support: Some(entities), ..self }
    }

    /// Allows only these kinds of predicate. The default is all four.
    #[must_use]
    pub fn with_predicates(self, kinds: impl IntoIterator<Item = PredicateKind>) -> Self {
        Self { kinds: kinds.into_iter().collect(), ..self }
    }

    /// Searches RelaxVD's views, which may have missing cells, in place of the maximal ones.
    #[must_use]
    pub fn with_relaxed_views(self, sparsity: Sparsity) -> Self {
        Self { sparsity: Some(sparsity), ..self }
    }

    /// Keeps only the best `count` rules. The default is all.
    #[must_use]
    pub fn with_top(self, count: usize) -> Self {
        Self { top: count, ..self }
    }

    /// Sets the seed for sampling. The default is 0.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the control. At its time limit, the rules verified so far are returned.
    #[must_use]
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Finds the rules, best first.
    pub fn run(&self, graph: &Graph) -> Result<Rules, Error> {
        self.run_with(graph, None)
    }

    fn run_with(
        &self,
        graph: &Graph,
        compared: Option<&complete::Compared>,
    ) -> Result<Rules, Error> {
        let thresholds = self.thresholds(graph)?;
        let is_meaningful = self.mode == Mode::Meaningful;
        let (whole, real) = (graph, is_meaningful.then(|| graph.without_stand_ins()).flatten());
        let graph = real.as_ref().unwrap_or(whole);
        let names = Names::new(graph);
        let table = Table::new(graph, &names, self, thresholds.min_support);
        let (mut found, stop) = match self.mode {
            Mode::Meaningful => {
                let views = self.sparsity.map(|_| self.views(graph, thresholds)).transpose()?;
                meaningful::search(&table, views.as_ref(), self, thresholds)
            }
            Mode::Complete => complete::search(
                &table,
                &self.views(graph, thresholds)?,
                self,
                thresholds,
                compared,
            ),
        };
        found.truncate(self.top);
        let wording = Wording { graph, names: &names };
        let mut rules: Vec<_> =
            found.into_par_iter().map(|found| worded(found, &table, &wording)).collect();
        let mut stop = stop;
        if is_meaningful && self.allows(PredicateKind::Single) {
            let law = |(predicate, measures)| Rule {
                measures: Some(measures),
                ..wording.rule(Vec::new(), None, vec![predicate])
            };
            let (laws, of_laws) = arithmetic::search(&names, thresholds, &self.control);
            rules = with_laws(rules, laws.into_iter().map(law).collect());
            rules.truncate(self.top);
            stop = stop.or(self.control.check().err()).or(of_laws);
        }
        let incomplete = stop.map(Stop::into_incomplete).transpose()?;
        let names = if real.is_some() { Names::new(whole) } else { names };
        Ok(Rules { rules: rules.into(), names, thresholds: Some(thresholds), incomplete })
    }

    fn thresholds(&self, graph: &Graph) -> Result<Thresholds, Error> {
        let tolerance_counts_pairs = self.mode == Mode::Complete;
        let tolerance =
            self.tolerance.unwrap_or(if tolerance_counts_pairs { 0.0 } else { DEFAULT_TOLERANCE });
        check_share("tolerance", tolerance)?;
        for (is_senseless, option, cause) in [
            (tolerance == 1.0, "tolerance", "at 1 anything is a rule; give a share below 1"),
            (self.min_support == Some(0), "minimum support", "it must be at least 1"),
            (self.top == 0, "top", "it must be at least 1"),
            (self.kinds.is_empty(), "predicates", "at least one kind is needed"),
        ] {
            if is_senseless {
                return Err(Error::invalid_option(option, cause));
            }
        }
        let subjects = graph.store().entities().count();
        let min_support =
            self.min_support.unwrap_or(((subjects as f64).sqrt() / 2.0).ceil().max(1.0) as usize);
        Ok(Thresholds { min_support, tolerance, tolerance_counts_pairs })
    }

    fn views(&self, graph: &Graph, thresholds: Thresholds) -> Result<Views, Error> {
        let views = rdfq_views::Discovery::new()
            .with_min_support(thresholds.min_support)
            .with_control(self.control.clone());
        match self.sparsity {
            Some(sparsity) => views
                .with_algorithm(rdfq_views::Algorithm::RelaxVd)
                .with_sparsity(sparsity)
                .run(graph),
            None => views.run(graph),
        }
    }

    fn allows(&self, kind: PredicateKind) -> bool {
        self.kinds.contains(&kind)
    }
}

/// Both by rank. That a sum rises with its parts, or is never below them, is no news beside the sum.
fn with_laws(mut rules: Vec<Rule>, mut laws: Vec<Rule>) -> Vec<Rule> {
    let follows = |rule: &Rule, law: &Rule| {
        let has = |rule: &Rule, property: &Term| rule.properties().any(|it| it == property);
        let mut shared = law.properties().map(|it| has(rule, it));
        match rule.is_about_pairs() {
            true => shared.next() == Some(true) && shared.any(|it| it),
            false => {
                rule.exception_count() <= law.exception_count()
                    && rule.properties().all(|it| has(law, it))
            }
        }
    };
    rules.retain(|rule| !laws.iter().any(|law| follows(rule, law)));
    laws.append(&mut rules);
    laws.sort_by(|a, b| {
        a.measures.zip(b.measures).map_or(std::cmp::Ordering::Equal, |(a, b)| a.by_rank(&b))
    });
    laws
}

fn worded(
    Found { rule, query, measures }: Found,
    table: &Table<'_>,
    wording: &Wording<'_>,
) -> Rule {
    let path = |column: usize| table.columns[column].path.clone();
    let predicate = |test: &Test| Predicate {
        left: Operand::Cell(test.entity, path(test.column)),
        operator: test.operator,
        right: match test.right {
            Source::Column(entity, column) => Some(Operand::Cell(entity, path(column))),
            Source::Constant(code) => {
                Some(Operand::Constant(table.constant_term(test.column, code)))
            }
            Source::Nothing => None,
        },
    };
    let context = rule.context.iter().copied().map(path).collect();
    Rule {
        measures: Some(measures),
        ..wording.rule(context, query, rule.tests.iter().map(predicate).collect())
    }
}
