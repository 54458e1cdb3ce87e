//! `--memory-limit`: a thread that watches how much the process holds.

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;
use rdfq::Control;
use std::time::Duration;

/// Work stops at this share of the limit. The rest is for ranking and writing what was found.
const FOR_WORK: f64 = 0.7;
const INTERVAL: Duration = Duration::from_millis(2);

fn resident() -> Option<u64> {
    memory_stats::memory_stats().map(|it| it.physical_mem as u64)
}

/// Stops the work of `control` as the limit nears, and the program if it is passed all the same.
pub fn watch(limit: ByteSize, control: Control, tidy: impl Fn() + Send + 'static) -> Result<()> {
    let held =
        resident().context("--memory-limit: this system does not tell a process its memory")?;
    let [least, most] = [ByteSize(held), limit].map(|it| it.display().si());
    ensure!(
        held < limit.as_u64(),
        "--memory-limit {most} is less than the {least} that rdfq starts with"
    );
    let watch = move || {
        while let Some(held) = resident().filter(|&held| held <= limit.as_u64()) {
            if held as f64 > FOR_WORK * limit.as_u64() as f64 {
                control.stop_for_memory();
            }
            std::thread::sleep(INTERVAL);
        }
        let message = format!("error: even a partial result needs more than --memory-limit {most}");
        crate::interrupt::exit(2, &message, tidy);
    };
    std::thread::Builder::new().spawn(watch)?;
    Ok(())
}
