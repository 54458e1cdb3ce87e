//! A query in progress: events in, answers out.

use crate::answer::Answer;
use crate::engine::Engine;
use crate::event::{Event, Millis, millis};
use crate::join::{Join, Keyed, by_key};
use crate::maintainer::{Maintainer, written};
use crate::policy::Situation;
use crate::query::Query;
use crate::replica::Replica;
use crate::window::{Terms, Window};
use rdfq_core::{Endpoint, Error};
use std::time::{Duration, SystemTime};

const PRELOAD_TIMEOUT: Duration = Duration::from_secs(600);
/// A request may outlive its step, but a service that hangs is asked afresh after this.
const TIMEOUT: Duration = Duration::from_secs(30);

/// A continuous query that has started. Push events, and after each take the answers that are due.
///
/// Windows end at multiples of the step since 1970, and hold the events after their start and up to
/// their end. Steps whose window is empty, as the one before was, have no answer.
pub struct Run {
    engine: Engine,
    query: Query,
    window: Window,
    replica: Replica,
    maintainer: Maintainer,
    random: fastrand::Rng,
    /// The end of the last window that was answered.
    answered: Option<Millis>,
    /// The latest time of any event.
    latest: Millis,
    /// The windows that end before this are due.
    due: Millis,
    /// When a tick first found no later event than this one.
    idle_since: Option<(SystemTime, Millis)>,
    late: usize,
    saved: usize,
}

impl Run {
    pub(crate) fn new(
        engine: Engine,
        query: Query,
        endpoint: impl Endpoint + 'static,
    ) -> Result<Self, Error> {
        let mut replica = Replica::new(engine.capacity, query.step, query.service.values.len());
        let mut maintainer = Maintainer::start(endpoint)?;
        if engine.preloads && query.has_service() {
            maintainer.request(&query, Vec::new(), 0, PRELOAD_TIMEOUT);
            let loaded = maintainer.collect(&query, &mut replica, PRELOAD_TIMEOUT, &*engine.clock);
            loaded.map_err(|cause| Error::invalid_input("the preload", cause))?;
        }
        Ok(Self {
            window: Window::new(&query),
            random: fastrand::Rng::with_seed(engine.seed),
            engine,
            query,
            replica,
            maintainer,
            answered: None,
            latest: 0,
            due: 0,
            idle_since: None,
            late: 0,
            saved: 0,
        })
    }

    /// Takes an event. One that is too late for its first window counts in the later ones that cover
    /// it, and in the next answer's [`late`](Answer::late).
    pub fn push(&mut self, event: Event) {
        let mut end = self.end_for(event.time);
        if let Some(answered) = self.answered.filter(|&answered| end <= answered) {
            (self.late, end) = (self.late + 1, answered + self.query.step);
        }
        self.window.insert(&self.query, &event, end);
        self.latest = self.latest.max(event.time);
        self.due = self.due.max(self.latest - millis(self.engine.lateness));
    }

    /// Call this now and then while a live stream is silent. Event time then moves on with the clock.
    pub fn tick(&mut self) {
        let now = self.engine.clock.now();
        match self.idle_since {
            Some((since, latest)) if latest == self.latest => {
                let silence = millis(now.duration_since(since).unwrap_or_default());
                self.due = self.due.max(latest + silence - millis(self.engine.lateness));
            }
            _ => self.idle_since = Some((now, self.latest)),
        }
    }

    /// Makes every window due up to the one that has the latest event, as at the end of the stream.
    pub fn close(&mut self) {
        self.due = self.due.max(self.end_for(self.latest) + 1);
        self.due = self.due.max(self.window.next_arrival().map_or(0, |end| end + 1));
    }

