//! A lake's report in the form that the audit gives.

use super::{Report, Violation};
use rdfq_check::{Context, Dossier, Evidence, Findings, Origin, Severity, Site, Triple};
use rdfq_core::internal::{digest, list, table};
use rdfq_core::{Finding, Incomplete, Term};
use std::collections::BTreeMap;

impl Report {
    /// The violations as findings, with those about one value together. They have no fixes. They are
    /// incomplete also if the mapping leaves a constraint unchecked.
    pub fn findings(&self) -> Findings {
        let mut by_dataset = BTreeMap::<_, (_, Dossier)>::new();
        for (checked, violations) in &self.checked {
            let (_, dossier) =
                by_dataset.entry(&checked.dataset).or_insert((&checked.graph, Dossier::new()));
            dossier.extend(violations.iter().map(Violation::evidence));
        }
        let findings = by_dataset.into_iter().flat_map(|(dataset, (graph, dossier))| {
            let (findings, _) = dossier.into_findings(&Context::new(graph)).into_parts();
            findings.into_iter().map(move |finding| in_dataset(finding, dataset))
        });
        let unchecked = Some(self.schema.unchecked()).filter(|it| !it.is_empty());
        let unchecked =
            unchecked.map(|it| Incomplete::new(format!("not checked: {}", list(it, "and"))));
        Findings::new(findings.collect(), self.incomplete.clone().or(unchecked))
    }
}

/// Each data set was read alone, and so as a table with no name of its own.
fn in_dataset(mut finding: Finding, dataset: &str) -> Finding {
    let row = finding.entity().and_then(Term::row);
    let particulars = finding.particulars_mut();
    particulars.id = digest([dataset, &particulars.id]);
    if let Some(row) = row {
        particulars.place[0] = Some(Term::iri(&table::row_iri(dataset, row)));
    }
    finding
}

impl Violation {
    fn evidence(&self) -> Evidence {
        let sites = self.suspects().map(|(row, property)| {
            let value = self.checked.graph.objects(&row, &property).next();
            value.map_or(Site::Cell(row.clone(), property.clone()), |it| {
                Site::Value(Triple::new(row, property, it))
            })
        });
        let whole = self.checked.tested.is_empty().then(|| Site::Entity(self.entity.clone()));
        let evidence =
            Evidence::new("constraint", &self.constraint().text).with_reason(self.to_string());
        sites
            .chain(whole)
            .fold(evidence, Evidence::at)
            .with_origin(Origin::Stated)
            .with_severity(Severity::Error)
    }
}
