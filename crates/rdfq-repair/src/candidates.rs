//! Which cells of one property get a variable, and which states each has.

use crate::constraints::{Breach, Fault, Suspicions};
use crate::context::{NameParts, Prediction, Predictor, Subject, Task};
use crate::data::{Cell, Data, Property};
use crate::sources::Sources;
use crate::spelling::{self, Slip, Speller};
use crate::variable::{Outcome, State, Values, Variable};
use rayon::prelude::*;
use rdfq_core::internal::{Stop, TermId, Value, local_name, table, xsd};
use rdfq_core::{Control, Term, TermKind};
use rustc_hash::FxHashMap;
use smallvec::smallvec;
use std::collections::BTreeMap;

/// The cells that the context model learns from: more where more is asked of it.
const SAMPLES: std::ops::RangeInclusive<usize> = 250..=3000;
const SAMPLES_TO_FILL: usize = 15_000;

/// What is known against a cell before the context is asked.
#[derive(Default)]
pub struct Grounds {
    pub breaches: Vec<usize>,
    pub is_wanted: bool,
}

pub struct Candidates<'a> {
    pub data: &'a Data,
    pub sources: &'a Sources,
    pub suspicions: &'a Suspicions,
    /// Cells that the caller vouches for, in order.
    pub confirmed: &'a [Cell],
    pub seed: u64,
    pub control: &'a Control,
}

/// The near spellings of a value, and its chance as a new value that is rightly written.
type Spellings = (Vec<(TermId, Slip)>, f64);

