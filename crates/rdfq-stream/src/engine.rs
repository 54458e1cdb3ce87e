//! The options of a continuous query.

use crate::policy::{Policy, Settings};
use crate::query::Query;
use crate::run::Run;
use rdfq_core::internal::check_share;
use rdfq_core::{BoxError, Endpoint, Error, Term};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

/// Tells the time, for how long to wait for the service and for when a silent stream moves on.
pub trait Clock: Send + Sync {
    /// The present time.
    fn now(&self) -> SystemTime;
}

impl<F: Fn() -> SystemTime + Send + Sync> Clock for F {
    fn now(&self) -> SystemTime {
        self()
    }
}

/// Answers a [`Query`] at each step, from a replica that it refreshes within a budget.
///
/// The [crate's documentation](crate) shows a whole run.
///
/// ```
/// use rdfq_stream::{Engine, Policy};
///
/// let engine = Engine::new().with_policy(Policy::Lru).with_budget(5).with_carry(10);
/// ```
#[derive(Clone)]
#[must_use]
pub struct Engine {
    pub(crate) settings: Settings,
    pub(crate) budget: usize,
    pub(crate) carry: usize,
    pub(crate) capacity: usize,
    pub(crate) preloads: bool,
    pub(crate) lateness: Duration,
    pub(crate) patience: Duration,
    pub(crate) seed: u64,
    pub(crate) clock: Arc<dyn Clock>,
}

impl Default for Engine {
    fn default() -> Self {
        Self {
            settings: Settings {
                policy: Policy::TopK,
                band: None,
                alpha: 0.5,
                proposes_all: false,
            },
            budget: 10,
            carry: 0,
            capacity: usize::MAX,
            preloads: false,
            lateness: Duration::ZERO,
            patience: Duration::from_secs(5),
            seed: 0,
            clock: Arc::new(SystemTime::now),
        }
    }
}

impl Engine {
    /// An engine with the defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many entries may be refreshed in a step. The default is 10.
    pub fn with_budget(self, entries: usize) -> Self {
        Self { budget: entries, ..self }
    }

    /// How much unused budget may be saved for later steps. The default is none.
    pub fn with_carry(self, entries: usize) -> Self {
        Self { carry: entries, ..self }
    }

    /// How to spend the budget. The default is [`Policy::TopK`].
    pub fn with_policy(mut self, policy: Policy) -> Self {
        self.settings.policy = policy;
        self
    }

    /// How far from the boundary the policies with a band look: the paper's FDT. By default they
    /// take the nearest quarter of the window's entries.
    pub fn with_band(mut self, distance: f64) -> Self {
        self.settings.band = Some(distance);
        self
    }

    /// The weight of age or WBM against nearness, where ranks are summed. The default is 0.5.
    pub fn with_alpha(mut self, alpha: f64) -> Self {
        self.settings.alpha = alpha;
        self
    }

    /// Whether the proposer offers every entry of the window, whatever the policy. The default is no.
    #[doc(hidden)]
    pub fn with_all_proposed(mut self, proposes_all: bool) -> Self {
        self.settings.proposes_all = proposes_all;
        self
    }

    /// Keeps at most this many entries between steps: those most lately in the window. By default
    /// all that were ever fetched are kept.
    pub fn with_cache(self, entries: usize) -> Self {
        Self { capacity: entries, ..self }
    }

    /// Whether to copy all that the service has at the start, in one query outside the budget. By
    /// default the replica starts empty.
    pub fn with_preload(self, preloads: bool) -> Self {
        Self { preloads, ..self }
    }

    /// How long after a window's end, in event time, it waits for events. The default is not at all.
    pub fn with_lateness(self, lateness: Duration) -> Self {
        Self { lateness, ..self }
    }

    /// How long an answer waits for the service. The default is 5 seconds, and it is never more than
    /// half a step. A reply that comes later is used from the next answer on.
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// Sets the seed for random choices and ties. The default is 0.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the clock. The default is the system's.
    pub fn with_clock(self, clock: impl Clock + 'static) -> Self {
        Self { clock: Arc::new(clock), ..self }
    }

    /// Starts answering. Only a failed preload makes an error of the service's failure.
    pub fn start(&self, query: &Query, endpoint: impl Endpoint + 'static) -> Result<Run, Error> {
        check_share("alpha", self.settings.alpha)?;
        if self.settings.band.is_some_and(|band| band.is_nan() || band < 0.0) {
            return Err(Error::invalid_option("band", "it must be a distance of 0 or more"));
        }
        if self.capacity == 0 {
            return Err(Error::invalid_option("cache", "it must hold at least one entry"));
        }
        Run::new(self.clone(), query.clone(), endpoint)
    }

    /// Starts answering a query that has no `SERVICE`.
    pub fn start_alone(&self, query: &Query) -> Result<Run, Error> {
        if query.has_service() {
            return Err(Error::invalid_option("endpoint", "the query's SERVICE needs one"));
        }
        self.start(query, Nobody)
    }
}

struct Nobody;

impl Endpoint for Nobody {
    fn select(&self, _: &str, _: Duration) -> Result<Vec<BTreeMap<String, Term>>, BoxError> {
        Err("there is no service".into())
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Engine").field("policy", &self.settings.policy).finish_non_exhaustive()
    }
}
