//! What can go wrong, in every crate of the family.

use crate::BoxError;
use std::fmt;

/// Why a load or a run gave no result.
///
/// Its message is whole: it includes the words of its [`source`](std::error::Error::source).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The run was cancelled through its [`Control`](crate::Control).
    #[error("cancelled")]
    Cancelled,
    /// An option has a value that makes no sense.
    #[error("invalid {option}: {cause}")]
    #[non_exhaustive]
    InvalidOption {
        /// The option's name.
        option: String,
        /// What is wrong with its value.
        cause: String,
    },
    /// Some text breaks the grammar of its format.
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    /// The input is well formed, but cannot be used as it is.
    #[error("{place}: {cause}")]
    #[non_exhaustive]
    InvalidInput {
        /// The file, rule or shape at fault.
        place: String,
        /// What is wrong with it.
        cause: String,
        /// The error that `cause` tells of, such as that of a pipeline's step.
        source: Option<BoxError>,
    },
    /// Reading or writing failed.
    #[error("{place}: {cause}")]
    #[non_exhaustive]
    Io {
        /// The file or address.
        place: String,
        /// The system's own error.
        #[source]
        cause: std::io::Error,
    },
}

impl Error {
    /// An [`InvalidOption`](Self::InvalidOption).
    pub fn invalid_option(option: impl Into<String>, cause: impl Into<String>) -> Self {
        Self::InvalidOption { option: option.into(), cause: cause.into() }
    }

    /// An [`InvalidInput`](Self::InvalidInput).
    pub fn invalid_input(place: impl Into<String>, cause: impl Into<String>) -> Self {
        Self::InvalidInput { place: place.into(), cause: cause.into(), source: None }
    }

    #[doc(hidden)]
    pub fn caused_by(place: impl Into<String>, source: impl Into<BoxError>) -> Self {
        let source = source.into();
        Self::InvalidInput { place: place.into(), cause: source.to_string(), source: Some(source) }
    }

    #[doc(hidden)]
    pub fn io(place: impl Into<String>, cause: std::io::Error) -> Self {
        Self::Io { place: place.into(), cause }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct Reworded {
    message: String,
    source: BoxError,
}

/// An error that prints as `message`, and keeps `source`.
pub fn reworded(message: String, source: impl Into<BoxError>) -> BoxError {
    Box::new(Reworded { message, source: source.into() })
}

/// A fault at a known place in some text. It prints the line, with a mark under the place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct SyntaxError {
    file: String,
    line: u64,
    column: u64,
    cause: String,
    line_text: String,
}

impl SyntaxError {
    #[doc(hidden)]
    pub fn new(file: &str, line: u64, column: u64, cause: impl Into<String>) -> Self {
        Self { file: file.into(), line, column, cause: cause.into(), line_text: String::new() }
    }

    #[doc(hidden)]
    pub fn with_line_text(mut self, line_text: &str) -> Self {
        line_text.trim_end().clone_into(&mut self.line_text);
        self
    }

    /// The name of the file or stream.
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

    /// What is wrong there.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// Characters shown on each side of the fault: a line can be megabytes long.
        const REACH: usize = 70;
        write!(f, "{}:{}:{}: {}", self.file, self.line, self.column, self.cause)?;
        if self.line_text.is_empty() {
            return Ok(());
        }
        let before = self.column.saturating_sub(1) as usize;
        let skipped = before.saturating_sub(REACH);
        let printable = |c: char| if c.is_control() { ' ' } else { c };
        let shown: String =
            self.line_text.chars().skip(skipped).take(2 * REACH).map(printable).collect();
        write!(f, "\n    {shown}\n    {:>1$}", "^", before - skipped + 1)
    }
}

/// Refuses a share outside 0..=1, and NaN.
pub fn check_share(option: &str, share: f64) -> Result<(), Error> {
    if (0.0..=1.0).contains(&share) {
        return Ok(());
    }
    Err(Error::invalid_option(option, format!("{share} is not a share between 0 and 1")))
}

/// The known name that `unknown` was most likely meant to be.
pub fn nearest<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let unknown = unknown.to_lowercase();
    known.into_iter().min_by_key(|name| strsim::osa_distance(&unknown, &name.to_lowercase()))
}
