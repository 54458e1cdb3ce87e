//! Foreign keys that a few rows break.

use super::Inclusion;
use super::attribute::{self, Attribute, Owner, write_value};
use super::ranking::{self, Counted};
use rayon::prelude::*;
use rdfq_core::Triple;
use rdfq_core::internal::{Names, TermId};
use rdfq_views::internal::relation::Scale;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// At most one row in so many may be an orphan, or else just one.
const RARITY: usize = 20;
const FEWEST_ROWS: usize = 5;
/// A value that more keys have points to none of them.
const MOST_KEYS: usize = 200;
/// Small numbers lie within any counter, so among numbers the names must be so alike.
const LEAST_LIKENESS: f64 = 0.6;

/// For each column of a table, the key to which it most likely refers, if some of its rows do not.
pub fn near_inclusions(names: &Names) -> Vec<Inclusion> {
    let store = names.graph().store();
    if store.provenance().tables.is_empty() {
        return Vec::new();
    }
    let scale = &Scale::new(store, &[]);
    let is_column = |it: &(Attribute, _)| matches!(it.0.owner, Owner::Table(_));
    let columns: Vec<_> = attribute::all(0, names, scale, Vec::new()).filter(is_column).collect();
    let bytes = |value: TermId| {
        let mut bytes = Vec::new();
        write_value(store, value, &mut bytes);
        bytes
    };
    let mut keys_with = FxHashMap::<_, SmallVec<[u32; 2]>>::default();
    for (at, (_, values)) in
        (0..).zip(&columns).filter(|(_, it)| it.0.uses == it.1.len() && it.1.len() > 1)
    {
        for &value in values {
            let keys = keys_with.entry(bytes(value)).or_default();
            keys.extend((keys.last() != Some(&at)).then_some(at));
        }
    }
    let best = |(from, (attribute, values)): (usize, &(Attribute, Vec<TermId>))| {
        let users = store.property(store.id(&attribute.term)?)?;
        let keys = |value| keys_with.get(&bytes(value)).map_or(&[][..], |it| it);
        let mut found = std::collections::BTreeMap::<u32, [usize; 2]>::new();
        let (telling, crowded): (Vec<_>, Vec<_>) =
            values.iter().map(|&it| (it, keys(it))).partition(|it| it.1.len() <= MOST_KEYS);
        let count = |[rows, distinct]: &mut [usize; 2], value| {
            (*rows, *distinct) = (*rows + users.by_object().get(value).len(), *distinct + 1);
        };
        for (value, keys) in telling {
            for &key in keys.iter().filter(|&&it| it as usize != from) {
                count(found.entry(key).or_default(), value);
            }
        }
        for (value, keys) in crowded {
            let having = found.iter_mut().filter(|it| keys.binary_search(it.0).is_ok());
            having.for_each(|(_, counts)| count(counts, value));
        }
        let ranked = |(key, [rows, distinct]): (u32, [usize; 2])| {
            let (target, orphans) = (&columns[key as usize].0, attribute.uses - rows);
            let is_named =
                || ranking::likeness(attribute, target, rows == distinct) >= LEAST_LIKENESS;
            let is_plausible = orphans == 0
                || orphans <= (attribute.uses / RARITY).max(1)
                    && rows >= FEWEST_ROWS
                    && (!attribute.is_numeric || is_named());
            let own = Counted { attributes: vec![attribute], uses: rows, distinct };
            let other =
                Counted { attributes: vec![target], uses: target.uses, distinct: target.uses };
            is_plausible.then(|| (ranking::inclusion(&own, &other), key))
        };
        let (mut inclusion, key) = found
            .into_iter()
            .filter_map(ranked)
            .max_by(|a, b| a.0.score().total_cmp(&b.0.score()))?;
        let lost = values.iter().filter(|&&it| !keys(it).contains(&key));
        let facts = lost.flat_map(|&value| {
            users.by_object().get(value).iter().map(move |&row| [row, users.id(), value])
        });
        inclusion.exceptions = facts.map(|it| store.triple(it)).collect::<Vec<Triple>>();
        inclusion.exceptions.sort_by_key(|it| it.subject().row());
        (inclusion.is_foreign_key() && !inclusion.exceptions.is_empty()).then_some(inclusion)
    };
    let mut all: Vec<_> = columns.par_iter().enumerate().filter_map(best).collect();
    all.sort_by(|a, b| b.score().total_cmp(&a.score()));
    all
}
