//! Codes and dates that are one keystroke from the form that the others have.

use super::keystroke::Keystroke;
use super::{Cloud, Stray, sample};
use crate::assessment::Assessment;
use crate::data::{Data, Property};
use crate::spelling::{can_be_misspelt, form};
use rdfq_core::Term;
use rdfq_core::internal::{Names, TermId, percent};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

const LONGEST: usize = 64;
/// The least share of the distinct values that a usual form has, and that all usual ones have.
const USUAL: f64 = 0.05;
const FORMAL: f64 = 0.6;

/// By form, its share of some distinct values.
struct Forms {
    shares: FxHashMap<String, f64>,
    usual: Vec<(String, f64)>,
}

impl Forms {
    fn new<'a>(
        data: &Data,
        values: impl Iterator<Item = &'a (TermId, u32)> + Clone,
    ) -> Option<Self> {
        let (mut shares, all) =
            (FxHashMap::<_, f64>::default(), values.clone().map(|it| it.1.min(20)).sum::<u32>());
        for &(value, count) in
            values.filter(|it| can_be_misspelt(data, it.0) && data.text(it.0).len() <= LONGEST)
        {
            *shares.entry(form(data.text(value)).collect::<String>()).or_default() +=
                f64::from(count.min(20));
        }
        shares.values_mut().for_each(|share| *share /= f64::from(all));
        let usual = shares.iter().filter(|(form, share)| **share >= USUAL && form.contains('9'));
        let mut usual: Vec<_> = usual.map(|(form, share)| (form.clone(), *share)).collect();
        usual.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        (usual.iter().map(|it| it.1).sum::<f64>() >= FORMAL).then_some(Self { shares, usual })
    }

    fn is_usual(&self, form: &str) -> bool {
        self.usual.iter().any(|it| it.0 == form)
    }

    /// The usual form of which this rare one is a slip, with its share.
    fn near<'a>(&'a self, form: &'a str) -> Option<(f64, Keystroke<'a>)> {
        let own = *self.shares.get(form).filter(|_| !self.is_usual(form))?;
        let mut commoner = self.usual.iter().filter(|it| it.1 >= 8.0 * own);
        commoner.find_map(|(usual, share)| Some((*share, Keystroke::between(usual, form)?)))
    }

    /// The one text of a usual form that a keystroke undone would give, if there is just one.
    fn mended(&self, text: &str) -> Option<String> {
        let characters: Vec<_> = text.chars().collect();
        let undone = (0..characters.len()).flat_map(|at| {
            let (mut dropped, mut swapped) = (characters.clone(), characters.clone());
            dropped.remove(at);
            swapped.swap(at, at.saturating_sub(1));
            [dropped, swapped].map(String::from_iter)
        });
        let mut fitting: BTreeSet<_> =
            undone.filter(|it| self.is_usual(&String::from_iter(form(it)))).collect();
        fitting.pop_first().filter(|_| fitting.is_empty())
    }
}

pub fn cloud(data: &Data, property: Property) -> Cloud {
    let Some(forms) = Forms::new(data, sample(&data.column(property).counts)) else {
        return Cloud::default();
    };
    let rare = || forms.shares.keys().filter(|it| !forms.is_usual(it));
    // Numbers grow longer, and take a letter at their end, in any case.
    let is_telling = |form: &&String| {
        forms.near(form).is_some_and(|(_, it)| !it.is_among_digits() && !it.is_ending)
    };
    Cloud { rare: rare().count(), telling: rare().filter(is_telling).count() }
}

pub fn strays(data: &Data, names: &Names, property: Property, cloud: Cloud) -> Vec<Stray> {
    let values = &data.column(property).counts;
    let Some(forms) = Forms::new(data, values.iter()) else { return Vec::new() };
    let stray = |&(value, count): &(TermId, u32)| {
        let (old, own) = (data.term(value), String::from_iter(form(data.text(value))));
        let (share, stroke) = forms.near(&own)?;
        let is_plain = old == Term::string(old.text());
        Some(Stray {
            value,
            meant: forms
                .mended(old.text())
                .filter(|_| is_plain && !stroke.is_ending)
                .map(|it| (Term::string(&it), 0.95)),
            claim: "has lost the form of the others",
            reason: format!(
                "{} is one keystroke from the form that {} of the values have",
                names.label(&old),
                percent(share)
            ),
            assessment: Assessment::new("form", if cloud.is_outbreak() { 0.85 } else { 0.5 })
                .with("share", cloud.share())
                .with("usual", share)
                .with("repeats", f64::from(count).ln())
                .with("digits", stroke.is_among_digits())
                .with("ending", stroke.is_ending),
        })
    };
    values.iter().filter_map(stray).collect()
}

/// Among numbers or dates, the rare texts that are mostly digits.
pub fn untyped(data: &Data, names: &Names, property: Property) -> Vec<Stray> {
    let column = data.column(property);
    let typed = column.counts.iter().filter(|it| data.store().value(it.0).magnitude().is_some());
    let share = typed.map(|it| f64::from(it.1)).sum::<f64>() / column.total as f64;
    let is_garbled = |&&(value, count): &&(TermId, u32)| {
        let text = data.text(value);
        count <= 3
            && can_be_misspelt(data, value)
            && 2 * text.bytes().filter(u8::is_ascii_digit).count() > text.len()
    };
    let stray = |&(value, _): &(TermId, u32)| Stray {
        value,
        meant: None,
        claim: "has lost the form of the others",
        reason: format!(
            "{} is no number or date, as {} of the values are",
            names.label(&data.term(value)),
            percent(share)
        ),
        assessment: Assessment::new("form", 0.85).with("usual", share),
    };
    column.counts.iter().filter(|_| share >= FORMAL).filter(is_garbled).map(stray).collect()
}
