//! Made-up streams with known right answers, for comparing policies.
//!
//! They follow Zahmatkesh's setting: 400 users who are mentioned over three hours, and whose
//! followers are counted each minute. The oracle works from those counts directly, and shares no
//! code with the engine.

use crate::{Answer, Engine, Event, Query};
use fastrand::Rng;
use rdfq_core::internal::{check_share, xsd};
use rdfq_core::{BoxError, Endpoint, Error, Term, Triple};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

const USERS: usize = 400;
const MINUTES: usize = 180;
const RANGE: usize = 10;
const MENTIONS_PER_MINUTE: usize = 20;
const THRESHOLD: i64 = 10_000;
const TOP: usize = 5;
const USER: &str = "urn:user:";

/// How the counts of followers move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trend {
    /// Only up.
    Rising,
    /// Only down.
    Falling,
    /// Up and down at random.
    Mixed,
}

/// A seeded stream of mentions, and a service of followers that changes as it runs.
#[derive(Clone, Debug)]
pub struct Workload {
    /// By user and minute.
    followers: Arc<Vec<Vec<i64>>>,
    /// The users mentioned in each minute. There are none in minute 0.
    mentions: Vec<Vec<usize>>,
}

/// How far a policy's answers were from the oracle's. For both, 0 is perfect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Losses {
    jaccard: f64,
    ndcg: f64,
}

impl Losses {
    /// The Jaccard distances, summed over the steps, for the users with over 10,000 followers.
    pub fn jaccard(&self) -> f64 {
        self.jaccard
    }

    /// One less the mean nDCG, for the top 5 by mentions and followers. The oracle's first has the
    /// relevance 5, and its fifth 1.
    pub fn ndcg(&self) -> f64 {
        self.ndcg
    }
}

impl Workload {
    /// A workload in which the share `selectivity` of the users cross the filter's threshold.
    pub fn new(trend: Trend, selectivity: f64, seed: u64) -> Result<Self, Error> {
        check_share("selectivity", selectivity)?;
        let mut random = Rng::with_seed(seed);
        let mut crosses: Vec<_> =
            (0..USERS).map(|user| (user as f64) < selectivity * USERS as f64).collect();
        random.shuffle(&mut crosses);
        let followers =
            crosses.into_iter().map(|crosses| series(trend, crosses, &mut random)).collect();
        // A few users are mentioned often, and most seldom.
        let mut minute = || {
            (0..MENTIONS_PER_MINUTE)
                .map(|_| (random.f64().powi(2) * USERS as f64) as usize)
                .collect()
        };
        let mentions = std::iter::once(Vec::new()).chain((0..MINUTES).map(|_| minute())).collect();
        Ok(Self { followers: Arc::new(followers), mentions })
    }

    /// Runs a filter query and a top-k query, from a replica that starts full and right.
    pub fn evaluate(&self, engine: &Engine) -> Result<Losses, Error> {
        let query = Query::builder(minutes(RANGE), minutes(1))
            .with_window("?post <urn:mentions> ?user")
            .with_service("?user <urn:followers> ?followers")
            .with_groups("?user ?followers");
        let filter =
            query.clone().with_filter(&format!("?followers > {THRESHOLD}")).select("?user")?;
        let top = query.with_top(TOP, "F(COUNT(?post), ?followers)").select("?user")?;
        let distance = |(minute, found): (usize, Vec<usize>)| {
            let passes = |user: &usize| self.followers[*user][minute] > THRESHOLD;
            let right: BTreeSet<_> = self.counts(minute).into_keys().filter(passes).collect();
            let found = BTreeSet::from_iter(found);
            right.symmetric_difference(&found).count() as f64
                / right.union(&found).count().max(1) as f64
        };
        let loss = |(minute, found): (usize, Vec<usize>)| {
            let right = self.top(minute);
            let gain = |users: &[usize]| -> f64 {
                let relevance = |user| {
                    right.iter().position(|other| other == user).map_or(0, |rank| TOP - rank)
                };
                (2..)
                    .zip(users)
                    .map(|(place, user)| relevance(user) as f64 / f64::from(place).log2())
                    .sum()
            };
            1.0 - gain(&found) / gain(&right)
        };
        Ok(Losses {
            jaccard: (1..).zip(self.answers(engine, &filter)?).map(distance).sum(),
            ndcg: (1..).zip(self.answers(engine, &top)?).map(loss).sum::<f64>() / MINUTES as f64,
        })
    }

