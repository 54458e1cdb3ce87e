//! Rows and results arranged for the tiles.

use super::Probe;
use crate::bound::Source;
use crate::pairs::group_rows;
use crate::rule::Entity;
use rdfq_views::internal::relation::{Cell, Comparison, Family, Relation};
use rustc_hash::{FxHashMap, FxHashSet};

/// A result's bits. The commonest needs no write, and an unordered probe needs two bits.
pub(super) const RESULTS: [Comparison; 5] = [
    Comparison::Different,
    Comparison::Equal,
    Comparison::Unknown,
    Comparison::Less,
    Comparison::Greater,
];

pub(super) fn bits(comparison: Comparison) -> u32 {
    RESULTS.iter().position(|&other| other == comparison).expect("all are listed") as u32
}

/// A probe between the two entities, and where its result goes in a key.
pub(super) struct Lane {
    pub probe: Probe,
    pub left: usize,
    pub right: usize,
    pub word: usize,
    pub shift: u32,
    /// A key's lane has nothing to write.
    pub always_differs: bool,
}

/// Distinct rows, known ones first, in an order that makes neighbours compare alike.
pub(super) struct Layout<'a> {
    pub relation: &'a Relation,
    probes: Vec<Probe>,
    pub lanes: Vec<Lane>,
    /// How many words the lanes fill.
    pub word_count: usize,
    /// A row of the relation for each distinct one.
    rows: Vec<u32>,
    pub first_fresh: usize,
    /// For each distinct row, and for the end, how many rows come before it.
    pub rows_before: Vec<u32>,
    /// By column of the relation, the cells of the distinct rows, if a lane uses it.
    pub cells: FxHashMap<usize, Vec<Cell>>,
    /// If some probes are within one entity: for each distinct row, the first that they find alike.
    pub kinds: Option<Vec<u32>>,
}

impl<'a> Layout<'a> {
    pub fn new(relation: &'a Relation, probes: &[Probe], known: &[u32], fresh: &[u32]) -> Self {
        let mut columns: Vec<_> =
            probes.iter().flat_map(|probe| probe.test.cells()).map(|(_, column)| column).collect();
        columns.sort_unstable();
        columns.dedup();
        let is_ordered =
            |column| probes.iter().any(|probe| probe.is_ordered && probe.test.column == column);
        columns.sort_by_cached_key(|&column| {
            sorting_rank(relation, column, is_ordered(column), fresh)
        });
        let entries = known.iter().map(|&row| (0, row)).chain(fresh.iter().map(|&row| (1, row)));
        let (all_rows, rows_before) = group_rows(relation, &columns, entries);
        let rows: Vec<_> = rows_before[..rows_before.len() - 1]
            .iter()
            .map(|&start| all_rows[start as usize])
            .collect();

        let (mut lanes, mut word, mut shift) = (Vec::new(), 0, 0);
        for &probe in probes.iter().filter(|probe| probe.test.is_across()) {
            let Source::Column(_, right) = probe.test.right else { continue };
            let width = 2 + u32::from(probe.is_ordered);
            if shift + width > u32::BITS {
                (word, shift) = (word + 1, 0);
            }
            let always_differs =
                !probe.is_ordered && probe.test.column == right && is_key(relation, right, &rows);
            lanes.push(Lane { probe, left: probe.test.column, right, word, shift, always_differs });
            shift += width;
        }
        let cells_of =
            |column| (column, rows.iter().map(|&row| relation.cell(row, column)).collect());

        let own: Vec<_> = probes
            .iter()
            .filter(|probe| !probe.test.is_across() && probe.test.entity == Entity::A)
            .collect();
        let mut first_alike = FxHashMap::default();
        let kind = |(position, &row): (u32, &u32)| {
            *first_alike
                .entry(
                    own.iter()
                        .map(|probe| probe.compare_rows(relation, [row; 2]))
                        .collect::<Vec<_>>(),
                )
                .or_insert(position)
        };
        Self {
            relation,
            probes: probes.to_vec(),
            lanes,
            word_count: word + 1,
            first_fresh: rows_before.partition_point(|&before| (before as usize) < known.len()),
            cells: columns.into_iter().map(cells_of).collect(),
            kinds: (!own.is_empty()).then(|| (0..).zip(&rows).map(kind).collect()),
            rows_before,
            rows,
        }
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// How many rows the distinct rows from `start` to `end` stand for.
    #[inline]
    pub fn weight(&self, start: usize, end: usize) -> u64 {
        u64::from(self.rows_before[end] - self.rows_before[start])
    }

    /// Each fresh row that stands for several, with their number.
    pub fn fresh_twins(&self) -> impl Iterator<Item = (u32, u64)> + '_ {
        (self.first_fresh..self.rows.len())
            .map(|at| (self.rows[at], self.weight(at, at + 1)))
            .filter(|&(_, twins)| twins > 1)
    }

    /// A key is the lanes' words and then, if there are kinds, `b`'s and `a`'s.
    pub fn key_length(&self) -> usize {
        self.word_count + if self.kinds.is_some() { 2 } else { 0 }
    }

    pub fn decode(&self, key: &[u32]) -> Vec<Comparison> {
        let mut lanes = self.lanes.iter();
        let result = |probe: &Probe| {
            if !probe.test.is_across() {
                let rows = [1, 0].map(|at| self.rows[key[self.word_count + at] as usize]);
                return probe.compare_rows(self.relation, rows);
            }
            let lane = lanes.next().expect("each probe between entities has a lane");
            RESULTS[(key[lane.word] >> lane.shift & if probe.is_ordered { 7 } else { 3 }) as usize]
        };
        self.probes.iter().map(result).collect()
    }
}

fn is_key(relation: &Relation, column: usize, rows: &[u32]) -> bool {
    let mut seen = FxHashSet::default();
    rows.iter().all(|&row| {
        relation.cell(row, column).single().is_some_and(|value| {
            relation.scale().family(value) == Family::Unordered && seen.insert(value)
        })
    })
}

/// Sorting by a column makes its results come in runs. That pays where results vary, which they do
/// not where rows hardly ever agree, and a column with few values leaves room for the next.
fn sorting_rank(
    relation: &Relation,
    column: usize,
    is_ordered: bool,
    rows: &[u32],
) -> (bool, usize) {
    let mut sample: Vec<_> =
        rows.iter().step_by(rows.len() / 1024 + 1).map(|&row| relation.cell(row, column)).collect();
    sample.sort_unstable();
    let clusters = || sample.chunk_by(PartialEq::eq);
    let agreeing_pairs: usize = clusters().map(|cluster| cluster.len().pow(2)).sum();
    (!is_ordered && 32 * agreeing_pairs < sample.len().pow(2), clusters().count())
}
