//! One graph as several, each of which is the same whatever lay beside it and however it was read.
//!
//! A part's ids follow the order of its keys, as in any graph, except that rows and blank nodes are
//! in the order of their fingerprints. An algorithm that samples, or breaks a tie by id, then gives
//! one result for any order of rows and any labels.

use super::dictionary::Keys;
use super::{Graph, PropertyIndex, Provenance, Store, TermId};
use crate::term::TermRef;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::sync::Arc;

const UNUSED: u32 = u32::MAX;

/// The triples of one part, in the ids of the whole.
#[derive(Clone, Default)]
struct Share {
    pairs: Vec<(TermId, Vec<[TermId; 2]>)>,
    origins: Vec<([TermId; 3], u32)>,
}

impl Graph {
    /// Deals the triples out to `count` graphs, by their subjects.
    #[doc(hidden)]
    pub fn divided(&self, count: usize, part_of: impl Fn(TermId) -> usize) -> Vec<Self> {
        let store = self.store();
        if count == 1 && store.fingerprints().blocks().is_empty() {
            return vec![self.clone()];
        }
        let mut shares = vec![Share::default(); count];
        for index in store.properties() {
            for (subject, objects) in index.by_subject().groups() {
                let pairs = &mut shares[part_of(subject)].pairs;
                if pairs.last().is_none_or(|(property, _)| *property != index.id()) {
                    pairs.push((index.id(), Vec::new()));
                }
                let (_, pairs) = pairs.last_mut().expect("one was just pushed");
                pairs.extend(objects.iter().map(|&object| [subject, object]));
            }
        }
        store.triple_origins.iter().for_each(|it| shares[part_of(it.0[0])].origins.push(*it));
        store.fingerprints();
        let scratch = || vec![UNUSED; store.term_count()];
        let part = |ids: &mut Vec<u32>, share| Self(Arc::new(part(store, share, ids)));
        shares.into_par_iter().map_init(scratch, part).collect()
    }

    /// The triples that `is_left`, with their origins and their tables.
    #[doc(hidden)]
    pub fn filtered(&self, is_left: impl Fn([TermId; 3]) -> bool) -> Self {
        let store = self.store();
        let pairs = store.properties().iter().filter_map(|index| {
            let pairs = index.by_subject().pairs().filter(|it| is_left([it.0, index.id(), it.1]));
            Some((index.id(), Vec::from_iter(pairs.map(Into::into)))).filter(|it| !it.1.is_empty())
        });
        let origins = store.triple_origins.iter().copied().filter(|it| is_left(it.0));
        let share = Share { pairs: pairs.collect(), origins: origins.collect() };
        Self(Arc::new(part(store, share, &mut vec![UNUSED; store.term_count()])))
    }
}

/// `new_ids` is all [`UNUSED`] before and after, so that many small parts cost little.
fn part(whole: &Store, share: Share, new_ids: &mut [u32]) -> Store {
    let mut used = Vec::new();
    for (property, pairs) in &share.pairs {
        for &id in pairs.as_flattened().iter().chain([property]) {
            if std::mem::replace(&mut new_ids[id.index()], 0) == UNUSED {
                used.push(id);
            }
        }
    }
    used.par_sort_unstable();
    let keys = keys_in_order(whole, &mut used, new_ids);
    let new = |id: TermId| TermId(new_ids[id.index()]);
    let index = |(property, pairs): (TermId, Vec<[TermId; 2]>)| {
        let packed =
            |[subject, object]: [TermId; 2]| u64::from(subject.0) << 32 | u64::from(object.0);
        PropertyIndex::new(new(property), pairs.into_iter().map(|it| packed(it.map(new))).collect())
    };
    let mut properties: Vec<_> = share.pairs.into_par_iter().map(index).collect();
    properties.sort_unstable_by_key(PropertyIndex::id);

    let known = whole.provenance();
    let mut stated: Vec<_> = share.origins.iter().map(|&(_, origin)| origin).collect();
    stated.extend((known.origins.len() == 1).then_some(0));
    stated.sort_unstable();
    stated.dedup();
    let renumbered = |&(triple, origin): &([TermId; 3], u32)| {
        (triple.map(new), stated.partition_point(|&other| other < origin) as u32)
    };
    let listed = share.origins.iter().filter(|_| stated.len() > 1);
    let mut triple_origins: Vec<_> = listed.map(renumbered).collect();
    triple_origins.par_sort_unstable();
    let place =
        |it: &PropertyIndex| known.place(&TermRef::from_key(keys.get(it.id().index())).to_term());
    let tables = BTreeSet::from_iter(properties.iter().filter_map(place).map(|[table, _]| table));
    let provenance = Provenance {
        prefixes: known.prefixes.clone(),
        members: known.members.clone(),
        origins: stated.iter().map(|&at| known.origins[at as usize].clone()).collect(),
        tables: tables.into_iter().map(|at| known.tables[at].clone()).collect(),
        ..Provenance::default()
    };
    used.iter().for_each(|id| new_ids[id.index()] = UNUSED);
    Store::new(keys, properties, triple_origins, provenance)
}

/// Puts the rows and blank nodes among `used` in the order of their fingerprints, and numbers all.
fn keys_in_order(whole: &Store, used: &mut [TermId], new_ids: &mut [u32]) -> Keys {
    let (fingerprints, mut by_key) = (whole.fingerprints(), used.to_vec());
    // A small part meets few of the blocks of many tables.
    let blocks = fingerprints.blocks();
    let mut met = Vec::from_iter(used.iter().map(|id| blocks.partition_point(|it| it.end <= id.0)));
    met.dedup();
    for block in met.into_iter().filter_map(|at| blocks.get(at)) {
        let [start, end] =
            [block.start, block.end].map(|end| used.partition_point(|id| id.0 < end));
        used[start..end].sort_by_cached_key(|&id| fingerprints.of(id));
        // The whole may itself be a part, whose ids are not in the order of its keys.
        by_key[start..end].sort_by_key(|&id| whole.term(id));
    }
    let bytes = used.iter().map(|&id| whole.term(id).key().len()).sum();
    let mut keys = Keys::with_capacity(used.len(), bytes);
    for (number, &id) in (0..).zip(&*used) {
        keys.push(whole.term(id).key());
        new_ids[id.index()] = number;
    }
    if by_key != used {
        keys.set_sorted(by_key.iter().map(|id| new_ids[id.index()]).collect());
    }
    keys
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Term, Triple};

    #[test]
    fn a_part_has_its_subjects_triples_and_finds_each_of_its_terms() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50 {
            let mut node = || match (random.u8(..4), random.u8(..12)) {
                (0, n) => Term::blank(&format!("b{n}")),
                (1, n) => Term::iri(&crate::vocabulary::table::row_iri("t", n.into())),
                (_, n) => Term::iri(&format!("urn:{n}")),
            };
            let mut triple = |n| Triple::new(node(), Term::iri(&format!("urn:p{}", n % 3)), node());
            let graph: Graph = (0..60).map(&mut triple).collect();
            for (number, part) in graph.divided(3, |id| id.index() % 3).iter().enumerate() {
                let is_own =
                    |it: &Triple| graph.store().id(it.subject()).unwrap().index() % 3 == number;
                let naive: BTreeSet<_> = graph.triples().filter(is_own).collect();
                for part in [part, &part.divided(1, |_| 0)[0]] {
                    assert_eq!(BTreeSet::from_iter(part.triples()), naive);
                    assert!(graph.triples().all(|it| part.contains(&it) == naive.contains(&it)));
                }
            }
        }
    }
}
