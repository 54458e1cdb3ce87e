//! Denial constraints, as a source of suspects and as factors.

use super::conflict::Conflict;
use super::grounding::{ColumnVariables, Grounding};
use super::partners::{RowIndex, Side};
use super::{Breach, Constraint, Detail, Family, Fault, Role, Standing, Suspicions, USUAL_BACKING};
use crate::data::{Cell, Data, Property};
use crate::inference::Factor;
use crate::variable::{Outcome as Choice, Variables};
use rayon::prelude::*;
use rdfq_check::internal::{Dissent, STATED_ODDS, discovered_odds};
use rdfq_check::{Origin, Severity};
use rdfq_core::internal::{Names, Stop, TermId, xsd};
use rdfq_core::patch::Patch;
use rdfq_core::path::Path;
use rdfq_core::{Control, Error};
use rdfq_dc::internal::{Binding, BoundRule, Outcome, Source, Test, evaluate, recount};
use rdfq_dc::{Entity, Operator, Rule, Rules};
use rdfq_views::internal::relation::Relation;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::BTreeSet;

/// Between sources, a stated dependency says that their claims are about one and the same fact.
const CONTEST_TRUST: f64 = 20_000.0;
const MOST_BACKING: f64 = 4.0;
/// How many times as far a dependency is trusted if its many exceptions are all scattered.
const NOISY_TRUST: f64 = 4.0;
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

    fn dissent(&self, keys: &[Property], target: Property) -> Dissent {
        let mut numbers = FxHashMap::<SmallVec<[TermId; 3]>, u32>::default();
        let case = |(entity, _)| {
            let only = |property| match self.data.values(Cell { property, entity }) {
                &[only] => Some(only),
                _ => None,
            };
            let (key, next) =
                (keys.iter().map(|&it| only(it)).collect::<Option<_>>()?, numbers.len() as u32);
            Some([*numbers.entry(key).or_insert(next), only(target)?.0])
        };
        Dissent::of(self.data.index(target).by_subject().groups().filter_map(case).collect())
    }

    fn constraint(&self, rule: &Rule, bound: &BoundRule, outcome: &Outcome) -> Constraint {
        let record = [outcome.support, outcome.exceptions.len()];
        let dependency = self.as_dependency(bound);
        let orders_own_cells = |test: &Test| {
            matches!(test.right, Source::Column(Entity::A, _))
                && !matches!(test.operator, Operator::Equal | Operator::NotEqual)
        };
        let usual_trust = match &dependency {
            // Moments are measured, so equal ones come of one batch and of no law.
            Some((_, target))
                if self.data.column(*target).datatype.as_deref() == Some(xsd::DATE_TIME) =>
            {
                0.1
            }
            // Where several values are common, a different one is seldom a wrong one.
            Some((_, target)) => 8.0 / (1.0 + 100.0 * self.data.column(*target).many_valued),
            None if bound.tests.iter().all(orders_own_cells) => 30.0,
            None => 0.7,
        };
        let is_stated = rule.origin() == Origin::Stated;
        let family = match &dependency {
            _ if is_stated => Family::Stated,
            Some(_) => Family::Dependency,
            None if bound.tests.iter().all(orders_own_cells) => Family::Bound,
            None if bound.is_about_pairs()
                && bound.tests.iter().all(|it| it.operator == Operator::Equal) =>
            {
                Family::Key
            }
            None => Family::OtherRule,
        };
        let is_doubted = family == Family::Dependency && !outcome.exceptions.is_empty();
        let dissent = dependency
            .as_ref()
            .filter(|_| is_doubted)
            .map(|(keys, target)| self.dissent(keys, *target));
        let trust = match dissent {
            _ if is_stated => STATED_ODDS,
            Some(dissent) if dissent.is_noise() => NOISY_TRUST * usual_trust,
            // Errors that have come since do not make the rule less true.
            _ => {
                discovered_odds(usual_trust, rule.record().unwrap_or(record))
                    * (1.05 - dissent.map_or(0.05, |it| it.in_blocs))
            }
        };
        Constraint {
            kind: "rule",
            family,
            dissent,
            text: rule.text().to_owned(),
            record: Some(record),
            trust,
            is_stated,
            severity: if is_stated { Severity::Error } else { Severity::Warning },
            is_seen_by_context: dependency.is_some_and(|(keys, _)| keys.len() == 1),
        }
    }

    /// Rules must be the first constraints, since [`factors`](Self::factors) finds them by position.
    /// Where sources differ in reliability a majority proves nothing, so `doubt_majorities`.
    pub fn find_breaches(&self, doubt_majorities: bool, suspicions: &mut Suspicions) {
        let checked: Vec<_> = self.checked().enumerate().collect();
        let constraints = self.checked().map(|(rule, bound, outcome)| {
            let constraint = self.constraint(rule, bound, outcome);
            let is_contest =
                doubt_majorities && constraint.is_stated && self.as_dependency(bound).is_some();
            let is_own =
                |(_, column): (Entity, usize)| matches!(self.properties[column], Some((_, true)));
            let trust = match bound.tests.iter().flat_map(|test| test.cells()).all(is_own) {
                true if is_contest => CONTEST_TRUST,
                true => constraint.trust,
                // The value at the far end of a path is as likely to be the wrong one.
                false => constraint.trust.min(1.0),
            };
            Constraint { trust, ..constraint }
        });
        suspicions.constraints = constraints.collect();
        let breaches = checked.par_iter().flat_map_iter(|&(constraint, (rule, bound, outcome))| {
            let sides = self.sides(bound);
            let is_exception = |row: &&u32| outcome.exceptions.binary_search(row).is_ok();
            let is_close = |group: &&Vec<u32>| {
                doubt_majorities || 4 * group.iter().filter(is_exception).count() >= group.len()
            };
            let majorities = outcome.groups.iter().filter(is_close).flatten();
            let majorities =
                majorities.filter(|row| !is_exception(row)).map(|&row| (row, Role::Bystander));
            let rows =
                outcome.exceptions.iter().map(|&row| (row, Role::Exception)).chain(majorities);
            let columns = self.columns(bound);
            let is_kept = |entity: &TermId| {
                self.relation()
                    .entities()
                    .binary_search(entity)
                    .is_ok_and(|row| !is_exception(&&(row as u32)))
            };
            let is_key = bound.tests.iter().all(|test| test.operator == Operator::Equal);
            let breach = |(row, role)| {
                let breach = self.breach(constraint, bound, &columns, &sides, row, role);
                let rival = match breach.witnesses[..] {
                    [only] => Some(only),
                    _ => breach.witnesses.iter().copied().find(|it| is_key && is_kept(it)),
                };
                Breach { rival, ..breach }
            };
            let mut breaches: Vec<_> = rows.map(breach).collect();
            breaches.extend(self.gaps(constraint, rule, bound, &sides));
            breaches
        });
        suspicions.breaches = breaches.collect();
    }

    fn sides(&self, rule: &BoundRule) -> Vec<Side<'_>> {
        if rule.is_about_pairs() {
            Side::all(rule, self.relation(), &self.index)
        } else {
            Vec::new()
        }
    }

    fn breach(
        &self,
        constraint: usize,
        rule: &BoundRule,
        columns: &[(usize, Property)],
        sides: &[Side],
        row: u32,
        role: Role,
    ) -> Breach {
        let entity = self.entity(row);
        let cells: SmallVec<[_; 2]> =
            columns.iter().map(|&(_, property)| Cell { property, entity }).collect();
        let (mut conflicts, mut fellows) = (Vec::new(), Vec::new());
        for side in sides {
            for other in side.partners(row, None) {
                let holds =
                    |test: &Test| test.holds_on_rows(self.relation(), side.pair(row, other));
                if rule.tests.iter().all(holds) { &mut conflicts } else { &mut fellows }
                    .push(self.entity(other));
            }
        }
        let mut proposals =
            cells.first().map_or(Vec::new(), |cell| self.commonest(cell.property, &conflicts));
        for test in rule.tests.iter().filter(|test| test.operator == Operator::NotEqual) {
            if let (Source::Constant(code), Some(at)) =
                (test.right, columns.iter().position(|it| it.0 == test.column))
            {
                let value = self.relation().scale().term(code);
                proposals.extend(
                    (value.index() < self.data.store().term_count()).then_some((at, value)),
                );
            }
        }
        let detail = match conflicts.first() {
            Some(&other) => Detail::Partner(other),
            None => Detail::Cells,
        };
        let backing = self.backing(rule, conflicts.len(), fellows.len());
        Breach {
            constraint,
            entity,
            role,
            cells,
            fault: Fault::Rule,
            proposals,
            detail,
            witnesses: conflicts,
            fellows: if self.as_dependency(rule).is_some() { fellows } else { Vec::new() },
            is_explained: false,
            rival: None,
            backing,
        }
    }

    /// Against a rule of agreement, it is numbers that count: one dissenter among many is suspect,
    /// and one against one is not.
    fn backing(&self, rule: &BoundRule, conflicts: usize, fellows: usize) -> f64 {
        let asks_agreement = |test: &Test| test.is_across() && test.operator == Operator::NotEqual;
        if !rule.tests.iter().any(asks_agreement) {
            return USUAL_BACKING;
        }
        let most = if self.as_dependency(rule).is_some() { MOST_BACKING } else { USUAL_BACKING };
        backing_of(conflicts as f64 / (1 + fellows) as f64).min(most)
    }

    /// What is wrong in a breach of the rule that is this constraint.
    pub fn describe(&self, breach: &Breach, names: &Names) -> Option<String> {
        let other = if let Detail::Partner(other) = breach.detail { other } else { breach.entity };
        let (_, rule, _) = self.checked().nth(breach.constraint)?;
        let conflict = Conflict {
            data: self.data,
            names,
            binding: &self.binding,
            entities: [breach.entity, other],
        };
        conflict.describe(rule).filter(|_| rule.is_about_pairs() == (other != breach.entity))
    }

    /// The values of `property` that most of `entities` have, as proposals for a first cell.
    fn commonest(&self, property: Property, entities: &[TermId]) -> Vec<(usize, TermId)> {
        let values =
            entities.iter().flat_map(|&entity| self.data.values(Cell { property, entity }));
        let mut values: Vec<_> = values.copied().collect();
        values.sort_unstable();
        let mut runs: Vec<_> = values.chunk_by(PartialEq::eq).collect();
        runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
        runs.into_iter().take(2).map(|run| (0, run[0])).collect()
    }

    /// The empty cells that a dependency determines. A discovered one must also show that nearly
    /// every entity with its keys has the target, for in a graph most facts are simply not stated.
    fn gaps(
        &self,
        constraint: usize,
        rule: &Rule,
        bound: &BoundRule,
        sides: &[Side],
    ) -> Vec<Breach> {
        let (Some((_, property)), [side]) = (self.as_dependency(bound), sides) else {
            return Vec::new();
        };
        let needed = side.joins.iter().map(|&[own, _]| own).chain(bound.context.iter().copied());
        let mut keyed = self.relation().rows_with(needed);
        bound.members.iter().for_each(|members| keyed.intersect(members));
        let cell = |row| Cell { property, entity: self.entity(row) };
        let empty: Vec<_> =
            keyed.iter().filter(|&row| self.data.values(cell(row)).is_empty()).collect();
        let is_stated = rule.origin() == Origin::Stated;
        // A table's blanks are filled by the vote of all its columns.
        if !is_stated && (self.data.is_table_column(property) || 50 * empty.len() > keyed.len()) {
            return Vec::new();
        }
        let gap = |row| {
            let partners: Vec<_> =
                side.partners(row, None).into_iter().map(|it| self.entity(it)).collect();
            let is_alike =
                |&other: &TermId| self.data.classes(other) == self.data.classes(self.entity(row));
            let partners: Vec<_> =
                partners.into_iter().filter(|it| is_stated || is_alike(it)).collect();
            let gap = Breach::at(
                constraint,
                cell(row),
                Fault::TooFew,
                Detail::Partner(*partners.first()?),
            );
            Some(Breach {
                role: Role::Bystander,
                proposals: self.commonest(property, &partners),
                backing: backing_of(partners.len() as f64),
                witnesses: partners,
                ..gap
            })
        };
        empty.into_iter().filter_map(gap).collect()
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

    /// Factors for every variable in a rule's columns, since a repair must not break a rule either.
    pub fn factors(&self, variables: &Variables, suspicions: &Suspicions) -> Vec<Factor> {
        let by_column =
            (0..self.properties.len()).into_par_iter().map(|it| self.variables_in(it, variables));
        let grounding = Grounding { relation: self.relation(), by_column: by_column.collect() };
        let checked: Vec<_> = self.checked().zip(&suspicions.constraints).collect();
        let factors = checked.par_iter().flat_map_iter(|&((_, rule, _), constraint)| {
            let columns = self.columns(rule);
            let rows = columns.iter().flat_map(|&(column, _)| &grounding.by_column[column]);
            let mut rows: Vec<_> = rows.map(|&(row, ..)| row).collect();
            let mut context = self.relation().rows_with(rule.context.iter().copied());
            rule.members.iter().for_each(|members| context.intersect(members));
            rows.retain(|&row| context.contains(row));
            rows.sort_unstable();
            rows.dedup();
            let sides = if rows.is_empty() { Vec::new() } else { self.sides(rule) };
            let mut factors = Vec::new();
            for &row in &rows {
                let cells = columns
                    .iter()
                    .map(|&(_, property)| Cell { property, entity: self.entity(row) });
                let weight = variables.weight(constraint, cells);
                if sides.is_empty() {
                    factors.extend(grounding.factor(rule, [row; 2], weight));
                }
                for side in &sides {
                    grounding.pair_factors(rule, side, row, &rows, weight, &mut factors);
                }
            }
            factors
        });
        factors.collect()
    }

    fn variables_in(&self, column: usize, variables: &Variables) -> ColumnVariables {
        let Some((property, is_direct)) = self.properties[column] else { return Vec::new() };
        let relation = self.relation();
        let of_variable = |(number, variable): (u32, &crate::variable::Variable)| {
            let row = relation.entities().binary_search(&variable.cell.entity).ok()? as u32;
            let content = |choice: &Choice| match choice {
                Choice::Keep => Some(relation.values(&relation.cell(row, column)).into()),
                // Where the rest of a path would lead from another value is not worked out.
                _ if !is_direct => Some(SmallVec::new()),
                Choice::Retype(..) => Some(SmallVec::new()),
                _ => choice.values(self.data.values(variable.cell)).map(|values| {
                    let mut codes: SmallVec<_> =
                        values.iter().filter_map(|&it| relation.scale().code(it)).collect();
                    codes.sort_unstable();
                    codes
                }),
            };
            Some((
                row,
                number,
                variable.states.iter().map(|state| content(&state.outcome)).collect(),
            ))
        };
        variables.of_property(property).filter_map(of_variable).collect()
    }
}

/// Five witnesses bear a rule out as far as it is trusted, and ten as far as any number can.
fn backing_of(witnesses: f64) -> f64 {
    (witnesses / 5.0).powi(2).min(MOST_BACKING)
}
