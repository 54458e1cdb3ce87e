//! One depth-first pass of the search.

use super::{Found, Hypergraph, Search};
use rayon::prelude::*;
use rdfq_core::Control;
use rdfq_core::internal::Stop;
use smallvec::SmallVec;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

type Elements = SmallVec<[u64; 4]>;

/// Branches this near the root run in parallel.
const PARALLEL_DEPTH: usize = 2;
/// Larger sets would risk the stack, and mean nothing to anyone.
const DEEPEST: usize = 200;
const STEPS_BETWEEN_CHECKS: u64 = 1 << 20;

pub(super) struct Descent<'a> {
    search: &'a Search<'a>,
    edges: &'a Hypergraph,
    control: &'a Control,
    /// By element, itself and the others of its group.
    rivals: Vec<Elements>,
    /// By element and then by edge.
    hits: Vec<Vec<bool>>,
    steps: AtomicU64,
    set_count: AtomicUsize,
    stop: OnceLock<Stop>,
}

/// A set under construction.
#[derive(Clone, Default)]
struct Node {
    chosen: SmallVec<[usize; 12]>,
    /// For each chosen element the edges that only it hits, one list after another.
    critical: Vec<u32>,
    critical_ends: SmallVec<[usize; 12]>,
    /// The edges that are not hit, but still can be.
    open: Vec<u32>,
    /// The weight of the edges that are not hit and no longer can be.
    lost: u64,
    candidates: Elements,
}

/// What one thread gathers.
#[derive(Default)]
struct Harvest {
    sets: Vec<Vec<usize>>,
    unreported_steps: u64,
    spare_nodes: Vec<Node>,
}

impl<'a> Descent<'a> {
    pub fn run(search: &'a Search<'a>, edges: &'a Hypergraph, control: &'a Control) -> Found {
        let elements_where = |keep: &dyn Fn(usize) -> bool| {
            let mut bits = Elements::from_elem(0, edges.width);
            (0..edges.element_count)
                .filter(|&each| keep(each))
                .for_each(|each| bits[each / 64] |= 1 << (each % 64));
            bits
        };
        let group = |element: usize| search.groups.get(element).copied().unwrap_or(element);
        let rivals = (0..edges.element_count)
            .map(|element| elements_where(&|other| group(other) == group(element)));
        let hits_of = |element| {
            (0..edges.weights.len() as u32).map(|edge| edges.has(edge, element)).collect()
        };
        let descent = Self {
            search,
            edges,
            control,
            rivals: rivals.collect(),
            hits: (0..edges.element_count).map(hits_of).collect(),
            steps: AtomicU64::new(0),
            set_count: AtomicUsize::new(0),
            stop: OnceLock::new(),
        };
        let open = (0..edges.weights.len() as u32).collect();
        let root = Node { open, candidates: elements_where(&|_| true), ..Node::default() };
        let seeds = search.seeds.unwrap_or(const { &[Vec::new()] });
        let mut sets =
            descent.in_parallel(seeds, |seed, harvest| descent.grow_from(&root, seed, harvest));
        sets.par_sort_unstable();
        sets.dedup();
        Found { sets, stop: descent.stop.into_inner() }
    }

    fn in_parallel<T: Sync>(
        &self,
        tasks: &[T],
        work: impl Fn(&T, &mut Harvest) + Sync,
    ) -> Vec<Vec<usize>> {
        let harvest = |task| {
            let mut harvest = Harvest::default();
            work(task, &mut harvest);
            self.report_steps(&mut harvest);
            harvest.sets
        };
        tasks.par_iter().flat_map_iter(harvest).collect()
    }

    fn grow_from(&self, root: &Node, seed: &[usize], harvest: &mut Harvest) {
        let mut node = root.clone();
        for &element in seed {
            let mut child = Node::default();
            if !self.add(&node, element, &node.candidates, &mut child, harvest) {
                return;
            }
            node = child;
        }
        self.visit(&mut node, harvest);
    }

    fn visit(&self, node: &mut Node, harvest: &mut Harvest) {
        let missed = match self.search.tolerance {
            0 => node.lost + node.open.len() as u64,
            _ => node.lost + self.weight(&node.open),
        };
        if missed <= self.search.tolerance {
            return self.accept(node, missed, harvest);
        }
        if node.chosen.len() >= self.search.max_size {
            return;
        }
        if node.chosen.len() >= DEEPEST {
            self.stop.get_or_init(|| Stop::Budget(String::new()));
        }
        self.drop_spoilers(node);
        while self.stop.get().is_none() {
            let Some(edge) = self.narrowest_open_edge(node, harvest) else { return };
            // Each branch leaves out the elements of those before it, so no set is found twice.
            let mut branches = SmallVec::<[(usize, Elements); 8]>::new();
            for (index, word) in self.edges.edge(edge).iter().enumerate() {
                while let shared @ 1.. = word & node.candidates[index] {
                    node.candidates[index] &= !(1 << shared.trailing_zeros());
                    branches.push((
                        index * 64 + shared.trailing_zeros() as usize,
                        Elements::from_slice(&node.candidates),
                    ));
                }
            }
            let follow = |(element, candidates): &(usize, Elements), harvest: &mut Harvest| {
                let mut child = harvest.spare_nodes.pop().unwrap_or_default();
                if self.add(node, *element, candidates, &mut child, harvest) {
                    self.visit(&mut child, harvest);
                }
                harvest.spare_nodes.push(child);
            };
            if node.chosen.len() < PARALLEL_DEPTH {
                harvest.sets.extend(self.in_parallel(&branches, follow));
            } else {
                branches.iter().for_each(|branch| follow(branch, harvest));
            }
            if node.lost + self.edges.weights[edge as usize] > self.search.tolerance {
                return;
            }
        }
    }

