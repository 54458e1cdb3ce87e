//! Values dealt into buckets by their hash, so that equal ones meet in a piece that fits in memory.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::hash::{DefaultHasher, Hasher};
use std::io;

/// Somewhere to keep bytes that do not fit the memory budget. `rdfq-io` has one on disk.
pub trait Spill: Send + Sync {
    /// Keeps `bytes`, and gives a ticket for them.
    fn put(&self, bytes: &[u8]) -> io::Result<u64>;
    /// The bytes of a ticket. It is asked for each at most once.
    fn take(&self, ticket: u64) -> io::Result<Vec<u8>>;
}

const BUCKETS: usize = 64;
/// A bucket still too large after this many deals is mostly one value, which no deal divides.
const MOST_DEALS: u8 = 4;
/// The table that groups a bucket's values takes a few times the room of the bucket itself.
const GROUPING_OVERHEAD: usize = 8;

/// A budget in bytes, and where the excess goes.
pub(super) type Budget<'a> = Option<(usize, &'a dyn Spill)>;

pub(super) struct Buckets<'a> {
    budget: Budget<'a>,
    deal: u8,
    buckets: Vec<Bucket>,
    held: usize,
}

/// Records of a side's number, a length and a value.
#[derive(Clone, Default)]
struct Bucket {
    tickets: Vec<u64>,
    tail: Vec<u8>,
    size: usize,
}

impl<'a> Buckets<'a> {
    pub fn new(budget: Budget<'a>) -> Self {
        Self { budget, deal: 0, buckets: vec![Bucket::default(); BUCKETS], held: 0 }
    }

    /// Notes that a side has a value. All the values of one side must come together.
    pub fn push(&mut self, side: u32, value: &[u8]) -> io::Result<()> {
        let mut hasher = DefaultHasher::new();
        hasher.write_u8(self.deal);
        hasher.write(value);
        let bucket = &mut self.buckets[hasher.finish() as usize % BUCKETS];
        bucket.tail.extend(side.to_le_bytes());
        bucket.tail.extend((value.len() as u32).to_le_bytes());
        bucket.tail.extend(value);
        bucket.size += 8 + value.len();
        self.held += 8 + value.len();
        // Half, as a growing vector may have twice the room that it uses.
        if self.budget.is_some_and(|(bytes, _)| self.held > bytes / 2) {
            self.spill()
        } else {
            Ok(())
        }
    }

    fn spill(&mut self) -> io::Result<()> {
        let Some((_, spill)) = self.budget else { return Ok(()) };
        for bucket in self.buckets.iter_mut().filter(|bucket| !bucket.tail.is_empty()) {
            bucket.tickets.push(spill.put(&std::mem::take(&mut bucket.tail))?);
        }
        self.held = 0;
        Ok(())
    }

    /// Calls `visit` for each distinct value with the sides that have it, while `go_on` agrees.
    pub fn drain(
        mut self,
        go_on: &impl Fn() -> bool,
        visit: &mut impl FnMut(&[u32]),
    ) -> io::Result<()> {
        if self.buckets.iter().any(|bucket| !bucket.tickets.is_empty()) {
            self.spill()?;
        }
        let Self { budget, deal, buckets, .. } = self;
        for Bucket { tickets, tail, size } in buckets.into_iter().take_while(|_| go_on()) {
            let spilled =
                budget.iter().flat_map(|(_, spill)| tickets.iter().map(|&t| spill.take(t)));
            let pieces = spilled.chain([Ok(tail)]);
            if deal < MOST_DEALS
                && budget.is_some_and(|(bytes, _)| size * GROUPING_OVERHEAD > bytes)
            {
                let mut finer = Self { deal: deal + 1, ..Self::new(budget) };
                for piece in pieces {
                    records(&piece?).try_for_each(|(side, value)| finer.push(side, value))?;
                }
                finer.drain(go_on, visit)?;
                continue;
            }
            let pieces = pieces.collect::<io::Result<Vec<_>>>()?;
            let mut sides_of = FxHashMap::<&[u8], SmallVec<[u32; 4]>>::default();
            for (side, value) in pieces.iter().flat_map(|piece| records(piece)) {
                let sides = sides_of.entry(value).or_default();
                if sides.last() != Some(&side) {
                    sides.push(side);
                }
            }
            sides_of.values().for_each(|sides| visit(sides));
        }
        Ok(())
    }
}

fn records(mut bytes: &[u8]) -> impl Iterator<Item = (u32, &[u8])> {
    std::iter::from_fn(move || {
        let (side, rest) = bytes.split_first_chunk()?;
        let (length, rest) = rest.split_first_chunk()?;
        let value;
        (value, bytes) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some((u32::from_le_bytes(*side), value))
    })
}
