//! Tables in which most rows have a duplicate: two lists put together, or mentions of a few things.
//!
//! There the pairs of mutual nearest neighbours are nearly all true, and show how alike duplicates are
//! in each field, as the matches of ZeroER's mixture do (Wu et al., 2020).

use crate::clusters::Link;
use crate::records::Records;
use crate::sides::sides;
use crate::vectors::Vectors;
use rayon::prelude::*;

const FEWEST_RECORDS: usize = 50;
/// Of mentions, as a share of how alike the nearest neighbours are.
const MENTION: f32 = 0.62;
/// Of two lists, likewise.
const COUNTERPART: f32 = 0.4;

struct Neighbourhood<'a> {
    records: &'a Records<'a>,
    vectors: Vectors,
    weights: Vec<f32>,
    /// By record, the nearest first.
    neighbours: Vec<Vec<(f32, u32)>>,
}

/// There are none unless the table is of one of these two kinds.
pub(crate) fn links(records: &Records<'_>) -> Option<Vec<Link>> {
    let main = main_field(records)?;
    let mut it = Neighbourhood::new(records);
    it.rank();
    it.learn();
    it.rank();
    let seeds = it.mutual();
    let share = |test: &dyn Fn([u32; 2]) -> bool| {
        seeds.iter().filter(|&&it| test(it)).count() as f32 / seeds.len().max(1) as f32
    };
    let alike = |pair| it.vectors.similarity(main, pair).unwrap_or(0.0);
    let is_reworded = |pair: [u32; 2]| {
        let [one, other] = pair.map(|it| records.values(&records.fields[main], it));
        one != other && alike(pair) > 0.3
    };
    // Rows that only repeat a name are events of one thing, and no copies.
    if share(&is_reworded) < 0.1 {
        return None;
    }
    let usual = mean(seeds.iter().map(|&pair| it.similarity(pair)));
    let paired = 2.0 * seeds.len() as f32 / records.len() as f32;
    let leads = |&[one, _]: &[u32; 2]| matches!(it.neighbours[one as usize][..], [first, second, ..] if second.0 < 0.8 * first.0);
    let are_clear = 3 * seeds.iter().filter(|it| leads(it)).count() > seeds.len();
    if let Some(sides) = (paired > 0.4 && are_clear).then(|| sides(records, &seeds)).flatten() {
        return Some(it.one_to_one(&sides, COUNTERPART * usual, usual));
    }
    let repeated =
        it.neighbours.iter().zip(0..).filter(|(near, record)| {
            near.first().is_some_and(|near| alike([*record, near.1]) > 0.95)
        });
    let tells_apart = |field: usize| {
        share(&|pair| it.vectors.similarity(field, pair).is_some_and(|it| it < 0.5)) > 0.25
    };
    let is_mentions =
        10 * repeated.count() > 7 * records.len() && !(0..records.fields.len()).any(tells_apart);
    is_mentions.then(|| it.mentions(MENTION * usual))
}

/// The text that best tells the rows apart, if it is long enough to be reworded.
fn main_field(records: &Records<'_>) -> Option<usize> {
    if !records.is_table || records.len() < FEWEST_RECORDS {
        return None;
    }
    let words = |field| {
        let sample = (0..records.len() as u32).step_by(records.len() / 200 + 1);
        mean(
            sample
                .flat_map(|it| records.values(field, it))
                .map(|&it| records.context.text(it).split(' ').count() as f32),
        )
    };
    let is_title = |&at: &usize| {
        let field = &records.fields[at];
        field.is_text()
            && field.filled > 0.9
            && field.information() > 5.0
            && (5.0..30.0).contains(&words(field))
    };
    let rank = |&at: &usize| {
        (
            !["title", "name"].iter().any(|it| records.fields[at].name.to_lowercase().contains(it)),
            -records.fields[at].information() as i32,
        )
    };
    (0..records.fields.len()).filter(is_title).min_by_key(rank)
}

fn mean(numbers: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = numbers.fold((0.0, 0.0f32), |(sum, count), it| (sum + it, count + 1.0));
    sum / count.max(1.0)
}

impl<'a> Neighbourhood<'a> {
    fn new(records: &'a Records<'a>) -> Self {
        let vectors = Vectors::new(records);
        let unranked =
            |record| vectors.neighbours(record).into_iter().map(|it| (0.0, it)).collect();
        let neighbours = (0..records.len() as u32).into_par_iter().map(unranked).collect();
        let weights =
            records.fields.iter().map(|it| (it.information() * it.filled) as f32).collect();
        Self { records, vectors, weights, neighbours }
    }

