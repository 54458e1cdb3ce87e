//! What value does the rest of the graph lead one to expect?
//!
//! For each property, a log-linear model chooses among a few candidates and "any other value". Its
//! features are co-occurrence with each of the entity's links, the value's frequency, and the values
//! of the entity's neighbours. It is fitted by predicting the property's own cells, with the entity
//! left out of every statistic, so its probabilities are calibrated on the data that it describes.

mod features;
mod name_parts;
mod tally;
mod weights;

use crate::data::{Cell, Data, Link, Property, Step};
use crate::sources::Sources;
use features::{Evidence, LANES, OTHER};
pub use name_parts::NameParts;
use rdfq_core::internal::TermId;
use std::collections::BTreeSet;
use tally::Tallies;
use weights::Example;
pub use weights::Weights;

/// Past this many columns, a column is predicted only from so many on each side, and those related to it.
const WIDEST: u32 = 100;
const NEAREST: u32 = 16;

/// An entity, as far as a prediction may look at it.
#[derive(Default)]
pub struct Subject {
    /// The entity in the fitted graph, which is left out of the statistics.
    pub own: Option<TermId>,
    pub links: Vec<Link>,
    /// In order, the cell's values that are not hidden, and so cannot be the answer.
    pub shown: Vec<TermId>,
}

impl Subject {
    /// Backwards and forwards. Links beyond these add little, and a hub has millions.
    const MOST_PER_STEP: [usize; 2] = [6, 16];

    pub fn whole(data: &Data, entity: TermId) -> Self {
        let mut links = Vec::new();
        for (step, ends) in data.steps(entity) {
            let stride = ends.len().div_ceil(Self::MOST_PER_STEP[usize::from(step.is_forward())]);
            links.extend(ends.iter().step_by(stride).map(|&end| Link { step, end }));
        }
        Self { own: Some(entity), links, shown: Vec::new() }
    }

    /// The entity of `cell`, without the values that are to be predicted.
    pub fn new(data: &Data, cell: Cell, hidden: &[TermId]) -> Self {
        let mut subject = Self::whole(data, cell.entity);
        let target = Step::forward(cell.property);
        subject
            .links
            .retain(|link| link.step != target || hidden.binary_search(&link.end).is_err());
        subject
            .shown
            .extend(data.values(cell).iter().filter(|it| hidden.binary_search(it).is_err()));
        subject
    }
}

pub struct Prediction {
    /// The candidates and the values asked about, likeliest first.
    pub values: Vec<Expected>,
    /// The chance of a value that is no candidate.
    pub other: f64,
    /// The chance of a value that no other entity has.
    pub novel: f64,
}

#[derive(Clone, Copy)]
pub struct Expected {
    pub value: TermId,
    pub chance: f64,
    pub basis: Option<Basis>,
}

/// The strongest single reason to expect a value.
#[derive(Clone, Copy, Debug)]
pub enum Basis {
    /// Others with this link have it.
    Shared(Link),
    /// The node at the end of this link has it.
    Neighbour(Link),
}

impl Prediction {
    /// Makes the best candidate's chance that of its being among the right values of an empty cell.
    pub fn calibrate(&mut self, weights: &Weights) {
        let Some((best, others)) = self.values.split_first_mut() else { return };
        let rest = self.other + others.iter().map(|it| it.chance).sum::<f64>();
        best.chance = weights.calibrated(best.chance);
        let scale = (1.0 - best.chance) / rest;
        others.iter_mut().for_each(|other| other.chance *= scale);
        self.other *= scale;
    }

    pub fn chance(&self, value: TermId) -> f64 {
        self.values.iter().find(|expected| expected.value == value).map_or(0.0, |it| it.chance)
    }
}

/// What is predicted when fitting.
#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    /// Any of a cell's values, from the entity's other properties.
    Cell,
    /// One value, from everything else, the cell's other values included.
    Value,
}

pub struct Predictor<'a> {
    data: &'a Data,
    sources: &'a Sources,
    property: Property,
    /// In a very wide table, the columns that are read beside the nearest.
    related: Option<BTreeSet<Property>>,
    tallies: Tallies<'a>,
}

