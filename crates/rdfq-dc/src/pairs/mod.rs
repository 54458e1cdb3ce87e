//! Which pairs of entities satisfy some predicates, without looking at every pair.
//!
//! Entities with the same cells are merged into one *profile*. Profiles fall into *blocks* by the
//! values that the equalities compare, and no pair spans two blocks. Within a block the
//! inequalities are counted as dominance between points, after Rapidash (Liu et al., 2024), in
//! O(n log n) for up to two orders and a factor of log n for each further one. Profiles that are
//! no points, such as many-valued ones, are compared one by one under a budget.

mod agreement;
mod blocks;
mod cover;
mod dominance;
mod partners;

pub(crate) use agreement::count_agreeing;

use crate::bound::{BoundRule, Source, Test};
use crate::rule::{Entity, Operator};
use rdfq_core::Control;
use rdfq_core::internal::Stop;
use rdfq_views::internal::relation::{Cell, Relation};

/// A predicate between the two entities, on positions in their profiles.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Link {
    left: usize,
    operator: Operator,
    right: usize,
}

pub(crate) type Profile = u32;

pub(crate) struct Pairs<'a> {
    relation: &'a Relation,
    /// As seen from `a`, and as seen from `b`.
    links: [Vec<Link>; 2],
    is_symmetric: bool,
    width: usize,
    cells: Vec<Cell>,
    /// Whether each profile may be `a`, and whether it may be `b`.
    roles: Vec<[bool; 2]>,
    rows: Vec<u32>,
    /// Where each profile's rows start, and the last one's end.
    row_starts: Vec<u32>,
    meter: Meter<'a>,
}

impl<'a> Pairs<'a> {
    /// The pairs on which `tests` hold, among the entities to which `rule` applies.
    pub fn new(
        relation: &'a Relation,
        rule: &BoundRule,
        tests: &[Test],
        control: &'a Control,
    ) -> Self {
        let mut columns = Vec::new();
        let mut position = |column| {
            columns.iter().position(|&other| other == column).unwrap_or_else(|| {
                columns.push(column);
                columns.len() - 1
            })
        };
        let mut links = Vec::new();
        for test in tests.iter().filter(|test| test.is_across()) {
            if let Source::Column(_, right) = test.right {
                links.push(Link {
                    left: position(test.column),
                    operator: test.operator,
                    right: position(right),
                });
            }
        }
        // Most pairs that are tried were brought together by the equalities, and fail elsewhere.
        links.sort_by_key(|link| link.operator == Operator::Equal);
        let from_b: Vec<_> = links
            .iter()
            .map(|link| Link {
                left: link.right,
                operator: link.operator.mirrored(),
                right: link.left,
            })
            .collect();

        let mut roles_of_row = vec![[false; 2]; relation.entities().len()];
        for entity in [Entity::A, Entity::B] {
            let filters: Vec<_> =
                tests.iter().filter(|test| !test.is_across() && test.entity == entity).collect();
            for row in rule.rows_for(entity, relation).iter() {
                roles_of_row[row as usize][entity as usize] =
                    filters.iter().all(|test| test.holds_on_rows(relation, [row; 2]));
            }
        }
        let taking_part = (0..).zip(&roles_of_row).filter(|(_, roles)| roles.contains(&true));
        let start =
            taking_part.map(|(row, roles)| (u32::from(roles[0]) + 2 * u32::from(roles[1]), row));
        let (rows, row_starts) = group_rows(relation, &columns, start);

        let firsts = row_starts[..row_starts.len() - 1].iter().map(|&start| rows[start as usize]);
        let roles: Vec<_> = firsts.clone().map(|row| roles_of_row[row as usize]).collect();
        Self {
            relation,
            is_symmetric: from_b.iter().all(|link| links.contains(link))
                && roles.iter().all(|[a, b]| a == b),
            links: [links, from_b],
            width: columns.len(),
            cells: firsts
                .flat_map(|row| columns.iter().map(move |&column| relation.cell(row, column)))
                .collect(),
            roles,
            rows,
            row_starts,
            meter: Meter { control, comparisons: 0.into() },
        }
    }

    pub fn rows(&self, profile: Profile) -> &[u32] {
        &self.rows[self.row_starts[profile as usize] as usize
            ..self.row_starts[profile as usize + 1] as usize]
    }

    fn weight(&self, profile: Profile) -> i64 {
        self.rows(profile).len() as i64
    }

