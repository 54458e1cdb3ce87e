//! A constraint in first-order logic, for people.

use crate::constraint::{Bound, Form, Projection};
use crate::dataset::Dataset;
use crate::selection::{Reference, Test};
use crate::syntax::written;
use rdfq_core::Term;

/// A projection, whose rows are numbered from `first`.
#[derive(Clone, Copy)]
pub(crate) struct Variables<'a> {
    pub projection: &'a Projection,
    pub datasets: &'a [Dataset],
    pub first: usize,
}

impl<'a> Variables<'a> {
    pub fn of(form: &'a Form, datasets: &'a [Dataset]) -> (Self, Vec<Self>) {
        let rows = Self { projection: &form.rows, datasets, first: 1 };
        let first = 1 + form.rows.selection.datasets.len();
        (
            rows,
            form.projections()
                .skip(1)
                .map(|projection| Self { projection, datasets, first })
                .collect(),
        )
    }

    /// Each variable, with the name of its data set.
    pub fn ranges(self) -> impl Iterator<Item = (String, &'a str)> {
        let numbered = (self.first..).zip(&self.projection.selection.datasets);
        numbered
            .map(move |(number, &dataset)| (format!("t{number}"), self.datasets[dataset].name()))
    }

    /// A column, with its name put through `quote`.
    pub fn column(self, at: Reference, quote: fn(&str) -> String) -> String {
        let (dataset, column) = self.projection.selection.locate(at);
        format!("t{}.{}", self.first + at.source, quote(&self.datasets[dataset].columns[column].0))
    }

    /// The joins, and the equalities with the key of `rows` if these are its partners.
    pub fn equalities(self, rows: Option<Self>, quote: fn(&str) -> String) -> Vec<String> {
        let keys = rows.into_iter().flat_map(|rows| {
            rows.projection
                .key
                .iter()
                .zip(&self.projection.key)
                .map(move |(&ours, &theirs)| (rows, ours, theirs))
        });
        let joins = self.projection.selection.joins.iter().map(|&[one, other]| (self, one, other));
        let equality = |(left, one, other): (Self, _, _)| {
            format!("{} = {}", left.column(one, quote), self.column(other, quote))
        };
        keys.chain(joins).map(equality).collect()
    }

    fn listed(self) -> String {
        let ranges =
            self.ranges().map(|(variable, dataset)| format!("{variable} ∈ {}", written(dataset)));
        ranges.collect::<Vec<_>>().join(", ")
    }

    fn conditions(self, rows: Option<Self>) -> Vec<String> {
        let filter = |(at, test): &(Reference, Test)| {
            let column = self.column(*at, written);
            match test {
                Test::Present => format!("NotNull({column})"),
                Test::Absent => format!("Null({column})"),
                Test::Outside(domain) => format!("{column} is not {domain}"),
                Test::Compare((symbol, _), constant) => format!("{column} {symbol} {constant}"),
                Test::Fails((symbol, _), constant) => {
                    format!("{column} is not {symbol} {constant}")
                }
                &Test::FailsAgainst((symbol, _), other) => {
                    format!(
                        "{column} is not {symbol} {}",
                        self.column(Reference { column: other, ..*at }, written)
                    )
                }
                Test::Mismatches(pattern) => {
                    format!("{column} does not match {}", Term::string(pattern.0.as_str()))
                }
            }
        };
        let filters = self.projection.selection.filters.iter().map(filter);
        self.equalities(rows, written).into_iter().chain(filters).collect()
    }

    fn counted(self) -> String {
        let columns: Vec<_> =
            self.projection.counted.iter().map(|&at| self.column(at, written)).collect();
        if let [only] = &columns[..] { only.clone() } else { format!("({})", columns.join(", ")) }
    }
}

pub(crate) fn formula(form: &Form, datasets: &[Dataset]) -> String {
    let (rows, partners) = Variables::of(form, datasets);
    let (all, own) = (rows.listed(), rows.conditions(None));
    let Some((bound, _)) = form.partners else {
        return format!("∀{all}: ¬({})", own.join(" ∧ "));
    };
    if form.is_about_own_pairs() {
        let other = partners[0];
        let conditions = [other.conditions(Some(rows)), own].concat().join(" ∧ ");
        return match rows.projection.counted.is_empty() {
            true => format!("∀{all}, {}, distinct: ¬({conditions})", other.listed()),
            false => format!(
                "∀{all}, {}: ¬({conditions} ∧ {} ≠ {})",
                other.listed(),
                rows.counted(),
                other.counted()
            ),
        };
    }
    let each = |write: &dyn Fn(Variables<'_>, String) -> String, between| {
        let parts =
            partners.iter().map(|&other| write(other, other.conditions(Some(rows)).join(" ∧ ")));
        parts.collect::<Vec<_>>().join(between)
    };
    let set = || {
        each(&|other, body| format!("{{{} : {}, {body}}}", other.counted(), other.listed()), " ∪ ")
    };
    let claim = match bound {
        Bound::AtLeast(1) => each(&|other, body| format!("∃{}: {body}", other.listed()), ", or "),
        Bound::AtMost(0) => each(&|other, body| format!("¬∃{}: {body}", other.listed()), ", and "),
        Bound::AtLeast(min) => format!("|{}| ≥ {min}", set()),
        Bound::AtMost(max) => format!("|{}| ≤ {max}", set()),
    };
    if own.is_empty() {
        format!("∀{all}: {claim}")
    } else {
        format!("∀{all} with {}: {claim}", own.join(" ∧ "))
    }
}
