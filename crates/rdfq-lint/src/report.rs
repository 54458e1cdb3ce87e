//! Faults as findings.

use crate::data::{Data, is_about_a_term};
use crate::fault::{Fault, Mend, Site};
use crate::mends::Mends;
use crate::{Check, Severity};
use rdfq_core::internal::{TermId, count, list};
use rdfq_core::patch::Patch;
use rdfq_core::{Finding, Findings, Fix, Graph, Incomplete, Verdict};
use rustc_hash::FxHashMap;
use std::io::{self, Write};

/// What a [`Lint`](crate::Lint) found.
#[derive(Clone, Debug)]
pub struct Report {
    graph: Graph,
    findings: Findings,
    mends: Mends,
}

impl Report {
    pub(crate) fn new(data: &Data<'_>, faults: Vec<Fault>, incomplete: Option<Incomplete>) -> Self {
        let graph = data.names.graph();
        let uses = uses_as_value(data, &faults);
        let mut findings = Vec::new();
        faults.iter().for_each(|fault| word(data, fault, &uses, &mut findings));
        for finding in graph.load_findings() {
            match Check::named(finding.kind()) {
                Some(check) if is_about_a_term(check) || !data.runs(check) => {}
                Some(check) => findings.push(finding.clone().with_score(check.severity().score())),
                None => findings.push(finding.clone()),
            }
        }
        let findings = Findings::new(graph, findings, incomplete);
        Self { graph: graph.clone(), findings, mends: Mends::new(faults) }
    }

    /// The findings, surest first. The `kind` of each is the name of a [`Check`].
    pub fn findings(&self) -> &Findings {
        &self.findings
    }

    /// Builds the patch of all fixes. A property, a datatype or an IRI is renamed everywhere.
    pub fn patch(&self) -> Patch {
        self.mends.patch(&self.graph)
    }

    /// Whether there is an error or a warning. Hints do not count.
    pub fn verdict(&self) -> Verdict {
        let has_fault = self.findings.iter().any(|finding| severity(finding) > Severity::Hint);
        Verdict::of(has_fault, self.findings.incomplete())
    }

    /// Writes the totals, then each group with its check and its first `examples` findings.
    pub fn write_text(&self, mut out: impl Write, examples: usize) -> io::Result<()> {
        let totals = [Severity::Error, Severity::Warning, Severity::Hint].map(|level| {
            (level, self.findings.iter().filter(|finding| severity(finding) == level).count())
        });
        let totals = totals.into_iter().filter(|&(_, total)| total > 0);
        let totals = totals.map(|(level, n)| count(n, &level.to_string(), &format!("{level}s")));
        match list(totals, "and") {
            none if none.is_empty() => writeln!(out, "No faults found.")?,
            totals => writeln!(out, "Found {totals}.")?,
        }
        for group in self.findings.groups() {
            let members = || self.findings.in_group(group);
            let Some(first) = members().next() else { continue };
            writeln!(out, "\n{}[{}]: {}", severity(first), first.kind(), group.text())?;
            for finding in members().take(examples) {
                let place = Some(finding.place()).filter(|place| !place.is_empty());
                let reasons = finding.reasons().iter().filter(|reason| *reason != group.text());
                for (line, text) in place.iter().chain(reasons).enumerate() {
                    writeln!(out, "{}{text}", if line == 0 { "  " } else { "    " })?;
                }
            }
            if group.count() > examples {
                writeln!(out, "  and {}", count(group.count() - examples, "more", "more"))?;
            }
        }
        self.findings.incomplete().iter().try_for_each(|why| writeln!(out, "Incomplete: {why}"))
    }
}

fn severity(finding: &Finding) -> Severity {
    Check::named(finding.kind()).map_or(Severity::Warning, Check::severity)
}

/// For each faulty term, the entities and properties that have it as a value.
type Uses = FxHashMap<TermId, Vec<[TermId; 2]>>;

fn uses_as_value(data: &Data<'_>, faults: &[Fault]) -> Uses {
    let mut is_faulty = vec![false; data.store.term_count()];
    for fault in faults {
        if let Site::Term(id) = fault.site {
            is_faulty[id.index()] = true;
        }
    }
    let mut uses = Uses::default();
    for property in data.store.properties() {
        let pairs = property.by_object().pairs();
        for (value, entity) in pairs.filter(|(value, _)| is_faulty[value.index()]) {
            uses.entry(value).or_default().push([entity, property.id()]);
        }
    }
    uses
}

/// A faulty term gives a finding for each triple that has it as the property or the value, or else
/// one for itself.
fn word(data: &Data<'_>, fault: &Fault, uses: &Uses, findings: &mut Vec<Finding>) {
    let at = |ids: [Option<TermId>; 3], fix: Option<Fix>| {
        let [entity, property, value] = ids.map(|id| id.map(|id| data.term(id)));
        Finding::new(fault.check.name(), &fault.group, fault.check.severity().score())
            .at(entity, property, value)
            .with_reason(fault.reason.as_ref().unwrap_or(&fault.group))
            .with_fix(fix)
            .with_diagnosis(fault.check.severity() != crate::Severity::Hint)
    };
    let of_value = fault.mend.clone().map(|mend| match mend {
        Mend::Replace(new) => Fix::SetValue(new),
        Mend::Remove => Fix::RemoveValue,
    });
    match fault.site {
        Site::Triple(triple) => findings.push(at(triple.map(Some), of_value)),
        Site::Absent([entity, property, value]) => {
            let fix = Fix::SetValue(data.term(value));
            findings.push(at([Some(entity), Some(property), None], Some(fix)));
        }
        Site::Term(id) => {
            let before = findings.len();
            let new = match &fault.mend {
                Some(Mend::Replace(new)) => Some(new),
                _ => None,
            };
            let pairs = data.store.property(id).into_iter().flat_map(|p| p.by_subject().pairs());
            findings.extend(pairs.map(|(entity, value)| {
                at([entity, id, value].map(Some), new.cloned().map(Fix::SetProperty))
            }));
            let as_value = uses.get(&id).into_iter().flatten();
            findings.extend(as_value.map(|&[s, p]| at([s, p, id].map(Some), of_value.clone())));
            if findings.len() == before {
                let rename = new.map(|new| format!("rename it {}", data.spelt(new.text())));
                findings.push(
                    rename.into_iter().fold(at([Some(id), None, None], None), Finding::with_reason),
                );
            }
        }
    }
}
