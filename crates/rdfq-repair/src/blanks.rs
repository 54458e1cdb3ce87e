//! The blanks of a table that its other columns determine.
//!
//! Each column that tells much about the one with blanks has a vote: what the rows that agree on it
//! have. A vote counts by how often one like it gives the value of a cell that is filled, so a key
//! that is sure in some groups and not in others, as a county's name is of its state, still serves.

use crate::aside::Aside;
use crate::assessment::Assessment;
use crate::data::{Cell, Data, Link, Property, Step};
use rayon::prelude::*;
use rdfq_check::Role;
use rdfq_core::internal::{Names, TermId, thousands};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

const SAMPLE: usize = 300;
/// With more blanks than this, to have no value is one of the column's states.
const MOST_BLANK: f64 = 0.35;

/// What the rows that share one key have.
#[derive(Clone, Copy)]
struct Vote {
    key: Link,
    value: TermId,
    having: usize,
    voters: usize,
    /// How often such a vote is right.
    chance: f64,
}

pub fn fills(data: &Data, names: &Names) -> Vec<Aside> {
    let columns: Vec<_> = data.properties().filter(|&it| data.is_table_column(it)).collect();
    let is_fit = |&&it: &&Property| !data.role(it).is_quantity() && data.column(it).novelty < 0.5;
    let repeating: Vec<_> = columns.iter().filter(is_fit).copied().collect();
    let of_column = |&target: &Property| {
        let table = |it| {
            rdfq_core::internal::table::column_of(data.text(data.index(it).id())).map(|it| it.0)
        };
        let keys: Vec<_> = repeating
            .iter()
            .copied()
            .filter(|&it| it != target && table(it) == table(target))
            .collect();
        let votes = votes(data, target, &keys);
        // A lone blank is often meant, where many that are scattered were lost.
        let dirt = data.column(target).dirt(votes.len() as f64);
        votes.into_iter().filter_map(move |(entity, votes)| {
            fill(data, names, Cell { property: target, entity }, &votes, dirt)
        })
    };
    repeating
        .par_iter()
        .filter(|&&it| data.role(it) != Role::Prose)
        .flat_map_iter(of_column)
        .collect()
}

fn votes(data: &Data, target: Property, keys: &[Property]) -> BTreeMap<TermId, Vec<Vote>> {
    let value = |entity| data.values(Cell { property: target, entity }).first().copied();
    let rows = keys.iter().map(|&it| data.index(it).by_subject().keys()).max_by_key(|it| it.len());
    let blanks: Vec<_> =
        rows.into_iter().flatten().copied().filter(|&it| value(it).is_none()).collect();
    let share = blanks.len() as f64 / (blanks.len() + data.column(target).total) as f64;
    let mut votes = BTreeMap::<_, Vec<_>>::new();
    if blanks.is_empty() || share > MOST_BLANK {
        return votes;
    }
    // Blanks that keep each other company are meant: there is no date of death for the living.
    let gathers = |&key: &Property| {
        let mates = Vec::from_iter(sample(&blanks).filter_map(|row| mate(data, key, row)));
        let blank = mates.iter().filter(|&&it| value(it).is_none()).count() as f64;
        blank > 1.0 + (share + 0.3 * (1.0 - share)) * mates.len() as f64
    };
    if keys.iter().any(gathers) {
        return votes;
    }
    for &key in keys.iter().filter(|&&key| tells_much(data, key, target)) {
        for (row, vote) in votes_of(data, key, target) {
            votes.entry(row).or_default().push(vote);
        }
    }
    votes
}

fn sample(rows: &[TermId]) -> impl Iterator<Item = TermId> {
    rows.iter().copied().step_by(rows.len().div_ceil(SAMPLE))
}

/// The next row that has the same value of `key`.
fn mate(data: &Data, key: Property, row: TermId) -> Option<TermId> {
    let end = *data.values(Cell { property: key, entity: row }).first()?;
    let rows = data.holders(Link { step: Step::forward(key), end });
    Some(rows[rows.partition_point(|&it| it <= row) % rows.len()]).filter(|&it| it != row)
}

