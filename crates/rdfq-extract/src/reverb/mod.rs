//! Open triples in the manner of ReVerb (Fader, Soderland and Etzioni, 2011).
//!
//! A relation is a verb, a verb and a preposition, or a verb, a noun phrase and a preposition. ReVerb
//! takes the nearest noun phrases for its arguments. We read the chunks of a sentence as clauses
//! instead, which finds the subject past an aside and tells what is asserted from what is not. No
//! phrase is looked for far ahead, so the time is linear in the sentence's length.

mod clause;
mod complements;
mod facts;
mod nominals;
mod predicate;
mod stance;
#[cfg(test)]
mod tests;

pub(crate) use clause::read;
pub(crate) use facts::{Fact, Object};
pub(crate) use stance::is_withheld;

use crate::english::{Referents, Sentence};
use crate::{Mention, lineage};
use rdfq_core::BoxError;
use rdfq_core::pipeline::internal::with_carried;
use rdfq_core::pipeline::{Output, Row, RowStage, Schema, Type, Value};

/// Finds what an English `sentence` asserts, with no list of relations and nothing to download.
///
/// Each row has a `subject_name`, a `relation` such as "was born in", and either an `object_name`
/// or a literal `object`: a date, a number or a phrase. Where a name is a linked [`Mention`],
/// `subject` or `object` is its entity. The [`Constructor`](crate::Constructor) makes the triples.
///
/// A pronoun or a short name stands for the subject last named in its document. What is denied,
/// hedged, asked, supposed or only reported gives nothing. `confidence` ranks the rows and is no
/// probability.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OpenTriples {
    is_of_names: bool,
    min_confidence: f64,
}

impl OpenTriples {
    /// The stage.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether only what is said of a named entity is kept. By default a common noun is a subject too.
    #[must_use]
    pub fn with_names_only(self, is_of_names: bool) -> Self {
        Self { is_of_names, ..self }
    }

    /// Leaves out the rows that are less sure. The default is 0. At 0.8, most that say little
    /// outside their text are gone.
    #[must_use]
    pub fn with_min_confidence(self, min_confidence: f64) -> Self {
        Self { min_confidence, ..self }
    }
}

impl RowStage for OpenTriples {
    fn requires(&self) -> Schema {
        Schema::new().with("sentence", Type::Text)
    }

    fn accepts(&self, _: &Schema) -> Result<(), BoxError> {
        Ok(rdfq_core::internal::check_share("min confidence", self.min_confidence)?)
    }

    fn adds(&self) -> Schema {
        let texts = ["subject_name", "relation", "object_name", "stage"].into_iter();
        let schema = texts.fold(Schema::new(), |schema, name| schema.with(name, Type::Text));
        schema
            .with("subject", Type::Term)
            .with("object", Type::Term)
            .with("confidence", Type::Float)
            .with("subject_is_local", Type::Boolean)
    }

    fn keeps(&self, column: &str) -> bool {
        lineage::is_place(column)
    }

    fn process(&self, row: Row<'_>, out: &mut Output<'_>) -> Result<(), BoxError> {
        let (sentence, mentions) = (Sentence::new(row.text("sentence")?), Mention::of(row)?);
        let reading = with_carried(out, |referents: &mut Referents, _| {
            referents.enter(row);
            read(&sentence, &mentions, referents)
        });
        let facts = reading.facts.into_iter().filter(|it| {
            (it.subject.is_name || !self.is_of_names) && it.confidence >= self.min_confidence
        });
        let stage = std::cell::LazyCell::new({
            let step = out.step();
            move || Value::from(step)
        });
        for Fact { subject, relation, object, confidence } in facts {
            let (object_name, object) = object.into_columns();
            let (name, entity) = (subject.named.name, subject.named.entity.into());
            out.extend(
                row,
                [
                    name,
                    relation.into(),
                    object_name,
                    stage.clone(),
                    entity,
                    object,
                    confidence.into(),
                    subject.is_local.into(),
                ],
            )?;
        }
        Ok(())
    }
}