impl Candidates<'_> {
    pub fn variables(
        &self,
        property: Property,
        mut suspects: BTreeMap<TermId, Grounds>,
    ) -> Result<Vec<Variable>, Stop> {
        self.control.check()?;
        let spellings = self.spellings(property, &mut suspects);
        self.control.check()?;
        suspects
            .retain(|&entity, _| self.confirmed.binary_search(&Cell { property, entity }).is_err());
        if suspects.is_empty() {
            return Ok(Vec::new());
        }
        let is_filled = suspects.values().any(|grounds| grounds.is_wanted);
        let name_parts = is_filled.then(|| NameParts::new(self.data));
        let samples = match is_filled {
            true => SAMPLES_TO_FILL,
            false => suspects.len().clamp(*SAMPLES.start(), *SAMPLES.end()),
        };
        let breaches = suspects.values().flat_map(|it| &it.breaches);
        let related = breaches.flat_map(|&at| &self.suspicions.breaches[at].cells);
        let mut predictor = Predictor::new(self.data, self.sources, property)
            .with_name_parts(name_parts.as_ref())
            .with_related(related.map(|it| it.property));
        let weights = predictor.fit(Task::Cell, samples, self.seed);
        let variable = |(entity, grounds): (TermId, Grounds)| {
            self.control.check()?;
            let cell = Cell { property, entity };
            let present = self.data.values(cell);
            let breaches: Vec<_> =
                grounds.breaches.iter().map(|&at| &self.suspicions.breaches[at]).collect();
            let near = if let [only] = present { spellings.get(only) } else { None };
            let mut asked: Vec<_> = present.iter().copied().take(64).collect();
            asked.extend(near.iter().flat_map(|(near, _)| near).map(|&(value, _)| value));
            for breach in &breaches {
                asked.extend(
                    breach.proposals.iter().filter(|it| breach.cells[it.0] == cell).map(|it| it.1),
                );
            }
            let mut prediction =
                predictor.predict(&weights, &Subject::new(self.data, cell, present), &asked);
            if grounds.is_wanted {
                prediction.calibrate(&weights);
            }
            let frequency = present
                .first()
                .map_or(1.0, |&it| self.data.column(property).frequency(it, present));

            Ok(Variable {
                cell,
                states: self.states(cell, &prediction, &breaches),
                damping: self.damping(&breaches),
                breaches: grounds.breaches,
                is_wanted: grounds.is_wanted,
                novelty: prediction.novel,
                frequency,
                frequency_if_new: near.map_or(frequency, |&(_, chance)| chance.min(frequency)),
            })
        };
        suspects.into_iter().map(variable).collect()
    }

    /// Discovered constraints that one cell breaks mostly restate each other, so after the strongest
    /// each adds only a part of its weight. Dependencies on different keys overlap least.
    fn damping(&self, breaches: &[&Breach]) -> f64 {
        let (mut total, mut strongest, mut added) = (0.0, 0.0f64, 0.0);
        for breach in breaches {
            let constraint = &self.suspicions.constraints[breach.constraint];
            if !constraint.is_stated {
                let weight = constraint.weight(breach.cells.len());
                let part = if constraint.is_seen_by_context { 0.5 } else { 0.1 };
                total += weight;
                added += part * weight;
                strongest = strongest.max((1.0 - part) * weight);
            }
        }
        if total > 0.0 { (strongest + added.min(2.0 * strongest)) / total } else { 1.0 }
    }

    /// Finds near spellings for the suspects' values, and adds the cells that look misspelt.
    fn spellings(
        &self,
        property: Property,
        suspects: &mut BTreeMap<TermId, Grounds>,
    ) -> FxHashMap<TermId, Spellings> {
        let (data, column) = (self.data, self.data.column(property));
        let Some(speller) = Speller::new(data, property) else { return FxHashMap::default() };
        let suspect_values =
            suspects.keys().flat_map(|&entity| data.values(Cell { property, entity }));
        let mut suspect_values: Vec<_> = suspect_values.copied().collect();
        suspect_values.sort_unstable();
        let examine = |&(written, count): &(TermId, u32)| {
            self.control.check().ok()?;
            let is_suspect = suspect_values.binary_search(&written).is_ok();
            let is_rare = 30 * count as usize <= column.total;
            let near = if is_suspect || is_rare { speller.near(written) } else { return None };
            let may_be_meant =
                |&(meant, _): &(TermId, Slip)| column.count(meant) >= 10 * (count - 1);
            if !is_suspect && !near.iter().any(may_be_meant)
                || near.is_empty() && column.novelty > 0.5
            {
                return None;
            }
            let chance = speller.chance_as_new(written, &near);
            // The most that the data could turn out to say for a slip, once its habits are learned.
            let at_most = |(meant, slip): &(TermId, Slip)| {
                0.03 * column.frequency(*meant, &[]) * slip.chance(|_| 1.0)
            };
            let looks_misspelt = is_rare
                && near.iter().filter(|it| may_be_meant(it)).any(|it| at_most(it) > 3.0 * chance);
            Some((written, near, chance, looks_misspelt))
        };
        let examined: Vec<_> =
            column.counts.par_iter().with_min_len(256).filter_map(examine).collect();
        let mut spellings = FxHashMap::default();
        for (written, near, chance, looks_misspelt) in examined {
            if looks_misspelt {
                for &entity in data.index(property).by_object().get(written) {
                    if data.values(Cell { property, entity }).len() == 1 {
                        suspects.entry(entity).or_default();
                    }
                }
            }
            if spelling::can_be_misspelt(data, written) {
                spellings.insert(written, (near, chance));
            }
        }
        spellings
    }

    fn states(&self, cell: Cell, prediction: &Prediction, breaches: &[&Breach]) -> Vec<State> {
        let present = self.data.values(cell);
        let mut offending = Values::new();
        for breach in breaches {
            match &breach.fault {
                Fault::Values(values) => offending.extend_from_slice(values),
                Fault::Unwanted => {
                    return vec![
                        State::new(Outcome::Keep, 1.0),
                        State::new(Outcome::Drop(present.into()), 1.0),
                    ];
                }
                _ => {}
            }
        }
        offending.sort_unstable();
        offending.dedup();
        let mut states = match present {
            [] | [_] => {
                self.replacements(cell.property, present.first().copied(), prediction, breaches)
            }
            _ => self.removals(cell, prediction, &offending, breaches),
        };
        let wrong_alone = match (present, &offending[..]) {
            (&[only], _) | (_, &[only]) => Some(only),
            _ => None,
        };
        if let Some(value) = wrong_alone
            && let Some(retyped) = self.retyped(cell.property, value)
        {
            let known = self.data.store().id(&retyped);
            states.retain(|state| known.is_none_or(|known| state.outcome != Outcome::Set(known)));
            states.push(State::new(Outcome::Retype(value, retyped), states[0].expected));
        }
        states
    }

    fn replacements(
        &self,
        property: Property,
        present: Option<TermId>,
        prediction: &Prediction,
        breaches: &[&Breach],
    ) -> Vec<State> {
        let column = self.data.column(property);
        let is_stated =
            breaches.iter().any(|it| self.suspicions.constraints[it.constraint].is_stated);
        let mut states =
            vec![State::new(Outcome::Keep, present.map_or(1.0, |it| prediction.chance(it)))];
        for other in prediction.values.iter().filter(|other| Some(other.value) != present) {
            // Unless a person says that they must agree, of two spellings only the commoner is right.
            let written =
                present.filter(|&it| is_stated || column.count(other.value) > column.count(it));
            let slip = written
                .and_then(|written| spelling::slip(self.data, property, other.value, written));
            let reverse_slip = present.filter(|_| slip.is_some()).and_then(|written| {
                let [theirs, own] = [other.value, written].map(|it| f64::from(column.count(it)));
                Some((spelling::slip(self.data, property, written, other.value)?, theirs / own))
            });
            states.push(State {
                basis: other.basis,
                slip,
                reverse_slip,
                ..State::new(Outcome::Set(other.value), other.chance)
            });
        }
        states.push(State::new(Outcome::Unknown, prediction.other));
        states
    }

    /// Each value may be dropped, and the more it surprises the more of the blame it gets.
    fn removals(
        &self,
        cell: Cell,
        prediction: &Prediction,
        offending: &Values,
        breaches: &[&Breach],
    ) -> Vec<State> {
        let (present, column) = (self.data.values(cell), self.data.column(cell.property));
        let mut states = vec![State::new(Outcome::Keep, 1.0)];
        let surprise = |value| {
            let error_rate =
                self.sources.record(self.data, cell, value).map_or(1.0, |it| it.1.error_rate());
            error_rate
                * (column.frequency(value, present) / prediction.chance(value)).clamp(1e-3, 1e3)
        };
        let surprises: Vec<_> =
            present.iter().take(64).map(|&value| (value, surprise(value))).collect();
        let keeps_one = breaches.iter().any(|breach| breach.fault == Fault::TooMany(1));
        let mut choices: Vec<(Values, f64)> = match keeps_one {
            true => {
                let all_but = |kept| present.iter().copied().filter(|&it| it != kept).collect();
                surprises
                    .iter()
                    .map(|&(kept, surprise)| (all_but(kept), surprise.recip()))
                    .collect()
            }
            false if offending.is_empty() => {
                surprises.iter().map(|&(it, blame)| (smallvec![it], blame)).collect()
            }
            false => vec![(offending.clone(), 1.0)],
        };
        let total: f64 = choices.iter().map(|&(_, blame)| blame).sum();
        // Being surplus is grounds for removal. A value that breaks anything else may need mending.
        let removable = if keeps_one { 1.0 } else { 0.4 };
        choices.sort_by(|a, b| b.1.total_cmp(&a.1));
        for (dropped, blame) in choices {
            let kept = prediction.values.iter().find(|it| {
                present.binary_search(&it.value).is_ok()
                    && dropped.binary_search(&it.value).is_err()
            });
            let basis = kept.filter(|_| keeps_one).and_then(|kept| kept.basis);
            states.push(State {
                basis,
                ..State::new(Outcome::Drop(dropped), removable * blame / total)
            });
        }
        states.push(State::new(Outcome::Unknown, 1.0 - removable));
        states
    }

    /// The value that was surely meant: the node that a text names, or the same text without
    /// stray spaces under the property's usual datatype.
    fn retyped(&self, property: Property, value: TermId) -> Option<Term> {
        let (store, column) = (self.data.store(), self.data.column(property));
        let term = store.term(value);
        // A table's cell has no datatype of its own to mend.
        let is_cell = table::column_of(self.data.text(self.data.index(property).id())).is_some();
        if term.kind() != TermKind::Literal || is_cell {
            return None;
        }
        let text = term.text().trim();
        if let Some(link) = store.term(column.counts.get(column.counts.len() / 2)?.0).as_iri() {
            let namespace = link.strip_suffix(local_name(link))?;
            let iris = [text.to_owned(), format!("{namespace}{}", text.replace(' ', "_"))];
            return iris.iter().find(|iri| store.iri_id(iri).is_some()).map(|iri| Term::iri(iri));
        }
        let usual = column.datatype.as_deref()?;
        let is_ill_typed = store.value(value) == Value::IllTyped;
        let fits = term.language().is_none()
            && (term.datatype() != Some(usual) || is_ill_typed)
            && usual.starts_with(xsd::NAMESPACE)
            // Anything fits a string, but a number or a date would lose its meaning.
            && (usual != xsd::STRING || is_ill_typed)
            && Value::parse(text, usual) != Value::IllTyped;
        fits.then(|| Term::typed(text, usual))
    }
}
