//! `rdfq profile`

use crate::input::{Input, warn_of};
use crate::output::Output;
use crate::session::{Outcome, Session};
use anyhow::Result;
use rdfq::Graph;
use rdfq::io::TemporarySpill;
use rdfq::profile::{Grouping, Profile, Profiler, Task};

const SHOWN: usize = 10;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  rdfq profile orders.csv customers.csv
  rdfq profile tax.csv --find fd --tolerance 0.01 --format dc --top 20 -o rules.dc
  rdfq profile lake/ --find ind --memory-budget 500000000")]
pub struct Arguments {
    /// What to look for [default: all]
    #[arg(long, value_enum, value_delimiter = ',', value_name = "KIND")]
    find: Vec<Find>,
    /// The share of rows that may be exceptions to a key or a functional dependency
    #[arg(long, value_name = "E", default_value_t = 0.0)]
    tolerance: f64,
    /// Take two missing values to differ
    #[arg(long)]
    missing_differ: bool,
    /// How to gather a graph's entities [default: by class if most have one]
    #[arg(long, value_enum)]
    per: Option<Per>,
    /// The fewest entities of a class or view [default: 1% of the subjects, from 2 to 1,000]
    #[arg(long, value_name = "N")]
    min_support: Option<usize>,
    /// The most columns in a key, a left side, a context or an inclusion [default: no limit]
    #[arg(long, value_name = "N")]
    max_columns: Option<usize>,
    /// The most candidates of one size [default: 500,000]
    #[arg(long, value_name = "N")]
    max_candidates: Option<usize>,
    /// Read one table at a time, and spill values past this many bytes to a temporary file
    #[arg(long, value_name = "BYTES")]
    memory_budget: Option<usize>,
    /// Keep the best K of each kind [default: 10 in text, otherwise all]
    #[arg(long, value_name = "K")]
    top: Option<usize>,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Find {
    /// Keys
    Ucc,
    /// Functional dependencies
    Fd,
    /// Inclusion dependencies
    Ind,
    /// Order dependencies
    Od,
    /// Statistics of columns
    Stats,
    /// Matching dependencies, which are sought only if named here
    Md,
    /// Multivalued dependencies, likewise
    Mvd,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Per {
    Class,
    View,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// Keys, and functional and order dependencies, as rules
    Dc,
    /// The keys of classes, as owl:hasKey
    Owl,
    /// Inclusion dependencies, as SHACL-SPARQL
    Shacl,
}

impl Arguments {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        self.output.check_against(self.input.paths())?;
        let (mut profile, graph) = self.profile(session)?;
        session.warn_if(profile.incomplete());
        if let Some(count) = self.top.filter(|_| !matches!(self.format, Format::Text)) {
            profile = profile.top(count);
        }
        let turtle = match self.format {
            Format::Owl => profile.to_owl(),
            Format::Shacl => profile.to_shacl()?,
            _ => String::new(),
        };
        self.output.write(session, |out| match self.format {
            Format::Text => profile.write_text(out, self.top.unwrap_or(SHOWN)),
            Format::Json => profile.write_json(out),
            Format::Dc => profile.to_rules(&graph).write_dc(out),
            Format::Owl | Format::Shacl => out.write_all(turtle.as_bytes()),
        })?;
        Ok(Outcome::Done)
    }

    /// The profile, and the graph that names its terms, which is empty if it was never whole.
    fn profile(&self, session: &Session) -> Result<(Profile, Graph)> {
        let profiler = self.profiler().with_control(session.control());
        let Some(bytes) = self.memory_budget else {
            let graph = self.input.load(session)?;
            return Ok((profiler.run(&graph)?, graph));
        };
        let (parts, mut seen) = (self.input.parts(session)?, 0);
        let profiler = profiler.with_memory_budget(bytes, TemporarySpill::new()?);
        let profile = profiler.run_on_parts(parts.count(), |position| {
            let graph = parts.load(position)?;
            if position == seen {
                seen += 1;
                warn_of(&graph, session);
            }
            Ok(graph)
        });
        Ok((profile?, Graph::from_iter([])))
    }

    fn profiler(&self) -> Profiler {
        let mut profiler = Profiler::new()
            .with_tolerance(self.tolerance)
            .with_missing_equal(!self.missing_differ)
            .with_grouping(match self.per {
                None => Grouping::Auto,
                Some(Per::Class) => Grouping::Classes,
                Some(Per::View) => Grouping::Views,
            });
        if !self.find.is_empty() {
            profiler = profiler.with_tasks(self.find.iter().map(|find| match find {
                Find::Ucc => Task::Keys,
                Find::Fd => Task::Functional,
                Find::Ind => Task::Inclusion,
                Find::Od => Task::Order,
                Find::Stats => Task::Statistics,
                Find::Md => Task::Matching,
                Find::Mvd => Task::Multivalued,
            }));
        }
        let profiler = self.min_support.into_iter().fold(profiler, Profiler::with_min_support);
        let profiler = self.max_columns.into_iter().fold(profiler, Profiler::with_max_columns);
        self.max_candidates.into_iter().fold(profiler, Profiler::with_max_candidates)
    }
}
