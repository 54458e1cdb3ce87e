//! How do documents become triples?
//!
//! These are the stages of a [`Pipeline`](rdfq_core::pipeline::Pipeline). [`Article`] and
//! [`Sentences`] prepare text; a [`Linker`] or a [`Tagger`] finds the entities in it;
//! [`OpenTriples`], a [`SlotFiller`] and [`Relations`] find what it says of them; and the [`Constructor`]
//! makes triples, whose [`Lineage`] leads back to the sentence and turns an audit into [`Feedback`].
//! [`Markup`] reads what a page states in JSON-LD, microdata and RDFa. Where text states nothing outright, an
//! [`Estimator`] infers a property of a rare name from the entities near it.
//!
//! ```
//! use rdfq_core::pipeline::{Collector, Pipeline, Schema, Table, Type};
//! use rdfq_extract::{Constructor, OpenTriples, Sentences};
//!
//! let mut notes = Table::new(Schema::new().with("text", Type::Text));
//! notes.push(["It rained. Ada Lovelace was born in London.".into()])?;
//! let triples = Collector::new();
//! Pipeline::new()
//!     .with_source("notes", notes)
//!     .with_stage("sentences", Sentences::new(), ["notes"])
//!     .with_stage("open", OpenTriples::new(), ["sentences"])
//!     .with_stage("triples", Constructor::new("urn:x:")?, ["open"])
//!     .with_sink("graph", triples.clone(), ["triples"])
//!     .run()?;
//! assert_eq!(
//!     triples.table().rows().next().unwrap().triple()?.to_string(),
//!     "<urn:x:entity/Ada_Lovelace> <urn:x:relation/wasBornIn> <urn:x:entity/London>"
//! );
//! # Ok::<_, rdfq_core::Error>(())
//! ```

mod article;
mod constructor;
mod document;
mod english;
mod entities;
mod feedback;
mod iris;
mod labels;
mod layout;
mod lineage;
mod linker;
mod lonlies;
mod markup;
mod mention;
mod relations;
mod reverb;
mod sentences;
mod sentiment;
mod sieve;
mod slots;
mod template;
mod tokens;
mod transform;

pub use article::Article;
pub use constructor::Constructor;
pub use document::Document;
pub use entities::{NamedEntities, Tagger};
pub use feedback::Feedback;
pub use layout::Layout;
pub use lineage::{Lineage, Origin};
pub use linker::Linker;
pub use lonlies::{
    Anchor, Community, Corpus, Embedder, Estimate, Estimates, Estimator, Index, LexicalEmbedder,
    Membership, Struck,
};
pub use markup::Markup;
pub use mention::Mention;
pub use relations::{RelationLearner, Relations};
pub use reverb::OpenTriples;
pub use sentences::Sentences;
pub use sentiment::{Classifier, Sentiment};
pub use slots::{Answer, Answerer, Question, SlotFiller};
pub use template::Template;
pub use transform::Transform;
