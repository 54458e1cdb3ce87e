//! `rdfq rules`

use crate::input::Input;
use crate::output::Output;
use crate::session::{Outcome, Session};
use anyhow::Result;
use clap::ValueEnum;
use rdfq::dc::{self, Discovery, Mode, PredicateKind};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  rdfq rules people.ttl --top 20
  rdfq rules tax.csv --format dc -o rules.dc
  rdfq rules airports.csv --all --predicates same")]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Convert this rule file to --format, instead of discovering rules
    #[arg(long, value_name = "FILE", conflicts_with_all = ["all", "tolerance", "min_support", "top"])]
    rules: Option<std::path::PathBuf>,
    /// The share of the entities tested that may break a rule [default: 0.05]
    #[arg(long, value_name = "E", conflicts_with = "all", allow_negative_numbers = true)]
    tolerance: Option<f64>,
    /// Give every minimal rule, not only the meaningful ones
    #[arg(long)]
    all: bool,
    /// With --all, the share of ordered pairs that may break a rule [default: 0]
    #[arg(long, value_name = "E", requires = "all", allow_negative_numbers = true)]
    pair_tolerance: Option<f64>,
    /// The fewest entities behind a rule [default: half the square root of their number]
    #[arg(long, value_name = "N")]
    min_support: Option<usize>,
    /// Give only the best K rules
    #[arg(long, value_name = "K")]
    top: Option<usize>,
    /// How --all goes through the views
    #[arg(long, value_enum, default_value = "incdc")]
    algorithm: Algorithm,
    /// What predicates may compare
    #[arg(
        long,
        value_enum,
        value_name = "KIND,…",
        value_delimiter = ',',
        default_value = "same,cross,single,constant"
    )]
    predicates: Vec<Kind>,
    /// Which views to search
    #[arg(long, value_enum, default_value = "maximal")]
    views: Views,
    #[command(flatten)]
    sparsity: crate::sparsity::Thresholds,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, ValueEnum)]
enum Algorithm {
    Incdc,
    Fastdc,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// a.p with b.p
    Same,
    /// a.p with b.q
    Cross,
    /// a.p with a.q
    Single,
    /// a.p with a constant
    Constant,
}

#[derive(Clone, Copy, ValueEnum)]
enum Views {
    Maximal,
    Relax,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    /// A rule file, for `check`, `repair` and `audit`
    Dc,
    /// A query for the violations
    Sparql,
    /// SHACL-SPARQL shapes
    Shacl,
}

impl Arguments {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        self.output.check_against(self.input.paths().chain(&self.rules))?;
        let discovery = self.discovery(session)?;
        let graph = self.input.load(session)?;
        let rules = match &self.rules {
            Some(path) => super::check::read_rules(path, &graph, session)?,
            None => discovery.run(&graph)?,
        };
        session.warn_if(rules.incomplete());
        let verbatim =
            |text: String| self.output.write(session, |out| out.write_all(text.as_bytes()));
        match self.format {
            Format::Text => self.output.write(session, |out| rules.write_text(out))?,
            Format::Json => self.output.write(session, |out| rules.write_json(out))?,
            Format::Dc => self.output.write(session, |out| rules.write_dc(out))?,
            Format::Sparql => verbatim(rules.to_sparql()?)?,
            Format::Shacl => verbatim(rules.to_shacl()?)?,
        }
        Ok(Outcome::Done)
    }

    fn discovery(&self, session: &Session) -> Result<Discovery> {
        let kinds = self.predicates.iter().map(|kind| match kind {
            Kind::Same => PredicateKind::Same,
            Kind::Cross => PredicateKind::Cross,
            Kind::Single => PredicateKind::Single,
            Kind::Constant => PredicateKind::Constant,
        });
        let mut discovery = Discovery::new()
            .with_mode(if self.all { Mode::Complete } else { Mode::Meaningful })
            .with_algorithm(match self.algorithm {
                Algorithm::Incdc => dc::Algorithm::IncDc,
                Algorithm::Fastdc => dc::Algorithm::FastDc,
            })
            .with_predicates(kinds)
            .with_top(self.top.unwrap_or(usize::MAX))
            .with_seed(session.seed())
            .with_control(session.control());
        if let Some(share) = self.tolerance.or(self.pair_tolerance) {
            discovery = discovery.with_tolerance(share);
        }
        if let Some(entities) = self.min_support {
            discovery = discovery.with_min_support(entities);
        }
        if let Some(sparsity) =
            self.sparsity.chosen(matches!(self.views, Views::Relax), "--views relax")?
        {
            discovery = discovery.with_relaxed_views(sparsity);
        }
        Ok(discovery)
    }
}
