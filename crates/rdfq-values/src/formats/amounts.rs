//! Numbers with a currency sign or a unit in their cell.

use crate::Check;
use crate::column::{Case, Column, commonest};
use crate::data::Data;
use crate::numbers::written;
use rdfq_check::prose::thousands;
use rdfq_check::{Evidence, Node, Role};

/// The spellings of each unit, in lower case and the singular. Other letters after a number are
/// mostly part of a name, as in `12B`.
const UNITS: [&[&str]; 20] = [
    &["$", "us$", "usd", "dollar"],
    &["€", "eur", "euro"],
    &["£", "gbp"],
    &["¥", "jpy", "yen"],
    &["%", "percent", "pct", "percentage"],
    &["kg", "kilogram", "kilo"],
    &["g", "gram"],
    &["mg", "milligram"],
    &["lb", "pound"],
    &["oz", "ounce"],
    &["km", "kilometre", "kilometer"],
    &["m", "metre", "meter"],
    &["cm", "centimetre", "centimeter"],
    &["mm", "millimetre", "millimeter"],
    &["mi", "mile"],
    &["ft", "foot", "feet"],
    &["l", "litre", "liter"],
    &["ml", "millilitre", "milliliter"],
    &["min", "minute"],
    &["hr", "h", "hour"],
];
const CURRENCIES: usize = 4;
const PERCENT: usize = 4;
const FEWEST_CELLS: usize = 10;

fn unit_named(word: &str) -> Option<usize> {
    let word = word.trim_end_matches('.').to_lowercase();
    let singular = word.strip_suffix('s').filter(|it| it.len() > 1).unwrap_or(&word);
    UNITS.iter().position(|spellings| spellings.contains(&singular))
}

struct Amount<'a> {
    value: Node,
    digits: String,
    number: f64,
    /// Its place among the units, and how it is written.
    unit: Option<(usize, &'a str)>,
    /// Whether other words follow the unit.
    has_more: bool,
}

impl<'a> Amount<'a> {
    fn read(value: Node, text: &'a str) -> Option<Self> {
        let start = text.find(|c: char| c.is_ascii_digit() || c == '-').filter(|&it| it < 6)?;
        let (before, rest) = text.split_at(start);
        let length = rest.find(|c: char| !c.is_ascii_digit() && !".,-".contains(c));
        let (digits, after) = rest.split_at(length.unwrap_or(rest.len()));
        let mut groups = digits.split('.').next()?.split(',').skip(1);
        let digits = groups.all(|it| it.len() == 3).then(|| digits.replace(',', ""))?;
        let (word, more) = after.trim_start().split_once(' ').unwrap_or((after.trim_start(), ""));
        let unit = match (before.trim(), word) {
            ("", "") => None,
            ("", word) => Some((unit_named(word)?, word)),
            (sign, "") => Some((unit_named(sign).filter(|&it| it < CURRENCIES)?, sign)),
            _ => return None,
        };
        Some(Self { value, number: digits.parse().ok()?, digits, unit, has_more: !more.is_empty() })
    }

    /// Without the noise that binary fractions leave in the last of 17 digits.
    fn bare(&self) -> String {
        let short = written(self.number);
        if self.digits.len() > 16 && short.len() < 10 { short } else { self.digits.clone() }
    }
}

