//! Continuous queries. docs/stream.md has the grammar.

mod builder;
mod clauses;
mod expressions;
mod terms;

pub use builder::QueryBuilder;
#[cfg(feature = "sparql")]
pub(crate) use clauses::timing_at;

use crate::event::{Millis, duration};
use crate::expression::Expression;
use rdfq_core::{Error, Term};
use std::time::Duration;

/// A window on a stream, joined with a remote service, and filtered or ranked.
#[derive(Clone, Debug, Default)]
pub struct Query {
    pub(crate) range: Millis,
    pub(crate) step: Millis,
    /// The names of the variables. An aggregate is one too, with no name.
    pub(crate) variables: Vec<String>,
    pub(crate) patterns: Vec<[Slot; 3]>,
    /// The filters that need nothing from the service, and come before grouping.
    pub(crate) early_filters: Vec<Expression>,
    pub(crate) grouping: Option<Grouping>,
    pub(crate) service: Service,
    pub(crate) filters: Vec<Expression>,
    /// What `F` scales.
    pub(crate) scaled: Vec<Expression>,
    pub(crate) selected: Vec<(String, Expression)>,
    /// The score, and whether the highest comes first.
    pub(crate) order: Option<(Expression, bool)>,
    pub(crate) limit: Option<usize>,
    /// Whether it groups by less than all that the service gives, so that an entry's rows may be one group.
    pub(crate) merges_remote_rows: bool,
    /// If given, it is what answers, and the window's one pattern takes every triple.
    #[cfg(feature = "sparql")]
    pub(crate) algebra: Option<std::sync::Arc<crate::general::Algebra>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Slot {
    Variable(usize),
    Constant(Term),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Grouping {
    /// Those of the window.
    pub variables: Vec<usize>,
    pub aggregates: Vec<Aggregate>,
}

#[derive(Clone, Debug)]
pub(crate) struct Aggregate {
    pub summary: Summary,
    pub input: Expression,
    /// The variable that takes its value.
    pub output: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Summary {
    Count,
    Sum,
    Mean,
    Least,
    Greatest,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Service {
    /// The PREFIX lines.
    pub prologue: String,
    /// As written, as it is the service that reads it.
    pub pattern: String,
    /// The variables that it shares with the window. Their values name an entry of the replica.
    pub key: Vec<usize>,
    pub values: Vec<usize>,
}

impl Query {
    /// Reads a query. `file` is its name, for messages.
    pub fn parse(file: &str, text: &str) -> Result<Self, Error> {
        let planned = clauses::parse(file, text);
        #[cfg(feature = "sparql")]
        if !planned.as_ref().is_ok_and(|it| !it.merges_remote_rows) {
            return match crate::general::translate(file, text) {
                Err(_) if planned.is_ok() || crate::general::is_in_dialect(text) => planned,
                general => general,
            };
        }
        planned
    }

    /// Whether it has a `SERVICE`.
    pub fn has_service(&self) -> bool {
        !self.service.key.is_empty()
    }

    /// Whether a [policy](crate::Policy) can rank its entries. If not, the oldest are refreshed.
    #[doc(hidden)]
    pub fn heeds_policy(&self) -> bool {
        !self.selected.is_empty()
    }

    /// Starts a query whose window covers `range` and moves by `step`.
    pub fn builder(range: Duration, step: Duration) -> QueryBuilder {
        QueryBuilder::new(range, step)
    }

    /// How much time a window covers.
    pub fn range(&self) -> Duration {
        duration(self.range)
    }

    /// The time between two answers.
    pub fn step(&self) -> Duration {
        duration(self.step)
    }
}
