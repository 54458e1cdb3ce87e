//! How do right values turn into wrong ones?
//!
//! A state's potential is how far the context expects it, times the chance that it would have been
//! recorded as what the cell holds: unharmed, misspelt, or swapped for another value. How often each
//! property is misspelt, and what its slips insert, is learned by expectation-maximisation.

use crate::constraints::{Dependency, Fault, Role, SUSPECT_RATE, Suspicions, USUAL_BACKING};
use crate::data::{Data, Property};
use crate::sources::Sources;
use crate::spelling::{COMMON, Slip, VARIANTS};
use crate::variable::{Outcome, State, Variable};
use rustc_hash::{FxHashMap, FxHashSet};

const ROUNDS: usize = 4;
const FIRST_SLIP_RATE: f64 = 0.002;
const LEAST_RATE: f64 = 0.0003;
/// How many cells' worth of trust a property gives to the rate of all the others.
const POOLING: f64 = 2000.0;
/// A misspelling may repeat this many times more than expected before it counts as a real value.
const REPEAT_SLACK: f64 = 5.0;
/// The most that being out of place in its context can raise the odds against a value.
const MOST_SURPRISE: f64 = 30.0;
/// Of a value that breaks nothing and is no misspelling.
const ODDS_OF_THE_MERELY_RARE: f64 = 0.02;

pub struct Noise<'a> {
    data: &'a Data,
    sources: &'a Sources,
    suspicions: &'a Suspicions,
    swap_rates: FxHashMap<Property, f64>,
    slip_rates: FxHashMap<Property, f64>,
    /// In how many distinct values each text was inserted, and all texts.
    inserted: FxHashMap<Box<str>, f64>,
    insertions: f64,
    /// Slips that the caller has corrected.
    known: Vec<Slip>,
}

impl<'a> Noise<'a> {
    pub fn new(
        data: &'a Data,
        sources: &'a Sources,
        suspicions: &'a Suspicions,
        dependencies: &[Dependency],
        known: Vec<Slip>,
    ) -> Self {
        let mut swap_rates = FxHashMap::default();
        for dependency in dependencies {
            let rate = swap_rates.entry(dependency.target).or_insert(LEAST_RATE);
            *rate = dependency.error_rate.max(*rate);
        }
        let (slip_rates, inserted) = Default::default();
        Self { data, sources, suspicions, swap_rates, slip_rates, inserted, insertions: 0.0, known }
    }

    /// Sets every state's potential.
    pub fn explain(mut self, variables: &mut [Variable]) {
        for round in 0..ROUNDS {
            if round > 0 {
                self.learn(variables);
            }
            variables.iter_mut().for_each(|variable| self.weigh(variable));
        }
        self.pool_repeated_slips(variables);
    }

    /// Cells with the same spelling and nothing else against them get their median odds of a slip,
    /// or the noise in the context model would have some of them mended and some not.
    fn pool_repeated_slips(&self, variables: &mut [Variable]) {
        let slipped = |variable: &Variable| -> f64 {
            variable.states.iter().filter(|it| it.slip.is_some()).map(|it| it.potential).sum()
        };
        let mut by_spelling = FxHashMap::<_, Vec<&mut Variable>>::default();
        for variable in variables.iter_mut().filter(|it| it.breaches.is_empty()) {
            if let (&[written], true) = (self.data.values(variable.cell), slipped(variable) > 0.0) {
                by_spelling.entry((variable.cell.property, written)).or_default().push(variable);
            }
        }
        for cells in by_spelling.into_values().filter(|it| it.len() > 2) {
            let mut odds_kept: Vec<_> =
                cells.iter().map(|it| it.states[0].potential / slipped(it)).collect();
            odds_kept.sort_by(f64::total_cmp);
            for variable in cells {
                variable.states[0].potential = odds_kept[odds_kept.len() / 2] * slipped(variable);
            }
        }
    }

