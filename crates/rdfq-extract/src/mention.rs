//! The places where a sentence names an entity.

use rdfq_core::pipeline::{Row, Schema, Type, Value};
use rdfq_core::{Error, Term};
use std::ops::Range;

pub(crate) const COLUMNS: [&str; 6] = [
    "mention_start",
    "mention_end",
    "mention_entity",
    "mention_type",
    "mention_confidence",
    "mention_stage",
];

/// A name in a text. A sentence's mentions travel in its row, as the lists of [`Mention::schema`].
///
/// ```
/// use rdfq_core::Term;
/// use rdfq_extract::Mention;
///
/// let ada = Mention::new(0..3).with_entity(Term::iri("urn:ada")).with_type("PER");
/// assert_eq!(&"Ada wrote."[ada.span()], "Ada");
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Mention {
    span: Range<usize>,
    entity: Option<Term>,
    kind: Value,
    confidence: f64,
    pub(crate) stage: Value,
}

impl Mention {
    /// The name in these bytes of the text, with a confidence of 1.
    pub fn new(span: Range<usize>) -> Self {
        Self { span, entity: None, kind: Value::Null, confidence: 1.0, stage: Value::Null }
    }

    /// The entity that it names.
    pub fn with_entity(self, entity: Term) -> Self {
        Self { entity: Some(entity), ..self }
    }

    /// What sort of thing it names, such as `PER`, `ORG` or `LOC`.
    pub fn with_type(self, kind: &str) -> Self {
        Self { kind: kind.into(), ..self }
    }

    /// How sure its finder is, from 0 to 1.
    pub fn with_confidence(self, confidence: f64) -> Self {
        Self { confidence, ..self }
    }

    /// Its bytes in the text.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The entity that it names, if that is known.
    pub fn entity(&self) -> Option<&Term> {
        self.entity.as_ref()
    }

    /// What sort of thing it names, if that is known.
    pub fn entity_type(&self) -> Option<&str> {
        self.kind.as_text()
    }

    /// How sure its finder is, from 0 to 1.
    pub fn confidence(&self) -> f64 {
        self.confidence
    }

    /// The lists `mention_start`, `mention_end`, `mention_entity`, `mention_type`,
    /// `mention_confidence` and `mention_stage`. They are null where there is no mention.
    pub fn schema() -> Schema {
        let types = [Type::Integer, Type::Integer, Type::Term, Type::Text, Type::Float, Type::Text];
        let columns = COLUMNS.into_iter().zip(types);
        columns.fold(Schema::new(), |schema, (name, kind)| schema.with(name, kind.list()))
    }

    /// The mentions in a row's `sentence`, in order. A span that is not in it is an error.
    pub fn of(row: Row<'_>) -> Result<Vec<Self>, Error> {
        if row.get(COLUMNS[0]).is_null() {
            return Ok(Vec::new());
        }
        let [starts, ends, entities, kinds, confidences, stages] =
            COLUMNS.map(|column| row.get(column).as_list().unwrap_or_default());
        let mention = |index: usize| {
            let item = |list: &[Value]| list.get(index).cloned().unwrap_or_default();
            let offset = |list| item(list).as_integer().and_then(|at| usize::try_from(at).ok());
            let mention = Self {
                span: offset(starts).unwrap_or(usize::MAX)..offset(ends).unwrap_or(0),
                entity: entities.get(index).and_then(Value::as_term).cloned(),
                kind: item(kinds),
                confidence: item(confidences).as_float().unwrap_or(1.0),
                stage: item(stages),
            };
            mention.check(row.text("sentence")?).map(|()| mention)
        };
        let mut mentions: Vec<_> = (0..starts.len()).map(mention).collect::<Result<_, _>>()?;
        mentions.sort_by_key(|mention| mention.span.start);
        Ok(mentions)
    }

    /// The values of [`schema`](Self::schema) for the mentions that `row` has and those `found`
    /// by `stage`.
    ///
    /// Two with the same span become one, with the entity or the type of either. Of two that
    /// overlap, the one that starts first is kept, or else the longer.
    pub fn merged(row: Row<'_>, found: Vec<Self>, stage: &str) -> Result<Vec<Value>, Error> {
        let (mut all, sentence) = (Self::of(row)?, row.text("sentence")?);
        let stage = if found.is_empty() { Value::Null } else { stage.into() };
        found.iter().try_for_each(|mention| mention.check(sentence))?;
        all.extend(found.into_iter().map(|mention| Self { stage: stage.clone(), ..mention }));
        all.sort_by_key(|mention| (mention.span.start, usize::MAX - mention.span.end));
        all.dedup_by(|later, kept| {
            if later.span == kept.span {
                kept.entity = kept.entity.take().or(later.entity.take());
                kept.kind = if kept.kind.is_null() { &later.kind } else { &kept.kind }.clone();
            }
            later.span.start < kept.span.end
        });
        let list = |value: fn(&Self) -> Value| match all.is_empty() {
            true => Value::Null,
            false => all.iter().map(value).collect(),
        };
        Ok(vec![
            list(|mention| mention.span.start.into()),
            list(|mention| mention.span.end.into()),
            list(|mention| mention.entity.clone().into()),
            list(|mention| mention.kind.clone()),
            list(|mention| mention.confidence.into()),
            list(|mention| mention.stage.clone()),
        ])
    }

    pub(crate) fn check(&self, text: &str) -> Result<(), Error> {
        if text.get(self.span()).is_some_and(|name| !name.is_empty()) {
            return Ok(());
        }
        let cause = format!("the bytes {:?} are no part of its text", self.span);
        Err(Error::invalid_input("a mention", cause))
    }
}
