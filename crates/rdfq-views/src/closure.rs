//! The default search: closure extension, in the manner of LCM (Uno et al., 2004).
//!
//! The *closure* of a set of properties is what all its subjects share, and the maximal views are
//! the sets that equal their closure. A view's children are the closures of the view plus one later
//! property, provided that the closure brings in no earlier one. Every maximal view then has
//! exactly one parent, so the search needs no memory of what it has seen, takes time linear in its
//! output, and can drop a branch as soon as the support is too low.

use crate::incidence::{Found, Incidence};
use crate::set::Set;
use rdfq_core::Control;
use rdfq_core::internal::advice::FEWER_VIEWS;
use rdfq_core::internal::{Stop, thousands};

/// A view to be closed: its parent's properties and one more.
struct Branch {
    view: Set,
    /// The properties that the closure, and the views under it, may still add.
    open: Set,
    signatures: Vec<u32>,
    support: usize,
}

pub fn search(incidence: &Incidence, max_views: usize, control: &Control) -> Found {
    let width = incidence.width();
    let mut search = Search {
        incidence,
        min_support: incidence.min_support,
        supports: vec![0; width],
        holders: vec![Vec::new(); width],
        branches: vec![Branch {
            view: Set::empty(width),
            open: Set::of(width, 0..width),
            signatures: (0..incidence.signatures.len() as u32).collect(),
            support: incidence.weights.iter().sum(),
        }],
    };
    let mut found = Found::default();
    for step in 0usize.. {
        let Some(branch) = search.branches.pop() else { break };
        if step % 1024 == 0 {
            control.report("finding views", found.views.len() as u64, None);
            if let Err(stop) = control.check() {
                found.stop = Some(stop);
                break;
            }
        }
        found.views.extend(search.close_and_extend(branch));
        if found.views.len() > max_views.saturating_add(max_views / 2) {
            search.raise_support(&mut found.views, max_views);
        }
    }
    search.raise_support(&mut found.views, max_views);
    if search.min_support > incidence.min_support {
        found.stop.get_or_insert(Stop::Budget(format!(
            "there are more than {} views, so only those with a support of at least {} are given; \
             {FEWER_VIEWS}",
            thousands(max_views),
            thousands(search.min_support),
        )));
    }
    found
}

struct Search<'a> {
    incidence: &'a Incidence,
    min_support: usize,
    branches: Vec<Branch>,
    /// Scratch space, by property.
    supports: Vec<usize>,
    holders: Vec<Vec<u32>>,
}

impl Search<'_> {
    /// Gives the branch's view, unless it has another parent, and queues its children.
    fn close_and_extend(&mut self, branch: Branch) -> Option<(Set, usize)> {
        let Branch { view, mut open, signatures, support } = branch;
        if support < self.min_support {
            return None;
        }
        let all = &self.incidence.signatures;
        let mut closure = all[signatures[0] as usize].clone();
        signatures.iter().for_each(|&signature| closure.intersect(&all[signature as usize]));
        for implied in closure.without(&view) {
            if !open.contains(implied) {
                return None;
            }
            open.remove(implied);
        }

        for &signature in &signatures {
            let weight = self.incidence.weights[signature as usize];
            all[signature as usize].for_each_shared(&open, |property| {
                self.supports[property] += weight;
                self.holders[property].push(signature);
            });
        }
        let extensions: Vec<_> = open.iter().collect();
        let mut later = Set::empty(self.incidence.width());
        for &property in extensions.iter().rev() {
            let support = std::mem::take(&mut self.supports[property]);
            if support >= self.min_support {
                let mut view = closure.clone();
                view.insert(property);
                let signatures = self.holders[property].clone();
                self.branches.push(Branch { view, open: later.clone(), signatures, support });
                later.insert(property);
            }
            self.holders[property].clear();
        }
        (!closure.is_empty()).then_some((closure, support))
    }

    /// Keeps the best supported views, so that a cut result is still whole at some support.
    fn raise_support(&mut self, views: &mut Vec<(Set, usize)>, max_views: usize) {
        if views.len() > max_views {
            views.select_nth_unstable_by_key(max_views, |view| std::cmp::Reverse(view.1));
            self.min_support = views[max_views].1 + 1;
            views.retain(|&(_, support)| support >= self.min_support);
        }
    }
}
