//! Why a cell is doubted, in statements that a person can check. Every count is exact.

use crate::constraints::{Breach, Detail, Fault};
use crate::context::Basis;
use crate::data::{Cell, Link, Property};
use crate::decision::Decider;
use crate::variable::{Outcome, State, Variable};
use rdfq_core::internal::{TermId, count, thousands};
use rustc_hash::FxHashMap;

const MOST_OTHER_CONSTRAINTS: usize = 2;

/// A finding is shown under the sentence of its main constraint, and a repair has to name it.
#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    InGroup,
    Alone,
}

pub struct Reasons<'a> {
    decider: &'a Decider<'a>,
    /// Of the entities with a link: how many have the value, and how many have any.
    counted: FxHashMap<(Property, Link, TermId), [usize; 2]>,
}

impl<'a> Reasons<'a> {
    pub fn new(decider: &'a Decider<'a>) -> Self {
        Self { decider, counted: FxHashMap::default() }
    }

    /// What is wrong with the cell, the case for the state at `proposed`, then what else is known.
    pub fn of_variable(
        &mut self,
        variable: &Variable,
        proposed: Option<usize>,
        setting: Setting,
    ) -> Vec<String> {
        let (data, cell) = (self.decider.data, variable.cell);
        let mut reasons = self.of_breaches(&self.decider.grounds(variable), setting);
        let case = proposed.map_or(Vec::new(), |at| self.of_state(cell, &variable.states[at]));
        let first = reasons.len().min(1);
        reasons.splice(first..first, case);
        let record =
            data.values(cell).first().and_then(|&it| self.decider.sources.record(data, cell, it));
        if let Some((source, record)) = record.filter(|(_, record)| record.wrong > 0) {
            let claims = count(record.right + record.wrong, "value", "values");
            let source = self.decider.names.label(&source);
            reasons.push(format!(
                "its source {source} is outvoted on {} of {claims}",
                thousands(record.wrong)
            ));
        }
        if reasons.is_empty() {
            reasons.push(format!(
                "it is a rare spelling among the values of {}",
                self.name(cell.property)
            ));
        }
        reasons
    }

    fn of_state(&mut self, cell: Cell, state: &State) -> Vec<String> {
        let (data, column) = (self.decider.data, self.decider.data.column(cell.property));
        let present = data.values(cell);
        let value = match (&state.outcome, state.outcome.values(present).as_deref()) {
            (Outcome::Retype(_, link), _) if link.datatype().is_none() => {
                return vec![format!("the graph has {}", self.decider.names.turtle(link))];
            }
            (Outcome::Retype(wrong, retyped), _) => {
                let datatype = self
                    .decider
                    .names
                    .turtle(&rdfq_core::Term::iri(retyped.datatype().unwrap_or_default()));
                if retyped.text() != data.text(*wrong) {
                    return vec!["it is valid without the spaces round it".to_owned()];
                }
                return vec![format!(
                    "at least 90% of the values of {} are {datatype}",
                    self.name(cell.property)
                )];
            }
            (_, Some(&[value])) => value,
            _ => return Vec::new(),
        };
        let (label, having) = (self.label(value), column.count(value));
        let mut reasons =
            Vec::from_iter(state.basis.and_then(|basis| self.of_basis(cell, basis, value)));
        if state.slip.is_some() {
            let own = count(column.count(present[0]), "time", "times");
            let theirs = count(having, "time", "times");
            reasons.insert(
                0,
                format!(
                    "{} ({own}) is a near spelling of {label} ({theirs})",
                    self.label(present[0])
                ),
            );
        } else if reasons.is_empty() && present.is_empty() {
            reasons.push(format!(
                "{} of the {} values are {label}",
                thousands(having),
                thousands(column.total)
            ));
        }
        reasons
    }

