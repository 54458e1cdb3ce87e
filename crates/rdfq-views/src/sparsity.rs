//! How much of a relaxed view may be missing.

use rdfq_core::Error;
use rdfq_core::internal::check_share;

/// The three thresholds of [`Algorithm::RelaxVd`](crate::Algorithm::RelaxVd).
///
/// Each is a share of missing cells that must not be reached. A threshold of 0 admits no missing
/// cell.
///
/// ```
/// use rdfq_views::{Algorithm, Discovery, Sparsity};
///
/// let discovery = Discovery::new()
///     .with_algorithm(Algorithm::RelaxVd)
///     .with_sparsity(Sparsity::new().with_row(0.25).with_overall(0.1));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sparsity {
    row: f64,
    column: f64,
    overall: f64,
}

impl Default for Sparsity {
    fn default() -> Self {
        Self { row: 0.5, column: 0.3, overall: 0.2 }
    }
}

impl Sparsity {
    /// The default thresholds.
    pub fn new() -> Self {
        Self::default()
    }

    /// A subject is a row of a view if it lacks less than this share of the view's properties. The
    /// default is 0.5.
    #[must_use]
    pub fn with_row(self, row: f64) -> Self {
        Self { row, ..self }
    }

    /// Each property is missing from less than this share of the rows. The default is 0.3.
    #[must_use]
    pub fn with_column(self, column: f64) -> Self {
        Self { column, ..self }
    }

    /// Less than this share of all cells is missing. The default is 0.2.
    #[must_use]
    pub fn with_overall(self, overall: f64) -> Self {
        Self { overall, ..self }
    }

    /// The threshold for a row.
    pub fn row(&self) -> f64 {
        self.row
    }

    /// The threshold for a column.
    pub fn column(&self) -> f64 {
        self.column
    }

    /// The threshold for the whole view.
    pub fn overall(&self) -> f64 {
        self.overall
    }

    #[doc(hidden)]
    pub fn check(&self) -> Result<(), Error> {
        check_share("row sparsity", self.row)?;
        check_share("column sparsity", self.column)?;
        check_share("overall sparsity", self.overall)
    }

    /// How many of a view's `width` properties a row must have.
    pub(crate) fn fewest_in_row(&self, width: usize) -> usize {
        (1..width).find(|present| is_under(width - present, width, self.row)).unwrap_or(width)
    }
}

pub fn is_under(missing: usize, cells: usize, threshold: f64) -> bool {
    missing == 0 || (missing as f64 / cells as f64) < threshold
}
