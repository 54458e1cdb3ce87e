//! A set of hashes in a few bits each.

/// Holds every key that it was given, and seems to hold a few in a hundred of the others.
pub(crate) struct Sieve(Vec<u64>);

impl Sieve {
    pub fn new(keys: &[u64]) -> Self {
        let mut sieve = Self(vec![0; (keys.len() / 8).next_power_of_two()]);
        for &key in keys {
            let (word, bits) = sieve.place(key);
            sieve.0[word] |= bits;
        }
        sieve
    }

    pub fn may_hold(&self, key: u64) -> bool {
        let (word, bits) = self.place(key);
        self.0[word] & bits == bits
    }

    /// Three bits of one word, so that a test is one read.
    fn place(&self, key: u64) -> (usize, u64) {
        let bit = |shift: u32| 1 << (key >> shift & 63);
        (key as usize & (self.0.len() - 1), bit(58) | bit(52) | bit(46))
    }
}
