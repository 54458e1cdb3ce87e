//! How every pair of entities compares: the hot loop of complete discovery.
//!
//! An *evidence* is the result of each comparison for one ordered pair. Only the distinct ones are
//! kept, with their counts. Rows with the same cells are merged, each unordered pair is compared once
//! and mirrored, and comparisons within one entity are made once per row. What is left is quadratic,
//! and is cut into [tiles](tile) whose counts merge by addition.

mod layout;
mod tile;

use crate::bound::{Source, Test};
use crate::rule::Entity;
use layout::Layout;
use rayon::prelude::*;
use rdfq_core::Control;
use rdfq_core::internal::Stop;
use rdfq_views::internal::relation::{Cell, Comparison, Relation};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tile::{Counts, Key, Tile};

/// How many bytes the distinct evidences may take, in the search too.
const BUDGET: usize = 500 << 20;

/// Two operands that are compared. Without an order, less and greater count as different.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Probe {
    /// Its operator is `Equal`, and stands for all.
    pub test: Test,
    pub is_ordered: bool,
}

impl Probe {
    pub fn mirrored(self) -> Self {
        Self { test: self.test.mirrored(), ..self }
    }

    fn compare(self, relation: &Relation, left: Cell, right: Cell) -> Comparison {
        match relation.compare(left, right) {
            Comparison::Less | Comparison::Greater if !self.is_ordered => Comparison::Different,
            comparison => comparison,
        }
    }

