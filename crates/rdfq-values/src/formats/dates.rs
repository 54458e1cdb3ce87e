//! Dates in another format than the rest, and those that a spreadsheet left as counts of days.

use super::is_digits;
use crate::Check;
use crate::column::{Case, Column};
use crate::data::Data;
use jiff::Span;
use jiff::civil::date;
use rdfq_check::{Evidence, Meaning, Node, Role, Term};
use rdfq_core::internal::xsd;
use rdfq_core::read::DateOrder;
use rdfq_core::read::internal::day;

pub(crate) fn doubts(data: &Data<'_>, column: &Column<'_>) -> Vec<Evidence> {
    if column.role != Role::Date {
        return Vec::new();
    }
    let is_day = |&value: &Node| {
        data.context.datatype(value) == Some(xsd::DATE)
            && data.context.meaning(value) == Meaning::Time
    };
    let days: Vec<_> = column.values().map(|it| it.0).filter(is_day).collect();
    if 2 * days.iter().map(|&it| column.uses(it)).sum::<usize>() < column.len() {
        return Vec::new();
    }
    let span = [days[0], days[days.len() - 1]].map(|it| data.context.text(it));
    let others = column.values().filter(|it| data.context.meaning(it.0) != Meaning::Time);
    let cases = others.filter_map(|(value, _)| Some((value, untyped(column, value, span)?)));
    let mut doubts = respelt(column, &days);
    doubts.extend(cases.flat_map(|(value, case)| column.doubts(column.cells_with(value), &case)));
    doubts
}

fn claim(column: &Column<'_>) -> String {
    format!("{} has dates in another format", column.name)
}

/// The cells that the reader understood, though they are not written like the rest.
fn respelt(column: &Column<'_>, days: &[Node]) -> Vec<Evidence> {
    let tables = column.context.graph().store().provenance();
    let table = tables.column(&column.context.term(column.node));
    let Some(table) = table.filter(|it| it.layout.is_some()) else { return Vec::new() };
    let unpadded = |text: &str| text.to_lowercase().replace('0', "");
    let mut doubts = Vec::new();
    for &value in days {
        let term = column.context.term(value);
        let usual = table.spelling(&term);
        let is_stray = |&(entity, _): &(Node, Node)| {
            let row = rdfq_core::internal::table::row_of(column.context.text(entity));
            let text = row.map_or(&*usual, |(_, row)| table.cell_text(row, &term));
            text != usual && unpadded(text) != unpadded(&usual)
        };
        let strays: Vec<_> = column.cells_with(value).filter(is_stray).collect();
        if !strays.is_empty() {
            let reason = format!("the rest of the column would write it {usual}");
            let new = Some(term.clone());
            let case =
                Case { check: Check::DateFormat, claim: claim(column), reason, chance: 0.9, new };
            doubts.extend(column.doubts(strays, &case));
        }
    }
    doubts
}

/// `span` is the first and the last of the column's days.
fn untyped(column: &Column<'_>, value: Node, span: [&str; 2]) -> Option<Case> {
    let text = column.context.text(value);
    let typed = |day: &str| Term::typed(day, xsd::DATE);
    let year = |day: &str| day.get(..4)?.parse::<i32>().ok();
    let is_near = |day: &String| {
        let years = (year(day), year(span[0]), year(span[1]));
        matches!(years, (Some(year), Some(first), Some(last)) if (first - 1..=last + 1).contains(&year))
    };
    if is_digits(text) && text.len() == 5 {
        let days = Span::new().try_days(text.parse::<i32>().ok()?).ok()?;
        let day = Some(date(1899, 12, 30).checked_add(days).ok()?.to_string()).filter(is_near)?;
        return Some(Case {
            check: Check::SerialDate,
            claim: format!("{} has dates as a spreadsheet counts them", column.name),
            reason: format!("day {text} of a spreadsheet is {day}"),
            chance: 0.9,
            new: Some(typed(&day)),
        });
    }
    let compact = (is_digits(text) && text.len() == 8)
        .then(|| format!("{}-{}-{}", &text[..4], &text[4..6], &text[6..]));
    let read = |order| day(compact.as_deref().unwrap_or(text), order);
    let mut readings =
        Vec::from_iter([DateOrder::DayFirst, DateOrder::MonthFirst].into_iter().filter_map(read));
    // YYYY-31-12 can only be the last of December.
    if let ([], [year, day, month]) = (&readings[..], &*Vec::from_iter(text.split('-'))) {
        readings.extend(self::day(&format!("{year}-{month}-{day}"), DateOrder::DayFirst));
    }
    readings.dedup();
    let (reason, new) = match &readings[..] {
        _ if column.context.meaning(value) == Meaning::IllTyped && readings.len() != 1 => {
            return None;
        }
        [day] if day == text => return None,
        [day] => (format!("it can only be {day}"), Some(day).filter(|it| is_near(it))),
        [one, other] => (format!("it is {one} or {other}"), None),
        _ => return None,
    };
    let new = new.map(|it| typed(it));
    Some(Case { check: Check::DateFormat, claim: claim(column), reason, chance: 0.85, new })
}
