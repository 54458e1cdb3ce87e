//! Each subject's set of properties.
#![allow(missing_docs, reason = "internal")]

use super::{PropertyIndex, TermId};
use rustc_hash::FxHashMap;

/// A set of properties, and how many subjects have exactly those.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub properties: Vec<TermId>,
    pub subjects: usize,
}

pub(super) struct Signatures {
    pub distinct: Vec<Signature>,
    /// By term id, an index into `distinct`, or `NOT_A_SUBJECT`.
    pub of_term: Vec<u32>,
}

pub(super) const NOT_A_SUBJECT: u32 = u32::MAX;

impl Signatures {
    /// Walks every subject down a trie of property sets, one property at a time.
    pub fn new(term_count: usize, properties: &[PropertyIndex]) -> Self {
        let mut trie: Vec<(u32, TermId)> = Vec::new();
        let mut node_of = vec![NOT_A_SUBJECT; term_count];
        for property in properties {
            let mut children = FxHashMap::default();
            for (subject, _) in property.by_subject().groups() {
                let node = &mut node_of[subject.index()];
                *node = *children.entry(*node).or_insert_with(|| {
                    trie.push((*node, property.id()));
                    trie.len() as u32 - 1
                });
            }
        }

        let mut distinct = Vec::new();
        let mut signature_of_node = vec![None; trie.len()];
        for node in node_of.iter_mut().filter(|node| **node != NOT_A_SUBJECT) {
            *node = *signature_of_node[*node as usize].get_or_insert_with(|| {
                distinct.push(Signature { properties: path_to(*node, &trie), subjects: 0 });
                distinct.len() as u32 - 1
            });
            distinct[*node as usize].subjects += 1;
        }
        Self { distinct, of_term: node_of }
    }
}

fn path_to(node: u32, trie: &[(u32, TermId)]) -> Vec<TermId> {
    let steps =
        std::iter::successors(trie.get(node as usize), |(parent, _)| trie.get(*parent as usize));
    let mut path: Vec<_> = steps.map(|&(_, property)| property).collect();
    path.reverse();
    path
}