    /// Refreshes the replica and answers for the next window, if it is due.
    pub fn next_answer(&mut self) -> Option<Answer> {
        let next =
            self.answered.filter(|_| !self.window.is_empty()).map(|end| end + self.query.step);
        let now = next.or(self.window.next_arrival()).filter(|&end| end < self.due)?;
        if self.answered.replace(now).is_none() {
            self.replica.date_preload(now - self.query.step);
        }
        let rows = self.window.slide(&self.query, now);
        #[cfg(feature = "sparql")]
        if let Some(algebra) = self.query.algebra.clone() {
            let general = crate::general::dataset(&rows).and_then(|window| {
                let (keyed, answer) = self.refreshed(algebra.keys(&window)?, now);
                let results =
                    algebra.solutions(&self.query, &window, &keyed, &self.replica, now)?;
                Ok(self.finished(Answer { results, ..answer }, &keyed))
            });
            let failed = |cause| Answer {
                failure: Some(format!("{cause}")),
                ..self.refreshed(Keyed::new(), now).1
            };
            return Some(general.unwrap_or_else(failed));
        }
        let (keyed, answer) = self.refreshed(by_key(&self.query, rows), now);
        let results = Join::new(&self.query, &keyed, &self.replica).solutions(now);
        Some(self.finished(Answer { results, ..answer }, &keyed))
    }

    /// The entries that can be asked for, and an answer that lacks only its rows.
    fn refreshed(&mut self, mut keyed: Keyed, now: Millis) -> (Keyed, Answer) {
        keyed.retain(|(key, _)| self.replica.get(key).is_some() || written(key).is_some());
        let (refreshes, failure) = self.refresh(&keyed, now);
        let answer = Answer {
            time: now,
            results: Vec::new(),
            refreshes,
            unknown: keyed.iter().filter(|(key, _)| self.replica.get(key).is_none()).count(),
            late: std::mem::take(&mut self.late),
            failure: failure.err(),
        };
        (keyed, answer)
    }

    fn finished(&mut self, answer: Answer, keyed: &Keyed) -> Answer {
        self.replica.keep(keyed.iter().map(|(key, _)| key), answer.time);
        answer
    }

    fn end_for(&self, time: Millis) -> Millis {
        (time + self.query.step - 1) / self.query.step * self.query.step
    }

    fn refresh(&mut self, keyed: &Keyed, now: Millis) -> (usize, Result<(), String>) {
        let earlier = self.collect(Duration::ZERO);
        let allowed = self.engine.budget.saturating_add(self.saved);
        let elected =
            if self.maintainer.is_busy() { Vec::new() } else { self.elect(keyed, now, allowed) };
        let spent = elected.len();
        self.saved = (allowed - spent).min(self.engine.carry);
        if spent == 0 {
            return (0, earlier);
        }
        self.maintainer.request(&self.query, elected, now, TIMEOUT);
        (spent, self.collect(self.engine.patience.min(self.query.step() / 2)))
    }

    fn collect(&mut self, patience: Duration) -> Result<(), String> {
        self.maintainer.collect(&self.query, &mut self.replica, patience, &*self.engine.clock)
    }

    /// Entries that the replica lacks come first, and of those the ones with most solutions at stake.
    fn elect(&mut self, keyed: &Keyed, now: Millis, allowed: usize) -> Vec<Terms> {
        let mut elected: Vec<_> =
            (0..keyed.len()).filter(|&at| self.replica.get(&keyed[at].0).is_none()).collect();
        elected.sort_by_cached_key(|&at| {
            let rows = &keyed[at].1;
            std::cmp::Reverse((
                rows.iter().map(|row| row.solutions).sum::<usize>(),
                rows.iter().map(|row| row.seen).max(),
            ))
        });
        if !self.query.heeds_policy() {
            let fetched = |at: usize| Some((self.replica.get(&keyed[at].0)?.fetched, at));
            let mut known = Vec::from_iter((0..keyed.len()).filter_map(fetched));
            known.sort_unstable();
            elected.extend(known.into_iter().map(|it| it.1));
        } else if elected.len() < allowed {
            let join = Join::new(&self.query, keyed, &self.replica);
            let situation = Situation { join: &join, keyed, replica: &self.replica, now };
            elected.extend(self.engine.settings.rank(
                &situation,
                self.saved < self.engine.carry,
                &mut self.random,
            ));
        }
        elected.into_iter().take(allowed).map(|at| keyed[at].0.clone()).collect()
    }
}

impl std::fmt::Debug for Run {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Run").field("engine", &self.engine).finish_non_exhaustive()
    }
}
