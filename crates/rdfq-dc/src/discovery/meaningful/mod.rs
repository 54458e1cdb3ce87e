//! The rules that a person wants.
//!
//! Only rules that can be said in one plain sentence are tried, so each form of sentence has a
//! module that proposes candidates. A candidate is first tried on a sample of the pairs that meet its
//! premise, where nearly all fail within a few dozen. One that survives must be [sound](soundness).
//! It is then checked on all the data, so every figure reported is exact, and it is dropped if a
//! better one [implies](implication) it.

mod comparisons;
mod composite_keys;
mod constants;
mod dependencies;
mod implication;
mod keys;
mod orders;
mod pairs;
mod references;
mod sampler;
mod scope;
mod soundness;

use super::table::Table;
use super::{Discovery, Found, Harvest, PredicateKind};
use crate::bound::BoundRule;
use crate::check::evaluate;
use crate::rule::Measures;
use crate::rules::Thresholds;
use rayon::prelude::*;
use rdfq_core::Control;
use rdfq_core::internal::Stop;
use rdfq_views::Views;
use sampler::Sampler;
use scope::Scope;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

/// The share of the tolerance that is left to rules of which there are many to try.
pub(super) const STRICT: f64 = 0.2;

/// A rule that is sound on a sample.
struct Candidate {
    form: Form,
    rule: BoundRule,
}

/// The sentence that a rule makes. Numbers are columns.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    /// One value is never above another.
    Bound { low: usize, high: usize },
    /// Two values are always the same.
    Sameness(usize, usize),
    /// The same values on one side give the same value on the other.
    Dependency { given: Vec<usize>, then: usize },
    /// Two values rise or fall together, perhaps among entities that share a third.
    Order { given: Option<usize>, along: usize, then: usize },
    /// An entity stands in some way to the one that it refers to.
    Reference,
    /// A constant brings, or rules out, another.
    Constants { given: usize, then: usize },
    /// No value is repeated.
    Key(usize),
    /// No combination of values is repeated.
    CompositeKey,
}

impl Form {
    /// How much such a rule tends to tell, other things being equal.
    fn weight(&self) -> f64 {
        match self {
            Self::Bound { .. } | Self::Sameness(..) => 1.0,
            Self::Dependency { given, .. } => 0.95f64.powi(given.len() as i32),
            Self::Order { .. } | Self::Reference => 0.92,
            Self::Constants { .. } => 0.75,
            Self::CompositeKey => 0.9,
            Self::Key(_) => 0.6,
        }
    }

    /// Repeated names and rare combinations are common in true data, and three columns can nearly
    /// determine anything, so these forms must hold almost without exception.
    fn share_of_tolerance(&self) -> f64 {
        match self {
            Self::Constants { .. } | Self::Key(_) | Self::CompositeKey => STRICT,
            Self::Dependency { given, .. } if given.len() > 2 => STRICT,
            _ => 1.0,
        }
    }

    /// The columns on which two entities must agree for the rule to speak of them.
    fn given(&self) -> &[usize] {
        match self {
            Self::Dependency { given, .. } => given,
            Self::Order { given, .. } => given.as_slice(),
            _ => &[],
        }
    }
}

struct Verified {
    form: Form,
    found: Found,
}

struct Search<'a> {
    table: &'a Table<'a>,
    sampler: Sampler<'a>,
    min_support: usize,
    tolerance: f64,
    /// Whether a dependency may pass the tolerance, if its exceptions are noise.
    admits_noise: bool,
    /// The columns that are tried together.
    pairs: Vec<[usize; 2]>,
    control: &'a Control,
    stop: OnceLock<Stop>,
    is_capped: AtomicBool,
}

