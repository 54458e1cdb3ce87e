//! Marginal probabilities on a factor graph, one connected component at a time.
//!
//! A component with few joint states is enumerated. A larger one is Gibbs-sampled, averaging each
//! variable's conditional distribution rather than its draws, which needs far fewer sweeps.

use rayon::prelude::*;
use rdfq_core::Control;
use rdfq_core::internal::Stop;
use smallvec::SmallVec;

/// The most states of a variable. The states of two then index the bits of a `u64`.
pub const STATES: usize = 8;
/// A number for each state. Unused states have a potential of 0.
pub type Belief = [f64; STATES];

const MOST_ENUMERATED: usize = 1024;
const BURN_IN: usize = 15;
const SWEEPS: usize = 60;

/// A condition on two variables, or on one that is named twice.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    variables: [u32; 2],
    table: u64,
}

impl Test {
    pub fn new(
        variables: [u32; 2],
        sizes: [usize; 2],
        holds: impl Fn(usize, usize) -> bool,
    ) -> Self {
        let pairs = (0..sizes[0]).flat_map(|x| (0..sizes[1]).map(move |y| (x, y)));
        let pairs = pairs.filter(|&(x, y)| (variables[0] != variables[1] || x == y) && holds(x, y));
        Self { variables, table: pairs.map(|(x, y)| 1 << (x * STATES + y)).sum() }
    }

    pub fn on_one(variable: u32, size: usize, holds: impl Fn(usize) -> bool) -> Self {
        Self::new([variable; 2], [size; 2], |state, _| holds(state))
    }

    pub fn can_hold(&self) -> bool {
        self.table != 0
    }

    /// The states of `variable` in which the test holds, as bits, while the others stay as they are.
    #[inline]
    fn holding(&self, variable: u32, state_of: impl Fn(u32) -> usize) -> u8 {
        const COLUMN: u64 = 0x0101_0101_0101_0101;
        const DIAGONAL: u64 = 0x8040_2010_0804_0201;
        // Each product gathers one bit of every byte into the top byte.
        match self.variables {
            [x, y] if x == variable && y == variable => {
                ((self.table & DIAGONAL).wrapping_mul(COLUMN) >> 56) as u8
            }
            [x, y] if x == variable => {
                ((self.table >> state_of(y) & COLUMN).wrapping_mul(0x0102_0408_1020_4080) >> 56)
                    as u8
            }
            [x, y] if y == variable => (self.table >> (state_of(x) * STATES)) as u8,
            _ if self.holds(state_of) => u8::MAX,
            _ => 0,
        }
    }

    fn holds(&self, state_of: impl Fn(u32) -> usize) -> bool {
        self.table >> (state_of(self.variables[0]) * STATES + state_of(self.variables[1])) & 1 == 1
    }
}

/// Makes the joint states in which all its tests hold `e^weight` times less likely.
#[derive(Clone, Debug)]
pub struct Factor {
    pub weight: f32,
    pub tests: SmallVec<[Test; 2]>,
}

impl Factor {
    fn variables(&self) -> SmallVec<[u32; 4]> {
        let mut variables: SmallVec<_> =
            self.tests.iter().flat_map(|test| test.variables).collect();
        variables.sort_unstable();
        variables.dedup();
        variables
    }
}

pub struct FactorGraph {
    /// By variable and state, the weight of the factors that involve nothing else.
    penalties: Vec<[f32; STATES]>,
    factors: Vec<Factor>,
    /// By variable, its factors.
    incident: Vec<Vec<u32>>,
}

impl FactorGraph {
    pub fn new(variables: usize) -> Self {
        let penalties = vec![[0.0; STATES]; variables];
        Self { penalties, factors: Vec::new(), incident: vec![Vec::new(); variables] }
    }

    pub fn add(&mut self, factor: Factor) {
        match factor.variables()[..] {
            [only] => penalise(&mut self.penalties[only as usize], &factor, only, |_| 0),
            ref several => {
                let position = self.factors.len() as u32;
                several
                    .iter()
                    .for_each(|&variable| self.incident[variable as usize].push(position));
                self.factors.push(factor);
            }
        }
    }

    /// The distribution of one variable, given the states of all others.
    pub fn conditional(
        &self,
        variable: u32,
        potentials: &Belief,
        state_of: impl Fn(u32) -> usize,
    ) -> Belief {
        let mut penalties = self.penalties[variable as usize];
        for &factor in &self.incident[variable as usize] {
            penalise(&mut penalties, &self.factors[factor as usize], variable, &state_of);
        }
        let weigh = |state: usize| match potentials[state] {
            0.0 => 0.0,
            potential => potential * f64::from(-penalties[state].min(300.0)).exp(),
        };
        normalised(std::array::from_fn(weigh))
    }