    fn of_basis(&mut self, cell: Cell, basis: Basis, value: TermId) -> Option<String> {
        let (Basis::Shared(link) | Basis::Neighbour(link)) = basis;
        let (step, end, label) =
            (self.name(link.step.property()), self.label(link.end), self.label(value));
        Some(match (basis, link.step.is_forward()) {
            (Basis::Neighbour(_), true) => format!("its {step}, {end}, has {label}"),
            (Basis::Neighbour(_), false) => format!("{end}, whose {step} it is, has {label}"),
            (Basis::Shared(_), is_forward) => {
                let who = if is_forward {
                    format!("with {step} {end}")
                } else {
                    format!("among the {step} of {end}")
                };
                match self.others(cell, link, value) {
                    [_, 1] if !self.decider.data.values(cell).is_empty() => return None,
                    [_, 1] => format!("the one other {who} has {label}"),
                    [having, all] => {
                        let verb = if having == 1 { "has" } else { "have" };
                        format!(
                            "{} of the {} others {who} {verb} {label}",
                            thousands(having),
                            thousands(all)
                        )
                    }
                }
            }
        })
    }

    /// Of the other entities with `link` and a value for the property: those with `value`, and all.
    fn others(&mut self, cell: Cell, link: Link, value: TermId) -> [usize; 2] {
        let data = self.decider.data;
        let tally = |entity| {
            let values = data.values(Cell { entity, ..cell });
            [usize::from(values.contains(&value)), usize::from(!values.is_empty())]
        };
        let sum = || {
            data.holders(link)
                .iter()
                .map(|&it| tally(it))
                .fold([0; 2], |a, b| [a[0] + b[0], a[1] + b[1]])
        };
        let (all, own) = (
            *self.counted.entry((cell.property, link, value)).or_insert_with(sum),
            tally(cell.entity),
        );
        [all[0] - own[0], all[1] - own[1]]
    }

    /// What is wrong by the first breach, how well its constraint holds, and what else is broken.
    pub fn of_breaches(&self, breaches: &[&Breach], setting: Setting) -> Vec<String> {
        let constraint = |breach: &Breach| &self.decider.suspicions.constraints[breach.constraint];
        let named = |breach: &Breach| match constraint(breach).kind {
            kind @ ("rule" | "shape") => Some(format!("the {kind} “{}”", constraint(breach).text)),
            _ => None,
        };
        let Some((&main, others)) = breaches.split_first() else { return Vec::new() };
        let mut reasons = Vec::from_iter(self.fault(main));
        let name = match setting == Setting::InGroup && !reasons.is_empty() {
            true => Some(format!("the {}", constraint(main).kind)),
            false => named(main),
        };
        reasons.extend(name.and_then(|name| match constraint(main).record {
            Some([tested, exceptions]) => {
                let holding = thousands(tested.saturating_sub(exceptions));
                Some(format!("{name} holds for {holding} of {}", thousands(tested)))
            }
            None => named(main).filter(|it| *it == name).map(|it| format!("it breaks {it}")),
        }));
        let others = others.iter().filter(|it| it.constraint != main.constraint);
        for &breach in others.take(MOST_OTHER_CONSTRAINTS) {
            let broken = named(breach).map(|name| format!("it also breaks {name}"));
            let reason = broken.or_else(|| self.fault(breach));
            reasons.extend(reason.filter(|it| !reasons.contains(it)));
        }
        reasons
    }

    fn fault(&self, breach: &Breach) -> Option<String> {
        match &breach.detail {
            Detail::Message(message) | Detail::Elsewhere(_, message) => Some(message.clone()),
            &Detail::Partner(other) if breach.fault == Fault::TooFew => {
                let property = breach.cells[0].property;
                let &value = self.decider.data.values(Cell { property, entity: other }).first()?;
                let (name, other, value) =
                    (self.name(property), self.label(other), self.label(value));
                Some(format!("it has no {name}, and should agree with {other}, which has {value}"))
            }
            _ => self.decider.rules?.describe(breach, self.decider.names),
        }
    }

    fn name(&self, property: Property) -> String {
        self.decider.names.property(&self.decider.data.property_term(property))
    }

    fn label(&self, node: TermId) -> String {
        self.decider.names.label(&self.decider.data.term(node))
    }
}
