//! Which entries of the replica to refresh: a proposer offers candidates, and a ranker orders them.
//!
//! The policies are ACQUA's (Dehghanzadeh et al.) and Zahmatkesh's, with one of our own in `regret`.

mod regret;

use crate::event::Millis;
use crate::expression::{Expression, Function};
use crate::join::{Join, Keyed};
use crate::replica::Replica;
use rdfq_core::Error;
use rdfq_core::internal::list;
use std::fmt;
use std::str::FromStr;

/// Without a stated band, it holds this share of the window's entries.
const BAND_SHARE: f64 = 0.25;

/// How to spend the budget. It parses from, and prints as, its name in the paper, such as `LRU.F+`.
///
/// An entry that the replica lacks always comes first. The *boundary* is the FILTER's threshold, or
/// the last score of the answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Policy {
    /// Where stale values are expected to harm the answer most.
    #[default]
    TopK,
    /// At random.
    Rnd,
    /// The least recently refreshed.
    Lru,
    /// Of those past their best-before time, the ones that would stay both good and in the window
    /// for longest.
    Wbm,
    /// Those nearest the boundary.
    Filter,
    /// `Rnd`, within a band round the boundary.
    RndF,
    /// `Lru`, within the band.
    LruF,
    /// `Wbm`, within the band.
    WbmF,
    /// By a weighted sum of the ranks under `Lru` and `Filter`.
    LruFPlus,
    /// Of those past their best-before time, by a weighted sum of the ranks under `Wbm` and `Filter`.
    WbmFPlus,
    /// As `WbmFPlus`, but over all entries: one that is still good ranks last under `Wbm`.
    WbmFStar,
}

const NAMES: [(Policy, &str); 11] = [
    (Policy::TopK, "TOPK"),
    (Policy::Rnd, "RND"),
    (Policy::Lru, "LRU"),
    (Policy::Wbm, "WBM"),
    (Policy::Filter, "Filter"),
    (Policy::RndF, "RND.F"),
    (Policy::LruF, "LRU.F"),
    (Policy::WbmF, "WBM.F"),
    (Policy::LruFPlus, "LRU.F+"),
    (Policy::WbmFPlus, "WBM.F+"),
    (Policy::WbmFStar, "WBM.F*"),
];

impl Policy {
    /// Every policy.
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.iter().map(|&(policy, _)| policy)
    }
}

impl FromStr for Policy {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let named =
            NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(&text.replace('-', "")));
        let unknown = || format!("{text} is not {}", list(NAMES.map(|(_, name)| name), "or"));
        named.map(|&(policy, _)| policy).ok_or_else(|| Error::invalid_option("policy", unknown()))
    }
}

impl fmt::Display for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        NAMES.iter().filter(|(policy, _)| policy == self).try_for_each(|(_, name)| f.pad(name))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub policy: Policy,
    pub band: Option<f64>,
    pub alpha: f64,
    pub proposes_all: bool,
}

/// An entry of both the window and the replica.
struct Candidate {
    key: usize,
    /// In steps, as are the next two.
    age: f64,
    change_interval: f64,
    life_in_window: f64,
    /// From the boundary.
    distance: f64,
    regret: f64,
}

impl Candidate {
    fn is_expired(&self) -> bool {
        self.age >= self.change_interval
    }

    fn wbm_score(&self) -> f64 {
        self.life_in_window.min(self.change_interval.ceil())
    }
}

/// The moment at which a policy chooses.
pub(crate) struct Situation<'a> {
    pub join: &'a Join<'a>,
    pub keyed: &'a Keyed,
    pub replica: &'a Replica,
    pub now: Millis,
}

