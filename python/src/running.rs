//! Work runs on threads of its own, while the caller's waits without the GIL and heeds signals.

use crate::errors::raised;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use rdfq::{Control, Error};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
/// That of a program's main thread, on which the command works.
const STACK_BYTES: usize = 8 << 20;

/// Each call has its own, as the threads of a lasting pool would be missing after a `fork`.
pub fn pool() -> PyResult<ThreadPool> {
    let pool = ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    Ok(pool.map_err(std::io::Error::other)?)
}

/// Work in hand, which is cancelled if this is dropped before its result is taken.
pub struct Running<T> {
    result: Receiver<std::thread::Result<Result<T, Error>>>,
    guard: CancelOnDrop,
}

struct CancelOnDrop(Option<Control>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.iter().for_each(Control::cancel);
    }
}

impl<T: Send + 'static> Running<T> {
    pub fn start(
        control: Control,
        work: impl FnOnce() -> Result<T, Error> + Send + 'static,
    ) -> PyResult<Self> {
        let (pool, (sender, result)) = (pool()?, channel());
        std::thread::Builder::new().spawn(move || {
            let _abandoned = sender.send(catch_unwind(AssertUnwindSafe(|| pool.install(work))));
        })?;
        Ok(Self { result, guard: CancelOnDrop(Some(control)) })
    }

    /// Raises what a signal's handler raises, without waiting for the work to notice.
    pub fn wait(self, py: Python<'_>) -> PyResult<T> {
        let Self { mut result, mut guard } = self;
        loop {
            let receiver = &mut result;
            if let Ok(ended) = py.detach(move || receiver.recv_timeout(SIGNAL_INTERVAL)) {
                // The result may keep the control, as the sources of a graph do.
                guard.0 = None;
                return ended.unwrap_or_else(|panic| resume_unwind(panic)).map_err(raised);
            }
            py.check_signals()?;
        }
    }
}

pub fn run<T: Send + 'static>(
    py: Python<'_>,
    control: Control,
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    Running::start(control, work)?.wait(py)
}

pub fn written(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> Result<String, Error> {
    let mut bytes = Vec::new();
    let text =
        write(&mut bytes).and_then(|()| String::from_utf8(bytes).map_err(std::io::Error::other));
    text.map_err(|cause| Error::invalid_input("the result", cause.to_string()))
}