    /// Components that the control leaves no time for get each variable decided alone.
    pub fn marginals(
        &self,
        potentials: &[Belief],
        seed: u64,
        control: &Control,
    ) -> (Vec<Belief>, Option<Stop>) {
        let (components, places) = self.components();
        let solve = |members: &Vec<u32>| {
            let component = Component { graph: self, potentials, members, places: &places };
            component.solve(seed, control)
        };
        let solved: Vec<_> = components.par_iter().map(solve).collect();
        let (mut marginals, mut stop) = (potentials.to_vec(), None);
        for (members, beliefs) in components.iter().zip(solved) {
            let beliefs = beliefs.unwrap_or_else(|cause| {
                stop = Some(cause);
                members
                    .iter()
                    .map(|&it| self.conditional(it, &potentials[it as usize], |_| 0))
                    .collect()
            });
            members.iter().zip(beliefs).for_each(|(&it, belief)| marginals[it as usize] = belief);
        }
        (marginals, stop)
    }

    /// The connected components, and each variable's place in its own.
    fn components(&self) -> (Vec<Vec<u32>>, Vec<u32>) {
        let mut places = vec![u32::MAX; self.incident.len()];
        let mut components = Vec::new();
        for first in 0..places.len() {
            if places[first] != u32::MAX {
                continue;
            }
            places[first] = 0;
            let (mut members, mut next) = (vec![first as u32], 0);
            while let Some(&variable) = members.get(next) {
                next += 1;
                let factors = self.incident[variable as usize].iter();
                let tests = factors.flat_map(|&factor| &self.factors[factor as usize].tests);
                for other in tests.flat_map(|test| test.variables) {
                    if places[other as usize] == u32::MAX {
                        places[other as usize] = members.len() as u32;
                        members.push(other);
                    }
                }
            }
            components.push(members);
        }
        (components, places)
    }
}

#[inline]
fn penalise(
    penalties: &mut [f32; STATES],
    factor: &Factor,
    variable: u32,
    state_of: impl Fn(u32) -> usize,
) {
    let broken =
        factor.tests.iter().fold(u8::MAX, |all, test| all & test.holding(variable, &state_of));
    for (state, penalty) in penalties.iter_mut().enumerate() {
        *penalty += if broken >> state & 1 == 1 { factor.weight } else { 0.0 };
    }
}

fn normalised(belief: Belief) -> Belief {
    let total: f64 = belief.iter().sum();
    belief.map(|chance| chance / total)
}

struct Component<'a> {
    graph: &'a FactorGraph,
    potentials: &'a [Belief],
    members: &'a [u32],
    places: &'a [u32],
}