    fn compare_rows(self, relation: &Relation, rows: [u32; 2]) -> Comparison {
        let cell = |entity: Entity, column| relation.cell(rows[entity as usize], column);
        let right = match self.test.right {
            Source::Column(entity, column) => cell(entity, column),
            Source::Constant(value) => Cell::of(value),
            Source::Nothing => Cell::EMPTY,
        };
        self.compare(relation, cell(self.test.entity, self.test.column), right)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Evidence {
    /// If any is about `b`, each one's mirror image is among them.
    pub probes: Vec<Probe>,
    /// For each distinct list of results, the ordered pairs that have it, or the entities if no
    /// probe is about `b`.
    pub counts: FxHashMap<Vec<Comparison>, u64>,
}

impl Evidence {
    pub fn new(probes: Vec<Probe>) -> Self {
        Self { probes, counts: FxHashMap::default() }
    }

    pub fn is_of_pairs(&self) -> bool {
        self.probes
            .iter()
            .flat_map(|probe| probe.test.cells())
            .any(|(entity, _)| entity == Entity::B)
    }

    /// The same pairs, seen through some of the probes.
    pub fn projected(&self, probes: Vec<Probe>) -> Self {
        let positions: Vec<_> = probes
            .iter()
            .filter_map(|probe| self.probes.iter().position(|other| other == probe))
            .collect();
        let mut projected = Self::new(probes);
        for (results, count) in &self.counts {
            projected.add(positions.iter().map(|&at| results[at]).collect(), *count);
        }
        projected
    }

    /// Adds the pairs within `fresh`, and those between `fresh` and `known`, whose own are counted.
    pub fn extend(
        &mut self,
        relation: &Relation,
        known: &[u32],
        fresh: &[u32],
        control: &Control,
    ) -> Result<(), Stop> {
        if !self.is_of_pairs() {
            for &row in fresh {
                self.add(self.of_rows(relation, [row; 2]), 1);
            }
            return control.check();
        }
        if fresh.is_empty() {
            return Ok(());
        }
        let layout = Layout::new(relation, &self.probes, known, fresh);
        for (row, twins) in layout.fresh_twins() {
            self.add(self.of_rows(relation, [row; 2]), twins * (twins - 1));
        }
        self.add_pairs(&layout, Tile::all(&layout, true), control)
    }

    /// Adds the pairs with one row from each side, and no others.
    pub fn extend_across(
        &mut self,
        relation: &Relation,
        [left, right]: [&[u32]; 2],
        control: &Control,
    ) -> Result<(), Stop> {
        if left.is_empty() || right.is_empty() {
            return Ok(());
        }
        let layout = Layout::new(relation, &self.probes, left, right);
        self.add_pairs(&layout, Tile::all(&layout, false), control)
    }

    fn add_pairs(
        &mut self,
        layout: &Layout<'_>,
        tiles: Vec<Tile>,
        control: &Control,
    ) -> Result<(), Stop> {
        match layout.key_length() {
            ..=2 => self.add_tiles::<u64>(layout, tiles, control),
            _ => self.add_tiles::<SmallVec<[u32; 6]>>(layout, tiles, control),
        }
    }

    fn add_tiles<K: Key>(
        &mut self,
        layout: &Layout<'_>,
        tiles: Vec<Tile>,
        control: &Control,
    ) -> Result<(), Stop> {
        let most = BUDGET / (2 * (4 * self.probes.len() + 48));
        let within_budget = |counts: Counts<K>| match counts.len() > most {
            true => Err(Stop::Budget("the pairs of a view differ in too many ways".into())),
            false => control.check().map(|()| counts),
        };
        let counts = (tiles.into_par_iter())
            .try_fold(Counts::default, |mut counts, tile| {
                tile.count(layout, &mut counts);
                within_budget(counts)
            })
            .try_reduce(Counts::default, |mut counts, more| {
                more.into_iter().for_each(|(key, count)| *counts.entry(key).or_default() += count);
                within_budget(counts)
            })?;
        let position_of = |probe| {
            self.probes.iter().position(|other| *other == probe).expect("the probes are symmetric")
        };
        let mirrors: Vec<_> = self
            .probes
            .iter()
            .map(|probe| (position_of(probe.mirrored()), probe.test.is_across()))
            .collect();
        for (key, count) in counts {
            let results = layout.decode(&key.words(layout.key_length()));
            self.add(
                mirrors
                    .iter()
                    .map(
                        |&(at, is_across)| {
                            if is_across { results[at].mirrored() } else { results[at] }
                        },
                    )
                    .collect(),
                count,
            );
            self.add(results, count);
        }
        Ok(())
    }

    fn of_rows(&self, relation: &Relation, rows: [u32; 2]) -> Vec<Comparison> {
        self.probes.iter().map(|probe| probe.compare_rows(relation, rows)).collect()
    }

    pub fn add(&mut self, results: Vec<Comparison>, count: u64) {
        if count > 0 {
            *self.counts.entry(results).or_default() += count;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{random_graph, relation_of};
    use crate::rule::Operator::Equal;

    fn naive(relation: &Relation, probes: &[Probe], rows: &[u32]) -> Evidence {
        let mut evidence = Evidence::new(probes.to_vec());
        for (a, b) in
            rows.iter().flat_map(|&a| rows.iter().map(move |&b| (a, b))).filter(|(a, b)| a != b)
        {
            evidence.add(evidence.of_rows(relation, [a, b]), 1);
        }
        evidence
    }

    #[test]
    fn tiles_count_what_comparing_every_pair_does() {
        let mut random = fastrand::Rng::with_seed(4);
        for round in 0..150 {
            let entity_count = if round % 25 == 0 { 330 } else { random.usize(2..70) };
            let graph = random_graph(&mut random, entity_count, 5);
            let relation = relation_of(&graph);
            let width = relation.columns().len();
            let mut probes = Vec::new();
            for _ in 0..random.usize(1..30) {
                let (left, right) = (random.usize(..width), random.usize(..width));
                let test = match random.u8(..8) {
                    0 => Test::within(left, Equal, right),
                    1 => Test::constant(left, Equal, random.u32(..3)),
                    2..5 => Test::across(left, Equal, right),
                    _ => Test::across(left, Equal, left),
                };
                let probe = Probe { test, is_ordered: random.bool() };
                for probe in [probe, probe.mirrored()] {
                    probes.extend((!probes.contains(&probe)).then_some(probe));
                }
            }
            let rows: Vec<u32> = (0..relation.entities().len() as u32).collect();
            let (known, fresh) = rows.split_at(random.usize(..rows.len()));
            let mut evidence = naive(&relation, &probes, known);
            evidence.extend(&relation, known, fresh, &Control::new()).unwrap();
            assert!(evidence == naive(&relation, &probes, &rows), "round {round}");
        }
    }
}
