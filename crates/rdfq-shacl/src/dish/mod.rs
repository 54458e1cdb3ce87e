//! DISH: the shapes that a graph follows.
//!
//! The values on a path are gathered in a column and described, and the descriptions suggest
//! conditions. The validator's own code evaluates each condition on each entity. Those that hold
//! alone, within the tolerance, become constraints; those that do not are combined by a search for
//! hitting sets. Each property is described once for the whole graph, and a target adds only what
//! is special to it. Properties, and then targets, are mined in parallel, each in time about linear
//! in its triples but for the pairs of properties.

mod bounds;
mod columns;
mod counts;
mod discovered;
mod document;
mod evidence;
mod json;
mod kinds;
mod layout;
mod lists;
mod miner;
mod outline;
mod pairs;
mod patterns;
mod ranking;
mod records;
mod redundancy;
mod selection;
mod targets;
mod union;

pub use discovered::{Discovered, DiscoveredConstraint};
pub(crate) use document::{FORMAT_VERSION, VERSION_PROPERTY};
pub use records::Records;

use crate::plan::Data;
use miner::Miner;
use rdfq_core::internal::{Stop, check_share, rdf, xsd};
use rdfq_core::{Control, Error, Graph, overlay::Overlay};
use std::sync::atomic::{AtomicBool, Ordering};
use targets::Targets;

const DEFAULT_TOLERANCE: f64 = 0.02;
/// For coverage, conciseness and peculiarity.
const DEFAULT_WEIGHTS: [f64; 3] = [0.3, 0.2, 0.5];
/// The number of paths grows exponentially with their length.
const DEEPEST: usize = 4;
const COMMON_DATATYPES: [&str; 7] = [
    rdf::LANG_STRING,
    xsd::STRING,
    xsd::INTEGER,
    xsd::DECIMAL,
    xsd::DATE,
    xsd::DATE_TIME,
    xsd::G_YEAR,
];

/// Finds the shapes that a graph follows.
///
/// ```
/// use rdfq_core::Graph;
///
/// let people: String = (0..30).map(|n| format!("<urn:p{n}> a <urn:Person> ; <urn:age> {n} .")).collect();
/// let found = rdfq_shacl::Discovery::new().run(&Graph::from_turtle(&people)?)?;
/// assert!(found.constraints().iter().any(|c| c.text() == "For each Person, age is a valid xsd:integer"));
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Discovery {
    tolerance: Option<f64>,
    min_support: Option<usize>,
    depth: Option<usize>,
    is_closed: bool,
    weights: Option<[f64; 3]>,
    top: Option<usize>,
    control: Control,
}

impl Discovery {
    /// Discovery with the default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// The share of its support on which a constraint may fail. At 0 the graph conforms to its
    /// shapes. The default is 0.02 for a constraint whose exceptions point at a wrong or missing
    /// value, and 0 for the others, such as alternatives and the class of a property's subjects.
    #[must_use]
    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self { tolerance: Some(tolerance), ..self }
    }

    /// The fewest entities that a constraint must test. The default is a thousandth of the graph's
    /// subjects, from 2 to 50. Constraints that a few entities can follow by chance need more.
    #[must_use]
    pub fn with_min_support(self, entities: usize) -> Self {
        Self { min_support: Some(entities), ..self }
    }

    /// The most steps on a path, from 1 to 4. The default is 1: a property or its inverse.
    #[must_use]
    pub fn with_depth(self, steps: usize) -> Self {
        Self { depth: Some(steps), ..self }
    }

    /// Whether classes get `sh:closed`, which forbids other properties. The default is no.
    #[must_use]
    pub fn with_closed(self, is_closed: bool) -> Self {
        Self { is_closed, ..self }
    }

    /// What counts in a constraint's score. Only the ratios matter. The default is 0.3, 0.2 and 0.5.
    #[must_use]
    pub fn with_weights(self, coverage: f64, conciseness: f64, peculiarity: f64) -> Self {
        Self { weights: Some([coverage, conciseness, peculiarity]), ..self }
    }

    /// Keeps only this many constraints, the best. The default is all.
    #[must_use]
    pub fn with_top(self, constraints: usize) -> Self {
        Self { top: Some(constraints), ..self }
    }

    /// Progress, cancellation and a time limit.
    #[must_use]
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Mines the graph.
    pub fn run(&self, graph: &Graph) -> Result<Discovered, Error> {
        self.check()?;
        let mut data = Data::new(Overlay::new(graph));
        data.index_datatypes(COMMON_DATATYPES.into_iter());
        let subjects = graph.store().entities().count();
        let min_support = self.min_support.unwrap_or((subjects / 1000).clamp(2, 50));
        let targets = Targets::enumerate(&data, subjects, min_support, &self.control);
        let is_capped = AtomicBool::new(false);
        let miner = Miner {
            data: &data,
            targets: &targets,
            control: &self.control,
            tolerance: self.tolerance.unwrap_or(DEFAULT_TOLERANCE),
            stated_tolerance: self.tolerance.unwrap_or(0.0),
            min_support,
            solid_support: self.min_support.unwrap_or((subjects / 4).clamp(2, 20).max(min_support)),
            baseline: None,
            is_capped: &is_capped,
        };
        let (found, stop) = miner.mine(self.depth.unwrap_or(1), self.is_closed);
        let of_pairs =
            is_capped.load(Ordering::Relaxed).then(|| Stop::Budget(pairs::TOO_WIDE.into()));
        let incomplete =
            stop.or(targets.stop.clone()).or(of_pairs).map(Stop::into_incomplete).transpose()?;
        let found = redundancy::most_general(&data, &targets, found);
        let mut ranked = ranking::rank(found, self.weights.unwrap_or(DEFAULT_WEIGHTS));
        ranked.truncate(self.top.unwrap_or(usize::MAX));
        Discovered::new(&miner, ranked, incomplete)
    }

    fn check(&self) -> Result<(), Error> {
        check_share("tolerance", self.tolerance.unwrap_or(DEFAULT_TOLERANCE))?;
        for (option, value) in [("minimum support", self.min_support), ("top", self.top)] {
            if value == Some(0) {
                return Err(Error::invalid_option(option, "it must be at least 1"));
            }
        }
        if self.depth.is_some_and(|depth| !(1..=DEEPEST).contains(&depth)) {
            return Err(Error::invalid_option("depth", format!("it must be from 1 to {DEEPEST}")));
        }
        let weights = self.weights.unwrap_or(DEFAULT_WEIGHTS);
        if weights.iter().any(|&weight| weight < 0.0) || !weights.iter().sum::<f64>().is_normal() {
            let cause = "they must be finite, not negative, and not all 0";
            return Err(Error::invalid_option("weights", cause));
        }
        Ok(())
    }
}
