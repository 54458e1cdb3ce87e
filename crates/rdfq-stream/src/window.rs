//! The solutions of the window's patterns.
//!
//! The window is the set of triples in its range. Only what matches a pattern is kept, and only
//! once, with the time at which it was last seen.

use crate::dictionary::{Dictionary, Id};
use crate::event::{Event, Millis};
use crate::expression::{Cell, Scope, Value};
use crate::query::{Aggregate, Grouping, Query, Slot, Summary};
use rdfq_core::{Term, Triple};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) type Terms = SmallVec<[Term; 2]>;
type Ids = SmallVec<[Id; 2]>;
/// The values of a pattern's variables, and when they were last seen.
type Matches = FxHashMap<Ids, Millis>;
/// By variable, with the time of its oldest triple.
type Solution = (SmallVec<[Option<Id>; 4]>, Millis);

pub(crate) struct Window {
    /// For each pattern, its variables, each once.
    variables: Vec<Vec<usize>>,
    dictionary: Dictionary,
    inside: Vec<Matches>,
    /// What has come for the steps that are not yet answered, by their ends.
    ahead: BTreeMap<Millis, Vec<Matches>>,
}

/// A solution, or a group of them.
#[derive(Clone)]
pub(crate) struct LocalRow {
    /// By variable.
    pub cells: SmallVec<[Option<Arc<Cell>>; 4]>,
    /// It leaves the window one range after this.
    pub seen: Millis,
    /// How many solutions it stands for.
    pub solutions: usize,
}

impl Scope for LocalRow {
    fn variable(&self, position: usize) -> Option<Value<'_>> {
        self.cells[position].as_deref().map(Cell::value)
    }

    fn range(&self, _: usize) -> (f64, f64) {
        unreachable!("nothing is scaled before the join")
    }
}

impl LocalRow {
    pub fn terms(&self, variables: &[usize]) -> Terms {
        variables
            .iter()
            .filter_map(|&variable| Some(self.cells[variable].as_ref()?.term.clone()))
            .collect()
    }
}

impl Window {
    pub fn new(query: &Query) -> Self {
        let variables_of = |pattern: &[Slot; 3]| {
            let is_first = |&(at, slot): &(usize, &Slot)| !pattern[..at].contains(slot);
            let variable = |(_, slot): (_, &Slot)| {
                if let Slot::Variable(it) = slot { Some(*it) } else { None }
            };
            pattern.iter().enumerate().filter(is_first).filter_map(variable).collect()
        };
        Self {
            variables: query.patterns.iter().map(variables_of).collect(),
            dictionary: Dictionary::default(),
            inside: vec![Matches::default(); query.patterns.len()],
            ahead: BTreeMap::new(),
        }
    }

