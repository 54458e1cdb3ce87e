//! What do the entities most like this one have?
//!
//! The context model weighs each link alone. A vote of the nearest entities, by the cosine of their
//! links with rare ones counting most, also sees which links come together.

use crate::context::Subject;
use crate::data::{Cell, Data, Link, Property};
use rayon::prelude::*;
use rdfq_core::internal::TermId;
use rustc_hash::FxHashMap;

const VOTERS: usize = 16;
/// A link that more entities have says little, and is not followed.
const MOST_HOLDERS: usize = 2000;

pub struct Lookalikes {
    /// By node, the length of its vector of links.
    lengths: Vec<f32>,
    subjects: f64,
}

impl Lookalikes {
    pub fn new(data: &Data) -> Self {
        let subjects = data.store().all_subjects().count() as f64;
        let length = |node| {
            let steps = data.steps(TermId(node)).filter(|(step, _)| step.is_forward());
            let links =
                steps.flat_map(|(step, ends)| ends.iter().map(move |&end| Link { step, end }));
            links.map(|it| squared_weight(subjects, data.holders(it))).sum::<f64>().sqrt() as f32
        };
        let nodes = (0..data.store().term_count() as u32).into_par_iter();
        Self { lengths: nodes.map(length).collect(), subjects }
    }

    /// The weighted share of the nearest entities with a value of `property` that have `value`.
    pub fn vote(&self, data: &Data, subject: &Subject, property: Property, value: TermId) -> f64 {
        let mut shared = FxHashMap::<TermId, f64>::default();
        for &link in subject.links.iter().filter(|link| link.step.is_forward()) {
            let holders = data.holders(link);
            let weight = squared_weight(self.subjects, holders);
            if holders.len() <= MOST_HOLDERS {
                holders.iter().for_each(|&other| *shared.entry(other).or_default() += weight);
            }
        }
        let values = |entity| data.values(Cell { property, entity });
        let others =
            shared.into_iter().filter(|&(it, _)| Some(it) != subject.own && !values(it).is_empty());
        let nearness =
            |(it, shared): (TermId, f64)| (shared / f64::from(self.lengths[it.index()]), it);
        let mut nearest: Vec<_> = others.map(nearness).collect();
        nearest.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        nearest.truncate(VOTERS);
        let having = nearest.iter().filter(|it| values(it.1).binary_search(&value).is_ok());
        having.map(|it| it.0).sum::<f64>() / (nearest.iter().map(|it| it.0).sum::<f64>() + 1.0)
    }
}

fn squared_weight(subjects: f64, holders: &[TermId]) -> f64 {
    ((subjects + 1.0) / holders.len().max(1) as f64).ln().powi(2)
}
