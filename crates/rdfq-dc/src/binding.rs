//! Rules meet a graph: paths become columns, and constants become codes.
#![allow(missing_docs, reason = "internal")]

use crate::bound::{BoundRule, Source, Test};
use crate::context::members;
use crate::rule::{Operand, Operator, Predicate, Rule};
use crate::rules::Rules;
use rdfq_core::internal::{Names, Store, TermId};
use rdfq_core::path::Path;
use rdfq_core::relation::{Relation, RowSet, Scale};
use rdfq_core::{Control, Error, Graph, Term};
use std::sync::Arc;

/// One relation with a column for every path that the rules use. Its rows are in the order of ids.
pub struct Binding {
    pub relation: Relation,
    /// The path of each column.
    pub paths: Vec<Path>,
    /// In the order of the rules.
    pub rules: Vec<BoundRule>,
    /// The constants that the graph lacks, as the relation's scale numbers them.
    pub outside: Vec<Term>,
}

impl Binding {
    pub fn new(graph: &Graph, rules: &Rules) -> Result<Self, Error> {
        Self::over(graph, rules, paths_of(rules, graph)?, &Control::new())
    }

    /// `paths` are all those of the rules. The graph need not have their properties.
    pub(crate) fn over(
        graph: &Graph,
        rules: &Rules,
        paths: Vec<Path>,
        control: &Control,
    ) -> Result<Self, Error> {
        let store = graph.store();
        let mut outside = Vec::new();
        for operand in rules.iter().flat_map(Rule::operands) {
            match operand {
                Operand::Constant(value)
                    if store.id(value).is_none() && !outside.contains(value) =>
                {
                    outside.push(value.clone())
                }
                _ => {}
            }
        }
        let scale = Arc::new(Scale::new(store, &outside));
        let relation = Relation::new(store, scale, entities(store, &paths), &paths);
        let mut binding = Self { relation, paths, rules: Vec::new(), outside };
        binding.rules = rules
            .iter()
            .map(|rule| binding.bind(rule, graph, control))
            .collect::<Result<_, _>>()?;
        Ok(binding)
    }

    fn bind(&self, rule: &Rule, graph: &Graph, control: &Control) -> Result<BoundRule, Error> {
        let store = graph.store();
        let column = |path: &Path| {
            self.paths.iter().position(|other| other == path).expect("every path has a column")
        };
        let source = |operand: &Operand| match operand {
            Operand::Cell(entity, path) => Ok(Source::Column(*entity, column(path))),
            Operand::Constant(value) => {
                let outside_id = || {
                    self.outside
                        .iter()
                        .position(|other| other == value)
                        .map(|at| TermId((store.term_count() + at) as u32))
                };
                let code = store
                    .id(value)
                    .or_else(outside_id)
                    .and_then(|id| self.relation.scale().code(id));
                let cause = || {
                    format!(
                        "{value} counts as a missing value, which equals nothing; test with ABSENT"
                    )
                };
                code.map(Source::Constant)
                    .ok_or_else(|| Error::invalid_input(rule.place(), cause()))
            }
        };
        let test = |Predicate { left, operator, right }: &Predicate| {
            let (entity, path) = left.as_cell().expect("the left side is a cell");
            let right = right.as_ref().map_or(Ok(Source::Nothing), source)?;
            Ok(Test { entity, column: column(path), operator: *operator, right })
        };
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
        let tests = rule.predicates.iter().map(test).collect::<Result<_, Error>>()?;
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
            context: rule.context.iter().map(column).collect(),
            members,
            subjects,
            tests,
        })
    }
}

/// The distinct paths of some rules. It is an error for the graph to lack one of their properties.
pub(crate) fn paths_of(rules: &Rules, graph: &Graph) -> Result<Vec<Path>, Error> {
    let mut paths = Vec::new();
    for rule in rules {
        for path in rule.cells().map(|(_, path)| path).chain(&rule.context) {
            if !paths.contains(path) {
                check_properties(path, rule, graph)?;
                paths.push(path.clone());
            }
        }
    }
    Ok(paths)
}

fn check_properties(path: &Path, rule: &Rule, graph: &Graph) -> Result<(), Error> {
    let store = graph.store();
    let is_known = |property: &Term| {
        store.id(property).and_then(|id| store.property(id)).is_some()
            || store.provenance().column(property).is_some()
    };
    match path.properties().into_iter().find(|property| !is_known(property)) {
        Some(unknown) => Err(Error::invalid_input(
            rule.place(),
            Names::new(graph).unknown_property(unknown.text()),
        )),
        None => Ok(()),
    }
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
    entities.sort();
    entities.dedup();
    entities
}
