//! A constraint as a SQLite query for the rows that break it.

use crate::constraint::{Bound, Constraint};
use crate::dataset::Dataset;
use crate::logic::Variables;
use crate::selection::{Constant, Domain, Reference, Test};

pub(crate) fn query(constraint: &Constraint, datasets: &[Dataset]) -> String {
    let (rows, partners) = Variables::of(&constraint.form, datasets);
    let mut conditions = conditions_of(rows, None);
    if let Some((bound, _)) = constraint.form.partners {
        let is_by_row = partners[0].projection.counted.is_empty();
        let selects: Vec<_> = partners.iter().map(|&other| select(other, rows)).collect();
        let partners = selects.join(if is_by_row { " UNION ALL " } else { " UNION " });
        conditions.push(match bound {
            Bound::AtLeast(1) => format!("NOT EXISTS ({partners})"),
            Bound::AtMost(0) => format!("EXISTS ({partners})"),
            Bound::AtLeast(min) => format!("(SELECT COUNT(*) FROM ({partners})) < {min}"),
            Bound::AtMost(max) => format!("(SELECT COUNT(*) FROM ({partners})) > {max}"),
        });
    }
    let mut condition =
        if conditions.is_empty() { "TRUE".into() } else { conditions.join("\n  AND ") };
    let tables = tables(rows);
    if tables.len() > 1 {
        condition = format!("EXISTS (SELECT 1 FROM {} WHERE {condition})", tables[1..].join(", "));
    }
    let comment = constraint.text.replace(char::is_control, " ");
    format!("-- {comment}\nSELECT t1.* FROM {}\nWHERE {condition};\n\n", tables[0])
}

fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

fn string(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

fn tables(variables: Variables<'_>) -> Vec<String> {
    variables
        .ranges()
        .map(|(variable, dataset)| format!("{} AS {variable}", identifier(dataset)))
        .collect()
}

fn select(partners: Variables<'_>, rows: Variables<'_>) -> String {
    let counted: Vec<_> =
        partners.projection.counted.iter().map(|&at| partners.column(at, identifier)).collect();
    let columns =
        if counted.is_empty() { "1".into() } else { format!("DISTINCT {}", counted.join(", ")) };
    let conditions = conditions_of(partners, Some(rows)).join(" AND ");
    format!("SELECT {columns} FROM {} WHERE {conditions}", tables(partners).join(", "))
}

fn conditions_of(variables: Variables<'_>, rows: Option<Variables<'_>>) -> Vec<String> {
    let projection = variables.projection;
    // A partner's key is equated, and so present.
    let needed = projection.columns().skip(if rows.is_some() { projection.key.len() } else { 0 });
    let filters = projection.selection.with(needed.map(|at| (at, Test::Present))).filters;
    let tests = filters.iter().map(|(at, test)| {
        let name = |column| variables.column(Reference { column, ..*at }, identifier);
        condition(&name(at.column), test, &name)
    });
    variables.equalities(rows, identifier).into_iter().chain(tests).collect()
}

/// `beside` names the other columns of its row.
fn condition(column: &str, test: &Test, beside: &dyn Fn(usize) -> String) -> String {
    match test {
        Test::Fails(operator, constant) => {
            format!(
                "{column} IS NOT NULL AND NOT ({})",
                condition(column, &Test::Compare(*operator, constant.clone()), beside)
            )
        }
        &Test::FailsAgainst((symbol, _), other) => {
            let other = beside(other);
            let are_numbers = [column, &other].map(|it| admits(it, &Domain::Decimal)).join(" AND ");
            let [numbers, texts] = ["REAL", "TEXT"]
                .map(|it| format!("CAST({column} AS {it}) {symbol} CAST({other} AS {it})"));
            format!("NOT (CASE WHEN {are_numbers} THEN {numbers} ELSE {texts} END)")
        }
        Test::Mismatches(pattern) => {
            format!("CAST({column} AS TEXT) NOT REGEXP {}", string(pattern.0.as_str()))
        }
        Test::Present => format!("{column} IS NOT NULL"),
        Test::Absent => format!("{column} IS NULL"),
        Test::Outside(domain) => {
            format!("{column} IS NOT NULL AND NOT ({})", admits(column, domain))
        }
        Test::Compare((symbol, _), Constant::Text(text)) => {
            format!("CAST({column} AS TEXT) {symbol} {}", string(text))
        }
        Test::Compare((symbol, _), Constant::Number(number)) => {
            format!(
                "{} AND CAST({column} AS REAL) {symbol} {number}",
                admits(column, &Domain::Decimal)
            )
        }
    }
}

/// A day as `24/03/2021` or `03/24/2021`, with any of the usual separators. Which of the two a column
/// means cannot be told from one row.
fn is_local_day(column: &str) -> String {
    let day = |[month, day]: [u8; 2]| {
        let iso = format!(
            "substr({column}, 7, 4) || '-' || substr({column}, {month}, 2) || '-' || substr({column}, {day}, 2)"
        );
        format!("date({iso}, '+0 days') IS {iso}")
    };
    format!("({column} GLOB '??[-/.]??[-/.]????' AND ({} OR {}))", day([1, 4]), day([4, 1]))
}

fn admits(column: &str, domain: &Domain) -> String {
    let digits = |others| {
        format!(
            "{column} GLOB '*[0-9]*' AND {column} GLOB '[-+0-9{others}]*' AND {column} NOT GLOB '?*[^0-9{others}]*'"
        )
    };
    // Adding no days makes SQLite turn 30 February into a real date, which then differs.
    let is_day = format!("date(substr({column}, 1, 10), '+0 days') IS substr({column}, 1, 10)");
    match domain {
        Domain::Integer => digits(""),
        Domain::Decimal => format!("{} AND {column} NOT GLOB '*.*.*'", digits(".")),
        Domain::Boolean => format!("lower({column}) IN ('true', 'false', '1', '0')"),
        Domain::Date => {
            let zone = format!("substr({column}, 11)");
            format!(
                "{is_day} AND ({zone} IN ('', 'Z') OR {zone} GLOB '[-+][01][0-9]:[0-5][0-9]') OR {}",
                is_local_day(column)
            )
        }
        Domain::DateTime => {
            format!("{is_day} AND {column} GLOB '*[T ]??:??*' AND datetime({column}) IS NOT NULL")
        }
        Domain::OneOf(values) => {
            format!(
                "CAST({column} AS TEXT) IN ({})",
                Vec::from_iter(values.iter().map(|v| string(v))).join(", ")
            )
        }
    }
}
