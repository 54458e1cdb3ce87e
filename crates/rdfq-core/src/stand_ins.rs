//! Missing values in disguise: those that mean "no value" in one property, and may be real in another.

use crate::graph::{PropertyIndex, Store, TermId};
use crate::value::Value;
use crate::{Graph, TermKind};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

const WORDS: [&str; 22] = [
    "-",
    "--",
    "---",
    "–",
    "—",
    ".",
    "blank",
    "missing",
    "n.a.",
    "n.d.",
    "na",
    "nan",
    "nil",
    "none",
    "not applicable",
    "not available",
    "tba",
    "tbc",
    "tbd",
    "undefined",
    "unk",
    "unknown",
];
/// Where the calendars of spreadsheets, databases and clocks start or end.
const DAYS: [&str; 9] = [
    "0001-01-01",
    "1753-01-01",
    "1899-12-30",
    "1899-12-31",
    "1900-01-01",
    "1970-01-01",
    "2999-12-31",
    "9999-01-01",
    "9999-12-31",
];
/// With fewer different values than this, nothing can be said to lie far from them.
const FEWEST_ORDINARY: usize = 8;
const YEARS_APART: f64 = 10.0;

/// The values that stand for "no value" in this property, in order. Placeholders are not among them.
pub fn stand_ins(store: &Store, index: &PropertyIndex) -> Vec<TermId> {
    let values = || index.by_object().groups().map(|(value, uses)| (value, uses.len()));
    let (mut words, mut markers) = (Vec::new(), Vec::new());
    for (value, uses) in values().take_while(|it| store.kind(it.0) == TermKind::Literal) {
        let text = store.term(value).text();
        match store.value(value) {
            Value::Number(number) if is_marker(number.to_f64()) => markers.push((value, uses)),
            Value::Time(_) if is_first_or_last_day(text) => markers.push((value, uses)),
            Value::Text | Value::IllTyped if is_word(text) => words.push(value),
            _ => {}
        }
    }
    let is_ordinary = |it: &(TermId, usize)| {
        !words.contains(&it.0) && markers.binary_search(it).is_err() && !store.is_placeholder(it.0)
    };
    let mut found = Vec::new();
    if !words.is_empty() && are_no_words(store, values().filter(is_ordinary)) {
        found.extend(&words);
    }
    if !markers.is_empty() {
        found.extend(far_markers(store, &markers, values().filter(is_ordinary)));
    }
    found.sort_unstable();
    found
}

fn is_word(text: &str) -> bool {
    text.len() < 16 && WORDS.iter().any(|word| word.eq_ignore_ascii_case(text.trim()))
}

fn is_first_or_last_day(text: &str) -> bool {
    let is_midnight = |rest: &str| !rest.starts_with('T') || rest.starts_with("T00:00:00");
    DAYS.iter().any(|day| text.strip_prefix(day).is_some_and(is_midnight))
}

/// 99, 999.9 and their like.
fn is_nines(number: f64) -> bool {
    let size = number.abs();
    let power = 10f64.powf(size.log10().round());
    size >= 99.0 && [1.0, 0.1, 0.01].iter().any(|short| (power - short - size).abs() < 1e-6)
}

fn is_marker(number: f64) -> bool {
    let is_chosen = || {
        let digits = format!("{}", -number).into_bytes();
        let (first, rest) = (digits[0], &digits[1..]);
        rest.len() > 1 && rest.iter().all(|&it| it == b'0')
            || rest.iter().all(|&it| it == first) && (!rest.is_empty() || b"19".contains(&first))
            || number == f64::from(i16::MIN)
    };
    is_nines(number) || (-1e10..0.0).contains(&number) && number.fract() == 0.0 && is_chosen()
}

/// Whether nearly all are numbers, dates or codes, among which no word can be a value.
fn are_no_words(store: &Store, values: impl Iterator<Item = (TermId, usize)>) -> bool {
    let (mut all, mut distinct, mut formal) = (0, 0, 0);
    for (value, uses) in values {
        let text = store.term(value).text();
        let is_code = store.kind(value) == TermKind::Literal
            && !text.contains(' ')
            && text.contains(|c: char| c.is_ascii_digit() || c == '@');
        formal += if is_code { uses } else { 0 };
        (all, distinct) = (all + uses, distinct + 1);
    }
    distinct >= 3 && 10 * formal >= 9 * all
}

