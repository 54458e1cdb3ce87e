//! Which checks to run, and running them.

use crate::data::Data;
use crate::fault::Fault;
use crate::structure::{hierarchies, identifiers, inverses, labels};
use crate::{Check, Report, iris, links, literals, vocabulary};
use rayon::prelude::*;
use rdfq_core::{Control, Error, Graph};

/// Where two passes would mend one term, the earlier one does.
const PASSES: &[fn(&Data<'_>) -> Vec<Fault>] = &[
    vocabulary::faults,
    literals::faults,
    literals::misfit_cells,
    iris::faults,
    hierarchies::faults,
    links::replaced::faults,
    links::undescribed::faults,
    labels::faults,
    inverses::faults,
    identifiers::faults,
];

/// Looks for the faults that need no knowledge of the data's subject.
///
/// ```
/// use rdfq_core::Graph;
/// use rdfq_lint::{Check, Lint};
///
/// let graph = Graph::from_turtle(r#"<urn:ada> <urn:city> "NULL" ."#)?;
/// assert_eq!(Lint::new().run(&graph)?.findings().len(), 1);
/// assert!(Lint::new().without(Check::Placeholder).run(&graph)?.findings().is_empty());
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Lint {
    ontology: Option<Graph>,
    switched_off: Vec<Check>,
    control: Control,
}

impl Lint {
    /// Every check, with only the well-known vocabularies.
    pub fn new() -> Self {
        Self::default()
    }

    /// Also reports properties, classes and datatypes that are in this ontology's own namespaces
    /// but not in the ontology.
    #[must_use]
    pub fn with_ontology(self, ontology: &Graph) -> Self {
        Self { ontology: Some(ontology.clone()), ..self }
    }

    /// Switches a check off, and its fixes with it.
    #[must_use]
    pub fn without(mut self, check: Check) -> Self {
        self.switched_off.push(check);
        self
    }

    /// At the time limit, checks that have not started are left out and the report says so.
    #[must_use]
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Checks a graph. The report includes what [`Graph::load_findings`] has.
    pub fn run(&self, graph: &Graph) -> Result<Report, Error> {
        self.control.report("linting", 0, None);
        let data = Data::new(graph, self.ontology.as_ref(), &self.switched_off);
        let outcomes: Vec<_> =
            PASSES.par_iter().map(|pass| self.control.check().map(|()| pass(&data))).collect();
        let (mut faults, mut incomplete) = (Vec::new(), None);
        for outcome in outcomes {
            match outcome {
                Ok(found) => faults.extend(found.into_iter().filter(|f| data.runs(f.check))),
                Err(stop) => incomplete = Some(stop.into_incomplete()?),
            }
        }
        Ok(Report::new(&data, faults, incomplete))
    }
}
