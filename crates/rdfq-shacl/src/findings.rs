//! A validation's results in the form that the audit gives.

use crate::dish::Records;
use crate::{Report, Severity, ValidationResult};
use rdfq_check::{Context, Dossier, Evidence, Findings, Origin, Site, Triple};

impl Report {
    /// The results as findings, with those about one value together. They have no fixes.
    pub fn findings(&self) -> Findings {
        let (records, mut dossier) = (Records::of(&self.words.shapes), Dossier::new());
        dossier.extend(self.results().iter().map(|result| result.evidence(&records)));
        self.incomplete().iter().for_each(|reason| dossier.mark_incomplete(reason));
        dossier.into_findings(&Context::new(&self.words.graph))
    }
}

#[doc(hidden)]
impl ValidationResult {
    pub fn evidence(&self, records: &Records) -> Evidence {
        let (entity, id) = (self.entity().clone(), self.constraint_id());
        let first_step = self.path().and_then(|path| path.properties().first().copied().cloned());
        let is_direct = self.path().is_some_and(|path| path.as_property().is_some());
        let site = match (first_step, self.value().filter(|_| is_direct)) {
            (Some(property), Some(value)) => {
                Site::Value(Triple::new(entity, property, value.clone()))
            }
            (Some(property), None) => Site::Cell(entity, property),
            (None, _) => Site::Entity(entity),
        };
        let origin = if records.is_discovered(id) { Origin::Discovered } else { Origin::Stated };
        let evidence =
            Evidence::new("shape", self.constraint()).at(site).with_reason(self.message());
        let evidence = evidence.with_origin(origin).with_severity(self.gravity(origin));
        records
            .figures(id)
            .into_iter()
            .fold(evidence, |it, [tested, broken]| it.with_counts(tested, broken))
    }

    /// The severity of its finding.
    pub fn gravity(&self, origin: Origin) -> rdfq_check::Severity {
        match self.level() {
            level if level <= Severity::Info => rdfq_check::Severity::Hint,
            Severity::Violation if origin == Origin::Stated => rdfq_check::Severity::Error,
            _ => rdfq_check::Severity::Warning,
        }
    }
}
