//! Times a top-k query over so many events, from their JSON on. `benches/run stream` runs it.
#![allow(clippy::disallowed_macros, clippy::disallowed_methods, reason = "a benchmark prints")]

use rdfq_core::internal::xsd;
use rdfq_core::{BoxError, Endpoint, Term};
use rdfq_stream::{Engine, Event, Query};
use std::collections::BTreeMap;
use std::time::{Duration, Instant, SystemTime};

const USERS: f64 = 10_000.0;
const EVENTS_PER_MINUTE: u64 = 100_000;

struct Followers;

impl Endpoint for Followers {
    fn select(&self, query: &str, _: Duration) -> Result<Vec<BTreeMap<String, Term>>, BoxError> {
        let solution = |user| {
            let count = Term::typed(&fastrand::u32(..100_000).to_string(), xsd::INTEGER);
            [("user".into(), Term::iri(user)), ("followers".into(), count)].into()
        };
        Ok(query.split(['<', '>']).filter(|iri| iri.contains("/user/")).map(solution).collect())
    }
}

fn main() -> Result<(), BoxError> {
    let events: u64 = std::env::args().nth(1).ok_or("give a number of events")?.parse()?;
    let query = Query::builder(Duration::from_secs(600), Duration::from_secs(60))
        .with_window("?user <http://example.org/hasMentions> ?mentions")
        .with_service("?user <http://example.org/hasFollowers> ?followers")
        .with_top(3, "F(?mentions, ?followers)")
        .select("?user")?;
    let mut run = Engine::new().with_budget(1000).start(&query, Followers)?;
    let (mut random, mut spent, mut answers) = (fastrand::Rng::with_seed(1), Duration::ZERO, 0);
    for batch in (0..events).step_by(10_000) {
        let line = |number: u64| {
            let time =
                SystemTime::UNIX_EPOCH + Duration::from_millis(number * 60_000 / EVENTS_PER_MINUTE);
            let (time, user) =
                (humantime::format_rfc3339_millis(time), (random.f64().powi(2) * USERS) as u32);
            let object = format!(r#"\"{}\"^^<{}>"#, random.u8(1..=5), xsd::INTEGER);
            format!(
                r#"{{"time": "{time}", "triples": "<http://example.org/user/{user}> <http://example.org/hasMentions> {object} ."}}"#
            )
        };
        let lines: Vec<_> = (batch..events.min(batch + 10_000)).map(line).collect();
        let start = Instant::now();
        for line in &lines {
            run.push(Event::from_json(line)?);
            answers += std::iter::from_fn(|| run.next_answer()).count();
        }
        spent += start.elapsed();
    }
    println!("{:.0} events a second, with {answers} answers", events as f64 / spent.as_secs_f64());
    Ok(())
}
