//! DISH: the shapes that a graph follows.
//!
//! For each target, the values of its entities are gathered by path and described, and the
//! descriptions suggest conditions. The validator's own code evaluates each condition on each
//! entity. Those that hold, within the tolerance, become constraints; what a more general target
//! already says is dropped, and the rest is ranked. Targets are mined in parallel, each in time
//! linear in its triples but for the pairs of its properties.

mod conditions;
mod discovered;
mod pairs;
mod targets;

pub use discovered::{Discovered, DiscoveredConstraint};

use crate::model::Constraint;
use crate::plan::Data;
use rayon::prelude::*;
use rdfq_core::internal::{Stop, TermId, check_share, rdf, xsd};
use rdfq_core::{Control, Error, Graph, overlay::Overlay};
use std::sync::atomic::{AtomicU64, Ordering};

const DEFAULT_TOLERANCE: f64 = 0.02;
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
/// assert!(found.constraints().iter().any(|c| c.text() == "for each Person, age is a valid xsd:integer"));
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Discovery {
    tolerance: Option<f64>,
    min_support: Option<usize>,
    top: Option<usize>,
    control: Control,
}

/// A condition that holds on a target.
#[derive(Clone)]
struct Found {
    property: TermId,
    constraint: Constraint,
    support: usize,
    exceptions: usize,
}

/// The entities of a target that have a property, in order, each with its values.
struct Column<'a> {
    property: TermId,
    cells: Vec<(TermId, &'a [TermId])>,
}

struct Miner<'a> {
    data: &'a Data,
    tolerance: f64,
    min_support: usize,
    control: &'a Control,
}

impl Discovery {
    /// Discovery with the default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// The share of its support on which a constraint may fail. The default is 0.02. At 0 the
    /// graph conforms to its shapes.
    #[must_use]
    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self { tolerance: Some(tolerance), ..self }
    }

    /// The fewest entities that a constraint must test. The default is 20, or half of the largest
    /// target if that is less, and at least 2.
    #[must_use]
    pub fn with_min_support(self, entities: usize) -> Self {
        Self { min_support: Some(entities), ..self }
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
        let tolerance = self.tolerance.unwrap_or(DEFAULT_TOLERANCE);
        check_share("tolerance", tolerance)?;
        for (option, value) in [("minimum support", self.min_support), ("top", self.top)] {
            if value == Some(0) {
                return Err(Error::invalid_option(option, "it must be at least 1"));
            }
        }
        let mut data = Data::new(Overlay::new(graph));
        data.index_datatypes(COMMON_DATATYPES.into_iter());
        let data = &data;
        let mut targets = targets::enumerate(data);
        let largest = targets.first().map_or(0, |target| target.nodes.len());
        let min_support = self.min_support.unwrap_or((largest / 2).clamp(2, 20));
        targets.retain(|target| target.nodes.len() >= min_support);

        let miner = Miner { data, tolerance, min_support, control: &self.control };
        let (done, total) = (AtomicU64::new(0), Some(targets.len() as u64));
        let outcomes: Vec<_> = targets
            .par_iter()
            .map(|target| miner.mine(target))
            .inspect(|_| {
                self.control.report("finding shapes", done.fetch_add(1, Ordering::Relaxed), total)
            })
            .collect();
        let stop = outcomes.iter().find_map(|outcome| outcome.as_ref().err().cloned());
        let incomplete = stop.map(Stop::into_incomplete).transpose()?;
        let found = outcomes.into_iter().map(Result::unwrap_or_default).collect();
        let kept = targets::most_general(data, &targets, found);
        Discovered::new(&miner, &targets, kept, self.top, incomplete)
    }
}

impl Miner<'_> {
    fn mine(&self, target: &targets::Entities) -> Result<Vec<Found>, Stop> {
        self.control.check()?;
        let columns = target.columns(self.data, self.min_support);
        let mut found = Vec::new();
        for column in &columns {
            found.extend(self.presence(target, column)?);
            if target.describes(column.property) {
                self.control.check()?;
                found.extend(self.single_values(column)?);
                found.extend(self.kind_of_values(column)?);
            }
        }
        found.extend(self.pairs(target, &columns)?);
        Ok(found)
    }

    fn allowed(&self, support: usize) -> usize {
        (self.tolerance * support as f64) as usize
    }

    /// Evaluates a condition on these entities, and keeps it if it has enough support and few
    /// enough exceptions.
    fn evaluate<'c>(
        &self,
        property: TermId,
        constraint: Constraint,
        cells: impl ExactSizeIterator<Item = (TermId, &'c [TermId])>,
    ) -> Result<Option<Found>, Stop> {
        let (support, operands) = (cells.len(), self.data.operands(&constraint));
        let (mut exceptions, mut breaches) = (0, Vec::new());
        for (entity, values) in cells {
            self.data.test((&constraint, &operands), entity, values, &mut breaches)?;
            exceptions += usize::from(breaches.drain(..).len() > 0);
            if exceptions > self.allowed(support) {
                return Ok(None);
            }
        }
        Ok((support >= self.min_support).then_some(Found {
            property,
            constraint,
            support,
            exceptions,
        }))
    }
}
