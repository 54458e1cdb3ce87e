//! From marginal probabilities to repairs and evidence.

use crate::Repair;
use crate::constraints::{Breach, Detail, Fault, Role, RuleSet, Suspicions};
use crate::data::{Cell, Data, Property};
use crate::inference::Belief;
use crate::reasons::{Reasons, Setting};
use crate::sources::Sources;
use crate::variable::{Outcome, Variable, Variables};
use rayon::prelude::*;
use rdfq_check::{Entities, Evidence, Origin, Site};
use rdfq_core::internal::{Names, TermId};
use rdfq_core::{Term, Triple};
use rustc_hash::FxHashMap;
use std::cmp::Ordering;
use std::collections::BTreeMap;

/// The most runners-up of a repair, and the least chance of one.
const ALTERNATIVES: usize = 3;
const FAINT: f64 = 0.01;
/// Clear of a half, so that "one of these two is wrong" makes one finding.
const PROBABLE: f64 = 0.6;
/// A cell with more values is one site, and not one for each.
const MOST_SITES: usize = 16;

pub struct Decider<'a> {
    pub data: &'a Data,
    pub names: &'a Names,
    pub rules: Option<&'a RuleSet<'a>>,
    pub sources: &'a Sources,
    pub suspicions: &'a Suspicions,
    pub variables: &'a Variables,
    pub marginals: &'a [Belief],
    pub dirt: FxHashMap<Property, f64>,
    /// How widely the data was mistyped.
    pub outbreak: f64,
    pub broken_orders: usize,
}

