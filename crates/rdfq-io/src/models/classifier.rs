//! The class of a whole sentence.

use super::encoder::Encoder;
use candle_core::Tensor;
use candle_nn::ops::softmax_last_dim;
use candle_nn::{Linear, Module};
use rdfq_core::{BoxError, Error};
use rdfq_extract::Classifier;
use std::path::Path;

/// A model that puts a sentence in a class, such as its sentiment.
#[derive(Debug)]
pub struct NeuralClassifier {
    encoder: Encoder,
    pooler: Linear,
    head: Linear,
}

impl NeuralClassifier {
    /// A model for English, of 270 MB. It says `POSITIVE` or `NEGATIVE`, even of a neutral sentence.
    pub const DEFAULT: &str = "distilbert/distilbert-base-uncased-finetuned-sst-2-english";

    /// Loads the model in this folder, or of this name on the hub.
    pub fn load(model: impl AsRef<Path>) -> Result<Self, Error> {
        let (encoder, (pooler, head)) = Encoder::load(model.as_ref(), |encoder, weights| {
            let pooler =
                if encoder.is_distilled() { "pre_classifier" } else { "bert.pooler.dense" };
            Ok((
                encoder.layer(weights, pooler, true)?,
                encoder.layer(weights, "classifier", false)?,
            ))
        })?;
        Ok(Self { encoder, pooler, head })
    }
}

impl Classifier for NeuralClassifier {
    fn classify(&self, sentence: &str) -> Result<(String, f64), BoxError> {
        let windows = self.encoder.windows(&self.encoder.pieces(sentence)?)?;
        let openings: Vec<_> =
            windows.iter().map(|window| window.get(0)).collect::<Result<_, _>>()?;
        let pooled = self.pooler.forward(&Tensor::stack(&openings, 0)?)?;
        let pooled = if self.encoder.is_distilled() { pooled.relu()? } else { pooled.tanh()? };
        let chances = softmax_last_dim(&self.head.forward(&pooled)?)?.mean(0)?.to_vec1()?;
        let (label, chance) = self.encoder.best(&chances);
        Ok((label.into(), chance))
    }
}
