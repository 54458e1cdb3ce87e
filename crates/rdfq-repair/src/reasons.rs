//! Why a cell is doubted, in statements that a person can check. Every count is exact.

use crate::constraints::{Breach, Detail, Fault, Role};
use crate::context::Basis;
use crate::data::{Cell, Link, Property};
use crate::decision::Decider;
use crate::variable::{Outcome, State, Variable};
use rdfq_core::internal::{TermId, count, list, thousands};
use rustc_hash::FxHashMap;

const MOST_VALUES_SHOWN: usize = 4;

pub struct Reasons<'a> {
    decider: &'a Decider<'a>,
    /// Of the entities with a link: how many have the value, and how many have any.
    counted: FxHashMap<(Property, Link, TermId), [usize; 2]>,
}

impl<'a> Reasons<'a> {
    pub fn new(decider: &'a Decider<'a>) -> Self {
        Self { decider, counted: FxHashMap::default() }
    }

    /// The case for the state at `proposed`, then what the cell breaks.
    pub fn of_variable(&mut self, variable: &Variable, proposed: Option<usize>) -> Vec<String> {
        let (data, cell) = (self.decider.data, variable.cell);
        let mut reasons =
            proposed.map_or(Vec::new(), |at| self.of_state(cell, &variable.states[at]));
        let breaches = variable.breaches.iter().map(|&at| &self.decider.suspicions.breaches[at]);
        reasons.extend(self.of_breaches(breaches));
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
            (Outcome::Retype(_, retyped), _) => {
                let datatype = self
                    .decider
                    .names
                    .turtle(&rdfq_core::Term::iri(retyped.datatype().unwrap_or_default()));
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
            Vec::from_iter(state.basis.map(|basis| self.of_basis(cell, basis, value)));
        if state.slip.is_some() {
            let own = count(column.count(present[0]), "time", "times");
            let theirs = count(having, "time", "times");
            reasons.push(format!(
                "{} ({own}) is a near spelling of {label} ({theirs})",
                self.label(present[0])
            ));
        } else if reasons.is_empty() && present.is_empty() {
            reasons.push(format!(
                "{} of the {} values are {label}",
                thousands(having),
                thousands(column.total)
            ));
        }
        reasons
    }

    fn of_basis(&mut self, cell: Cell, basis: Basis, value: TermId) -> String {
        let (Basis::Shared(link) | Basis::Neighbour(link)) = basis;
        let (step, end, label) =
            (self.name(link.step.property()), self.label(link.end), self.label(value));
        match (basis, link.step.is_forward()) {
            (Basis::Neighbour(_), true) => format!("its {step}, {end}, has {label}"),
            (Basis::Neighbour(_), false) => format!("{end}, whose {step} it is, has {label}"),
            (Basis::Shared(_), is_forward) => {
                let who = if is_forward {
                    format!("with {step} {end}")
                } else {
                    format!("among the {step} of {end}")
                };
                match self.others(cell, link, value) {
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
        }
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

    pub fn of_breaches<'b>(&self, breaches: impl Iterator<Item = &'b Breach>) -> Vec<String> {
        let constraint = |breach: &Breach| &self.decider.suspicions.constraints[breach.constraint];
        let mut breaches: Vec<_> = breaches.collect();
        breaches.sort_by(|a, b| constraint(b).trust.total_cmp(&constraint(a).trust));
        let (mut reasons, mut said) = (Vec::new(), Vec::new());
        for breach in breaches {
            let constraint = constraint(breach);
            let record = constraint.record.map_or(String::new(), |[tested, exceptions]| {
                format!(
                    " ({} in {})",
                    count(exceptions, "exception", "exceptions"),
                    thousands(tested)
                )
            });
            let named = format!("the {} “{}”{record}", constraint.kind, constraint.text);
            let reason = match &breach.detail {
                _ if breach.role == Role::Bystander && breach.fault == Fault::TooFew => {
                    format!("{named} determines it")
                }
                Detail::Message(message) if !matches!(constraint.kind, "rule" | "shape") => {
                    message.clone()
                }
                Detail::Elsewhere(_, message) if message.is_empty() => format!("it breaks {named}"),
                Detail::Message(message) | Detail::Elsewhere(_, message)
                    if said.contains(&message) =>
                {
                    format!("it also breaks {named}")
                }
                Detail::Message(message) | Detail::Elsewhere(_, message) => {
                    said.push(message);
                    format!("{message}, against {named}")
                }
                Detail::Cells => {
                    format!("it has {}, against {named}", self.cells(breach, breach.entity))
                }
                &Detail::Partner(other) => {
                    format!(
                        "{} has {}, against {named}",
                        self.label(other),
                        self.cells(breach, other)
                    )
                }
            };
            if !reasons.contains(&reason) {
                reasons.push(reason);
            }
        }
        reasons
    }

    /// What `entity` has for the properties of a breach.
    fn cells(&self, breach: &Breach, entity: TermId) -> String {
        let cell = |&Cell { property, .. }: &Cell| {
            let values = self.decider.data.values(Cell { property, entity });
            let mut shown: Vec<_> =
                values.iter().take(MOST_VALUES_SHOWN).map(|&it| self.label(it)).collect();
            shown.extend(
                (values.len() > shown.len())
                    .then(|| format!("{} more", thousands(values.len() - shown.len()))),
            );
            let name = self.name(property);
            if values.is_empty() {
                format!("no {name}")
            } else {
                format!("{name} {}", shown.join(", "))
            }
        };
        list(breach.cells.iter().map(cell), "and")
    }

    fn name(&self, property: Property) -> String {
        self.decider.names.property(&self.decider.data.property_term(property))
    }

    fn label(&self, node: TermId) -> String {
        self.decider.names.label(&self.decider.data.term(node))
    }
}
