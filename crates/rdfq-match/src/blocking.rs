//! Which pairs are worth comparing: those that share something rare. The work is near linear.

use crate::records::Records;
use crate::text::{hash, plain};
use rayon::prelude::*;
use rdfq_check::{Role, TermKind};

/// Each record is filed under its rarest few features, and under each two of those.
const RAREST: usize = 4;
/// In a block, a record is compared with so many that follow it.
const WINDOW: usize = 6;
/// A feature that more records have says too little.
const LARGEST_BLOCK: usize = 24;
const MOST_VALUES: usize = 4;
const MOST_WORDS: usize = 8;

/// Each in order, and once.
pub(crate) fn pairs(records: &Records<'_>) -> Vec<[u32; 2]> {
    let numbers = 0..records.len() as u32;
    let features: Vec<_> =
        numbers.clone().into_par_iter().map(|it| features(records, it)).collect();
    let mut all: Vec<u64> = features.par_iter().flat_map_iter(|it| it.iter().copied()).collect();
    all.par_sort_unstable();
    let shared = all.chunk_by(PartialEq::eq).filter(|it| it.len() > 1);
    let counts: rustc_hash::FxHashMap<u64, u32> =
        shared.map(|it| (it[0], it.len() as u32)).collect();
    drop(all);
    let keys = |(record, features): (u32, Box<[u64]>)| {
        let mut rarest: Vec<_> =
            features.iter().filter_map(|it| Some((*counts.get(it)?, *it))).collect();
        // A record with little that others have is like none of them.
        let is_alone = 3 * rarest.len() < features.len();
        rarest.sort_unstable();
        rarest.truncate(if is_alone { 0 } else { RAREST });
        let mut keys = Vec::from_iter((!is_alone).then(|| (hash(&features), record, true)));
        for (at, &(count, feature)) in rarest.iter().enumerate() {
            if count as usize <= LARGEST_BLOCK / 4 {
                keys.push((feature, record, false));
            } else {
                keys.extend(
                    rarest[at + 1..].iter().map(|it| (hash((feature, it.1)), record, false)),
                );
            }
        }
        keys
    };
    let mut filed: Vec<_> = numbers.into_par_iter().zip(features).flat_map_iter(keys).collect();
    filed.par_sort_unstable();
    // Copies are one block, however many they are.
    let blocks =
        filed.par_chunk_by(|a, b| a.0 == b.0).filter(|it| it.len() <= LARGEST_BLOCK || it[0].2);
    let within = |block: &[(u64, u32, bool)]| {
        let following =
            |at: usize| block[at + 1..].iter().take(WINDOW).map(move |it| [block[at].1, it.1]);
        Vec::from_iter((0..block.len()).flat_map(following))
    };
    let mut pairs: Vec<_> = blocks.flat_map_iter(within).filter(|it| it[0] != it[1]).collect();
    pairs.par_sort_unstable();
    pairs.dedup();
    pairs
}

/// Its values, and the words of its names, in order.
fn features(records: &Records<'_>, record: u32) -> Box<[u64]> {
    let mut features = Vec::new();
    for (number, field) in records.fields_of(record).take_while(|it| !it.1.is_backward) {
        for &value in records.values(field, record).iter().take(MOST_VALUES) {
            if field.role != Role::Name || records.context.kind(value) != TermKind::Literal {
                features.push(hash((number, records.context.text(value))));
                continue;
            }
            let text = plain(records.context.text(value));
            features.push(hash((number, &text)));
            features.extend(text.split(' ').take(MOST_WORDS).map(|word| hash((number, word))));
        }
    }
    features.sort_unstable();
    features.dedup();
    features.into()
}
