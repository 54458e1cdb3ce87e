//! Times a monitor's changes beside the audit of the same graph.
//!
//! ```sh
//! cargo run --release --example monitor_study DATA 100000
//! ```
#![allow(clippy::disallowed_macros, clippy::disallowed_methods, reason = "an example prints")]

use rdfq::patch::{Patch, Quad};
use rdfq::{Audit, BoxError, Monitor, Triple};
use std::collections::VecDeque;
use std::time::Instant;

/// A change spoils this many triples and mends as many, and so removes five and adds five.
const SPOILT: [usize; 2] = [2, 3];
/// How many stay spoilt at a time.
const BACKLOG: usize = 1000;

fn main() -> Result<(), BoxError> {
    let [_, data, changes] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: monitor_study DATA CHANGES".into());
    };
    let (graph, changes) = (rdfq::io::load(data)?, changes.parse::<usize>()?);
    let start = Instant::now();
    Audit::new().run(&graph)?;
    let audit = start.elapsed();
    let mut monitor = Monitor::new(&graph, &Audit::new())?;
    println!("audit {audit:.2?}, and monitor {:.2?}", start.elapsed() - audit);

    // Triples come by property, so a near one has another value of the same sort.
    let mut triples = Vec::from_iter(graph.triples());
    triples.sort_by(|a, b| a.property().cmp(b.property()));
    let (mut random, mut backlog) = (fastrand::Rng::with_seed(1), VecDeque::new());
    for fifth in 1..=5 {
        let (mut times, mut added) = (Vec::new(), 0);
        for step in 0..changes / 5 {
            let mut swaps = Vec::from_iter((0..SPOILT[step % 2]).map(|_| {
                let at = random.usize(..triples.len());
                let (old, near) = (&triples[at], &triples[at.saturating_sub(random.usize(1..50))]);
                [
                    old.clone(),
                    Triple::new(
                        old.subject().clone(),
                        old.property().clone(),
                        near.object().clone(),
                    ),
                ]
            }));
            backlog.extend(swaps.iter().map(|[old, new]| [new.clone(), old.clone()]));
            let mended = backlog.len().saturating_sub(BACKLOG).min(5 - swaps.len());
            swaps.extend(backlog.drain(..mended));
            let mut patch = Patch::new();
            for [old, new] in swaps {
                patch.remove(Quad::new(old, None));
                patch.add(Quad::new(new, None));
            }
            let start = Instant::now();
            let effect = monitor.apply(&patch);
            times.push(start.elapsed());
            added += effect.added().len();
            effect.incomplete().iter().take((step == 0).into()).for_each(|it| println!("{it}"));
        }
        times.sort_unstable();
        let [median, high, most] = [50, 99, 100].map(|it| times[(times.len() - 1) * it / 100]);
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        println!(
            "fifth {fifth}: median {median:.2?} (1/{:.0} of the audit), 99th {high:.2?}, most {most:.2?}, {added} findings, {}",
            audit.div_duration_f64(median),
            status.lines().find(|it| it.starts_with("VmRSS")).unwrap_or_default(),
        );
    }
    Ok(())
}
