//! What an audit found.

use super::{Changes, baseline, fixes, html};
use rdfq_core::internal::{count, rdf, thousands};
use rdfq_core::patch::Patch;

use rdfq_core::{Finding, Findings, Graph, Incomplete};
use rdfq_dc::Rules;
use rdfq_shacl::{Discovered, Shapes};
use serde_json::json;
use std::io::{self, Write};

/// How much of each list fits one screen.
const RULES_SHOWN: usize = 5;
const GROUPS_SHOWN: usize = 7;
const FIXED_SHOWN: usize = 5;

/// The result of an [`Audit`](crate::Audit).
#[derive(Clone, Debug)]
pub struct Report {
    pub(super) graph: Graph,
    pub(super) rules: Option<Rules>,
    pub(super) shapes: Option<Shapes>,
    pub(super) discovered: Option<Discovered>,
    pub(super) findings: Findings,
    pub(super) changes: Option<Changes>,
}

impl Report {
    /// The findings, likeliest error first.
    pub fn findings(&self) -> impl ExactSizeIterator<Item = &Finding> {
        self.findings.iter()
    }

    /// The findings with their groups, and as CSV or JUnit.
    pub fn list(&self) -> &Findings {
        &self.findings
    }

    /// The rules that were checked, unless only shapes were given.
    pub fn rules(&self) -> Option<&Rules> {
        self.rules.as_ref()
    }

    /// The shapes that were checked, unless only rules were given.
    pub fn shapes(&self) -> Option<&Shapes> {
        self.shapes.as_ref().or(self.discovered.as_ref().map(Discovered::shapes))
    }

    /// The fixes of which the audit is confident, for a person to review.
    pub fn patch(&self) -> Patch {
        let mut patch = Patch::new();
        self.findings().for_each(|finding| fixes::add(&mut patch, finding, &self.graph));
        patch
    }

    /// What is new and what is fixed, if there was a baseline.
    pub fn changes(&self) -> Option<&Changes> {
        self.changes.as_ref()
    }

    /// Why the report is only part of the answer, if it is.
    pub fn incomplete(&self) -> Option<&Incomplete> {
        self.findings.incomplete()
    }

    /// Writes one screen for people: what the data is, its best rules and its likeliest errors. With
    /// a baseline, it is what is fixed and what is new.
    pub fn write_text(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "{}", self.overview())?;
        if let Some(changes) = &self.changes {
            let new = changes.new_findings();
            writeln!(
                out,
                "\nSince the baseline: {} fixed, {} new.",
                thousands(changes.fixed_ids().len()),
                thousands(new.len())
            )?;
            changes
                .fixed_lines()
                .take(FIXED_SHOWN)
                .try_for_each(|line| writeln!(out, "  fixed: {line}"))?;
            return new.write_text(out, GROUPS_SHOWN, 1);
        }
        if self.constraints().next().is_some() {
            writeln!(out, "\nIts best rules:")?;
        }
        for (text, support, exceptions) in self.constraints().take(RULES_SHOWN) {
            writeln!(
                out,
                "  {text} ({} in {})",
                count(exceptions, "exception", "exceptions"),
                thousands(support)
            )?;
        }
        writeln!(out, "{}", if self.findings.is_empty() { "" } else { "\nThe likeliest errors:" })?;
        self.findings.write_text(out, GROUPS_SHOWN, 1)
    }

    /// Writes every finding and group as JSON, which can be the next audit's [`Baseline`](crate::Baseline).
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        let mut more = json!({ "counts": baseline::counts(&self.graph) });
        if let Some(changes) = &self.changes {
            more["baseline"] = changes.to_json();
        }
        self.findings.write_json_with(out, more)
    }

    /// Writes one page that works offline, in which fixes can be accepted and saved as a patch.
    pub fn write_html(&self, out: impl Write) -> io::Result<()> {
        html::write(self, out)
    }

    /// Writes the rules as a rule file, which is empty if there are none.
    pub fn write_rules(&self, out: impl Write) -> io::Result<()> {
        self.rules.as_ref().map_or(Ok(()), |rules| rules.write_dc(out))
    }

    /// Writes the shapes as Turtle, which is empty if there are none.
    pub fn write_shapes(&self, out: impl Write) -> io::Result<()> {
        match (&self.discovered, &self.shapes) {
            (Some(discovered), _) => discovered.write_turtle(out),
            (None, shapes) => shapes.as_ref().map_or(Ok(()), |shapes| shapes.write_turtle(out)),
        }
    }

    /// The discovered rules and then the shapes' constraints, each with its support and exceptions.
    pub(super) fn constraints(&self) -> impl Iterator<Item = (&str, usize, usize)> {
        let rules = self
            .rules
            .iter()
            .flatten()
            .filter_map(|rule| Some((rule.text(), rule.support()?, rule.exception_count()?)));
        let shapes = self.discovered.iter().flat_map(Discovered::constraints);
        rules.chain(shapes.map(|constraint| {
            (constraint.text(), constraint.support(), constraint.exception_count())
        }))
    }

    pub(super) fn overview(&self) -> String {
        let store = self.graph.store();
        let (entities, properties) = (store.all_subjects().count(), store.properties().len());
        let classes =
            store.property_named(rdf::TYPE).map_or(0, |index| index.by_object().groups().count());
        let data = match store.provenance().tables.is_empty() {
            false => format!(
                "{} and {}",
                count(entities, "row", "rows"),
                count(properties, "column", "columns")
            ),
            true => format!(
                "{} about {}, with {} and {}",
                count(self.graph.len(), "triple", "triples"),
                count(entities, "entity", "entities"),
                count(properties, "property", "properties"),
                count(classes, "class", "classes"),
            ),
        };
        let discovery = self.discovered.as_ref().map(|shapes| {
            let rules = count(self.rules.as_ref().map_or(0, Rules::len), "rule", "rules");
            format!(
                "It follows {rules} and {}. ",
                count(shapes.constraints().len(), "shape constraint", "shape constraints")
            )
        });
        let fixes = self.findings().filter(|finding| finding.fix().is_some()).count();
        let findings = match self.findings.len() {
            0 if self.incomplete().is_some() => "The audit was cut short before any finding".into(),
            0 => "There are no findings".to_owned(),
            total => format!(
                "There {} {}, {} with a fix",
                if total == 1 { "is" } else { "are" },
                count(total, "finding", "findings"),
                thousands(fixes)
            ),
        };
        format!("The data has {data}.\n{}{findings}.", discovery.unwrap_or_default())
    }
}
