//! Drops each rule that follows from better ones.
//!
//! A chain of rules proves nothing about an entity that lacks the value in the middle, so a step is
//! taken only through a column that nearly all of the rule's entities have.

use super::{Form, Search, Verified};
use crate::bound::{BoundRule, Source, Test};
use crate::discovery::Found;
use crate::discovery::table::Table;
use crate::rule::Entity;
use rdfq_views::internal::relation::RowSet;

type Columns = rustc_hash::FxHashSet<usize>;

const NEARLY_ALL: f64 = 0.95;
/// Past the time limit, no more rules than this are examined.
const MOST_WHEN_LATE: usize = 200;

/// `ranked` is best first.
pub(super) fn without_implied(search: &Search<'_>, ranked: Vec<Verified>) -> Vec<Found> {
    let (table, mut kept) = (search.table, Vec::new());
    for (rank, candidate) in ranked.into_iter().enumerate() {
        if rank >= MOST_WHEN_LATE && !search.may_go_on() {
            break;
        }
        let rows = rows_of(table, &candidate.found.rule);
        if !Premises::new(table, &kept, &rows).imply(table, &candidate) {
            kept.push((candidate, rows));
        }
    }
    kept.into_iter().map(|(verified, _)| verified.found).collect()
}

fn rows_of(table: &Table<'_>, rule: &BoundRule) -> RowSet {
    let rows = rule.rows_for(Entity::A, &table.relation);
    let Some(class) = class_test(table, rule) else { return rows };
    let members = rows.iter().filter(|&row| class.holds_on_rows(&table.relation, [row; 2]));
    RowSet::of(table.relation.entities().len(), members)
}

/// The better rules that apply to nearly all the entities of one candidate.
struct Premises<'a>(Vec<&'a Verified>);

impl<'a> Premises<'a> {
    fn new(table: &Table<'_>, better: &'a [(Verified, RowSet)], rows: &RowSet) -> Self {
        let enough = (NEARLY_ALL * rows.len() as f64) as usize;
        let is_filled: Vec<_> = (0..table.columns.len())
            .map(|column| table.rows(column).count_shared(rows) >= enough)
            .collect();
        let applies = |(other, its_rows): &&(Verified, RowSet)| {
            let mut cells = other.found.rule.tests.iter().flat_map(|test| test.cells());
            cells.all(|(_, column)| is_filled[column]) && its_rows.count_shared(rows) >= enough
        };
        Self(better.iter().filter(applies).map(|it| &it.0).collect())
    }

    fn forms(&self) -> impl Iterator<Item = &'a Form> {
        self.0.iter().map(|verified| &verified.form)
    }

    fn imply(&self, table: &Table<'_>, candidate: &Verified) -> bool {
        if self.0.iter().any(|better| better.found.rule.tests == candidate.found.rule.tests) {
            return true;
        }
        match candidate.form {
            Form::Dependency { ref given, then } => {
                // Given a link's target, a property of that target is seldom news.
                let nearer: Vec<_> = given
                    .iter()
                    .map(|&column| table.columns[column].first_step.unwrap_or(column))
                    .collect();
                self.determined_by(given).contains(&then)
                    || self.determined_by(&nearer).contains(&then)
            }
            Form::Constants { given, then } => {
                self.determined_by(&[given]).contains(&then)
                    || self.determined_by(&[then]).contains(&given)
            }
            Form::Sameness(first, second) => {
                // One other way to reach a value is enough. A graph with inverses has many.
                let is_long = |column: &usize| table.columns[*column].first_step.is_some();
                let same = self.reached_from(first, false);
                same.contains(&second) || (is_long(&second) && same.iter().any(is_long))
            }
            Form::Bound { low, high } => self.reached_from(low, true).contains(&high),
            Form::Order { given, along, then } => {
                let shared = self.determined_by(given.as_slice());
                let (alongs, thens) =
                    (self.reached_from(along, false), self.reached_from(then, false));
                alongs.contains(&then)
                    || self.forms().any(|form| {
                        matches!(form, Form::Order { given, along, then }
                            if given.is_none_or(|given| shared.contains(&given))
                                && (alongs.contains(along) && thens.contains(then) || alongs.contains(then) && thens.contains(along)))
                    })
            }
            Form::Key(column) => {
                let same = self.reached_from(column, false);
                self.forms().any(|form| matches!(form, Form::Key(other) if same.contains(other)))
            }
            Form::Reference | Form::CompositeKey => false,
        }
    }

    /// The columns on which two entities agree if they agree on `given`.
    fn determined_by(&self, given: &[usize]) -> Columns {
        self.closure(given, |form, known| match *form {
            Form::Dependency { ref given, then } => {
                given.iter().all(|column| known.contains(column)).then_some(then)
            }
            _ => same_as(form, known),
        })
    }

    /// The columns that are the same as `start`, or with `upwards` at least as high.
    fn reached_from(&self, start: usize, upwards: bool) -> Columns {
        self.closure(&[start], |form, known| match *form {
            Form::Bound { low, high } => (upwards && known.contains(&low)).then_some(high),
            _ => same_as(form, known),
        })
    }

    fn closure(&self, start: &[usize], step: impl Fn(&Form, &Columns) -> Option<usize>) -> Columns {
        let (mut known, mut size) = (Columns::from_iter(start.iter().copied()), 0);
        while std::mem::replace(&mut size, known.len()) < known.len() {
            for form in self.forms() {
                known.extend(step(form, &known));
            }
        }
        known
    }
}

fn same_as(form: &Form, known: &Columns) -> Option<usize> {
    let Form::Sameness(first, second) = *form else { return None };
    if known.contains(&first) { Some(second) } else { known.contains(&second).then_some(first) }
}

fn class_test(table: &Table<'_>, rule: &BoundRule) -> Option<Test> {
    rule.tests.first().copied().filter(|test| {
        table.columns[test.column].is_class() && matches!(test.right, Source::Constant(_))
    })
}