/// Whether rows that agree on `key` differ on `target` far less often than any two rows.
fn tells_much(data: &Data, key: Property, target: Property) -> bool {
    let (column, value) =
        (data.column(target), |entity| data.values(Cell { property: target, entity }).first());
    let pairs = sample(data.index(target).by_subject().keys())
        .filter_map(|row| Some(value(row)? != value(mate(data, key, row)?)?));
    let (differing, all) = pairs
        .fold((0.0, 0.0), |(differing, all), differs| (differing + f64::from(differs), all + 1.0));
    let by_chance = 1.0
        - column
            .counts
            .iter()
            .map(|it| (f64::from(it.1) / column.total as f64).powi(2))
            .sum::<f64>();
    // Between two values, height tells much of sex, and still determines nothing.
    let most = if by_chance >= 0.8 { 0.5 } else { 0.15 };
    all * by_chance >= 10.0 && differing <= most * by_chance * all
}

/// Votes are alike if about as many rows, and about as large a share, are behind them.
fn sort(having: usize, voters: usize) -> [usize; 2] {
    [having.ilog2().min(3) as usize, 10 * having / voters]
}

fn votes_of(data: &Data, key: Property, target: Property) -> Vec<(TermId, Vote)> {
    let value = |&entity: &TermId| data.values(Cell { property: target, entity }).first().copied();
    let (mut records, mut votes) = (FxHashMap::<_, [usize; 2]>::default(), Vec::new());
    for &(end, _) in data.column(key).counts.iter().filter(|it| it.1 > 1) {
        let key = Link { step: Step::forward(key), end };
        let mut values: Vec<_> = data.holders(key).iter().filter_map(value).collect();
        values.sort_unstable();
        let mut blocs: Vec<_> =
            values.chunk_by(PartialEq::eq).map(|it| (it.len(), it[0])).collect();
        blocs.sort_unstable_by(|a, b| b.cmp(a));
        let Some(&(having, winner)) = blocs.first() else { continue };
        let (voters, second) = (values.len(), blocs.get(1).map_or(0, |it| it.0));
        // Each filled cell is voted on by the rest of its group.
        if voters > 1 {
            let own = records.entry(sort((having - 1).max(second), voters - 1)).or_default();
            *own = [own[0] + if having - 1 > second { having } else { 0 }, own[1] + having];
            if voters > having {
                records.entry(sort(having, voters - 1)).or_default()[1] += voters - having;
            }
        }
        let vote = Vote { key, value: winner, having, voters, chance: 0.0 };
        votes.extend(
            data.holders(key).iter().filter(|it| value(it).is_none()).map(|&row| (row, vote)),
        );
    }
    for (_, vote) in &mut votes {
        let [right, all] =
            records.get(&sort(vote.having, vote.voters)).copied().unwrap_or_default();
        vote.chance = (right + 1) as f64 / (all + 2) as f64;
    }
    votes
}

fn fill(data: &Data, names: &Names, cell: Cell, votes: &[Vote], dirt: f64) -> Option<Aside> {
    let weight = |vote: &Vote| -(1.0 - vote.chance).ln();
    let behind = |value| votes.iter().filter(|it| it.value == value).map(weight).sum::<f64>();
    let best = votes.iter().max_by(|a, b| {
        behind(a.value).total_cmp(&behind(b.value)).then(a.chance.total_cmp(&b.chance))
    })?;
    // One key in many may be wrong itself, and is outvoted.
    let agreement = (1.5 * behind(best.value) / votes.iter().map(weight).sum::<f64>()).min(1.0);
    let (estimate, new) = (best.chance * agreement, data.term(best.value));
    let (key, shared) = (data.property_term(best.key.step.property()), data.term(best.key.end));
    let reason = format!(
        "{} of the {} rows with {} {} have {}",
        thousands(best.having),
        thousands(best.voters),
        names.property(&key),
        names.label(&shared),
        names.label(&new),
    );
    let name = names.property(&data.property_term(cell.property));
    (estimate >= 0.5).then(|| Aside {
        cell,
        old: data.index(cell.property).by_subject().get(cell.entity).first().copied(),
        new: Some((new, estimate)),
        kind: "rule",
        claim: format!("A value of {name} is missing, and other columns tell what it is"),
        reason,
        // The vote may be wrong, and the blank an error all the same.
        assessment: Assessment::new("blank", 1.0 - (1.0 - estimate) / 3.0).with("dirt", dirt),
    })
}
