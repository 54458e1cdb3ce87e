//! How much a text looks like the other values of its property: a model of byte n-grams.

use rustc_hash::FxHashMap;

const LONGEST_CONTEXT: usize = 3;
/// Enough text to learn from. A larger column is sampled.
const MOST_BYTES: usize = 100_000;
/// A continuation as rare as this is as likely a repeated error as a real one.
const NOISE: f32 = 0.02;

/// A context is its bytes and its length, packed.
pub struct Characters {
    /// The chance of a byte after a context, before backing off.
    direct: FxHashMap<(u32, u8), f32>,
    /// What a context leaves to the next shorter one.
    left_over: FxHashMap<u32, f32>,
}

impl Characters {
    pub fn new<'a>(texts: impl Iterator<Item = &'a str> + Clone) -> Self {
        let stride = texts.clone().map(str::len).sum::<usize>() / MOST_BYTES + 1;
        let mut direct = FxHashMap::<_, f32>::default();
        let mut totals = FxHashMap::<_, f32>::default();
        for (contexts, byte) in texts.step_by(stride).flat_map(steps) {
            for context in contexts {
                *direct.entry((context, byte)).or_default() += 1.0;
                *totals.entry(context).or_default() += 1.0;
            }
        }
        let mut left_over = FxHashMap::default();
        for (&(context, _), count) in &mut direct {
            let total = totals[&context];
            // One is taken off because the text to be judged was itself counted.
            let noise = if context == 0 { 0.0 } else { NOISE * total };
            *count = (*count - 1.0 - noise).max(0.0) / total;
            *left_over.entry(context).or_insert(1.0) -= *count;
        }
        Self { direct, left_over }
    }

    pub fn chance(&self, text: &str) -> f64 {
        let of_step = |(contexts, byte): ([u32; LONGEST_CONTEXT + 1], u8)| {
            contexts.into_iter().fold(1.0 / 256.0, |shorter, context| {
                let direct = self.direct.get(&(context, byte)).copied().unwrap_or(0.0);
                let left_over = self.left_over.get(&context).copied().unwrap_or(1.0);
                f64::from(direct) + f64::from(left_over.max(1e-4)) * shorter
            })
        };
        steps(text).map(of_step).product()
    }
}

/// Each byte, and then an end mark, with its contexts from the shortest up.
fn steps(text: &str) -> impl Iterator<Item = ([u32; LONGEST_CONTEXT + 1], u8)> {
    text.bytes().chain([0]).scan(0u32, |history, byte| {
        let context = |length: usize| *history & ((1 << (8 * length)) - 1) | (length as u32) << 24;
        let contexts = std::array::from_fn(context);
        *history = *history << 8 | u32::from(byte);
        Some((contexts, byte))
    })
}
