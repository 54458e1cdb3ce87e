//! The entities that break each rule, and how far that speaks against them.

use super::RuleSet;
use crate::constraints::conflict::Conflict;
use crate::constraints::partners::Side;
use crate::constraints::{
    Breach, Constraint, Detail, Family, Fault, Role, Suspicions, USUAL_BACKING,
};
use crate::data::{Cell, Property};
use rayon::prelude::*;
use rdfq_check::internal::{Dissent, STATED_ODDS, discovered_odds};
use rdfq_check::{Origin, Severity};
use rdfq_core::internal::{Names, TermId, xsd};
use rdfq_dc::internal::{BoundRule, Outcome, Source, Test};
use rdfq_dc::{Entity, Operator, Rule};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Between sources, a stated dependency says that their claims are about one and the same fact.
const CONTEST_TRUST: f64 = 20_000.0;
const MOST_BACKING: f64 = 4.0;
/// How many times as far a dependency is trusted if its many exceptions are all scattered.
const NOISY_TRUST: f64 = 4.0;

impl RuleSet<'_> {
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
}

/// Five witnesses bear a rule out as far as it is trusted, and ten as far as any number can.
fn backing_of(witnesses: f64) -> f64 {
    (witnesses / 5.0).powi(2).min(MOST_BACKING)
}