    /// Rules out the elements that hit all the edges for which a chosen one is needed.
    fn drop_spoilers(&self, node: &mut Node) {
        let mut start = 0;
        for &end in &node.critical_ends {
            for (index, candidates) in node.candidates.iter_mut().enumerate() {
                let mut spoilers = *candidates;
                for &edge in &node.critical[start..end] {
                    spoilers &= self.edges.edge(edge)[index];
                    if spoilers == 0 {
                        break;
                    }
                }
                *candidates &= !spoilers;
            }
            start = end;
        }
    }

    /// Gives up the edges that no candidate hits. `None` if that is more than the tolerance allows.
    fn narrowest_open_edge(&self, node: &mut Node, harvest: &mut Harvest) -> Option<u32> {
        harvest.unreported_steps += node.open.len() as u64;
        let mut narrowest = None;
        let mut fewest = u32::MAX;
        let mut kept = 0;
        for position in 0..node.open.len() {
            let edge = node.open[position];
            let shared = self.edges.edge(edge).iter().zip(&node.candidates);
            let choices: u32 =
                shared.map(|(word, candidates)| (word & candidates).count_ones()).sum();
            if choices == 0 {
                node.lost += self.edges.weights[edge as usize];
                if node.lost > self.search.tolerance {
                    return None;
                }
                continue;
            }
            // An edge that could be given up forces nothing, so any that cannot comes first.
            let is_optional =
                node.lost + self.edges.weights[edge as usize] <= self.search.tolerance;
            let cost = if is_optional {
                u32::MAX / 2 + self.edges.weights[edge as usize].leading_zeros() + choices
            } else {
                choices
            };
            if cost < fewest {
                (narrowest, fewest) = (Some(edge), cost);
            }
            node.open[kept] = edge;
            kept += 1;
        }
        node.open.truncate(kept);
        narrowest
    }

    /// Makes `child` the node with one more element, unless that cannot lead to a minimal set.
    fn add(
        &self,
        node: &Node,
        element: usize,
        candidates: &Elements,
        child: &mut Node,
        harvest: &mut Harvest,
    ) -> bool {
        harvest.unreported_steps += (node.critical.len() + node.open.len()) as u64;
        if harvest.unreported_steps >= STEPS_BETWEEN_CHECKS {
            self.report_steps(harvest);
        }
        child.critical.clear();
        child.critical_ends.clear();
        child.open.clear();
        let mut start = 0;
        for &end in &node.critical_ends {
            if !self.keep_missed(&node.critical[start..end], element, &mut child.critical) {
                return false;
            }
            child.critical_ends.push(child.critical.len());
            start = end;
        }
        if !self.split(&node.open, element, &mut child.critical, &mut child.open) {
            return false;
        }
        child.critical_ends.push(child.critical.len());
        child.lost = node.lost;
        child.chosen.clear();
        child.chosen.extend_from_slice(&node.chosen);
        child.chosen.push(element);
        child.candidates.clear();
        child.candidates.extend_from_slice(candidates);
        child
            .candidates
            .iter_mut()
            .zip(&self.rivals[element])
            .for_each(|(word, rivals)| *word &= !rivals);
        true
    }

    /// Appends the edges that `element` misses, and says whether there were any.
    fn keep_missed(&self, edges: &[u32], element: usize, kept: &mut Vec<u32>) -> bool {
        let start = kept.len();
        kept.extend_from_slice(edges);
        let (room, hits, mut count) = (&mut kept[start..], &self.hits[element][..], 0);
        // Which way an edge goes is unpredictable, so write always and advance by the outcome.
        for &edge in edges {
            room[count] = edge;
            count += usize::from(!hits[edge as usize]);
        }
        kept.truncate(start + count);
        count > 0
    }

    /// Appends each edge to `hit` or to the empty `missed`, and says whether `element` hit any.
    fn split(
        &self,
        edges: &[u32],
        element: usize,
        hit: &mut Vec<u32>,
        missed: &mut Vec<u32>,
    ) -> bool {
        let start = hit.len();
        hit.extend_from_slice(edges);
        missed.extend_from_slice(edges);
        let (room, other_room, hits, mut count) =
            (&mut hit[start..], &mut missed[..], &self.hits[element][..], 0);
        for (seen, &edge) in edges.iter().enumerate() {
            (room[count], other_room[seen - count]) = (edge, edge);
            count += usize::from(hits[edge as usize]);
        }
        hit.truncate(start + count);
        missed.truncate(edges.len() - count);
        count > 0
    }

    fn accept(&self, node: &Node, missed: u64, harvest: &mut Harvest) {
        let starts = std::iter::once(&0).chain(&node.critical_ends);
        let is_needed = |(&start, &end)| {
            missed + self.weight(&node.critical[start..end]) > self.search.tolerance
        };
        if self.search.tolerance > 0 && !starts.zip(&node.critical_ends).all(is_needed) {
            return;
        }
        let mut set = node.chosen.to_vec();
        set.sort_unstable();
        harvest.sets.push(set);
        if self.set_count.fetch_add(1, Relaxed) >= self.search.max_sets {
            self.stop.get_or_init(|| Stop::Budget(String::new()));
        }
    }

    fn weight(&self, edges: &[u32]) -> u64 {
        edges.iter().map(|&edge| self.edges.weights[edge as usize]).sum()
    }

    fn report_steps(&self, harvest: &mut Harvest) {
        let steps = std::mem::take(&mut harvest.unreported_steps);
        if let Err(stop) = self.control.check() {
            self.stop.get_or_init(|| stop);
        } else if self.steps.fetch_add(steps, Relaxed) + steps > self.search.max_steps {
            self.stop.get_or_init(|| Stop::Budget(String::new()));
        }
    }
}
