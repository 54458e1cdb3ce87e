//! Section 3.5: how well a community agrees, and what the votes of several come to.

use rdfq_core::internal::{PropertyIndex, TermId, Value};
use rdfq_core::{Graph, Term};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The weight of "none of these", which keeps a few weak votes from seeming sure.
const DOUBT: f64 = 0.3;
/// An interval leaves out this share of the votes at either end.
const TAIL: f64 = 0.1;
/// A property is of numbers or dates if this share of its values are.
const MOSTLY: f64 = 0.9;

/// Each value with its share, which add up to 1. Numbers and dates are in their order.
pub(super) type Shares = Arc<[(TermId, f64)]>;

pub(super) struct Values {
    graph: Graph,
    property: TermId,
    /// For numbers and dates, the width of the interval over the whole graph.
    spread: Option<f64>,
}

impl Values {
    pub fn new(graph: &Graph, property: &PropertyIndex) -> Self {
        let mut values = Self { graph: graph.clone(), property: property.id(), spread: None };
        let all = property.by_subject().values();
        let ordered: Vec<_> =
            all.iter().copied().filter(|&it| values.position(it).is_some()).collect();
        if ordered.len() as f64 >= MOSTLY * all.len() as f64 {
            values.spread = Some(0.0);
            values.spread =
                Some(values.width(&values.pooled(ordered.into_iter().map(|it| (it, 1.0)))));
        }
        values
    }

    fn position(&self, value: TermId) -> Option<f64> {
        match self.graph.store().value(value) {
            Value::Number(number) => Some(number.to_f64()).filter(|number| number.is_finite()),
            Value::Time(time) => Some(time.to_years()),
            _ => None,
        }
    }

    /// Whether they are numbers or dates.
    pub fn is_ordered(&self) -> bool {
        self.spread.is_some()
    }

    pub fn of(&self, entity: TermId) -> impl Iterator<Item = TermId> + Clone {
        let values = self.graph.store().objects(entity, self.property).iter().copied();
        values.filter(|&value| self.spread.is_none() || self.position(value).is_some())
    }

    pub fn has_any(&self, entity: TermId) -> bool {
        self.of(entity).next().is_some()
    }

    /// Each member has one vote, split between its values.
    pub fn shares(&self, members: &[TermId]) -> Shares {
        self.pooled(members.iter().flat_map(|&member| {
            let part = 1.0 / self.of(member).count() as f64;
            self.of(member).map(move |value| (value, part))
        }))
    }

    fn pooled(&self, votes: impl Iterator<Item = (TermId, f64)>) -> Shares {
        let mut sums = BTreeMap::new();
        votes.for_each(|(value, weight)| *sums.entry(value).or_insert(0.0) += weight);
        let total: f64 = sums.values().sum();
        let mut shares: Vec<_> =
            sums.into_iter().map(|(value, sum)| (value, sum / total)).collect();
        if self.spread.is_some() {
            let position = |value| self.position(value).unwrap_or_default();
            shares.sort_by(|one, other| position(one.0).total_cmp(&position(other.0)));
        }
        shares.into()
    }

    /// Simpson's index for categories. For numbers and dates, how much narrower their interval is
    /// than the whole graph's: like the share of variance explained, but proof against outliers.
    pub fn coherence(&self, shares: &Shares) -> f64 {
        match self.spread {
            None => shares.iter().map(|(_, share)| share * share).sum(),
            Some(_) if self.width(shares) == 0.0 => 1.0,
            Some(spread) => (1.0 - (self.width(shares) / spread).powi(2)).max(0.0),
        }
    }

    fn width(&self, shares: &Shares) -> f64 {
        let [low, high] =
            [TAIL, 1.0 - TAIL].map(|it| self.position(quantile(shares, it)).unwrap_or_default());
        high - low
    }

    /// The values with their scores, best first. For numbers and dates, the median and an interval.
    pub fn tally(&self, votes: &[(Shares, f64)]) -> (Vec<(Term, f64)>, Option<[Term; 2]>) {
        let term = |value| self.graph.store().term(value).to_term();
        let total: f64 = votes.iter().map(|(_, weight)| weight).sum();
        if total == 0.0 {
            return (Vec::new(), None);
        }
        let weighed = votes
            .iter()
            .flat_map(|(shares, weight)| shares.iter().map(move |it| (it.0, it.1 * weight)));
        let (shares, sureness) = (self.pooled(weighed), total / (total + DOUBT));
        if self.spread.is_some() {
            let median = (term(quantile(&shares, 0.5)), sureness * self.coherence(&shares));
            return (vec![median], Some([TAIL, 1.0 - TAIL].map(|it| term(quantile(&shares, it)))));
        }
        let mut values: Vec<_> =
            shares.iter().map(|&(value, share)| (term(value), share * sureness)).collect();
        values.sort_by(|one, other| other.1.total_cmp(&one.1));
        (values, None)
    }
}

/// The first value up to which the shares reach `wanted`. There must be one.
fn quantile(shares: &Shares, wanted: f64) -> TermId {
    let mut sum = 0.0;
    let reached = shares.iter().find(|(_, share)| {
        sum += share;
        // Rounding must not decide on which side of an exact half the median falls.
        sum >= wanted - 1e-9
    });
    reached.unwrap_or(&shares[shares.len() - 1]).0
}
