//! Rules meet a graph: paths become columns, and constants become codes.
#![allow(missing_docs, reason = "internal")]

use crate::bound::{BoundRule, Source, Test};
use crate::check::change::affected;
use crate::computed::Computed;
use crate::context::members;
use crate::rule::{Operand, Operator, Predicate, Rule};
use crate::rules::Rules;
use rayon::prelude::*;
use rdfq_check::Origin;
use rdfq_core::internal::{Store, TermId, stand_ins, xsd};
use rdfq_core::overlay::Overlay;
use rdfq_core::path::Path;
use rdfq_core::{Control, Error, Graph, Term};
use rdfq_views::internal::relation::{Code, Relation, RowSet, Scale};
use std::sync::Arc;

/// One relation with a column for every path that the rules use. Its rows are in the order of ids.
pub struct Binding {
    pub relation: Relation,
    /// The path of each column. After these come the answers of the computed predicates.
    pub paths: Vec<Path>,
    /// In the order of the rules.
    pub rules: Vec<BoundRule>,
    /// The constants that the graph lacks, as the relation's scale numbers them.
    pub outside: Vec<Term>,
}

impl Binding {
    pub fn new(graph: &Graph, rules: &Rules) -> Result<Self, Error> {
        Self::whole(graph, rules, &Control::new())
    }

    /// For all of the data, in which it can be told what stands for a missing value. Discovery
    /// passed over those, and so do its rules.
    pub(crate) fn whole(graph: &Graph, rules: &Rules, control: &Control) -> Result<Self, Error> {
        let binding = Self::over(graph, rules, paths_of(rules, graph)?, control)?;
        Ok(binding.without_stand_ins(graph.store(), rules))
    }

    /// As [`whole`](Self::whole), for a graph as a change leaves it, which is not copied. The rules
    /// must [see changes](Rule::sees_changes).
    pub(crate) fn after(change: &Overlay, rules: &Rules, control: &Control) -> Result<Self, Error> {
        let (graph, paths) = (change.graph(), paths_of(rules, change.graph())?);
        let (store, changed) = (graph.store(), Vec::from_iter(change.changed_ids()));
        let new = (store.term_count()..change.term_count()).map(|id| TermId(id as u32));
        let outside =
            with_constants(new.map(|id| change.term(id).to_term()).collect(), rules, store);
        let affected = Vec::from_iter(affected(change, &changed, &paths));
        let mut entities = entities(store, &paths);
        entities.extend(affected.iter().filter(|&&it| !store.is_guest(it)));
        entities.sort();
        entities.dedup();
        let scale = Arc::new(Scale::new(store, &outside));
        let relation = Relation::amended(store, scale, entities, &paths, Some((change, &affected)));
        let binding = Self { relation, paths, rules: Vec::new(), outside };
        Ok(binding.bound(graph, rules, control)?.without_stand_ins(store, rules))
    }

    fn without_stand_ins(mut self, store: &Store, rules: &Rules) -> Self {
        let passes_over = |rule: &Rule| passes_over_stand_ins(rules, rule);
        if !rules.iter().any(passes_over) {
            return self;
        }
        let entities = self.relation.entities();
        let holders = |path: &Path| {
            let index = path.as_property().and_then(|it| store.property(store.id(it)?));
            let holders = index.into_iter().flat_map(|index| {
                stand_ins(store, index).into_iter().flat_map(|it| index.by_object().get(it))
            });
            Vec::from_iter(holders.filter_map(|it| entities.binary_search(it).ok()))
        };
        let holders: Vec<_> = self.paths.par_iter().map(holders).collect();
        for (rule, bound) in rules.iter().zip(&mut self.rules).filter(|it| passes_over(it.0)) {
            let is_own =
                |path: &Path| rule.cells().any(|it| it.1 == path) || rule.context.contains(path);
            let own = self.paths.iter().zip(&holders).filter(|it| !it.1.is_empty() && is_own(it.0));
            let void = RowSet::of(entities.len(), own.flat_map(|it| it.1).map(|&row| row as u32));
            if !void.is_empty() {
                let all = bound.members.take().unwrap_or_else(|| RowSet::all(entities.len()));
                bound.members =
                    Some(RowSet::of(entities.len(), all.iter().filter(|&row| !void.contains(row))));
            }
        }
        self
    }

    /// `paths` are all those of the rules. The graph need not have their properties.
    pub(crate) fn over(
        graph: &Graph,
        rules: &Rules,
        paths: Vec<Path>,
        control: &Control,
    ) -> Result<Self, Error> {
        let store = graph.store();
        let outside = with_constants(Vec::new(), rules, store);
        let scale = Arc::new(Scale::new(store, &outside));
        let relation = Relation::new(store, scale, entities(store, &paths), &paths);
        Self { relation, paths, rules: Vec::new(), outside }.bound(graph, rules, control)
    }

    fn bound(mut self, graph: &Graph, rules: &Rules, control: &Control) -> Result<Self, Error> {
        self.rules =
            rules.iter().map(|it| self.bind(it, graph, control)).collect::<Result<_, _>>()?;
        Ok(self)
    }

    /// There is none for a placeholder.
    fn code(&self, value: &Term, store: &Store) -> Option<Code> {
        let outside = self.outside.iter().position(|other| other == value);
        let id = store.id(value).or(outside.map(|at| TermId((store.term_count() + at) as u32)))?;
        self.relation.scale().code(id)
    }

