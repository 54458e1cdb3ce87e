//! Keeps the blank nodes of different sources apart, under labels that are the same on every run.

use super::lexer::leading_label;
use super::sink::Harvest;
use crate::graph::Interner;
use crate::term::TermRef;
use rustc_hash::{FxHashMap, FxHashSet};

fn is_valid(label: &str) -> bool {
    !label.is_empty() && leading_label(label) == label
}

fn labels(harvests: &[Harvest]) -> impl Iterator<Item = &str> {
    let terms = harvests
        .iter()
        .flat_map(|harvest| harvest.part.terms.terms().chain(harvest.graphs.terms()));
    terms.flat_map(parts).filter_map(|key| key.strip_prefix("_:"))
}

/// The subject, property and object of a triple term, or the key of any other term.
fn parts(term: TermRef<'_>) -> impl Iterator<Item = &str> {
    let (text, most) = term.key().strip_prefix('(').map_or((term.key(), 1), |parts| (parts, 3));
    text.splitn(most, ' ')
}

/// A label stays unless an earlier source has it. A node without a valid one gets `b` and a number.
/// Gives each source's new keys, by its old ones.
pub(super) fn scope(sources: &mut [&mut Vec<Harvest>]) -> Vec<FxHashMap<String, String>> {
    if let [only] = sources
        && labels(only).all(is_valid)
    {
        return vec![FxHashMap::default()];
    }
    // Each label that is taken, and the source that has it.
    let mut owners = FxHashMap::<Box<str>, usize>::default();
    for (source, harvests) in sources.iter().enumerate() {
        for label in labels(harvests).filter(|label| is_valid(label)) {
            owners.entry(label.into()).or_insert(source);
        }
    }
    let (mut anonymous, mut all_keys) = (0_u64, Vec::new());
    for (source, harvests) in sources.iter_mut().enumerate() {
        let displaced = labels(harvests).filter(|&label| owners.get(label) != Some(&source));
        let mut displaced = Vec::from_iter(displaced.collect::<FxHashSet<_>>());
        displaced.sort_unstable_by_key(|label| (label.len(), *label));
        let mut new_keys = FxHashMap::default();
        for label in displaced {
            let mut new = label.to_owned();
            while !is_valid(&new) || owners.contains_key(&*new) {
                if is_valid(label) {
                    new = format!("{new}_{}", source + 1);
                } else {
                    anonymous += 1;
                    new = format!("b{anonymous}");
                }
            }
            new_keys.insert(format!("_:{label}"), format!("_:{new}"));
            owners.insert(new.into(), source);
        }
        if !new_keys.is_empty() {
            for harvest in harvests.iter_mut() {
                harvest.part.terms = renamed(&harvest.part.terms, &new_keys);
                harvest.graphs = renamed(&harvest.graphs, &new_keys);
            }
        }
        all_keys.push(new_keys);
    }
    all_keys
}

fn new_key<'a>(key: &'a str, new_keys: &'a FxHashMap<String, String>) -> &'a str {
    new_keys.get(key).map_or(key, String::as_str)
}

/// No two keys become one, so every term keeps its number.
fn renamed(terms: &Interner, new_keys: &FxHashMap<String, String>) -> Interner {
    let mut renamed = Interner::default();
    for term in terms.terms() {
        match term.key().as_bytes().first() {
            Some(b'_') => renamed.intern(TermRef::from_key(new_key(term.key(), new_keys))),
            Some(b'(') => {
                let parts: Vec<_> = parts(term).map(|part| new_key(part, new_keys)).collect();
                renamed.intern(TermRef::from_key(&format!("({}", parts.join(" "))))
            }
            _ => renamed.intern(term),
        };
    }
    renamed
}
