//! Named entities, by a model.

use crate::Mention;
use rdfq_core::BoxError;
use rdfq_core::pipeline::{Output, Row, RowStage, Schema, Type};

/// Finds names in a sentence. `rdfq-io` has one that runs a neural model.
pub trait Tagger: Send + Sync {
    /// The names in the sentence, each with its type.
    fn tag(&self, sentence: &str) -> Result<Vec<Mention>, BoxError>;
}

/// Adds the names that a [`Tagger`] finds to the [`Mention`]s of `sentence`.
#[derive(Clone, Debug)]
pub struct NamedEntities<T>(T);

impl<T: Tagger> NamedEntities<T> {
    /// The stage for this tagger.
    pub fn new(tagger: T) -> Self {
        Self(tagger)
    }
}

impl<T: Tagger> RowStage for NamedEntities<T> {
    fn requires(&self) -> Schema {
        Schema::new().with("sentence", Type::Text)
    }

    fn adds(&self) -> Schema {
        Mention::schema()
    }

    fn process(&self, row: Row<'_>, out: &mut Output<'_>) -> Result<(), BoxError> {
        let mentions = Mention::merged(row, self.0.tag(row.text("sentence")?)?, out.step())?;
        Ok(out.extend(row, mentions)?)
    }
}
