//! `rdfq views`

use crate::input::Input;
use crate::output::Output;
use crate::session::{Outcome, Session};
use crate::sparsity::Thresholds;
use anyhow::{Context, Result, bail};
use rdfq::views::{self, Discovery, Sparsity, View, Views};
use std::num::NonZeroUsize;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  rdfq views people.ttl --min-support 100
  rdfq views people.ttl --algorithm relax")]
pub struct Arguments {
    /// The fewest subjects of a view [default: 1% of all, from 1 to 1,000]
    #[arg(long, value_name = "N")]
    min_support: Option<usize>,
    /// The most views, or candidates for views, to hold [default: 500,000]
    #[arg(long, value_name = "N")]
    max_views: Option<usize>,
    /// How to search
    #[arg(long, value_enum, default_value_t = Algorithm::Auto)]
    algorithm: Algorithm,
    #[command(flatten)]
    thresholds: Thresholds,
    /// The view to write as `csv` or `sparql`, by its number in the list
    #[arg(long, value_name = "N", required_if_eq_any = [("format", "csv"), ("format", "sparql")])]
    view: Option<NonZeroUsize>,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Algorithm {
    /// The fastest search for maximal views
    Auto,
    /// InterVD: intersect signatures
    Inter,
    /// SchemVD: enumerate sets of properties
    Schem,
    /// RelaxVD: wide views with some cells missing
    Relax,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// The lattice, for Graphviz
    Dot,
    /// The rows of one view
    Csv,
    /// The query for one view
    Sparql,
}

impl Arguments {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        if self.view.is_some() && !matches!(self.format, Format::Csv | Format::Sparql) {
            bail!("--view needs --format csv or --format sparql");
        }
        self.output.check_against(self.input.paths())?;
        let discovery = self.discovery()?.with_control(session.control());
        let graph = self.input.load(session)?;
        let views = discovery.run(&graph)?;
        session.warn_if(views.incomplete());
        match self.format {
            Format::Text => self.output.write(session, |out| views.write_text(out))?,
            Format::Json => self.output.write(session, |out| views.write_json(out))?,
            Format::Dot => self.output.write(session, |out| views.write_dot(out))?,
            Format::Csv => {
                let view = self.chosen(&views)?;
                self.output.write(session, |out| view.write_csv(&graph, out))?;
            }
            Format::Sparql => {
                let query = self.chosen(&views)?.to_sparql()?;
                self.output.write(session, |out| out.write_all(query.as_bytes()))?;
            }
        }
        Ok(Outcome::Done)
    }

    fn discovery(&self) -> Result<Discovery> {
        let sparsity =
            self.thresholds.chosen(self.algorithm == Algorithm::Relax, "--algorithm relax")?;
        let sparsity = sparsity.unwrap_or_else(Sparsity::new);
        let mut discovery =
            Discovery::new().with_sparsity(sparsity).with_algorithm(match self.algorithm {
                Algorithm::Auto => views::Algorithm::Auto,
                Algorithm::Inter => views::Algorithm::InterVd,
                Algorithm::Schem => views::Algorithm::SchemVd,
                Algorithm::Relax => views::Algorithm::RelaxVd,
            });
        if let Some(subjects) = self.min_support {
            discovery = discovery.with_min_support(subjects);
        }
        if let Some(views) = self.max_views {
            discovery = discovery.with_max_views(views);
        }
        Ok(discovery)
    }

    fn chosen<'a>(&self, views: &'a Views) -> Result<&'a View> {
        let number = self.view.map_or(1, NonZeroUsize::get);
        views
            .get(number - 1)
            .with_context(|| format!("there is no view {number}: the list has {}", views.len()))
    }
}
