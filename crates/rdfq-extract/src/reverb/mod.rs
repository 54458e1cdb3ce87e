//! Open triples in the manner of ReVerb (Fader, Soderland and Etzioni, 2011).
//!
//! A relation is a verb, a verb and a preposition, or a verb, a noun phrase and a preposition. Its
//! arguments are the noun phrases on either side. ReVerb then weeds out poor triples with counts
//! from a large corpus and a classifier. We have neither, and are strict instead: the subject must
//! be a name that stands right before the verb. One pass over the words does it.

mod clause;
mod literals;
mod words;

pub(crate) use words::is_function_word;

use crate::tokens::single_spaced;
use crate::{Mention, lineage};
use clause::{Clause, Object};
use rdfq_core::BoxError;
use rdfq_core::pipeline::{Output, Row, RowStage, Schema, Type, Value};
use std::ops::Range;

/// Finds what an English `sentence` says about names, with no model and no list of relations.
///
/// Each row has a `subject_name`, a `relation` such as "was born in", and either an `object_name`
/// or a literal `object`: a date, a number or a phrase. Where a name is a linked [`Mention`],
/// `subject` or `object` is its entity. The [`Constructor`](crate::Constructor) makes the triples.
///
/// `confidence` ranks the rows and is no probability. Pronouns are not resolved, and questions and
/// conditions give nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OpenTriples;

impl OpenTriples {
    /// The stage, which has no options.
    pub fn new() -> Self {
        Self
    }
}

impl RowStage for OpenTriples {
    fn requires(&self) -> Schema {
        Schema::new().with("sentence", Type::Text)
    }

    fn adds(&self) -> Schema {
        let texts = ["subject_name", "relation", "object_name", "stage"].into_iter();
        let schema = texts.fold(Schema::new(), |schema, name| schema.with(name, Type::Text));
        schema
            .with("subject", Type::Term)
            .with("object", Type::Term)
            .with("confidence", Type::Float)
    }

    fn keeps(&self, column: &str) -> bool {
        lineage::is_place(column)
    }

    fn process(&self, row: Row<'_>, out: &mut Output<'_>) -> Result<(), BoxError> {
        let sentence = row.text("sentence")?;
        let clauses = clause::clauses(sentence);
        let mentions = if clauses.is_empty() { Vec::new() } else { Mention::of(row)? };
        let named = |span: Range<usize>| {
            let mention =
                mentions.binary_search_by_key(&span.start, |mention| mention.span().start);
            let mention = mention.ok().map(|at| &mentions[at]).filter(|it| it.span() == span);
            let entity = mention.and_then(Mention::entity).cloned();
            (Value::from(single_spaced(&sentence[span])), Value::from(entity))
        };
        for Clause { subject, relation, object, confidence } in clauses {
            let (subject_name, subject) = named(subject);
            let (object_name, object) = match object {
                Object::Name(span) => named(span),
                Object::Literal(literal) => (Value::Null, literal.into()),
            };
            let (relation, stage, confidence) =
                (relation.into(), out.step().into(), confidence.into());
            out.extend(
                row,
                [subject_name, relation, object_name, stage, subject, object, confidence],
            )?;
        }
        Ok(())
    }
}
