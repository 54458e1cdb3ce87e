//! Faults of format that run through a column, learned from the cells that a person corrected.
//!
//! Each correction suggests a few rewrites. One is adopted if it explains several corrections and
//! would spoil next to none of the checked cells.

use crate::Repair;
use crate::data::{Cell, Data, Property};
use rdfq_check::Evidence;
use rdfq_core::internal::{Names, Value, count};
use rdfq_core::{Term, TermKind};
use std::collections::{BTreeMap, BTreeSet};

/// One correction may be about its own cell alone.
const FEWEST_EXAMPLES: usize = 2;

/// Where two explain as much, the earlier and narrower is taken.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rewrite {
    /// This text stands for no value.
    Blank(String),
    Ending([String; 2]),
    Start([String; 2]),
    Anywhere([String; 2]),
    Trimmed,
    Upper,
    Lower,
    /// The one number in the text, without its unit.
    Number,
}

impl Rewrite {
    fn suggested_by(old: &str, new: &str) -> Vec<Self> {
        if new.is_empty() {
            return vec![Self::Blank(old.to_owned())];
        }
        let same = |(a, b): (char, char)| (a == b).then_some(a.len_utf8());
        let start: usize = old.chars().zip(new.chars()).map_while(same).sum();
        let ends = old[start..].chars().rev().zip(new[start..].chars().rev());
        let end: usize = ends.map_while(same).sum();
        let edit = |from: usize| [old, new].map(|it| it[from..it.len() - end].to_owned());
        let mut rewrites = vec![Self::Trimmed, Self::Upper, Self::Lower, Self::Number];
        // Changed letters and digits are another value, and not another format.
        let [removed, inserted] = edit(start);
        if !removed.chars().all(char::is_alphanumeric) && !inserted.contains(char::is_alphanumeric)
        {
            let before = old[..start].chars().next_back().map_or(0, char::len_utf8);
            rewrites.push(match (start, end) {
                (_, 0) => Self::Ending(edit(start)),
                (0, _) => Self::Start(edit(start)),
                _ => Self::Anywhere(edit(start - before)),
            });
        }
        rewrites
    }

    /// The new text, which is empty for no value. `None` if the rewrite leaves `text` as it is.
    fn apply(&self, text: &str) -> Option<String> {
        let new = match self {
            Self::Blank(blank) => return (text == blank).then(String::new),
            Self::Ending([old, new]) => format!("{}{new}", text.strip_suffix(old)?),
            Self::Start([old, new]) => format!("{new}{}", text.strip_prefix(old)?),
            Self::Anywhere([old, new]) => text.replace(old, new),
            Self::Trimmed => text.trim().to_owned(),
            Self::Upper => text.to_uppercase(),
            Self::Lower => text.to_lowercase(),
            Self::Number => only_number(text)?.to_owned(),
        };
        (new != text && !new.is_empty()).then_some(new)
    }
}

/// The number with which `text` starts, if words or signs with no other digit follow it.
fn only_number(text: &str) -> Option<&str> {
    let (number, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit() && !".-".contains(c))?);
    let is_alone = number.parse::<f64>().is_ok() && !unit.contains(|c: char| c.is_ascii_digit());
    let plain = if number.contains('.') {
        number.trim_end_matches('0').trim_end_matches('.')
    } else {
        number
    };
    is_alone.then_some(plain)
}

/// A value as it was and as it should be, which is the same for one that was found right.
type Example<'a> = (&'a Term, Option<&'a Term>);

/// The repairs that `corrections` imply for the cells of `data` that nobody has checked.
pub fn repairs(
    data: &Data,
    names: &Names,
    corrections: &[Repair],
    confirmed: &[Cell],
) -> Vec<Repair> {
    let mut by_property = BTreeMap::<Property, Vec<&Repair>>::new();
    for correction in corrections {
        if let Some(property) = data.property(&correction.property) {
            by_property.entry(property).or_default().push(correction);
        }
    }
    let mut repairs = Vec::new();
    for (property, corrections) in by_property {
        let index = data.index(property);
        let checked = confirmed.iter().filter(|cell| cell.property == property);
        let right = checked.flat_map(|cell| index.by_subject().get(cell.entity));
        let right: Vec<_> = right.map(|&value| data.term(value)).collect();
        let examples =
            corrections.iter().filter_map(|it| Some((it.old.as_ref()?, it.new.as_ref())));
        let examples: Vec<_> = examples.chain(right.iter().map(|it| (it, Some(it)))).collect();
        let learned = learn(&examples);
        for (value, entities) in index.by_object().groups().filter(|_| !learned.is_empty()) {
            let old = data.term(value);
            let applied = learned.iter().find_map(|it| Some((it.rewrite.apply(old.text())?, it)));
            let Some((text, learned)) = applied.filter(|_| old.kind() == TermKind::Literal) else {
                continue;
            };
            let new = learned.example.1.map(|model| literal_like(&old, model, &text));
            let reason = learned.reason(names);
            let is_open =
                |&&entity: &&_| confirmed.binary_search(&Cell { property, entity }).is_err();
            repairs.extend(entities.iter().filter(is_open).map(|&entity| Repair {
                entity: data.term(entity),
                property: data.property_term(property),
                old: Some(old.clone()),
                new: new.clone(),
                confidence: learned.confidence(),
                alternatives: Vec::new(),
                reasons: vec![reason.clone()],
            }));
        }
    }
    repairs
}

