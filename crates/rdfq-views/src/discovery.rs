//! The options of a search for views.

use crate::incidence::Incidence;
use crate::{Sparsity, Views, closure, intervd, relaxvd, schemvd};
use rdfq_core::internal::{Signature, Stop};
use rdfq_core::{Control, Error, Graph};

/// How to search. All but [`RelaxVd`](Self::RelaxVd) give the same views.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// The fastest method: closure extension, in time linear in the number of views.
    #[default]
    Auto,
    /// Intersects signatures. It must hold the views of every support.
    InterVd,
    /// Enumerates sets of properties. It is exponential in a view's width.
    SchemVd,
    /// Finds wide views with missing cells, within a [`Sparsity`].
    RelaxVd,
}

/// Finds the views of a graph.
///
/// ```
/// let graph = rdfq_core::Graph::from_turtle("<urn:a> <urn:p> 1 . <urn:b> <urn:p> 2 ; <urn:q> 3 .")?;
/// let views = rdfq_views::Discovery::new().with_min_support(2).run(&graph)?;
/// assert_eq!((views.len(), views[0].support()), (1, 2));
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Discovery {
    min_support: Option<usize>,
    max_views: usize,
    algorithm: Algorithm,
    sparsity: Sparsity,
    control: Control,
}

impl Default for Discovery {
    fn default() -> Self {
        Self {
            min_support: None,
            max_views: 500_000,
            algorithm: Algorithm::default(),
            sparsity: Sparsity::default(),
            control: Control::default(),
        }
    }
}

impl Discovery {
    /// A search with the default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// The fewest subjects of a view. The default is 1% of the graph's subjects, but at least 1 and
    /// at most 1,000.
    #[must_use]
    pub fn with_min_support(self, subjects: usize) -> Self {
        Self { min_support: Some(subjects), ..self }
    }

    /// The most views, or candidates for views, that the search may hold. The default is 500,000.
    /// Past it the result is incomplete; the default algorithm then gives the best supported views.
    #[must_use]
    pub fn with_max_views(self, max_views: usize) -> Self {
        Self { max_views, ..self }
    }

    /// How to search. The default is [`Algorithm::Auto`].
    #[must_use]
    pub fn with_algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// The thresholds of [`Algorithm::RelaxVd`]. The other algorithms admit no missing cell.
    #[must_use]
    pub fn with_sparsity(self, sparsity: Sparsity) -> Self {
        Self { sparsity, ..self }
    }

    /// Progress, cancellation and the time limit.
    #[must_use]
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Searches `graph`.
    ///
    /// # Errors
    /// If an option makes no sense, or the run is cancelled.
    pub fn run(&self, graph: &Graph) -> Result<Views, Error> {
        self.run_on_signatures(graph, graph.store().signatures())
    }

    /// For signatures that were counted elsewhere. `graph` need only have their properties.
    #[doc(hidden)]
    pub fn run_on_signatures(
        &self,
        graph: &Graph,
        signatures: &[Signature],
    ) -> Result<Views, Error> {
        self.check()?;
        let subjects: usize = signatures.iter().map(|signature| signature.subjects).sum();
        let min_support = self.min_support.unwrap_or((subjects / 100).clamp(1, 1000));
        let incidence = Incidence::new(graph.store(), signatures, min_support);
        let (max_views, control) = (self.max_views, &self.control);
        let found = match self.algorithm {
            Algorithm::Auto => closure::search(&incidence, max_views, control),
            Algorithm::InterVd => intervd::search(&incidence, max_views, control),
            Algorithm::SchemVd => schemvd::search(&incidence, max_views, control),
            Algorithm::RelaxVd => relaxvd::search(&incidence, self.sparsity, max_views, control),
        };
        let incomplete = found.stop.map(Stop::into_incomplete).transpose()?;
        let sparsity = (self.algorithm == Algorithm::RelaxVd).then_some(self.sparsity);
        Ok(Views::new(graph, incidence, found.views, sparsity, incomplete))
    }

    fn check(&self) -> Result<(), Error> {
        if self.min_support == Some(0) {
            return Err(Error::invalid_option("minimum support", "it must be at least 1"));
        }
        if self.max_views == 0 {
            return Err(Error::invalid_option("maximum of views", "it must be at least 1"));
        }
        self.sparsity.check()
    }
}
