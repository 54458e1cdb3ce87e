//! Section 3.4: how much a name's context resembles those of a community's members.

use super::Embedder;
use super::anchoring::{Context, Reader};
use super::classifier::{Regression, features};
use super::communities::{Communities, Group, Key};
use super::memo::Memo;
use rdfq_core::BoxError;
use rdfq_core::internal::TermId;
use std::sync::Arc;

/// The thesis's `k_s` and `k_c`: how many of the most similar sentences, and members, count.
const BEST: usize = 3;
/// Its `w_S`; `w_E` is the rest.
const SENTENCE_WEIGHT: f64 = 0.5;
/// A community is known by this many members that the corpus mentions, out of this many looked for.
const SAMPLE: usize = 20;
const MOST_SEARCHES: usize = 2000;
/// The entities from anywhere in the graph that a classifier learns to tell the members from.
const OUTSIDERS: usize = 100;

/// How a name's membership of a community is judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Membership {
    /// By how near its sentences are to the members', and how many entities they share.
    Similarity,
    /// By a logistic regression for each community, on keywords, entities and their classes.
    Classifier,
    /// Not at all: every coherent community counts.
    Unjudged,
}

pub(super) struct Judge {
    pub method: Membership,
    pub embedder: Arc<dyn Embedder>,
    /// Of a community, or with no key of the whole graph.
    samples: Memo<Option<Key>, Vec<(TermId, Arc<Context>)>>,
    contexts: Memo<TermId, Context>,
    vectors: Memo<TermId, Vec<Vec<f32>>>,
    classifiers: Memo<Key, Regression>,
}

/// A name's context, with its sentences as unit vectors.
pub(super) struct Profile<'a> {
    context: &'a Context,
    vectors: Vec<Vec<f32>>,
}

impl Judge {
    pub fn new(method: Membership, embedder: Arc<dyn Embedder>) -> Self {
        let (samples, contexts, vectors, classifiers) = Default::default();
        Self { method, embedder, samples, contexts, vectors, classifiers }
    }

    pub fn profile<'a>(&self, context: &'a Context) -> Result<Profile<'a>, BoxError> {
        let is_needed = self.method == Membership::Similarity;
        Ok(Profile { context, vectors: if is_needed { self.embed(context)? } else { Vec::new() } })
    }

    /// From 0 to 1. It is 0 if the corpus mentions no member.
    pub fn membership(
        &self,
        name: &Profile<'_>,
        group: &Group,
        reader: &Reader,
        communities: &Communities,
    ) -> Result<Option<f64>, BoxError> {
        if self.method == Membership::Unjudged {
            return Ok(None);
        }
        let members = self
            .samples
            .get(Some(group.key), || self.sample(group.members.clone(), SAMPLE, reader))?;
        if self.method == Membership::Similarity || members.is_empty() {
            let similarity = |(member, context): &(TermId, Arc<Context>)| {
                let vectors = self.vectors.get(*member, || self.embed(context))?;
                let pairs =
                    name.vectors.iter().flat_map(|one| vectors.iter().map(|other| dot(one, other)));
                let sentences = mean_of_best(pairs.collect()).clamp(0.0, 1.0);
                let entities = overlap(&name.context.entities, &context.entities);
                Ok(SENTENCE_WEIGHT * sentences + (1.0 - SENTENCE_WEIGHT) * entities)
            };
            return Ok(Some(mean_of_best(
                members.iter().map(similarity).collect::<Result<_, BoxError>>()?,
            )));
        }
        let store = reader.graph().store();
        let classifier = self.classifiers.get(group.key, || -> Result<_, BoxError> {
            let anyone = self
                .samples
                .get(None, || self.sample(communities.everyone(), OUTSIDERS, reader))?;
            let outsiders =
                anyone.iter().filter(|(entity, _)| group.members.binary_search(entity).is_err());
            let examples =
                members.iter().map(|it| (it, true)).chain(outsiders.map(|it| (it, false)));
            Ok(Regression::fit(
                examples.map(|((_, it), is_member)| (features(it, store), is_member)).collect(),
            ))
        })?;
        Ok(Some(classifier.probability(&features(name.context, store))))
    }

    /// The first of `entities`, in an order by chance, that the corpus mentions.
    fn sample(
        &self,
        mut entities: Vec<TermId>,
        size: usize,
        reader: &Reader,
    ) -> Result<Vec<(TermId, Arc<Context>)>, BoxError> {
        fastrand::Rng::with_seed(0).shuffle(&mut entities);
        let context =
            |entity| Ok((entity, self.contexts.get(entity, || reader.context_of(entity))?));
        let contexts = entities.into_iter().take(MOST_SEARCHES).map(context);
        contexts
            .filter(|it| !matches!(it, Ok((_, context)) if context.sentences.is_empty()))
            .take(size)
            .collect()
    }

    fn embed(&self, context: &Context) -> Result<Vec<Vec<f32>>, BoxError> {
        let unit = |sentence: &String| {
            let vector = self.embedder.embed(sentence)?;
            let length = dot(&vector, &vector).sqrt() as f32;
            if !length.is_finite() {
                return Err("the embedder gave a number that is not finite".into());
            }
            Ok(vector.iter().map(|number| number / length.max(f32::MIN_POSITIVE)).collect())
        };
        context.sentences.iter().map(unit).collect()
    }
}

/// In eight sums, which the compiler keeps in one vector.
fn dot(one: &[f32], other: &[f32]) -> f64 {
    let mut sums = [0.0_f32; 8];
    let ((ones, one_rest), (others, other_rest)) = (one.as_chunks::<8>(), other.as_chunks::<8>());
    for (one, other) in ones.iter().zip(others) {
        (0..8).for_each(|lane| sums[lane] += one[lane] * other[lane]);
    }
    let rest = one_rest.iter().zip(other_rest).map(|(one, other)| one * other);
    sums.into_iter().chain(rest).sum::<f32>().into()
}

fn mean_of_best(mut scores: Vec<f64>) -> f64 {
    scores.sort_by(|one, other| other.total_cmp(one));
    scores.iter().take(BEST).fold(0.0, |sum, score| sum + score)
        / scores.len().clamp(1, BEST) as f64
}

/// Jaccard's, of two sorted sets.
fn overlap(one: &[TermId], other: &[TermId]) -> f64 {
    let shared = one.iter().filter(|entity| other.binary_search(entity).is_ok()).count();
    shared as f64 / (one.len() + other.len() - shared).max(1) as f64
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_product_in_lanes_is_the_plain_one() {
        let mut rng = fastrand::Rng::with_seed(1);
        for length in 0..40 {
            let [one, other] =
                [(); 2].map(|()| (0..length).map(|_| f32::from(rng.i8(..))).collect::<Vec<_>>());
            let plain: f32 = one.iter().zip(&other).map(|(one, other)| one * other).sum();
            assert_eq!(super::dot(&one, &other), f64::from(plain));
        }
    }
}
