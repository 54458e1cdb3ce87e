//! A constraint on the real columns of data sets.

use crate::selection::{Reference, Selection};
use std::fmt;

/// A conceptual constraint, as it falls on the data sets of one mapping. It prints as its logic.
#[derive(Clone, Debug)]
pub struct Constraint {
    pub(crate) text: String,
    /// Other conceptual constraints that come to the same.
    pub(crate) also: Vec<String>,
    pub(crate) logic: String,
    pub(crate) form: Form,
    /// The columns of the first data set that identify a row to a person.
    pub(crate) identity: Vec<usize>,
}

/// Which selected rows are violations. Denials and inclusions are both counts of partners.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Form {
    pub rows: Projection,
    /// With none, every selected row is a violation.
    pub partners: Option<(Bound, Vec<Projection>)>,
}

/// A selection, without the rows that lack one of these columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Projection {
    pub selection: Selection,
    /// Partners have the same values here.
    pub key: Vec<Reference>,
    /// Partners with the same values here count once. With none, each row counts.
    pub counted: Vec<Reference>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    AtLeast(usize),
    AtMost(usize),
}

impl Bound {
    pub fn admits(self, count: usize) -> bool {
        match self {
            Self::AtLeast(min) => count >= min,
            Self::AtMost(max) => count <= max,
        }
    }
}

impl Projection {
    pub fn columns(&self) -> impl Iterator<Item = Reference> + '_ {
        self.key.iter().chain(&self.counted).copied()
    }
}

impl Form {
    pub fn never(selection: Selection) -> Self {
        Self {
            rows: Projection { selection, key: Vec::new(), counted: Vec::new() },
            partners: None,
        }
    }

    /// Whether this only denies that two of the selected rows share their key, or that they share
    /// it and differ in what is counted.
    pub fn is_about_own_pairs(&self) -> bool {
        matches!(&self.partners, Some((Bound::AtMost(1), only)) if only[..] == [self.rows.clone()])
    }

    pub fn projections(&self) -> impl Iterator<Item = &Projection> {
        std::iter::once(&self.rows).chain(self.partners.iter().flat_map(|(_, partners)| partners))
    }
}

impl Constraint {
    /// The conceptual constraint that it comes from, such as `disjoint(Managers, Researchers)`.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// That, and any other conceptual constraints that come to the same on these data sets.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.text).chain(&self.also).map(String::as_str)
    }

    /// The constraint on data sets, in first-order logic.
    pub fn logic(&self) -> &str {
        &self.logic
    }
}

impl fmt::Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.logic)
    }
}
