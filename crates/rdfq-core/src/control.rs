//! Progress, cancellation and the limits of a run.

use crate::Error;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Watches and stops long runs. Clones share one cancellation flag.
///
/// A run that meets the time limit returns what it has, marked [`Incomplete`]. A cancelled run
/// returns [`Error::Cancelled`].
///
/// ```
/// use rdfq_core::Control;
/// use std::time::Duration;
///
/// let control = Control::new()
///     .with_time_limit(Duration::from_secs(60))
///     .with_progress(|progress| eprintln!("{}: {}", progress.stage(), progress.done()));
/// control.clone().cancel();
/// assert!(control.is_cancelled());
/// ```
#[derive(Clone, Default)]
pub struct Control {
    flags: Arc<Flags>,
    /// The flags of the controls that it also heeds.
    heeded: Option<Arc<[Arc<Flags>]>>,
    deadline: Option<Instant>,
    on_progress: Option<Arc<ProgressCallback>>,
}

#[derive(Default)]
struct Flags {
    cancelled: AtomicBool,
    out_of_memory: AtomicBool,
}

type ProgressCallback = dyn Fn(Progress) + Send + Sync;

impl Control {
    /// A control with no limit and no listener.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends work once `limit` has passed, counted from this call. The default is no limit.
    #[must_use]
    pub fn with_time_limit(mut self, limit: Duration) -> Self {
        self.deadline = Instant::now().checked_add(limit);
        self
    }

    /// Calls `on_progress` as work advances, from any of the worker threads.
    #[must_use]
    pub fn with_progress(mut self, on_progress: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.on_progress = Some(Arc::new(on_progress));
        self
    }

    /// Asks every run that has this control, or a clone of it, to stop.
    pub fn cancel(&self) {
        self.flags.cancelled.store(true, Ordering::Relaxed);
    }

    /// Ends every run that has this control as its time limit would, but for want of memory. It is
    /// for a caller that watches its process, from any thread.
    pub fn stop_for_memory(&self) {
        self.flags.out_of_memory.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.flags().any(|flags| flags.cancelled.load(Ordering::Relaxed))
    }

    fn is_out_of_memory(&self) -> bool {
        self.flags().any(|flags| flags.out_of_memory.load(Ordering::Relaxed))
    }

    fn flags(&self) -> impl Iterator<Item = &Arc<Flags>> {
        std::iter::once(&self.flags).chain(self.heeded.iter().flat_map(|flags| flags.iter()))
    }

    /// A control that stops when either would, and tells both of progress.
    #[doc(hidden)]
    #[must_use]
    pub fn and(&self, other: &Self) -> Self {
        let listeners: Vec<_> =
            self.on_progress.iter().chain(&other.on_progress).cloned().collect();
        let both = Self {
            heeded: Some(self.flags().skip(1).chain(other.flags()).cloned().collect()),
            deadline: self.deadline.into_iter().chain(other.deadline).min(),
            ..self.clone()
        };
        both.with_progress(move |progress| listeners.iter().for_each(|listener| listener(progress)))
    }

    /// A control for one phase, which may use this share of the time that is left.
    #[doc(hidden)]
    #[must_use]
    pub fn share(&self, share: f64) -> Self {
        let deadline = self.time_left().map(|left| Instant::now() + left.mul_f64(share));
        Self { deadline, ..self.clone() }
    }

    /// How long remains until the time limit, which is zero once it has passed. `None` if there is
    /// no limit.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Whether the time limit has passed, or the run was [stopped for memory](Self::stop_for_memory).
    /// It reads the clock.
    pub fn is_out_of_time(&self) -> bool {
        self.is_out_of_memory() || self.time_left().is_some_and(|left| left.is_zero())
    }

    /// Whether to go on. It reads the clock, so call it per batch rather than per item.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), Stop> {
        if self.is_cancelled() {
            Err(Stop::Cancelled)
        } else if self.is_out_of_memory() {
            Err(Stop::MemoryLimit)
        } else if self.is_out_of_time() {
            Err(Stop::TimeLimit)
        } else {
            Ok(())
        }
    }

    #[doc(hidden)]
    pub fn report(&self, stage: &'static str, done: u64, total: Option<u64>) {
        if let Some(on_progress) = &self.on_progress {
            on_progress(Progress { stage, done, total });
        }
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control")
            .field("cancelled", &self.is_cancelled())
            .field("deadline", &self.deadline)
            .finish_non_exhaustive()
    }
}

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    stage: &'static str,
    done: u64,
    total: Option<u64>,
}

impl Progress {
    /// What the run is doing, in words for people.
    pub fn stage(&self) -> &'static str {
        self.stage
    }

    /// The steps of this stage that are done.
    pub fn done(&self) -> u64 {
        self.done
    }

    /// The steps of this stage in all, where that is known.
    pub fn total(&self) -> Option<u64> {
        self.total
    }
}

/// Why work in hand must end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Stop {
    Cancelled,
    TimeLimit,
    MemoryLimit,
    /// Says which budget was met, and which option helps.
    Budget(String),
}

impl Stop {
    /// What the stop means for the run: a partial result, or an error.
    pub fn into_incomplete(self) -> Result<Incomplete, Error> {
        match self {
            Self::Cancelled => Err(Error::Cancelled),
            Self::TimeLimit => Ok(Incomplete::new("the time limit was reached")),
            Self::MemoryLimit => Ok(Incomplete::new("the memory limit was reached")),
            Self::Budget(reason) => Ok(Incomplete::new(reason)),
        }
    }
}

/// Why a result is only part of the answer. It prints as the reason.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Incomplete(String);

impl Incomplete {
    #[doc(hidden)]
    pub fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }
}

impl fmt::Display for Incomplete {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The outcome of a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Everything was checked, and nothing is violated.
    Conforms,
    /// At least one violation was found.
    Violates,
    /// The check was cut short before it found any violation.
    Unknown,
}

impl Verdict {
    #[doc(hidden)]
    pub fn of(found_violation: bool, incomplete: Option<&Incomplete>) -> Self {
        match (found_violation, incomplete) {
            (true, _) => Self::Violates,
            (false, None) => Self::Conforms,
            (false, Some(_)) => Self::Unknown,
        }
    }
}
