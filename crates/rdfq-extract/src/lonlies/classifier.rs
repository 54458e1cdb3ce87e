//! Section 3.4's other judge of membership: a logistic regression for each community.

use super::anchoring::Context;
use super::embedder::keywords;
use rdfq_core::internal::{Store, TermId, rdf};
use rustc_hash::FxHashMap;

const EPOCHS: usize = 10;
const RATE: f64 = 0.5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Feature {
    Always,
    Keyword(u64),
    Entity(TermId),
    Class(TermId),
}

pub(super) fn features(context: &Context, store: &Store) -> Vec<Feature> {
    let words =
        context.sentences.iter().flat_map(|sentence| keywords(sentence)).map(Feature::Keyword);
    let entities = context.entities.iter().copied();
    let rdf_type = store.iri_id(rdf::TYPE);
    let classes = entities
        .clone()
        .flat_map(|entity| rdf_type.map_or(&[][..], |it| store.objects(entity, it)));
    let mut all: Vec<_> =
        words.chain(entities.map(Feature::Entity)).chain([Feature::Always]).collect();
    all.extend(classes.copied().map(Feature::Class));
    all.sort_unstable();
    all.dedup();
    all
}

pub(super) struct Regression(FxHashMap<Feature, f64>);

impl Regression {
    /// By gradient descent. The few epochs keep it from learning its examples by heart.
    pub fn fit(mut examples: Vec<(Vec<Feature>, bool)>) -> Self {
        let (mut model, mut rng) = (Self(FxHashMap::default()), fastrand::Rng::with_seed(0));
        for _ in 0..EPOCHS {
            rng.shuffle(&mut examples);
            for (features, is_member) in &examples {
                let step =
                    RATE * (f64::from(*is_member) - model.probability(features)) * scale(features);
                features.iter().for_each(|&feature| *model.0.entry(feature).or_default() += step);
            }
        }
        model
    }

    pub fn probability(&self, features: &[Feature]) -> f64 {
        let sum: f64 = features.iter().filter_map(|feature| self.0.get(feature)).sum();
        1.0 / (1.0 + (-sum * scale(features)).exp())
    }
}

/// Gives every context the same length, however much is written of it.
fn scale(features: &[Feature]) -> f64 {
    (features.len() as f64).sqrt().recip()
}
