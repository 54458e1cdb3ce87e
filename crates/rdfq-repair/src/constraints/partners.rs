//! The entities against which a two-entity rule tests one.

use rdfq_dc::internal::{BoundRule, Source};
use rdfq_dc::{Entity, Operator};
use rdfq_views::internal::relation::{Code, Relation, RowSet};
use smallvec::SmallVec;
use std::sync::OnceLock;

/// A larger group is sampled. Its factors share one weight, so a sample of it says much the same.
const MOST_PARTNERS: usize = 32;
const MOST_TRIED: usize = 512;

/// Each column's rows by value, made when first needed.
pub struct RowIndex(Vec<OnceLock<Vec<(Code, u32)>>>);

impl RowIndex {
    pub fn new(relation: &Relation) -> Self {
        Self(relation.columns().iter().map(|_| OnceLock::new()).collect())
    }

    pub fn rows(&self, relation: &Relation, column: usize, value: Code) -> &[(Code, u32)] {
        let entries = self.0[column].get_or_init(|| {
            let column = &relation.columns()[column];
            let cells = column.rows().iter().zip(column.cells());
            let entries = cells
                .flat_map(|(row, cell)| relation.values(cell).iter().map(move |&it| (it, row)));
            let mut entries: Vec<_> = entries.collect();
            entries.sort_unstable();
            entries
        });
        let entries = &entries[entries.partition_point(|&(code, _)| code < value)..];
        &entries[..entries.partition_point(|&(code, _)| code == value)]
    }
}

/// A rule as one of its two entities sees it.
pub struct Side<'a> {
    pub entity: Entity,
    /// The columns that must be equal: this entity's, and the partner's.
    pub joins: Vec<[usize; 2]>,
    relation: &'a Relation,
    index: &'a RowIndex,
    eligible: RowSet,
    /// The rows of `eligible`, for a rule with no equality to look partners up by.
    everyone: Vec<(Code, u32)>,
}

impl<'a> Side<'a> {
    /// One side for a rule that reads the same from both, or else two.
    pub fn all(rule: &BoundRule, relation: &'a Relation, index: &'a RowIndex) -> Vec<Self> {
        let is_symmetric = rule.tests.iter().all(|test| rule.tests.contains(&test.mirrored()));
        let side = |[entity, other]: [Entity; 2]| {
            let equalities =
                rule.tests.iter().filter(|it| it.is_across() && it.operator == Operator::Equal);
            let joins = equalities.filter_map(|test| match test.right {
                Source::Column(_, right) if entity == Entity::A => Some([test.column, right]),
                Source::Column(_, right) => Some([right, test.column]),
                _ => None,
            });
            let (joins, eligible): (Vec<_>, _) = (joins.collect(), rule.rows_for(other, relation));
            let everyone =
                eligible.iter().take_while(|_| joins.is_empty()).map(|row| (0, row)).collect();
            Self { entity, joins, relation, index, eligible, everyone }
        };
        let roles = [[Entity::A, Entity::B], [Entity::B, Entity::A]];
        roles.into_iter().take(if is_symmetric { 1 } else { 2 }).map(side).collect()
    }

    /// The rows as `a` and `b`.
    pub fn pair(&self, row: u32, partner: u32) -> [u32; 2] {
        if self.entity == Entity::A { [row, partner] } else { [partner, row] }
    }

    /// An even sample of the rows that `row` joins, after `change` has given a column other values.
    pub fn partners(&self, row: u32, change: Option<(usize, &[Code])>) -> Vec<u32> {
        let cells: SmallVec<[_; 4]> =
            self.joins.iter().map(|&[own, _]| self.relation.cell(row, own)).collect();
        let keys = self.joins.iter().zip(&cells).map(|(&[own, theirs], cell)| match change {
            Some((column, values)) if column == own => (theirs, values),
            _ => (theirs, self.relation.values(cell)),
        });
        let keys: SmallVec<[_; 4]> = keys.collect();
        let lists = keys.iter().map(|&(column, values)| {
            let rows =
                values.iter().take(8).map(|&value| self.index.rows(self.relation, column, value));
            rows.collect::<SmallVec<[_; 2]>>()
        });
        let shortest = lists.min_by_key(|lists| lists.iter().map(|rows| rows.len()).sum::<usize>());
        let is_partner = |&other: &u32| {
            let shares = |&(column, values): &(usize, &[Code])| {
                let cell = self.relation.cell(other, column);
                self.relation.values(&cell).iter().any(|value| values.binary_search(value).is_ok())
            };
            other != row && self.eligible.contains(other) && keys.iter().all(shares)
        };
        let mut partners = Vec::new();
        for rows in shortest.unwrap_or_else(|| SmallVec::from_slice(&[&self.everyone[..]])) {
            let tried = spread(rows.len(), row).take(MOST_TRIED).map(|at| rows[at].1);
            partners.extend(tried.filter(is_partner).take(MOST_PARTNERS));
        }
        partners.sort_unstable();
        partners.dedup();
        partners
    }
}

/// Each number below `length` once, in an order of which any start is an even sample.
fn spread(length: usize, start: u32) -> impl Iterator<Item = usize> {
    let is_coprime = |&stride: &usize| {
        let mut pair = (stride, length);
        while pair.1 != 0 {
            pair = (pair.1, pair.0 % pair.1);
        }
        pair.0 == 1
    };
    let stride = (length * 618 / 1000..length).find(is_coprime).unwrap_or(1);
    (0..length).map(move |step| (start as usize + step * stride) % length)
}
