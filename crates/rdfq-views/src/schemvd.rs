//! SchemVD: every set of properties with enough support, one width after another.
//!
//! A set is widened only with the last property of a sibling, so each is built once, and a set with
//! too little support has no supported superset. A set is maximal unless one of the next level
//! contains it with the same support. A view of `n` properties costs 2ⁿ sets, hence the budget.

use crate::incidence::{Found, Incidence};
use crate::set::Set;
use rdfq_core::Control;
use rdfq_core::internal::advice::{AUTOMATIC_ALGORITHM, FEWER_VIEWS};
use rdfq_core::internal::{Stop, thousands};
use rustc_hash::FxHashMap;

struct Node {
    view: Set,
    last: usize,
    /// The position of the node that this one widens, in the level below.
    parent: usize,
    support: usize,
}

pub fn search(incidence: &Incidence, max_views: usize, control: &Control) -> Found {
    let singleton = |last| Node {
        view: Set::of(incidence.width(), [last]),
        last,
        parent: 0,
        support: incidence.support(&incidence.holders[last]),
    };
    let mut level: Vec<_> = (0..incidence.width()).map(singleton).collect();
    let mut found = Found::default();
    while !level.is_empty() {
        control.report("widening views", found.views.len() as u64, None);
        match next_level(incidence, &level, found.views.len(), max_views, control) {
            Ok(next) => {
                found.views.extend(maximal(level, &next));
                level = next;
            }
            Err(stop) => return Found { stop: Some(stop), ..found },
        }
    }
    found
}

fn next_level(
    incidence: &Incidence,
    level: &[Node],
    found: usize,
    max_views: usize,
    control: &Control,
) -> Result<Vec<Node>, Stop> {
    let mut next = Vec::new();
    for (parent, node) in level.iter().enumerate() {
        control.check()?;
        let extent = incidence.extent(&node.view);
        for sibling in level[parent + 1..].iter().take_while(|other| other.parent == node.parent) {
            let support = incidence.support(&extent.intersection(&incidence.holders[sibling.last]));
            if support >= incidence.min_support {
                let mut view = node.view.clone();
                view.insert(sibling.last);
                next.push(Node { view, last: sibling.last, parent, support });
            }
        }
        if found + level.len() + next.len() > max_views {
            return Err(Stop::Budget(format!(
                "SchemVD met more than {} sets of properties at a width of {}; \
                 {AUTOMATIC_ALGORITHM}, or {FEWER_VIEWS}",
                thousands(max_views),
                node.view.len() + 1,
            )));
        }
    }
    Ok(next)
}

fn maximal(level: Vec<Node>, next: &[Node]) -> FxHashMap<Set, usize> {
    let mut views: FxHashMap<_, _> =
        level.into_iter().map(|node| (node.view, node.support)).collect();
    for wider in next {
        let mut narrower = wider.view.clone();
        for property in wider.view.iter() {
            narrower.remove(property);
            if views.get(&narrower) == Some(&wider.support) {
                views.remove(&narrower);
            }
            narrower.insert(property);
        }
    }
    views
}
