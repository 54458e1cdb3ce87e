//! Sentence-BERT.

use super::encoder::Encoder;
use candle_core::Tensor;
use rdfq_core::{BoxError, Error};
use rdfq_extract::Embedder;
use std::path::Path;

/// A model that gives a sentence the mean of its word pieces' vectors.
#[derive(Debug)]
pub struct NeuralEmbedder(Encoder);

impl NeuralEmbedder {
    /// A model for English, of 90 MB.
    pub const DEFAULT: &str = "sentence-transformers/all-MiniLM-L6-v2";

    /// Loads the model in this folder, or of this name on the hub.
    pub fn load(model: impl AsRef<Path>) -> Result<Self, Error> {
        Encoder::load(model.as_ref(), |_, _| Ok(())).map(|(encoder, ())| Self(encoder))
    }
}

impl Embedder for NeuralEmbedder {
    fn embed(&self, sentence: &str) -> Result<Vec<f32>, BoxError> {
        let windows = self.0.windows(&self.0.pieces(sentence)?)?;
        Ok(Tensor::cat(&windows, 0)?.mean(0)?.to_vec1()?)
    }
}
