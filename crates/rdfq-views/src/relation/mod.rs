//! A view made concrete: a row per entity, a column per path, and a *set* of values in each cell.
//!
//! Values are [`Code`]s on a [`Scale`], so comparing two cells never looks at text. Placeholders
//! count as missing.
#![allow(missing_docs, reason = "internal")]

mod column;
mod scale;

pub use column::{Column, RowSet};
pub use scale::{Code, Comparison, Family, Scale};

use rayon::prelude::*;
use rdfq_core::internal::{Edges, Store, TermId};
use rdfq_core::overlay::Overlay;
use rdfq_core::path::Path;
use rdfq_core::path::internal::Walk;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A set of values of one relation. Two cells with the same values are the same `Cell`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(Code);

impl Cell {
    pub const EMPTY: Self = Self(Code::MAX);
    /// Marks an index into the relation's sets, as against the code of a lone value.
    const MANY: Code = 1 << 31;

    #[inline]
    pub fn of(value: Code) -> Self {
        Self(value)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// A number that only this cell has: the code, if there is exactly one value.
    #[inline]
    pub fn to_bits(self) -> u32 {
        self.0
    }

    /// The value, if there is exactly one.
    #[inline]
    pub fn single(self) -> Option<Code> {
        (self.0 < Self::MANY).then_some(self.0)
    }
}

pub struct Relation {
    scale: Arc<Scale>,
    entities: Vec<TermId>,
    columns: Vec<Column>,
    sets: Vec<Box<[Code]>>,
}

/// A column on its way in: each row that has values, with those values.
#[derive(Default)]
pub struct Draft {
    cells: Vec<(u32, Cell)>,
    sets: Vec<Box<[Code]>>,
}

impl Draft {
    /// Sets a row's values, in any order and with any repeats.
    pub fn push(&mut self, row: u32, values: &mut Vec<Code>) {
        values.sort_unstable();
        values.dedup();
        match values[..] {
            [] => {}
            [only] => self.cells.push((row, Cell(only))),
            _ => {
                self.cells.push((row, Cell(Cell::MANY | self.sets.len() as Code)));
                self.sets.push(values[..].into());
            }
        }
    }
}

impl Relation {
    /// The values of `entities`, which must be distinct, along `paths`.
    pub fn new(store: &Store, scale: Arc<Scale>, entities: Vec<TermId>, paths: &[Path]) -> Self {
        Self::amended(store, scale, entities, paths, None)
    }

    /// As [`new`](Self::new), but the values of some entities are those after a change. They are
    /// given in order, and the scale has the change's new terms.
    pub fn amended(
        store: &Store,
        scale: Arc<Scale>,
        entities: Vec<TermId>,
        paths: &[Path],
        change: Option<(&Overlay, &[TermId])>,
    ) -> Self {
        let (mut row_of, mut changed) = (vec![u32::MAX; store.term_count()], Vec::new());
        for (row, &entity) in (0..).zip(&entities) {
            match change.filter(|(_, affected)| affected.binary_search(&entity).is_ok()) {
                Some(_) => changed.push((row, entity)),
                None => row_of[entity.index()] = row,
            }
        }
        let draft = |path: &Path| {
            let (mut draft, mut codes) = (Draft::default(), Vec::new());
            let mut add = |row, values: &[TermId]| {
                codes.clear();
                codes.extend(values.iter().filter_map(|&value| scale.code(value)));
                draft.push(row, &mut codes);
            };
            if let Some((change, _)) = change {
                let walk = Walk::new(path, change);
                changed.iter().for_each(|&(row, entity)| add(row, &walk.ends(&[entity], change)));
            }
            let (first, rest) = split_first_step(Walk::new(path, store), store);
            let Some(first) = first else {
                let rows = (0..).map(TermId).zip(&row_of).filter(|it| *it.1 != u32::MAX);
                rows.for_each(|(entity, &row)| add(row, &rest.ends(&[entity], store)));
                return draft;
            };
            for (entity, values) in first.groups() {
                match (row_of[entity.index()], &rest) {
                    (u32::MAX, _) => {}
                    (row, Walk::Sequence(steps)) if steps.is_empty() => add(row, values),
                    (row, _) => add(row, &rest.ends(values, store)),
                }
            }
            draft
        };
        let drafts = paths.par_iter().map(draft).collect();
        Self::from_drafts(scale, entities, drafts)
    }

    pub fn from_drafts(scale: Arc<Scale>, entities: Vec<TermId>, mut drafts: Vec<Draft>) -> Self {
        let mut sets = Vec::new();
        let mut cell_of_set = FxHashMap::<Box<[Code]>, Cell>::default();
        for Draft { cells, sets: own_sets } in &mut drafts {
            for (_, cell) in cells.iter_mut().filter(|(_, cell)| cell.single().is_none()) {
                let set = std::mem::take(&mut own_sets[(cell.0 - Cell::MANY) as usize]);
                *cell = *cell_of_set.entry(set).or_insert_with_key(|set| {
                    sets.push(set.clone());
                    Cell(Cell::MANY | (sets.len() as Code - 1))
                });
            }
        }
        let columns =
            drafts.into_par_iter().map(|draft| Column::new(entities.len(), draft.cells)).collect();
        Self { scale, entities, columns, sets }
    }

    /// Adds a column with at most one value in each row, and gives its position.
    pub fn push_column(&mut self, cells: impl IntoIterator<Item = (u32, Code)>) -> usize {
        let cells = cells.into_iter().map(|(row, code)| (row, Cell(code)));
        self.columns.push(Column::new(self.entities.len(), cells.collect()));
        self.columns.len() - 1
    }

    pub fn scale(&self) -> &Scale {
        &self.scale
    }

    /// The entity of each row.
    pub fn entities(&self) -> &[TermId] {
        &self.entities
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    #[inline]
    pub fn cell(&self, row: u32, column: usize) -> Cell {
        self.columns[column].get(row)
    }

    /// A cell's values, in order.
    #[inline]
    pub fn values<'a>(&'a self, cell: &'a Cell) -> &'a [Code] {
        match cell.single() {
            Some(_) => std::slice::from_ref(&cell.0),
            None if cell.is_empty() => &[],
            None => &self.sets[(cell.0 - Cell::MANY) as usize],
        }
    }

    #[inline]
    pub fn compare(&self, left: Cell, right: Cell) -> Comparison {
        match (left.single(), right.single()) {
            (Some(left), Some(right)) => self.scale.compare(left, right),
            _ => self.scale.compare_sets(self.values(&left), self.values(&right)),
        }
    }

    /// The rows that have a value in every one of `columns`.
    pub fn rows_with(&self, columns: impl IntoIterator<Item = usize>) -> RowSet {
        let mut rows = RowSet::all(self.entities.len());
        columns.into_iter().for_each(|column| rows.intersect(self.columns[column].rows()));
        rows
    }
}

/// The edges of a walk's first step, where it has just one, and the rest of the walk. Starting
/// from the edges spares a search for each of the many entities that lack them.
fn split_first_step(walk: Walk, store: &Store) -> (Option<&Edges>, Walk) {
    let steps = match walk {
        Walk::Sequence(steps) => steps,
        step => vec![step],
    };
    let first = match steps.first() {
        Some(Walk::Forward(property)) => store.property(*property).map(|index| index.by_subject()),
        Some(Walk::Backward(property)) => store.property(*property).map(|index| index.by_object()),
        _ => None,
    };
    (first, Walk::Sequence(steps[usize::from(first.is_some())..].to_vec()))
}