    /// Takes an event, which first counts in the window that ends at `end`.
    pub fn insert(&mut self, query: &Query, event: &Event, end: Millis) {
        let pane =
            self.ahead.entry(end).or_insert_with(|| vec![Matches::default(); query.patterns.len()]);
        for (pattern, matches) in query.patterns.iter().zip(pane) {
            for terms in event.triples.iter().filter_map(|triple| matched(pattern, triple)) {
                let ids = terms.iter().map(|term| self.dictionary.see(term, event.time));
                see(matches, ids.collect(), event.time);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.inside.iter().all(Matches::is_empty)
    }

    /// The end of the first window that has an event which none has had yet.
    pub fn next_arrival(&self) -> Option<Millis> {
        self.ahead.keys().next().copied()
    }

    /// Moves on to the window that ends at `end`, and gives its rows in no order.
    pub fn slide(&mut self, query: &Query, end: Millis) -> Vec<LocalRow> {
        while let Some(pane) = self.ahead.first_entry().filter(|pane| *pane.key() <= end) {
            for (inside, arrived) in self.inside.iter_mut().zip(pane.remove()) {
                arrived.into_iter().for_each(|(ids, time)| see(inside, ids, time));
            }
        }
        self.inside
            .iter_mut()
            .for_each(|matches| matches.retain(|_, time| *time > end - query.range));
        self.dictionary.forget_until(end - query.range);
        let row = |(ids, seen): Solution| LocalRow {
            cells: ids.iter().map(|&id| self.dictionary.cell(id?)).collect(),
            seen,
            solutions: 1,
        };
        let mut rows: Vec<_> = self.solutions(query).into_iter().map(row).collect();
        rows.retain(|row| query.early_filters.iter().all(|filter| filter.truth(row) == Some(true)));
        match &query.grouping {
            Some(grouping) => grouped(grouping, rows),
            None => rows,
        }
    }

    /// Joins the patterns in their order, by hashing.
    fn solutions(&self, query: &Query) -> Vec<Solution> {
        let mut solutions: Vec<Solution> =
            vec![(SmallVec::from_elem(None, query.variables.len()), Millis::MAX)];
        for (position, (variables, matches)) in self.variables.iter().zip(&self.inside).enumerate()
        {
            let is_bound = |&at: &usize| {
                self.variables[..position].iter().any(|it| it.contains(&variables[at]))
            };
            let shared: Vec<_> = (0..variables.len()).filter(is_bound).collect();
            let mut index = FxHashMap::<Ids, Vec<&Solution>>::default();
            for solution in &solutions {
                let key = shared.iter().filter_map(|&at| solution.0[variables[at]]).collect();
                index.entry(key).or_default().push(solution);
            }
            let mut wider = Vec::with_capacity(matches.len());
            for (ids, &time) in matches {
                let key: Ids = shared.iter().map(|&at| ids[at]).collect();
                for (bound, seen) in index.get(&key).into_iter().flatten() {
                    let mut bound = SmallVec::from_slice(bound);
                    variables
                        .iter()
                        .zip(ids)
                        .for_each(|(&variable, &id)| bound[variable] = Some(id));
                    wider.push((bound, time.min(*seen)));
                }
            }
            solutions = wider;
        }
        solutions
    }
}

fn see(matches: &mut Matches, ids: Ids, time: Millis) {
    let seen = matches.entry(ids).or_insert(time);
    *seen = time.max(*seen);
}

fn matched<'a>(pattern: &[Slot; 3], triple: &'a Triple) -> Option<SmallVec<[&'a Term; 3]>> {
    let (terms, mut values) =
        ([triple.subject(), triple.property(), triple.object()], SmallVec::new());
    for (position, slot) in pattern.iter().enumerate() {
        let required = match slot {
            Slot::Constant(constant) => Some(constant),
            Slot::Variable(_) => {
                pattern[..position].iter().position(|it| it == slot).map(|at| terms[at])
            }
        };
        match required {
            Some(required) if required != terms[position] => return None,
            Some(_) => {}
            None => values.push(terms[position]),
        }
    }
    Some(values)
}

fn grouped(grouping: &Grouping, rows: Vec<LocalRow>) -> Vec<LocalRow> {
    let mut groups = FxHashMap::<Terms, Vec<&LocalRow>>::default();
    rows.iter().for_each(|row| groups.entry(row.terms(&grouping.variables)).or_default().push(row));
    let summed_up = |members: Vec<&LocalRow>| {
        let seen = members.iter().map(|row| row.seen).max().unwrap_or_default();
        let mut row = LocalRow {
            cells: SmallVec::from_elem(None, members[0].cells.len()),
            seen,
            solutions: members.len(),
        };
        grouping.variables.iter().for_each(|&it| row.cells[it].clone_from(&members[0].cells[it]));
        for aggregate in &grouping.aggregates {
            row.cells[aggregate.output] =
                summary(aggregate, &members).map(|it| Arc::new(it.into()));
        }
        row
    };
    groups.into_values().map(summed_up).collect()
}

fn summary(Aggregate { summary, input, .. }: &Aggregate, rows: &[&LocalRow]) -> Option<f64> {
    if let Summary::Count = summary {
        return Some(rows.iter().filter(|row| input.evaluate(**row).is_some()).count() as f64);
    }
    let mut numbers: Vec<f64> = rows.iter().map(|row| input.number(*row)).collect::<Option<_>>()?;
    // A sum of doubles depends on their order, which here is a hash table's.
    numbers.sort_unstable_by(f64::total_cmp);
    match summary {
        Summary::Least => numbers.first().copied(),
        Summary::Greatest => numbers.last().copied(),
        Summary::Mean => Some(numbers.iter().sum::<f64>() / numbers.len() as f64),
        _ => Some(numbers.iter().sum()),
    }
}