    fn learn(&mut self, variables: &[Variable]) {
        let mut slips = std::collections::BTreeMap::<Property, f64>::new();
        let mut seen = FxHashSet::default();
        let mut inserted = FxHashMap::<Box<str>, f64>::default();
        for variable in
            variables.iter().filter(|it| it.states.iter().any(|state| state.slip.is_some()))
        {
            let pressure = variable.pressure(self.suspicions, |breach| {
                breach.role == Role::Exception && breach.cells[0] == variable.cell
            });
            let others: f64 = variable.states[1..].iter().map(|state| state.potential).sum();
            let total = others + variable.states[0].potential * (-pressure).exp();
            let is_first = seen.insert(self.data.values(variable.cell)[0]);
            let count = slips.entry(variable.cell.property).or_default();
            for state in &variable.states {
                let Some(slip) = &state.slip else { continue };
                let chance = self.slipped(variable, state) / total;
                // Many faint chances would add up to a habit that is not there.
                if chance > 0.5 {
                    *count += chance;
                    for text in slip.inserted.iter().filter(|_| is_first) {
                        *inserted.entry(text.clone()).or_default() += chance;
                    }
                }
            }
        }
        for text in self.known.iter().flat_map(|slip| &slip.inserted) {
            *inserted.entry(text.clone()).or_default() += 2.0;
        }
        let cells = |property| self.data.column(property).total as f64;
        let pooled = slips.values().sum::<f64>() / slips.keys().map(|&it| cells(it)).sum::<f64>();
        let rate = |(property, count): (Property, f64)| {
            (property, ((count + POOLING * pooled) / (cells(property) + POOLING)).max(LEAST_RATE))
        };
        self.slip_rates = slips.into_iter().map(rate).collect();
        self.insertions = inserted.values().sum();
        self.inserted = inserted;
    }

    fn slip_chance(&self, variable: &Variable, slip: &Slip) -> f64 {
        const PRIOR: f64 = 20.0;
        // One is taken off, or each slip would vouch for itself.
        let habit =
            |text: &str| self.inserted.get(text).map_or(0.0, |count| (count - 1.0).max(0.0));
        let of_text = |text: &str| {
            (habit(text) + PRIOR * Slip::chance_of_text(text)) / (self.insertions + PRIOR)
        };
        self.slip_rates.get(&variable.cell.property).unwrap_or(&FIRST_SLIP_RATE)
            * slip.chance(of_text)
    }

    /// The chance that a state is right and was misspelt as the present value.
    fn slipped(&self, variable: &Variable, state: &State) -> f64 {
        let Some(slip) = &state.slip else { return 0.0 };
        let chance = self.slip_chance(variable, slip);
        // The candidate may well be the misspelt one of the two.
        let reverse = state
            .reverse_slip
            .as_ref()
            .map_or(0.0, |(reverse, times)| self.slip_chance(variable, reverse) / times);
        state.expected * chance * chance / (chance + reverse)
    }

    /// The prior chance that the cell holds some other value than it should.
    fn swap_rate(&self, variable: &Variable) -> f64 {
        let (cell, present) = (variable.cell, self.data.values(variable.cell));
        let breaches = || variable.breaches.iter().map(|&at| &self.suspicions.breaches[at]);
        let is_unforeseen =
            breaches().any(|it| !self.suspicions.constraints[it.constraint].is_seen_by_context);
        let floor = if is_unforeseen { SUSPECT_RATE } else { LEAST_RATE };
        let &[value] = present else {
            let is_gap = breaches().any(|breach| breach.fault == Fault::TooFew);
            return if is_gap && !is_unforeseen { 0.5 } else { floor };
        };
        let of_source =
            self.sources.record(self.data, cell, value).map(|(_, record)| record.error_rate());
        let rate =
            of_source.or(self.swap_rates.get(&cell.property).copied()).unwrap_or(0.0).max(floor);
        let extremeness = self.data.column(cell.property).extremeness(self.data.store(), value);
        rate / (1.0 - rate).max(0.1) * (1.0 + extremeness.min(3.0))
    }

    /// The most odds of a swap, before constraints are heard. Unless a person or a rival source
    /// speaks against the cell, its context and the discovered constraints that it breaks are one
    /// observation many times over. So the odds in the end are those of the best grounds alone.
    fn most_swap_odds(&self, variable: &Variable) -> f64 {
        let (cell, mut odds) = (variable.cell, ODDS_OF_THE_MERELY_RARE);
        let first = self.data.values(cell).first();
        if first.is_some_and(|&value| self.sources.record(self.data, cell, value).is_some()) {
            return f64::INFINITY;
        }
        for breach in variable.breaches.iter().map(|&at| &self.suspicions.breaches[at]) {
            let constraint = &self.suspicions.constraints[breach.constraint];
            if constraint.is_stated {
                return f64::INFINITY;
            }
            odds = odds.max(constraint.trust * breach.backing);
        }
        odds * (-variable.pressure(self.suspicions, |_| true)).exp()
    }

