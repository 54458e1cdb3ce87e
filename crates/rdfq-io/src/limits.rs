//! How long to wait for a server, how often to try, and how much to take.
#![allow(dead_code, reason = "which sources use what depends on the features")]

use rdfq_core::internal::{reworded, thousands};
use rdfq_core::{BoxError, Control};
use std::time::{Duration, Instant};

/// A server that asks for a longer wait is given up on.
pub(crate) const LONGEST_PAUSE: Duration = Duration::from_secs(120);
const FIRST_PAUSE: Duration = Duration::from_millis(250);

/// What a source or a sink will put up with.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Limits {
    pub(crate) timeout: Duration,
    retries: u32,
    pub(crate) max_size: u64,
    pub(crate) page_size: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { timeout: Duration::from_secs(60), retries: 3, max_size: 64 << 20, page_size: 500 }
    }
}

/// Why an attempt failed.
pub(crate) enum Failure {
    Lasting(BoxError),
    /// With the pause that the server asked for.
    Passing(BoxError, Option<Duration>),
}

impl Limits {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives up on a request that takes longer. The default is a minute.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Tries again this often when a server is busy or cannot be reached. The default is 3. The
    /// pauses double from a quarter of a second, or follow `Retry-After` up to two minutes.
    pub fn with_retries(self, retries: u32) -> Self {
        Self { retries, ..self }
    }

    /// Refuses a larger document, row or answer. The default is 64 MiB.
    pub fn with_max_size(self, bytes: u64) -> Self {
        Self { max_size: bytes, ..self }
    }

    /// Asks for this many rows or names at a time, and at least one. The default is 500.
    pub fn with_page_size(self, items: usize) -> Self {
        Self { page_size: items.max(1), ..self }
    }

    /// A limit on documents that is small must not refuse the list of their names.
    pub(crate) fn for_listings(self) -> Self {
        self.with_max_size(self.max_size.max(Self::new().max_size))
    }

    pub(crate) fn check_size(&self, bytes: usize) -> Result<(), String> {
        if bytes as u64 <= self.max_size { Ok(()) } else { Err(self.too_large()) }
    }

    pub(crate) fn too_large(&self) -> String {
        format!(
            "it is over the limit of {} bytes; `max_size` sets another",
            thousands(self.max_size)
        )
    }

    pub(crate) fn retry<T>(
        &self,
        control: &Control,
        mut attempt: impl FnMut() -> Result<T, Failure>,
    ) -> Result<T, BoxError> {
        let (mut tries, mut backoff) = (0, FIRST_PAUSE);
        loop {
            tries += 1;
            let (cause, pause) = match attempt() {
                Ok(result) => return Ok(result),
                Err(Failure::Lasting(cause)) => return Err(cause),
                Err(Failure::Passing(cause, asked)) => (cause, asked.unwrap_or(backoff)),
            };
            if pause > LONGEST_PAUSE {
                let message = format!("{cause}, and asks for a wait of {} s", pause.as_secs());
                return Err(reworded(message, cause));
            } else if tries > self.retries {
                return Err(if tries == 1 {
                    cause
                } else {
                    reworded(format!("{cause} ({tries} tries)"), cause)
                });
            }
            tracing::warn!(%cause, seconds = pause.as_secs_f64(), "trying again");
            wait(pause, control)?;
            backoff = LONGEST_PAUSE.min(backoff * 2);
        }
    }
}

/// Sleeps, unless the run is stopped meanwhile.
pub(crate) fn wait(pause: Duration, control: &Control) -> Result<(), BoxError> {
    let start = Instant::now();
    while let Some(left) = pause.checked_sub(start.elapsed()) {
        if let Err(stop) = control.check() {
            return Err(stop.into_incomplete()?.to_string().into());
        }
        std::thread::sleep(left.min(Duration::from_millis(50)));
    }
    Ok(())
}