    fn cell(&self, profile: Profile, position: usize) -> Cell {
        self.cells[profile as usize * self.width + position]
    }

    /// Whether the predicates hold with `one` as `entity` and `other` as the other entity.
    fn holds(&self, entity: Entity, one: Profile, other: Profile) -> bool {
        let holds = |link: &Link| {
            let (left, right) = (self.cell(one, link.left), self.cell(other, link.right));
            let is_below = |low, high| {
                self.relation
                    .scale()
                    .is_below(self.relation.values(low), self.relation.values(high))
            };
            match link.operator {
                Operator::Less => is_below(&left, &right),
                Operator::Greater => is_below(&right, &left),
                operator => operator.holds_on(self.relation.compare(left, right)),
            }
        };
        self.roles[one as usize][entity as usize]
            && self.roles[other as usize][entity.other() as usize]
            && self.links[entity as usize].iter().all(holds)
    }

    /// The profiles of a block whose entities are in some pair, each after its degree.
    pub fn contested(&self, block: &[Profile]) -> Result<Vec<(i64, Profile)>, Stop> {
        if let &[only] = block
            && (self.weight(only) == 1 || !self.holds(Entity::A, only, only))
        {
            return Ok(Vec::new());
        }
        Ok(self
            .degrees(block, block)?
            .into_iter()
            .zip(block.iter().copied())
            .filter(|&(degree, _)| degree > 0)
            .collect())
    }

    /// For each of `profiles`, in how many ordered pairs with another entity of `others` one of its
    /// entities takes part. `others` is either the same list or has none of them.
    fn degrees(&self, profiles: &[Profile], others: &[Profile]) -> Result<Vec<i64>, Stop> {
        let mut degrees = vec![0; profiles.len()];
        self.add_partners(Entity::A, profiles, others, &mut degrees)?;
        if self.is_symmetric {
            degrees.iter_mut().for_each(|degree| *degree *= 2);
        } else {
            self.add_partners(Entity::B, profiles, others, &mut degrees)?;
        }
        if profiles == others {
            for (degree, &profile) in degrees.iter_mut().zip(profiles) {
                *degree -= 2 * i64::from(self.holds(Entity::A, profile, profile));
            }
        }
        Ok(degrees)
    }
}

/// Sorts `(class, row)` entries so that rows of one class with the same cells are together. Gives
/// the rows, and where each such group starts and the last one ends.
pub(crate) fn group_rows(
    relation: &Relation,
    columns: &[usize],
    entries: impl Iterator<Item = (u32, u32)>,
) -> (Vec<u32>, Vec<u32>) {
    // A group's number, two cells and the row make one integer, which sorts much faster than a tuple.
    let mut keys: Vec<u128> =
        entries.map(|(class, row)| u128::from(class) << 96 | u128::from(row)).collect();
    let mut starts = Vec::new();
    for two in columns.chunks(2).chain(columns.is_empty().then_some(&[][..])) {
        for key in &mut keys {
            let row = *key as u32;
            for (&column, shift) in two.iter().zip([64, 32]) {
                *key |= u128::from(relation.cell(row, column).to_bits()) << shift;
            }
        }
        keys.sort_unstable();
        starts = vec![0];
        for (group, same) in (0u32..).zip(keys.chunk_by_mut(|x, y| x >> 32 == y >> 32)) {
            starts.push(starts[group as usize] + same.len() as u32);
            same.iter_mut()
                .for_each(|key| *key = u128::from(group) << 96 | u128::from(*key as u32));
        }
    }
    (keys.into_iter().map(|key| key as u32).collect(), starts)
}

/// Bounds the work that is not near-linear.
struct Meter<'a> {
    control: &'a Control,
    comparisons: std::cell::Cell<u64>,
}

impl Meter<'_> {
    /// Some tens of seconds.
    const BUDGET: u64 = 2_000_000_000;
    const BETWEEN_CHECKS: u64 = 1 << 18;

    fn spend(&self, comparisons: usize) -> Result<(), Stop> {
        let before = self.comparisons.replace(self.comparisons.get() + comparisons as u64);
        if self.comparisons.get() > Self::BUDGET {
            return Err(Stop::Budget("a rule compares too many pairs of entities; an equality or a context would narrow it".into()));
        }
        if before / Self::BETWEEN_CHECKS == self.comparisons.get() / Self::BETWEEN_CHECKS {
            Ok(())
        } else {
            self.control.check()
        }
    }
}
