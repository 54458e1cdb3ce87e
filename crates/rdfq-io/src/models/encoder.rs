//! From a sentence to a vector for each of its word pieces.

use super::hub;
use candle_core::{DType, Device, Tensor};
use candle_nn::{Linear, VarBuilder};
use candle_transformers::models::{bert, distilbert};
use rdfq_core::{BoxError, Error};
use serde_json::Value as Json;
use std::path::Path;
use tokenizers::models::wordpiece::WordPiece;
use tokenizers::normalizers::BertNormalizer;
use tokenizers::pre_tokenizers::bert::BertPreTokenizer;
use tokenizers::{Encoding, Tokenizer};

pub(super) struct Encoder {
    tokenizer: Tokenizer,
    network: Network,
    /// The pieces that open and close each window.
    ends: [u32; 2],
    window: usize,
    width: usize,
    pub labels: Vec<String>,
}

enum Network {
    Bert(bert::BertModel),
    DistilBert(distilbert::DistilBertModel),
}

impl Encoder {
    /// Loads a model, and by `head` the layers on top of it.
    pub fn load<H>(
        model: &Path,
        head: impl FnOnce(&Self, &VarBuilder<'_>) -> Result<H, BoxError>,
    ) -> Result<(Self, H), Error> {
        let attempt = || -> Result<_, BoxError> {
            let folder = hub::folder_of(model)?;
            let path = folder.join("model.safetensors");
            let bytes =
                std::fs::read(&path).map_err(|it| Error::io(path.display().to_string(), it))?;
            let weights = VarBuilder::from_buffered_safetensors(bytes, DType::F32, &Device::Cpu)?;
            let encoder = Self::new(&folder, &weights)?;
            let head = head(&encoder, &weights)?;
            Ok((encoder, head))
        };
        attempt().map_err(|cause| Error::caused_by(model.display().to_string(), cause))
    }

    fn new(folder: &Path, weights: &VarBuilder<'_>) -> Result<Self, BoxError> {
        let json = |file| -> Result<Json, BoxError> {
            let text = crate::read_text(folder.join(file))?;
            Ok(serde_json::from_str(&text).map_err(|cause| format!("{file}: {cause}"))?)
        };
        let config = json("config.json")?;
        let (network, width) = match config["model_type"].as_str().unwrap_or_default() {
            "bert" => {
                let config: bert::Config = serde_json::from_value(config.clone())?;
                (
                    Network::Bert(bert::BertModel::load(weights.clone(), &config)?),
                    config.hidden_size,
                )
            }
            "distilbert" => {
                let config = serde_json::from_value(config.clone())?;
                let network = distilbert::DistilBertModel::load(weights.clone(), &config)?;
                (Network::DistilBert(network), config.dim)
            }
            other => {
                return Err(format!("its type is `{other}`, not `bert` or `distilbert`").into());
            }
        };
        let is_uncased = json("tokenizer_config.json")?["do_lower_case"].as_bool().unwrap_or(true);
        let vocabulary = folder.join("vocab.txt");
        let mut tokenizer =
            Tokenizer::new(WordPiece::from_file(&vocabulary.to_string_lossy()).build()?);
        let _has_no_added_tokens =
            tokenizer.with_normalizer(Some(BertNormalizer::new(true, true, None, is_uncased)));
        tokenizer.with_pre_tokenizer(Some(BertPreTokenizer));
        let id =
            |piece| tokenizer.token_to_id(piece).ok_or_else(|| format!("vocab.txt lacks {piece}"));
        let positions = config["max_position_embeddings"].as_u64().unwrap_or(512).clamp(3, 512);
        let label =
            |number: usize| config["id2label"][number.to_string()].as_str().map(str::to_owned);
        let (ends, labels) = ([id("[CLS]")?, id("[SEP]")?], (0..).map_while(label).collect());
        Ok(Self { tokenizer, network, ends, window: positions as usize - 2, width, labels })
    }

    /// A layer on the vectors, which keeps their width or else has an output for each label.
    pub fn layer(
        &self,
        weights: &VarBuilder<'_>,
        name: &str,
        keeps_width: bool,
    ) -> Result<Linear, BoxError> {
        let outputs = if keeps_width { self.width } else { self.labels.len() };
        let layer = candle_nn::linear(self.width, outputs, weights.pp(name));
        Ok(layer.map_err(|_| {
            format!("it has no fitting layer `{name}`, so is not made for this task")
        })?)
    }

    pub fn is_distilled(&self) -> bool {
        matches!(self.network, Network::DistilBert(_))
    }

    pub fn pieces(&self, sentence: &str) -> Result<Encoding, BoxError> {
        self.tokenizer.encode(sentence, false)
    }

    /// For each window of the pieces, a row for its opening, each piece and its close. A sentence
    /// that is too long for the model is so read whole, and none is ever padded: its result does
    /// not depend on its neighbours in a batch.
    pub fn windows(&self, pieces: &Encoding) -> Result<Vec<Tensor>, BoxError> {
        let encode = |ids: &[u32]| {
            let ids = Tensor::new([&self.ends[..1], ids, &self.ends[1..]].concat(), &Device::Cpu)?;
            let ids = ids.unsqueeze(0)?;
            match &self.network {
                Network::Bert(network) => network.forward(&ids, &ids.zeros_like()?, None),
                // Its mask marks what to hide.
                Network::DistilBert(network) => {
                    network.forward(&ids, &ids.zeros_like()?.to_dtype(DType::U8)?)
                }
            }?
            .squeeze(0)
        };
        let ids = pieces.get_ids();
        let windows = ids.chunks(self.window).chain(ids.is_empty().then_some(ids));
        Ok(windows.map(encode).collect::<Result<_, _>>()?)
    }

    /// The likeliest label in a row of probabilities.
    pub fn best(&self, chances: &[f32]) -> (&str, f64) {
        let best = self.labels.iter().zip(chances).max_by(|one, other| one.1.total_cmp(other.1));
        best.map_or(("", 0.0), |(label, &chance)| (label, chance.into()))
    }
}

impl std::fmt::Debug for Encoder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Encoder").field("labels", &self.labels).finish_non_exhaustive()
    }
}
