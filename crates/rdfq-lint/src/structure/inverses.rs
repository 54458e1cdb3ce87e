//! Links that lack the link back which nearly all others have.
//!
//! The pairs of properties are found in the data: a sample of each property's links names the
//! candidate, and a full count settles it.

use crate::Check;
use crate::data::Data;
use crate::fault::{Fault, Site};
use crate::links::retired::retired;
use rayon::prelude::*;
use rdfq_check::prose::thousands;
use rdfq_check::{Node, Property, TermKind};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

const SAMPLE: usize = 40;
/// At most one link in this many may lack its inverse.
const RARITY: usize = 20;

pub(crate) fn faults(data: &Data<'_>) -> Vec<Fault> {
    let retired = retired(data);
    Vec::from_iter(data.properties())
        .into_par_iter()
        .filter_map(|property| missing(data, property, &retired))
        .flatten_iter()
        .collect()
}

fn missing(
    data: &Data<'_>,
    property: Property<'_>,
    retired: &FxHashSet<Node>,
) -> Option<Vec<Fault>> {
    let inverse = likeliest_inverse(data, property)?;
    // A blank node is written inside the one entity that has it.
    let is_kept_up = |it: Node| data.kind(it) != TermKind::Blank && !retired.contains(&it);
    // Both lists are in one order, so they are walked side by side.
    let mut back = inverse.by_object().pairs().peekable();
    let (mut returned, mut lacking) = (0, Vec::new());
    for link @ (from, to) in property.by_subject().pairs() {
        while back.next_if(|&other| other < link).is_some() {}
        if back.peek() == Some(&link) {
            returned += 1;
        } else if from != to && is_kept_up(from) && is_kept_up(to) && data.is_described(to) {
            // Any link back will do: a person's publication may have them as its editor.
            let is_returned = data.links_between(to, from).next().is_some();
            lacking.extend((!is_returned).then_some(link));
        }
    }
    let all = returned + lacking.len();
    // A property that is much wider than this one is no inverse of it.
    if lacking.len() * RARITY > all || 2 * returned < inverse.by_object().keys().len() {
        return None;
    }
    let [name, back_name] = [property, inverse].map(|property| data.name(property.node()));
    let group = format!("Nearly all {name} links are returned by {back_name}, but not these");
    let fault = |(from, to)| {
        let reason = format!(
            "{} has {name} {}, and {} of {} such links are returned",
            data.label(from),
            data.label(to),
            thousands(returned),
            thousands(all),
        );
        Fault::new(Check::MissingInverse, Site::Absent([to, inverse.node(), from]), &group)
            .because(reason)
    };
    Some(lacking.into_iter().map(fault).collect())
}

fn likeliest_inverse<'a>(data: &'a Data<'_>, property: Property<'_>) -> Option<Property<'a>> {
    let links = property.by_subject();
    if links.keys().len() < RARITY {
        return None;
    }
    let sample = (0..links.keys().len())
        .step_by(links.keys().len().div_ceil(SAMPLE))
        .map(|at| (links.keys()[at], links.values()[at]));
    let (mut votes, mut voters) = (BTreeMap::<Node, usize>::new(), 0);
    for (from, to) in sample.filter(|&(from, to)| from != to && data.is_described(to)) {
        voters += 1;
        data.links_between(to, from).for_each(|other| *votes.entry(other).or_default() += 1);
    }
    let (inverse, _) = votes
        .into_iter()
        .filter(|&(_, votes)| 2 * votes > voters)
        .max_by_key(|&(_, votes)| votes)?;
    data.property(inverse)
}
