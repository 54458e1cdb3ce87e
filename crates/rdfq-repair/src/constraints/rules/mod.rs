//! Denial constraints, as a source of suspects and as factors.

mod breaches;
mod factors;

use super::Standing;
use super::partners::{RowIndex, Side};
use crate::data::{Cell, Data, Property};
use rayon::prelude::*;
use rdfq_check::Origin;
use rdfq_core::internal::{Stop, TermId};
use rdfq_core::patch::Patch;
use rdfq_core::path::Path;
use rdfq_core::{Control, Error};
use rdfq_dc::internal::{Binding, BoundRule, Outcome, Source, evaluate, recount};
use rdfq_dc::{Entity, Operator, Rule, Rules};
use rdfq_views::internal::relation::Relation;
use std::collections::BTreeSet;

/// A rule between entities with more exceptions than this, if they are most of what it tests, has no
/// majority to repair by.
const MOST_AGAINST: usize = 2000;

/// "Entities with the same `keys` have the same `target`."
pub struct Dependency {
    pub keys: Vec<Property>,
    pub target: Property,
    /// The share of the tested entities whose target is thought to be wrong.
    pub error_rate: f64,
}

pub struct RuleSet<'a> {
    data: &'a Data,
    rules: &'a Rules,
    binding: Binding,
    index: RowIndex,
    /// By rule. It is `None` where the check was cut short.
    outcomes: Vec<Option<Outcome>>,
    pub stop: Option<Stop>,
    /// Whether the sources of the values are known, and can decide where no majority does.
    has_sources: bool,
    /// By column, the property of the entity on which it depends, and whether it is just that.
    properties: Vec<Option<(Property, bool)>>,
}

impl<'a> RuleSet<'a> {
    pub fn check(
        data: &'a Data,
        rules: &'a Rules,
        has_sources: bool,
        control: &Control,
    ) -> Result<Self, Error> {
        let binding = Binding::new(&data.graph, rules)?;
        let check = |rule| evaluate(&binding.relation, rule, control);
        let outcomes: Vec<_> = binding.rules.par_iter().map(check).collect();
        let first_step = |path: &Path| {
            let first = if let Path::Sequence(steps) = path { steps.first()? } else { path };
            Some((data.property(first.as_property()?)?, first == path))
        };
        Ok(Self {
            data,
            rules,
            has_sources,
            index: RowIndex::new(&binding.relation),
            stop: outcomes.iter().find_map(|outcome| outcome.as_ref().err().cloned()),
            outcomes: outcomes.into_iter().map(Result::ok).collect(),
            properties: binding.paths.iter().map(first_step).collect(),
            binding,
        })
    }

    fn relation(&self) -> &Relation {
        &self.binding.relation
    }

    fn entity(&self, row: u32) -> TermId {
        self.relation().entities()[row as usize]
    }

    /// Those of plain comparisons, which the factor graph weighs.
    fn checked(&self) -> impl Iterator<Item = (&Rule, &BoundRule, &Outcome)> {
        self.all_checked().filter(|it| !it.0.is_computed() && self.swamped_at(it.1, it.2).is_none())
    }

    /// The property of its conclusion, if most entities break the rule.
    fn swamped_at(&self, rule: &BoundRule, outcome: &Outcome) -> Option<Property> {
        let is_swamped = outcome.exceptions.len() > MOST_AGAINST.max(outcome.support / 2)
            && rule.is_about_pairs()
            && !self.has_sources;
        is_swamped.then(|| self.columns(rule).first().map(|it| it.1))?
    }

    /// Each rule that most entities break, how many it tested, and the cells of its exceptions.
    pub fn swamped(&self) -> impl Iterator<Item = (&Rule, usize, Vec<Cell>)> {
        self.all_checked().filter(|it| !it.0.is_computed()).filter_map(|(rule, bound, outcome)| {
            let property = self.swamped_at(bound, outcome)?;
            let cell = |&row: &u32| Cell { property, entity: self.entity(row) };
            Some((rule, outcome.support, outcome.exceptions.iter().map(cell).collect()))
        })
    }