pub(crate) fn doubts(_: &Data<'_>, column: &Column<'_>) -> Vec<Evidence> {
    let read = |(value, text)| Amount::read(value, text);
    if matches!(column.role, Role::Link | Role::Prose | Role::Date) || column.len() < FEWEST_CELLS {
        return Vec::new();
    }
    let (marked, mut bare): (Vec<_>, Vec<_>) =
        column.texts().filter_map(read).partition(|it| it.unit.is_some());
    if marked.is_empty() {
        return Vec::new();
    }
    bare.extend(column.values().filter_map(|(value, _)| {
        let number = column.number(value)?;
        Some(Amount { value, digits: String::new(), number, unit: None, has_more: false })
    }));
    let cells =
        |amounts: &[Amount<'_>]| amounts.iter().map(|it| column.uses(it.value)).sum::<usize>();
    let (bare_cells, marked_cells) = (cells(&bare), cells(&marked));
    let cases = match column.words.iter().rev().find_map(|it| unit_named(it)) {
        _ if 10 * (bare_cells + marked_cells) < 9 * column.cells().count() => Vec::new(),
        named if bare_cells > marked_cells => among_bare(column, &marked, &bare, named),
        named => in_several_spellings(column, &marked, named),
    };
    cases.iter().flat_map(|(value, case)| column.doubts(column.cells_with(*value), case)).collect()
}

fn among_bare(
    column: &Column<'_>,
    marked: &[Amount<'_>],
    bare: &[Amount<'_>],
    named: Option<usize>,
) -> Vec<(Node, Case)> {
    let numbers = || bare.iter().map(|it| it.number);
    let (least, most) = (numbers().fold(f64::MAX, f64::min), numbers().fold(f64::MIN, f64::max));
    let is_in_range =
        |number: f64| (least - least.abs() / 2.0..=most + most.abs() / 2.0).contains(&number);
    let unit_of = |amount: &Amount<'_>| amount.unit.map(|it| it.0);
    let is_one_unit = marked.iter().all(|it| unit_of(it) == unit_of(&marked[0]));
    let plain: usize = bare.iter().map(|it| column.uses(it.value)).sum();
    let case = |amount: &Amount<'_>| {
        let unit = unit_of(amount);
        let text = match () {
            () if amount.has_more => None,
            () if unit == named => Some(amount.bare()),
            () if named.is_some() || !is_one_unit => None,
            () if unit == Some(PERCENT) && most <= 1.0 && amount.number > 1.0 => {
                Some(written(amount.number / 100.0))
            }
            // A lone letter may as well say "million".
            () if amount.unit.is_some_and(|it| it.1.eq_ignore_ascii_case("m")) => None,
            () => Some(amount.bare()).filter(|_| is_in_range(amount.number)),
        };
        let case = Case {
            check: Check::NumberAsText,
            claim: format!("{} has a sign or a unit in some cells", column.name),
            reason: format!(
                "{} of its {} values are bare numbers",
                thousands(plain),
                thousands(column.len())
            ),
            chance: if text.is_some() { 0.9 } else { 0.7 },
            new: text.map(|it| column.like(bare[bare.len() - 1].value, &it)),
        };
        (amount.value, case)
    };
    // Among codes, a letter is a part of the code.
    let is_amount = |it: &&Amount<'_>| {
        column.role.is_quantity()
            || it.unit.is_some_and(|(unit, text)| unit <= PERCENT || text.len() > 1)
    };
    marked.iter().filter(is_amount).map(case).collect()
}

/// A unit in every cell is a convention, until it is spelt in several ways.
fn in_several_spellings(
    column: &Column<'_>,
    marked: &[Amount<'_>],
    named: Option<usize>,
) -> Vec<(Node, Case)> {
    let units = || marked.iter().filter_map(|it| Some((it.unit?, column.uses(it.value))));
    let Some(((unit, usual), _)) = commonest(units()) else { return Vec::new() };
    // One hour and two hours are both right.
    let is_usual = |text: &str| text.trim_end_matches('s') == usual.trim_end_matches('s');
    let strays: usize =
        units().filter(|((it, text), _)| *it == unit && !is_usual(text)).map(|it| it.1).sum();
    let has_no_convention = named == Some(unit) && 5 * strays > column.len();
    let case = |amount: &Amount<'_>| {
        let (_, spelling) = amount.unit.filter(|it| it.0 == unit)?;
        let (text, reason) = match has_no_convention {
            true => (amount.bare(), "the column's name already gives the unit".to_owned()),
            false if is_usual(spelling) => return None,
            false => {
                let text = column.context.text(amount.value).replacen(spelling, usual, 1);
                (text, format!("most cells write it “{usual}”"))
            }
        };
        let claim = format!("{} has its unit in its cells, in several spellings", column.name);
        let new = (!amount.has_more).then(|| column.like(amount.value, &text));
        Some((amount.value, Case { check: Check::NumberAsText, claim, reason, chance: 0.7, new }))
    };
    marked.iter().filter_map(case).collect()
}
