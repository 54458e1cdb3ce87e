//! Which of two lists each row is from, as its style shows: lengths, punctuation and categories.

use crate::records::Records;
use crate::text::hash;
use rayon::prelude::*;
use rdfq_check::Role;
use rustc_hash::FxHashMap;

const ROUNDS: usize = 10;

type Style = Vec<u64>;

/// From -1 to 1 for each row, if the two of most `seeds` are written in two styles.
pub(crate) fn sides(records: &Records<'_>, seeds: &[[u32; 2]]) -> Option<Vec<f32>> {
    let styles: Vec<_> =
        (0..records.len() as u32).into_par_iter().map(|it| style(records, it)).collect();
    let seeds: Vec<_> = seeds.iter().map(|it| it.map(|it| it as usize)).collect();
    let mut apart = FxHashMap::<u64, isize>::default();
    for (own, other) in seeds.iter().flat_map(|&[a, b]| [(a, b), (b, a)]) {
        styles[own].iter().for_each(|it| {
            *apart.entry(*it).or_default() += if styles[other].contains(it) { -1 } else { 1 }
        });
    }
    let first = apart.into_iter().max_by_key(|it| (it.1, it.0))?.0;
    let mut leanings: Vec<f32> = styles.iter().map(|it| f32::from(it.contains(&first))).collect();
    let split = |leanings: &[f32]| {
        seeds.iter().filter(|it| leanings[it[0]] * leanings[it[1]] < 0.0).count() as f32
            / seeds.len() as f32
    };
    for _ in 0..ROUNDS {
        let told = seeds.iter().filter(|it| leanings[it[0]] != leanings[it[1]]);
        let opposite = told
            .flat_map(|&[a, b]| [(a, leanings[a] > leanings[b]), (b, leanings[b] > leanings[a])]);
        leanings = naive_bayes(&styles, opposite);
    }
    if split(&leanings) < 0.8 {
        // Siblings within one list are neighbours too. The styles must then stand on their own, and
        // in a single list neighbours would share one.
        for _ in 0..ROUNDS {
            leanings = naive_bayes(&styles, leanings.iter().map(|&it| it > 0.0).enumerate());
        }
        let sure = |sign: f32| leanings.iter().filter(|&it| sign * it > 3.0).count();
        if split(&leanings) < 0.5 || 10 * sure(1.0).min(sure(-1.0)) < 3 * leanings.len() {
            return None;
        }
    }
    Some(leanings.iter().map(|it| (it / 2.0).tanh()).collect())
}

fn style(records: &Records<'_>, record: u32) -> Style {
    let mut marks = Vec::new();
    for (at, field) in records.fields.iter().enumerate().filter(|it| !it.1.is_serial) {
        let text = records.values(field, record).first().map_or("", |&it| records.context.text(it));
        marks.push(hash((at, (text.len() + 1).ilog2())));
        marks.extend((field.role == Role::Category).then(|| hash((at, text))));
        marks
            .extend(text.chars().filter(char::is_ascii_punctuation).map(|it| hash((at, it, true))));
    }
    marks.sort_unstable();
    marks.dedup();
    marks
}

/// The log-odds of each style, given some rows with their sides.
fn naive_bayes(styles: &[Style], examples: impl Iterator<Item = (usize, bool)>) -> Vec<f32> {
    let (mut counts, mut totals) = (FxHashMap::<u64, [f32; 2]>::default(), [2.0f32; 2]);
    for (row, side) in examples {
        totals[usize::from(side)] += 1.0;
        styles[row]
            .iter()
            .for_each(|&it| counts.entry(it).or_insert([1.0; 2])[usize::from(side)] += 1.0);
    }
    let odds = |[low, high]: [f32; 2]| (high / totals[1] * totals[0] / low).ln();
    let of_lacking = |[low, high]: [f32; 2]| odds([totals[0] - low, totals[1] - high]);
    let of_none: f32 = counts.values().map(|&it| of_lacking(it)).sum();
    let gain = |mark| counts.get(mark).map_or(0.0, |&it| odds(it) - of_lacking(it));
    styles.iter().map(|marks| of_none + marks.iter().map(gain).sum::<f32>()).collect()
}
