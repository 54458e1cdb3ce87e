//! A query from its parts.

use super::Query;
use rdfq_core::{Error, Term};
use std::time::Duration;

/// Puts a [`Query`] together. Patterns and expressions are SPARQL.
///
/// ```
/// use std::time::Duration;
///
/// let query = rdfq_stream::Query::builder(Duration::from_secs(600), Duration::from_secs(60))
///     .with_prefix("", "http://example.org/")
///     .with_window("?user :hasMentions ?mentions")
///     .with_service("?user :hasFollowers ?followers")
///     .with_filter("?followers > 1000")
///     .with_top(3, "?mentions * ?followers")
///     .select("?user")?;
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct QueryBuilder {
    timing: String,
    prologue: String,
    window: String,
    service: String,
    filters: String,
    grouping: String,
    top: String,
}

impl QueryBuilder {
    pub(super) fn new(range: Duration, step: Duration) -> Self {
        let timing = format!("RANGE {}ms STEP {}ms", range.as_millis(), step.as_millis());
        Self { timing, ..Self::default() }
    }

    /// Declares a prefix.
    pub fn with_prefix(mut self, prefix: &str, namespace: &str) -> Self {
        self.prologue += &format!("PREFIX {prefix}: {}\n", Term::iri(namespace));
        self
    }

    /// The triple patterns to match in the window.
    pub fn with_window(self, patterns: &str) -> Self {
        Self { window: patterns.into(), ..self }
    }

    /// The graph pattern to match at the service.
    pub fn with_service(self, pattern: &str) -> Self {
        Self { service: pattern.into(), ..self }
    }

    /// Adds a condition on the joined rows.
    pub fn with_filter(mut self, condition: &str) -> Self {
        self.filters += &format!("FILTER({condition}\n)\n");
        self
    }

    /// Groups the window's solutions by these variables.
    pub fn with_groups(self, variables: &str) -> Self {
        Self { grouping: format!("GROUP BY {variables}\n"), ..self }
    }

    /// Keeps the `count` rows with the highest score. By default all are kept.
    pub fn with_top(self, count: usize, score: &str) -> Self {
        Self { top: format!("ORDER BY DESC({score}\n) LIMIT {count}"), ..self }
    }

    /// Ends the query with what it gives for each row, as after SELECT.
    pub fn select(self, projection: &str) -> Result<Query, Error> {
        let Self { timing, prologue, window, service, filters, grouping, top } = self;
        let text = format!(
            "{prologue}SELECT {projection}\nFROM NAMED WINDOW W ON S [{timing}]\n\
             WHERE {{ WINDOW W {{\n{window}\n}} SERVICE B {{\n{service}\n}}\n{filters}}}\n{grouping}{top}"
        );
        Query::parse("query", &text)
    }
}