pub fn evidence(repair: &Repair, names: &Names) -> Evidence {
    let group =
        format!("A value of {} has a format that was corrected", names.property(&repair.property));
    repair.evidence("format", &group)
}

struct Learned<'a> {
    rewrite: Rewrite,
    example: Example<'a>,
    explained: usize,
    spoilt: usize,
}

impl Learned<'_> {
    /// Laplace's rule of succession.
    fn confidence(&self) -> f64 {
        (self.explained + 1) as f64 / (self.explained + self.spoilt + 2) as f64
    }

    fn reason(&self, names: &Names) -> String {
        let (old, new) = self.example;
        let new = new.map_or("no value".to_owned(), |it| names.label(it));
        let cells = count(self.explained, "cell", "cells");
        format!("its format was corrected in {cells}, such as {} to {new}", names.label(old))
    }
}

/// The rewrites that the examples bear out, best first.
fn learn<'a>(examples: &[Example<'a>]) -> Vec<Learned<'a>> {
    let text = |term: Option<&'a Term>| term.map_or("", Term::text);
    let changed = examples.iter().filter(|it| it.0.text() != text(it.1));
    let rewrites: BTreeSet<_> =
        changed.flat_map(|it| Rewrite::suggested_by(it.0.text(), text(it.1))).collect();
    let judged = |rewrite: Rewrite| {
        let outcomes = examples.iter().filter_map(|it| Some((it, rewrite.apply(it.0.text())?)));
        let (right, wrong): (Vec<_>, Vec<_>) = outcomes.partition(|(it, new)| new == text(it.1));
        let (explained, spoilt) = (right.len(), wrong.len());
        (explained >= FEWEST_EXAMPLES.max(4 * spoilt)).then(|| Learned {
            rewrite,
            example: *right[0].0,
            explained,
            spoilt,
        })
    };
    let mut learned: Vec<_> = rewrites.into_iter().filter_map(judged).collect();
    learned.sort_by(|a, b| b.confidence().total_cmp(&a.confidence()));
    learned
}

/// `text` in the language of `old`, or else with the datatype of `model` if it fits.
fn literal_like(old: &Term, model: &Term, text: &str) -> Term {
    match (old.language(), model.datatype().filter(|_| model.language().is_none())) {
        (Some(language), _) => Term::tagged(text, language),
        (_, Some(datatype)) if Value::parse(text, datatype) != Value::IllTyped => {
            Term::typed(text, datatype)
        }
        _ => Term::string(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rewrite_is_learned_from_two_corrections_and_no_counterexample() {
        for (examples, text, expected) in [
            (&[["12.0 oz.", "12"], ["16 ounce", "16"]][..], "8.40 OZ", Some("8.4")),
            (&[["12.0 oz.", "12"], ["16 ounce", "16"]], "6 x 12 oz", None),
            (&[["O''Day", "O'Day"], ["D''Arc", "D'Arc"]], "L''Isle", Some("L'Isle")),
            (&[["O''Day", "O'Day"], ["D''Arc", "D'Arc"]], "L'Isle", None),
            (&[["$5", "5"], ["$70", "70"]], "$1", Some("1")),
            (&[["$5", "5"], ["$70", "70"], ["$8", "$8"]], "$1", None),
            (&[["$5", "5"]], "$1", None),
            (&[["500", "50"], ["70", "7"]], "10", None),
            (&[["M", "S"], ["M", "S"]], "M", None),
        ] {
            let terms: Vec<_> = examples.iter().map(|pair| pair.map(Term::string)).collect();
            let examples: Vec<_> = terms.iter().map(|[old, new]| (old, Some(new))).collect();
            let new = learn(&examples).iter().find_map(|it| it.rewrite.apply(text));
            assert_eq!(new.as_deref(), expected, "{text}");
        }
    }
}
