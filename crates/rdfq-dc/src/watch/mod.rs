//! Rules that are kept up as a graph changes.
//!
//! What a rule asks of one entity is read by the ordinary binding, from an excerpt of the changed
//! entities. What it asks of a pair is kept by its [`Cohorts`].
#![allow(missing_docs, reason = "internal")]

mod cohorts;
mod evidence;
#[cfg(test)]
mod tests;
mod values;

use crate::binding::{Binding, distinct_paths, passes_over_stand_ins};
use crate::bound::{BoundRule, Source, Test};
use crate::check::change::{affected, excerpt};
use crate::rule::{Entity, Rule};
use crate::rules::Rules;
use cohorts::{Across, Cohorts, Traits};
use rdfq_check::Evidence;
use rdfq_core::internal::{TermId, stand_ins};
use rdfq_core::overlay::Overlay;
use rdfq_core::path::{Path, internal::Walk};
use rdfq_core::{Control, Graph, Term};
use values::Spellings;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub support: usize,
    /// Entities, or ordered pairs.
    pub violations: u64,
    pub exceptions: usize,
}

impl Tally {
    fn exchange(&mut self, old: Self, new: Self) {
        self.support = self.support + new.support - old.support;
        self.violations = self.violations + new.violations - old.violations;
        self.exceptions = self.exceptions + new.exceptions - old.exceptions;
    }
}

/// A rule's position, an entity, and what the rule now has against it.
type News = Vec<(usize, Term, Option<Evidence>)>;

pub struct Watch {
    rules: Rules,
    paths: Vec<Path>,
    /// By path, what stood for a missing value at the start.
    stand_ins: Vec<Vec<Term>>,
    spellings: Spellings,
    /// By rule. `None` once it has been given up.
    cohorts: Vec<Option<Cohorts>>,
    /// Why something is not kept up.
    pub gap: Option<String>,
}

impl Watch {
    /// It must be [started](Self::start) next.
    pub fn new(graph: &Graph, all: &Rules) -> Self {
        let rules = all.filtered(|it| it.query().is_none());
        let gap = all.iter().find(|it| it.query().is_some());
        let gap =
            gap.map(|it| format!("“{}” is not kept up, as its context is a query", it.text()));
        let (paths, store) = (distinct_paths(&rules), graph.store());
        let of_path = |path: &Path| {
            let index = path.as_property().and_then(|it| store.property(store.id(it)?));
            let ids = index.into_iter().flat_map(|index| stand_ins(store, index));
            ids.map(|it| store.term(it).to_term()).collect()
        };
        let stand_ins = paths.iter().map(of_path).collect();
        Self { rules, paths, stand_ins, spellings: Spellings::default(), cohorts: Vec::new(), gap }
    }

    /// Forgets all, and reads an overlay that has no changes yet.
    pub fn start(&mut self, graph: &Overlay) -> News {
        (self.spellings, self.cohorts) = Default::default();
        self.read(graph, graph.graph(), None)
    }

    /// `graph` has been changed in these triples since the last call.
    pub fn follow(&mut self, graph: &Overlay, changed: &[[TermId; 3]]) -> News {
        if self.rules.is_empty() {
            return News::new();
        }
        let entities = affected(graph, changed, &self.paths);
        self.read(graph, &excerpt(graph, &entities, &self.paths), Some(Vec::from_iter(entities)))
    }

    pub fn tallies(&self) -> impl Iterator<Item = (&Rule, Tally)> {
        self.rules
            .iter()
            .zip(&self.cohorts)
            .filter_map(|(rule, it)| Some((rule, it.as_ref()?.tally())))
    }

