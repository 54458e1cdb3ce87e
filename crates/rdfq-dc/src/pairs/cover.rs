//! The entities that would have to change for no pair to be left.
//!
//! The fewest is a minimum vertex cover, which is hard, so this is greedy: profiles are kept in the
//! order of their degrees, unless they conflict with one that is already kept. For a dependency that
//! keeps each majority. Taking the profiles half a list at a time keeps the cost near linear.

use super::{Pairs, Profile};
use crate::rule::Entity;
use rdfq_core::internal::Stop;

impl Pairs<'_> {
    /// Adds the rows to change to `changed`, given the profiles of a block that have a degree.
    pub fn cover(
        &self,
        mut contested: Vec<(i64, Profile)>,
        changed: &mut Vec<u32>,
    ) -> Result<(), Stop> {
        contested.sort_unstable();
        let profiles: Vec<_> = contested.into_iter().map(|(_, profile)| profile).collect();
        for kept in self.keep_by_halves(&profiles, changed)? {
            if self.holds(Entity::A, kept, kept) {
                let entity = |row: &&u32| self.relation.entities()[**row as usize];
                let first = self.rows(kept).iter().min_by_key(entity);
                changed.extend(self.rows(kept).iter().filter(|&row| Some(row) != first));
            }
        }
        Ok(())
    }

    fn keep_by_halves(
        &self,
        profiles: &[Profile],
        changed: &mut Vec<u32>,
    ) -> Result<Vec<Profile>, Stop> {
        if profiles.len() < 2 {
            return Ok(profiles.to_vec());
        }
        let (better, worse) = profiles.split_at(profiles.len() / 2);
        let mut kept = self.keep(better, changed)?;
        let mut compatible = Vec::new();
        for (&profile, degree) in worse.iter().zip(self.degrees(worse, &kept)?) {
            if degree == 0 {
                compatible.push(profile);
            } else {
                changed.extend(self.rows(profile));
            }
        }
        kept.extend(self.keep(&compatible, changed)?);
        Ok(kept)
    }

    /// Sets aside the profiles that conflict with none of the others, which is usually most of them.
    fn keep(&self, profiles: &[Profile], changed: &mut Vec<u32>) -> Result<Vec<Profile>, Stop> {
        if profiles.len() < 2 {
            return Ok(profiles.to_vec());
        }
        let (mut kept, mut contested) = (Vec::new(), Vec::new());
        for (&profile, degree) in profiles.iter().zip(self.degrees(profiles, profiles)?) {
            if degree == 0 { &mut kept } else { &mut contested }.push(profile);
        }
        kept.extend(self.keep_by_halves(&contested, changed)?);
        Ok(kept)
    }
}
