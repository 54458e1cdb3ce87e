//! "Where relationship is Husband, sex is always Male", and "There is no row where … and …".

use super::scope::Scope;
use super::soundness::Tally;
use super::{Candidate, Form, Search};
use crate::bound::{BoundRule, Test};
use crate::rule::Operator;
use rayon::prelude::*;
use rdfq_views::internal::relation::{Cell, Code, Column};

/// A constant must be one of at most this many equally common values. Rarer ones only spell a
/// dependency out, value by value.
const MOST_CATEGORIES: usize = 25;

/// A constant of a column, and how many of the rows in hand have it.
#[derive(Clone, Copy)]
struct Category {
    column: usize,
    value: Code,
    /// Its position among the column's constants.
    place: usize,
    count: usize,
}

pub(super) fn propose(search: &Search<'_>, scope: &Scope) -> Vec<Candidate> {
    let constants = |column: usize| -> Vec<Code> {
        let facts = &search.table.columns[column];
        let is_usable = facts.first_step.is_none() && 20 * facts.many_valued <= facts.filled;
        let common = facts.constants(search.min_support.max(facts.filled / MOST_CATEGORIES));
        common.filter(|_| is_usable).map(|(value, _)| value).collect()
    };
    if !scope.is_general() {
        return Vec::new();
    }
    let constants: Vec<_> = (0..search.table.columns.len()).map(constants).collect();
    let places = |(column, constants): (&Column, &Vec<Code>)| {
        let place = |cell: &Cell| cell.single().and_then(|it| constants.binary_search(&it).ok());
        let cells = column.cells().iter().take_while(|_| !constants.is_empty());
        Vec::from_iter(cells.map(|it| place(it).unwrap_or(constants.len()) as u16))
    };
    let places: Vec<_> =
        search.table.relation.columns().par_iter().zip(&constants).map(places).collect();
    let pairs = scope.pairs.iter().filter(|it| it.iter().all(|&it| !constants[it].is_empty()));
    search.among(&Vec::from_iter(pairs.copied()), |pair| {
        between(search, scope, pair, &constants, &places).unwrap_or_default()
    })
}

/// `places` has, for each cell of each column, the place of its value among the constants.
fn between(
    search: &Search<'_>,
    scope: &Scope,
    columns: [usize; 2],
    constants: &[Vec<Code>],
    places: &[Vec<u16>],
) -> Option<Vec<Candidate>> {
    let rows = scope.rows_with(search, &columns)?;
    // By the places of the two values among their constants. The last place is for any other.
    let [height, width] = columns.map(|column| constants[column].len() + 1);
    let mut together = vec![0; height * width];
    let [first, second] = columns.map(|it| (&places[it][..], &search.table.relation.columns()[it]));
    for row in rows.iter() {
        let (x, y) = (first.0[first.1.position(row)?], second.0[second.1.position(row)?]);
        together[usize::from(x) * width + usize::from(y)] += 1;
    }
    let [firsts, seconds] = [0, 1].map(|side| {
        let count = |place: usize| match side {
            0 => together[place * width..][..width].iter().sum(),
            _ => together[place..].iter().step_by(width).sum(),
        };
        let column = columns[side];
        let category = |(place, &value)| Category { column, value, place, count: count(place) };
        let categories = constants[column].iter().enumerate().map(category);
        categories.filter(|category| category.count >= search.min_support).collect::<Vec<_>>()
    });
    let total = rows.len();
    let allowed = search.tolerance * Form::Constants { given: 0, then: 0 }.share_of_tolerance();
    let sound = |given: Category, denied, then: Category, both: usize| {
        let split = |having, all: usize| match denied {
            Operator::Equal => Tally { broken: having, kept: all - having },
            _ => Tally { broken: all - having, kept: having },
        };
        let (tally, overall) = (split(both, given.count), split(then.count, total));
        if tally.broken as f64 > allowed * given.count as f64 {
            return None;
        }
        // The exceptions are held against those that chance would bring, not against all the rows.
        let by_chance = given.count as f64 * overall.broken as f64 / total as f64;
        let tests = [
            Test::constant(given.column, Operator::Equal, given.value),
            Test::constant(then.column, denied, then.value),
        ];
        // That an amount is exactly so much is a conclusion, never a category.
        let is_amount = |category: Category| search.table.columns[category.column].is_quantity();
        let has_categories = !(is_amount(given) || denied == Operator::Equal && is_amount(then));
        (has_categories
            && tally.broken as f64 <= allowed * by_chance
            && by_chance >= search.min_support as f64
            && tally.is_rarer_than(overall))
        .then(|| Candidate {
            form: Form::Constants { given: given.column, then: then.column },
            rule: BoundRule::new(tests.into()),
        })
    };
    let combinations = firsts.iter().flat_map(|&x| seconds.iter().map(move |&y| (x, y)));
    let combinations = combinations.map(|(x, y)| (x, y, together[x.place * width + y.place]));
    let implications = combinations.clone().flat_map(|(x, y, both)| {
        [sound(x, Operator::NotEqual, y, both), sound(y, Operator::NotEqual, x, both)]
    });
    let mut candidates: Vec<_> = implications.flatten().collect();
    let brings_something = |category: Category, candidates: &[Candidate]| {
        candidates.iter().any(|candidate| {
            candidate.rule.tests[0]
                == Test::constant(category.column, Operator::Equal, category.value)
        })
    };
    // In a long list of categories, or of classes, most combinations are absent for no reason.
    let is_short_list = |categories: &[Category]| {
        10 * categories.iter().map(|category| category.count).sum::<usize>() >= 9 * total
    };
    if columns.iter().any(|&column| search.table.columns[column].is_class())
        || !is_short_list(&firsts)
        || !is_short_list(&seconds)
    {
        return Some(candidates);
    }
    let unexplained = combinations.filter(|&(x, y, _)| {
        !brings_something(x, &candidates) && !brings_something(y, &candidates)
    });
    let exclusions: Vec<_> =
        unexplained.filter_map(|(x, y, both)| sound(x, Operator::Equal, y, both)).collect();
    candidates.extend(exclusions);
    Some(candidates)
}
