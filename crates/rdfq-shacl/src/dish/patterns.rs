//! Regular expressions for codes, and the common start of IRIs.
//!
//! A value is cut into runs of like characters. If nearly all values have the same runs, each run
//! is described as tightly as nearly all allow. Words of varying length make no pattern: names do
//! not follow one.

use super::columns::{Column, tally};
use super::miner::{Mined, Miner};
use crate::model::Constraint;
use crate::pattern::Pattern;
use rdfq_core::TermKind;
use rdfq_core::internal::{Value, xsd};

/// Fewer different values are a list, not a form.
const LEAST_DISTINCT: usize = 10;
const MOST_RUNS: usize = 12;
const EMAIL: &str = r"^[^@\s]+@[^@\s]+\.[^@\s]+$";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Run {
    Digits,
    Upper,
    Lower,
    /// Letters and digits in any order.
    Mixed,
    Other(char),
}

fn runs(text: &str, mixes: bool) -> Vec<(Run, &str)> {
    let mut runs: Vec<(Run, &str)> = Vec::new();
    for (at, c) in text.char_indices() {
        let run = match c {
            _ if mixes && c.is_ascii_alphanumeric() => Run::Mixed,
            '0'..='9' => Run::Digits,
            'A'..='Z' => Run::Upper,
            'a'..='z' => Run::Lower,
            _ => Run::Other(c),
        };
        let end = at + c.len_utf8();
        match runs.last_mut() {
            Some((last, part)) if *last == run => *part = &text[at - part.len()..end],
            _ => runs.push((run, &text[at..end])),
        }
        if runs.len() > MOST_RUNS {
            break;
        }
    }
    runs
}

/// What at least 19 in 20 of the items are.
fn usual<T: Ord>(items: impl ExactSizeIterator<Item = T>) -> Option<T> {
    let total = items.len();
    tally(items).into_iter().next().filter(|it| 20 * it.1 >= 19 * total).map(|it| it.0)
}

fn escaped(text: &str) -> String {
    let is_special = |c| r"\.?*+{}()[]|^$".contains(c);
    text.chars().flat_map(|c| is_special(c).then_some('\\').into_iter().chain([c])).collect()
}

/// The pattern of a code. With `counts_digits`, a number may be given its length.
fn code(texts: &[&str], mixes: bool, counts_digits: bool) -> Option<String> {
    let mut cut: Vec<_> = texts.iter().map(|text| runs(text, mixes)).collect();
    let outline = |runs: &Vec<(Run, &str)>| runs.iter().map(|run| run.0).collect::<Vec<_>>();
    let kinds = usual(cut.iter().map(outline)).filter(|it| (1..=MOST_RUNS).contains(&it.len()))?;
    cut.retain(|runs| outline(runs) == kinds);
    let length_at = |at: usize| usual(cut.iter().map(|runs| runs[at].1.len()));
    // Beside a number of any length, as in an address or a measure, another's length is chance.
    let is_counted = |(at, &kind): (usize, &Run)| kind != Run::Digits || length_at(at).is_some();
    let counts_digits = counts_digits && kinds.iter().enumerate().all(is_counted);
    let mut pattern = "^".to_owned();
    for (at, kind) in kinds.into_iter().enumerate() {
        let parts = || cut.iter().map(|runs| runs[at].1);
        let length = length_at(at).filter(|_| kind != Run::Digits || counts_digits);
        let constant = usual(parts()).filter(|it| !it.contains(|c: char| c.is_ascii_digit()));
        let ranges = [('A'..='Z', "A-Z"), ('a'..='z', "a-z"), ('0'..='9', "0-9")].into_iter();
        let is_used = |(range, _): &(std::ops::RangeInclusive<char>, _)| {
            20 * parts().filter(|part| part.contains(|c| range.contains(&c))).count() > cut.len()
        };
        let class: String = ranges.filter(is_used).map(|(_, name)| name).collect();
        pattern += &match (constant, length, kind) {
            (Some(text), ..) => escaped(text),
            (_, _, Run::Other(_)) => return None,
            (_, Some(1), _) => format!("[{class}]"),
            (_, Some(length), _) => format!("[{class}]{{{length}}}"),
            (_, None, Run::Digits) => "[0-9]+".into(),
            _ => return None,
        };
    }
    Some(pattern + "$")
}

/// The longest start, up to a separator and past the host, that nearly all or all of the IRIs share.
fn common_start<'a>(iris: &[&'a str], is_exact: bool) -> Option<&'a str> {
    let mut ordered = iris.to_vec();
    ordered.sort_unstable();
    let middle = *ordered.get(iris.len() / 2)?;
    let authority = middle.find("://").map_or(middle.find(':')? + 1, |at| at + 3);
    let separators: &[_] = if middle.contains("://") { &['/', '#'] } else { &['/', '#', ':'] };
    let ends = middle.rmatch_indices(separators).map(|(at, _)| at).filter(|&at| at >= authority);
    ends.map(|at| &middle[..=at]).find(|start| {
        let others = iris.iter().filter(|iri| !iri.starts_with(start)).count();
        if is_exact { others == 0 } else { 20 * others <= iris.len() }
    })
}

