//! Codes that were taken for numbers, and lost digits at either end.

use super::is_digits;
use crate::Check;
use crate::column::{Case, Column, commonest};
use crate::data::{Cell, Data};
use rdfq_check::prose::thousands;
use rdfq_check::{Edit, Evidence, Role, Term};

/// Codes of a fixed width, of which some start with a zero.
const PADDED_CODES: [&str; 7] =
    ["zip", "zipcode", "postal", "postalcode", "postcode", "plz", "fips"];
const FEWEST_CELLS: usize = 20;
const MOST_FELLOWS: usize = 100;
/// Where no code has kept its zero and so many lack one, the column was stored as numbers.
const HABIT: usize = 100;

pub(crate) fn doubts(data: &Data<'_>, column: &Column<'_>) -> Vec<Evidence> {
    if !matches!(column.role, Role::Code | Role::Identifier) {
        return Vec::new();
    }
    let mut doubts = rounded(column);
    let is_padded =
        |cell: &Cell| data.context.text(cell.1).strip_prefix('0').is_some_and(is_digits);
    let has_zeros = |cells: &mut dyn Iterator<Item = Cell>| {
        column.is_named(&PADDED_CODES) || cells.filter(is_padded).nth(9).is_some()
    };
    if has_zeros(&mut column.cells()) {
        for (place, cells) in
            data.by_country(column).iter().filter(|it| has_zeros(&mut it.1.iter().copied()))
        {
            doubts.extend(unpadded(data, column, place, cells));
        }
    }
    doubts
}

/// A spreadsheet shows twelve digits and more as their first six, with a power of ten.
fn rounded(column: &Column<'_>) -> Vec<Evidence> {
    let kept_digits = |text: &str| {
        let (mantissa, power) = text.split_once("E+")?;
        let (kept, all) = (mantissa.replacen(['.', ','], "", 1), power.parse::<usize>().ok()? + 1);
        (is_digits(&kept) && all > 9 && kept.len() < all).then_some((kept.len(), all))
    };
    let case = |(value, _)| {
        let (kept, all) = kept_digits(column.context.text(value))?;
        let case = Case {
            check: Check::RoundedCode,
            claim: format!("{} has codes that a spreadsheet has rounded", column.name),
            reason: format!(
                "only {kept} of its {all} digits are left, so the source must give the rest"
            ),
            chance: 0.95,
            new: None,
        };
        Some(column.doubts(column.cells_with(value), &case))
    };
    column.values().filter_map(case).flatten().collect()
}

fn unpadded(data: &Data<'_>, column: &Column<'_>, place: &str, cells: &[Cell]) -> Vec<Evidence> {
    let text = |cell: &Cell| column.context.text(cell.1);
    // ZIP+4 has the width of its first part.
    let width = |cell: &Cell| text(cell).split('-').next().filter(|it| is_digits(it)).map(str::len);
    let widths = cells.iter().filter_map(|cell| Some((width(cell)?, 1)));
    let Some((usual, full)) = commonest(widths) else { return Vec::new() };
    let is_short = |cell: &&Cell| {
        is_digits(text(cell))
            && text(cell).len() > 2
            && (1..=2).contains(&usual.saturating_sub(text(cell).len()))
    };
    let short: Vec<_> = cells.iter().filter(is_short).collect();
    // Where the country is not known, many short codes are those of another one.
    let most_short = if !column.is_named(&PADDED_CODES) {
        0.05
    } else if place.is_empty() {
        0.15
    } else {
        0.4
    };
    let all = cells.len() as f64;
    if full < FEWEST_CELLS
        || short.len() as f64 > most_short * all
        || ((full + short.len()) as f64) < 0.95 * all
    {
        return Vec::new();
    }
    let padded = |cell: &Cell| Term::string(&format!("{:0>usual$}", text(cell)));
    let case = |new| Case {
        check: Check::LostZeros,
        claim: format!("{} has codes that have lost their leading zeros", column.name),
        reason: format!(
            "{} of its {} values{place} have {usual} digits",
            thousands(full),
            thousands(cells.len())
        ),
        chance: 0.85,
        new,
    };
    let keeps_zeros = cells.iter().any(|it| text(it).starts_with('0'));
    if !keeps_zeros
        && short.len() >= HABIT
        && data.sets_apart(column, &Vec::from_iter(short.iter().map(|it| it.0)))
    {
        let edits = short.iter().map(|&&cell| Edit::replace(column.fact(cell), padded(&cell)));
        return vec![column.habit(&case(None), None, edits)];
    }
    // A code that its fellows have with one more digit inside it was mistyped instead.
    let groupings = data.groupings(column);
    let is_mistyped = |cell: &Cell| {
        let fellows = groupings.iter().filter_map(|it| Some(it.by_object.get(it.of(cell.0)?)));
        let fellows = fellows
            .min_by_key(|it| if it.len() > 1 { it.len() } else { usize::MAX })
            .unwrap_or_default();
        fellows.iter().take(MOST_FELLOWS).filter_map(|&it| column.of(it)).any(|it| {
            let code = column.context.text(it);
            is_digits(code)
                && column.uses(it) > 1
                && !code.starts_with('0')
                && (0..code.len()).any(|at| [&code[..at], &code[at + 1..]].concat() == text(cell))
        })
    };
    let lost = short.into_iter().filter(|it| !text(it).starts_with('0') && !is_mistyped(it));
    lost.flat_map(|cell| column.doubts([*cell], &case(Some(padded(cell))))).collect()
}
