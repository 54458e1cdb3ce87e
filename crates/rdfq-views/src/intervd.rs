//! InterVD: the maximal views are the signatures and all their intersections.
//!
//! If a family of sets is closed under intersection, so is the family with one more set and that
//! set's intersections with each member. One pass over the signatures therefore reaches the fixed
//! point that repeated self-intersection does, in signatures × views steps and not views². Support
//! grows as views narrow, so it cannot prune: every intersection is held until the end.

use crate::incidence::{Found, Incidence};
use crate::set::Set;
use rdfq_core::Control;
use rdfq_core::internal::advice::{AUTOMATIC_ALGORITHM, FEWER_VIEWS};
use rdfq_core::internal::{Stop, thousands};
use rustc_hash::FxHashSet;

pub fn search(incidence: &Incidence, max_views: usize, control: &Control) -> Found {
    let mut family = FxHashSet::default();
    let stop = intersect_all(incidence, &mut family, max_views, control).err();
    let views = family
        .into_iter()
        .map(|view| (incidence.support(&incidence.extent(&view)), view))
        .filter(|&(support, _)| support >= incidence.min_support)
        .map(|(support, view)| (view, support))
        .collect();
    Found { views, stop }
}

fn intersect_all(
    incidence: &Incidence,
    family: &mut FxHashSet<Set>,
    max_views: usize,
    control: &Control,
) -> Result<(), Stop> {
    // Narrow signatures have few intersections, so taking them first keeps the family small.
    let mut signatures: Vec<_> = incidence.signatures.iter().collect();
    signatures.sort_by_key(|signature| signature.len());
    for (done, &signature) in signatures.iter().enumerate() {
        control.report("intersecting signatures", done as u64, Some(signatures.len() as u64));
        control.check()?;
        let mut met: FxHashSet<_> = [signature.clone()].into_iter().collect();
        for view in family.iter() {
            met.insert(view.intersection(signature));
        }
        met.retain(|view| !view.is_empty() && !family.contains(view));
        if family.len() + met.len() > max_views {
            return Err(Stop::Budget(format!(
                "InterVD met more than {} intersections; {AUTOMATIC_ALGORITHM}, or {FEWER_VIEWS}",
                thousands(max_views)
            )));
        }
        family.extend(met);
    }
    Ok(())
}
