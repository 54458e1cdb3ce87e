//! What tells rows and blank nodes apart, since their numbers and labels mean nothing.
//!
//! A fingerprint is a hash of all that is said of a node, refined through the other such nodes
//! around it, after Weisfeiler and Leman. Patches store it, so it may never change.

#![allow(missing_docs, reason = "internal")]

use super::{Store, TermId};
use crate::vocabulary::table;
use std::ops::Range;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// How many blank nodes away a difference still shows.
const REACH: usize = 6;

pub struct Fingerprints {
    /// The ids of each table's rows, and then of the blank nodes.
    blocks: Vec<Range<u32>>,
    /// By id. It is 0 for a term with a name of its own, and empty if all have one.
    of_term: Vec<u64>,
}

fn mix(hash: u64, seed: u64) -> u64 {
    xxh3_64_with_seed(&hash.to_le_bytes(), seed)
}

impl Fingerprints {
    pub(super) fn new(store: &Store) -> Self {
        let blocks = blocks(store);
        if blocks.is_empty() {
            return Self { blocks, of_term: Vec::new() };
        }
        let mut is_anonymous = vec![false; store.term_count()];
        blocks.iter().cloned().flatten().for_each(|id| is_anonymous[id as usize] = true);
        let (mut of_term, mut links) = (vec![0u64; store.term_count()], Vec::new());
        for index in store.properties() {
            // A table's name and a column's type depend on what else was read.
            let iri = store.term(index.id()).text();
            let column = table::column_of(iri).map(|(_, column)| column);
            let property = xxh3_64(column.as_deref().unwrap_or(iri).as_bytes());
            let name = |id: TermId| match is_anonymous[id.index()] {
                true => 0,
                false if column.is_some() => xxh3_64(store.term(id).text().as_bytes()),
                false => xxh3_64(store.term(id).key().as_bytes()),
            };
            for (subject, object) in index.by_subject().pairs() {
                for (node, other, step) in
                    [(subject, object, property), (object, subject, !property)]
                {
                    if is_anonymous[node.index()] {
                        let hash = &mut of_term[node.index()];
                        *hash = hash.wrapping_add(mix(name(other), step));
                        links.extend(is_anonymous[other.index()].then_some((node, step, other)));
                    }
                }
            }
        }
        for _ in 0..REACH {
            let heard = links.iter().map(|&(_, step, other)| mix(of_term[other.index()], step));
            for (&(node, ..), heard) in links.iter().zip(Vec::from_iter(heard)) {
                of_term[node.index()] = of_term[node.index()].wrapping_add(heard);
            }
        }
        Self { blocks, of_term }
    }

    /// The ranges of ids within which nodes could swap names and leave the graph the same.
    pub fn blocks(&self) -> &[Range<u32>] {
        &self.blocks
    }

    /// The fingerprint of a row or a blank node.
    pub fn of(&self, id: TermId) -> Option<u64> {
        let block = self.blocks.get(self.blocks.partition_point(|block| block.end <= id.0))?;
        block.contains(&id.0).then(|| self.of_term[id.index()])
    }
}

fn blocks(store: &Store) -> Vec<Range<u32>> {
    let (mut blocks, mut rest) =
        (Vec::new(), store.ids_starting_with(&format!("<{}", table::NAMESPACE)));
    while let Some(id) = rest.next() {
        if let Some((name, _)) = table::row_of(store.term(TermId(id)).text()) {
            let rows = store.ids_starting_with(&format!("<{}", table::rows_namespace(&name)));
            if rows.contains(&id) {
                rest.start = rows.end;
                blocks.push(rows);
            }
        }
    }
    blocks.extend(Some(store.ids_starting_with("_:")).filter(|blanks| !blanks.is_empty()));
    blocks
}