impl<'a> Predictor<'a> {
    pub fn new(data: &'a Data, sources: &'a Sources, property: Property) -> Self {
        let tallies = Tallies::new(data, sources, property);
        Self { data, sources, property, related: None, tallies }
    }

    /// Names the properties that a rule or a shape ties to this one. To predict each column of a very
    /// wide table from all the others would take time in the square of its width.
    pub fn with_related(self, related: impl Iterator<Item = Property>) -> Self {
        let is_wide = self.data.is_table_column(self.property)
            && self.data.properties().nth(WIDEST as usize).is_some();
        Self { related: is_wide.then(|| related.collect()), ..self }
    }

    fn heeds(&self, step: Step) -> bool {
        self.related.as_ref().is_none_or(|related| {
            let other = step.property();
            other.0.abs_diff(self.property.0) <= NEAREST || related.contains(&other)
        })
    }

    pub fn with_name_parts(mut self, name_parts: Option<&'a NameParts>) -> Self {
        self.tallies.name_parts = name_parts;
        self
    }

    /// Learns from a seeded sample of the property's triples.
    pub fn fit(&mut self, task: Task, samples: usize, seed: u64) -> Weights {
        let edges = self.data.index(self.property).by_subject();
        let mut pool: Vec<_> = match task {
            Task::Cell => edges.groups().map(|(entity, values)| (entity, values[0])).collect(),
            Task::Value => edges.pairs().collect(),
        };
        fastrand::Rng::with_seed(seed).shuffle(&mut pool);
        let mut example = |&(entity, value): &(TermId, TermId)| {
            let cell = Cell { entity, property: self.property };
            let values = self.data.values(cell);
            let hidden = match task {
                Task::Cell => values,
                Task::Value => values.chunks(1).find(|only| only[0] == value)?,
            };
            let weight = self.sources.weight(cell, *hidden.first()?);
            let evidence = Evidence::gather(self, &Subject::new(self.data, cell, hidden));
            let candidates = evidence.candidates();
            let mut is_right = [false; LANES];
            candidates.iter().zip(&mut is_right).for_each(|(it, lane)| *lane = hidden.contains(it));
            is_right[OTHER] = !is_right.contains(&true);
            Some(Example { features: evidence.features(&candidates), is_right, weight })
        };
        Weights::fit(&pool.iter().filter_map(&mut example).take(samples).collect::<Vec<_>>())
    }

    /// The chances of the likeliest values, and of those in `asked`.
    pub fn predict(
        &mut self,
        weights: &Weights,
        subject: &Subject,
        asked: &[TermId],
    ) -> Prediction {
        let evidence = Evidence::gather(self, subject);
        let candidates = evidence.candidates();
        let features = evidence.features(&candidates);
        let scores = weights.scores(&features);
        let scale = weights::log_sum(&scores);
        let chance = |score: f32| f64::from(score - scale).exp().max(1e-12);
        let expected = |value, chance| Expected { value, chance, basis: evidence.basis(value) };
        let mut values: Vec<_> =
            candidates.iter().zip(scores).map(|(&it, score)| expected(it, chance(score))).collect();

        // Any other value gets a part of what the candidates leave: by its frequency, or more if
        // something speaks for it.
        let other = chance(scores[OTHER]);
        let mut asked: Vec<_> =
            asked.iter().copied().filter(|it| !candidates.contains(it)).collect();
        asked.sort_unstable();
        asked.dedup();
        for asked in asked.chunks(OTHER) {
            for (&value, score) in asked.iter().zip(weights.scores(&evidence.features(asked))) {
                let part = other * evidence.frequency(value) / features.other_frequency;
                let spoken_for = if evidence.speaks_for(value) { chance(score) } else { 0.0 };
                values.push(expected(value, part.max(spoken_for).min(other)));
            }
        }
        values.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        let novel = other * self.data.column(self.property).novelty / features.other_frequency;
        Prediction { values, other, novel }
    }
}
