//! Learning the weight of each feature, by AdaGrad on the log-likelihood.

use super::features::{Features, Kind, LANES, Lanes, OTHER};
use crate::data::Step;
use rustc_hash::FxHashMap;

const LEARNING_RATE: f32 = 0.2;
/// Small samples are gone through more often, up to about this many updates.
const FEWEST_UPDATES: usize = 1500;

pub struct Example {
    pub features: Features,
    pub is_right: [bool; LANES],
    pub weight: f32,
}

/// A feature's weight is that of its kind plus that of its step, so that a step which the sample
/// lacks still counts.
#[derive(Clone)]
pub struct Weights {
    of_kind: [Weight; Kind::COUNT],
    of_step: FxHashMap<(Kind, Step), Weight>,
    /// The correction to the log-odds of the best candidate: a slope and an offset.
    calibration: [Weight; 2],
}

#[derive(Clone, Copy, Default)]
struct Weight {
    value: f32,
    squared_gradients: f32,
}

impl Weight {
    fn descend(&mut self, gradient: f32, rate: f32) {
        self.squared_gradients += gradient * gradient;
        self.value -= rate * gradient / (self.squared_gradients + 1.0).sqrt();
    }
}

impl Weights {
    pub fn fit(examples: &[Example]) -> Self {
        let mut weights = Self {
            of_kind: Default::default(),
            of_step: FxHashMap::default(),
            calibration: Default::default(),
        };
        for (kind, start) in [(Kind::Frequency, 1.0), (Kind::Lift, 0.1), (Kind::Share, 0.5)] {
            weights.of_kind[kind as usize].value = start;
        }
        let epochs = (FEWEST_UPDATES / examples.len().max(1)).clamp(4, 10);
        for epoch in 0..epochs {
            let rate = if epoch + 1 < epochs { LEARNING_RATE } else { LEARNING_RATE / 4.0 };
            examples.iter().for_each(|example| weights.learn(example, rate));
        }
        weights.calibrate(examples);
        weights
    }

    /// Platt scaling. Candidates share one unit of probability, though several can be right at once.
    fn calibrate(&mut self, examples: &[Example]) {
        let outcome = |example: &Example| {
            let scores = self.scores(&example.features);
            let best = (0..example.features.candidates)
                .max_by(|&a, &b| scores[a].total_cmp(&scores[b]))?;
            Some((
                log_odds((scores[best] - log_sum(&scores)).exp()),
                example.is_right[best],
                example.weight,
            ))
        };
        let outcomes: Vec<_> = examples.iter().filter_map(outcome).collect();
        for &(log_odds, is_right, weight) in outcomes.iter().cycle().take(3 * outcomes.len()) {
            let excess = weight * (self.corrected(log_odds) - f32::from(is_right));
            self.calibration[0].descend(excess * log_odds, LEARNING_RATE);
            self.calibration[1].descend(excess, LEARNING_RATE);
        }
    }

    fn corrected(&self, log_odds: f32) -> f32 {
        let [slope, offset] = self.calibration.map(|weight| weight.value);
        1.0 / (1.0 + (-log_odds * (1.0 + slope) - offset).exp())
    }

    /// How often the best candidate is right when the scores give it `chance`.
    pub(super) fn calibrated(&self, chance: f64) -> f64 {
        f64::from(self.corrected(log_odds(chance as f32))).min(0.9999)
    }

    fn learn(&mut self, example: &Example, rate: f32) {
        let scores = self.scores(&example.features);
        let right: Lanes =
            std::array::from_fn(
                |at| if example.is_right[at] { scores[at] } else { f32::NEG_INFINITY },
            );
        let (all, wanted) = (log_sum(&scores), log_sum(&right));
        let excess: Lanes = std::array::from_fn(|at| {
            example.weight * ((scores[at] - all).exp() - (right[at] - wanted).exp())
        });
        let mut by_kind = [0.0; Kind::COUNT];
        for &(kind, step, ref lanes) in &example.features.rows {
            let gradient: f32 = lanes.iter().zip(&excess).map(|(lane, excess)| lane * excess).sum();
            by_kind[kind as usize] += gradient;
            if let Some(step) = step {
                self.of_step.entry((kind, step)).or_default().descend(gradient, rate);
            }
        }
        let kinds = self.of_kind.iter_mut().zip(by_kind);
        kinds.for_each(|(weight, gradient)| weight.descend(gradient, rate));
    }

    /// The logarithm of each lane's chance, up to a constant.
    pub(super) fn scores(&self, features: &Features) -> Lanes {
        let mut scores = [0.0; LANES];
        for &(kind, step, ref lanes) in &features.rows {
            let of_step = step.and_then(|step| self.of_step.get(&(kind, step)));
            let weight = self.of_kind[kind as usize].value + of_step.map_or(0.0, |it| it.value);
            scores.iter_mut().zip(lanes).for_each(|(score, lane)| *score += weight * lane);
        }
        scores[features.candidates..OTHER].fill(f32::NEG_INFINITY);
        scores
    }
}

fn log_odds(chance: f32) -> f32 {
    let chance = chance.clamp(1e-4, 1.0 - 1e-4);
    (chance / (1.0 - chance)).ln()
}

pub fn log_sum(scores: &Lanes) -> f32 {
    let top = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    top + scores.iter().map(|score| (score - top).exp()).sum::<f32>().ln()
}
