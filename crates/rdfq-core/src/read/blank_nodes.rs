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
    terms.filter_map(|term| term.key().strip_prefix("_:"))
}

/// A label stays unless an earlier source has it. A node without a valid one gets `b` and a number.
pub(super) fn scope(sources: &mut [&mut Vec<Harvest>]) {
    if let [only] = sources
        && labels(only).all(is_valid)
    {
        return;
    }
    // Each label that is taken, and the source that has it.
    let mut owners = FxHashMap::<Box<str>, usize>::default();
    for (source, harvests) in sources.iter().enumerate() {
        for label in labels(harvests).filter(|label| is_valid(label)) {
            owners.entry(label.into()).or_insert(source);
        }
    }
    let mut anonymous = 0_u64;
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
    }
}

/// No two keys become one, so every term keeps its number.
fn renamed(terms: &Interner, new_keys: &FxHashMap<String, String>) -> Interner {
    let mut renamed = Interner::default();
    for term in terms.terms() {
        let new = term.key().starts_with('_').then(|| new_keys.get(term.key())).flatten();
        renamed.intern(new.map_or(term, |key| TermRef::from_key(key)));
    }
    renamed
}
