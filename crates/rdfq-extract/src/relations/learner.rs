//! Distant supervision (Mintz, Bills, Snow and Jurafsky, 2009).
//!
//! A sentence that mentions two entities is taken as an example of whatever the graph says of
//! them, and of no relation if it says nothing. A multinomial logistic regression is fitted to the
//! examples by AdaGrad. Time is the examples times their features times the properties.

use super::features::Sentence;
use super::{VERSION, soften};
use crate::Mention;
use rdfq_core::internal::{PropertyIndex, count};
use rdfq_core::pipeline::{Output, Row, Schema, Scope, Stage, Table, Type, Value, Worker};
use rdfq_core::{BoxError, Error, Graph, Term};
use rustc_hash::FxHashMap;

const EPOCHS: usize = 4;
const RATE: f32 = 0.1;
/// A feature seen less often than this says more of its sentence than of the relation.
const RAREST_FEATURE: u32 = 3;
const SMALLEST_WEIGHT: f32 = 0.02;
/// Every feature has a weight for every property.
const MOST_PROPERTIES: usize = 200;

/// Learns a graph's properties from sentences in which its entities are linked.
///
/// It needs its whole input. Its rows are the model, one for each feature, which
/// [`Relations`](super::Relations) reads from a table or from a file of
/// [`Layout::Rows`](crate::Layout::Rows).
///
/// ```
/// use rdfq_core::pipeline::{Collector, Pipeline, Schema, Table, Type};
/// use rdfq_extract::{Linker, RelationLearner, Relations};
///
/// let (mut facts, mut text) = (String::new(), Table::new(Schema::new().with("sentence", Type::Text)));
/// for n in 0..20 {
///     facts += &format!("<urn:x/P{n}> <urn:born> <urn:x/T{n}> .");
///     text.push([format!("P{n} was born in T{n}.").into()])?;
/// }
/// let (graph, model) = (rdfq_core::Graph::from_turtle(&facts)?, Collector::new());
/// Pipeline::new()
///     .with_source("text", text)
///     .with_stage("link", Linker::new(&graph), ["text"])
///     .with_stage("learn", RelationLearner::new(&graph), ["link"])
///     .with_sink("model", model.clone(), ["learn"])
///     .run()?;
/// let stage = Relations::from_table(&model.table())?;
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct RelationLearner {
    graph: Graph,
    properties: Vec<Term>,
    seed: u64,
}

impl RelationLearner {
    /// Learns the properties that join two of the graph's entities in some sentence.
    pub fn new(graph: &Graph) -> Self {
        Self { graph: graph.clone(), properties: Vec::new(), seed: 0 }
    }

    /// Learns only the properties given so. More than 200 are refused either way.
    pub fn with_property(mut self, property: Term) -> Self {
        self.properties.push(property);
        self
    }

    /// The seed for the order of the examples. The default is 0.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

impl Stage for RelationLearner {
    fn requires(&self, _: usize) -> Schema {
        Mention::schema().with("sentence", Type::Text)
    }

    fn produces(&self, _: &[Schema]) -> Result<Schema, BoxError> {
        let schema = Schema::new().with("version", Type::Integer).with("feature", Type::Text);
        Ok(schema.with("properties", Type::Text.list()).with("weights", Type::Float.list()))
    }

    fn scope(&self) -> Scope {
        Scope::Whole
    }

    fn open(&self) -> Result<Box<dyn Worker + '_>, BoxError> {
        let examples = Examples::default();
        Ok(Box::new(Learning { learner: self, examples }))
    }
}

struct Learning<'a> {
    learner: &'a RelationLearner,
    examples: Examples,
}

#[derive(Default)]
struct Examples {
    /// Class 0 is no relation, and class `n + 1` is property `n`.
    properties: Vec<Term>,
    /// Each feature's number, and how often it was seen.
    features: FxHashMap<String, (u32, u32)>,
    /// Each pair's features, and the classes that it may be of.
    pairs: Vec<(Vec<u32>, Vec<usize>)>,
}

impl Learning<'_> {
    fn add(&mut self, row: Row<'_>) -> Result<(), Error> {
        let (store, wanted) = (self.learner.graph.store(), &self.learner.properties);
        let mentions = Mention::of(row)?;
        let ids: Vec<_> =
            mentions.iter().map(|it| it.entity().and_then(|it| store.id(it))).collect();
        let sentence = Sentence::new(row.text("sentence")?, &mentions);
        for pair in sentence.pairs() {
            let (Some(subject), Some(object)) = (ids[pair.0], ids[pair.1]) else { continue };
            let joining = store.properties_of(subject).iter().filter_map(|&id| store.property(id));
            let joins =
                |it: &&PropertyIndex| it.by_subject().get(subject).binary_search(&object).is_ok();
            let properties = joining.filter(joins).map(|it| store.term(it.id()).to_term());
            let properties = properties.filter(|it| wanted.is_empty() || wanted.contains(it));
            let mut classes: Vec<_> = properties.map(|it| self.examples.class_of(it)).collect();
            if classes.is_empty() {
                classes.push(0);
            }
            let mut features = Vec::new();
            sentence.features(pair, |feature| features.push(self.examples.number_of(feature)));
            self.examples.pairs.push((features, classes));
        }
        Ok(())
    }
}