    /// The users of the answer at each minute from 1.
    fn answers(&self, engine: &Engine, query: &Query) -> Result<Vec<Vec<usize>>, Error> {
        let now = Arc::new(AtomicUsize::new(0));
        let service = Followers { counts: self.followers.clone(), minute: now.clone() };
        let mut run = engine.clone().with_preload(true).start(query, service)?;
        let users = |answer: Answer| {
            answer.results().iter().filter_map(|row| number_of(row.get("user")?.text())).collect()
        };
        let mut answers = Vec::new();
        for (minute, mentioned) in self.mentions.iter().enumerate().skip(1) {
            let mention = |(post, user): (usize, &usize)| {
                Triple::new(
                    Term::iri(&format!("urn:post:{minute}:{post}")),
                    Term::iri("urn:mentions"),
                    iri_of(*user),
                )
            };
            now.store(minute, Relaxed);
            run.push(Event::new(
                SystemTime::UNIX_EPOCH + minutes(minute),
                mentioned.iter().enumerate().map(mention),
            )?);
            run.close();
            answers.extend(run.next_answer().map(users));
        }
        Ok(answers)
    }

    fn counts(&self, minute: usize) -> BTreeMap<usize, f64> {
        let mut counts = BTreeMap::new();
        for &user in self.mentions[(minute + 1).saturating_sub(RANGE)..=minute].iter().flatten() {
            *counts.entry(user).or_default() += 1.0;
        }
        counts
    }

    fn top(&self, minute: usize) -> Vec<usize> {
        let scaled = |numbers: Vec<f64>| {
            let least = numbers.iter().copied().fold(f64::MAX, f64::min);
            let spread = numbers.iter().copied().fold(least, f64::max) - least;
            numbers
                .into_iter()
                .map(move |it| if spread > 0.0 { (it - least) / spread } else { 1.0 })
        };
        let counts = self.counts(minute);
        let followers =
            scaled(counts.keys().map(|&user| self.followers[user][minute] as f64).collect());
        let scores = scaled(counts.values().copied().collect()).zip(followers).map(|(a, b)| a + b);
        let mut ranked: Vec<_> = scores.zip(counts.keys()).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().take(TOP).map(|(_, &user)| user).collect()
    }
}

fn minutes(count: usize) -> Duration {
    Duration::from_secs(60 * count as u64)
}

/// With leading zeros, so that the engine's ties fall as the oracle's do.
fn iri_of(user: usize) -> Term {
    Term::iri(&format!("{USER}{user:03}"))
}

fn number_of(iri: &str) -> Option<usize> {
    iri.strip_prefix(USER)?.parse().ok()
}

/// Each user has a period and a size of change. The series is then moved to cross the threshold, or
/// to stay clear of it.
fn series(trend: Trend, crosses: bool, random: &mut Rng) -> Vec<i64> {
    let (period, size, mut count) = (random.usize(1..=10), random.i64(20..200), 0);
    let phase = random.usize(..period);
    let mut next = |minute: usize| {
        let sign =
            if trend == Trend::Rising || trend == Trend::Mixed && random.bool() { 1 } else { -1 };
        count += if minute % period == phase { sign * random.i64(1..=size) } else { 0 };
        count
    };
    let series: Vec<i64> = (0..=MINUTES).map(&mut next).collect();
    let (least, most) = series
        .iter()
        .fold((i64::MAX, i64::MIN), |(least, most), &it| (least.min(it), most.max(it)));
    let at_threshold = match (crosses, random.bool()) {
        (true, _) => random.i64(least..most),
        (_, true) => least - random.i64(1..5000),
        (_, false) => most + random.i64(1..5000),
    };
    series.into_iter().map(|count| (count - at_threshold + THRESHOLD).max(0)).collect()
}

struct Followers {
    counts: Arc<Vec<Vec<i64>>>,
    minute: Arc<AtomicUsize>,
}

impl Endpoint for Followers {
    fn select(&self, query: &str, _: Duration) -> Result<Vec<BTreeMap<String, Term>>, BoxError> {
        let named: Vec<_> = query.split(['<', '>']).filter_map(number_of).collect();
        let solution = |user: usize| {
            let count = Term::typed(
                &self.counts[user][self.minute.load(Relaxed)].to_string(),
                xsd::INTEGER,
            );
            [("user".into(), iri_of(user)), ("followers".into(), count)].into()
        };
        Ok(if named.is_empty() { (0..USERS).collect() } else { named }
            .into_iter()
            .map(solution)
            .collect())
    }
}
