//! A check's result in the form that the audit gives.

use super::{Report, Violations};
use rdfq_check::{Context, Dossier, Evidence, Findings, Origin, Severity, Site, Triple};
use rdfq_core::internal::Names;

impl Report {
    /// A finding for each entity that would have to change. They have no fixes.
    pub fn findings(&self) -> Findings {
        let mut dossier = Dossier::new();
        dossier.extend(self.rules.iter().flat_map(|violations| violations.evidence(&self.names)));
        self.incomplete.iter().for_each(|reason| dossier.mark_incomplete(reason));
        dossier.into_findings(&Context::new(self.names.graph()))
    }
}

impl crate::Rule {
    pub(crate) fn claim(&self) -> Evidence {
        let severity =
            if self.origin() == Origin::Stated { Severity::Error } else { Severity::Warning };
        Evidence::new("rule", self.text()).with_origin(self.origin()).with_severity(severity)
    }

    /// A rule's conclusion is its last predicate, and gets the blame.
    pub(crate) fn blamed_properties(&self) -> Vec<&rdfq_core::Term> {
        let mut properties = Vec::new();
        for predicate in self.predicates.iter().rev() {
            let start = properties.len();
            properties
                .extend(predicate.cells().filter_map(|(_, it)| it.properties().first().copied()));
            if !predicate.is_computed() {
                properties[start..].reverse();
            }
        }
        properties
    }
}

impl Violations {
    fn evidence(&self, names: &Names) -> impl Iterator<Item = Evidence> {
        let (rule, outcome) = (&self.rule, &self.outcome);
        let claim = rule.claim().with_counts(outcome.support, outcome.exceptions.len());
        let properties = rule.blamed_properties();
        outcome
            .groups
            .iter()
            .flat_map(|group| group.iter().map(move |&row| (row, group)))
            .filter_map(move |(row, group)| {
                outcome.exceptions.binary_search(&row).ok()?;
                let entity = self.entity(row);
                let sites = properties.iter().map(|&property| {
                    match self.graph.objects(&entity, property).next() {
                        Some(value) => {
                            Site::Value(Triple::new(entity.clone(), property.clone(), value))
                        }
                        None => Site::Cell(entity.clone(), property.clone()),
                    }
                });
                Some(
                    sites
                        .fold(claim.clone(), Evidence::at)
                        .with_reason(self.example_among(row, group, names)),
                )
            })
    }
}