    fn similarity(&self, pair: [u32; 2]) -> f32 {
        let weighed =
            self.weights.iter().enumerate().filter_map(|(at, weight)| {
                Some((weight * self.vectors.similarity(at, pair)?, weight))
            });
        let (sum, total) =
            weighed.fold((0.0, f32::EPSILON), |(sum, total), it| (sum + it.0, total + it.1));
        0.75 * sum / total + 0.25 * self.vectors.overall(pair)
    }

    fn rank(&mut self) {
        let ranked = |(record, near): (usize, &Vec<(f32, u32)>)| {
            let mut near: Vec<_> =
                near.iter().map(|it| (self.similarity([record as u32, it.1]), it.1)).collect();
            near.sort_by(|a, b| b.0.total_cmp(&a.0));
            near
        };
        self.neighbours = self.neighbours.par_iter().enumerate().map(ranked).collect();
    }

    /// A field counts by how well duplicates agree in it.
    fn learn(&mut self) {
        let seeds = self.mutual();
        for (at, weight) in self.weights.iter_mut().enumerate() {
            *weight *=
                mean(seeds.iter().filter_map(|&pair| self.vectors.similarity(at, pair))).powi(2);
        }
    }

    fn mutual(&self) -> Vec<[u32; 2]> {
        let nearest = |record: u32| self.neighbours[record as usize].first().map(|it| it.1);
        let pairs = (0..self.records.len() as u32).filter_map(|it| Some([it, nearest(it)?]));
        pairs.filter(|&[one, other]| one < other && nearest(other) == Some(one)).collect()
    }

    /// The most alike first.
    fn pairs(&self, least: f32) -> Vec<(f32, [u32; 2])> {
        let of_record = |(record, near): (u32, &Vec<(f32, u32)>)| {
            Vec::from_iter(
                near.iter()
                    .filter(|it| it.0 >= least)
                    .map(|it| (it.0, [record.min(it.1), record.max(it.1)])),
            )
        };
        let mut pairs: Vec<_> = (0..).zip(&self.neighbours).flat_map(of_record).collect();
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        pairs.dedup_by_key(|it| it.1);
        pairs
    }

    fn one_to_one(&self, sides: &[f32], least: f32, usual: f32) -> Vec<Link> {
        let mut is_taken = vec![false; sides.len()];
        let mut pairs = self.pairs(least);
        // The side of a row is a guess, so to be on one side counts against a pair and does not rule it out.
        for (similarity, pair) in &mut pairs {
            let [one, other] = pair.map(|it| sides[it as usize]);
            *similarity *= 1.0 - 0.7 * (one * other).max(0.0);
        }
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
        let link = |(similarity, records): (f32, [u32; 2])| {
            let is_free = similarity >= least && records.iter().all(|&it| !is_taken[it as usize]);
            records.iter().filter(|_| is_free).for_each(|&it| is_taken[it as usize] = true);
            is_free.then(|| Link { records, score: score(similarity, least, usual) })
        };
        pairs.into_iter().filter_map(link).collect()
    }

    /// Two clusters join if their members are alike on average, so one vague mention joins no two things.
    fn mentions(&self, least: f32) -> Vec<Link> {
        const COMPARED: usize = 12;
        let mut members: Vec<_> = (0..self.records.len() as u32).map(|it| vec![it]).collect();
        let (mut home, mut links) = (Vec::from_iter(0..members.len()), Vec::new());
        for (similarity, records) in self.pairs(least) {
            let mut homes = records.map(|it| home[it as usize]);
            homes.sort_by_key(|&it| members[it].len());
            let sample =
                |at: usize| members[at].iter().copied().step_by(members[at].len() / COMPARED + 1);
            let across = || sample(homes[0]).flat_map(|a| sample(homes[1]).map(move |b| [a, b]));
            if homes[0] != homes[1] && mean(across().map(|it| self.similarity(it))) >= least {
                let moved = std::mem::take(&mut members[homes[0]]);
                moved.iter().for_each(|&it| home[it as usize] = homes[1]);
                members[homes[1]].extend(moved);
                links.push(Link { records, score: score(similarity, least, 1.0) });
            }
        }
        links
    }
}

fn score(similarity: f32, least: f32, sure: f32) -> f64 {
    f64::from(0.5 + 0.45 * ((similarity - least) / (sure - least)).min(1.0))
}