impl Examples {
    fn class_of(&mut self, property: Term) -> usize {
        1 + self.properties.iter().position(|known| *known == property).unwrap_or_else(|| {
            self.properties.push(property);
            self.properties.len() - 1
        })
    }

    fn number_of(&mut self, feature: &str) -> u32 {
        if let Some((number, seen)) = self.features.get_mut(feature) {
            *seen += 1;
            return *number;
        }
        let number = self.features.len() as u32;
        self.features.insert(feature.into(), (number, 1));
        number
    }

    /// Drops the rare features, and gives the others in the order of their new numbers.
    fn prune(&mut self) -> Vec<String> {
        let mut renumbered = vec![None; self.features.len()];
        let mut kept: Vec<_> =
            self.features.drain().filter(|(_, it)| it.1 >= RAREST_FEATURE).collect();
        kept.sort_unstable();
        (0..).zip(&kept).for_each(|(new, (_, (old, _)))| renumbered[*old as usize] = Some(new));
        for (features, _) in &mut self.pairs {
            *features = features.iter().filter_map(|&old| renumbered[old as usize]).collect();
        }
        kept.into_iter().map(|(feature, _)| feature).collect()
    }
}

/// The weights of each feature for each class.
struct Regression {
    classes: usize,
    weights: Vec<f32>,
    squared_gradients: Vec<f32>,
}

impl Regression {
    /// Moves toward whichever of `allowed` the pair fits best.
    fn step(&mut self, features: &[u32], allowed: &[usize]) {
        let place =
            |feature: u32| feature as usize * self.classes..(feature as usize + 1) * self.classes;
        let mut gradient = vec![0.0; self.classes];
        for &feature in features {
            gradient.iter_mut().zip(&self.weights[place(feature)]).for_each(|(sum, it)| *sum += it);
        }
        let mut target: Vec<_> = allowed.iter().map(|&class| gradient[class]).collect();
        soften(&mut target);
        soften(&mut gradient);
        allowed.iter().zip(target).for_each(|(&class, share)| gradient[class] -= share);
        for (class, &slope) in gradient.iter().enumerate().filter(|(_, slope)| slope.abs() > 1e-3) {
            for at in features.iter().map(|&feature| place(feature).start + class) {
                self.squared_gradients[at] += slope * slope;
                self.weights[at] -= RATE * slope / self.squared_gradients[at].sqrt();
            }
        }
    }
}

impl Worker for Learning<'_> {
    fn push(&mut self, _: usize, batch: &Table, out: &mut Output<'_>) -> Result<(), BoxError> {
        batch.rows().for_each(|row| self.add(row).unwrap_or_else(|reason| out.reject(row, reason)));
        if self.examples.properties.len() > MOST_PROPERTIES {
            let cause = "name those to learn";
            return Err(
                format!("the sentences show over {MOST_PROPERTIES} properties; {cause}").into()
            );
        }
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut Output<'_>) -> Result<(), BoxError> {
        let (mut examples, mut rng) = (self.examples, fastrand::Rng::with_seed(self.learner.seed));
        if examples.properties.is_empty() {
            let pairs = count(examples.pairs.len() / 2, "pair", "pairs");
            return Err(format!(
                "the graph relates none of the {pairs} of entities in the sentences"
            )
            .into());
        }
        let (features, classes) = (examples.prune(), examples.properties.len() + 1);
        let size = features.len() * classes;
        let mut model =
            Regression { classes, weights: vec![0.0; size], squared_gradients: vec![0.05; size] };
        for _ in 0..EPOCHS {
            if let Err(stop) = out.control().check() {
                out.mark_incomplete(stop.into_incomplete()?);
                break;
            }
            rng.shuffle(&mut examples.pairs);
            examples.pairs.iter().for_each(|(features, allowed)| model.step(features, allowed));
        }
        // No relation has no IRI.
        let names = examples.properties.iter().map(|property| property.text().into());
        let names: Vec<_> = [Value::Null].into_iter().chain(names).collect();
        for (feature, weights) in features.into_iter().zip(model.weights.chunks(classes)) {
            let kept =
                names.iter().zip(weights).filter(|(_, weight)| weight.abs() >= SMALLEST_WEIGHT);
            let rounded =
                kept.clone().map(|(_, &weight)| (f64::from(weight) * 1000.0).round() / 1000.0);
            let names = kept.clone().map(|(name, _)| name.clone()).collect();
            out.push([(VERSION as i64).into(), feature.into(), names, rounded.collect()])?;
        }
        Ok(())
    }
}