    /// `copy` has all that the rules see of `entities`, or with `None` is the graph itself.
    fn read(&mut self, graph: &Overlay, copy: &Graph, entities: Option<Vec<TermId>>) -> News {
        let binding = match Binding::over(copy, &self.rules, self.paths.clone(), &Control::new()) {
            Ok(binding) => binding,
            Err(cause) => {
                self.gap = Some(format!("the rules are no longer kept up: {cause}"));
                self.cohorts = self.rules.iter().map(|_| None).collect();
                return News::new();
            }
        };
        let (relation, mut news) = (&binding.relation, News::new());
        let row_of = |id| {
            let own = copy.store().id_of(graph.term(id))?;
            relation.entities().binary_search(&own).ok().map(|row| row as u32)
        };
        let rows: Vec<_> = match entities {
            Some(entities) => entities.into_iter().map(|id| (id, row_of(id))).collect(),
            None => relation.entities().iter().copied().zip((0..).map(Some)).collect(),
        };
        let walks = Vec::from_iter(self.paths.iter().map(|it| Walk::new(it, graph)));
        for (position, (rule, bound)) in self.rules.iter().zip(&binding.rules).enumerate() {
            let (premise, columns) = (bound.premise(), compared_columns(bound));
            if position == self.cohorts.len() {
                self.cohorts.push(Some(no_cohorts(bound, &columns, &premise)));
            }
            let Some(cohorts) = &mut self.cohorts[position] else { continue };
            let voids = Vec::from_iter(self.paths.iter().zip(&walks).zip(&self.stand_ins).filter(
                |((path, _), voids)| {
                    !voids.is_empty()
                        && passes_over_stand_ins(&self.rules, rule)
                        && (rule.cells().any(|it| it.1 == *path) || rule.context.contains(path))
                },
            ));
            let is_void = |id| {
                voids.iter().any(|((_, walk), voids)| {
                    let mut values = walk.ends(&[id], graph).into_iter();
                    values.any(|it| voids.contains(&graph.term(it).to_term()))
                })
            };
            let sides = [Entity::A, Entity::B].map(|it| (it, bound.rows_for(it, relation)));
            let mut traits = |id, row| {
                let meets = |tests: &[Test]| {
                    sides.each_ref().map(|(side, rows)| {
                        let mut own =
                            tests.iter().filter(|it| !it.is_across() && it.entity == *side);
                        rows.contains(row) && own.all(|it| it.holds_on_rows(relation, [row; 2]))
                    })
                };
                let is_tested =
                    Some(meets(&premise)).filter(|it| it.contains(&true) && !is_void(id))?;
                let cell = |&at: &usize| self.spellings.cell(graph, walks[at].ends(&[id], graph));
                let cells = columns.iter().map(cell).collect();
                Some(Traits { may_break: meets(&bound.tests), is_tested, cells })
            };
            let described = rows.iter().map(|&(id, row)| (id, row.and_then(|it| traits(id, it))));
            let Some(entities) = cohorts.update(graph, described) else {
                self.gap = Some(format!(
                    "“{}” is not kept up, as it compares too many pairs",
                    rule.text()
                ));
                self.cohorts[position] = None;
                continue;
            };
            news.extend(entities.into_iter().map(|id| {
                let evidence =
                    evidence::against(graph, &self.rules.names, rule, id, cohorts.blame(id));
                (position, graph.term(id).to_term(), evidence)
            }));
        }
        news
    }
}

/// The columns in which a rule compares one entity with the other.
fn compared_columns(rule: &BoundRule) -> Vec<usize> {
    let across = rule.tests.iter().filter(|it| it.is_across());
    let mut columns = Vec::from_iter(across.flat_map(|it| it.cells()).map(|it| it.1));
    columns.sort_unstable();
    columns.dedup();
    columns
}

fn no_cohorts(rule: &BoundRule, columns: &[usize], premise: &[Test]) -> Cohorts {
    let cell = |column| columns.partition_point(|&it| it < column);
    let across = rule.tests.iter().filter(|it| it.is_across()).filter_map(|test| {
        let Source::Column(_, right) = test.right else { return None };
        Some(Across { left: cell(test.column), operator: test.operator, right: cell(right) })
    });
    Cohorts::new(
        rule.is_about_pairs().then(|| across.collect()),
        premise.iter().any(|it| it.is_across()),
    )
}