pub(super) fn search(
    table: &Table<'_>,
    relaxed: Option<&Views>,
    options: &Discovery,
    thresholds: Thresholds,
) -> Harvest {
    let Thresholds { min_support, tolerance, .. } = thresholds;
    let sampler = Sampler::new(table, tolerance);
    let (pairs, are_all) = pairs::of(table, &options.control);
    let search = Search {
        pairs,
        is_capped: AtomicBool::new(!are_all),
        table,
        sampler,
        min_support,
        tolerance,
        // A sample thins the groups, in which blocs of exceptions then look scattered.
        admits_noise: options.tolerance.is_none()
            && table.graph.store().provenance().members.is_none(),
        control: &options.control,
        stop: OnceLock::new(),
    };
    let general = relaxed
        .map_or_else(|| vec![Scope::everything(&search)], |views| Scope::of_views(&search, views));
    let mut rules: Vec<_> =
        general.iter().flat_map(|scope| search.rules_in(scope, options)).collect();

    let special =
        if relaxed.is_some() { Vec::new() } else { Scope::special_ones(&search, options) };
    rules.par_extend(special.par_iter().flat_map_iter(|scope| search.rules_in(scope, options)));

    rules.sort_by(|x, y| x.found.measures.by_rank(&y.found.measures));
    let found = implication::without_implied(&search, rules);
    let of_views = relaxed.and_then(Views::incomplete).map(ToString::to_string);
    let of_pairs = search.is_capped.into_inner().then(|| pairs::TOO_WIDE.to_owned());
    (found, search.stop.into_inner().or(of_views.or(of_pairs).map(Stop::Budget)))
}

impl Search<'_> {
    fn rules_in(&self, scope: &Scope, options: &Discovery) -> Vec<Verified> {
        type Proposer = fn(&Search<'_>, &Scope) -> Vec<Candidate>;
        let proposers: [(PredicateKind, Proposer); 7] = [
            (PredicateKind::Single, comparisons::propose),
            (PredicateKind::Same, dependencies::propose),
            (PredicateKind::Same, orders::propose),
            (PredicateKind::Cross, references::propose),
            (PredicateKind::Constant, constants::propose),
            (PredicateKind::Same, keys::propose),
            (PredicateKind::Same, composite_keys::propose),
        ];
        let mut rules = Vec::new();
        for (done, (kind, propose)) in (0..).zip(proposers) {
            if options.allows(kind) && self.may_go_on() {
                if scope.is_general() {
                    self.control.report("finding rules", done, Some(proposers.len() as u64));
                }
                rules.par_extend(
                    propose(self, scope)
                        .into_par_iter()
                        .filter_map(|candidate| self.verify(candidate, scope)),
                );
            }
        }
        rules
    }

    fn support_for(&self, columns: impl IntoIterator<Item = usize>) -> usize {
        columns
            .into_iter()
            .map(|it| self.table.columns[it].min_support)
            .min()
            .unwrap_or(self.min_support)
    }

    fn may_go_on(&self) -> bool {
        self.control.check().map_err(|stop| self.stop.get_or_init(|| stop)).is_ok()
    }

    fn verify(&self, Candidate { form, rule }: Candidate, scope: &Scope) -> Option<Verified> {
        let rule = scope.narrow(rule);
        let outcome = evaluate(&self.table.relation, &rule, self.control)
            .map_err(|stop| self.stop.get_or_init(|| stop))
            .ok()?;
        let (support, exceptions) = (outcome.support, outcome.exceptions.len());
        let exception_share = exceptions as f64 / support as f64;
        let facts = |column: usize| &self.table.columns[column];
        let has_long_path = rule
            .tests
            .iter()
            .flat_map(|test| test.cells())
            .any(|(_, column)| facts(column).first_step.is_some());
        let leeway = match (rule.context.is_empty(), has_long_path) {
            (false, _) => STRICT,
            (true, true) => 0.5,
            (true, false) => 1.0,
        };
        let is_tolerable = exception_share
            <= self.tolerance * form.share_of_tolerance().min(leeway)
            || matches!(&form, Form::Dependency { given, then } if dependencies::fails_by_noise(self, scope, given, *then));
        let columns = rule.tests.iter().flat_map(|test| test.cells()).map(|(_, column)| column);
        if support < self.support_for(columns) || !is_tolerable {
            return None;
        }
        let complications = i32::from(has_long_path) + i32::from(!scope.is_general());
        let reach =
            (support as f64).ln_1p() / (self.table.relation.entities().len() as f64).ln_1p();
        // Of two rules that say the same, the one given the state beats the one given the area code.
        let detail: f64 =
            form.given().iter().map(|&column| (facts(column).values.len() as f64).ln()).sum();
        let score = form.weight() * 0.8f64.powi(complications) * reach * (1.0 - exception_share)
            / (1.0 + detail / 50.0);
        Some(Verified {
            form,
            found: Found {
                rule,
                query: None,
                measures: Measures {
                    support,
                    exceptions,
                    exceptions_are_pairs: false,
                    score: Some(score),
                },
            },
        })
    }
}
