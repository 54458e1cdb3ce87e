//! Which checks to run, and running them.

use crate::{Check, Report, passes};
use rdfq_check::{Context, Control, Detector, Dossier, Error, Graph};
use std::sync::Arc;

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

    /// The ontology, if one was given.
    #[doc(hidden)]
    pub fn ontology(&self) -> Option<&Graph> {
        self.ontology.as_ref()
    }

    /// The checks that are on, for a [`Context`] that has the same ontology.
    pub fn detectors(&self) -> Vec<Arc<dyn Detector>> {
        passes::all(&self.switched_off, &self.control).concat()
    }

    /// Checks a graph. The report includes what [`Graph::load_findings`] has.
    pub fn run(&self, graph: &Graph) -> Result<Report, Error> {
        let context = Context::new(graph).with_control(self.control.clone());
        let context = self.ontology.iter().fold(context, Context::with_ontology);

        let [first, second] = passes::all(&self.switched_off, &self.control);
        let (first, second) =
            rayon::join(|| Dossier::of(&first, &context), || Dossier::of(&second, &context));
        let mut dossier = first?;
        dossier.append(second?);
        Ok(Report { graph: graph.clone(), findings: dossier.into_findings(&context) })
    }
}
