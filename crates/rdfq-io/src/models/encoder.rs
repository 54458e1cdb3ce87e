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
    is_roberta: bool,
    pub labels: Vec<String>,
}

/// A question and its sentence as one input.
pub(super) struct Pair {
    pub ids: Vec<u32>,
    /// Where the sentence's pieces start.
    pub start: usize,
    /// The bytes of each of those in the sentence.
    pub offsets: Vec<(usize, usize)>,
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
            let config = json(&hub::folder_of(model, &["config.json"])?, "config.json")?;
            let is_roberta = config["model_type"] == "roberta";
            let vocabulary = if is_roberta { "tokenizer.json" } else { "vocab.txt" };
            let folder =
                hub::folder_of(model, &["tokenizer_config.json", vocabulary, "model.safetensors"])?;
            let path = folder.join("model.safetensors");
            let bytes =
                std::fs::read(&path).map_err(|it| Error::io(path.display().to_string(), it))?;
            let mut tensors = candle_core::safetensors::load_buffer(&bytes, &Device::Cpu)?;
            // RoBERTa is BERT with positions that are counted from 2.
            for (_, positions) in tensors
                .iter_mut()
                .filter(|it| is_roberta && it.0.ends_with("position_embeddings.weight"))
            {
                *positions = positions.narrow(0, 2, positions.dim(0)?.saturating_sub(2))?;
            }
            let weights = VarBuilder::from_tensors(tensors, DType::F32, &Device::Cpu);
            let encoder = Self::new(&folder, &config, &weights)?;
            let head = head(&encoder, &weights)?;
            Ok((encoder, head))
        };
        attempt().map_err(|cause| Error::caused_by(model.display().to_string(), cause))
    }

    fn new(folder: &Path, config: &Json, weights: &VarBuilder<'_>) -> Result<Self, BoxError> {
        let is_roberta = config["model_type"] == "roberta";
        let (network, width) = match config["model_type"].as_str().unwrap_or_default() {
            "bert" | "roberta" => {
                let mut config: bert::Config = serde_json::from_value(config.clone())?;
                config.max_position_embeddings =
                    config.max_position_embeddings.saturating_sub(2 * usize::from(is_roberta));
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
                return Err(format!(
                    "its type is `{other}`, not `bert`, `distilbert` or `roberta`"
                )
                .into());
            }
        };
        let (tokenizer, [open, close]) = match is_roberta {
            true => (Tokenizer::from_file(folder.join("tokenizer.json"))?, ["<s>", "</s>"]),
            false => (word_pieces(folder)?, ["[CLS]", "[SEP]"]),
        };
        let id = |piece| {
            tokenizer.token_to_id(piece).ok_or_else(|| format!("its vocabulary lacks {piece}"))
        };
        let positions = config["max_position_embeddings"].as_u64().unwrap_or(512).clamp(3, 512);
        let label =
            |number: usize| config["id2label"][number.to_string()].as_str().map(str::to_owned);
        let (ends, labels) = ([id(open)?, id(close)?], (0..).map_while(label).collect());
        Ok(Self {
            tokenizer,
            network,
            ends,
            window: positions as usize - 2,
            width,
            is_roberta,
            labels,
        })
    }

    /// A layer on the vectors, which keeps their width or else has an output for each label.
    pub fn layer(
        &self,
        weights: &VarBuilder<'_>,
        name: &str,
        keeps_width: bool,
    ) -> Result<Linear, BoxError> {
        self.layer_of(weights, name, if keeps_width { self.width } else { self.labels.len() })
    }

    pub fn layer_of(
        &self,
        weights: &VarBuilder<'_>,
        name: &str,
        outputs: usize,
    ) -> Result<Linear, BoxError> {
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

    pub fn pair(&self, question: &str, sentence: &str) -> Result<Pair, BoxError> {
        let (question, sentence) = (self.pieces(question)?, self.pieces(sentence)?);
        let [open, close] = self.ends;
        let mut ids =
            [&[open], question.get_ids(), &[close; 2][..1 + usize::from(self.is_roberta)]].concat();
        let start = ids.len();
        ids.extend(sentence.get_ids().iter().chain([&close]));
        if ids.len() > self.window + 2 {
            return Err(format!(
                "with its question it has more than the model's {} word pieces",
                self.window + 2
            )
            .into());
        }
        Ok(Pair { ids, start, offsets: sentence.get_offsets().into() })
    }

    /// For each pair, a row for each piece. The shorter ones are padded.
    pub fn pairs(&self, pairs: &[&Pair]) -> Result<Tensor, BoxError> {
        let longest = pairs.iter().map(|it| it.ids.len()).max().unwrap_or_default();
        let table = |cell: &dyn Fn(&Pair, usize) -> u32| {
            let cells = pairs.iter().flat_map(|pair| (0..longest).map(move |at| cell(pair, at)));
            Tensor::from_vec(cells.collect(), (pairs.len(), longest), &Device::Cpu)
        };
        let ids = table(&|pair, at| pair.ids.get(at).copied().unwrap_or_default())?;
        Ok(match &self.network {
            Network::Bert(network) => {
                let segments = table(&|pair, at| u32::from(!self.is_roberta && at >= pair.start))?;
                network.forward(
                    &ids,
                    &segments,
                    Some(&table(&|pair, at| u32::from(at < pair.ids.len()))?),
                )?
            }
            Network::DistilBert(network) => {
                let hidden =
                    table(&|pair, at| u32::from(at >= pair.ids.len()))?.to_dtype(DType::U8)?;
                network.forward(&ids, &hidden.reshape((pairs.len(), 1, 1, longest))?)?
            }
        })
    }

    /// The likeliest label in a row of probabilities.
    pub fn best(&self, chances: &[f32]) -> (&str, f64) {
        let best = self.labels.iter().zip(chances).max_by(|one, other| one.1.total_cmp(other.1));
        best.map_or(("", 0.0), |(label, &chance)| (label, chance.into()))
    }
}

fn json(folder: &Path, file: &str) -> Result<Json, BoxError> {
    let text = crate::read_text(folder.join(file))?;
    Ok(serde_json::from_str(&text).map_err(|cause| format!("{file}: {cause}"))?)
}

fn word_pieces(folder: &Path) -> Result<Tokenizer, BoxError> {
    let is_uncased =
        json(folder, "tokenizer_config.json")?["do_lower_case"].as_bool().unwrap_or(true);
    let vocabulary = folder.join("vocab.txt");
    let mut tokenizer =
        Tokenizer::new(WordPiece::from_file(&vocabulary.to_string_lossy()).build()?);
    let _has_no_added_tokens =
        tokenizer.with_normalizer(Some(BertNormalizer::new(true, true, None, is_uncased)));
    tokenizer.with_pre_tokenizer(Some(BertPreTokenizer));
    Ok(tokenizer)
}

impl std::fmt::Debug for Encoder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Encoder").field("labels", &self.labels).finish_non_exhaustive()
    }
}
