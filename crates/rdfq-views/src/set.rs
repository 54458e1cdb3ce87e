//! Dense sets of small numbers.
#![allow(missing_docs, reason = "internal")]

use smallvec::{SmallVec, smallvec};

/// Sets that meet in one operation have the same capacity.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Set(SmallVec<[u64; 6]>);

impl Set {
    pub fn empty(capacity: usize) -> Self {
        Self(smallvec![0; capacity.div_ceil(64)])
    }

    pub fn of(capacity: usize, members: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::empty(capacity);
        members.into_iter().for_each(|member| set.insert(member));
        set
    }

    #[inline]
    pub fn insert(&mut self, member: usize) {
        self.0[member / 64] |= 1 << (member % 64);
    }

    #[inline]
    pub fn remove(&mut self, member: usize) {
        self.0[member / 64] &= !(1 << (member % 64));
    }

    #[inline]
    pub fn contains(&self, member: usize) -> bool {
        self.0[member / 64] >> (member % 64) & 1 == 1
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    #[inline]
    pub fn is_subset(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(ours, theirs)| ours & !theirs == 0)
    }

    pub fn count_shared(&self, other: &Self) -> usize {
        self.0.iter().zip(&other.0).map(|(a, b)| (a & b).count_ones() as usize).sum()
    }

    pub fn intersect(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| *ours &= theirs);
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let mut shared = Self(SmallVec::from_slice(&self.0));
        shared.intersect(other);
        shared
    }

    /// The members in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        self.0.iter().enumerate().flat_map(|(at, &word)| members(at, word))
    }

    /// Visits the members that `other` has too.
    #[inline]
    pub fn for_each_shared(&self, other: &Self, mut visit: impl FnMut(usize)) {
        for (at, (ours, theirs)) in self.0.iter().zip(&other.0).enumerate() {
            members(at, ours & theirs).for_each(&mut visit);
        }
    }

    /// The members that `other` lacks, in ascending order.
    pub fn without<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> + 'a {
        let words = self.0.iter().zip(&other.0).enumerate();
        words.flat_map(|(at, (ours, theirs))| members(at, ours & !theirs))
    }
}

#[inline]
fn members(at: usize, mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = word.trailing_zeros() as usize;
        word &= word.wrapping_sub(1);
        (bit < 64).then_some(at * 64 + bit)
    })
}
