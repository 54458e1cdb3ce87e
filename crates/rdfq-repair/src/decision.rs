//! From marginal probabilities to repairs and findings.

use crate::Repair;
use crate::constraints::{Breach, Detail, Fault, Role, RuleSet, Suspicions};
use crate::data::{Cell, Data};
use crate::inference::Belief;
use crate::reasons::{Reasons, Setting};
use crate::sources::Sources;
use crate::variable::{Outcome, Variable, Variables};
use rayon::prelude::*;
use rdfq_core::internal::{Names, TermId};
use rdfq_core::{Finding, Fix, Term};
use std::collections::BTreeMap;

/// The most runners-up of a repair, and the least chance of one.
const ALTERNATIVES: usize = 3;
const FAINT: f64 = 0.01;
/// Clear of a half, so that "one of these two is wrong" makes one finding.
const PROBABLE: f64 = 0.6;

pub struct Decider<'a> {
    pub data: &'a Data,
    pub names: &'a Names,
    pub rules: Option<&'a RuleSet<'a>>,
    pub sources: &'a Sources,
    pub suspicions: &'a Suspicions,
    pub variables: &'a Variables,
    pub marginals: &'a [Belief],
}

impl Decider<'_> {
    fn chance_of_error(&self, number: usize) -> f64 {
        (1.0 - self.marginals[number][0]).clamp(0.0, 1.0)
    }

    /// The states that name a change, likeliest first.
    fn changes(&self, number: usize) -> Vec<(usize, f64)> {
        let states = &self.variables.0[number].states;
        let named = (1..states.len()).filter(|&at| states[at].outcome != Outcome::Unknown);
        let mut changes: Vec<_> = named.map(|at| (at, self.marginals[number][at])).collect();
        changes.sort_by(|a, b| b.1.total_cmp(&a.1));
        changes
    }

    /// The values that a state takes out, and the one that it puts in.
    fn edit(&self, cell: Cell, outcome: &Outcome) -> (Vec<TermId>, Option<Term>) {
        // Read from the store, so that a placeholder is replaced too.
        let present = self.data.index(cell.property).by_subject().get(cell.entity);
        match outcome {
            Outcome::Set(value) => (present.to_vec(), Some(self.data.term(*value))),
            Outcome::Retype(value, retyped) => (vec![*value], Some(retyped.clone())),
            Outcome::Drop(values) => (values.to_vec(), None),
            Outcome::Keep | Outcome::Unknown => (Vec::new(), None),
        }
    }

    pub fn repairs(&self, min_confidence: f64) -> Vec<Repair> {
        let of_variable = |reasons: &mut Reasons, number: usize| {
            let (variable, changes) = (&self.variables.0[number], self.changes(number));
            let is_sure = |&&(_, chance): &&(usize, f64)| {
                chance >= min_confidence && chance > self.marginals[number][0]
            };
            let Some(&(best, confidence)) = changes.first().filter(is_sure) else {
                return Vec::new();
            };
            let (old, mut new) = self.edit(variable.cell, &variable.states[best].outcome);
            let runner_up = |&(at, chance): &(usize, f64)| {
                Some((self.edit(variable.cell, &variable.states[at].outcome).1?, chance))
                    .filter(|_| chance >= FAINT)
            };
            let alternatives: Vec<_> =
                changes[1..].iter().filter_map(runner_up).take(ALTERNATIVES).collect();
            let reasons = reasons.of_variable(variable, Some(best), Setting::Alone);
            let repair = |at: usize| Repair {
                entity: self.data.term(variable.cell.entity),
                property: self.data.property_term(variable.cell.property),
                old: old.get(at).map(|&value| self.data.term(value)),
                new: new.take(),
                confidence,
                alternatives: alternatives.clone(),
                reasons: reasons.clone(),
            };
            (0..old.len().max(1)).map(repair).collect()
        };
        let numbers = (0..self.variables.0.len()).into_par_iter();
        numbers.map_init(|| Reasons::new(self), of_variable).flatten_iter().collect()
    }

    /// One finding for each cell that is probably wrong or is repaired, and for the likeliest cell of
    /// each exception.
    pub fn findings(&self, repairs: &[Repair]) -> Vec<Finding> {
        let repaired: BTreeMap<_, _> = repairs
            .iter()
            .rev()
            .filter_map(|repair| {
                let (entity, property) =
                    (self.data.store().id(&repair.entity)?, self.data.property(&repair.property)?);
                Some((self.variables.number(Cell { property, entity })?, repair))
            })
            .collect();
        let is_doubted = |number: usize| {
            repaired.contains_key(&number)
                || !self.variables.0[number].is_wanted && self.chance_of_error(number) > PROBABLE
        };
        let mut is_reported: Vec<_> = (0..self.variables.0.len()).map(is_doubted).collect();
        let mut unplaced = BTreeMap::<_, Vec<_>>::new();
        for breach in self.suspicions.breaches.iter().filter(|it| it.role == Role::Exception) {
            let numbers = breach.cells.iter().rev().filter_map(|&cell| self.variables.number(cell));
            match numbers
                .max_by(|&a, &b| self.chance_of_error(a).total_cmp(&self.chance_of_error(b)))
            {
                Some(likeliest) => is_reported[likeliest] = true,
                None => unplaced
                    .entry((breach.entity, self.property_of(breach)))
                    .or_default()
                    .push(breach),
            }
        }
        let numbers = (0..is_reported.len()).into_par_iter().filter(|&number| is_reported[number]);
        let finding = |reasons: &mut Reasons, number| {
            self.finding(reasons, number, repaired.get(&number).copied())
        };
        let mut findings: Vec<_> = numbers.map_init(|| Reasons::new(self), finding).collect();
        findings.extend(unplaced.values().map(|breaches| self.unplaced_finding(breaches)));
        findings
    }

    fn finding(&self, reasons: &mut Reasons, number: usize, repair: Option<&Repair>) -> Finding {
        let variable = &self.variables.0[number];
        let (cell, best) = (variable.cell, self.changes(number).first().copied());
        let property = self.data.property_term(cell.property);
        let main = self
            .grounds(variable)
            .first()
            .copied()
            .filter(|it| it.role == Role::Exception || it.fault == Fault::Rule);
        let (kind, group) = match main.map(|breach| &self.suspicions.constraints[breach.constraint])
        {
            Some(constraint) => (constraint.kind, constraint.text.clone()),
            None if self.data.values(cell).is_empty() => {
                let kind = if variable.breaches.is_empty() { "outlier" } else { "rule" };
                (kind, format!("A value of {} is missing", self.names.property(&property)))
            }
            None => {
                ("outlier", format!("A value of {} looks misspelt", self.names.property(&property)))
            }
        };
        let blamed = best
            .and_then(|(at, _)| self.edit(cell, &variable.states[at].outcome).0.first().copied());
        let named = match main.map(|breach| &breach.fault) {
            Some(Fault::Values(values)) if repair.is_none() => values.first().copied(),
            _ => blamed.or(self.data.values(cell).first().copied()),
        };
        let value = named.map(|value| self.data.term(value));
        let fix = repair.map(|repair| repair.new.clone().map_or(Fix::RemoveValue, Fix::SetValue));
        let score = self.score(number, main).max(repair.map_or(0.0, |it| it.confidence));
        let finding = Finding::new(kind, group, score).at(
            Some(self.data.term(cell.entity)),
            Some(property),
            value,
        );
        // The case for a change is worth stating only if the change is a serious explanation.
        let proposed = best.filter(|&(_, chance)| chance > 0.4 * score).map(|it| it.0);
        let setting = if main.is_some() { Setting::InGroup } else { Setting::Alone };
        let reasons = reasons.of_variable(variable, proposed, setting);
        reasons.into_iter().fold(finding, Finding::with_reason).with_fix(fix).named(self.names)
    }

    /// Where an entity's own values contradict each other, the finding is of an error in any of them.
    fn score(&self, number: usize, main: Option<&Breach>) -> f64 {
        let own = self.chance_of_error(number);
        let Some(main) = main.filter(|it| !matches!(it.detail, Detail::Partner(_))) else {
            return own;
        };
        let numbers = main.cells.iter().filter_map(|&cell| self.variables.number(cell));
        let trust = self.suspicions.constraints[main.constraint].trust;
        numbers.map(|it| self.chance_of_error(it)).sum::<f64>().min(trust / (1.0 + trust)).max(own)
    }

    /// A cell's breaches, the most telling first.
    pub fn grounds(&self, variable: &Variable) -> Vec<&Breach> {
        self.ranked(variable.breaches.iter().map(|&at| &self.suspicions.breaches[at]).collect())
    }

    fn ranked<'b>(&self, mut breaches: Vec<&'b Breach>) -> Vec<&'b Breach> {
        let rank = |breach: &Breach| {
            let constraint = &self.suspicions.constraints[breach.constraint];
            let backing = if constraint.is_stated { 1.0 } else { breach.backing };
            (breach.role == Role::Exception, constraint.is_stated, constraint.trust * backing)
        };
        breaches.sort_by(|a, b| rank(b).partial_cmp(&rank(a)).expect("trust is a number"));
        breaches
    }

    fn property_of(&self, breach: &Breach) -> Option<Term> {
        match &breach.detail {
            Detail::Elsewhere(property, _) => property.clone(),
            _ => breach.cells.first().map(|cell| self.data.property_term(cell.property)),
        }
    }

    /// For breaches with no cell that may change: trust in the constraint is all there is to go by.
    fn unplaced_finding(&self, breaches: &[&Breach]) -> Finding {
        let breaches = self.ranked(breaches.to_vec());
        let main = breaches[0];
        let constraint = &self.suspicions.constraints[main.constraint];
        let odds =
            constraint.trust * if constraint.is_stated { 1.0 } else { main.backing.min(1.0) };
        let value = main.cells.first().and_then(|&cell| self.data.values(cell).first());
        let finding = Finding::new(constraint.kind, &constraint.text, odds / (1.0 + odds)).at(
            Some(self.data.term(main.entity)),
            self.property_of(main),
            value.map(|&it| self.data.term(it)),
        );
        let reasons = Reasons::new(self).of_breaches(&breaches, Setting::InGroup);
        reasons.into_iter().fold(finding, Finding::with_reason).named(self.names)
    }
}
