//! Slot filling by question answering (Levy and others, 2017).
//!
//! A sentence is asked one question for each entity in it and each property that it could give. A
//! model only points at words of the sentence, which must be of the property's range, so it can
//! neither invent a value nor be talked into one. The cost is one answer for each question.

mod passage;
mod schema;

pub(crate) use schema::spaced;

use crate::english::{Named, Referents};
use crate::reverb::Object;
use crate::{Mention, lineage};
use passage::{Name, Passage};
use rdfq_core::internal::{Names, check_share, rdf};
use rdfq_core::pipeline::{Output, Row, Schema, Scope, Stage, Table, Type, Value, Worker};
use rdfq_core::{BoxError, Control, Error, Graph, Term};
use schema::{Range, Slot};

/// How many sentences' questions go to the answerer at once.
const SENTENCES_AT_ONCE: usize = 32;

/// A question that its sentence may or may not answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question<'a> {
    sentence: &'a str,
    text: String,
}

impl<'a> Question<'a> {
    /// The question `text`, about `sentence`.
    pub fn new(sentence: &'a str, text: impl Into<String>) -> Self {
        Self { sentence, text: text.into() }
    }

    /// Where the answer must stand.
    pub fn sentence(&self) -> &'a str {
        self.sentence
    }

    /// Such as "Where was Ada born?"
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// The places in a sentence that answer a question, each with its confidence, or why it could not
/// be answered. A sentence that has no answer has no places.
pub type Answer = Result<Vec<Mention>, BoxError>;

/// Finds answers in sentences. `rdfq-io` has one that runs a model, and one that asks a chat server.
pub trait Answerer: Send + Sync {
    /// An answer for each question, in order. An error of the whole call ends the run, and that of
    /// one answer rejects its sentence.
    fn answer(
        &self,
        questions: &[Question<'_>],
        control: &Control,
    ) -> Result<Vec<Answer>, BoxError>;
}

/// Fills the properties of a schema from each `sentence`, for the [`Constructor`](crate::Constructor).
///
/// The schema is SHACL, or an ontology with domains and ranges. Typed [`Mention`]s spare most
/// questions, and keep a person from being taken for a place.
#[must_use]
pub struct SlotFiller {
    schema: Graph,
    slots: Vec<Slot>,
    answerer: Box<dyn Answerer>,
    min_confidence: f64,
}

impl SlotFiller {
    /// Fills every property that `schema` describes. It is an error if there is none.
    pub fn new(schema: &Graph, answerer: impl Answerer + 'static) -> Result<Self, Error> {
        let slots = schema::slots(schema);
        if slots.is_empty() {
            let cause = "it has no `sh:path` of one property, no `rdfs:domain` and no `rdfs:range`";
            return Err(Error::invalid_option("schema", cause));
        }
        Ok(Self {
            schema: schema.clone(),
            slots,
            answerer: Box::new(answerer),
            min_confidence: 0.3,
        })
    }

    /// Fills only these properties, each given as an IRI, a prefixed name or its last part.
    pub fn with_properties(mut self, names: &[impl AsRef<str>]) -> Result<Self, Error> {
        let known = Names::new(&self.schema);
        let is_called = |slot: &Slot, name: &str| {
            [slot.property.text(), &known.turtle(&slot.property), &known.bare_name(&slot.property)]
                .contains(&name)
        };
        if let Some(name) = names
            .iter()
            .map(AsRef::as_ref)
            .find(|name| !self.slots.iter().any(|it| is_called(it, name)))
        {
            return Err(Error::invalid_option(
                "properties",
                format!("the schema does not describe `{name}`"),
            ));
        }
        self.slots.retain(|slot| names.iter().any(|it| is_called(slot, it.as_ref())));
        Ok(self)
    }

    /// Leaves out the values of which the answerer is less sure. The default is 0.3.
    pub fn with_min_confidence(self, min_confidence: f64) -> Self {
        Self { min_confidence, ..self }
    }

