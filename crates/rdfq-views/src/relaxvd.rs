//! RelaxVD: wide views in which some cells may be missing.
//!
//! A view's rows are the subjects under the row threshold, and it is *valid* if it has enough of
//! them and its columns and its whole are under theirs. Validity is not monotone, and a walk down
//! from all properties is exponential. So the search is local: it starts from each signature that no
//! view has taken in yet, drops the emptiest columns until the view is valid, and then adds columns
//! for as long as it stays so. Each view given was measured valid, and none is contained in another,
//! but a valid view can be missed. A step costs one pass over the signatures.

use crate::incidence::{Found, Incidence};
use crate::set::Set;
use crate::sparsity::{Sparsity, is_under};
use rdfq_core::Control;
use rdfq_core::internal::advice::FEWER_VIEWS;
use rdfq_core::internal::{Stop, thousands};
use rustc_hash::FxHashSet;
use std::cmp::Reverse;

pub fn search(
    incidence: &Incidence,
    sparsity: Sparsity,
    max_views: usize,
    control: &Control,
) -> Found {
    let mut search = Search {
        incidence,
        sparsity,
        control,
        views: Vec::new(),
        taken_in: vec![false; incidence.signatures.len()],
        visited: FxHashSet::default(),
    };
    let stop = search.start_from_all_seeds(max_views).err();
    Found { views: search.views, stop }
}

struct Search<'a> {
    incidence: &'a Incidence,
    sparsity: Sparsity,
    control: &'a Control,
    views: Vec<(Set, usize)>,
    /// By signature, whether it is a row of a view.
    taken_in: Vec<bool>,
    visited: FxHashSet<Set>,
}

/// A set of properties, measured.
struct Table {
    view: Set,
    rows: Vec<usize>,
    support: usize,
    /// For every property, in the view or not, how many rows have it.
    filled: Vec<usize>,
}

impl Search<'_> {
    fn start_from_all_seeds(&mut self, max_views: usize) -> Result<(), Stop> {
        let Incidence { signatures, weights, .. } = self.incidence;
        let mut order: Vec<_> = (0..signatures.len()).collect();
        order.sort_by_key(|&at| Reverse(weights[at] * signatures[at].len()));
        for (done, &signature) in order.iter().enumerate() {
            self.control.report("relaxing views", done as u64, Some(order.len() as u64));
            if !self.taken_in[signature] {
                self.start_from(signatures[signature].clone(), max_views)?;
            }
        }
        // A rare property's subjects may all be rows of views that leave it out.
        let width = self.incidence.width();
        (0..width).rev().try_for_each(|only| self.start_from(Set::of(width, [only]), max_views))
    }

    fn start_from(&mut self, seed: Set, max_views: usize) -> Result<(), Stop> {
        let Some(table) = self.narrow(seed)? else { return Ok(()) };
        let table = self.widen(table)?;
        if self.is_in_a_view(&table.view) {
            return Ok(());
        }
        self.views.retain(|(view, _)| !view.is_subset(&table.view));
        if self.views.len() == max_views {
            return Err(Stop::Budget(format!(
                "there are more than {} relaxed views; {FEWER_VIEWS}",
                thousands(max_views)
            )));
        }
        table.rows.iter().for_each(|&row| self.taken_in[row] = true);
        self.views.push((table.view, table.support));
        Ok(())
    }

    /// The first valid view under `view`, unless the way there leads to known ground.
    fn narrow(&mut self, mut view: Set) -> Result<Option<Table>, Stop> {
        while !self.is_in_a_view(&view) && self.visited.insert(view.clone()) {
            let table = self.measure(view)?;
            if self.is_valid(&table) {
                return Ok(Some(table));
            }
            view = table.view;
            let Some(emptiest) = view.iter().min_by_key(|&property| table.filled[property]) else {
                break;
            };
            view.remove(emptiest);
        }
        Ok(None)
    }

    fn widen(&self, mut table: Table) -> Result<Table, Stop> {
        'wider: loop {
            let mut candidates: Vec<_> = (0..self.incidence.width())
                .filter(|&property| !table.view.contains(property))
                .filter(|&property| self.is_column_full_enough(&table, property))
                .collect();
            candidates.sort_by_key(|&property| Reverse(table.filled[property]));
            for property in candidates {
                let mut view = table.view.clone();
                view.insert(property);
                let wider = self.measure(view)?;
                if self.is_valid(&wider) {
                    table = wider;
                    continue 'wider;
                }
            }
            return Ok(table);
        }
    }

    fn is_in_a_view(&self, properties: &Set) -> bool {
        self.views.iter().any(|(view, _)| properties.is_subset(view))
    }

    fn measure(&self, view: Set) -> Result<Table, Stop> {
        self.control.check()?;
        let Incidence { signatures, weights, .. } = self.incidence;
        let fewest = self.sparsity.fewest_in_row(view.len());
        let rows: Vec<_> = (0..signatures.len())
            .filter(|&at| signatures[at].count_shared(&view) >= fewest)
            .collect();
        let mut filled = vec![0; self.incidence.width()];
        for &row in &rows {
            signatures[row].iter().for_each(|property| filled[property] += weights[row]);
        }
        Ok(Table { view, support: rows.iter().map(|&row| weights[row]).sum(), rows, filled })
    }

    fn is_column_full_enough(&self, table: &Table, property: usize) -> bool {
        is_under(table.support - table.filled[property], table.support, self.sparsity.column())
    }

    fn is_valid(&self, table: &Table) -> bool {
        let cells = table.support * table.view.len();
        let filled: usize = table.view.iter().map(|property| table.filled[property]).sum();
        cells > 0
            && table.support >= self.incidence.min_support
            && is_under(cells - filled, cells, self.sparsity.overall())
            && table.view.iter().all(|property| self.is_column_full_enough(table, property))
    }
}
