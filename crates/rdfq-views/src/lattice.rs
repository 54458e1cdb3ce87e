//! Which maximal views are next to each other, by Lindig's test (2000).
//!
//! Every nearest wider view is the closure of the view plus one property. Such a closure is nearest
//! exactly when each property that it adds would have led to it as well, which shows in their having
//! the same support. The cost is one pass over each view's signatures.

use crate::incidence::Incidence;
use crate::set::Set;
use rustc_hash::FxHashMap;

/// Positions in the list of views, in ascending order.
pub struct Lattice {
    pub wider: Vec<Vec<usize>>,
    pub narrower: Vec<Vec<usize>>,
}

impl Lattice {
    pub fn without_edges(views: usize) -> Self {
        Self { wider: vec![Vec::new(); views], narrower: vec![Vec::new(); views] }
    }

    pub fn new(incidence: &Incidence, views: &[Set]) -> Self {
        let positions: FxHashMap<&Set, usize> = views.iter().zip(0..).collect();
        let mut lattice = Self::without_edges(views.len());
        for (position, view) in views.iter().enumerate() {
            for wider in nearest_wider(incidence, view) {
                if let Some(&wider) = positions.get(&wider) {
                    lattice.wider[position].push(wider);
                    lattice.narrower[wider].push(position);
                }
            }
            lattice.wider[position].sort_unstable();
        }
        lattice
    }
}

fn nearest_wider(incidence: &Incidence, view: &Set) -> Vec<Set> {
    let extent = incidence.extent(view);
    let mut supports = vec![0; incidence.width()];
    for signature in extent.iter() {
        let others = incidence.signatures[signature].without(view);
        others.for_each(|property| supports[property] += incidence.weights[signature]);
    }
    let closure_if_nearest = |property: usize| {
        let mut closure = None::<Set>;
        extent.for_each_shared(&incidence.holders[property], |signature| {
            let signature = &incidence.signatures[signature];
            closure.get_or_insert_with(|| signature.clone()).intersect(signature);
        });
        // Of the properties that lead to one closure, the first speaks for all.
        let agrees = |added: usize| added >= property && supports[added] == supports[property];
        closure.filter(|closure| closure.without(view).all(agrees))
    };
    (0..incidence.width())
        .filter(|&property| supports[property] >= incidence.min_support)
        .filter_map(closure_if_nearest)
        .collect()
}
