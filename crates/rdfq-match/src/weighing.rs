//! Fellegi and Sunter's weights, for data in which duplicates are the exception.
//!
//! An agreement is worth as much as its value is rare. What a disagreement costs is learned from the
//! pairs that agree otherwise: a field in which many of those differ is what tells such records
//! apart, as the day does in a table of visits.

use crate::blocking;
use crate::clusters::Link;
use crate::comparison::Verdict;
use crate::records::{Field, Records};
use crate::text::{Likeness, likeness, plain};
use rayon::prelude::*;
use rdfq_check::{Node, Role};
use rdfq_core::Control;
use rdfq_core::internal::{Stop, local_name};
use rustc_hash::{FxHashMap, FxHashSet};

/// Fields go together, as street and postcode do, so all but the best count for this much.
const REST: f64 = 0.6;
/// In bits: what a near agreement is worth less, how rare duplicates are, and what it costs to
/// agree in nothing that names a record.
const NEAR: f64 = 1.5;
const RARITY: f64 = 3.0;
const NAMELESS: f64 = 14.0;
/// In bits, the worth of a name in a class where no other has one of its words: `Frederick Volck`
/// is one man, and `William Smith` may be two.
const OWN_NAME: f64 = 3.5;
/// A field tells records apart if a value has no more holders than about 2 to this power.
const TELLING: f64 = 4.0;

struct Pair {
    records: [u32; 2],
    /// The log-odds, before the dissent is counted.
    bits: f64,
    /// The one field in which they may disagree.
    dissent: Option<usize>,
    /// Whether all that was compared is the same.
    is_exact: bool,
    /// The field and the value of a name that may be evidence enough.
    name: Option<(usize, Node)>,
}

pub(crate) fn links(records: &Records<'_>, control: &Control) -> Result<Vec<Link>, Stop> {
    if !records.fields.iter().any(|it| can_name(records, it)) && !may_be_nameless(records) {
        return Ok(Vec::new());
    }
    let of_batch = |pairs: &[[u32; 2]]| {
        control.check()?;
        Ok(Vec::from_iter(pairs.iter().filter_map(|&it| weighed(records, it))))
    };
    let batches: Vec<_> =
        blocking::pairs(records).par_chunks(1024).map(of_batch).collect::<Result<_, Stop>>()?;
    let mut pairs = Vec::from_iter(batches.into_iter().flatten());
    let mut words = FxHashMap::default();
    for pair in &mut pairs {
        let Some((field, name)) = pair.name else { continue };
        let uses =
            words.entry(field).or_insert_with(|| uses_of_words(records, &records.fields[field]));
        let is_own = plain(records.context.text(name))
            .split(' ')
            .any(|it| uses.get(it).is_none_or(|&it| it <= 2));
        pair.bits += if is_own { OWN_NAME } else { 0.0 };
    }
    pairs.retain(|it| it.bits > 0.0);
    let mut disagreeing = vec![0usize; records.fields.len()];
    pairs.iter().filter_map(|it| it.dissent).for_each(|it| disagreeing[it] += 1);
    // It takes many pairs to show that fields are only now and then mistaken or out of date.
    let are_accidents = pairs.len() >= 20 && 2 * disagreeing.iter().sum::<usize>() < pairs.len();
    let link = |pair: &Pair| {
        let share = pair.dissent.map(|it| disagreeing[it] as f64 / pairs.len() as f64);
        if share.is_some_and(|it| it > 0.2 || !are_accidents) {
            return None;
        }
        let odds = pair.bits.exp2() * share.unwrap_or(1.0);
        let surest = if may_be_two(records, pair) { 0.4 } else { share.map_or(0.95, |_| 0.7) };
        (odds > 1.0)
            .then(|| Link { records: pair.records, score: (1.0 - 1.0 / (1.0 + odds)).min(surest) })
    };
    Ok(pairs.iter().filter_map(link).collect())
}

/// Whether the likeness is of a sort that different things often have.
fn may_be_two(records: &Records<'_>, pair: &Pair) -> bool {
    // Who enters a thing twice seldom does so to the letter. More often the table lacks the column
    // in which two things with identifiers of their own differ.
    let is_identified = records.fields.iter().any(|it| it.is_serial && it.role == Role::Identifier);
    // Brothers and variants are named alike: Dishan and Dishon.
    let is_a_like_word = |(field, _)| {
        records.compare(&records.fields[field], pair.records).is_some_and(|it| {
            it.likeness == Likeness::Near
                && it.values.iter().all(|&it| !records.context.text(it).contains(' '))
        })
    };
    let names = || records.fields_of(pair.records[0]).filter(|it| it.1.role == Role::Name);
    records.are_terms
        || match pair.is_exact {
            true => records.is_table && is_identified,
            false => names().nth(2).is_none() && names().any(is_a_like_word),
        }
}

/// Whether the field's values are rare enough to tell records apart.
fn can_tell(records: &Records<'_>, field: &Field<'_>) -> bool {
    field.information() >= ((records.len() as f64).log2() - TELLING).min(16.0) && !field.is_backward
}