impl Miner<'_> {
    fn matching(&self, column: &Column<'_>, source: &str) -> Mined {
        let pattern = Pattern::new(source, "").ok();
        pattern.map_or(Ok(None), |it| self.evaluate(column, Constraint::Pattern(it)))
    }

    pub fn pattern(&self, column: &Column<'_>) -> Mined {
        let graph = &self.data.graph;
        let is_plain = |id| {
            let datatype = graph.term(id).datatype();
            datatype == Some(xsd::STRING) || datatype.is_some() && graph.value(id) == Value::Opaque
        };
        // Text is far off in memory, so a few values decide whether the others are read.
        let may_match = |id| match graph.value(id) {
            Value::Text => graph.term(id).language().is_none(),
            value => value == Value::Opaque,
        };
        if !column.sample().take(4).any(may_match) {
            return Ok(None);
        }
        let sample = tally(column.sample());
        if sample.len() < LEAST_DISTINCT.min(self.min_support) {
            return Ok(None);
        }
        if column.common(|id| Some(is_plain(id))) == [true] && sample.len() >= LEAST_DISTINCT {
            let texts: Vec<_> = column.sample().map(|id| graph.term(id).text()).collect();
            let is_email = |text: &&str| text.matches('@').count() == 1 && !text.contains(' ');
            let is_email = usual(texts.iter().map(is_email)) == Some(true);
            let forms = [(false, true), (false, false), (true, true)];
            let mut sources: Vec<_> = forms.iter().filter_map(|f| code(&texts, f.0, f.1)).collect();
            sources.dedup();
            for source in if is_email { vec![EMAIL.into()] } else { sources } {
                let Some(found) = self.solid().matching(column, &source)? else { continue };
                if found.exceptions == 0 || !source.starts_with("^[0-9]") {
                    return Ok(Some(found));
                }
                // A sign before a number or a year is no fault.
                let signed = self.solid().matching(column, &source.replacen('^', "^-?", 1))?;
                return Ok(signed.filter(|it| it.exceptions < found.exceptions).or(Some(found)));
            }
        }
        self.descriptive().solid().namespace(column)
    }

    /// The common start of IRIs, or of text that spells them.
    pub fn namespace(&self, column: &Column<'_>) -> Mined {
        let (graph, store) = (&self.data.graph, self.data.graph.graph().store());
        let text = |id| Some(graph.term(id).text()).filter(|_| graph.kind(id) != TermKind::Blank);
        let is_iri = column.common(|id| Some(graph.kind(id) == TermKind::Iri)) == [true];
        if !is_iri && !column.sample().take(4).filter_map(text).any(|it| it.starts_with("http")) {
            return Ok(None);
        }
        let texts: Vec<_> = column.sample().map(|id| text(id).unwrap_or_default()).collect();
        let start = common_start(&texts, self.tolerance == 0.0);
        let Some(start) = start.filter(|start| is_iri || start.starts_with("http")) else {
            return Ok(None);
        };
        // Where the whole graph has one namespace, each property need not say so. A folder of the
        // file's own name, which relative IRIs get, would not hold for the next file.
        let count = |start: &str| store.ids_starting_with(&format!("<{start}")).len();
        let is_usual = is_iri && !column.route.is_empty() && 10 * count(start) > 9 * count("");
        if is_usual || start.starts_with("file:") {
            return Ok(None);
        }
        self.matching(column, &format!("^{}", escaped(start)))
    }
}

#[test]
fn codes_get_a_pattern_and_names_do_not() {
    let induced = |texts: &str| {
        let texts: Vec<_> = texts.split(',').collect();
        code(&texts, false, true).or_else(|| code(&texts, true, true))
    };
    assert_eq!(induced("EUR,USD,JPY").unwrap(), "^[A-Z]{3}$");
    assert_eq!(induced("No. 1,No. 22").unwrap(), r"^No\. [0-9]+$");
    assert_eq!(induced("(a1b2),(33cd),(e4f5)").unwrap(), r"^\([a-z0-9]{4}\)$");
    assert_eq!(induced("Ada,Grace,Émilie"), None);
    assert_eq!(common_start(&["http://a.b/c/1", "http://a.b/d/2"], true), Some("http://a.b/"));
    assert_eq!(common_start(&["http://a.b/c", "http://d.e/f"], true), None);
}
