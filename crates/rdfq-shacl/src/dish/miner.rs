//! Whether a condition holds well enough to be a constraint.

use super::columns::{Cell, Column, Step, tally};
use super::document::Object;
use super::targets::Targets;
use crate::model::Constraint;
use crate::plan::Data;
use rdfq_core::Control;
use rdfq_core::internal::{Stop, TermId};
use std::borrow::Cow;
use std::sync::atomic::AtomicBool;

/// A constraint is special to a target if as many other entities would break it this many times,
/// and this many times as often.
const LEAST_SURPRISE: usize = 5;
/// There are many small classes, and an entity that is unlike its few peers is seldom wrong.
const LEAST_FOR_EXCEPTIONS: usize = 200;

/// A constraint that holds on a target.
#[derive(Clone)]
pub(super) struct Found {
    pub route: Vec<Step>,
    /// A local name in SHACL's namespace.
    pub parameter: &'static str,
    pub argument: Object,
    pub support: usize,
    pub exceptions: usize,
    /// How many conditions it joins.
    pub size: usize,
    /// How many of its support meet exactly one of them.
    pub covered: usize,
}

pub(super) type Mined<T = Option<Found>> = Result<T, Stop>;

/// A wider column, and what is known of it.
pub(super) struct Baseline<'a> {
    pub sample: Vec<Cell<'a>>,
    pub found: Vec<Found>,
}

#[derive(Clone, Copy)]
pub(super) struct Miner<'a> {
    pub data: &'a Data,
    pub targets: &'a Targets,
    pub control: &'a Control,
    pub tolerance: f64,
    /// What the caller asked for, or else 0.
    pub stated_tolerance: f64,
    pub min_support: usize,
    /// The least support of a constraint that a few entities could follow by chance.
    pub solid_support: usize,
    /// If set, only what would be a surprise there is kept.
    pub baseline: Option<&'a Baseline<'a>>,
    /// Whether some pairs of properties were left out.
    pub is_capped: &'a AtomicBool,
}

impl Miner<'_> {
    /// For conditions whose exceptions are often legitimate, as a second value is.
    pub fn wary(&self) -> Self {
        Self { tolerance: self.tolerance / 2.0, ..*self }
    }

    /// For conditions whose exceptions point at no wrong value.
    pub fn descriptive(&self) -> Self {
        Self { tolerance: self.stated_tolerance.min(self.tolerance), ..*self }
    }

    /// For conditions that a few entities could follow by chance.
    pub fn solid(&self) -> Self {
        Self { min_support: self.solid_support, ..*self }
    }

    /// A sample cannot show that something has no exception.
    pub fn can_tell(&self) -> bool {
        self.tolerance > 0.0 || self.data.graph.graph().store().provenance().members.is_none()
    }

    pub fn allowed(&self, support: usize) -> usize {
        (self.tolerance * support as f64) as usize
    }

    /// Whether the baseline has a constraint with one of these parameters.
    pub fn inherits(&self, parameters: &[&str]) -> bool {
        self.baseline.is_some_and(|it| it.found.iter().any(|f| parameters.contains(&f.parameter)))
    }

    /// Keeps a condition if it has enough support and few enough exceptions.
    pub fn evaluate(&self, column: &Column<'_>, condition: Constraint) -> Mined {
        self.evaluate_any(column, &[condition])
    }

    /// With several conditions, each value must meet one of them.
    pub fn evaluate_any(&self, column: &Column<'_>, conditions: &[Constraint]) -> Mined {
        let support = column.cells.len();
        if support < self.min_support || !self.can_tell() {
            return Ok(None);
        }
        let mut allowed = self.allowed(support);
        if let Some(Baseline { sample, .. }) = self.baseline {
            let elsewhere = self.exceptions(conditions, sample, usize::MAX)?.len();
            let expected = elsewhere * support / sample.len();
            if expected < LEAST_SURPRISE {
                return Ok(None);
            }
            allowed = if support < LEAST_FOR_EXCEPTIONS {
                0
            } else {
                allowed.min(expected / LEAST_SURPRISE)
            };
        }
        let exceptions = self.exceptions(conditions, &column.cells, allowed)?;
        if exceptions.len() > allowed || self.are_a_class(&exceptions, &column.cells) {
            return Ok(None);
        }
        let (parameter, argument) = match conditions {
            [one] => (one.parameter(), Object::argument_of(one)),
            several => ("or", Object::List(several.iter().map(Object::shape_with).collect())),
        };
        let (route, exceptions, size) = (column.route.clone(), exceptions.len(), conditions.len());
        let covered = support - exceptions;
        Ok(Some(Found { route, parameter, argument, support, exceptions, size, covered }))
    }

    /// The entities that fail, up to one more than `most`.
    pub fn exceptions(
        &self,
        conditions: &[Constraint],
        cells: &[Cell<'_>],
        most: usize,
    ) -> Mined<Vec<TermId>> {
        // A rounded bound need not be a term of the graph.
        let mut data = Cow::Borrowed(self.data);
        for term in conditions.iter().flat_map(Constraint::terms) {
            if data.graph.id(term).is_none() {
                data.to_mut().graph.intern(term);
            }
        }
        let operands: Vec<_> = conditions.iter().map(|it| data.operands(it)).collect();
        let (mut exceptions, mut breaches) = (Vec::new(), Vec::new());
        let mut meets_one = |entity, values: &[TermId]| -> Mined<bool> {
            for (condition, operands) in conditions.iter().zip(&operands) {
                breaches.clear();
                data.test((condition, operands), entity, values, &mut breaches)?;
                if breaches.is_empty() {
                    return Ok(true);
                }
            }
            Ok(false)
        };
        for &(entity, values) in cells {
            let holds = match conditions {
                [_] => meets_one(entity, values)?,
                _ => values.iter().try_fold(true, |all, &v| Ok(all && meets_one(entity, &[v])?))?,
            };
            exceptions.extend((!holds).then_some(entity));
            if exceptions.len() > most {
                break;
            }
        }
        Ok(exceptions)
    }

    /// Whether most of some class are exceptions. Then they are another sort of thing, not errors.
    fn are_a_class(&self, exceptions: &[TermId], cells: &[Cell<'_>]) -> bool {
        let (graph, rdf_type) = (&self.data.graph, self.data.rdf_type);
        let classes = tally(exceptions.iter().flat_map(|&entity| graph.objects(entity, rdf_type)));
        classes.into_iter().filter(|&(_, count)| count >= 3).any(|(&class, count)| {
            let is_tested = |node: &&TermId| cells.binary_search_by_key(*node, |c| c.0).is_ok();
            graph.subjects(rdf_type, class).iter().filter(is_tested).nth(2 * count - 1).is_none()
        })
    }
}