fn can_name(records: &Records<'_>, field: &Field<'_>) -> bool {
    matches!(field.role, Role::Name | Role::Prose | Role::Identifier | Role::Code)
        && !field.is_serial
        && can_tell(records, field)
}

/// Rows with numbers of their own and the same answers are two respondents.
fn may_be_nameless(records: &Records<'_>) -> bool {
    records.is_table && !records.fields.iter().any(|it| it.is_serial)
}

fn weighed(records: &Records<'_>, pair: [u32; 2]) -> Option<Pair> {
    // In a graph any disagreement settles it, and links and numbers are quicker to compare than texts.
    let mut own =
        records.fields_of(pair[0]).take_while(|it| !records.is_table && !it.1.is_backward);
    if own.any(|(_, field)| !field.is_text() && records.plainly_differ(field, pair)) {
        return None;
    }
    let size = (records.len() as f64).log2();
    let (mut best, mut sum, mut dissent) = (0.0f64, 0.0, None);
    let (mut has_other_owner, mut is_exact, mut name) = (false, true, None);
    let (mut telling, mut is_named, mut counted) = (0, false, Vec::new());
    for (number, field) in records.fields_of(pair[0]) {
        let Some(verdict) = records.compare(field, pair) else { continue };
        is_exact &= verdict.likeness == Likeness::Same;
        let bits = match verdict.likeness {
            // A label that repeats the name says nothing more.
            Likeness::Same | Likeness::Near
                if field.is_text() && counted.contains(&verdict.values) =>
            {
                continue;
            }
            Likeness::Same => rarity(records, field, verdict).min(field.information() + 4.0),
            Likeness::Near => (rarity(records, field, verdict) - NEAR).max(0.0),
            // What links to one of two copies seldom links to the other too, but a part has one whole.
            _ if field.is_backward => {
                let is_part =
                    records.is_named_below(records.entities[pair[0] as usize], verdict.values[0]);
                if is_part || field.filled >= 0.98 {
                    return None;
                }
                has_other_owner = true;
                continue;
            }
            likeness => {
                let is_sibling =
                    likeness == Likeness::Sibling && field.information() >= size / 2.0 && !is_named;
                if is_sibling
                    || !records.is_table
                    || field.role.is_quantity()
                    || dissent.replace(number).is_some()
                {
                    return None;
                }
                continue;
            }
        };
        let tells = bits > size / 2.0 && can_tell(records, field);
        telling += usize::from(tells);
        counted.push(verdict.values);
        name = name.or((tells && field.role == Role::Name).then_some((number, verdict.values[0])));
        is_named |= tells && can_name(records, field);
        (best, sum) = (best.max(bits), sum + bits);
    }
    let is_plausible = match is_named {
        true => dissent.is_none() || telling > 1,
        false => dissent.is_none() && may_be_nameless(records),
    };
    let name = name.filter(|_| records.is_class && !has_other_owner);
    let bits = best + REST * (sum - best) - size - RARITY - if is_named { 0.0 } else { NAMELESS };
    let is_likely = is_plausible && bits + name.map_or(0.0, |_| OWN_NAME) > 0.0;
    (is_likely && !records.are_linked(pair) && !are_named_as_siblings(records, pair))
        .then_some(Pair { records: pair, bits, dissent, is_exact, name })
}

/// In how many of a field's different values each stands.
fn uses_of_words(records: &Records<'_>, field: &Field<'_>) -> FxHashMap<String, usize> {
    let values = (0..records.len() as u32).flat_map(|it| records.values(field, it));
    let mut uses = FxHashMap::default();
    for &value in FxHashSet::from_iter(values) {
        plain(records.context.text(value))
            .split(' ')
            .for_each(|it| *uses.entry(it.to_owned()).or_default() += 1);
    }
    uses
}

/// In bits, how few of the others have the value.
fn rarity(records: &Records<'_>, field: &Field<'_>, verdict: Verdict) -> f64 {
    let holders = verdict.values.iter().map(|&it| field.holders.get(it).len()).max().unwrap_or(1);
    let others = holders.saturating_sub(1).max(1) as f64;
    // Where nearly each has a value of its own, the others are mostly copies too.
    let is_own = field.information() >= (records.len() as f64).log2() - 1.0;
    (field.filled * records.len() as f64 / if is_own { others.sqrt().sqrt() } else { others })
        .log2()
        .max(0.0)
}

/// IRIs that are made of words say what their labels may have failed to: `AXIS_X` is not `AXIS_Z`.
fn are_named_as_siblings(records: &Records<'_>, pair: [u32; 2]) -> bool {
    let [one, other] =
        pair.map(|it| plain(local_name(records.context.text(records.entities[it as usize]))));
    let is_worded = |name: &str| name.contains(' ') && !name.contains(char::is_numeric);
    // What follows a name tells namesakes apart: Hyria in Campania and Hyria in Calabria.
    let head = |name: &'_ str| name.split(' ').next().filter(|it| it.len() > 3).map(str::to_owned);
    let are_namesakes = !records.is_table && head(&one).is_some() && head(&one) == head(&other);
    match likeness(&one, &other) {
        Likeness::Sibling => is_worded(&one) && is_worded(&other),
        likeness => likeness == Likeness::Different && are_namesakes,
    }
}
