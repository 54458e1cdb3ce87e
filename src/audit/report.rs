//! What an audit found.

use rdfq_core::internal::count;
use rdfq_core::patch::Patch;
use rdfq_core::read::Stats;
use rdfq_core::{Finding, Findings, Graph, Incomplete};
use rdfq_dc::Rules;
use rdfq_shacl::{Discovered, Shapes};
use std::io::{self, Write};

/// How much of each list fits one screen.
const RULES_SHOWN: usize = 6;
const GROUPS_SHOWN: usize = 8;

/// The result of an [`Audit`](crate::Audit).
#[derive(Clone, Debug)]
pub struct Report {
    pub(super) graph: Graph,
    pub(super) rules: Option<Rules>,
    pub(super) shapes: Option<Shapes>,
    pub(super) discovered: Option<Discovered>,
    pub(super) findings: Findings,
    pub(super) patch: Patch,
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
    pub fn patch(&self) -> &Patch {
        &self.patch
    }

    /// Why the report is only part of the answer, if it is.
    pub fn incomplete(&self) -> Option<&Incomplete> {
        self.findings.incomplete()
    }

    /// Writes one screen for people: what the data is, its best rules and its likeliest errors.
    pub fn write_text(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "{}", self.overview())?;
        let rule_count = self.rules.as_ref().map_or(0, Rules::len);
        let constraints = self.discovered.as_ref().map_or(&[][..], Discovered::constraints);
        if self.discovered.is_some() {
            let shapes = count(constraints.len(), "shape constraint", "shape constraints");
            writeln!(out, "\nIt follows {} and {shapes}:", count(rule_count, "rule", "rules"))?;
            let rules = self.rules.iter().flatten().map(|rule| {
                (rule.text(), rule.support().unwrap_or(0), rule.exceptions().unwrap_or(0))
            });
            let shapes =
                constraints.iter().map(|each| (each.text(), each.support(), each.exceptions()));
            for (text, support, exceptions) in
                rules.take(RULES_SHOWN - constraints.len().min(2)).chain(shapes).take(RULES_SHOWN)
            {
                writeln!(
                    out,
                    "  {text} ({} of {})",
                    count(exceptions, "exception", "exceptions"),
                    rdfq_core::internal::thousands(support)
                )?;
            }
        }
        let fixes = count(
            self.findings().filter(|finding| finding.fix().is_some()).count(),
            "has a fix",
            "have a fix",
        );
        match self.findings.len() {
            0 => writeln!(out, "\nNothing was found to be wrong.")?,
            total => writeln!(
                out,
                "\n{}, of which {fixes}. The likeliest errors:",
                count(total, "finding", "findings")
            )?,
        }
        self.findings.write_text(out, GROUPS_SHOWN, 1)
    }

    /// Writes every finding and group as JSON.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        self.findings.write_json(out)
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

    fn overview(&self) -> String {
        let stats = Stats::of(&self.graph);
        let (entities, properties) = (stats.subjects(), stats.properties().len());
        if !self.graph.store().provenance().tables.is_empty() {
            return format!(
                "The data has {} and {}.",
                count(entities, "row", "rows"),
                count(properties, "column", "columns")
            );
        }
        format!(
            "The graph has {} about {}, with {} and {}.",
            count(stats.triples(), "triple", "triples"),
            count(entities, "entity", "entities"),
            count(properties, "property", "properties"),
            count(stats.classes().len(), "class", "classes"),
        )
    }
}
