//! What every command shares: threads, the seed, the limits, progress and warnings.

use crate::failure::tell;
use crate::hints::hints_for;
use anyhow::Result;
use bytesize::ByteSize;
use indicatif::{ProgressBar, ProgressStyle};
use rdfq::{Control, Incomplete, Progress, Verdict};
use std::collections::HashSet;
use std::fmt::Display;
use std::num::NonZeroU16;
use std::sync::Mutex;
use std::time::Duration;

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub struct Settings {
    /// Worker threads [default: one per core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroU16>,
    /// Seed for sampling
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Stop after this long, and give what was found so far
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Stop before the process holds this much, such as 4GB, and give what was found so far
    #[arg(long, global = true, value_name = "SIZE")]
    memory_limit: Option<ByteSize>,
    /// Print no progress and no warnings
    #[arg(long, short, global = true)]
    quiet: bool,
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a number of seconds above 0")
}

pub struct Session {
    control: Control,
    seed: u64,
    quiet: bool,
    bar: ProgressBar,
    hinted: Mutex<HashSet<String>>,
}

impl Session {
    pub fn start(settings: &Settings) -> Result<Self> {
        if let Some(threads) = settings.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.get().into()).build_global()?;
        }
        let bar = if settings.quiet { ProgressBar::hidden() } else { ProgressBar::no_length() };
        bar.set_style(ProgressStyle::with_template("{elapsed:>4} {msg:32} {bar:30}")?);
        let (shown, cleared) = (bar.clone(), bar.clone());
        crate::interrupt::on_interrupt(move || cleared.finish_and_clear())?;
        let mut control = Control::new().with_progress(move |progress| show(&shown, progress));
        if let Some(limit) = settings.time_limit {
            control = control.with_time_limit(limit);
        }
        if let Some(limit) = settings.memory_limit {
            let bar = bar.clone();
            crate::memory::watch(limit, control.clone(), move || bar.finish_and_clear())?;
        }
        Ok(Self {
            control,
            seed: settings.seed,
            quiet: settings.quiet,
            bar,
            hinted: Mutex::default(),
        })
    }

    pub fn control(&self) -> Control {
        self.control.clone()
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn warn(&self, warning: impl Display) {
        if !self.quiet {
            self.bar.suspend(|| tell(format_args!("warning: {warning}")));
            self.hint(&warning.to_string());
        }
    }

    /// Says what was done, where standard output may hold a result.
    pub fn inform(&self, message: impl Display) {
        if !self.quiet {
            self.bar.suspend(|| tell(message));
        }
    }

    /// Names the flags for the options that `message` advises, each once in a run.
    pub fn hint(&self, message: &str) {
        for hint in hints_for(message).filter(|_| !self.quiet) {
            if self.hinted.lock().is_ok_and(|mut hinted| hinted.insert(hint.clone())) {
                self.bar.suspend(|| tell(&hint));
            }
        }
    }

    pub fn warn_if(&self, incomplete: Option<&Incomplete>) {
        if let Some(reason) = incomplete {
            self.warn(format_args!("the result is incomplete: {reason}"));
        }
    }

    /// Takes the progress bar off the screen, before results are printed.
    pub fn end_progress(&self) {
        self.bar.finish_and_clear();
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.end_progress();
    }
}

fn show(bar: &ProgressBar, progress: Progress) {
    bar.set_message(progress.stage());
    bar.set_length(progress.total().unwrap_or(u64::MAX));
    bar.set_position(progress.done());
}

/// How a command ended, short of an error.
pub enum Outcome {
    Done,
    Violations,
    CutShort,
}

impl From<Verdict> for Outcome {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Conforms => Self::Done,
            Verdict::Violates => Self::Violations,
            _ => Self::CutShort,
        }
    }
}

impl From<Outcome> for u8 {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Done => 0,
            Outcome::Violations => 1,
            Outcome::CutShort => 3,
        }
    }
}
