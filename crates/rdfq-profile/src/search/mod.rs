//! All minimal keys, functional dependencies and order dependencies of a grid.
//!
//! The three are one problem. Each is a [`Goal`] that some pairs of rows break, and a set of
//! columns meets it if it tells the two rows of every such pair apart. So the minimal sets are the
//! minimal hitting sets of those pairs' differences. `hybrid` learns just enough differences to find
//! them, and `tolerant` does the same where some rows may be exceptions.

mod goal;
mod hybrid;
mod obstacles;
mod sampling;
#[cfg(test)]
mod tests;
mod tolerant;

pub(crate) use goal::Goal;
pub(crate) use hybrid::search as exact;
pub(crate) use tolerant::search as with_exceptions;

use rdfq_core::internal::Stop;
use rdfq_core::internal::advice::MAX_CANDIDATES;

/// A minimal set of columns that meets a goal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Met {
    pub goal: Goal,
    /// In order.
    pub columns: Vec<usize>,
    /// How many rows agree with another on the columns.
    pub support: usize,
    pub exceptions: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub max_size: usize,
    /// How many candidates may be held at once.
    pub max_candidates: usize,
}

/// What a search found, and why it ended early if it did.
#[derive(Default)]
pub(crate) struct Outcome {
    pub met: Vec<Met>,
    pub stop: Option<Stop>,
}

pub(crate) fn capped_at(size: usize) -> Stop {
    Stop::Budget(format!(
        "there are too many candidates of {size} columns, so only smaller sets were sought; \
         to go on, {MAX_CANDIDATES}"
    ))
}
