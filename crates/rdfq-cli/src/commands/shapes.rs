//! `rdfq shapes`

use crate::input::Input;
use crate::output::Output;
use crate::session::{Outcome, Session};
use anyhow::Result;
use rdfq::shacl::Discovery;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  rdfq shapes people.ttl -o shapes.ttl
  rdfq shapes people.ttl --tolerance 0 --format text")]
pub struct Arguments {
    /// The share of the entities that it tests on which a constraint may fail [default: 0.02]
    #[arg(long, value_name = "E")]
    tolerance: Option<f64>,
    /// The fewest entities that a constraint must test [default: a thousandth of the subjects,
    /// from 2 to 50]
    #[arg(long, value_name = "N")]
    min_support: Option<usize>,
    /// The most steps on a path, from 1 to 4
    #[arg(long, value_name = "N", default_value_t = 1)]
    depth: usize,
    /// Forbid the properties that a class does not use
    #[arg(long)]
    closed: bool,
    /// How much coverage, conciseness and peculiarity count in the ranking [default: 0.3,0.2,0.5]
    #[arg(long, value_name = "V,C,P", value_parser = three_numbers)]
    weights: Option<[f64; 3]>,
    /// Keep only the best K constraints
    #[arg(long, value_name = "K")]
    top: Option<usize>,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Turtle)]
    format: Format,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Turtle,
    Text,
    Json,
}

fn three_numbers(text: &str) -> Result<[f64; 3], &'static str> {
    let numbers: Option<Vec<_>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    numbers.and_then(|it| it.try_into().ok()).ok_or("expected three numbers, as in 0.3,0.2,0.5")
}

impl Arguments {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        self.output.check_against(self.input.paths())?;
        let mut discovery = Discovery::new()
            .with_depth(self.depth)
            .with_closed(self.closed)
            .with_control(session.control());
        if let Some([coverage, conciseness, peculiarity]) = self.weights {
            discovery = discovery.with_weights(coverage, conciseness, peculiarity);
        }
        if let Some(tolerance) = self.tolerance {
            discovery = discovery.with_tolerance(tolerance);
        }
        if let Some(entities) = self.min_support {
            discovery = discovery.with_min_support(entities);
        }
        if let Some(constraints) = self.top {
            discovery = discovery.with_top(constraints);
        }
        let found = discovery.run(&self.input.load(session)?)?;
        session.warn_if(found.incomplete());
        self.output.write(session, |out| match self.format {
            Format::Turtle => found.write_turtle(out),
            Format::Text => found.write_text(out),
            Format::Json => found.write_json(out),
        })?;
        Ok(Outcome::Done)
    }
}
