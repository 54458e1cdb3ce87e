//! The context model on its own: fitted on one graph, and asked about triples of any.

use crate::context::{Predictor, Subject, Task, Weights};
use crate::data::{Cell, Data, Link, Step};
use crate::lookalikes::Lookalikes;
use crate::sources::Sources;
use rayon::prelude::*;
use rdfq_core::internal::Stop;
use rdfq_core::{Control, Error, Graph, Incomplete, Triple};
use std::fmt;
use std::sync::Arc;

const SAMPLES: usize = 4000;

/// What is usual in the graph on which it was fitted. Cheap to clone.
///
/// ```
/// use rdfq_core::{Graph, Term, Triple};
/// use rdfq_repair::Repairer;
///
/// let known = Graph::from_turtle(
///     "PREFIX : <urn:>
///      :a :city :Lyon ; :country :France . :b :city :Lyon ; :country :France .
///      :c :city :Bonn ; :country :Germany . :d :city :Bonn ; :country :Germany .",
/// )?;
/// let model = Repairer::new().fit(&known)?;
///
/// let incoming = Graph::from_turtle("<urn:e> <urn:city> <urn:Lyon> .")?;
/// let claims = ["urn:France", "urn:Germany"]
///     .map(|country| Triple::new(Term::iri("urn:e"), Term::iri("urn:country"), Term::iri(country)));
/// let scores = model.plausibility(&incoming, &claims);
/// assert!(scores[0] > scores[1]);
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Model {
    data: Arc<Data>,
    lookalikes: Arc<Lookalikes>,
    /// By property. It is `None` where the time limit came first.
    weights: Arc<[Option<Weights>]>,
    incomplete: Option<Incomplete>,
}

impl Model {
    pub(crate) fn fit(graph: &Graph, seed: u64, control: &Control) -> Result<Self, Error> {
        let (data, sources) = (Data::new(graph), Sources::default());
        let properties: Vec<_> = data.properties().collect();
        let fit = |&property| {
            control.check()?;
            Ok(Predictor::new(&data, &sources, property).fit(Task::Value, SAMPLES, seed))
        };
        let weights: Vec<Result<_, Stop>> = properties.par_iter().map(fit).collect();
        let stop = weights.iter().find_map(|weights| weights.as_ref().err().cloned());
        Ok(Self {
            lookalikes: Arc::new(Lookalikes::new(&data)),
            data: Arc::new(data),
            weights: weights.into_iter().map(Result::ok).collect(),
            incomplete: stop.map(Stop::into_incomplete).transpose()?,
        })
    }

    /// Why some properties were not learned, if fitting was cut short.
    pub fn incomplete(&self) -> Option<&Incomplete> {
        self.incomplete.as_ref()
    }

    /// For each triple, how likely it is, from 0 to 1, given all else that `graph` says of its
    /// subject, its other values for the property included. The triple need not be in `graph`, and
    /// is no evidence for itself. It is `None` for a property that the model has not learned.
    ///
    /// Scores compare within one property. A call indexes `graph` unless it is the fitted one, so
    /// ask about many triples at once.
    pub fn plausibility(&self, graph: &Graph, triples: &[Triple]) -> Vec<Option<f64>> {
        let other = (!std::ptr::eq(graph.store(), self.data.store())).then(|| Data::new(graph));
        let (asked, sources) = (other.as_ref().unwrap_or(&self.data), Sources::default());
        let mut order: Vec<_> = (0..triples.len()).collect();
        order.sort_by_key(|&at| triples[at].property());
        let of_property = |positions: &[usize]| {
            let property = self.data.property(triples[positions[0]].property())?;
            let weights = self.weights[property.0 as usize].as_ref()?;
            let mut predictor = Predictor::new(&self.data, &sources, property);
            let score = |&at: &usize| {
                let value = self.data.store().id(triples[at].object());
                let subject = self.subject(asked, &triples[at]);
                let prediction = predictor.predict(weights, &subject, value.as_slice());
                let unseen = prediction.other / (self.data.column(property).total as f64 + 1.0);
                let chance = value.map_or(unseen, |value| prediction.chance(value));
                let chance = chance * self.data.column(property).room_after(subject.shown.len());
                let vote = value
                    .map_or(0.0, |it| self.lookalikes.vote(&self.data, &subject, property, it));
                (at, chance.midpoint(vote))
            };
            Some(positions.iter().map(score).collect::<Vec<_>>())
        };
        let groups = order.par_chunk_by(|&a, &b| triples[a].property() == triples[b].property());
        let mut scores = vec![None; triples.len()];
        for (at, score) in groups.filter_map(of_property).flatten_iter().collect::<Vec<_>>() {
            scores[at] = Some(score);
        }
        scores
    }

    /// The subject's other links in `asked`, in the ids of the fitted graph.
    fn subject(&self, asked: &Data, triple: &Triple) -> Subject {
        let translated = |link: Link| {
            let property = self.data.property(&asked.property_term(link.step.property()))?;
            let step = if link.step.is_forward() {
                Step::forward(property)
            } else {
                Step::backward(property)
            };
            Some(Link { step, end: self.data.store().id_of(asked.store().term(link.end))? })
        };
        let hidden = asked.store().id(triple.object());
        let property = asked.property(triple.property());
        let Subject { links, shown, .. } = match (asked.store().id(triple.subject()), property) {
            (Some(entity), Some(property)) => {
                Subject::new(asked, Cell { property, entity }, hidden.as_slice())
            }
            (Some(entity), None) => Subject::whole(asked, entity),
            (None, _) => Subject::default(),
        };
        let shown = shown
            .into_iter()
            .filter_map(|it| self.data.store().id_of(asked.store().term(it)))
            .collect();
        // A blank node's label means nothing outside its own graph.
        let is_same = std::ptr::eq(asked, &*self.data)
            || triple.subject().kind() != rdfq_core::TermKind::Blank;
        let own = self.data.store().id(triple.subject()).filter(|_| is_same);
        Subject { own, shown, links: links.into_iter().filter_map(translated).collect() }
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model").field("properties", &self.weights.len()).finish_non_exhaustive()
    }
}
