//! Neural models of the BERT family, run on the processor by candle.
//!
//! Each is loaded from a folder or, by a name such as `dslim/bert-base-NER`, from the Hugging Face
//! hub. It needs `config.json`, `tokenizer_config.json`, `model.safetensors` and `vocab.txt`,
//! or for RoBERTa `tokenizer.json`.
//! Downloads are kept under `RDFQ_CACHE`, or else in `~/.cache/rdfq`; `HF_ENDPOINT` and `HF_TOKEN`
//! are honoured.
//!
//! ```no_run
//! use rdfq_extract::Tagger;
//! use rdfq_io::models::NeuralTagger;
//!
//! let names = NeuralTagger::load(NeuralTagger::DEFAULT)?.tag("Ada Lovelace lived in London.")?;
//! assert_eq!(names[1].entity_type(), Some("LOC"));
//! # Ok::<_, rdfq_core::BoxError>(())
//! ```

mod answerer;
mod classifier;
mod embedder;
mod encoder;
mod hub;
mod tagger;

pub use answerer::NeuralAnswerer;
pub use classifier::NeuralClassifier;
pub use embedder::NeuralEmbedder;
pub use tagger::NeuralTagger;
