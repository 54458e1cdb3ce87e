//! Records of free text as TF-IDF vectors of words and their pieces, and the neighbours of each.

use crate::records::Records;
use crate::text::{hash, plain};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

const PIECE: usize = 4;
const MOST_WORDS: usize = 60;
/// A record's neighbours are sought through its rarest features, until they have so many holders.
const MOST_VISITS: usize = 1500;
const NEIGHBOURS: usize = 24;

/// Features with their weights, in order and of length 1.
type Vector = Vec<(u32, f32)>;

pub(crate) struct Vectors {
    /// By record: one for each field, and then one of all together.
    all: Vec<Vec<Vector>>,
    holders: Vec<Vec<u32>>,
}

fn features(text: &str) -> Vec<u64> {
    let mut features = Vec::new();
    for token in text.split_whitespace().take(MOST_WORDS) {
        let plain = plain(token);
        // A model's number is written with and without its dashes.
        let whole: Vec<_> = plain.chars().filter(|&it| it != ' ').collect();
        features.extend(
            plain
                .split(' ')
                .filter(|it| !it.is_empty())
                .map(|it| hash(Vec::from_iter(it.chars()).as_slice())),
        );
        features.extend(
            whole.windows(PIECE).chain((!whole.is_empty()).then_some(&whole[..])).map(hash),
        );
    }
    features
}

fn cosine(one: &Vector, other: &Vector) -> f32 {
    let (mut rest, mut sum) = (&other[..], 0.0);
    for &(feature, weight) in one {
        rest = &rest[rest.iter().take_while(|it| it.0 < feature).count()..];
        sum += rest.first().filter(|it| it.0 == feature).map_or(0.0, |it| it.1 * weight);
    }
    sum
}

impl Vectors {
    pub fn new(records: &Records<'_>) -> Self {
        let of_record = |record: u32| {
            let of_field = |field| {
                Vec::from_iter(
                    records
                        .values(field, record)
                        .iter()
                        .flat_map(|&it| features(records.context.text(it))),
                )
            };
            Vec::from_iter(
                records
                    .fields
                    .iter()
                    .map(|it| if it.is_serial { Vec::new() } else { of_field(it) }),
            )
        };
        let hashed: Vec<_> = (0..records.len() as u32).into_par_iter().map(of_record).collect();
        let (mut numbers, mut holders, mut numbered) =
            (FxHashMap::default(), Vec::<Vec<u32>>::new(), Vec::new());
        for (record, fields) in (0..).zip(hashed) {
            let mut number = |feature: u64| {
                let number = *numbers.entry(feature).or_insert(holders.len());
                holders.resize_with(holders.len().max(number + 1), Vec::new);
                if holders[number].last() != Some(&record) {
                    holders[number].push(record);
                }
                number as u32
            };
            let mut fields: Vec<Vec<u32>> =
                fields.into_iter().map(|it| it.into_iter().map(&mut number).collect()).collect();
            fields.push(fields.concat());
            numbered.push(fields);
        }
        let vector = |mut features: Vec<u32>| {
            features.sort_unstable();
            features.dedup();
            let rarity =
                |it: u32| (1.0 + records.len() as f32 / holders[it as usize].len() as f32).ln();
            let length = features.iter().map(|&it| rarity(it).powi(2)).sum::<f32>().sqrt();
            features.into_iter().map(|it| (it, rarity(it) / length)).collect()
        };
        let all = numbered
            .into_par_iter()
            .map(|fields| fields.into_iter().map(vector).collect())
            .collect();
        Self { all, holders }
    }

    /// Of one field, if both have it.
    pub fn similarity(&self, field: usize, pair: [u32; 2]) -> Option<f32> {
        let [one, other] = pair.map(|it| &self.all[it as usize][field]);
        (!one.is_empty() && !other.is_empty()).then(|| cosine(one, other))
    }

    /// Whatever field each word stands in.
    pub fn overall(&self, pair: [u32; 2]) -> f32 {
        self.similarity(self.all[0].len() - 1, pair).unwrap_or(0.0)
    }

    pub fn neighbours(&self, record: u32) -> Vec<u32> {
        let own = self.all[record as usize].last().into_iter().flatten();
        let mut features: Vec<_> =
            own.map(|&(feature, weight)| (&self.holders[feature as usize], weight)).collect();
        features.sort_by_key(|it| it.0.len());
        let (mut shared, mut visits) = (FxHashMap::<u32, f32>::default(), 0);
        for (holders, weight) in features {
            visits += holders.len();
            if visits > MOST_VISITS {
                break;
            }
            holders
                .iter()
                .filter(|&&it| it != record)
                .for_each(|&it| *shared.entry(it).or_default() += weight * weight);
        }
        let mut nearest = Vec::from_iter(shared);
        nearest.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        nearest.into_iter().take(NEIGHBOURS).map(|it| it.0).collect()
    }
}