impl Decider<'_> {
    pub fn chance_of_error(&self, number: usize) -> f64 {
        (1.0 - self.marginals[number][0]).clamp(0.0, 1.0)
    }

    /// The states that name a change, likeliest first.
    pub fn changes(&self, number: usize) -> Vec<(usize, f64)> {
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
            let Some(&(best, chance)) =
                changes.first().filter(|it| it.1 > self.marginals[number][0])
            else {
                return Vec::new();
            };
            // The score says whether the cell is wrong, and the factor graph what is right if it is.
            let assessment = self.assess(number);
            let confidence = assessment.score() * chance / self.chance_of_error(number);
            if !assessment.may_change || confidence < min_confidence {
                return Vec::new();
            }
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

    /// Evidence against each cell that is probably wrong or is repaired, and against the likeliest cell of
    /// each exception.
    pub fn evidence(&self, repairs: &[Repair]) -> Vec<Evidence> {
        let mut repaired = BTreeMap::<_, Vec<_>>::new();
        for repair in repairs {
            let cell =
                self.data.store().id(&repair.entity).zip(self.data.property(&repair.property));
            let number = cell
                .and_then(|(entity, property)| self.variables.number(Cell { property, entity }));
            number.into_iter().for_each(|number| repaired.entry(number).or_default().push(repair));
        }
        let is_doubted = |number: usize| {
            repaired.contains_key(&number)
                || !self.variables.0[number].is_wanted && self.chance_of_error(number) > PROBABLE
        };
        let mut is_reported: Vec<_> = (0..self.variables.0.len()).map(is_doubted).collect();
        let mut unplaced = BTreeMap::<_, Vec<_>>::new();
        let exceptions = || self.suspicions.breaches.iter().filter(|it| it.role == Role::Exception);
        // Where its own cells leave it open, an exception has the cause that the others to its rule have.
        let mut blame = FxHashMap::<_, f64>::default();
        for (breach, cell) in
            exceptions().flat_map(|it| it.cells.iter().map(move |cell| (it, cell)))
        {
            *blame.entry((breach.constraint, cell.property)).or_default() +=
                self.variables.number(*cell).map_or(0.0, |it| self.chance_of_error(it));
        }
        for breach in exceptions() {
            let numbers = breach.cells.iter().rev().filter_map(|&cell| self.variables.number(cell));
            let guilt = |number: usize| match self.chance_of_error(number) {
                chance if chance > PROBABLE => (true, chance),
                chance => (
                    false,
                    chance * blame[&(breach.constraint, self.variables.0[number].cell.property)],
                ),
            };
            match numbers
                .max_by(|&a, &b| guilt(a).partial_cmp(&guilt(b)).unwrap_or(Ordering::Equal))
            {
                Some(likeliest) => is_reported[likeliest] = true,
                None => unplaced
                    .entry((breach.entity, self.property_of(breach)))
                    .or_default()
                    .push(breach),
            }
        }
        let numbers = (0..is_reported.len()).into_par_iter().filter(|&number| is_reported[number]);
        let of_cell = |reasons: &mut Reasons, number| {
            self.of_cell(reasons, number, repaired.get(&number).map_or(&[], Vec::as_slice))
        };
        let mut evidence: Vec<_> =
            numbers.map_init(|| Reasons::new(self), of_cell).flatten_iter().collect();
        evidence.extend(unplaced.values().map(|breaches| self.of_unplaced(breaches)));
        evidence
    }

    /// The case against a cell, and then its lesser grounds, by which it may be known another time.
    fn of_cell(&self, reasons: &mut Reasons, number: usize, repairs: &[&Repair]) -> Vec<Evidence> {
        let repair = repairs.first();
        let variable = &self.variables.0[number];
        let (cell, best) = (variable.cell, self.changes(number).first().copied());
        let property = self.data.property_term(cell.property);
        let grounds = self.grounds(variable);
        let main = self.main_ground(variable);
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
        let blamed = self.site(cell, named);
        let evidence = match main {
            Some(breach) => self.of_breach(breach, blamed.clone()),
            None => Evidence::new(kind, group).at(blamed.clone()).with_origin(Origin::Discovered),
        };
        // The case for a change is worth stating only if the change is a serious explanation.
        let proposed =
            best.filter(|&(_, chance)| chance > 0.4 * self.chance_of_error(number)).map(|it| it.0);
        let setting = if main.is_some() { Setting::InGroup } else { Setting::Alone };
        let reasons = reasons.of_variable(variable, proposed, setting);
        let evidence =
            reasons.into_iter().fold(self.assess(number).added_to(evidence), Evidence::with_reason);
        let candidates = self.changes(number).into_iter().filter(|it| it.1 >= FAINT);
        let candidates =
            candidates.filter_map(|(at, _)| self.edit(cell, &variable.states[at].outcome).1);
        let evidence = candidates.take(ALTERNATIVES + 1).fold(evidence, Evidence::with_alternative);
        let mut all =
            vec![repairs.iter().filter_map(|it| it.edit()).fold(evidence, Evidence::with_edit)];
        let lesser =
            grounds.iter().skip(1).filter(|it| main.is_some() && it.role == Role::Exception);
        all.extend(lesser.map(|breach| self.of_breach(breach, blamed.clone()).with_estimate(0.0)));
        all
    }

    fn site(&self, cell: Cell, value: Option<TermId>) -> Site {
        let (entity, property) =
            (self.data.term(cell.entity), self.data.property_term(cell.property));
        match value {
            Some(value) => Site::Value(Triple::new(entity, property, self.data.term(value))),
            None => Site::Cell(entity, property),
        }
    }

    /// A breach with all the facts that take part in it, whichever of them is `blamed`.
    fn of_breach(&self, breach: &Breach, blamed: Site) -> Evidence {
        let constraint = &self.suspicions.constraints[breach.constraint];
        let origin = if constraint.is_stated { Origin::Stated } else { Origin::Discovered };
        let mut evidence = Evidence::new(constraint.kind, &constraint.text).at(blamed);
        let rivals = breach
            .rival
            .iter()
            .flat_map(|&entity| breach.cells.iter().map(move |&it| Cell { entity, ..it }));
        for cell in breach.cells.iter().copied().chain(rivals) {
            let values = match &breach.fault {
                Fault::Values(offending) if cell == breach.cells[0] => offending,
                _ => self.data.values(cell),
            };
            evidence = match values.len() {
                1..=MOST_SITES => {
                    values.iter().map(|&it| self.site(cell, Some(it))).fold(evidence, Evidence::at)
                }
                _ => evidence.at(self.site(cell, None)),
            };
        }
        if !breach.witnesses.is_empty() {
            evidence = evidence
                .with_witnesses(Entities::new(&self.data.graph, breach.witnesses.iter().copied()));
        }
        let evidence = evidence.with_origin(origin).with_severity(constraint.severity);
        constraint
            .record
            .into_iter()
            .fold(evidence, |it, [tested, broken]| it.with_counts(tested, broken))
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
    fn of_unplaced(&self, breaches: &[&Breach]) -> Evidence {
        let breaches = self.ranked(breaches.to_vec());
        let main = breaches[0];
        let constraint = &self.suspicions.constraints[main.constraint];
        let odds =
            constraint.trust * if constraint.is_stated { 1.0 } else { main.backing.min(1.0) };
        let entity = self.data.term(main.entity);
        let blamed = match (main.cells.first(), self.property_of(main)) {
            (Some(&cell), _) => self.site(cell, self.data.values(cell).first().copied()),
            (None, Some(property)) => Site::Cell(entity, property),
            (None, None) => Site::Entity(entity),
        };
        let evidence =
            self.assess_alone(main, odds / (1.0 + odds)).added_to(self.of_breach(main, blamed));
        Reasons::new(self)
            .of_breaches(&breaches, Setting::InGroup)
            .into_iter()
            .fold(evidence, Evidence::with_reason)
    }
}
