//! RelaxVD's thresholds, which `views` and `rules` share.

use anyhow::{Result, bail};
use rdfq::views::Sparsity;

#[derive(clap::Args)]
pub struct Thresholds {
    /// With `relax`: a row lacks less than this share of a view's properties [default: 0.5]
    #[arg(long, value_name = "SHARE")]
    row_sparsity: Option<f64>,
    /// With `relax`: a property is missing from less than this share of the rows [default: 0.3]
    #[arg(long, value_name = "SHARE")]
    column_sparsity: Option<f64>,
    /// With `relax`: less than this share of all cells is missing [default: 0.2]
    #[arg(long, value_name = "SHARE")]
    overall_sparsity: Option<f64>,
}

impl Thresholds {
    /// The thresholds if views are relaxed, which the command's `option` asks for.
    pub fn chosen(&self, is_relaxed: bool, option: &str) -> Result<Option<Sparsity>> {
        if !is_relaxed
            && self.row_sparsity.or(self.column_sparsity).or(self.overall_sparsity).is_some()
        {
            bail!("the sparsity options need {option}");
        }
        let usual = Sparsity::new();
        Ok(is_relaxed.then(|| {
            usual
                .with_row(self.row_sparsity.unwrap_or(usual.row()))
                .with_column(self.column_sparsity.unwrap_or(usual.column()))
                .with_overall(self.overall_sparsity.unwrap_or(usual.overall()))
        }))
    }
}
