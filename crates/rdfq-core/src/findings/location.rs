//! A place in a file.

use serde::Serialize;
use std::fmt;

/// Where something is written. It prints as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Location {
    file: String,
    line: u64,
    column: u64,
    #[serde(skip)]
    excerpt: String,
}

impl Location {
    pub(crate) fn new(file: &str, [line, column]: [u64; 2], excerpt: String) -> Self {
        Self { file: file.into(), line, column, excerpt }
    }

    /// The name under which the file was read.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, counted from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> u64 {
        self.column
    }

    /// The text of the line, or of a long one the part round the place, with no control characters.
    pub fn excerpt(&self) -> &str {
        &self.excerpt
    }

    #[doc(hidden)]
    pub fn with_line(&self) -> String {
        format!("{self} │ {}", self.excerpt)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file.replace(char::is_control, " "), self.line, self.column)
    }
}
