//! Named entities.

use super::encoder::Encoder;
use candle_nn::ops::softmax_last_dim;
use candle_nn::{Linear, Module};
use rdfq_core::{BoxError, Error};
use rdfq_extract::{Mention, Tagger};
use std::path::Path;

/// A model that labels each word `O`, `B-TYPE` or `I-TYPE`.
#[derive(Debug)]
pub struct NeuralTagger {
    encoder: Encoder,
    head: Linear,
}

impl NeuralTagger {
    /// A model for English, of 430 MB, with the types `PER`, `ORG`, `LOC` and `MISC`.
    pub const DEFAULT: &str = "dslim/bert-base-NER";

    /// Loads the model in this folder, or of this name on the hub.
    pub fn load(model: impl AsRef<Path>) -> Result<Self, Error> {
        let (encoder, head) = Encoder::load(model.as_ref(), |encoder, weights| {
            if !encoder.labels.iter().any(|label| label == "O") {
                return Err("it has no label `O`, so is not made to tag names".into());
            }
            encoder.layer(weights, "classifier", false)
        })?;
        Ok(Self { encoder, head })
    }
}

impl Tagger for NeuralTagger {
    fn tag(&self, sentence: &str) -> Result<Vec<Mention>, BoxError> {
        let (pieces, mut chances) = (self.encoder.pieces(sentence)?, Vec::new());
        for window in self.encoder.windows(&pieces)? {
            let rows = softmax_last_dim(&self.head.forward(&window)?)?.to_vec2::<f32>()?;
            chances.extend_from_slice(&rows[1..rows.len() - 1]);
        }
        let pieces: Vec<_> =
            pieces.get_word_ids().iter().zip(pieces.get_offsets()).zip(&chances).collect();
        let (mut mentions, mut is_open) = (Vec::<Mention>::new(), false);
        // The model was taught on each word's first piece alone.
        for word in pieces.chunk_by(|one, next| one.0.0 == next.0.0) {
            let (((_, &(start, _)), chances), ((_, &(_, end)), _)) =
                (word[0], word[word.len() - 1]);
            let (label, chance) = self.encoder.best(chances);
            let Some((position, kind)) = label.split_once('-') else {
                is_open = false;
                continue;
            };
            let goes_on =
                |last: &mut Mention| is_open && position == "I" && last.entity_type() == Some(kind);
            let (start, chance) = match mentions.pop_if(goes_on) {
                Some(last) => (last.span().start, last.confidence().min(chance)),
                None => (start, chance),
            };
            mentions.push(Mention::new(start..end).with_type(kind).with_confidence(chance));
            is_open = true;
        }
        Ok(mentions)
    }
}