    /// Each rule with a formula, a list or a pattern, how many entities it tested, and its exceptions.
    pub fn computed(&self) -> impl Iterator<Item = (&Rule, usize, Vec<TermId>)> {
        self.all_checked().filter(|it| it.0.is_computed()).map(|(rule, _, outcome)| {
            (
                rule,
                outcome.support,
                outcome.exceptions.iter().map(|&row| self.entity(row)).collect(),
            )
        })
    }

    fn all_checked(&self) -> impl Iterator<Item = (&Rule, &BoundRule, &Outcome)> {
        let all = self.rules.iter().zip(&self.binding.rules).zip(&self.outcomes);
        all.filter_map(|((rule, bound), outcome)| Some((rule, bound, outcome.as_ref()?)))
    }

    /// The columns that a rule tests, its conclusion first, with the entity's property for each.
    /// Longer paths are left out: their fault is likelier at the far end than in the link to it.
    fn columns(&self, rule: &BoundRule) -> Vec<(usize, Property)> {
        let premise = rule.premise();
        let conclusion = rule.tests.iter().rev().filter(|test| !premise.contains(test));
        let mut columns = Vec::<(usize, Property)>::new();
        for (_, column) in conclusion.chain(&premise).flat_map(|test| test.cells()) {
            if let Some((property, true)) = self.properties[column]
                && columns.iter().all(|&(_, other)| other != property)
            {
                columns.push((column, property));
            }
        }
        columns
    }

    /// The keys and the target of a rule that is a dependency between properties.
    fn as_dependency(&self, rule: &BoundRule) -> Option<(Vec<Property>, Property)> {
        let (mut keys, mut targets) = (Vec::new(), Vec::new());
        for test in &rule.tests {
            let (property, _) = self.properties[test.column].filter(|&(_, is_direct)| is_direct)?;
            match test.operator {
                _ if test.right != Source::Column(Entity::B, test.column) => return None,
                Operator::Equal => keys.push(property),
                Operator::NotEqual => targets.push(property),
                _ => return None,
            }
        }
        (targets.len() == 1 && !keys.is_empty()).then(|| (keys, targets[0]))
    }

    pub fn dependencies(&self) -> Vec<Dependency> {
        let dependency = |(rule, bound, outcome): (&Rule, _, &Outcome)| {
            let (keys, target) = self.as_dependency(bound)?;
            let rate = outcome.exceptions.len() as f64 / outcome.support.max(1) as f64;
            let error_rate = if rule.origin() != Origin::Stated { rate / 2.0 } else { rate };
            Some(Dependency { keys, target, error_rate })
        };
        self.checked().filter_map(dependency).collect()
    }

    fn sides(&self, rule: &BoundRule) -> Vec<Side<'_>> {
        if rule.is_about_pairs() {
            Side::all(rule, self.relation(), &self.index)
        } else {
            Vec::new()
        }
    }

    /// How each rule fares under `patch`. `None` if that is not known.
    pub fn standings(
        &self,
        patch: &Patch,
        control: &Control,
    ) -> Result<Option<Vec<Standing>>, Error> {
        let standing = |(rule, _, outcome): (&Rule, _, &Outcome)| Standing {
            properties: rule.properties().cloned().collect(),
            ..Standing::new(rule.text(), outcome.violations)
        };
        let mut standings: Vec<_> = self.all_checked().map(standing).collect();
        let changed: BTreeSet<_> =
            patch.removed().chain(patch.added()).map(|it| it.triple().property()).collect();
        let is_touched = |rule: &Rule| {
            rule.query().is_some() || rule.properties().any(|it| changed.contains(it))
        };
        if patch.is_empty() || !self.all_checked().any(|(rule, ..)| is_touched(rule)) {
            return Ok(Some(standings));
        }
        let mut outcomes = self.outcomes.iter();
        let rules = self
            .rules
            .filtered(|it| outcomes.next().is_some_and(Option::is_some) && is_touched(it));
        let touched =
            standings.iter_mut().zip(self.all_checked()).filter(|(_, it)| is_touched(it.0));
        let touched = Vec::from_iter(touched.map(|it| it.0));
        let before = Vec::from_iter(touched.iter().map(|it| it.before));
        let Some(recounts) = recount(&self.data.graph, patch, &rules, &before, control)? else {
            return Ok(None);
        };
        for (standing, recount) in touched.into_iter().zip(recounts) {
            (standing.after, standing.violators) = (recount.violations, recount.violators);
        }
        Ok(Some(standings))
    }
}