    fn column(&self, path: &Path) -> usize {
        self.paths.iter().position(|other| other == path).expect("every path has a column")
    }

    fn test(&mut self, predicate: &Predicate, store: &Store) -> Result<Test, String> {
        let Predicate { left, operator, right } = predicate;
        let Some((entity, path)) = left.as_cell().filter(|_| !predicate.is_computed()) else {
            return self.computed_test(predicate, store);
        };
        let right = match right {
            Some(Operand::Cell(entity, path)) => Source::Column(*entity, self.column(path)),
            Some(Operand::Constant(value)) => {
                Source::Constant(self.code(value, store).ok_or_else(|| {
                    format!(
                        "{value} counts as a missing value, which equals nothing; test with ABSENT"
                    )
                })?)
            }
            _ => Source::Nothing,
        };
        Ok(Test { entity, column: self.column(path), operator: *operator, right })
    }

    fn computed_test(&mut self, predicate: &Predicate, store: &Store) -> Result<Test, String> {
        let computed = Computed::new(predicate, store);
        let codes =
            [false, true].map(|it| self.code(&answer(it), store).expect("both are on the scale"));
        let rows = self.relation.rows_with(computed.paths.iter().map(|it| self.column(it)));
        let cell = |row: u32| {
            let holds = computed.holds(self.relation.entities()[row as usize])?;
            Ok(holds.map(|it| (row, codes[usize::from(it)])))
        };
        let cells: Result<Vec<_>, String> =
            Vec::from_iter(rows.iter()).into_par_iter().map(cell).collect();
        let column = self.relation.push_column(cells?.into_iter().flatten());
        // An equality is a premise, and says which entities the rule tests.
        let test = match predicate.operator {
            Operator::Equal | Operator::In | Operator::Matches => {
                Test::constant(column, Operator::Equal, codes[1])
            }
            _ => Test::constant(column, Operator::NotEqual, codes[0]),
        };
        Ok(Test { entity: predicate.cells().next().expect("it has a cell").0, ..test })
    }

    fn bind(&mut self, rule: &Rule, graph: &Graph, control: &Control) -> Result<BoundRule, Error> {
        let store = graph.store();
        let members =
            rule.query.as_ref().map(|query| members(query, rule, graph, control)).transpose()?.map(
                |members| {
                    let entities = self.relation.entities();
                    let rows = members
                        .iter()
                        .filter_map(|member| entities.binary_search(&store.id(member)?).ok());
                    RowSet::of(entities.len(), rows.map(|row| row as u32))
                },
            );
        let tests = rule.predicates.iter().map(|it| self.test(it, store)).collect::<Result<_, _>>();
        let tests = tests.map_err(|cause| Error::invalid_input(rule.place(), cause))?;
        // Another rule's inverse path may have added rows that are nobody's subject.
        let asks_for_absence =
            rule.predicates.iter().any(|predicate| predicate.operator == Operator::Absent);
        let subjects = (asks_for_absence && members.is_none()).then(|| {
            let rows = (0..)
                .zip(self.relation.entities())
                .filter(|&(_, &entity)| store.signature_of(entity).is_some());
            RowSet::of(self.relation.entities().len(), rows.map(|(row, _)| row))
        });
        Ok(BoundRule {
            context: rule.context.iter().map(|it| self.column(it)).collect(),
            members,
            subjects,
            tests,
        })
    }
}

/// Adds the constants that the graph lacks.
fn with_constants(mut outside: Vec<Term>, rules: &Rules, store: &Store) -> Vec<Term> {
    let answers = [false, true].map(answer);
    let answers = answers.iter().filter(|_| rules.iter().any(Rule::is_computed));
    for value in rules.iter().flat_map(Rule::constants).chain(answers) {
        if store.id(value).is_none() && !outside.contains(value) {
            outside.push(value.clone());
        }
    }
    outside
}

fn answer(holds: bool) -> Term {
    Term::typed(&holds.to_string(), xsd::BOOLEAN)
}

/// The distinct paths of some rules. It is an error for the graph to lack one of their properties.
pub(crate) fn paths_of(rules: &Rules, graph: &Graph) -> Result<Vec<Path>, Error> {
    rules.iter().try_for_each(|rule| rule.check_properties(graph))?;
    Ok(distinct_paths(rules))
}

pub(crate) fn distinct_paths(rules: &Rules) -> Vec<Path> {
    let mut paths = Vec::new();
    for path in rules.iter().flat_map(|rule| rule.cells().map(|it| it.1).chain(&rule.context)) {
        if !paths.contains(path) {
            paths.push(path.clone());
        }
    }
    paths
}

pub(crate) fn passes_over_stand_ins(rules: &Rules, rule: &Rule) -> bool {
    let is_meaningful = rules.thresholds.is_none_or(|it| !it.tolerance_counts_pairs);
    is_meaningful && rule.origin() == Origin::Discovered && rule.record().is_some()
}

/// Every subject, and every node at which a path starts backwards.
fn entities(store: &Store, paths: &[Path]) -> Vec<TermId> {
    let mut entities: Vec<_> = store.all_subjects().collect();
    for path in paths {
        let first = if let Path::Sequence(steps) = path { &steps[0] } else { path };
        if let Path::Inverse(step) = first
            && let Some(index) =
                step.as_property().and_then(|property| store.property(store.id(property)?))
        {
            entities.extend(index.by_object().keys());
        }
    }
    entities.retain(|&it| !store.is_guest(it));
    entities.sort();
    entities.dedup();
    entities
}
