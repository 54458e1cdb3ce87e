//! From pairs to clusters.

use crate::duplicates::{Cluster, Copy};
use crate::records::Records;
use rdfq_check::Node;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

const OWL: &str = "http://www.w3.org/2002/07/owl#";

/// Two records that are one thing.
pub(crate) struct Link {
    pub records: [u32; 2],
    pub score: f64,
}

/// The surest links are made first, and none that would join two entities which are stated to differ.
pub(crate) fn of(records: &Records<'_>, mut links: Vec<Link>) -> Vec<Cluster> {
    let context = records.context;
    let entity = |record: u32| records.entities[record as usize];
    let differences = context.property_named(&format!("{OWL}differentFrom"));
    let differ = |a: Node, b: Node| {
        differences.is_some_and(|it| {
            it.by_subject().get(a).contains(&b) || it.by_subject().get(b).contains(&a)
        })
    };
    links.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.records.cmp(&b.records)));
    let (mut home, mut members) =
        (FxHashMap::<u32, u32>::default(), FxHashMap::<u32, Vec<u32>>::default());
    let mut best = FxHashMap::<u32, (u32, f64)>::default();
    for Link { records: pair, score } in links {
        let mut homes = pair.map(|it| *home.entry(it).or_insert(it));
        homes.iter().for_each(|&it| _ = members.entry(it).or_insert_with(|| vec![it]));
        homes.sort_by_key(|it| members[it].len());
        let [few, many] = homes.map(|it| &members[&it]);
        let is_barred = differences.is_some()
            && few.iter().any(|&a| many.iter().any(|&b| differ(entity(a), entity(b))));
        if homes[0] != homes[1] && !is_barred {
            let moved = members.remove(&homes[0]).unwrap_or_default();
            home.extend(moved.iter().map(|&it| (it, homes[1])));
            members.entry(homes[1]).or_default().extend(moved);
            for (own, other) in [(pair[0], pair[1]), (pair[1], pair[0])] {
                best.entry(own).or_insert((other, score));
            }
        }
    }
    let cluster = |mut members: Vec<u32>| {
        // The one to keep is the first row, or the entity of which most is said.
        members.sort_by_cached_key(|&it| {
            let term = context.term(entity(it));
            (term.row(), Reverse(context.properties_of(entity(it)).len()), term)
        });
        // Which row is first is chance, so each finding pairs a row with the least by its contents.
        let is_row = context.term(entity(members[0])).row().is_some();
        let least = members.iter().copied().min().filter(|_| is_row).unwrap_or(members[0]);
        let copy = |record: &u32| {
            let [other, partner] =
                if *record == least { [members[0]; 2] } else { [*record, least] };
            let (nearest, score) = (best[record].0, best[&other].1);
            let (like, mut reasons) =
                (context.label(entity(nearest)), records.reasons([*record, nearest]));
            reasons.insert(0, format!("it is most like {like}"));
            let partner = context.term(entity(partner));
            Copy { label: context.label(entity(*record)), partner, score, reasons }
        };
        Cluster {
            entities: members.iter().map(|&it| context.term(entity(it))).collect(),
            label: context.label(entity(members[0])),
            copies: members[1..].iter().map(copy).collect(),
        }
    };
    members.into_values().filter(|it| it.len() > 1).map(cluster).collect()
}
