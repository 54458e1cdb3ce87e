//! Minimal hitting sets, exact or within a tolerance: the search behind both rules and shapes.
//!
//! A set *hits* an edge if they share an element. The search is MMCS (Murakami and Uno, 2014): pick
//! an edge that is not hit yet, and branch on its elements. A branch ends as soon as some chosen
//! element is no longer the only one to hit any edge, since no superset can be minimal then. With a
//! tolerance, one more branch gives the edge up. The cost is exponential at worst, so the search
//! has a budget.
#![allow(missing_docs, reason = "internal")]

mod descent;

use descent::Descent;
use rdfq_core::Control;
use rdfq_core::internal::Stop;

/// Weighted sets over the elements `0..element_count`.
#[derive(Clone)]
pub struct Hypergraph {
    element_count: usize,
    /// Words per edge.
    width: usize,
    bits: Vec<u64>,
    weights: Vec<u64>,
}

impl Hypergraph {
    pub fn new(element_count: usize) -> Self {
        Self {
            element_count,
            width: element_count.div_ceil(64).max(1),
            bits: Vec::new(),
            weights: Vec::new(),
        }
    }

    /// Adds an edge. Its weight, above zero, is the cost of missing it.
    pub fn push(&mut self, elements: impl IntoIterator<Item = usize>, weight: u64) {
        let start = self.bits.len();
        self.bits.resize(start + self.width, 0);
        elements
            .into_iter()
            .for_each(|element| self.bits[start + element / 64] |= 1 << (element % 64));
        self.weights.push(weight);
    }

    fn edge(&self, edge: u32) -> &[u64] {
        &self.bits[edge as usize * self.width..][..self.width]
    }

    fn has(&self, edge: u32, element: usize) -> bool {
        self.bits[edge as usize * self.width + element / 64] >> (element % 64) & 1 == 1
    }
}

/// The options of a search.
#[derive(Clone)]
pub struct Search<'a> {
    /// The weight of edges that a set may miss.
    pub tolerance: u64,
    pub max_size: usize,
    /// If not empty, each element's group. A set takes at most one element of a group.
    pub groups: &'a [usize],
    /// If given, only supersets of these are sought.
    pub seeds: Option<&'a [Vec<usize>]>,
    /// How many edges the search may look at, over all its branches.
    pub max_steps: u64,
    pub max_sets: usize,
}

impl Default for Search<'_> {
    fn default() -> Self {
        Self {
            tolerance: 0,
            max_size: usize::MAX,
            groups: &[],
            seeds: None,
            max_steps: 20_000_000_000,
            max_sets: 2_000_000,
        }
    }
}

#[derive(Debug)]
pub struct Found {
    /// Each in order, and all in order.
    pub sets: Vec<Vec<usize>>,
    /// After [`Stop::Budget`], `sets` are all those up to some size, whatever the thread count.
    pub stop: Option<Stop>,
}

impl Search<'_> {
    pub fn run(&self, edges: &Hypergraph, control: &Control) -> Found {
        let whole = Descent::run(self, edges, control);
        if !matches!(whole.stop, Some(Stop::Budget(_))) {
            return whole;
        }
        // Which sets were reached depends on the threads' timing. All the small ones do not.
        let mut small = Vec::new();
        for max_size in 1.. {
            let Found { sets, stop } =
                Descent::run(&Self { max_size, ..self.clone() }, edges, control);
            match stop {
                None => small = sets,
                Some(Stop::Budget(_)) => {
                    let reason =
                        format!("the search met its budget past combinations of {}", max_size - 1);
                    return Found { sets: small, stop: Some(Stop::Budget(reason)) };
                }
                stop => return Found { sets: small, stop },
            }
        }
        unreachable!("a size with no effect repeats the search that met the budget")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn brute_force(search: &Search<'_>, edges: &Hypergraph) -> Vec<Vec<usize>> {
        let hits = |set: &[usize]| {
            let missed = (0..edges.weights.len())
                .filter(|&edge| !set.iter().any(|&element| edges.has(edge as u32, element)));
            missed.map(|edge| edges.weights[edge]).sum::<u64>() <= search.tolerance
        };
        let mut sets: Vec<Vec<usize>> = (0..1u32 << edges.element_count)
            .map(|mask| {
                (0..edges.element_count).filter(|element| mask >> element & 1 == 1).collect()
            })
            .collect();
        sets.retain(|set| {
            let without =
                |skipped| set.iter().copied().filter(|&other| other != skipped).collect::<Vec<_>>();
            hits(set)
                && set.iter().all(|&element| !hits(&without(element)))
                && set.len() <= search.max_size
                && set.windows(2).all(|pair| search.groups[pair[0]] != search.groups[pair[1]])
                && search.seeds.is_none_or(|seeds| {
                    seeds.iter().any(|seed| seed.iter().all(|each| set.contains(each)))
                })
        });
        sets.sort();
        sets
    }

    fn random_edges(
        random: &mut fastrand::Rng,
        element_count: usize,
        edge_count: usize,
    ) -> Hypergraph {
        let mut edges = Hypergraph::new(element_count);
        for _ in 0..edge_count {
            let elements: Vec<_> = (0..element_count).filter(|_| random.bool()).collect();
            edges.push(elements, random.u64(1..4));
        }
        edges
    }

    #[test]
    fn the_search_equals_brute_force() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..600 {
            let (element_count, edge_count) = (random.usize(1..10), random.usize(..14));
            let edges = random_edges(&mut random, element_count, edge_count);
            let group_size = random.usize(1..3);
            let groups: Vec<_> = (0..element_count).map(|element| element / group_size).collect();
            let seeds: Vec<_> = (0..3).map(|_| vec![random.usize(..element_count)]).collect();
            let search = Search {
                tolerance: random.u64(..3) * 2,
                max_size: random.usize(1..8),
                groups: &groups,
                seeds: random.bool().then_some(&seeds[..]),
                ..Search::default()
            };
            assert_eq!(search.run(&edges, &Control::new()).sets, brute_force(&search, &edges));
        }
    }

    #[test]
    fn past_its_budget_the_search_gives_all_the_small_sets() {
        let edges = random_edges(&mut fastrand::Rng::with_seed(3), 30, 40);
        let found = Search { max_sets: 500, ..Search::default() }.run(&edges, &Control::new());
        assert!(matches!(found.stop, Some(Stop::Budget(_))));
        let max_size = found.sets.iter().map(Vec::len).max().unwrap();
        assert_eq!(
            found.sets,
            Search { max_size, ..Search::default() }.run(&edges, &Control::new()).sets
        );
    }
}
