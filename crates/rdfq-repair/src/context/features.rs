//! From an entity's links to candidates, and to numbers that describe each.

use super::tally::Tally;
use super::{Basis, Predictor, Subject};
use crate::column::Column;
use crate::data::{Cell, Link, Step};
use rdfq_core::TermKind;
use rdfq_core::internal::TermId;
use smallvec::SmallVec;
use std::rc::Rc;

/// One lane per candidate, so that the arithmetic is on short vectors.
pub const LANES: usize = 16;
/// The lane of "any other value".
pub const OTHER: usize = LANES - 1;
pub type Lanes = [f32; LANES];

/// How many entities' worth of trust the overall frequency gets against a link's own tally.
const SMOOTHING: f32 = 2.0;

/// Each kind has a weight, and each step a correction to it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Frequency,
    IsOther,
    /// How much likelier the value is among those who share a link.
    Lift,
    /// The share of them who have it.
    Share,
    /// How many of them have it.
    Count,
    /// A neighbour has the value for the same property.
    Echo,
    /// A neighbour has the value for another property.
    Reach,
    /// The neighbour is the value.
    Itself,
}

impl Kind {
    pub const COUNT: usize = Self::Itself as usize + 1;
}

pub struct Features {
    pub rows: Vec<(Kind, Option<Step>, Lanes)>,
    pub candidates: usize,
    /// The overall frequency of all values that are no candidates.
    pub other_frequency: f64,
}

struct Shared<'a> {
    link: Link,
    tally: Rc<Tally<'a>>,
    /// Whether the entity is in the tally, and has to be taken out.
    has_own: bool,
    others: f32,
}

pub struct Evidence<'a> {
    column: &'a Column,
    own_values: &'a [TermId],
    own_weights: SmallVec<[f32; 2]>,

    shown: Vec<TermId>,
    shared: Vec<Shared<'a>>,
    nearby: Vec<(Link, Kind, TermId)>,
}

impl<'a> Evidence<'a> {
    pub fn gather(predictor: &mut Predictor<'a>, subject: &Subject) -> Self {
        let Predictor { data, sources, property, .. } = *predictor;
        let (column, target) = (data.column(property), Step::forward(property));
        let own = subject.own.map(|entity| Cell { entity, property });
        let own_values = own.map_or(&[][..], |cell| data.values(cell));
        let weigh = |cell| own_values.iter().map(move |&value| sources.weight(cell, value));
        let own_weights: SmallVec<_> = own.into_iter().flat_map(weigh).collect();
        let has_nodes = column
            .counts
            .last()
            .is_some_and(|&(value, _)| data.store().kind(value) != TermKind::Literal);

        let (shown, mut shared, mut nearby) = (subject.shown.clone(), Vec::new(), Vec::new());
        let is_heeded = |link: &Link| predictor.heeds(link.step) && !sources.is_named_by(link.step);
        let heeded = Vec::from_iter(subject.links.iter().copied().filter(is_heeded));
        let links = || heeded.iter().copied();
        let is_hub = |link: &Link| {
            data.steps(link.end).filter(|(step, _)| !step.is_forward()).nth(1).is_some()
        };
        let hubs =
            links().filter(|link| link.step.is_forward() && link.step != target).filter(is_hub);
        let mut pooled: Vec<_> = hubs.map(|link| Link { step: Step::ANY, ..link }).collect();
        pooled.sort_unstable();
        pooled.dedup();
        let name_parts = predictor
            .tallies
            .name_parts
            .zip(subject.own)
            .into_iter()
            .flat_map(|(parts, own)| parts.of(own));
        for link in links().chain(pooled).chain(name_parts) {
            if let Some(tally) = predictor.tallies.get(link, subject.own) {
                let has_own =
                    !own_values.is_empty() && subject.own.is_some_and(|e| tally.includes(e));
                let others = tally.total - if has_own { own_weights[0] } else { 0.0 };
                if others > 1e-3 {
                    shared.push(Shared { link, tally, has_own, others });
                }
            }
            if !link.step.is_stated() || Some(link.end) == subject.own {
                continue;
            }
            let theirs = data.values(Cell { entity: link.end, property });
            nearby.extend(theirs.iter().take(8).map(|&value| (link, Kind::Echo, value)));
            if has_nodes && data.store().kind(link.end) != TermKind::Literal {
                let is_telling = |&(step, ends): &(Step, &[TermId])| {
                    step.is_forward() && step != target && ends.len() <= 4
                };
                let reached = data.steps(link.end).filter(is_telling).flat_map(|(_, ends)| ends);
                let reached = reached.map(|&end| (link, Kind::Reach, end));
                let all = reached.chain([(link, Kind::Itself, link.end)]);
                nearby.extend(all.filter(|&(.., value)| {
                    column.count(value) > u32::from(own_values.contains(&value))
                }));
            }
        }
        Self { column, own_values, own_weights, shown, shared, nearby }
    }

