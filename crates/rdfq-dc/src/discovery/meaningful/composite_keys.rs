//! "No two observations have the same area and period."
//!
//! Enough columns tell any rows apart. A key is sound only if the combinations are so few that chance
//! would bring many repeats, as in a cube or a table of links.

use super::scope::Scope;
use super::{Candidate, Form, Search};
use crate::bound::{BoundRule, Test};
use crate::rule::Operator;
use rayon::prelude::*;
use rdfq_check::Role;
use rustc_hash::FxHashSet;

const WIDEST: usize = 4;
/// The columns that are tried: the best filled ones.
const MOST_DIMENSIONS: usize = 14;
/// Chance must bring this many repeats, and one for each ten entities.
const FEWEST_BY_CHANCE: f64 = 20.0;

pub(super) fn propose(search: &Search<'_>, scope: &Scope) -> Vec<Candidate> {
    let facts = |column: usize| &search.table.columns[column];
    let is_dimension = |&column: &usize| {
        let facts = facts(column);
        facts.first_step.is_none()
            && facts.many_valued == 0
            && !matches!(facts.role, Role::Measure | Role::Coordinate | Role::Prose)
            && (2..=facts.filled / 2).contains(&facts.values.len())
    };
    let mut columns: Vec<_> = scope.columns.iter().copied().filter(is_dimension).collect();
    columns.sort_by_key(|&it| (facts(it).role == Role::Count, std::cmp::Reverse(facts(it).filled)));
    columns.truncate(if scope.is_general() { MOST_DIMENSIONS } else { 0 });
    columns.sort_unstable();
    let (mut level, mut keys) =
        (Vec::from_iter(columns.iter().map(|&it| vec![it])), Vec::<Vec<usize>>::new());
    for _ in 2..=WIDEST {
        let wider = |set: &Vec<usize>| {
            Vec::from_iter(
                columns
                    .iter()
                    .filter(|&it| Some(it) > set.last())
                    .map(|&it| [set, &[it][..]].concat()),
            )
        };
        let is_minimal =
            |set: &Vec<usize>| !keys.iter().any(|key| key.iter().all(|it| set.contains(it)));
        let sets =
            level.par_iter().flat_map_iter(wider).filter(is_minimal).filter(|_| search.may_go_on());
        let tried: Vec<_> =
            sets.filter_map(|set| Some((is_key(search, scope, &set)?, set))).collect();
        let (found, others): (Vec<_>, Vec<_>) = tried.into_iter().partition(|it| it.0);
        keys.extend(found.into_iter().map(|it| it.1));
        level = others.into_iter().map(|it| it.1).collect();
    }
    let rule = |key: &Vec<usize>| {
        BoundRule::new(key.iter().map(|&it| Test::across(it, Operator::Equal, it)).collect())
    };
    // Where a code has a name beside it, one key has many spellings.
    let mut said = Vec::<usize>::new();
    let is_new = |key: &&Vec<usize>| {
        let is_new = key.iter().all(|it| !said.contains(it));
        said.extend(*key);
        is_new
    };
    keys.iter()
        .filter(is_new)
        .map(|key| Candidate { form: Form::CompositeKey, rule: rule(key) })
        .collect()
}

/// `None` if no wider set can be a sound key either.
fn is_key(search: &Search<'_>, scope: &Scope, columns: &[usize]) -> Option<bool> {
    let rows = scope.rows_with(search, columns)?;
    let count = rows.len() as f64;
    let agreement: f64 =
        columns.iter().map(|&it| 1.0 - search.table.columns[it].diversity).product();
    if count * count / 2.0 * agreement < FEWEST_BY_CHANCE.max(count / 10.0) {
        return None;
    }
    let allowed = (search.tolerance * Form::CompositeKey.share_of_tolerance() * count) as usize;
    let mut seen = FxHashSet::default();
    let cells = |row| {
        std::array::from_fn::<_, WIDEST, _>(|at| {
            columns.get(at).map(|&it| search.table.relation.cell(row, it))
        })
    };
    Some(rows.iter().filter(|&row| !seen.insert(cells(row))).nth(allowed).is_none())
}
