//! Values as integers that keep their equality and their order.

use rayon::prelude::*;
use rdfq_core::internal::{Store, TermId, TermRef, Time, Value, is_placeholder};
use rdfq_core::{Term, TermKind};
use std::cmp::Ordering;

/// A value on a [`Scale`]. Numbers or dates of the same value share one.
pub type Code = u32;

/// How one set of values stands to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Comparison {
    /// Either is empty, or two dates overlap or cannot be told apart for want of a time zone.
    Unknown,
    /// They share a value.
    Equal,
    /// Every value of one is known to differ from every value of the other, with no order.
    Different,
    /// Every value of the first is below every value of the second.
    Less,
    Greater,
}

impl Comparison {
    pub const ALL: [Self; 5] =
        [Self::Unknown, Self::Equal, Self::Different, Self::Less, Self::Greater];

    /// The result with the two sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::Greater => Self::Less,
            same => same,
        }
    }
}

/// Values have an order only within their family. Codes follow the order of the families.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Family {
    Number,
    Date,
    TimeOfDay,
    Unordered,
}

/// The codes of a graph's terms, and of some terms from outside it.
///
/// Outside terms continue the graph's ids, in the order given. An ordered value's code is its rank,
/// and any other term's is its id past the ranks.
pub struct Scale {
    /// By id. It covers the graph's literals, which come first.
    literal_codes: Vec<Code>,
    outside_codes: Vec<Code>,
    term_count: u32,
    /// By code, the first term that has that ordered value.
    ordered_terms: Vec<TermId>,
    /// The codes where dates, times of day and unordered values start.
    family_starts: [Code; 3],
    /// By code, from the first date.
    spans: Vec<Span>,
}

#[derive(Clone, Copy)]
struct Span {
    has_zone: bool,
    /// The first code that starts after this span ends, for a value without and with a zone.
    next_after: [Code; 2],
}

const PLACEHOLDER: Code = Code::MAX;

impl Scale {
    /// `outside` are distinct terms that the graph lacks.
    pub fn new(store: &Store, outside: &[Term]) -> Self {
        let term_count = store.term_count() as u32;
        let literals =
            (0..term_count).map(TermId).take_while(|&id| store.kind(id) == TermKind::Literal);
        let inside = literals.map(|id| (id, store.term(id), store.value(id)));
        let extra = (term_count..)
            .zip(outside)
            .map(|(id, term)| (TermId(id), term.as_ref(), Value::of(term.as_ref())));
        let terms = inside.chain(extra);

        let mut ordered: Vec<_> =
            terms.clone().filter(|(.., value)| Family::of(value) != Family::Unordered).collect();
        ordered.par_sort_by(|a, b| rank_order((a.1, a.2), (b.1, b.2)));
        let same_values: Vec<_> =
            ordered.chunk_by(|a, b| rank_order((a.1, a.2), (b.1, b.2)).is_eq()).collect();
        let family_starts = [Family::Date, Family::TimeOfDay, Family::Unordered].map(|family| {
            same_values.partition_point(|same| Family::of(&same[0].2) < family) as Code
        });
        let times = same_values.iter().filter_map(|same| match same[0].2 {
            Value::Time(time) => Some(time),
            _ => None,
        });

        let unordered_code = |(id, term, _): (TermId, TermRef<'_>, _)| {
            let is_void =
                if id.0 < term_count { store.is_placeholder(id) } else { is_placeholder(term) };
            if is_void { PLACEHOLDER } else { family_starts[2] + id.0 }
        };
        let mut literal_codes: Vec<Code> = terms.map(unordered_code).collect();
        let mut outside_codes = literal_codes.split_off(literal_codes.len() - outside.len());
        for (code, same) in (0..).zip(&same_values) {
            for (id, ..) in *same {
                match id.0.checked_sub(term_count) {
                    Some(position) => outside_codes[position as usize] = code,
                    None => literal_codes[id.index()] = code,
                }
            }
        }
        Self {
            literal_codes,
            outside_codes,
            term_count,
            ordered_terms: same_values.iter().map(|same| same[0].0).collect(),
            spans: spans(&times.collect::<Vec<_>>(), family_starts[0]),
            family_starts,
        }
    }

    /// The code of a term, unless it is a placeholder.
    #[inline]
    pub fn code(&self, id: TermId) -> Option<Code> {
        let code = match id.0.checked_sub(self.term_count) {
            Some(position) => self.outside_codes[position as usize],
            None => {
                self.literal_codes.get(id.index()).copied().unwrap_or(self.family_starts[2] + id.0)
            }
        };
        (code != PLACEHOLDER).then_some(code)
    }

