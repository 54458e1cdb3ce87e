//! A graph's own properties, found in sentences by a model that was learned from the graph.

mod features;
mod learner;

pub use learner::RelationLearner;

use crate::layout::read_lines;
use crate::{Layout, Mention, lineage};
use features::Sentence;
use rdfq_core::internal::check_share;
use rdfq_core::pipeline::{Output, Row, RowStage, Schema, Table, Type, Value};
use rdfq_core::{BoxError, Error, Term};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;
use std::sync::Arc;

const VERSION: u64 = 1;

/// Gives a row for each two [`Mention`]s of `sentence` that a [`RelationLearner`]'s model relates.
///
/// The row has the `predicate`, its probability as `confidence`, and `subject_name` and
/// `object_name`. `subject` and `object` are null where a mention is not linked, and the
/// [`Constructor`](crate::Constructor) then makes them.
#[derive(Clone)]
#[must_use]
pub struct Relations {
    model: Arc<Model>,
    min_confidence: f64,
}

struct Model {
    /// The first is no relation.
    classes: Vec<Option<Term>>,
    weights: FxHashMap<String, Vec<(usize, f32)>>,
}

impl Relations {
    /// The model that a [`RelationLearner`] gave.
    pub fn from_table(model: &Table) -> Result<Self, Error> {
        Self::parse("the model", &Layout::Rows.lines(model)?)
    }

    /// Reads a model that was saved as [`Layout::Rows`]. `file` names it in errors.
    pub fn parse(file: &str, text: &str) -> Result<Self, Error> {
        let mut model = Model { classes: vec![None], weights: FxHashMap::default() };
        read_lines(file, text, VERSION, |json| {
            model.add(json).ok_or("it is not a `feature` with its `properties` and `weights`")
        })?;
        if model.classes.len() == 1 {
            return Err(Error::invalid_input(file, "it has learned no property"));
        }
        Ok(Self { model: Arc::new(model), min_confidence: 0.5 })
    }

    /// Leaves out a relation that is less likely than this. The default is 0.5.
    pub fn with_min_confidence(self, min_confidence: f64) -> Self {
        Self { min_confidence, ..self }
    }
}

impl Model {
    fn add(&mut self, json: &Json) -> Option<()> {
        let (properties, weights) = (json["properties"].as_array()?, json["weights"].as_array()?);
        let weighed = properties.iter().zip(weights).map(|(property, weight)| {
            let is_it = |class: &Option<Term>| class.as_ref().map(Term::text) == property.as_str();
            let class = self.classes.iter().position(is_it).unwrap_or(self.classes.len());
            if class == self.classes.len() {
                self.classes.push(property.as_str().map(Term::iri));
            }
            Some((class, weight.as_f64()? as f32))
        });
        let weighed =
            weighed.collect::<Option<_>>().filter(|_| properties.len() == weights.len())?;
        self.weights.insert(json["feature"].as_str()?.into(), weighed);
        Some(())
    }

    /// The likeliest property of a pair, and its probability.
    fn best(&self, sentence: &Sentence<'_>, pair: (usize, usize)) -> Option<(&Term, f64)> {
        let mut chances = vec![0.0; self.classes.len()];
        sentence.features(pair, |feature| {
            let weights = self.weights.get(feature).into_iter().flatten();
            weights.for_each(|&(class, weight)| chances[class] += weight);
        });
        soften(&mut chances);
        let properties = self.classes.iter().zip(chances);
        let properties =
            properties.filter_map(|(class, chance)| Some((class.as_ref()?, chance.into())));
        properties.max_by(|one: &(_, f64), other| one.1.total_cmp(&other.1))
    }
}

/// From scores to probabilities.
fn soften(scores: &mut [f32]) {
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    scores.iter_mut().for_each(|score| *score = (*score - highest).exp());
    let sum: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= sum);
}

impl RowStage for Relations {
    fn requires(&self) -> Schema {
        Mention::schema().with("sentence", Type::Text)
    }

    fn accepts(&self, _: &Schema) -> Result<(), BoxError> {
        Ok(check_share("min confidence", self.min_confidence)?)
    }

    fn adds(&self) -> Schema {
        lineage::fact_columns().with("subject_name", Type::Text).with("object_name", Type::Text)
    }

    fn keeps(&self, column: &str) -> bool {
        lineage::is_place(column)
    }

    fn process(&self, row: Row<'_>, out: &mut Output<'_>) -> Result<(), BoxError> {
        let (text, mentions) = (row.text("sentence")?, Mention::of(row)?);
        if mentions.len() < 2 {
            return Ok(());
        }
        let sentence = Sentence::new(text, &mentions);
        for pair in sentence.pairs() {
            let best =
                self.model.best(&sentence, pair).filter(|best| best.1 >= self.min_confidence);
            let Some((property, confidence)) = best else { continue };
            let ends = [&mentions[pair.0], &mentions[pair.1]];
            let [subject, object] = ends.map(|end| Value::from(end.entity().cloned()));
            let [subject_name, object_name] = ends.map(|end| text[end.span()].into());
            let (property, stage, confidence) =
                (property.clone().into(), out.step().into(), confidence.into());
            out.extend(
                row,
                [
                    subject,
                    property,
                    object,
                    Value::Null,
                    stage,
                    confidence,
                    subject_name,
                    object_name,
                ],
            )?;
        }
        Ok(())
    }
}

impl std::fmt::Debug for Relations {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Relations")
            .field("features", &self.model.weights.len())
            .finish_non_exhaustive()
    }
}
