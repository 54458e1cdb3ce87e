//! Keeps each rule for its most general views only, and says those views in the fewest words.

use super::redundancy::Counted;
use crate::bound::{BoundRule, Test};
use crate::check::support;
use crate::discovery::table::Table;
use crate::discovery::{Found, Harvest};
use crate::rule::{Entity, Measures, Operator};
use rayon::prelude::*;
use rdfq_core::Control;
use rdfq_core::internal::{Stop, TermId};
use rdfq_views::internal::relation::RowSet;
use rdfq_views::{View, Views};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(super) struct Contexts<'a> {
    table: &'a Table<'a>,
    /// Each view with its columns.
    views: Vec<(&'a View, Vec<usize>)>,
    are_relaxed: bool,
    /// Each view comes with the number of violations in it.
    views_of_rule: FxHashMap<Vec<Test>, SmallVec<[(usize, u64); 2]>>,
}

/// What decides a rule's context and support: its view, the columns that it needs of `a` and of
/// `b`, and its premise.
type Footing = (usize, [Vec<usize>; 2], Vec<Test>);

impl<'a> Contexts<'a> {
    pub fn new(table: &'a Table<'a>, views: &'a Views, are_relaxed: bool) -> Self {
        let columns = |view: &View| {
            view.properties().iter().filter_map(|property| table.column_of(property)).collect()
        };
        Self {
            table,
            views: views.iter().map(|view| (view, columns(view))).collect(),
            are_relaxed,
            views_of_rule: FxHashMap::default(),
        }
    }

    pub fn add(&mut self, view: usize, rules: Vec<Counted>) {
        let is_as_general = |one: usize, other: usize| {
            !self.are_relaxed
                && self.views[one].1.iter().all(|column| self.views[other].1.contains(column))
        };
        for (rule, violations) in rules {
            let views = self.views_of_rule.entry(rule).or_default();
            if !views.iter().any(|&(other, _)| is_as_general(other, view)) {
                views.retain(|&mut (other, _)| !is_as_general(view, other));
                views.push((view, violations));
            }
        }
    }

    /// The rules with their measures, the shortest and best supported first.
    pub fn into_rules(mut self, control: &Control) -> Harvest {
        let mut by_footing = FxHashMap::<Footing, Vec<Counted>>::default();
        for (mut tests, views) in std::mem::take(&mut self.views_of_rule) {
            tests.sort_by_key(|test| test.operator != Operator::Equal);
            let rule = BoundRule::new(tests);
            let needed = [Entity::A, Entity::B].map(|entity| self.gaps(&rule, entity));
            for (view, violations) in views {
                by_footing
                    .entry((view, needed.clone(), rule.premise()))
                    .or_default()
                    .push((rule.tests.clone(), violations));
            }
        }
        // Past the time limit, what was found is still worth its measures, which are quick.
        let unhurried = Control::new();
        let control = if control.is_cancelled() { control } else { &unhurried };
        let measured: Vec<_> = by_footing
            .into_par_iter()
            .map(|((view, ..), rules)| self.measured(view, rules, control))
            .collect();
        let stop = measured.iter().find_map(|rules| rules.as_ref().err().cloned());
        let mut found: Vec<_> = measured.into_iter().flatten().flatten().collect();
        found.par_sort_unstable_by(|x, y| {
            let by_score = x.measures.by_rank(&y.measures);
            by_score.then_with(|| {
                (&x.rule.tests, &x.rule.context, &x.query).cmp(&(
                    &y.rule.tests,
                    &y.rule.context,
                    &y.query,
                ))
            })
        });
        (found, stop)
    }

    /// The columns that the rule compares of `entity`, of those that some entity lacks, and a mark
    /// if it compares any at all. Rules that agree in this apply to the same entities.
    fn gaps(&self, rule: &BoundRule, entity: Entity) -> Vec<usize> {
        let row_count = self.table.relation.entities().len();
        let columns = columns_of(rule, entity).map(|column| {
            if self.table.columns[column].filled < row_count { column } else { usize::MAX }
        });
        let mut columns: Vec<_> = columns.collect();
        columns.sort_unstable();
        columns.dedup();
        columns
    }

    /// `rules` have one footing.
    fn measured(
        &self,
        view: usize,
        rules: Vec<Counted>,
        control: &Control,
    ) -> Result<Vec<Found>, Stop> {
        let relation = &self.table.relation;
        let (first, query) = self.placed(view, BoundRule::new(rules[0].0.clone()))?;
        let support = support(relation, &first, control)?;
        let measure = |(tests, violations): Counted| {
            let rule = BoundRule { tests, ..first.clone() };
            let reach = (support as f64).ln_1p() / (relation.entities().len() as f64).ln_1p();
            let score = (1.0 + reach) / 2.0 / (rule.tests.len() + rule.context.len()) as f64;
            let measures = Measures {
                support,
                exceptions: violations as usize,
                exceptions_are_pairs: rule.is_about_pairs(),
                score: Some(score),
            };
            Found { rule, query: query.clone(), measures }
        };
        Ok(rules.into_iter().map(measure).collect())
    }

    /// Gives the rule a context that selects its view's rows.
    fn placed(
        &self,
        view: usize,
        mut rule: BoundRule,
    ) -> Result<(BoundRule, Option<String>), Stop> {
        let (view, columns) = &self.views[view];
        let entities = self.table.relation.entities();
        if self.are_relaxed {
            let rows = view
                .subject_ids(self.table.graph)
                .into_iter()
                .filter_map(|id| entities.binary_search(&id).ok());
            let members = RowSet::of(entities.len(), rows.map(|row| row as u32));
            let applies_outside = |entity| {
                let rows = rule.rows_for(entity, &self.table.relation);
                rows.count_shared(&members) < rows.len()
            };
            if !(applies_outside(Entity::A) || rule.is_about_pairs() && applies_outside(Entity::B))
            {
                return Ok((rule, None));
            }
            let query = view.to_sparql().map_err(|error| Stop::Budget(error.to_string()))?;
            return Ok((BoundRule { members: Some(members), ..rule }, Some(query)));
        }
        let of_both = columns_of(&rule, Entity::A).filter(|&column| {
            !rule.is_about_pairs() || columns_of(&rule, Entity::B).any(|other| other == column)
        });
        let implied: Vec<_> = of_both.collect();
        let mut context: Vec<_> =
            columns.iter().copied().filter(|column| !implied.contains(column)).collect();
        for column in context.clone() {
            let others = context.iter().chain(&implied).copied().filter(|&other| other != column);
            if self.subjects_with(others) == view.support() {
                context.retain(|&other| other != column);
            }
        }
        rule.context = context;
        Ok((rule, None))
    }

    fn subjects_with(&self, columns: impl Iterator<Item = usize>) -> usize {
        let store = self.table.graph.store();
        let ids: Vec<TermId> = columns
            .filter_map(|column| store.id(self.table.columns[column].path.as_property()?))
            .collect();
        let having = store.signatures().iter().filter(|signature| {
            ids.iter().all(|id| signature.properties.binary_search(id).is_ok())
        });
        having.map(|signature| signature.subjects).sum()
    }
}

fn columns_of(rule: &BoundRule, entity: Entity) -> impl Iterator<Item = usize> + '_ {
    rule.tests
        .iter()
        .flat_map(|test| test.cells())
        .filter(move |&(whose, _)| whose == entity)
        .map(|(_, column)| column)
}
