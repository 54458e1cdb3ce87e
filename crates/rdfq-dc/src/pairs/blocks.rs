//! Hashing on a rule's equalities.

use super::{Pairs, Profile};
use crate::rule::{Entity, Operator};
use petgraph::unionfind::UnionFind;
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};
use std::hash::BuildHasher;

/// Past this many combinations of one profile's values, only the first equality is hashed.
const MOST_KEYS: usize = 64;

pub(super) type Keys = SmallVec<[u32; 4]>;

impl Pairs<'_> {
    fn equalities(&self, entity: Entity) -> impl Iterator<Item = usize> {
        self.links[entity as usize]
            .iter()
            .filter(|link| link.operator == Operator::Equal)
            .map(|link| link.left)
    }

    /// Whether all the equalities can be hashed together for this profile.
    pub(super) fn is_narrow(&self, profile: Profile) -> bool {
        let size = |position| self.relation.values(&self.cell(profile, position)).len();
        let keys = |entity| self.equalities(entity).map(size).fold(1, usize::saturating_mul);
        self.equalities(Entity::A).nth(1).is_none()
            || keys(Entity::A).max(keys(Entity::B)) <= MOST_KEYS
    }

    /// How many of the equalities can be hashed together for these profiles.
    pub(super) fn key_length(&self, mut profiles: impl Iterator<Item = Profile>) -> usize {
        let length = self.equalities(Entity::A).count();
        if length <= 1 || profiles.all(|it| self.is_narrow(it)) { length } else { 1 }
    }

    /// Hashes of which two profiles share at least one if the equalities hold between them.
    pub(super) fn keys(&self, profile: Profile, entity: Entity, length: usize) -> Keys {
        let mut keys: Keys = smallvec![0];
        for position in self.equalities(entity).take(length) {
            let cell = self.cell(profile, position);
            let extended = |key: u32, value| FxBuildHasher.hash_one((key, value)) as u32;
            match cell.single() {
                Some(value) => keys.iter_mut().for_each(|key| *key = extended(*key, value)),
                None => {
                    let values = self.relation.values(&cell);
                    keys = keys
                        .iter()
                        .flat_map(|&key| values.iter().map(move |&value| extended(key, value)))
                        .collect();
                }
            }
        }
        keys
    }

    /// All profiles, in lists such that no pair has its two entities in different lists.
    pub fn blocks(&self) -> Blocks {
        let profiles = 0..self.roles.len() as Profile;
        let length = self.key_length(profiles.clone());
        let pack = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        let sides = if self.equalities(Entity::A).eq(self.equalities(Entity::B)) {
            &[Entity::A][..]
        } else {
            &[Entity::A, Entity::B]
        };
        let mut entries = Vec::with_capacity(profiles.len());
        for profile in profiles.clone() {
            for &entity in sides {
                entries.extend(
                    self.keys(profile, entity, length).into_iter().map(|key| pack(key, profile)),
                );
            }
        }
        entries.sort_unstable();
        if entries.len() != profiles.len() || sides.len() > 1 {
            let mut joined = UnionFind::new(profiles.len());
            for pair in entries.windows(2).filter(|pair| pair[0] >> 32 == pair[1] >> 32) {
                joined.union(pair[0] as Profile, pair[1] as Profile);
            }
            entries = profiles.map(|profile| pack(joined.find_mut(profile), profile)).collect();
            entries.sort_unstable();
        }
        let lengths = entries.chunk_by(|x, y| x >> 32 == y >> 32).map(<[_]>::len).collect();
        Blocks { profiles: entries.into_iter().map(|entry| entry as Profile).collect(), lengths }
    }
}

pub(crate) struct Blocks {
    profiles: Vec<Profile>,
    lengths: Vec<usize>,
}

impl Blocks {
    pub fn iter(&self) -> impl Iterator<Item = &[Profile]> {
        let mut rest = &self.profiles[..];
        self.lengths.iter().filter_map(move |&length| rest.split_off(..length))
    }
}
