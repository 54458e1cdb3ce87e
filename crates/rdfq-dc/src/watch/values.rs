//! Cells as sets of ids that are equal when their values are. Unlike a scale's codes, they hold
//! when new values come.

use rdfq_core::internal::{TermId, Value, is_placeholder};
use rdfq_core::overlay::Overlay;
use rdfq_views::internal::relation::Comparison;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cmp::Ordering;

pub(super) type Cell = SmallVec<[TermId; 2]>;

/// The first spelling of each number and time, among those that are nearly the same.
#[derive(Default)]
pub(super) struct Spellings(FxHashMap<u64, Cell>);

impl Spellings {
    pub fn cell(&mut self, graph: &Overlay, terms: Vec<TermId>) -> Cell {
        let mut first = |id| {
            let rough = match graph.value(id) {
                Value::Number(number) => (number.to_f64() + 0.0).to_bits(),
                Value::Time(time) => time.first() as u64,
                _ => return (!is_placeholder(graph.term(id))).then_some(id),
            };
            let known = self.0.entry(rough).or_default();
            let same = known.iter().copied().find(|&it| one(graph, it, id) == Comparison::Equal);
            known.extend(same.is_none().then_some(id));
            same.or(Some(id))
        };
        let mut cell: Cell = terms.into_iter().filter_map(&mut first).collect();
        cell.sort_unstable();
        cell.dedup();
        cell
    }
}

fn one(graph: &Overlay, left: TermId, right: TermId) -> Comparison {
    let order = match (graph.value(left), graph.value(right)) {
        _ if left == right => Some(Ordering::Equal),
        (Value::Number(x), Value::Number(y)) => {
            x.compare(graph.term(left).text(), y, graph.term(right).text())
        }
        (Value::Time(x), Value::Time(y)) if x.is_time_of_day() == y.is_time_of_day() => {
            let Some(order) = x.compare_spans(y) else { return Comparison::Unknown };
            Some(order)
        }
        _ => None,
    };
    order.map_or(Comparison::Different, |order| match order {
        Ordering::Less => Comparison::Less,
        Ordering::Equal => Comparison::Equal,
        Ordering::Greater => Comparison::Greater,
    })
}

pub(super) fn compare(graph: &Overlay, left: &Cell, right: &Cell) -> Comparison {
    if left.iter().any(|it| right.binary_search(it).is_ok()) {
        return Comparison::Equal;
    }
    let all = left.iter().flat_map(|&a| right.iter().map(move |&b| one(graph, a, b)));
    let joined = |a, b| match (a, b) {
        (Comparison::Unknown, _) | (_, Comparison::Unknown) => Comparison::Unknown,
        _ if a == b => a,
        _ => Comparison::Different,
    };
    all.reduce(joined).unwrap_or(Comparison::Unknown)
}
