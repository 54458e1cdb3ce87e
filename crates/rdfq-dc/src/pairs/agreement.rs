//! How many entities agree with another on some columns. It is most of what a rule's support asks,
//! and a complete search asks it thousands of times.

use crate::bound::{BoundRule, Test};
use crate::rule::{Entity, Operator};
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rdfq_views::internal::relation::Relation;

/// The entities that are in a pair on which `tests` hold, if those only ask for the same lone values.
pub(crate) fn count_agreeing(
    relation: &Relation,
    rule: &BoundRule,
    tests: &[Test],
) -> Option<usize> {
    let asks_for_same =
        |test: &Test| *test == Test::across(test.column, Operator::Equal, test.column);
    let is_single_valued = |test: &Test| relation.columns()[test.column].is_single_valued();
    let rows = rule.rows_for(Entity::A, relation);
    if !tests.iter().all(|test| asks_for_same(test) && is_single_valued(test))
        || rows != rule.rows_for(Entity::B, relation)
    {
        return None;
    }
    let rows: Vec<u32> = rows.iter().collect();
    let mut hashes = vec![0u64; rows.len()];
    for test in tests {
        let column = &relation.columns()[test.column];
        for (hash, &row) in hashes.iter_mut().zip(&rows) {
            *hash = (*hash ^ u64::from(column.get(row).to_bits()))
                .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                .rotate_left(26);
        }
    }
    // The first row with each combination of values, and whether another has it too.
    let mut firsts = HashTable::<(u32, bool)>::with_capacity(rows.len());
    let mut agreeing = 0;
    for (at, &hash) in hashes.iter().enumerate() {
        let agrees = |&(first, _): &(u32, bool)| {
            tests.iter().all(|test| {
                relation.cell(rows[first as usize], test.column)
                    == relation.cell(rows[at], test.column)
            })
        };
        match firsts.entry(hash, agrees, |&(first, _)| hashes[first as usize]) {
            Entry::Occupied(mut first) => {
                agreeing += 2 - usize::from(std::mem::replace(&mut first.get_mut().1, true))
            }
            Entry::Vacant(slot) => drop(slot.insert((at as u32, false))),
        }
    }
    Some(agreeing)
}
