//! How a shapes graph says that a constraint was discovered, and how well it held.

use super::discovered::{DiscoveredConstraint, mark};
use super::document::{Document, Object, Statement, VERSION_PROPERTY, number};
use super::layout::NAMESPACE;
use crate::Shapes;
use crate::model::{Constraint, sh};
use crate::probe::ConstraintId;
use rdfq_core::Term;
use rustc_hash::FxHashMap;

pub(super) const PREFIX: (&str, &str) = ("rdfq", "urn:rdfq:");
/// From a node shape to the mark of its part of the data, where its target does not tell.
pub(super) const PART: &str = "urn:rdfq:part";
const DISCOVERED: &str = "urn:rdfq:discovered";
const PARAMETER: &str = "urn:rdfq:parameter";
/// Only where the shape has the parameter several times.
const VALUE: &str = "urn:rdfq:value";
const SUPPORT: &str = "urn:rdfq:support";
const EXCEPTIONS: &str = "urn:rdfq:exceptions";

/// The document with a record for each constraint, after those of its shape.
pub(super) fn added_to(document: &Document, constraints: &[DiscoveredConstraint]) -> Document {
    let block = |(shape, statements): &(Term, Vec<Statement>)| {
        let record = |statement: &Statement| {
            let found = &constraints[statement.constraint?];
            let has_twin =
                statements.iter().filter(|it| it.property == statement.property).count() > 1;
            let mut keys = vec![(PARAMETER, Object::Term(statement.property.clone()))];
            if has_twin && matches!(statement.object, Object::Term(_)) {
                keys.push((VALUE, statement.object.clone()));
            }
            let figures = [(SUPPORT, found.support()), (EXCEPTIONS, found.exception_count())];
            keys.extend(figures.map(|(key, figure)| (key, Object::Term(number(figure as u64)))));
            Some(Statement {
                property: Term::iri(DISCOVERED),
                object: Object::Node(keys),
                constraint: None,
            })
        };
        (
            shape.clone(),
            statements.iter().cloned().chain(statements.iter().filter_map(record)).collect(),
        )
    };
    Document(document.0.iter().map(block).collect())
}

/// The constraints of some shapes that were discovered, and not written by a person.
pub struct Records(FxHashMap<ConstraintId, Option<[usize; 2]>>);

impl Records {
    /// Version 1 kept no records, and its shapes are known by their IRIs.
    pub fn of(shapes: &Shapes) -> Self {
        let graph = &shapes.graph;
        let versions =
            graph.store().property_named(VERSION_PROPERTY).map(|it| it.by_subject().values());
        let has_version_1 =
            versions.is_none_or(|all| all.iter().any(|&it| graph.store().term(it).text() == "1"));
        let keys = [DISCOVERED, PARAMETER, VALUE, SUPPORT, EXCEPTIONS].map(Term::iri);
        let mut all = FxHashMap::default();
        for (position, shape) in shapes.shapes.iter().enumerate() {
            let read = |record: Term| {
                let [parameter, value, support, exceptions] =
                    [1, 2, 3, 4].map(|key| graph.objects(&record, &keys[key]).next());
                Some((
                    parameter?,
                    value,
                    [support?.text().parse().ok()?, exceptions?.text().parse().ok()?],
                ))
            };
            let records: Vec<_> = graph.objects(&shape.id, &keys[0]).filter_map(read).collect();
            let is_old =
                has_version_1 && records.is_empty() && shape.id.text().starts_with(NAMESPACE);
            for (at, constraint) in shape.constraints.iter().enumerate() {
                let own = records.iter().filter(|(parameter, value, _)| {
                    *parameter == sh(constraint.parameter())
                        && value.as_ref().is_none_or(|it| Some(it) == mark(shapes, constraint))
                });
                let figures = own.map(|&(.., figures)| figures).min();
                if figures.is_some() || is_old {
                    all.insert(ConstraintId { shape: position, constraint: at }, figures);
                }
            }
        }
        Self(all)
    }

    /// Whether no person wrote it.
    pub fn is_discovered(&self, constraint: ConstraintId) -> bool {
        self.0.contains_key(&constraint)
    }

    /// The entities that it tested and those that broke it, when it was found.
    pub fn figures(&self, constraint: ConstraintId) -> Option<[usize; 2]> {
        *self.0.get(&constraint)?
    }

    /// Whether all that a shape and its property shapes ask for was discovered.
    pub(super) fn cover(&self, shapes: &Shapes, root: usize) -> bool {
        let constraints = |shape: usize| {
            let all = shapes.shapes[shape].constraints.iter().enumerate();
            all.map(move |(constraint, it)| (ConstraintId { shape, constraint }, it))
        };
        constraints(root).all(|(id, constraint)| match *constraint {
            Constraint::Property(shape) => constraints(shape).all(|(id, _)| self.is_discovered(id)),
            _ => self.is_discovered(id),
        }) && !self.0.is_empty()
    }
}
