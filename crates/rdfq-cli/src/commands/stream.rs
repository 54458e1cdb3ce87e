//! `rdfq stream`

use crate::output::Output;
use crate::session::{Outcome, Session, seconds};
use anyhow::{Context, Result, anyhow, bail};
use rdfq::stream::{Engine, Event, Policy, Query, Run};
use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

/// How long standard input may be silent before the clock is consulted.
const TICK: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
#[command(after_help = "Example:
  tail -f mentions.jsonl | rdfq stream top.rq - --endpoint https://example.org/sparql --budget 5")]
pub struct Arguments {
    /// The continuous query
    query: PathBuf,
    /// JSON Lines of {"time", "triples"}; - is standard input
    events: PathBuf,
    /// The SPARQL service, if the query has a SERVICE
    #[arg(long, value_name = "URL")]
    endpoint: Option<String>,
    /// How many entries may be refreshed in a step
    #[arg(long, value_name = "N", default_value_t = 10)]
    budget: usize,
    /// TOPK, RND, LRU, WBM, Filter, RND.F, LRU.F, WBM.F, LRU.F+, WBM.F+ or WBM.F*
    #[arg(long, value_name = "NAME", default_value_t)]
    policy: Policy,
    /// How much unused budget may be saved for later steps
    #[arg(long, value_name = "N", default_value_t = 0)]
    carry: usize,
    /// Keep at most this many entries [default: all]
    #[arg(long, value_name = "N")]
    cache: Option<usize>,
    /// Copy all that the service has at the start, outside the budget
    #[arg(long)]
    preload: bool,
    /// How long a window waits for events that are out of order [default: not at all]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    lateness: Option<Duration>,
    /// How long an answer waits for the service [default: 5, and at most half a step]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    patience: Option<Duration>,
    /// How far from the boundary the .F policies look [default: the nearest quarter]
    #[arg(long, value_name = "DISTANCE")]
    band: Option<f64>,
    /// The weight of age against nearness in the .F+ and .F* policies
    #[arg(long, value_name = "A", default_value_t = 0.5)]
    alpha: f64,
    /// Report broken events, and go on
    #[arg(long)]
    skip_invalid: bool,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    /// A line for each answer
    Json,
}

impl Arguments {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        self.output.check_against([&self.query, &self.events])?;
        let query =
            Query::parse(&self.query.display().to_string(), &rdfq::io::read_text(&self.query)?)?;
        let mut engine = Engine::new()
            .with_budget(self.budget)
            .with_policy(self.policy)
            .with_carry(self.carry)
            .with_preload(self.preload)
            .with_alpha(self.alpha)
            .with_seed(session.seed());
        engine = self.cache.into_iter().fold(engine, Engine::with_cache);
        engine = self.lateness.into_iter().fold(engine, Engine::with_lateness);
        engine = self.patience.into_iter().fold(engine, Engine::with_patience);
        engine = self.band.into_iter().fold(engine, Engine::with_band);
        if !query.heeds_policy() && ![Policy::default(), Policy::Lru].contains(&self.policy) {
            session
                .warn("no policy can rank the entries of this query, so the oldest are refreshed");
        }
        let mut run = match self.endpoint.as_ref().filter(|_| query.has_service()) {
            Some(address) => start(&engine, &query, address)?,
            None if query.has_service() => {
                bail!("the query has a SERVICE; give its address with --endpoint")
            }
            None => engine.start_alone(&query)?,
        };
        let lines = lines_of(self.events.clone());
        self.output.write_while_reading(session, |out| self.answer(&mut run, &lines, session, out))
    }

    fn answer(
        &self,
        run: &mut Run,
        lines: &Receiver<Result<String>>,
        session: &Session,
        out: &mut dyn Write,
    ) -> Result<Outcome> {
        let mut outcome = Outcome::Done;
        let (mut number, mut is_open, mut last_failure, control) =
            (0, true, None, session.control());
        while is_open {
            match lines.recv_timeout(TICK) {
                Ok(line) => {
                    number += 1;
                    self.event(&line?, number, session)?
                        .into_iter()
                        .for_each(|event| run.push(event));
                }
                Err(RecvTimeoutError::Timeout) if self.events == Path::new("-") => run.tick(),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => is_open = false,
            }
            if let Err(stop) = control.check() {
                session.warn_if(Some(&stop.into_incomplete()?));
                is_open = false;
            }
            if !is_open {
                run.close();
            }
            while let Some(answer) = run.next_answer() {
                let failure = answer.failure().map(String::from);
                failure
                    .iter()
                    .filter(|_| failure != last_failure)
                    .for_each(|failure| session.warn(failure));
                if failure.is_some() {
                    outcome = Outcome::CutShort;
                }
                last_failure = failure;
                match self.format {
                    Format::Text => answer.write_text(&mut *out)?,
                    Format::Json => answer.write_json(&mut *out)?,
                }
                out.flush()?;
            }
        }
        Ok(outcome)
    }

    fn event(&self, line: &str, number: usize, session: &Session) -> Result<Option<Event>> {
        if line.trim().is_empty() {
            return Ok(None);
        }
        match Event::from_json(line).with_context(|| format!("{}:{number}", self.events.display()))
        {
            Err(error) if self.skip_invalid => {
                session.warn(format_args!("skipped {}", crate::failure::message(&error)));
                Ok(None)
            }
            event => event.map(Some),
        }
    }
}

/// Reads on a thread of its own, so that a silent stream does not hold up answers.
fn lines_of(path: PathBuf) -> Receiver<Result<String>> {
    let (sender, lines) = sync_channel(1024);
    std::thread::spawn(move || {
        let read = || -> Result<()> {
            for (number, line) in (1..).zip(rdfq::io::open_text(&path)?.lines()) {
                sender
                    .send(line.map_err(|cause| anyhow!("{}:{number}: {cause}", path.display())))?;
            }
            Ok(())
        };
        read().or_else(|error| sender.send(Err(error)))
    });
    lines
}

#[cfg(feature = "endpoint")]
fn start(engine: &Engine, query: &Query, address: &str) -> Result<Run> {
    Ok(engine.start(query, rdfq::io::HttpEndpoint::new(address))?)
}

#[cfg(not(feature = "endpoint"))]
fn start(_: &Engine, _: &Query, _: &str) -> Result<Run> {
    bail!("this command needs rdfq built with the feature `endpoint`")
}
