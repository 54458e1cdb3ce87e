//! The window joined with the replica, filtered and ranked.

use crate::answer::Solution;
use crate::event::{Millis, duration};
use crate::expression::{Cell, Scope, Value};
use crate::query::Query;
use crate::replica::{Entry, RemoteRow, Replica};
use crate::window::{LocalRow, Terms};
use rustc_hash::FxHashMap;

/// The window's rows, by their value of the join's variables, in its order.
pub(crate) type Keyed = Vec<(Terms, Vec<LocalRow>)>;

pub(crate) fn by_key(query: &Query, rows: Vec<LocalRow>) -> Keyed {
    let mut groups = FxHashMap::<Terms, Vec<LocalRow>>::default();
    rows.into_iter()
        .for_each(|row| groups.entry(row.terms(&query.service.key)).or_default().push(row));
    let mut keyed: Keyed = groups.into_iter().collect();
    keyed.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    keyed
}

pub(crate) struct Join<'a> {
    pub query: &'a Query,
    pub rows: Vec<Row<'a>>,
    /// Of each scaled input.
    ranges: Vec<(f64, f64)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    /// A position in the [`Keyed`] rows.
    pub key: usize,
    pub entry: &'a Entry,
    pub local: &'a LocalRow,
    pub remote: &'a RemoteRow,
    /// One of the service's variables, with another number in place of its own.
    pub supposed: Option<(usize, f64)>,
}

pub(crate) struct RowScope<'a>(&'a Join<'a>, Row<'a>);

impl RowScope<'_> {
    fn cell(&self, variable: usize) -> Option<&Cell> {
        match self.0.query.service.values.iter().position(|&it| it == variable) {
            Some(position) => self.1.remote[position].as_ref(),
            None => self.1.local.cells[variable].as_deref(),
        }
    }
}

impl Scope for RowScope<'_> {
    #[inline]
    fn variable(&self, variable: usize) -> Option<Value<'_>> {
        match self.1.supposed {
            Some((position, number)) if self.0.query.service.values[position] == variable => {
                Some(Value::Number(number))
            }
            _ => self.cell(variable).map(Cell::value),
        }
    }

    fn range(&self, position: usize) -> (f64, f64) {
        self.0.ranges[position]
    }
}

impl<'a> Join<'a> {
    pub fn new(query: &'a Query, keyed: &'a Keyed, replica: &'a Replica) -> Self {
        let mut join = Self { query, rows: Vec::new(), ranges: Vec::new() };
        for (key, (terms, locals)) in keyed.iter().enumerate() {
            let Some(entry) = replica.get(terms) else { continue };
            for remote in &entry.rows {
                join.rows.extend(locals.iter().map(|local| Row {
                    key,
                    entry,
                    local,
                    remote,
                    supposed: None,
                }));
            }
        }
        let range = |input: &crate::expression::Expression| {
            let numbers = join.rows.iter().filter_map(|&row| input.number(&join.scope(row)));
            numbers.fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), it| {
                (least.min(it), most.max(it))
            })
        };
        join.ranges = query.scaled.iter().map(range).collect();
        join
    }

    pub fn scope(&'a self, row: Row<'a>) -> RowScope<'a> {
        RowScope(self, row)
    }

    /// Higher is better. A row that the filters refuse has none, and one with no score the least.
    pub fn merit(&self, row: Row<'_>) -> Option<f64> {
        let scope = self.scope(row);
        let merit = || match &self.query.order {
            Some((score, is_descending)) => score
                .number(&scope)
                .map_or(f64::MIN, |score| if *is_descending { score } else { -score }),
            None => 0.0,
        };
        self.query.filters.iter().all(|filter| filter.truth(&scope) == Some(true)).then(merit)
    }

    /// The rows of the answer, best first. Ties go by the join's variables, then by the others.
    pub fn best(&self) -> Vec<(f64, Row<'a>)> {
        let mut best: Vec<_> =
            self.rows.iter().filter_map(|&row| Some((self.merit(row)?, row))).collect();
        let terms = |row: &Row<'a>| {
            let (local, remote) = (row.local.cells.iter(), row.remote.iter());
            local.map(Option::as_deref).chain(remote.map(Option::as_ref)).map(|it| Some(&it?.term))
        };
        let order = |a: &(f64, Row<'a>), b: &(f64, Row<'a>)| {
            b.0.total_cmp(&a.0)
                .then(a.1.key.cmp(&b.1.key))
                .then_with(|| terms(&a.1).cmp(terms(&b.1)))
        };
        if let Some(limit) = self.query.limit.filter(|&limit| limit < best.len()) {
            best.select_nth_unstable_by(limit, order);
            best.truncate(limit);
        }
        best.sort_unstable_by(order);
        best
    }

    pub fn solutions(&self, now: Millis) -> Vec<Solution> {
        let solution = |(_, row): (f64, Row<'_>)| {
            let scope = self.scope(row);
            let bindings = self.query.selected.iter().filter_map(|(name, expression)| {
                let term = match expression {
                    crate::expression::Expression::Variable(variable) => {
                        scope.cell(*variable)?.term.clone()
                    }
                    _ => expression.evaluate(&scope)?.to_term(),
                };
                Some((name.clone(), term))
            });
            Solution {
                bindings: bindings.collect(),
                score: self.query.order.as_ref().and_then(|(score, _)| score.number(&scope)),
                age: duration(now - row.entry.fetched),
            }
        };
        self.best().into_iter().map(solution).collect()
    }
}
