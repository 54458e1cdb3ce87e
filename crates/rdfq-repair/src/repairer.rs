//! The options of a repair.

use crate::{Model, Repairs};
use rdfq_check::{Context, Detector};
use rdfq_core::{Control, Error, Graph, Incomplete, Term, Triple};
use rdfq_dc::Rules;
use rdfq_shacl::{Discovered, Shapes, Validator};
use std::sync::Arc;

/// Finds wrong values and proposes right ones. It never changes its input.
///
/// A rule or shape that a person wrote is trusted far more than one that was
/// discovered. With neither, only misspellings and outliers are found.
///
/// ```
/// let rows = ["Birmingham", "Birmingham", "Birmingham", "Brimingham"].map(|city| ["B1", city]);
/// let graph = rdfq_core::Graph::from_rows(&["zip", "city"], rows)?;
/// let rules = rdfq_dc::Rules::parse("zip.dc", "DENY a.zip = b.zip AND a.city != b.city", &graph)?;
/// let found = rdfq_repair::Repairer::new().with_rules(rules).run(&graph)?;
/// assert_eq!(found.repairs()[0].new_value().unwrap().text(), "Birmingham");
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Repairer {
    pub(crate) rules: Option<Rules>,
    pub(crate) shapes: Option<Shapes>,
    /// How the shapes that a person wrote are checked.
    pub(crate) validator: Option<Validator>,
    /// Why shapes that were discovered may be too few.
    pub(crate) shapes_incomplete: Option<Incomplete>,
    pub(crate) discovers: bool,
    pub(crate) tolerance: Option<f64>,
    pub(crate) min_confidence: f64,
    pub(crate) filled: Vec<Term>,
    pub(crate) protected: Vec<Term>,
    pub(crate) source: Option<Term>,
    pub(crate) suspects: Vec<(Term, Term)>,
    pub(crate) labels: Vec<Triple>,
    pub(crate) blanks: Vec<(Term, Term)>,
    pub(crate) seed: u64,
    pub(crate) control: Control,
}

impl Default for Repairer {
    fn default() -> Self {
        Self {
            rules: None,
            shapes: None,
            validator: None,
            shapes_incomplete: None,
            discovers: false,
            tolerance: None,
            min_confidence: 0.75,
            filled: Vec::new(),
            protected: Vec::new(),
            source: None,
            suspects: Vec::new(),
            labels: Vec::new(),
            blanks: Vec::new(),
            seed: 0,
            control: Control::new(),
        }
    }
}

impl Repairer {
    /// A repairer with no rules, no shapes and the default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// The rules that the data should follow.
    #[must_use]
    pub fn with_rules(self, rules: Rules) -> Self {
        Self { rules: Some(rules), ..self }
    }

    /// The shapes to which the data should conform. Those that were discovered say so in their graph.
    #[must_use]
    pub fn with_shapes(self, shapes: Shapes) -> Self {
        Self { shapes: Some(shapes), shapes_incomplete: None, ..self }
    }

    /// As [`with_shapes`](Self::with_shapes), for the shapes of this validator. They are checked with
    /// its ontology and its inference, on the union of the graphs.
    #[must_use]
    pub fn with_validator(self, validator: Validator) -> Self {
        let shapes = validator.shapes().clone();
        Self { validator: Some(validator), ..self.with_shapes(shapes) }
    }

    /// Shapes straight from discovery. If that was cut short, so is the repair.
    #[must_use]
    pub fn with_discovered_shapes(self, shapes: Discovered) -> Self {
        let shapes_incomplete = shapes.incomplete().cloned();
        Self { shapes: Some(shapes.shapes().clone()), shapes_incomplete, ..self }
    }

    /// Whether to discover rules and shapes, beside any that are given. The default is no.
    #[must_use]
    pub fn with_discovery(self, discovers: bool) -> Self {
        Self { discovers, ..self }
    }

    /// The share of its entities that may break a rule or a shape which is discovered. The default
    /// is that of each discovery.
    #[must_use]
    pub fn with_tolerance(self, share: f64) -> Self {
        Self { tolerance: Some(share), ..self }
    }

    /// How sure the model must be to propose a change. The default is 0.75. At 0, every change that
    /// is likelier than the present value is proposed.
    #[must_use]
    pub fn with_min_confidence(self, min_confidence: f64) -> Self {
        Self { min_confidence, ..self }
    }

    /// Proposes a value of `property` for each entity that lacks one and resembles those that have
    /// one. Call it once for each such property.
    #[must_use]
    pub fn with_filled(mut self, property: Term) -> Self {
        self.filled.push(property);
        self
    }

    /// Never doubts or changes the values of `property`. Call it once for each such property.
    #[must_use]
    pub fn with_protected(mut self, property: Term) -> Self {
        self.protected.push(property);
        self
    }

    /// The property that names the source of each entity's values, so that reliable sources count
    /// for more. By default the named graphs are the sources, if there are any.
    #[must_use]
    pub fn with_source(self, property: Term) -> Self {
        Self { source: Some(property), ..self }
    }

    /// Cells to examine even if they break nothing, each an entity and a property.
    #[must_use]
    pub fn with_suspects(mut self, cells: impl IntoIterator<Item = (Term, Term)>) -> Self {
        self.suspects.extend(cells);
        self
    }

    /// What a person has checked: for each entity and property among `facts`, these are all its
    /// right values. They are fixed evidence. Where the graph differs they become repairs, and teach
    /// the model how this data is misspelt. A format that is corrected twice or more, such as a unit
    /// after a number, is corrected throughout its property.
    #[must_use]
    pub fn with_confirmed(mut self, facts: impl IntoIterator<Item = Triple>) -> Self {
        self.labels.extend(facts);
        self
    }

    /// As [`with_confirmed`](Self::with_confirmed), for cells that should have no value, each an
    /// entity and a property.
    #[must_use]
    pub fn with_confirmed_empty(mut self, cells: impl IntoIterator<Item = (Term, Term)>) -> Self {
        self.blanks.extend(cells);
        self
    }

    /// The seed for sampling. The default is 0.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Progress, cancellation and the time limit. A run that meets the limit gives the findings that
    /// it has, and proposes no change that it has not rechecked.
    #[must_use]
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Examines `graph`.
    ///
    /// # Errors
    /// If an option makes no sense or names a property that `graph` lacks, or the run is cancelled.
    pub fn run(&self, graph: &Graph) -> Result<Repairs, Error> {
        let context = Context::new(graph).with_control(self.control.clone());
        Ok(Repairs::new(&context, crate::run::run(self, &context)?))
    }

    /// The detectors `rule`, `shape`, `outlier` and `corrected`. Their evidence is weighed in one
    /// factor graph, by whichever runs first, under the context's control and with its ontology.
    pub fn detectors(&self) -> Vec<Arc<dyn Detector>> {
        crate::detectors::all(self)
    }

    /// Learns what is usual in `graph`, so as to judge triples of this or another graph. Of the
    /// options, only the seed and the control count.
    ///
    /// # Errors
    /// If the run is cancelled.
    pub fn fit(&self, graph: &Graph) -> Result<Model, Error> {
        Model::fit(graph, self.seed, &self.control)
    }
}
