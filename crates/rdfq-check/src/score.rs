//! The one place where evidence becomes a probability.
//!
//! The log-odds of an error are the detector's own estimate, corrected by a logistic regression on a
//! few signals. Each family of checks has its weights in `weights.tsv`, which the scoreboard fits
//! from labelled findings. A family that it lacks keeps its estimate.

use crate::{Evidence, Origin};
use rdfq_core::Severity;
use rdfq_core::internal::Basis;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::sync::LazyLock;

/// No estimate is taken for surer than this, in log-odds.
const SUREST: f64 = 7.0;

/// Checks that are as sure as each other, and so share their weights.
const TEXT_FAULTS: [&str; 4] =
    ["control-character", "garbled-text", "html-entity", "outer-white-space"];

static WEIGHTS: LazyLock<FxHashMap<[&str; 2], f64>> = LazyLock::new(|| {
    let weight = |line: &'static str| {
        let mut cells = line.split('\t');
        Some(([cells.next()?, cells.next()?], cells.next()?.parse().ok()?))
    };
    include_str!("weights.tsv").lines().filter_map(weight).collect()
});

/// The odds that an exception to a constraint which a person stated is an error. Published rules are
/// broken even by clean data, so they are not infinite.
pub const STATED_ODDS: f64 = 50.0;

/// The odds that an exception to a discovered constraint is an error, given the `usual` ones for
/// its sort: the rarer the exceptions, the likelier each is one.
pub fn discovered_odds(usual: f64, [tested, exceptions]: [usize; 2]) -> f64 {
    let rate = exceptions.max(1) as f64 / tested.max(1) as f64;
    usual * (0.005 / rate).sqrt().clamp(0.15, 2.0)
}

/// What a score is worked out from, given a detector's estimate.
pub fn basis(
    family: &str,
    estimate: f64,
    signals: impl IntoIterator<Item = (impl Into<Cow<'static, str>>, f64)>,
) -> Basis {
    let rounded = |number: f64| (number * 1000.0).round() / 1000.0;
    Basis {
        family: family.to_owned(),
        prior: rounded((estimate / (1.0 - estimate)).ln().clamp(-SUREST, SUREST)),
        signals: signals
            .into_iter()
            .map(|(name, it)| (name.into(), rounded(it)))
            .filter(|it| it.1 != 0.0)
            .collect(),
    }
}

/// The chance of an error.
pub fn calibrated(basis: &Basis) -> f64 {
    let signals = basis.signals.iter().map(|(name, &value)| (&**name, value));
    let weighed = |(name, value): (&str, f64)| {
        WEIGHTS.get(&[&*basis.family, name]).map_or(0.0, |it| it * value)
    };
    let correction: f64 =
        [("bias", 1.0), ("prior", basis.prior)].into_iter().chain(signals).map(weighed).sum();
    let chance = 1.0 / (1.0 + (-basis.prior - correction).exp());
    // The prior is rounded. An estimate of 0.8 that is kept must still reach a threshold of 0.8.
    let kept = (chance * 1000.0).round() / 1000.0;
    if correction == 0.0 { kept } else { chance }
}

pub(crate) fn basis_of(evidence: &Evidence) -> Basis {
    let chance = |odds: f64| odds / (1.0 + odds);
    let estimate =
        evidence.estimate.unwrap_or_else(|| match (evidence.origin, evidence.severity) {
            (Origin::Stated, _) => chance(STATED_ODDS),
            (Origin::Discovered, _) => {
                chance(evidence.counts.map_or(1.0, |it| discovered_odds(1.0, it)))
            }
            (Origin::Known, Severity::Hint) => 0.2,
            (Origin::Known, Severity::Warning) => 0.8,
            (Origin::Known, _) => 0.98,
        });
    let own = if TEXT_FAULTS.contains(&&*evidence.code) { "text" } else { &evidence.code };
    basis(evidence.family().unwrap_or(own), estimate, evidence.signals.iter().cloned())
}

pub(crate) fn of(evidence: &Evidence) -> f64 {
    match evidence.estimate {
        Some(certain @ (0.0 | 1.0)) => certain,
        _ => calibrated(&basis_of(evidence)),
    }
}

/// Of several pieces about one value, each with its own score. Patterns in the data mostly restate
/// each other, and so do faults of form, but each of the two sorts adds to the other.
pub(crate) fn of_all<'a>(pieces: impl Iterator<Item = (&'a Evidence, f64)>) -> f64 {
    let mut best = [0.0f64; 2];
    for (evidence, score) in pieces {
        let best = &mut best[usize::from(evidence.origin == Origin::Known)];
        *best = best.max(score);
    }
    best[0] + best[1] - best[0] * best[1]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_estimate_that_no_weight_corrects_is_the_score() {
        for estimate in (1..100).map(|it| f64::from(it) / 100.0) {
            assert_eq!(of(&Evidence::new("own", "A claim").with_estimate(estimate)), estimate);
        }
    }
}