    /// Whether enough other entities agree on a value for it to replace a plausible one.
    fn is_witnessed(&self, variable: &Variable, outcome: &Outcome) -> bool {
        variable.breaches.iter().map(|&at| &self.suspicions.breaches[at]).any(|breach| {
            let is_proposed = |&(_, value): &(usize, _)| *outcome == Outcome::Set(value);
            breach.backing > USUAL_BACKING
                && breach.cells[0] == variable.cell
                && breach.proposals.first().is_some_and(is_proposed)
        })
    }

    fn weigh(&self, variable: &mut Variable) {
        let rate = self.swap_rate(variable);
        let potentials: Vec<_> = match self.data.values(variable.cell) {
            [_] if !matches!(variable.states[1].outcome, Outcome::Drop(_)) => {
                self.of_lone_value(variable, rate)
            }
            present => {
                let rate = match present.is_empty() && !variable.is_wanted {
                    true => rate.min(self.most_swap_odds(variable)),
                    false => rate,
                };
                let potential = |state: &State| match state.outcome {
                    Outcome::Keep if variable.is_wanted => 0.0,
                    Outcome::Keep => 1.0,
                    Outcome::Retype(..) => RETYPING * rate,
                    _ => rate * state.expected,
                };
                variable.states.iter().map(potential).collect()
            }
        };
        variable.states.iter_mut().zip(potentials).for_each(|(state, it)| state.potential = it);
    }

    fn of_lone_value(&self, variable: &Variable, rate: f64) -> Vec<f64> {
        let slipped = |state: &State| self.slipped(variable, state);
        let as_variant = |state: &State| {
            let Outcome::Set(meant) = state.outcome else { return None };
            // Slips grow with the use of a value, and honest variations on it do not.
            let uses = self.data.column(variable.cell.property).count(meant).max(COMMON);
            Some(
                state.expected * state.slip.as_ref()?.chance_as_variant() * f64::from(COMMON)
                    / f64::from(uses),
            )
        };
        let as_variant = variable.novelty
            * VARIANTS
            * variable.states.iter().filter_map(as_variant).sum::<f64>();
        // The context model was fitted on the errors too, so what slips explain is taken back out.
        let seen = variable.states[0].expected;
        let explained: f64 = variable.states.iter().map(slipped).sum();
        let as_new = (seen * variable.frequency_if_new / variable.frequency + as_variant).min(seen);
        let is_new =
            self.data.column(variable.cell.property).count(self.data.values(variable.cell)[0]) == 1;
        let kept = if is_new { as_new } else { (seen - REPEAT_SLACK * explained).max(as_new) };
        let surprise = (variable.frequency / seen).min(MOST_SURPRISE);
        // Half of all swaps bring in any value, and half one that the context also suggests.
        let swapped = |state: &State| match state.outcome {
            Outcome::Keep | Outcome::Retype(..) => 0.0,
            Outcome::Unknown => rate * state.expected * (surprise + 1.0) / 2.0,
            _ => {
                let odds = state.expected / (1.0 - state.expected).max(seen).max(1e-4);
                rate * (state.expected * surprise + odds) / 2.0
            }
        };
        let (most, all) =
            (self.most_swap_odds(variable), variable.states.iter().map(swapped).sum::<f64>());
        let scale = (most / all).min(1.0);
        // A mere preference of the context never names the right value: half of it stays unknown.
        let named = |state: &State| {
            let is_guess = most.is_finite() && !self.is_witnessed(variable, &state.outcome);
            swapped(state) * if is_guess { 0.5 } else { 1.0 }
        };
        let unnamed = all - variable.states.iter().map(named).sum::<f64>();
        let potential = |state: &State| match state.outcome {
            Outcome::Keep => kept,
            Outcome::Retype(..) => RETYPING * kept * rate.min(most).max(scale * all),
            Outcome::Unknown => kept * scale * (named(state) + unnamed),
            _ => slipped(state) + kept * scale * named(state),
        };
        variable.states.iter().map(potential).collect()
    }
}

/// How much likelier a value of an unusual datatype is to be mistyped than to be wrong altogether.
const RETYPING: f64 = 10.0;