    /// A term that has this code.
    pub fn term(&self, code: Code) -> TermId {
        self.ordered_terms
            .get(code as usize)
            .copied()
            .unwrap_or_else(|| TermId(code - self.family_starts[2]))
    }

    #[inline]
    pub fn family(&self, code: Code) -> Family {
        match self.family_starts {
            [dates, ..] if code < dates => Family::Number,
            [_, times, _] if code < times => Family::Date,
            [.., unordered] if code < unordered => Family::TimeOfDay,
            _ => Family::Unordered,
        }
    }

    #[inline]
    fn span(&self, code: Code) -> Option<Span> {
        self.spans.get(code.checked_sub(self.family_starts[0])? as usize).copied()
    }

    #[inline]
    pub fn has_zone(&self, code: Code) -> bool {
        self.span(code).is_some_and(|span| span.has_zone)
    }

    /// Among values of its family that have, or lack, a zone: the first code that is greater.
    #[inline]
    pub fn first_above(&self, code: Code, with_zone: bool) -> Code {
        self.span(code).map_or(code + 1, |span| span.next_after[usize::from(with_zone)])
    }

    #[inline]
    pub fn compare(&self, left: Code, right: Code) -> Comparison {
        if left == right {
            return Comparison::Equal;
        }
        let family = self.family(left);
        if family == Family::Unordered || family != self.family(right) {
            Comparison::Different
        } else if right >= self.first_above(left, self.has_zone(right)) {
            Comparison::Less
        } else if left >= self.first_above(right, self.has_zone(left)) {
            Comparison::Greater
        } else {
            Comparison::Unknown
        }
    }

    /// Whether [`compare_sets`](Self::compare_sets) gives `Less`. Mostly their ends tell.
    #[inline]
    pub fn is_below(&self, left: &[Code], right: &[Code]) -> bool {
        let (Some(highest), Some(lowest)) = (left.last(), right.first()) else { return false };
        let are_numbers = || right[right.len() - 1] < self.family_starts[0];
        highest < lowest && (are_numbers() || self.compare_sets(left, right) == Comparison::Less)
    }

    /// Compares two sorted sets of values.
    pub fn compare_sets(&self, left: &[Code], right: &[Code]) -> Comparison {
        if left.is_empty() || right.is_empty() {
            return Comparison::Unknown;
        }
        let (few, many) = if left.len() <= right.len() { (left, right) } else { (right, left) };
        if few.iter().any(|code| many.binary_search(code).is_ok()) {
            return Comparison::Equal;
        }
        if left[0].min(right[0]) >= self.family_starts[2] {
            return Comparison::Different;
        }
        // The two ends of a set speak for the values between them, unless those are times.
        let telling = |set: &'_ [Code]| {
            let [first, end] =
                [0, 2].map(|family| set.partition_point(|&code| code < self.family_starts[family]));
            (first..end).chain([0, set.len() - 1])
        };
        let mut result = self.compare(left[0], right[0]);
        let of_right = telling(right);
        for (i, j) in telling(left).flat_map(|i| of_right.clone().map(move |j| (i, j))) {
            match self.compare(left[i], right[j]) {
                Comparison::Unknown => return Comparison::Unknown,
                other if other != result => result = Comparison::Different,
                _ => {}
            }
        }
        result
    }
}

impl Family {
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Number(number) if !number.to_f64().is_nan() => Self::Number,
            Value::Time(time) if time.is_time_of_day() => Self::TimeOfDay,
            Value::Time(_) => Self::Date,
            _ => Self::Unordered,
        }
    }
}

/// A total order on ordered values, in which only the same value is equal.
fn rank_order(a: (TermRef<'_>, Value), b: (TermRef<'_>, Value)) -> Ordering {
    let key = |time: Time| (time.is_time_of_day(), time.first(), time.last(), time.has_zone());
    match (a.1, b.1) {
        (Value::Number(x), Value::Number(y)) => {
            let rough = x.to_f64().partial_cmp(&y.to_f64()).filter(|order| order.is_ne());
            rough.or_else(|| x.compare(a.0.text(), y, b.0.text())).expect("NaN is not ranked")
        }
        (Value::Time(x), Value::Time(y)) => key(x).cmp(&key(y)),
        (x, y) => Family::of(&x).cmp(&Family::of(&y)),
    }
}

