//! Slips of scale and of sign.

use super::{median, quantile, written};
use crate::Check;
use crate::column::{Case, Column};
use crate::data::{Cell, Data};
use rdfq_check::prose::thousands;
use rdfq_check::{Evidence, Role};

const FEWEST_CELLS: usize = 20;
/// A body reaches no further than this from its median, and the strays lie as far again from it.
const REACH: f64 = 6.0;
/// What cannot be less than nothing.
const AMOUNTS: [&str; 16] = [
    "age",
    "area",
    "count",
    "distance",
    "duration",
    "height",
    "length",
    "mass",
    "population",
    "price",
    "qty",
    "quantity",
    "size",
    "volume",
    "weight",
    "width",
];
const DIFFERENCES: [&str; 7] =
    ["change", "delta", "diff", "difference", "growth", "net", "variance"];

type Number = (f64, Cell);

pub(crate) fn doubts(data: &Data<'_>, column: &Column<'_>) -> Vec<Evidence> {
    if !matches!(column.role, Role::Count | Role::Measure) || column.len() < FEWEST_CELLS {
        return Vec::new();
    }
    let sorted = |cells: &mut dyn Iterator<Item = Cell>| {
        let numbers = cells.filter_map(|cell| Some((column.number(cell.1)?, cell)));
        let mut numbers: Vec<Number> = numbers.filter(|it| it.0 != 0.0).collect();
        numbers.sort_by(|a, b| a.0.total_cmp(&b.0));
        numbers
    };
    let all = sorted(&mut column.cells());
    let (negative, positive) = all.split_at(all.partition_point(|it| it.0 < 0.0));
    if positive.len() < FEWEST_CELLS {
        return Vec::new();
    }
    let mut doubts = signs(data, column, negative, positive);
    match grouping(data, column, positive) {
        None => doubts.extend(scales(data, column, positive, "")),
        Some(other) => {
            for (key, cells) in column.grouped_by(other) {
                let Some(key) = key else { continue };
                let place = format!(" with {} {}", other.name, data.context.label(key));
                doubts.extend(scales(data, column, &sorted(&mut cells.into_iter()), &place));
            }
        }
    }
    doubts
}

/// The column whose groups, each large enough to judge by, explain most of the sizes.
fn grouping<'a>(
    data: &'a Data<'_>,
    column: &Column<'_>,
    numbers: &[Number],
) -> Option<&'a Column<'a>> {
    let deviation = |sizes: &[f64]| {
        let middle = median(sizes.iter().copied());
        sizes.iter().map(|it| (it - middle).abs()).sum::<f64>()
    };
    let sample = numbers.iter().step_by(numbers.len() / 1000 + 1);
    let sample = Vec::from_iter(sample.map(|&(size, (entity, _))| (entity, size.ln())));
    let whole = deviation(&Vec::from_iter(sample.iter().map(|it| it.1)));
    let left_by = |other: &Column<'_>| {
        let mut sizes: Vec<_> =
            sample.iter().map(|&(entity, size)| (other.of(entity), size)).collect();
        sizes.sort_by_key(|it| it.0);
        let groups = sizes.chunk_by(|a, b| a.0 == b.0);
        groups.map(|group| deviation(&Vec::from_iter(group.iter().map(|it| it.1)))).sum::<f64>()
    };
    let others = data.groupings(column).into_iter();
    let others =
        others.filter(|it| it.distinct <= 200 && it.distinct * FEWEST_CELLS <= numbers.len());
    let (left, best) = others.map(|it| (left_by(it), it)).min_by(|a, b| a.0.total_cmp(&b.0))?;
    (left < 0.4 * whole).then_some(best)
}

fn is_a_sort(data: &Data<'_>, column: &Column<'_>, strays: &[Number]) -> bool {
    data.sets_apart(column, &Vec::from_iter(strays.iter().map(|it| it.1.0)))
}

