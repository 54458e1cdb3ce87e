//! A profile as text.

use crate::inclusion::Inclusion;
use crate::profile::{Profile, Table};
use crate::profiler::Task;
use crate::scope::Origin;
use crate::statistics::Column;
use rdfq_core::internal::{count, list, local_name, percent, table, thousands};
use rdfq_core::{Term, TermKind};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use std::io::{self, Write};

const LONGEST_VALUE: usize = 24;

impl Profile {
    /// Writes the profile for people, with the first `shown` of each kind of dependency.
    pub fn write_text(&self, mut out: impl Write, shown: usize) -> io::Result<()> {
        let mut first_with = FxHashMap::default();
        for table in self.tables.iter().filter(|_| self.tasks != [Task::Inclusion]) {
            let name = table.name.replace(char::is_control, " ");
            let heading = format!("{name}: {}", rows(table, table.entity_count));
            let mut body = Vec::new();
            self.write_table(table, shown, &mut body)?;
            // Classes often have the very same instances.
            match first_with.entry((table.entity_count, body)) {
                Entry::Occupied(twin) => writeln!(out, "{heading}, just as {}\n", twin.get())?,
                Entry::Vacant(first) => {
                    writeln!(out, "{heading}")?;
                    out.write_all(&first.key().1)?;
                    first.insert(name);
                }
            }
        }
        if self.tasks.contains(&Task::Inclusion) {
            let line = |each: &Inclusion| {
                let verdict = if each.is_foreign_key() { "a likely foreign key; " } else { "" };
                format!("{each} ({verdict}uses {} of it)", percent(each.coverage()))
            };
            write!(out, "Across the data")?;
            let names = ["inclusion dependency", "inclusion dependencies"];
            write_list(names, self.inclusions.iter().map(line), shown, &mut out)?;
            let line = |each: &Inclusion| {
                let rows = each.exceptions().iter().map(|it| it.subject().clone());
                format!("{each}{}", but_for(&Vec::from_iter(rows)))
            };
            if !self.near_inclusions.is_empty() {
                let names =
                    ["likely foreign key with exceptions", "likely foreign keys with exceptions"];
                write_list(names, self.near_inclusions.iter().map(line), shown, &mut out)?;
            }
        }
        self.incomplete.iter().try_for_each(|reason| writeln!(out, "\nIncomplete: {reason}"))
    }

    fn write_table(&self, table: &Table, shown: usize, out: &mut impl Write) -> io::Result<()> {
        let tested = |support| match support {
            0 => "its left side is a key".into(),
            _ => format!("tested on {}", rows(table, support)),
        };
        let keys = table.keys.iter().map(|key| format!("{key}{}", but_for(&key.exceptions)));
        let functional = (table.functional.iter())
            .map(|each| format!("{each} ({}){}", tested(each.support), but_for(&each.exceptions)));
        let orders = table.orders.iter().map(|each| format!("{each} ({})", tested(each.support)));
        let matching = table
            .matching
            .iter()
            .map(|each| format!("{each} (tested on {})", count(each.support(), "pair", "pairs")));
        let multivalued = table.multivalued.iter().map(ToString::to_string);
        let lists: [(_, _, Vec<_>); 5] = [
            (Task::Keys, ["key", "keys"], keys.collect()),
            (
                Task::Functional,
                ["functional dependency", "functional dependencies"],
                functional.collect(),
            ),
            (Task::Order, ["order dependency", "order dependencies"], orders.collect()),
            (Task::Matching, ["matching dependency", "matching dependencies"], matching.collect()),
            (
                Task::Multivalued,
                ["multivalued dependency", "multivalued dependencies"],
                multivalued.collect(),
            ),
        ];
        write_columns(table, out)?;
        let mut lacking = Vec::new();
        for (_, names, lines) in lists.into_iter().filter(|(task, ..)| self.tasks.contains(task)) {
            if lines.is_empty() {
                lacking.push(names[1]);
            } else {
                write_list(names, lines.into_iter(), shown, out)?;
            }
        }
        if !lacking.is_empty() {
            writeln!(out, "\n  No {}", list(lacking, "or"))?;
        }
        writeln!(out)
    }
}

fn rows(table: &Table, number: usize) -> String {
    match table.origin {
        Origin::Table => count(number, "row", "rows"),
        _ => count(number, "entity", "entities"),
    }
}

fn but_for(exceptions: &[Term]) -> String {
    let Some(first) = exceptions.first() else { return String::new() };
    let first =
        table::row_of(first.text()).map_or_else(|| brief(first), |(_, row)| format!("row {row}"));
    match exceptions.len() {
        1 => format!(", but for {first}"),
        all => format!(", but for {first} and {} more", thousands(all - 1)),
    }
}

fn write_list(
    [one, many]: [&str; 2],
    lines: impl ExactSizeIterator<Item = String>,
    shown: usize,
    out: &mut impl Write,
) -> io::Result<()> {
    let all = lines.len();
    writeln!(out, "\n  {}", count(all, one, many))?;
    lines.take(shown).try_for_each(|line| writeln!(out, "    {line}"))?;
    if all > shown {
        writeln!(out, "    and {} more", thousands(all - shown))?;
    }
    Ok(())
}

fn write_columns(table: &Table, out: &mut impl Write) -> io::Result<()> {
    if table.columns.is_empty() {
        return Ok(());
    }
    let width = table.properties.iter().map(|each| each.name.chars().count()).fold(6, usize::max);
    writeln!(
        out,
        "\n  {:width$}  {:10} {:>9} {:>9}  values",
        "column", "type", "missing", "distinct"
    )?;
    for (column, property) in table.columns.iter().zip(&table.properties) {
        let (missing, distinct) = (thousands(column.missing), thousands(column.distinct));
        let (name, kind, values) = (&property.name, &column.value_type, in_brief(column));
        writeln!(
            out,
            "{}",
            format!("  {name:width$}  {kind:10} {missing:>9} {distinct:>9}  {values}").trim_end()
        )?;
    }
    Ok(())
}

/// The range, the values that stand out, or else the pattern that does.
fn in_brief(column: &Column) -> String {
    let share = |count: usize| count as f64 / column.value_count as f64;
    let common = column.commonest.iter().take(2).filter(|&&(_, count)| share(count) >= 0.1);
    let common =
        common.map(|(value, count)| format!("{} {}", brief(value), percent(share(*count))));
    let range = column.range().map(|(least, most)| format!("{} to {}", brief(least), brief(most)));
    let mut parts: Vec<_> = range.into_iter().chain(common).collect();
    if let Some((pattern, count)) = column.patterns.first().filter(|_| parts.is_empty()) {
        let pattern = pattern.replace(char::is_control, " ");
        parts.extend(
            (share(*count) >= 0.5).then(|| format!("like {pattern} {}", percent(share(*count)))),
        );
    }
    parts.join(", ")
}

fn brief(value: &Term) -> String {
    let text = if value.kind() == TermKind::Iri { local_name(value.text()) } else { value.text() };
    let shown = text.chars().take(LONGEST_VALUE).map(|c| if c.is_control() { ' ' } else { c });
    shown.chain(text.chars().nth(LONGEST_VALUE).map(|_| '…')).collect()
}
