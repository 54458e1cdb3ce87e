//! Sentiment, by a model.

use rdfq_core::BoxError;
use rdfq_core::pipeline::{Output, Row, RowStage, Schema, Type};

/// Puts a sentence in a class. `rdfq-io` has one that runs a neural model.
pub trait Classifier: Send + Sync {
    /// The likeliest class, and its probability.
    fn classify(&self, sentence: &str) -> Result<(String, f64), BoxError>;
}

/// Adds the `sentiment` that a [`Classifier`] finds in `sentence`, with `sentiment_confidence` and
/// `sentiment_stage`.
#[derive(Clone, Debug)]
pub struct Sentiment<C>(C);

impl<C: Classifier> Sentiment<C> {
    /// The stage for this classifier.
    pub fn new(classifier: C) -> Self {
        Self(classifier)
    }
}

impl<C: Classifier> RowStage for Sentiment<C> {
    fn requires(&self) -> Schema {
        Schema::new().with("sentence", Type::Text)
    }

    fn adds(&self) -> Schema {
        let schema = Schema::new().with("sentiment", Type::Text);
        schema.with("sentiment_confidence", Type::Float).with("sentiment_stage", Type::Text)
    }

    fn process(&self, row: Row<'_>, out: &mut Output<'_>) -> Result<(), BoxError> {
        let (class, confidence) = self.0.classify(row.text("sentence")?)?;
        Ok(out.extend(row, [class.to_lowercase().into(), confidence.into(), out.step().into()])?)
    }
}