impl Settings {
    /// The positions of the entries worth a refresh, best first. If `can_save`, budget that is left
    /// is not lost, and so need not be spent on what cannot matter.
    pub fn rank(
        &self,
        situation: &Situation<'_>,
        can_save: bool,
        random: &mut fastrand::Rng,
    ) -> Vec<usize> {
        let mut candidates = self.candidates(situation);
        // The sorts are stable, so this breaks their ties.
        random.shuffle(&mut candidates);
        if !self.proposes_all {
            self.propose(&mut candidates, can_save);
        }
        let by = |measure: fn(&Candidate) -> f64| Vec::from_iter(candidates.iter().map(measure));
        let nearness = || by(|it| -it.distance);
        let aggregated = |own: Vec<f64>| {
            let both = ranks(&own).into_iter().zip(ranks(&nearness()));
            both.map(|(own, nearness)| self.alpha * own + (1.0 - self.alpha) * nearness).collect()
        };
        let merits: Vec<f64> = match self.policy {
            Policy::Rnd | Policy::RndF => by(|_| 0.0),
            Policy::Lru | Policy::LruF => by(|it| it.age),
            Policy::Wbm | Policy::WbmF => by(Candidate::wbm_score),
            Policy::Filter => nearness(),
            Policy::LruFPlus => aggregated(by(|it| it.age)),
            Policy::WbmFPlus => aggregated(by(Candidate::wbm_score)),
            Policy::WbmFStar => {
                aggregated(by(|it| if it.is_expired() { it.wbm_score() } else { 0.0 }))
            }
            // Where no number is at stake, the oldest comes first.
            Policy::TopK => by(|it| if it.regret > 0.0 { it.regret } else { -1.0 / it.age }),
        };
        let mut order: Vec<_> = merits.into_iter().zip(&candidates).collect();
        order.sort_by(|a, b| b.0.total_cmp(&a.0));
        order.into_iter().map(|(_, candidate)| candidate.key).collect()
    }

    fn propose(&self, candidates: &mut Vec<Candidate>, can_save: bool) {
        if matches!(self.policy, Policy::Filter | Policy::RndF | Policy::LruF | Policy::WbmF) {
            let band = self.band.unwrap_or_else(|| {
                let mut distances: Vec<_> = candidates.iter().map(|it| it.distance).collect();
                distances.sort_unstable_by(f64::total_cmp);
                distances
                    .get((BAND_SHARE * distances.len() as f64) as usize)
                    .copied()
                    .unwrap_or(0.0)
            });
            candidates.retain(|candidate| candidate.distance <= band);
        }
        match self.policy {
            Policy::Wbm | Policy::WbmF | Policy::WbmFPlus => {
                candidates.retain(Candidate::is_expired)
            }
            Policy::TopK if can_save => candidates
                .retain(|it| it.regret > 0.0 || it.is_expired() && it.distance.is_infinite()),
            _ => {}
        }
    }

    fn candidates(&self, situation: &Situation<'_>) -> Vec<Candidate> {
        let Situation { join, keyed, replica, now } = *situation;
        let best: Vec<f64> = join.best().into_iter().map(|(merit, _)| merit).collect();
        let distances = distances(situation, &best);
        let regrets = if self.policy == Policy::TopK {
            regret::of_each(situation, &best)
        } else {
            Vec::new()
        };
        let steps = |millis: Millis| millis as f64 / join.query.step as f64;
        let candidate = |(key, (terms, rows)): (usize, &(_, Vec<crate::window::LocalRow>))| {
            let entry = replica.get(terms).filter(|entry| entry.fetched < now)?;
            Some(Candidate {
                key,
                age: steps(now - entry.fetched),
                change_interval: entry.change_interval(),
                life_in_window: steps(
                    rows.iter().map(|row| row.seen).max()? + join.query.range - now,
                )
                .ceil(),
                distance: distances[key],
                regret: regrets.get(key).copied().unwrap_or(0.0),
            })
        };
        keyed.iter().enumerate().filter_map(candidate).collect()
    }
}

/// For each entry, how near one of its rows is to a filter's threshold, or else to the last score.
fn distances(Situation { join, keyed, .. }: &Situation<'_>, best: &[f64]) -> Vec<f64> {
    let is_remote =
        |part: &&Expression| part.variables().any(|it| join.query.service.values.contains(&it));
    let parts = join.query.filters.iter().flat_map(Expression::parts).filter(is_remote);
    let comparisons: Vec<_> = parts
        .filter_map(|part| {
            if let Expression::Call(Function::Compare(_), sides) = part {
                Some(sides)
            } else {
                None
            }
        })
        .collect();
    let mut distances = vec![f64::INFINITY; keyed.len()];
    for &row in &join.rows {
        let scope = join.scope(row);
        let gaps = comparisons
            .iter()
            .filter_map(|sides| Some(sides[0].number(&scope)? - sides[1].number(&scope)?));
        let last = best.last().filter(|_| comparisons.is_empty() && join.query.order.is_some());
        let to_last = last.and_then(|last| Some(join.merit(row)? - last));
        distances[row.key] = gaps.chain(to_last).map(f64::abs).fold(distances[row.key], f64::min);
    }
    distances
}

/// For each merit, how many are below it.
fn ranks(merits: &[f64]) -> Vec<f64> {
    let mut sorted = merits.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    merits.iter().map(|merit| sorted.partition_point(|other| other < merit) as f64).collect()
}
