//! Inclusion dependencies: which values all occur somewhere else.

mod attribute;
mod binder;
mod buckets;
mod near;
mod ranking;

pub use attribute::write_value;
pub(crate) use binder::Search;
pub use buckets::Spill;
pub use near::near_inclusions;

use attribute::Owner;
use rdfq_core::{Term, Triple};

/// Every value, or tuple of values, on one side occurs on the other. It prints as a sentence.
///
/// A row with a missing value is passed over, as it is by a foreign key in SQL.
#[derive(Clone, Debug)]
pub struct Inclusion {
    pub(crate) text: String,
    from: Side,
    to: Side,
    coverage: f64,
    score: f64,
    is_foreign_key: bool,
    exceptions: Vec<Triple>,
    pub(crate) has_literals: bool,
}

impl Inclusion {
    /// The side whose values are included.
    pub fn from(&self) -> &Side {
        &self.from
    }

    /// The side that includes them.
    pub fn to(&self) -> &Side {
        &self.to
    }

    /// The cells whose values the other side lacks. Only a [near](crate::Profile::near_inclusions) one has any.
    pub fn exceptions(&self) -> &[Triple] {
        &self.exceptions
    }

    /// The share of the including side's distinct values that are used.
    pub fn coverage(&self) -> f64 {
        self.coverage
    }

    /// How much it looks like a foreign key, from 0 to 1.
    pub fn score(&self) -> f64 {
        self.score
    }

    /// Whether it leads to a key or a class, and the names or the values speak against chance.
    pub fn is_foreign_key(&self) -> bool {
        self.is_foreign_key
    }
}

/// Columns of a table, a property of a graph, or the instances of a class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Side {
    owner: Owner,
    terms: Vec<Term>,
}

impl Side {
    /// The table's name, if these are columns.
    pub fn table(&self) -> Option<&str> {
        match &self.owner {
            Owner::Table(name) => Some(name),
            _ => None,
        }
    }

    /// The class, if these are instances.
    pub fn class(&self) -> Option<&Term> {
        self.terms.first().filter(|_| self.owner == Owner::Class)
    }

    /// The properties, each paired with the one at its position on the other side. A class has none.
    pub fn properties(&self) -> &[Term] {
        if self.owner == Owner::Class { &[] } else { &self.terms }
    }
}