fn spans(times: &[Time], first_code: Code) -> Vec<Span> {
    let span = |time: &Time| Span {
        has_zone: time.has_zone(),
        next_after: [false, true].map(|with_zone| {
            let end = (time.is_time_of_day(), time.last_against(with_zone));
            first_code
                + times.partition_point(|other| (other.is_time_of_day(), other.first()) <= end)
                    as Code
        }),
    };
    times.par_iter().map(span).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use rdfq_core::internal::xsd;
    use rdfq_core::{Graph, Triple};

    fn terms() -> Vec<Term> {
        let typed = |texts: &[&str], datatype| {
            texts.iter().map(|text| Term::typed(text, datatype)).collect::<Vec<_>>()
        };
        [
            typed(&["1", "01", "2", "-3", "x"], xsd::INTEGER),
            typed(&["1.0", "2.5", "NaN", "INF"], xsd::DOUBLE),
            typed(&["1950", "1951"], xsd::G_YEAR),
            typed(&["1950-06-01", "1950-06-02", "1951-01-01Z", "1952-03-02"], xsd::DATE),
            typed(
                &["1950-06-01T20:00:00Z", "1950-06-01T21:00:00+01:00", "1950-06-01T23:00:00"],
                xsd::DATE_TIME,
            ),
            typed(&["09:00:00", "10:00:00"], xsd::TIME),
            vec![Term::string("a"), Term::iri("urn:a"), Term::blank("a")],
        ]
        .concat()
    }

    fn naive(a: &Term, b: &Term) -> Comparison {
        let order = match (Value::of(a.as_ref()), Value::of(b.as_ref())) {
            _ if a == b => Some(Ordering::Equal),
            (Value::Number(x), Value::Number(y)) => x.compare(a.text(), y, b.text()),
            (Value::Time(x), Value::Time(y)) if x.is_time_of_day() == y.is_time_of_day() => {
                match x.compare_spans(y) {
                    None => return Comparison::Unknown,
                    order => order,
                }
            }
            _ => None,
        };
        match order {
            Some(Ordering::Equal) => Comparison::Equal,
            Some(Ordering::Less) => Comparison::Less,
            Some(Ordering::Greater) => Comparison::Greater,
            None => Comparison::Different,
        }
    }

    fn naive_sets(a: &[&Term], b: &[&Term]) -> Comparison {
        let all: Vec<_> = a.iter().flat_map(|a| b.iter().map(|b| naive(a, b))).collect();
        if all.contains(&Comparison::Equal) {
            Comparison::Equal
        } else if all.is_empty() || all.contains(&Comparison::Unknown) {
            Comparison::Unknown
        } else if all.iter().all(|each| *each == all[0]) {
            all[0]
        } else {
            Comparison::Different
        }
    }

    #[test]
    fn codes_compare_as_their_terms_do() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50 {
            let (inside, outside): (Vec<_>, Vec<_>) =
                terms().into_iter().partition(|_| random.u8(..4) > 0);
            let triple =
                |term: &Term| Triple::new(Term::iri("urn:s"), Term::iri("urn:p"), term.clone());
            let graph: Graph = inside.iter().map(triple).collect();
            let store = graph.store();
            let scale = Scale::new(store, &outside);
            let codes = |set: &[&Term]| {
                let outside_id = |term| {
                    TermId(
                        (store.term_count() + outside.iter().position(|t| t == term).unwrap())
                            as u32,
                    )
                };
                let id = |term| store.id(term).unwrap_or_else(|| outside_id(term));
                let mut codes: Vec<_> =
                    set.iter().map(|term| scale.code(id(term)).unwrap()).collect();
                codes.sort_unstable();
                codes.dedup();
                codes
            };
            let terms = terms();
            for _ in 0..300 {
                let near = random.usize(..terms.len());
                let mut set = || -> Vec<_> {
                    (0..random.usize(..4))
                        .map(|_| &terms[(near + random.usize(..7)) % terms.len()])
                        .collect()
                };
                let (a, b) = (set(), set());
                assert_eq!(
                    scale.compare_sets(&codes(&a), &codes(&b)),
                    naive_sets(&a, &b),
                    "{a:?} and {b:?}"
                );
                let is_less = naive_sets(&a, &b) == Comparison::Less;
                assert_eq!(scale.is_below(&codes(&a), &codes(&b)), is_less, "{a:?} and {b:?}");
            }
        }
    }
}
