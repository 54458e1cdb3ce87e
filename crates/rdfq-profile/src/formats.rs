//! A profile as text and as JSON.

use crate::inclusion::{Inclusion, Side};
use crate::profile::{Profile, Table};
use crate::profiler::Task;
use crate::scope::Origin;
use crate::statistics::Column;
use rdfq_core::internal::{count, list, local_name, percent, table, thousands, write_document};
use rdfq_core::{Term, TermKind};
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};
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
        let lists: [(_, _, Vec<_>); 3] = [
            (Task::Keys, ["key", "keys"], keys.collect()),
            (
                Task::Functional,
                ["functional dependency", "functional dependencies"],
                functional.collect(),
            ),
            (Task::Order, ["order dependency", "order dependencies"], orders.collect()),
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

    /// Writes the whole profile as JSON.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        let gathered = |of_table: &dyn Fn(&Table) -> Vec<Json>| -> Json {
            let items = self.tables.iter().flat_map(|table| {
                of_table(table).into_iter().map(|mut item| {
                    item["table"] = table_json(table);
                    item
                })
            });
            items.collect()
        };
        let keys = self.tables.iter().flat_map(|table| &table.keys);
        let body = json!({
            "tables": gathered(&|table| vec![json!({ "entities": table.entity_count })]),
            "columns": gathered(&|table| table.columns.iter().map(column_json).collect()),
            "uccs": keys.map(|key| properties(&key.properties)).collect::<Json>(),
            "keys": gathered(&|table| table.keys.iter().map(|key| json!({
                "properties": properties(&key.properties),
                "exceptions": entities(&key.exceptions),
            })).collect()),
            "fds": gathered(&|table| table.functional.iter().map(|each| json!({
                "lhs": properties(&each.left),
                "rhs": property(&each.right),
                "support": each.support,
                "exceptions": entities(&each.exceptions),
            })).collect()),
            "ods": gathered(&|table| table.orders.iter().map(|each| json!({
                "context": properties(&each.context),
                "left": property(&each.left),
                "right": property(&each.right),
                "descending": each.is_descending,
                "support": each.support,
            })).collect()),
            "inds": self.inclusions.iter().map(|each| json!({
                "from": side_json(each.from()),
                "to": side_json(each.to()),
                "coverage": each.coverage(),
                "score": each.score(),
                "foreign_key": each.is_foreign_key(),
            })).collect::<Json>(),
        });
        write_document(out, body, self.incomplete())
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

fn table_json(table: &Table) -> Json {
    json!(table.class().map_or(&*table.name, Term::text))
}

fn column_json(column: &Column) -> Json {
    let is_cell = table::column_of(column.property.text()).is_some();
    let value = |value: &Term| if is_cell { value.text().to_owned() } else { value.to_string() };
    let commonest =
        column.commonest.iter().map(|(each, n)| json!({ "value": value(each), "count": n }));
    let patterns = column.patterns.iter().map(|(each, n)| json!({ "pattern": each, "count": n }));
    json!({
        "property": property(&column.property),
        "type": column.value_type,
        "missing": column.missing,
        "distinct": column.distinct,
        "min": column.range().map(|(least, _)| value(least)),
        "max": column.range().map(|(_, greatest)| value(greatest)),
        "commonest": commonest.collect::<Json>(),
        "patterns": patterns.collect::<Json>(),
    })
}

fn side_json(side: &Side) -> Json {
    json!({
        "table": side.table().or(side.class().map(Term::text)),
        "properties": properties(side.properties()),
    })
}

fn property(property: &Term) -> Json {
    table::column_of(property.text())
        .map_or_else(|| json!(property.text()), |(_, name)| json!(name))
}

fn properties(all: &[Term]) -> Json {
    all.iter().map(property).collect()
}

fn entities(all: &[Term]) -> Json {
    let entity = |term: &Term| {
        table::row_of(term.text()).map_or_else(|| json!(term.to_string()), |(_, row)| json!(row))
    };
    all.iter().map(entity).collect()
}