fn far_markers(
    store: &Store,
    markers: &[(TermId, usize)],
    ordinary: impl Iterator<Item = (TermId, usize)>,
) -> Vec<TermId> {
    let is_time = |value| matches!(store.value(value), Value::Time(_));
    let are_times = is_time(markers[0].0);
    let size = |value| store.value(value).magnitude().filter(|it| it.is_finite());
    let mut sizes: Vec<_> =
        ordinary.filter(|it| is_time(it.0) == are_times).filter_map(|it| size(it.0)).collect();
    sizes.sort_unstable_by(f64::total_cmp);
    // A survey numbers its answers from 1, and gives a refusal -1.
    let is_scale = !are_times && sizes.len() > 1 && sizes[0] == 1.0;
    if sizes.len() < FEWEST_ORDINARY && !is_scale {
        return Vec::new();
    }
    // A few wrong values must not hide a marker, so the ends are those of all but one in 200.
    let at = |share: f64| sizes[((sizes.len() - 1) as f64 * share).round() as usize];
    let (least, most, spread) = (at(0.005), at(0.995), at(0.95) - at(0.05));
    let is_far = |&&(value, uses): &&(TermId, usize)| {
        let Some(size) = size(value).filter(|_| is_time(value) == are_times) else { return false };
        let gap = (least - size).max(size - most);
        match size {
            _ if are_times => gap >= YEARS_APART.max((most - least) / 4.0),
            ..0.0 if uses < 3 && !is_nines(size) => false,
            ..0.0 if sizes[0] >= 0.0 => true,
            ..0.0 => gap > 2.0 * spread && size < sizes[0],
            _ => size > sizes[sizes.len() - 1] * if uses >= 3 { 3.0 } else { 30.0 },
        }
    };
    let mut far: Vec<_> = markers.iter().filter(is_far).map(|it| it.0).collect();
    // -1, -100 and -200 together are a scale, and no convention.
    let is_round = |&value: &TermId| !are_times && size(value).is_some_and(|it| !is_nines(it));
    if far.iter().filter(|it| is_round(it)).count() > 2 {
        far.retain(|it| !is_round(it));
    }
    far
}

impl Graph {
    /// The graph with no stand-ins, if it has any.
    #[doc(hidden)]
    pub fn without_stand_ins(&self) -> Option<Self> {
        let store = self.store();
        let of = |index: &PropertyIndex| {
            Vec::from_iter(stand_ins(store, index).into_iter().map(|value| [index.id(), value]))
        };
        let masked: FxHashSet<_> = store.properties().par_iter().flat_map_iter(of).collect();
        let is_left = |[_, property, value]: [TermId; 3]| !masked.contains(&[property, value]);
        (!masked.is_empty()).then(|| self.filtered(is_left))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(ordinary: impl Fn(usize) -> String, odd: &[(&str, usize)]) -> Vec<String> {
        let odd = odd.iter().flat_map(|&(text, uses)| vec![text.to_owned(); uses]);
        let graph = Graph::from_rows(&["x"], (0..200).map(ordinary).chain(odd).map(|it| [it]));
        let graph = graph.unwrap();
        let found = stand_ins(graph.store(), &graph.store().properties()[0]);
        found.into_iter().map(|it| graph.store().term(it).text().to_owned()).collect()
    }

    #[test]
    fn a_marker_lies_where_no_value_does() {
        let warm = |n| format!("{}", n % 40);
        assert_eq!(found(warm, &[("-200", 9), ("9999", 1), ("-170", 9)]), ["9999"]);
        assert_eq!(found(warm, &[("-200", 9), ("9999", 1), ("99", 9)]), ["-200", "9999"]);
        assert!(found(warm, &[("-1", 1)]).is_empty());
        assert_eq!(found(|n| format!("{}", 1 + n % 4), &[("-1", 5)]), ["-1"]);
        assert!(found(|n| format!("{}", n % 2), &[("-1", 5)]).is_empty());
        let cold = |n| format!("{}", n as i32 % 40 - 15);
        assert_eq!(found(cold, &[("-200", 9), ("-22", 9)]), ["-200"]);
        assert!(found(|n| format!("{}", n * 7), &[("999", 9)]).is_empty());
    }

    #[test]
    fn a_first_day_is_one_only_far_from_the_rest() {
        let first = [("1900-01-01", 2)];
        assert_eq!(found(|n| format!("{}-03-04", 2000 + n % 20), &first), ["1900-01-01"]);
        assert!(found(|n| format!("{}-03-04", 1880 + n % 90), &first).is_empty());
    }

    #[test]
    fn a_word_is_one_only_where_values_are_no_words() {
        assert_eq!(found(|n| format!("TR{n}"), &[("TBD", 1), ("NULL", 1)]), ["TBD"]);
        assert!(found(|n| ["ZA", "BW", "DE"][n % 3].to_owned(), &[("NA", 9)]).is_empty());
    }
}
