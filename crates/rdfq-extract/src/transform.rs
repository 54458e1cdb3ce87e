//! Changes to a column of text.

use crate::tokens::single_spaced;
use rdfq_core::pipeline::{Output, Row, RowStage, Schema, Type, Value};
use rdfq_core::{BoxError, Error};
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

/// Changes a column of text, by the steps given and in their order.
///
/// Spans that later stages give are in the changed text.
///
/// ```
/// let stage = rdfq_extract::Transform::new("text").with_replacement(r"\[\d+\]", "")?.with_tidy();
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Transform {
    column: String,
    steps: Vec<Step>,
}

#[derive(Clone, Debug)]
enum Step {
    Tidy,
    Lowercase,
    Replace(Regex, String),
    Keep(Regex),
}

impl Transform {
    /// A stage for this column, which as yet changes nothing.
    pub fn new(column: &str) -> Self {
        Self { column: column.into(), steps: Vec::new() }
    }

    /// Puts the text in Unicode's form NFKC, trims it, and makes each run of white space one space.
    pub fn with_tidy(self) -> Self {
        self.with(Step::Tidy)
    }

    /// Puts the text in lower case.
    pub fn with_lowercase(self) -> Self {
        self.with(Step::Lowercase)
    }

    /// Replaces every match of a regular expression. In `replacement`, `${1}` is its first group.
    pub fn with_replacement(self, pattern: &str, replacement: &str) -> Result<Self, Error> {
        Ok(self.with(Step::Replace(compile(pattern)?, replacement.into())))
    }

    /// Keeps only the rows in which a regular expression matches.
    pub fn with_filter(self, pattern: &str) -> Result<Self, Error> {
        Ok(self.with(Step::Keep(compile(pattern)?)))
    }

    fn with(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }
}

fn compile(pattern: &str) -> Result<Regex, Error> {
    Regex::new(pattern).map_err(|cause| Error::invalid_option("pattern", cause.to_string()))
}

impl RowStage for Transform {
    fn requires(&self) -> Schema {
        self.adds()
    }

    fn adds(&self) -> Schema {
        Schema::new().with(&self.column, Type::Text)
    }

    fn process(&self, row: Row<'_>, out: &mut Output<'_>) -> Result<(), BoxError> {
        let given = row.get(&self.column).as_text();
        let mut text = given.unwrap_or_default().to_owned();
        for step in &self.steps {
            text = match step {
                Step::Tidy => single_spaced(&text.nfkc().collect::<String>()),
                Step::Lowercase => text.to_lowercase(),
                Step::Replace(pattern, with) => pattern.replace_all(&text, with).into_owned(),
                Step::Keep(pattern) if pattern.is_match(&text) => text,
                Step::Keep(_) => return Ok(()),
            };
        }
        Ok(out.extend(row, [Value::from(given.map(|_| text))])?)
    }
}
