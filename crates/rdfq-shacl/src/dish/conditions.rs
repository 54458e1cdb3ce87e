//! The conditions that the values of one property suggest.

use super::targets::{Entities, with_superclasses};
use super::{Column, Found, Miner};
use crate::model::Constraint;
use rdfq_core::internal::{Stop, TermId, rdf};
use rdfq_core::{Term, TermKind};
use std::collections::BTreeMap;

/// Conditions are suggested by this many entities, evenly spread, and then evaluated on all.
const SAMPLE: usize = 64;

/// A second value or a missing one is more often legitimate than a value of the wrong kind, so
/// counts get only this part of the tolerance.
const COUNT_LENIENCE: f64 = 0.5;

impl Column<'_> {
    pub fn sample(&self) -> impl Iterator<Item = TermId> {
        self.cells.iter().step_by(self.cells.len().div_ceil(SAMPLE)).map(|(_, values)| values[0])
    }

    /// The features that more than half of the sample has.
    pub fn common<F: Ord, I: IntoIterator<Item = F>>(
        &self,
        features: impl Fn(TermId) -> I,
    ) -> Vec<F> {
        let mut counts = BTreeMap::<_, usize>::new();
        self.sample()
            .flat_map(features)
            .for_each(|feature| *counts.entry(feature).or_default() += 1);
        let size = self.sample().count();
        counts
            .into_iter()
            .filter(|&(_, count)| 2 * count > size)
            .map(|(feature, _)| feature)
            .collect()
    }
}

impl Miner<'_> {
    fn on(&self, column: &Column<'_>, constraint: Constraint) -> Result<Option<Found>, Stop> {
        self.evaluate(column.property, constraint, column.cells.iter().copied())
    }

    fn for_counts(&self) -> Self {
        Self { tolerance: self.tolerance * COUNT_LENIENCE, ..*self }
    }

    pub fn presence(&self, target: &Entities, column: &Column<'_>) -> Result<Option<Found>, Stop> {
        let is_given = !target.is_class && target.term == column.property;
        if is_given || target.nodes.len() - column.cells.len() > self.allowed(target.nodes.len()) {
            return Ok(None);
        }
        let mut present = column.cells.iter().peekable();
        let cells = target.nodes.iter().map(|&node| {
            present.next_if(|(entity, _)| *entity == node).copied().unwrap_or((node, &[]))
        });
        self.for_counts().evaluate(column.property, Constraint::MinCount(1), cells)
    }

    /// One value, or one per language.
    pub fn single_values(&self, column: &Column<'_>) -> Result<Option<Found>, Stop> {
        let beyond = |limit| column.cells.iter().filter(|(_, values)| values.len() > limit).count();
        // Mistakes are independent, so two in one cell are very rare. Where a third value is not,
        // the property is many-valued for some.
        let anywhere = || {
            let index = self.data.graph.graph().store().property(column.property).into_iter();
            index.flat_map(|index| index.by_subject().groups()).filter(|cell| cell.1.len() > 2)
        };
        let has_long_tail = 20 * beyond(2) >= beyond(1).max(1) && anywhere().nth(1).is_some();
        let single = self.for_counts().on(column, Constraint::MaxCount(1))?;
        let is_tagged = |id| self.data.graph.term(id).language().is_some();
        match single.filter(|_| !has_long_tail) {
            Some(single) if single.exceptions == 0 || !column.sample().any(is_tagged) => {
                Ok(Some(single))
            }
            _ if column.sample().all(is_tagged) => {
                self.for_counts().on(column, Constraint::UniqueLang)
            }
            _ => Ok(None),
        }
    }

    /// The datatype, or else the narrowest classes, or else the node kind.
    pub fn kind_of_values(&self, column: &Column<'_>) -> Result<Vec<Found>, Stop> {
        let (data, graph) = (self.data, &self.data.graph);
        if let Some(datatype) = column.common(|id| graph.term(id).datatype()).pop()
            && let Some(found) = self.on(column, Constraint::Datatype(Term::iri(datatype)))?
            // Text without a language among text with one is no fault.
            && (found.exceptions == 0 || datatype != rdf::LANG_STRING)
        {
            return Ok(vec![found]);
        }

        let mut classes = Vec::new();
        for class in column.common(|id| with_superclasses(data, graph.objects(id, data.rdf_type))) {
            let found = self.on(column, Constraint::Class(graph.term(class).to_term()))?;
            classes.extend(found.map(|found| (data.subclasses(class), class, found)));
        }
        // A narrower class is no better if it needs more exceptions.
        let fewest = classes.iter().map(|(.., found)| found.exceptions).min();
        classes.retain(|(.., found)| Some(found.exceptions) == fewest);
        let size = |classes: &[TermId]| -> usize {
            classes.iter().map(|&class| graph.subjects(data.rdf_type, class).len()).sum()
        };
        let narrowest = classes.into_iter().min_by_key(|(below, ..)| (size(below), below.len()));
        if let Some((.., found)) = narrowest {
            return Ok(vec![found]);
        }

        let kinds: &[_] = match column.common(|id| Some(graph.kind(id) == TermKind::Literal))[..] {
            [true] => &["Literal"],
            _ => &["IRI", "BlankNodeOrIRI"],
        };
        let mut found = Vec::new();
        for kind in kinds {
            found.extend(self.on(column, Constraint::NodeKind(kind))?);
        }
        Ok(found.into_iter().min_by_key(|found| found.exceptions).into_iter().collect())
    }
}
