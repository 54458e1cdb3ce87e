//! `audit --change`: a file or a stream of patches and events, and what each does.

use crate::session::{Outcome, Session};
use anyhow::{Context, Result, anyhow, ensure};
use rdfq::patch::{Patch, Quad};
use rdfq::stream::Event;
use rdfq::{Effect, Monitor, Verdict};
use std::io::BufRead;
use std::path::Path;

/// Gives `report` each effect as soon as its change has been read.
pub fn follow(
    path: &Path,
    monitor: &mut Monitor,
    fail_on: f64,
    session: &Session,
    mut report: impl FnMut(&Effect) -> std::io::Result<()>,
) -> Result<Outcome> {
    let (mut verdicts, control) = (Vec::new(), session.control());
    let mut make = |patch: &Patch| {
        let effect = monitor.apply(patch);
        let verdict = effect.verdict_at(fail_on);
        verdicts.extend((!verdicts.contains(&verdict)).then_some(verdict));
        report(&effect)
    };
    let (mut pending, mut first, mut is_cut_short) = (String::new(), 1, false);
    let name = |first: usize| match first {
        1 => path.display().to_string(),
        _ => format!("{} (the patch from line {first})", path.display()),
    };
    for (number, line) in (1..).zip(rdfq::io::open_text(path)?.lines()) {
        if let Err(stop) = control.check() {
            session.warn_if(Some(&stop.into_incomplete()?));
            (pending, is_cut_short) = (String::new(), true);
            break;
        }
        let place = || format!("{}:{number}", path.display());
        let line = line.map_err(|cause| anyhow!("{}: {cause}", place()))?;
        if line.trim_start().starts_with('{') {
            ensure!(pending.trim().is_empty(), "{}: an event cannot stand inside a patch", place());
            let mut patch = Patch::new();
            let event = Event::from_json(&line).with_context(place)?;
            event.triples().iter().for_each(|it| patch.add(Quad::new(it.clone(), None)));
            make(&patch)?;
        } else {
            pending.extend([&line, "\n"]);
            if !matches!(line.split([' ', '\t', '.']).find(|it| !it.is_empty()), Some("TC" | "TA"))
            {
                continue;
            }
            make(&Patch::parse(&name(first), &pending)?)?;
        }
        (pending, first) = (String::new(), number + 1);
    }
    let last = Patch::parse(&name(first), &pending)?;
    if !last.is_empty() {
        make(&last)?;
    }
    if verdicts.is_empty() {
        session.warn(format_args!("{}: there is no change in it", path.display()));
    }
    verdicts.extend(is_cut_short.then_some(Verdict::Unknown));
    let worst = [Verdict::Violates, Verdict::Unknown].into_iter().find(|it| verdicts.contains(it));
    Ok(worst.map_or(Outcome::Done, Outcome::from))
}
