//! Selections and counts of partners, by hashing.

use super::rows::Rows;
use crate::constraint::{Form, Projection};
use crate::selection::{Reference, Selection, Test};
use rdfq_core::Control;
use rdfq_core::internal::{Interner, Stop, TermRef, thousands};
use rdfq_profile::internal::write_value;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::collections::BTreeSet;

/// A join on a column with few values would otherwise fill the memory.
const MOST_JOINED_ROWS: usize = 200_000_000;
const MISSING: u32 = u32::MAX;

type Values = SmallVec<[u32; 4]>;

pub(super) struct Joins<'a> {
    lake: &'a [Rows],
    /// By data set, column and row, a number that equal values share across the lake.
    numbers: Vec<Vec<Vec<u32>>>,
}

impl<'a> Joins<'a> {
    /// Numbers the columns that these forms compare.
    pub fn new<'f>(lake: &'a [Rows], forms: impl Iterator<Item = &'f Form>) -> Self {
        let mut compared = BTreeSet::new();
        for projection in forms.flat_map(Form::projections) {
            let joined = projection.selection.joins.iter().flatten().copied();
            compared.extend(
                projection.columns().chain(joined).map(|at| projection.selection.locate(at)),
            );
        }
        let mut numbers: Vec<_> =
            lake.iter().map(|rows| vec![Vec::new(); rows.properties.len()]).collect();
        let (mut values, mut bytes) = (Interner::default(), Vec::new());
        for (dataset, column) in compared {
            let (rows, store) = (&lake[dataset], lake[dataset].graph.store());
            let mut known = vec![MISSING; store.term_count()];
            let number = |row| {
                let Some(value) = rows.cell(row, column) else { return MISSING };
                if known[value.index()] == MISSING {
                    bytes.clear();
                    write_value(store, value, &mut bytes);
                    known[value.index()] =
                        values.intern(TermRef::from_key(&String::from_utf8_lossy(&bytes))).0;
                }
                known[value.index()]
            };
            numbers[dataset][column] = (0..rows.entities.len() as u32).map(number).collect();
        }
        Self { lake, numbers }
    }

    pub fn violations(&self, form: &Form, control: &Control) -> Result<Vec<u32>, Stop> {
        let (mut counts, mut seen) = (FxHashMap::<Values, u32>::default(), FxHashSet::default());
        for partners in form.projections().skip(1) {
            self.visit(partners, control, |_, key, counted| {
                if counted.is_empty() || seen.insert((key.clone(), counted)) {
                    *counts.entry(key).or_default() += 1;
                }
            })?;
        }
        let mut broken = Vec::new();
        self.visit(&form.rows, control, |row, key, _| {
            let count = || counts.get(&key).map_or(0, |&count| count as usize);
            if form.partners.as_ref().is_none_or(|(bound, _)| !bound.admits(count())) {
                broken.push(row);
            }
        })?;
        Ok(broken)
    }

    /// Gives each selected tuple's first row, its key and what is counted.
    fn visit(
        &self,
        Projection { selection, key, counted }: &Projection,
        control: &Control,
        mut visit: impl FnMut(u32, Values, Values),
    ) -> Result<(), Stop> {
        for tuple in self.select(selection, control)?.chunks(selection.datasets.len()) {
            let values =
                |columns: &[Reference]| self.values(selection, columns, |source| tuple[source]);
            if let Some((key, counted)) = values(key).zip(values(counted)) {
                visit(tuple[0], key, counted);
            }
        }
        Ok(())
    }

    fn values(
        &self,
        selection: &Selection,
        columns: &[Reference],
        row_of: impl Fn(usize) -> u32,
    ) -> Option<Values> {
        let value = |at: &Reference| {
            let number =
                self.numbers[selection.datasets[at.source]][at.column][row_of(at.source) as usize];
            (number != MISSING).then_some(number)
        };
        columns.iter().map(value).collect()
    }

    /// The tuples one after another, each as a row of each data set.
    fn select(&self, selection: &Selection, control: &Control) -> Result<Vec<u32>, Stop> {
        control.check()?;
        let mut tuples: Vec<u32> = self.filtered(selection, 0).collect();
        for source in 1..selection.datasets.len() {
            let joins = selection.joins.iter().filter(|[_, later]| later.source == source);
            let (earlier, later): (Vec<_>, Vec<_>) =
                joins.map(|&[one, other]| (one, other)).unzip();
            let mut index = FxHashMap::<Values, Values>::default();
            for row in self.filtered(selection, source) {
                if let Some(key) = self.values(selection, &later, |_| row) {
                    index.entry(key).or_default().push(row);
                }
            }
            let matches = |tuple: &[u32]| {
                let key = self.values(selection, &earlier, |source| tuple[source]);
                key.and_then(|key| index.get(&key)).map_or(&[][..], |rows| rows)
            };
            if tuples.chunks(source).map(|tuple| matches(tuple).len()).sum::<usize>()
                > MOST_JOINED_ROWS
            {
                return Err(Stop::Budget(format!(
                    "a join has over {} rows",
                    thousands(MOST_JOINED_ROWS)
                )));
            }
            let mut wider = Vec::new();
            for tuple in tuples.chunks(source) {
                matches(tuple).iter().for_each(|row| wider.extend(tuple.iter().chain([row])));
            }
            tuples = wider;
            control.check()?;
        }
        Ok(tuples)
    }

    fn filtered(&self, selection: &Selection, source: usize) -> impl Iterator<Item = u32> {
        let rows = &self.lake[selection.datasets[source]];
        let filters: Vec<_> =
            selection.filters.iter().filter(|(at, _)| at.source == source).collect();
        (0..rows.entities.len() as u32).filter(move |&row| {
            filters.iter().all(|(at, test)| match test {
                Test::Present => rows.cell(row, at.column).is_some(),
                _ => test.holds_on(rows.text(row, at.column), &|column| rows.text(row, column)),
            })
        })
    }
}
