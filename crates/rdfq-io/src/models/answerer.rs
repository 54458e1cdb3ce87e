//! Extractive question answering.

use super::encoder::{Encoder, Pair};
use crate::answer_cache::AnswerCache;
use candle_core::D;
use candle_nn::{Linear, Module};
use rayon::prelude::*;
use rdfq_core::{BoxError, Control, Error};
use rdfq_extract::{Answer, Answerer, Mention, Question};
use std::path::Path;

/// Questions of about one length are run together, so that the weights are read once for all.
const BATCH: usize = 8;
const LONGEST_ANSWER: usize = 24;
const LEAST_CHANCE: f32 = 0.005;

/// A model that marks where an answer starts and ends, as those trained on SQuAD do. One that was
/// trained on SQuAD 2.0 can also say that there is none.
pub struct NeuralAnswerer {
    name: String,
    encoder: Encoder,
    head: Linear,
    cache: AnswerCache,
}

impl NeuralAnswerer {
    /// A model for English, of 330 MB.
    pub const DEFAULT: &str = "deepset/tinyroberta-squad2";

    /// Loads the model in this folder, or of this name on the hub.
    pub fn load(model: impl AsRef<Path>) -> Result<Self, Error> {
        let (encoder, head) = Encoder::load(model.as_ref(), |encoder, weights| {
            encoder.layer_of(weights, "qa_outputs", 2)
        })?;
        Ok(Self {
            name: model.as_ref().display().to_string(),
            encoder,
            head,
            cache: AnswerCache::default(),
        })
    }

    /// Keeps the answers in this file, and works out none that it has.
    pub fn with_cache(self, path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self { cache: AnswerCache::open(path.as_ref())?, ..self })
    }

    fn run(&self, questions: &[Question<'_>], control: &Control) -> Result<Vec<Answer>, BoxError> {
        let (mut answers, mut pairs) = (Vec::new(), Vec::new());
        for (at, question) in questions.iter().enumerate() {
            answers.push(
                self.encoder
                    .pair(question.text(), question.sentence())
                    .map(|pair| pairs.push((at, pair)))
                    .map(|()| Vec::new()),
            );
        }
        pairs.sort_by_key(|(_, pair)| pair.ids.len());
        let batches = pairs.par_chunks(BATCH).map(|batch| -> Result<Vec<_>, BoxError> {
            if control.is_cancelled() {
                return Err(Error::Cancelled.into());
            }
            let vectors = self.encoder.pairs(&Vec::from_iter(batch.iter().map(|it| &it.1)))?;
            let scores =
                self.head.forward(&vectors)?.transpose(D::Minus1, D::Minus2)?.to_vec3::<f32>()?;
            Ok(batch
                .iter()
                .zip(scores)
                .map(|((at, pair), scores)| (*at, places(pair, &scores[0], &scores[1])))
                .collect())
        });
        for (at, places) in batches.collect::<Result<Vec<_>, _>>()?.into_iter().flatten() {
            answers[at] = Ok(places);
        }
        Ok(answers)
    }
}

/// Each span's chance among all spans of the sentence and "no answer", which is the opening piece.
fn places(pair: &Pair, starts: &[f32], ends: &[f32]) -> Vec<Mention> {
    let count = pair.offsets.len();
    let spans = (0..count).flat_map(|first| {
        (first..count.min(first + LONGEST_ANSWER)).map(move |last| (first, last))
    });
    let scored = Vec::from_iter(spans.map(|(first, last)| {
        (
            pair.offsets[first].0..pair.offsets[last].1,
            starts[pair.start + first] + ends[pair.start + last],
        )
    }));
    let none = starts[0] + ends[0];
    let top = scored.iter().map(|it| it.1).fold(none, f32::max);
    let total: f32 = scored.iter().map(|it| it.1).chain([none]).map(|it| (it - top).exp()).sum();
    let chances = scored.into_iter().map(|(span, score)| (span, (score - top).exp() / total));
    chances
        .filter(|it| it.1 >= LEAST_CHANCE)
        .map(|(span, chance)| {
            Mention::new(span).with_confidence((f64::from(chance) * 1e4).round() / 1e4)
        })
        .collect()
}

impl Answerer for NeuralAnswerer {
    fn answer(
        &self,
        questions: &[Question<'_>],
        control: &Control,
    ) -> Result<Vec<Answer>, BoxError> {
        self.cache.answers(&self.name, questions, |new| self.run(new, control))
    }
}

impl std::fmt::Debug for NeuralAnswerer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("NeuralAnswerer").field("name", &self.name).finish_non_exhaustive()
    }
}
