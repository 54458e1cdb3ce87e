//! IncDC (Farid, 2020): FastDC over the lattice of views, sharing work between neighbours.
//!
//! A wider view has fewer rows and more predicates. Its evidence, projected, is ours for the pairs
//! that it has, so only pairs with a new row are compared, in both directions. Each of our exact
//! rules holds there too, so it contains one of that view's minimal rules, and the search can start
//! from those. That is complete for any *one* wider neighbour, whereas the published algorithm merges
//! the rules of all of them and loses some. Each view takes the neighbour with the most rows, which
//! makes the lattice a forest, and only one path through it is in memory at a time.

use super::fastdc::{FastDc, Solved};
use rdfq_core::internal::Stop;
use rdfq_views::Views;
use std::rc::Rc;

pub(super) fn search(
    fastdc: &FastDc<'_>,
    views: &Views,
    gather: &mut dyn FnMut(usize, &Solved) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let listed: Vec<_> = views.iter().collect();
    let mut heirs = vec![Vec::new(); listed.len()];
    let mut pending: Vec<(usize, Option<Rc<Solved>>)> = Vec::new();
    for view in 0..listed.len() {
        match ancestor(views, view) {
            Some(wider) => heirs[wider].push(view),
            None => pending.push((view, None)),
        }
    }
    while let Some((view, wider)) = pending.pop() {
        let solved = Rc::new(fastdc.solve(listed[view], wider.as_deref())?);
        gather(view, &solved)?;
        pending.extend(heirs[view].iter().map(|&heir| (heir, Some(solved.clone()))));
    }
    Ok(())
}

/// The wider view that this one inherits from.
pub(super) fn ancestor(views: &Views, view: usize) -> Option<usize> {
    views.wider(view).iter().copied().max_by_key(|&wider| views[wider].support())
}
