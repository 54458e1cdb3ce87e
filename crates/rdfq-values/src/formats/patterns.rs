//! Codes that lack the pattern which nearly all the others have.

use crate::Check;
use crate::column::{Case, Column, commonest};
use crate::data::{Cell, Data};
use rdfq_check::prose::thousands;
use rdfq_check::{Evidence, Meaning, Node, Role, TermKind};
use std::collections::BTreeMap;

const FEWEST_CELLS: usize = 50;
const LONGEST: usize = 40;

/// `9` for a digit and `A` for a letter.
fn class(c: char) -> char {
    match c {
        '0'..='9' => '9',
        c if c.is_alphabetic() => 'A',
        c => c,
    }
}

fn pattern(text: &str) -> String {
    text.chars().take(LONGEST + 1).map(class).collect()
}

pub(crate) fn doubts(data: &Data<'_>, column: &Column<'_>) -> Vec<Evidence> {
    let is_formal = matches!(column.role, Role::Code | Role::Identifier | Role::Name);
    if !is_formal || column.len() < FEWEST_CELLS || column.distinct < FEWEST_CELLS / 2 {
        return Vec::new();
    }
    // Most columns have no pattern, and a few of their values show it.
    let sample = column.by_object.keys().iter().step_by(column.len() / FEWEST_CELLS);
    let sample = sample.filter(|&&it| data.context.meaning(it) == Meaning::Text);
    let usual = commonest(sample.map(|&it| (pattern(data.context.text(it)), 1)));
    if usual.is_none_or(|(_, cells)| 2 * cells < FEWEST_CELLS) {
        return Vec::new();
    }
    let groups = data.by_country(column);
    groups.iter().flat_map(|(place, cells)| strays(data, column, place, cells)).collect()
}

fn strays(data: &Data<'_>, column: &Column<'_>, place: &str, cells: &[Cell]) -> Vec<Evidence> {
    let text = |value: Node| data.context.text(value);
    let mut sorts = BTreeMap::<String, Vec<Cell>>::new();
    for same in cells.chunk_by(|a, b| a.1 == b.1) {
        sorts.entry(pattern(text(same[0].1).trim())).or_default().extend(same);
    }
    let Some((usual, fitting)) = commonest(sorts.iter().map(|(it, cells)| (it, cells.len())))
    else {
        return Vec::new();
    };
    let is_amount =
        usual.trim_matches(['%', '$', '€', '£']).replace(',', "").parse::<f64>().is_ok()
            && !super::is_digits(usual);
    let is_fixed = !is_amount && usual.len() <= LONGEST && usual.matches('9').count() >= 3;
    if !is_fixed || fitting < FEWEST_CELLS || 100 * fitting < 95 * cells.len() {
        return Vec::new();
    }
    let claim = format!("{} has values that lack the pattern {usual}", column.name);
    let reason =
        format!("{} of its {} values{place} have it", thousands(fitting), thousands(cells.len()));
    let mut doubts = Vec::new();
    // An extension or a second code after the first takes nothing from it.
    let goes_on = |it: &str| it.strip_prefix(usual).is_some_and(|rest| !rest.starts_with('9'));
    // A time of 15:00 among those of 5:00 is only longer.
    let counts_on = |it: &str| usual.starts_with("9:") && it.trim_start_matches('9') == &usual[1..];
    let is_stray = |it: &str| !goes_on(it) && !counts_on(it);
    for (_, odd) in sorts.iter().filter(|(it, odd)| is_stray(it) && 50 * odd.len() <= cells.len()) {
        let is_apart = data.sets_apart(column, &Vec::from_iter(odd.iter().map(|it| it.0)));
        // A minus sign is part of a year or an amount.
        for &cell in odd.iter().filter(|it| {
            data.context.kind(it.1) == TermKind::Literal && !text(it.1).starts_with('-')
        }) {
            let new = repunctuated(text(cell.1), usual).map(|it| column.like(cell.1, &it));
            let is_cut = text(cell.1).trim().chars().count() < usual.len();
            let chance = match () {
                () if new.is_some() => 0.85,
                () if is_apart => continue,
                // One that is longer, or has other letters, is more often of another scheme.
                () if is_cut && 100 * fitting >= 98 * cells.len() => 0.6,
                () => 0.3,
            };
            let (claim, reason) = (claim.clone(), reason.clone());
            doubts.extend(
                column.doubts(
                    [cell],
                    &Case { check: Check::StrayFormat, claim, reason, chance, new },
                ),
            );
        }
    }
    doubts
}

/// The same letters and digits with the pattern's punctuation, if they are just those it asks for.
fn repunctuated(text: &str, pattern: &str) -> Option<String> {
    // A point that moves in a number changes its value.
    if text.parse::<f64>().is_ok() && pattern.parse::<f64>().is_ok() {
        return None;
    }
    let mut own = text.chars().filter(|c| c.is_alphanumeric());
    let next = |wanted| match wanted {
        '9' | 'A' => own.next().filter(|&it| class(it) == wanted),
        mark => Some(mark),
    };
    let written: String = pattern.chars().map(next).collect::<Option<_>>()?;
    let breaks = |text: &str| {
        Vec::from_iter(
            text.split(|c: char| !c.is_alphanumeric()).map(str::len).filter(|&it| it > 0),
        )
    };
    // Groups of other lengths are other numbers: 1-234 is not 12-34.
    let ends = |text: &str| {
        Vec::from_iter(breaks(text).into_iter().scan(0, |end, it| {
            *end += it;
            Some(*end)
        }))
    };
    let (old, new) = (ends(text), ends(&written));
    let is_same = old.iter().all(|it| new.contains(it)) || new.iter().all(|it| old.contains(it));
    (own.next().is_none() && is_same).then_some(written)
}
