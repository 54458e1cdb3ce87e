//! Values that stand in the wrong column.

use crate::Check;
use crate::column::Column;
use crate::data::{Cell, Data};
use rdfq_check::prose::count;
use rdfq_check::{Edit, Evidence, Node, Role, Site, Term, Triple};
use rustc_hash::FxHashMap;

const FEWEST_CELLS: usize = 50;
/// A value is at home in a column that has it so often.
const FEWEST_USES: usize = 5;

pub(crate) fn doubts(data: &Data<'_>) -> Vec<Evidence> {
    let is_worded = |it: &&Column<'_>| {
        it.len() >= FEWEST_CELLS && matches!(it.role, Role::Category | Role::Name | Role::Code)
    };
    let columns: Vec<_> = data.columns.iter().filter(is_worded).collect();
    // For each text that is shared, the column that has it most.
    let mut homes = FxHashMap::<Node, (usize, usize)>::default();
    for (at, column) in columns.iter().enumerate() {
        for (value, _) in column.texts().filter(|it| column.uses(it.0) >= FEWEST_USES) {
            let home = homes.entry(value).or_default();
            *home = (*home).max((column.uses(value), at));
        }
    }
    let mut doubts = Vec::new();
    for column in &columns {
        let mut guests = std::collections::BTreeMap::<usize, Vec<Cell>>::new();
        for (value, _) in column.texts() {
            if let Some(&(_, home)) = homes.get(&value).filter(|it| it.0 >= 3 * column.uses(value))
            {
                guests.entry(home).or_default().extend(column.cells_with(value));
            }
        }
        // Columns that share many values, as origin and destination do, have one vocabulary.
        for (&home, cells) in guests.iter().filter(|it| 50 * it.1.len() <= column.len()) {
            let swaps = cells.iter().map(|&cell| swap([column, columns[home]], cell));
            let swaps: Vec<_> = swaps.filter(|it| !it.is_empty()).collect();
            // Among many guests, a few look like swaps by chance.
            if 2 * swaps.len() >= cells.len() {
                doubts.extend(swaps.into_iter().flatten());
            }
        }
        doubts.extend(spills(data, column));
    }
    doubts
}

/// The evidence against both cells, if the one at home has what belongs here.
fn swap([here, home]: [&Column<'_>; 2], (entity, guest): Cell) -> Vec<Evidence> {
    let belongs_here = |&it: &Node| {
        it != guest && here.uses(it) >= home.uses(it) && home.uses(it) <= 2 + home.len() / 1000
    };
    let Some(other) = home.of(entity).filter(belongs_here) else { return Vec::new() };
    let shared =
        home.values().filter(|it| here.uses(it.0) > 0).map(|it| it.1.len().min(here.uses(it.0)));
    if 25 * shared.sum::<usize>() > home.len() {
        return Vec::new();
    }
    let context = here.context;
    let mut names = [&here.name, &home.name];
    names.sort_unstable();
    let claim = format!("{} and {} are swapped", names[0], names[1]);
    let [one, two] = [(home, guest), (here, other)].map(|(column, value)| {
        format!(
            "{} is {} of {}",
            context.label(value),
            count(column.uses(value), "value", "values"),
            column.name
        )
    });
    let doubt = |column: &Column<'_>, value| {
        column
            .doubt(Check::MisplacedCell, &claim, (entity, value), 0.95)
            .with_reason(format!("{one}, and {two}"))
            .with_edit(Edit::replace(here.fact((entity, guest)), context.term(other)))
            .with_edit(Edit::replace(home.fact((entity, other)), context.term(guest)))
    };
    vec![doubt(here, guest), doubt(home, other)]
}

/// Cells that end with, or are, the value which another column lacks: `Portland OR` and no state.
fn spills(data: &Data<'_>, column: &Column<'_>) -> Vec<Evidence> {
    let context = data.context;
    let split = |value: Node| {
        let text = context.text(value);
        let (start, end) = text.rsplit_once(' ').unwrap_or(("", text));
        Some((start.trim_end_matches([',', ' ']), context.node(&column.like(value, end))?))
    };
    let mut doubts = Vec::new();
    let is_nearly_full =
        |it: &&Column<'_>| it.role != Role::Link && (column.len() * 4 / 5..).contains(&it.len());
    for home in data.groupings(column).into_iter().filter(is_nearly_full) {
        let has_spilt = |cell: &Cell| {
            split(cell.1).is_some_and(|(own, guest)| {
                home.uses(guest)
                    > if own.is_empty() { FEWEST_USES * column.uses(cell.1) } else { 0 }
            })
        };
        let lacking = column.by_subject.pairs().filter(|it| home.by_subject.get(it.0).is_empty());
        let lacking: Vec<_> = lacking.take(column.len() / 5 + 1).collect();
        let spilt: Vec<_> = lacking.iter().copied().filter(has_spilt).collect();
        if spilt.is_empty() || 2 * spilt.len() < lacking.len() || 5 * lacking.len() > column.len() {
            continue;
        }
        let sample = column.by_subject.pairs().step_by(column.len() / 500 + 1);
        let sample: Vec<_> = sample.filter(|it| home.of(it.0).is_some()).collect();
        if 100 * sample.iter().filter(|it| has_spilt(it)).count() > sample.len() {
            continue;
        }
        let claim = format!("{} has the value that {} lacks", column.name, home.name);
        for (cell, (own, guest)) in spilt.into_iter().filter_map(|it| Some((it, split(it.1)?))) {
            let [entity, property] = [cell.0, home.node].map(|it| context.term(it));
            let moved =
                Edit::add(Triple::new(entity.clone(), property.clone(), context.term(guest)));
            let left: Option<Term> = (!own.is_empty()).then(|| column.like(cell.1, own));
            let chance = if left.is_some() { 0.9 } else { 0.6 };
            let cut = left.map_or_else(
                || Edit::remove(column.fact(cell)),
                |it| Edit::replace(column.fact(cell), it),
            );
            let reason = format!(
                "{} is {} of {}",
                context.label(guest),
                count(home.uses(guest), "value", "values"),
                home.name
            );
            let gap =
                Evidence::new(Check::MisplacedCell.name(), &claim).at(Site::Cell(entity, property));
            let both = [
                column.doubt(Check::MisplacedCell, &claim, cell, chance),
                gap.with_estimate(chance),
            ];
            doubts.extend(
                both.map(|it| {
                    it.with_reason(&reason).with_edit(cut.clone()).with_edit(moved.clone())
                }),
            );
        }
    }
    doubts
}