fn signs(
    data: &Data<'_>,
    column: &Column<'_>,
    negative: &[Number],
    positive: &[Number],
) -> Vec<Evidence> {
    if negative.is_empty() || 50 * negative.len() > positive.len() || column.is_named(&DIFFERENCES)
    {
        return Vec::new();
    }
    let sizes: Vec<_> = positive.iter().map(|it| it.0).collect();
    // A quantity that runs on through zero has only small negative values.
    let are_mirrored = -median(negative.iter().map(|it| it.0)) >= quantile(&sizes, 0.1);
    let is_a_code = negative.len() > 2 && negative[0].0 == negative[negative.len() - 1].0;
    if !are_mirrored || is_a_code || is_a_sort(data, column, negative) {
        return Vec::new();
    }
    let is_amount = column.is_named(&AMOUNTS);
    let doubt = |&(number, cell): &Number| {
        let fits = is_amount && (sizes[0]..=sizes[sizes.len() - 1]).contains(&-number);
        let case = Case {
            check: Check::SignSlip,
            claim: format!("{} has a few negative numbers", column.name),
            reason: format!(
                "{} of its values are positive, and as large",
                thousands(positive.len())
            ),
            chance: if is_amount { 0.8 } else { 0.3 },
            new: fits
                .then(|| column.like(cell.1, data.context.text(cell.1).trim_start_matches('-'))),
        };
        column.doubts([cell], &case)
    };
    negative.iter().flat_map(doubt).collect()
}

fn scales(data: &Data<'_>, column: &Column<'_>, numbers: &[Number], place: &str) -> Vec<Evidence> {
    if numbers.len() < FEWEST_CELLS || numbers[0].0 < 0.0 {
        return Vec::new();
    }
    let (middle, few) = (numbers[numbers.len() / 2].0, numbers.len().div_ceil(30));
    let is_gap = |&at: &usize| numbers[at].0 > REACH * numbers[at - 1].0;
    let top = (numbers.len() - few..numbers.len())
        .find(is_gap)
        .filter(|&at| numbers[at - 1].0 <= REACH * middle);
    // Small values are usual, so the body must stop well short of them.
    let bottom = (1..=few).rfind(is_gap).filter(|&at| 2.0 * numbers[at].0 >= middle);
    let (start, end) = (bottom.unwrap_or(0), top.unwrap_or(numbers.len()));
    let body = numbers[start].0..=numbers[end - 1].0;
    let mut doubts = Vec::new();
    let is_compact = REACH * REACH * numbers[numbers.len() / 10].0 >= numbers[end - 1].0;
    // A body of a few values is a default or a code, from which any real amount is far.
    let is_varied = numbers[start..end].chunk_by(|a, b| a.0 == b.0).nth(10).is_some();
    for strays in [&numbers[..start], &numbers[end..]] {
        if strays.is_empty() || !is_varied || !is_compact || is_a_sort(data, column, strays) {
            continue;
        }
        let scaled = |number: f64, power: i32| number / 10f64.powi(power);
        let fits = |&power: &i32| strays.iter().all(|it| body.contains(&scaled(it.0, power)));
        let powers: Vec<_> = [-6, -3, -2, -1, 1, 2, 3, 6].into_iter().filter(fits).collect();
        if powers.is_empty() {
            continue;
        }
        for &(number, cell) in strays {
            let new =
                if let [power] = powers[..] { Some(written(scaled(number, power))) } else { None };
            let case = Case {
                check: Check::ScaleSlip,
                claim: format!("{} has numbers on another scale", column.name),
                reason: format!(
                    "the other {}{place} lie between {} and {}",
                    thousands(end - start),
                    body.start(),
                    body.end()
                ),
                chance: if strays.len() > 2 || powers[0].abs() > 1 { 0.75 } else { 0.45 },
                new: new
                    .map(|it| column.like(cell.1, &it))
                    .filter(|it| it.datatype() == data.context.datatype(cell.1)),
            };
            doubts.extend(column.doubts([cell], &case));
        }
    }
    doubts
}
