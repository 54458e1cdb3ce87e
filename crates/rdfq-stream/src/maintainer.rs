//! Fetches entries from the service, on a thread of its own so that no answer has to wait for it.

use crate::engine::Clock;
use crate::event::Millis;
use crate::expression::Cell;
use crate::query::Query;
use crate::replica::{RemoteRow, Replica};
use crate::window::Terms;
use rdfq_core::internal::sparql_term;
use rdfq_core::{BoxError, Endpoint, Error, Term};
use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

/// How often the clock is read during a wait.
const GLANCE: Duration = Duration::from_millis(5);

type Reply = Result<Vec<BTreeMap<String, Term>>, BoxError>;

pub(crate) struct Maintainer {
    requests: Sender<(String, Duration)>,
    replies: Receiver<Reply>,
    /// The keys of the one request that may be under way, and its step.
    awaited: Option<(Vec<Terms>, Millis)>,
}

impl Maintainer {
    pub fn start(endpoint: impl Endpoint + 'static) -> Result<Self, Error> {
        let ((requests, inbox), (outbox, replies)) = (channel::<(String, Duration)>(), channel());
        let serve = move || {
            inbox
                .iter()
                .try_for_each(|(query, timeout)| outbox.send(endpoint.select(&query, timeout)))
        };
        std::thread::Builder::new()
            .spawn(serve)
            .map_err(|cause| Error::io("a thread for the service", cause))?;
        Ok(Self { requests, replies, awaited: None })
    }

    pub fn is_busy(&self) -> bool {
        self.awaited.is_some()
    }

    /// Asks for these entries, or with no keys for all that the service has.
    pub fn request(&mut self, query: &Query, keys: Vec<Terms>, now: Millis, timeout: Duration) {
        let service = &query.service;
        let names = |variables: &[usize]| -> String {
            variables.iter().map(|&it| format!(" ?{}", query.variables[it])).collect()
        };
        let rows: String =
            keys.iter().filter_map(written).map(|terms| format!(" ({terms})")).collect();
        let values = if keys.is_empty() {
            String::new()
        } else {
            format!("VALUES ({} ) {{{rows} }}", names(&service.key))
        };
        let (key, others) = (names(&service.key), names(&service.values));
        let text = format!(
            "{}SELECT{key}{others} WHERE {{ {values}\n{}\n}}",
            service.prologue, service.pattern
        );
        // If the thread is gone, the wait for its reply says so.
        let _ = self.requests.send((text, timeout));
        self.awaited = Some((keys, now));
    }

    /// Stores the reply that is awaited, if it comes within `patience`.
    pub fn collect(
        &mut self,
        query: &Query,
        replica: &mut Replica,
        patience: Duration,
        clock: &dyn Clock,
    ) -> Result<(), String> {
        let Some((keys, time)) = self.awaited.take() else { return Ok(()) };
        let start = clock.now();
        let solutions = loop {
            let left =
                patience.saturating_sub(clock.now().duration_since(start).unwrap_or(patience));
            match self.replies.recv_timeout(left.min(GLANCE)) {
                Ok(reply) => break reply.map_err(|cause| cause.to_string())?,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err("the endpoint's code panicked".into());
                }
                Err(RecvTimeoutError::Timeout) if left.is_zero() => {
                    self.awaited = Some((keys, time));
                    return Err("the service has not answered yet".into());
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        };
        let is_for_all = keys.is_empty();
        let mut entries: BTreeMap<Terms, Vec<RemoteRow>> =
            keys.into_iter().map(|key| (key, Vec::new())).collect();
        for solution in solutions {
            let term = |&variable: &usize| solution.get(&query.variables[variable]).cloned();
            let key: Terms = query.service.key.iter().filter_map(term).collect();
            if is_for_all || entries.contains_key(&key) {
                entries
                    .entry(key)
                    .or_default()
                    .push(query.service.values.iter().map(|it| term(it).map(Cell::from)).collect());
            }
        }
        entries.into_iter().for_each(|(key, rows)| replica.store(key, rows, time));
        Ok(())
    }
}

/// A key in SPARQL. One with a blank node or an invalid IRI has no such form, and matches nothing.
pub(crate) fn written(key: &Terms) -> Option<String> {
    let terms: Option<Vec<_>> = key.iter().map(|term| sparql_term(term, "").ok()).collect();
    Some(terms?.join(" "))
}