impl Component<'_> {
    fn solve(&self, seed: u64, control: &Control) -> Result<Vec<Belief>, Stop> {
        if let &[only] = self.members {
            return Ok(vec![self.conditional(only, &[0])]);
        }
        control.check()?;
        let size = |&variable: &u32| {
            self.potentials[variable as usize]
                .iter()
                .rposition(|&it| it > 0.0)
                .map_or(1, |at| at + 1)
        };
        let sizes: Vec<_> = self.members.iter().map(size).collect();
        match sizes.iter().fold(1usize, |product, &size| product.saturating_mul(size)) {
            joint_states @ ..=MOST_ENUMERATED => Ok(self.enumerate(&sizes, joint_states)),
            _ => self.sample(seed, control),
        }
    }

    fn state_in<'a>(&'a self, states: &'a [u8]) -> impl Fn(u32) -> usize + Copy {
        |variable| states[self.places[variable as usize] as usize].into()
    }

    fn conditional(&self, variable: u32, states: &[u8]) -> Belief {
        self.graph.conditional(variable, &self.potentials[variable as usize], self.state_in(states))
    }

    fn enumerate(&self, sizes: &[usize], joint_states: usize) -> Vec<Belief> {
        let incident = self.members.iter().flat_map(|&it| &self.graph.incident[it as usize]);
        let mut factors: Vec<_> = incident.copied().collect();
        factors.sort_unstable();
        factors.dedup();
        let own_scores = |&variable: &u32| -> Belief {
            let penalties = &self.graph.penalties[variable as usize];
            std::array::from_fn(|at| {
                self.potentials[variable as usize][at].ln() - f64::from(penalties[at])
            })
        };
        let own_scores: Vec<_> = self.members.iter().map(own_scores).collect();
        let decode = |mut joint: usize| -> SmallVec<[u8; 16]> {
            let digit = |size: &usize| {
                let state = joint % size;
                joint /= size;
                state as u8
            };
            sizes.iter().map(digit).collect()
        };
        let score = |joint| {
            let states = decode(joint);
            let own = own_scores.iter().zip(&states).map(|(scores, &state)| scores[state as usize]);
            let factors = factors.iter().map(|&factor| &self.graph.factors[factor as usize]);
            let broken =
                factors.filter(|it| it.tests.iter().all(|test| test.holds(self.state_in(&states))));
            own.sum::<f64>() - broken.map(|factor| f64::from(factor.weight)).sum::<f64>()
        };
        let scores: Vec<_> = (0..joint_states).map(score).collect();
        let top = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let mut beliefs = vec![[0.0; STATES]; sizes.len()];
        for (joint, score) in scores.into_iter().enumerate() {
            let chance = (score - top).exp();
            beliefs
                .iter_mut()
                .zip(decode(joint))
                .for_each(|(it, state)| it[state as usize] += chance);
        }
        beliefs.into_iter().map(normalised).collect()
    }

    fn sample(&self, seed: u64, control: &Control) -> Result<Vec<Belief>, Stop> {
        let mut random = fastrand::Rng::with_seed(seed ^ u64::from(self.members[0]));
        let mut states = vec![0; self.members.len()];
        let mut beliefs = vec![[0.0; STATES]; states.len()];
        for sweep in 0..BURN_IN + SWEEPS {
            control.check()?;
            for (place, &variable) in self.members.iter().enumerate() {
                let mut belief = self.conditional(variable, &states);
                if sweep < BURN_IN {
                    // The factors come in gradually, or they would freeze the states that the chain starts in.
                    let (heard, own) =
                        (sweep as f64 / BURN_IN as f64, &self.potentials[variable as usize]);
                    belief = normalised(std::array::from_fn(|at| {
                        belief[at].powf(heard) * own[at].powf(1.0 - heard)
                    }));
                }
                if sweep >= BURN_IN {
                    beliefs[place].iter_mut().zip(belief).for_each(|(sum, chance)| *sum += chance);
                }
                let mut left = random.f64();
                let drawn = belief.iter().position(|chance| {
                    left -= chance;
                    left < 0.0
                });
                states[place] = drawn.map_or(states[place], |state| state as u8);
            }
        }
        Ok(beliefs.into_iter().map(normalised).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use smallvec::smallvec;

    fn exhaustive(potentials: &[Belief], size: usize, factors: &[Factor]) -> Vec<Belief> {
        let mut beliefs = vec![[0.0; STATES]; potentials.len()];
        for joint in 0..size.pow(potentials.len() as u32) {
            let state_of = |variable: u32| joint / size.pow(variable) % size;
            let own = (0..).zip(potentials).map(|(variable, it)| it[state_of(variable)]);
            let broken =
                factors.iter().filter(|it| it.tests.iter().all(|test| test.holds(state_of)));
            let chance: f64 = own.chain(broken.map(|it| f64::from(-it.weight).exp())).product();
            (0..).zip(&mut beliefs).for_each(|(variable, it)| it[state_of(variable)] += chance);
        }
        beliefs.into_iter().map(normalised).collect()
    }

    fn infer(potentials: &[Belief], factors: &[Factor]) -> (FactorGraph, Vec<Belief>) {
        let mut graph = FactorGraph::new(potentials.len());
        factors.iter().for_each(|factor| graph.add(factor.clone()));
        let (marginals, _) = graph.marginals(potentials, 0, &Control::new());
        (graph, marginals)
    }

    /// The largest difference from exhaustive enumeration on a random graph.
    fn error(random: &mut fastrand::Rng, variables: u32, size: usize) -> f64 {
        let mut potential = |state| if state < size { random.f64() + 0.01 } else { 0.0 };
        let potentials: Vec<Belief> =
            (0..variables).map(|_| std::array::from_fn(&mut potential)).collect();
        let mut factor = || {
            let weight = 2.0 * random.f32();
            let tests = (0..random.usize(1..3)).map(|_| {
                let (pair, bits) = ([(); 2].map(|()| random.u32(..variables)), random.u64(..));
                Test::new(pair, [size; 2], |x, y| bits >> (x * STATES + y) & 1 == 1)
            });
            Factor { weight, tests: tests.collect() }
        };
        let factors: Vec<_> = (0..2 * variables).map(|_| factor()).collect();
        let (found, expected) =
            (infer(&potentials, &factors).1, exhaustive(&potentials, size, &factors));
        let pairs = found.iter().flatten().zip(expected.iter().flatten());
        pairs.map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
    }

    #[test]
    fn small_components_equal_exhaustive_enumeration() {
        let random = &mut fastrand::Rng::with_seed(1);
        for (variables, size) in [(1, 8), (3, 8), (5, 4), (10, 2)].repeat(25) {
            assert!(error(random, variables, size) < 1e-6);
        }
    }

    #[test]
    fn sampling_comes_close_to_it() {
        let random = &mut fastrand::Rng::with_seed(2);
        for (variables, size) in [(5, 8), (9, 3)].repeat(10) {
            assert!(error(random, variables, size) < 0.1);
        }
    }

    #[test]
    fn two_cells_that_must_agree_do_not_swap_their_values() {
        // State 1 is the other cell's value, so they disagree when their states are the same.
        let potentials =
            [0.2, 0.1].map(|other| std::array::from_fn(|at| [1.0, other, 0.0][at.min(2)]));
        let disagree =
            Factor { weight: 5.0, tests: smallvec![Test::new([0, 1], [2; 2], |x, y| x == y)] };
        let (graph, joint) = infer(&potentials, &[disagree]);
        let alone = [0, 1].map(|it| graph.conditional(it, &potentials[it as usize], |_| 0));
        assert_eq!(alone.map(|belief| belief[1] > 0.5), [true, true]);
        assert_eq!([joint[0][1] > 0.5, joint[1][1] > 0.5], [true, false]);
    }
}