    fn fill(
        &self,
        rows: &[Row<'_>],
        referents: &mut Referents,
        out: &mut Output<'_>,
    ) -> Result<(), BoxError> {
        let mut passages = Vec::new();
        for &row in rows {
            let has_mentions = row.schema().type_of("mention_start").is_some();
            referents.enter(row);
            match row.text("sentence").and_then(|text| Ok((text, Mention::of(row)?))) {
                Ok((text, mentions)) => passages
                    .push((row, Passage::new(text, has_mentions.then_some(&mentions), referents))),
                Err(reason) => out.reject(row, reason),
            }
        }
        let asked = Vec::from_iter(passages.iter().map(|(_, passage)| {
            let pairs =
                passage.subjects().flat_map(|name| self.slots.iter().map(move |slot| (name, slot)));
            Vec::from_iter(pairs.filter(|(name, slot)| passage.may_fill(slot, name)))
        }));
        let questions = passages.iter().zip(&asked).flat_map(|((_, passage), asked)| {
            asked
                .iter()
                .map(|(name, slot)| Question::new(passage.text, slot.question(&name.asked_as)))
        });
        let questions = Vec::from_iter(questions);
        let answers = self.answerer.answer(&questions, out.control())?;
        if answers.len() != questions.len() {
            return Err(format!(
                "it asked {} questions, and got {} answers",
                questions.len(),
                answers.len()
            )
            .into());
        }
        let mut answers = answers.into_iter();
        for ((row, passage), asked) in passages.iter().zip(asked) {
            let own = Vec::from_iter(answers.by_ref().take(asked.len()));
            match own.into_iter().collect::<Result<Vec<_>, _>>() {
                Ok(own) => asked.iter().zip(own).try_for_each(|(&(name, slot), places)| {
                    self.state(*row, passage, (name, slot), &places, out)
                })?,
                Err(reason) => out.reject(*row, reason),
            }
        }
        Ok(())
    }

    /// Places that give the same value add their confidence, as "Oslo" and "in Oslo" do.
    fn state(
        &self,
        row: Row<'_>,
        passage: &Passage<'_>,
        (subject, slot): (&Name, &Slot),
        places: &[Mention],
        out: &mut Output<'_>,
    ) -> Result<(), Error> {
        let mut values: Vec<(Object, f64)> = Vec::new();
        for place in places {
            let mut own = passage.values(slot, subject, &place.span());
            own.dedup();
            for value in own {
                match values.iter_mut().find(|it| it.0 == value) {
                    Some((_, confidence)) => *confidence += place.confidence(),
                    None => values.push((value, place.confidence())),
                }
            }
        }
        for (value, confidence) in values.into_iter().filter(|it| it.1 >= self.min_confidence) {
            let mut emit = |subject: &Named, property: &Term, object: Object| {
                let (object_name, object) = object.into_columns();
                let terms = [subject.entity.clone().into(), property.clone().into(), object];
                let rest = [
                    subject.name.clone(),
                    object_name,
                    out.step().into(),
                    ((confidence.min(1.0) * 1e3).round() / 1e3).into(),
                ];
                out.extend(row, Vec::<Value>::from_iter(terms.into_iter().chain(rest)))
            };
            emit(&subject.named, &slot.property, value.clone())?;
            let typed = match (&value, &slot.range) {
                (Object::Entity(named), Range::Entity(class)) => Some((named, class)),
                _ => None,
            };
            for (named, class) in [(&subject.named, &slot.domain)].into_iter().chain(typed) {
                class.term.iter().try_for_each(|it| {
                    emit(named, &Term::iri(rdf::TYPE), Object::Literal(it.clone()))
                })?;
            }
        }
        Ok(())
    }
}

impl Stage for SlotFiller {
    fn requires(&self, _: usize) -> Schema {
        Schema::new().with("sentence", Type::Text)
    }

    fn produces(&self, inputs: &[Schema]) -> Result<Schema, BoxError> {
        check_share("min confidence", self.min_confidence)?;
        let merged = Schema::merge(inputs)?;
        let places = merged.columns().filter(|(name, _)| lineage::is_place(name));
        let schema = places
            .fold(Schema::new(), |all, (name, kind)| all.with(name, kind.clone()))
            .with_all(&Schema::triples());
        let texts = ["subject_name", "object_name", "stage"].into_iter();
        Ok(texts
            .fold(schema, |all, name| all.with(name, Type::Text))
            .with("confidence", Type::Float))
    }

    fn scope(&self) -> Scope {
        Scope::Rows
    }

    fn open(&self) -> Result<Box<dyn Worker + '_>, BoxError> {
        Ok(Box::new(Filling { filler: self, referents: Referents::default() }))
    }
}

struct Filling<'a> {
    filler: &'a SlotFiller,
    referents: Referents,
}

impl Worker for Filling<'_> {
    fn push(&mut self, _: usize, batch: &Table, out: &mut Output<'_>) -> Result<(), BoxError> {
        for rows in Vec::from_iter(batch.rows()).chunks(SENTENCES_AT_ONCE) {
            if let Err(stop) = out.control().check() {
                out.mark_incomplete(stop.into_incomplete()?);
                break;
            }
            self.filler.fill(rows, &mut self.referents, out)?;
        }
        Ok(())
    }
}

impl std::fmt::Debug for SlotFiller {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SlotFiller").field("slots", &self.slots).finish_non_exhaustive()
    }
}