    fn count(&self, shared: &Shared, value: TermId) -> f32 {
        let own = self.own_values.iter().position(|&own| shared.has_own && own == value);
        let count = shared.tally.count(value) - own.map_or(0.0, |at| self.own_weights[at]);
        if count > 1e-3 { count } else { 0.0 }
    }

    fn share(&self, shared: &Shared, value: TermId) -> f32 {
        self.count(shared, value) / (shared.others + 1.0)
    }

    pub fn frequency(&self, value: TermId) -> f64 {
        self.column.frequency(value, self.own_values)
    }

    pub fn speaks_for(&self, value: TermId) -> bool {
        self.shared.iter().any(|shared| self.count(shared, value) > 0.0)
            || self.nearby.iter().any(|&(.., near)| near == value)
    }

    pub fn candidates(&self) -> Vec<TermId> {
        let commonest = self.column.commonest.iter().take(3);
        let mut votes: Vec<_> = commonest.map(|&it| (it, self.frequency(it) as f32)).collect();
        for shared in &self.shared {
            votes.extend(shared.tally.commonest.iter().map(|&it| (it, self.share(shared, it))));
        }
        votes.extend(self.nearby.iter().map(|&(.., value)| (value, 0.3)));
        votes.retain(|(value, vote)| *vote > 0.0 && self.shown.binary_search(value).is_err());
        votes.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        // The best vote counts, so that one sure link is not drowned by many vague ones.
        let runs = votes.chunk_by(|a, b| a.0 == b.0);
        let rank = |run: &[(TermId, f32)]| run[0].1 + 0.1 * run.iter().map(|it| it.1).sum::<f32>();
        let mut ranked: Vec<_> = runs.map(|run| (run[0].0, rank(run))).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked.into_iter().take(OTHER).map(|(value, _)| value).collect()
    }

    pub fn features(&self, candidates: &[TermId]) -> Features {
        let mut frequency = [1.0; LANES];
        candidates
            .iter()
            .zip(&mut frequency)
            .for_each(|(&it, lane)| *lane = self.frequency(it) as f32);
        let taken: f32 = frequency[..candidates.len()].iter().sum();
        frequency[OTHER] = (1.0 - taken).max(self.column.novelty as f32);
        let mut is_other = [0.0; LANES];
        is_other[OTHER] = 1.0;
        let mut rows =
            vec![(Kind::Frequency, None, frequency.map(f32::ln)), (Kind::IsOther, None, is_other)];

        // Links along one step say much the same, so their sum is damped.
        for same_step in self.shared.chunk_by(|a, b| a.link.step == b.link.step) {
            let damping = (same_step.len() as f32).sqrt().recip();
            let [mut lift, mut share, mut number] = [[0.0; LANES]; 3];
            for shared in same_step {
                let mut left = shared.others;
                let lift_of = |count: f32, lane: usize| {
                    damping * (1.0 + count / (SMOOTHING * frequency[lane])).ln()
                };
                for (lane, &value) in candidates.iter().enumerate() {
                    let count = self.count(shared, value);
                    if count > 0.0 {
                        lift[lane] += lift_of(count, lane);
                        share[lane] += damping * count / (shared.others + 1.0);
                        number[lane] += damping * (1.0 + count).ln();
                        left -= count;
                    }
                }
                lift[OTHER] += lift_of(left.max(0.0), OTHER);
            }
            let step = Some(same_step[0].link.step);
            rows.extend([
                (Kind::Lift, step, lift),
                (Kind::Share, step, share),
                (Kind::Count, step, number),
            ]);
        }
        for same_step in self.nearby.chunk_by(|a, b| a.0.step == b.0.step) {
            for kind in [Kind::Echo, Kind::Reach, Kind::Itself] {
                let mut hits: Lanes = [0.0; LANES];
                let values = same_step.iter().filter(|near| near.1 == kind).map(|near| near.2);
                let lanes =
                    values.filter_map(|value| candidates.iter().position(|&it| it == value));
                lanes.for_each(|lane| hits[lane] += 1.0);
                if hits != [0.0; LANES] {
                    rows.push((kind, Some(same_step[0].0.step), hits.map(f32::sqrt)));
                }
            }
        }
        Features { rows, candidates: candidates.len(), other_frequency: frequency[OTHER].into() }
    }

    pub fn basis(&self, value: TermId) -> Option<Basis> {
        let usual = self.frequency(value) as f32;
        let shared = self
            .shared
            .iter()
            .filter(|shared| shared.link.step.is_stated())
            .map(|shared| (self.share(shared, value), shared.link));
        // A share that is hardly above the overall one is no reason.
        let telling = (2.0 * usual).min(0.5 + usual / 2.0).max(0.2);
        let best = shared.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 > telling);
        let echo = self.nearby.iter().find(|near| near.1 == Kind::Echo && near.2 == value);
        best.map(|(_, link)| Basis::Shared(link)).or(echo.map(|near| Basis::Neighbour(near.0)))
    }
}
