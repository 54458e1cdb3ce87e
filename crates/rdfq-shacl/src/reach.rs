//! How far from their focus nodes some shapes look.

use crate::Shapes;
use crate::model::{Constraint, Target};
use rdfq_core::internal::rdf;
use rdfq_core::path::internal::{Depths, Reach};
use rdfq_core::{Error, Term};
use std::collections::BTreeSet;

/// The triples with which a focus node validates as it does in the whole graph. A shape that may
/// look anywhere is an error.
pub fn reach(shapes: &Shapes) -> Result<Reach, Error> {
    let mut survey = Survey { shapes, reach: Reach::default(), seen: BTreeSet::new() };
    let is_computed = shapes.shapes.iter().any(|shape| !shape.selectors.is_empty());
    if let Some(gap) = shapes.gaps.first() {
        return Err(Error::invalid_input(
            "shapes",
            format!("{}; validate it on one machine", gap.text),
        ));
    } else if is_computed || shapes.entailment.rdfs || shapes.entailment.rules {
        let cause = "entailment and computed targets may look anywhere; validate it on one machine";
        return Err(Error::invalid_input("shapes", cause));
    }
    for (root, shape) in shapes.shapes.iter().enumerate().filter(|(_, it)| !it.targets.is_empty()) {
        let refused = |cause| {
            Error::invalid_input(
                format!("shape {}", shape.id),
                format!("{cause}; validate it on one machine"),
            )
        };
        shape.targets.iter().try_for_each(|target| survey.add_target(target)).map_err(refused)?;
        survey.add_shape(root, Some([0].into())).map_err(refused)?;
    }
    Ok(survey.reach)
}

struct Survey<'a> {
    shapes: &'a Shapes,
    reach: Reach,
    seen: BTreeSet<(usize, Option<Depths>)>,
}

impl Survey<'_> {
    fn add_target(&mut self, target: &Target) -> Result<(), String> {
        let (property, is_forward) = match target {
            Target::Node(node) => {
                self.reach.nodes.insert(node.clone());
                return Ok(());
            }
            Target::Class(_) => (Term::iri(rdf::TYPE), true),
            Target::SubjectsOf(property) => (property.clone(), true),
            Target::ObjectsOf(property) => (property.clone(), false),
        };
        self.reach.needs_hierarchy |= matches!(target, Target::Class(_));
        self.reach.step((Some(&property), is_forward), &[0].into())?;
        self.reach.starts.insert((Some(property), is_forward));
        Ok(())
    }

    fn add_shape(&mut self, position: usize, focus: Option<Depths>) -> Result<(), String> {
        let shape = &self.shapes.shapes[position];
        if shape.is_recursive {
            return Err(format!(
                "{} refers to itself, so may look any number of steps away",
                shape.id
            ));
        } else if shape.constraints.is_empty() || !self.seen.insert((position, focus.clone())) {
            return Ok(());
        }
        let values = match &shape.path {
            Some(path) => self.reach.follow(path, true, focus.clone())?,
            None => focus.clone(),
        };
        let rdf_type = Term::iri(rdf::TYPE);
        for constraint in &shape.constraints {
            constraint
                .shapes()
                .iter()
                .try_for_each(|&inner| self.add_shape(inner, values.clone()))?;
            let (property, from) = match constraint {
                Constraint::Sparql(_) => {
                    return Err("it has SPARQL, which may look anywhere".into());
                }
                _ if constraint.looks_afar() => {
                    return Err(format!(
                        "its sh:{} may look any number of steps away",
                        constraint.parameter()
                    ));
                }
                Constraint::Class(_) | Constraint::ClassIn(_) => (Some(&rdf_type), &values),
                Constraint::Closed(_) | Constraint::ClosedByTypes(..) => (None, &values),
                Constraint::Equals(other)
                | Constraint::Disjoint(other)
                | Constraint::Before(_, other) => (Some(other), &focus),
                _ => continue,
            };
            self.reach.needs_hierarchy |= constraint.parameter() == "class";
            let from = from
                .as_ref()
                .ok_or("it looks on from classes that are any number of steps away")?;
            self.reach.step((property, true), from)?;
        }
        Ok(())
    }
}
