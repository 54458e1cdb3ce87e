//! Whether a predicate is really rarer under some conditions than without them.
//!
//! This is the test of Martin et al. (2025), on the posterior of a log odds ratio. They take every
//! pair of rows and two standard deviations. Here the pairs form chains, so that they are nearly
//! independent, and since candidates are many the test asks for three, and for a large effect.

use std::ops::Add;

const DEVIATIONS: f64 = 3.0;
/// The odds must fall to at most this share.
const LEAST_EFFECT: f64 = 0.25;

/// How often a rule's last predicate held, among the cases where it was known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    pub broken: usize,
    pub kept: usize,
}

impl Tally {
    pub fn total(self) -> usize {
        self.broken + self.kept
    }

    pub fn is_rarer_than(self, baseline: Self) -> bool {
        let mean = self.log_odds() - baseline.log_odds();
        let variance: f64 = [self.broken, self.kept, baseline.broken, baseline.kept]
            .map(trigamma_of_next)
            .iter()
            .sum();
        mean + DEVIATIONS * variance.sqrt() <= 0.0 && mean <= LEAST_EFFECT.ln()
    }

    fn log_odds(self) -> f64 {
        digamma_of_next(self.broken) - digamma_of_next(self.kept)
    }
}

impl Add<bool> for Tally {
    type Output = Self;

    fn add(self, is_broken: bool) -> Self {
        Self {
            broken: self.broken + usize::from(is_broken),
            kept: self.kept + usize::from(!is_broken),
        }
    }
}

/// From here on, the first terms of the asymptotic series are good to six digits.
const SERIES_START: usize = 12;

/// ψ(count + 1)
fn digamma_of_next(count: usize) -> f64 {
    let x = (count + 1).max(SERIES_START) as f64;
    let steps: f64 = (count + 1..SERIES_START).map(|k| 1.0 / k as f64).sum();
    x.ln() - 0.5 / x - 1.0 / (12.0 * x * x) - steps
}

/// ψ'(count + 1)
fn trigamma_of_next(count: usize) -> f64 {
    let x = (count + 1).max(SERIES_START) as f64;
    let steps: f64 = (count + 1..SERIES_START).map(|k| 1.0 / (k * k) as f64).sum();
    1.0 / x + 0.5 / (x * x) + 1.0 / (6.0 * x * x * x) + steps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_special_functions_have_their_known_values() {
        assert!((digamma_of_next(0) + 0.577_215_665).abs() < 1e-6);
        assert!((trigamma_of_next(0) - std::f64::consts::PI.powi(2) / 6.0).abs() < 1e-6);
    }

    #[test]
    fn it_takes_both_evidence_and_effect() {
        let tally = |broken, kept| Tally { broken, kept };
        assert!(tally(2, 198).is_rarer_than(tally(60, 140)));
        assert!(!tally(0, 10).is_rarer_than(tally(3, 7)));
        assert!(!tally(3_000, 97_000).is_rarer_than(tally(6_000, 94_000)));
    }
}
