//! The rows that break a schema.

mod findings;
mod json;

use super::rows::Rows;
use crate::constraint::Constraint;
use crate::schema::Schema;
use crate::syntax::written;
use rdfq_core::internal::{count, list, table, thousands};
use rdfq_core::{Graph, Incomplete, Term, TermKind, Verdict};
use std::fmt;
use std::io::{self, Write};
use std::sync::Arc;

/// The result of a [`Check`](crate::Check).
#[derive(Clone, Debug)]
pub struct Report {
    schema: Schema,
    checked: Vec<(Arc<Checked>, Vec<Violation>)>,
    incomplete: Option<Incomplete>,
}

/// What the violations of one constraint share.
#[derive(Debug)]
struct Checked {
    constraint: Constraint,
    graph: Graph,
    dataset: String,
    file: String,
    /// The names of the columns that are shown.
    columns: Vec<String>,
    /// The properties that the constraint tests.
    tested: Vec<Term>,
}

/// A row that breaks a constraint. It prints as its place, its values and the constraint.
#[derive(Clone, Debug)]
pub struct Violation {
    checked: Arc<Checked>,
    entity: Term,
    cells: Vec<Option<Term>>,
}

impl Violation {
    /// The constraint that is broken.
    pub fn constraint(&self) -> &Constraint {
        &self.checked.constraint
    }

    /// The name of the row's data set.
    pub fn dataset(&self) -> &str {
        &self.checked.dataset
    }

    /// The file of that data set, as the schema names it.
    pub fn file(&self) -> &str {
        &self.checked.file
    }

    /// The row's number in a table, from 1.
    pub fn row(&self) -> Option<usize> {
        table::row_of(self.entity.text()).map(|(_, row)| row)
    }

    /// The row in its data set's graph.
    pub fn entity(&self) -> &Term {
        &self.entity
    }

    /// The row's cells that the constraint tests, each as an entity and a property, as the
    /// repairer takes its suspects.
    pub fn suspects(&self) -> impl Iterator<Item = (Term, Term)> + '_ {
        self.checked.tested.iter().map(|property| (self.entity.clone(), property.clone()))
    }

    fn place_and_values(&self) -> String {
        let row = self.row().map_or_else(|| self.entity.to_string(), |row| format!("row {row}"));
        let cell = |(name, cell): (&String, &Option<Term>)| match cell {
            Some(value) if value.kind() == TermKind::Literal => {
                format!("{} {}", written(name), written(value.text()))
            }
            Some(value) => format!("{} {value}", written(name)),
            None => format!("no {}", written(name)),
        };
        let cells: Vec<_> = self.checked.columns.iter().zip(&self.cells).map(cell).collect();
        format!("{} {row} ({})", self.file(), cells.join(", "))
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} breaks {}", self.place_and_values(), self.constraint().text)
    }
}

fn violations_of(
    schema: &Schema,
    constraint: &Constraint,
    lake: &[Rows],
    mut broken: Vec<u32>,
) -> (Arc<Checked>, Vec<Violation>) {
    let selection = &constraint.form.rows.selection;
    let (dataset, rows) = (&schema.datasets[selection.datasets[0]], &lake[selection.datasets[0]]);
    let tested = constraint.form.rows.columns().chain(selection.filters.iter().map(|&(at, _)| at));
    let mut tested: Vec<_> = tested.filter(|at| at.source == 0).map(|at| at.column).collect();
    tested.sort_unstable();
    tested.dedup();
    let mut shown = [&constraint.identity[..], &tested].concat();
    shown.sort_unstable();
    shown.dedup();
    let checked = Arc::new(Checked {
        constraint: constraint.clone(),
        graph: rows.graph.clone(),
        dataset: dataset.name.clone(),
        file: dataset.file.clone(),
        columns: shown.iter().map(|&column| dataset.columns[column].0.clone()).collect(),
        tested: tested.iter().filter_map(|&column| rows.properties[column].clone()).collect(),
    });
    broken.sort_unstable();
    broken.dedup_by_key(|row| rows.entities[*row as usize]);
    let term = |id| rows.graph.store().term(id).to_term();
    let violation = |row: u32| Violation {
        checked: checked.clone(),
        entity: term(rows.entities[row as usize]),
        cells: shown.iter().map(|&column| rows.cell(row, column).map(term)).collect(),
    };
    let mut violations: Vec<_> = broken.into_iter().map(violation).collect();
    violations.sort_by_cached_key(Violation::row);
    (checked, violations)
}

impl Report {
    pub(super) fn new(
        schema: &Schema,
        lake: &[Rows],
        broken: Vec<(usize, Vec<u32>)>,
        incomplete: Option<Incomplete>,
    ) -> Self {
        let checked = |(position, rows): (usize, _)| {
            violations_of(schema, &schema.constraints[position], lake, rows)
        };
        Self {
            schema: schema.clone(),
            checked: broken.into_iter().map(checked).collect(),
            incomplete,
        }
    }

    /// Whether the lake obeys the constraints that the mapping lets be checked.
    pub fn verdict(&self) -> Verdict {
        Verdict::of(self.violations().next().is_some(), self.incomplete())
    }

    /// Every violation, by constraint and then by row.
    pub fn violations(&self) -> impl Iterator<Item = &Violation> {
        self.checked.iter().flat_map(|(_, violations)| violations)
    }

    /// Why some constraints were not checked, if a limit was met.
    pub fn incomplete(&self) -> Option<&Incomplete> {
        self.incomplete.as_ref()
    }

    /// Writes the report for people, with the first `shown` rows for each constraint.
    pub fn write_text(&self, mut out: impl Write, shown: usize) -> io::Result<()> {
        let broken: Vec<_> = self.checked.iter().filter(|(_, rows)| !rows.is_empty()).collect();
        let all = count(self.checked.len(), "constraint", "constraints");
        let datasets =
            list(self.schema.datasets.iter().map(|dataset| written(&dataset.name)), "and");
        writeln!(out, "Checked {all} on {datasets}: {} broken.", thousands(broken.len()))?;
        for (checked, violations) in broken {
            let (text, logic) =
                (list(checked.constraint.texts(), "and"), &checked.constraint.logic);
            writeln!(out, "\n{text}: {}\n    {logic}", count(violations.len(), "row", "rows"))?;
            for violation in violations.iter().take(shown) {
                writeln!(out, "    {}", violation.place_and_values())?;
            }
            if violations.len() > shown {
                writeln!(out, "    and {} more", thousands(violations.len() - shown))?;
            }
        }
        self.schema.write_unchecked(&mut out)?;
        self.incomplete.iter().try_for_each(|reason| writeln!(out, "\nIncomplete: {reason}"))
    }
}
