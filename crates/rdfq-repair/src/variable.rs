//! One variable per suspect cell, whose states are what the cell could hold.

use crate::constraints::{Breach, Constraint, Fault, Role, Suspicions};
use crate::context::Basis;
use crate::data::{Cell, Data, Property};
use crate::inference::{Belief, Factor, STATES, Test};
use crate::spelling::Slip;
use rdfq_core::Term;
use rdfq_core::internal::TermId;
use smallvec::{SmallVec, smallvec};

pub type Values = SmallVec<[TermId; 2]>;

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Keep,
    /// The cell has just this value.
    Set(TermId),
    /// This value has the same text under the property's usual datatype.
    Retype(TermId, Term),
    /// The cell loses these values.
    Drop(Values),
    /// The cell is wrong, and no candidate is right.
    Unknown,
}

impl Outcome {
    /// The cell's values in the graph's ids, given those that it has. `None` if they are not known.
    pub fn values(&self, present: &[TermId]) -> Option<Values> {
        let without = |gone: &[TermId]| {
            present.iter().copied().filter(|it| gone.binary_search(it).is_err()).collect()
        };
        match self {
            Self::Keep => Some(present.into()),
            Self::Set(value) => Some(smallvec![*value]),
            Self::Retype(value, _) => Some(without(&[*value])),
            Self::Drop(values) => Some(without(values)),
            Self::Unknown => None,
        }
    }
}

pub struct State {
    pub outcome: Outcome,
    /// How far the context expects it. For a dropped value, that value's share of the blame.
    pub expected: f64,
    pub basis: Option<Basis>,
    /// How the present value would be a misspelling of this one.
    pub slip: Option<Slip>,
    /// How this value would be a misspelling of the present one, and how many times commoner it is.
    pub reverse_slip: Option<(Slip, f64)>,
    /// How likely it is before rules and shapes are heard, up to a constant.
    pub potential: f64,
}

impl State {
    pub fn new(outcome: Outcome, expected: f64) -> Self {
        Self { outcome, expected, basis: None, slip: None, reverse_slip: None, potential: 0.0 }
    }
}

pub struct Variable {
    pub cell: Cell,
    /// The first is [`Outcome::Keep`].
    pub states: Vec<State>,
    /// Positions in [`Suspicions::breaches`].
    pub breaches: Vec<usize>,
    /// Whether the caller asked for the empty cell to be filled.
    pub is_wanted: bool,
    /// The overall frequency of a lone present value, and its chance as a new, honest spelling.
    pub frequency: f64,
    pub frequency_if_new: f64,
    /// How far the context expects a value that no other entity has.
    pub novelty: f64,
    /// How much of the weight of a discovered constraint counts.
    pub damping: f64,
}

impl Variable {
    pub fn potentials(&self) -> Belief {
        std::array::from_fn(|at| self.states.get(at).map_or(0.0, |state| state.potential))
    }

    /// The weight of the constraints that the present value breaks: all that a change could gain.
    pub fn pressure(&self, suspicions: &Suspicions, counts: impl Fn(&Breach) -> bool) -> f64 {
        let weight = |breach: &Breach| {
            let constraint = &suspicions.constraints[breach.constraint];
            constraint.weight(breach.cells.len())
                * if constraint.is_stated { 1.0 } else { self.damping }
        };
        self.breaches
            .iter()
            .map(|&at| &suspicions.breaches[at])
            .filter(|it| counts(it))
            .map(weight)
            .sum()
    }

    /// Keeps the states that could matter. Gives whether the variable is still worth inference.
    pub fn prune(&mut self, suspicions: &Suspicions) -> bool {
        const NEGLIGIBLE: f64 = 5e-3;
        /// A key is in many rules at once, but changing it brings new partners and new conflicts.
        const MOST_ON_A_KEY: f64 = 7.0;
        let is_culprit = |breach: &Breach| breach.cells[0] == self.cell;
        let is_blamed = self
            .breaches
            .iter()
            .map(|&at| &suspicions.breaches[at])
            .any(|it| it.role == Role::Exception && is_culprit(it));
        let pressure = self.pressure(suspicions, is_culprit)
            + self.pressure(suspicions, |it| !is_culprit(it)).min(MOST_ON_A_KEY);
        let kept = self.states[0].potential * (-pressure).exp();
        self.states[1..].sort_by(|a, b| b.potential.total_cmp(&a.potential));
        let best = self.states.get(1).map_or(0.0, |state| state.potential);
        let floor = NEGLIGIBLE * kept.max(best);
        let worthy = self.states[1..].iter().take_while(|state| state.potential > floor).count();
        let cut = self.states.split_off(1 + worthy.min(STATES - 2));
        // What is cut still counts against the rest.
        let lost: f64 = cut.iter().map(|state| state.potential).sum();
        match self.states.iter_mut().find(|state| state.outcome == Outcome::Unknown) {
            Some(unknown) => unknown.potential += lost,
            None if lost > floor => {
                self.states.push(State { potential: lost, ..State::new(Outcome::Unknown, 0.0) })
            }
            None => {}
        }
        best > 0.1 * kept || is_blamed
    }
}

/// Sorted by cell.
pub struct Variables(pub Vec<Variable>);

impl Variables {
    pub fn number(&self, cell: Cell) -> Option<usize> {
        self.0.binary_search_by_key(&cell, |variable| variable.cell).ok()
    }

    pub fn of_property(&self, property: Property) -> impl Iterator<Item = (u32, &Variable)> {
        let start = self.0.partition_point(|variable| variable.cell.property < property);
        (start as u32..)
            .zip(&self.0[start..])
            .take_while(move |(_, it)| it.cell.property == property)
    }

    /// The weight of a constraint on these cells of one entity.
    pub fn weight(
        &self,
        constraint: &Constraint,
        cells: impl ExactSizeIterator<Item = Cell>,
    ) -> f32 {
        let weight = constraint.weight(cells.len());
        let dampings = cells.filter_map(|cell| self.number(cell)).map(|at| self.0[at].damping);
        (weight * if constraint.is_stated { 1.0 } else { dampings.fold(1.0, f64::min) }) as f32
    }

    /// The factor of a breach that says by itself which states would mend it.
    pub fn factor(&self, data: &Data, breach: &Breach, constraint: &Constraint) -> Option<Factor> {
        let test = |&cell: &Cell| {
            let number = self.number(cell)?;
            let states = &self.0[number].states;
            Some(Test::on_one(number as u32, states.len(), |at| {
                let outcome = &states[at].outcome;
                let is_retyped = usize::from(matches!(outcome, Outcome::Retype(..)));
                match (&breach.fault, outcome.values(data.values(cell))) {
                    (Fault::Unwanted, values) => values.is_none_or(|it| it.len() + is_retyped > 0),
                    (_, None) => false,
                    (Fault::Values(bad), Some(values)) => {
                        bad.iter().any(|it| values.binary_search(it).is_ok())
                    }
                    (Fault::TooMany(most), Some(values)) => values.len() + is_retyped > *most,
                    (Fault::TooFew, Some(values)) => {
                        values.len() + is_retyped <= data.values(cell).len()
                    }
                    _ => *outcome == Outcome::Keep,
                }
            }))
        };
        let tests: SmallVec<_> = breach.cells.iter().filter_map(test).collect();
        let weight = self.weight(constraint, breach.cells.iter().copied());
        (breach.fault != Fault::Rule && !tests.is_empty()).then_some(Factor { weight, tests })
    }
}
