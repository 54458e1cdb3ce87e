//! Names that are one slip of the hand apart.
//!
//! One edit leaves the first half of a name or its last half whole. So names are indexed by their
//! halves, and a search is six look-ups whatever their number.

use rustc_hash::{FxHashMap, FxHasher};
use std::hash::{Hash, Hasher};

/// Shorter names are often one letter apart by chance.
const SHORTEST: usize = 5;

/// A name with its case folded.
struct Name(Vec<char>);

impl Name {
    fn new(name: &str) -> Self {
        Self(name.chars().flat_map(char::to_lowercase).collect())
    }

    fn digits(&self) -> impl Iterator<Item = &char> {
        self.0.iter().filter(|c| c.is_numeric())
    }

    /// Whether they differ only in case, or in one letter added, changed or moved by a place.
    /// Names with different digits are different things.
    fn is_slip_for(&self, other: &Self) -> bool {
        let (a, b) = (&self.0[..], &other.0[..]);
        let start = a.iter().zip(b).take_while(|(x, y)| x == y).count();
        let (a, b) = (&a[start..], &b[start..]);
        let end = a.iter().rev().zip(b.iter().rev()).take_while(|(x, y)| x == y).count();
        let is_one_edit = match (&a[..a.len() - end], &b[..b.len() - end]) {
            ([], []) => return true,
            ([] | [_], [] | [_]) => true,
            ([w, x], [y, z]) => w == z && x == y,
            _ => false,
        };
        is_one_edit
            && self.0.len().min(other.0.len()) >= SHORTEST
            && self.digits().eq(other.digits())
    }

    /// What this name shares with a slip for it that has `length` characters: one or the other.
    fn halves(&self, length: usize) -> [u64; 2] {
        let half = length.saturating_sub(1) / 2;
        let mut common = FxHasher::default();
        self.digits().for_each(|digit| digit.hash(&mut common));
        [(0, &self.0[..half]), (1, &self.0[self.0.len() - half..])].map(|(side, half)| {
            let mut hasher = common.clone();
            (length, side, half).hash(&mut hasher);
            hasher.finish()
        })
    }
}

pub(crate) struct Slips {
    names: Vec<Name>,
    by_half: FxHashMap<u64, Vec<usize>>,
}

impl Slips {
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let names: Vec<_> = names.into_iter().map(Name::new).collect();
        let mut by_half = FxHashMap::<_, Vec<_>>::default();
        for (position, name) in names.iter().enumerate() {
            for half in name.halves(name.0.len()) {
                by_half.entry(half).or_default().push(position);
            }
        }
        Self { names, by_half }
    }

    /// The positions of the names that are at most one slip from `name`, in order.
    pub fn near(&self, name: &str) -> Vec<usize> {
        let name = Name::new(name);
        let lengths = name.0.len().saturating_sub(1)..=name.0.len() + 1;
        let lists = lengths.flat_map(|n| name.halves(n)).filter_map(|half| self.by_half.get(&half));
        let mut near: Vec<_> =
            lists.flatten().copied().filter(|&at| self.names[at].is_slip_for(&name)).collect();
        near.sort_unstable();
        near.dedup();
        near
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_agrees_with_comparing_every_pair() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut name = |_| -> String {
            (0..rng.usize(..9)).map(|_| ['a', 'a', 'A', 'é', 'é', '1'][rng.usize(..6)]).collect()
        };
        let names: Vec<_> = (0..400).map(&mut name).collect();
        let slips = Slips::new(names.iter().map(String::as_str));
        let is_slip = |a: &str, b: &str| {
            let (a, b) = (a.to_lowercase(), b.to_lowercase());
            let is_long = a.chars().count().min(b.chars().count()) >= SHORTEST;
            let has_same_digits = a.matches('1').count() == b.matches('1').count();
            a == b || (strsim::osa_distance(&a, &b) == 1 && is_long && has_same_digits)
        };
        for name in &names {
            let naive: Vec<_> = (0..names.len()).filter(|&at| is_slip(&names[at], name)).collect();
            assert_eq!(slips.near(name), naive, "{name}");
        }
    }
}
