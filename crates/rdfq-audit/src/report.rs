//! What an audit found.

use crate::census::{Census, Counts};
use crate::{Changes, Dismissals, best, html};
use rdfq_check::Planner;
use rdfq_core::internal::{LIKELY, Names, count, thousands};
use rdfq_core::patch::Patch;
use rdfq_core::read::Sources;
use rdfq_core::{Finding, Findings, Graph, Incomplete, Safety, Verdict};
use rdfq_dc::Rules;
use rdfq_shacl::{Discovered, Shapes};
use serde::{Serialize, Serializer};
use std::io::{self, Write};

/// How much of each list fits one screen.
const RULES_SHOWN: usize = 5;
const GROUPS_SHOWN: usize = 7;
const FIXED_SHOWN: usize = 5;
const EXTRACTORS_SHOWN: usize = 5;

/// The result of an [`Audit`](crate::Audit).
#[derive(Clone, Debug)]
pub struct Report {
    pub(crate) graph: Graph,
    pub(crate) ontology: rdfq_check::Ontology,
    pub(crate) rules: Option<Rules>,
    pub(crate) shapes: Option<Shapes>,
    /// The same shapes with their sentences, if all were discovered in this audit.
    pub(crate) discovered: Option<Discovered>,
    pub(crate) findings: Findings,
    pub(crate) changes: Option<Changes>,
    pub(crate) warnings: Vec<String>,
    /// The extractors that make the errors, if there was a lineage.
    pub(crate) blame: Vec<String>,
    pub(crate) dismissals: Dismissals,
    pub(crate) sources: Option<Sources>,
    /// The sizes of the data, if `graph` has only what the findings speak of.
    pub(crate) whole: Option<Census>,
}

/// The keys that a report has beyond those of its findings.
#[derive(Serialize)]
struct Head<'a> {
    counts: Counts,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline: Option<&'a Changes>,
}

/// As [`write_json`](Report::write_json) writes it.
impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Whole<'a> {
            #[serde(flatten)]
            findings: &'a Findings,
            #[serde(flatten)]
            head: Head<'a>,
        }
        Whole { findings: &self.findings, head: self.head() }.serialize(serializer)
    }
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
        self.shapes.as_ref()
    }

    /// Every fix, for a person to review. A [`Planner`] gives the patch of any that are chosen.
    pub fn patch(&self) -> Patch {
        self.planned(&Planner::new(&self.graph).with_findings(&self.findings))
    }

    /// The fixes that keep the meaning of the data, and could be made unread.
    pub fn safe_patch(&self) -> Patch {
        self.planned(&Planner::new(&self.graph).with_safe_findings(&self.findings))
    }

    /// An excerpt cannot tell a blank node from its twins, so there they go by their labels.
    fn planned(&self, planner: &Planner) -> Patch {
        if self.whole.is_some() { planner.bare_patch() } else { planner.patch() }
    }

    fn census(&self) -> Census {
        self.whole.clone().unwrap_or_else(|| Census::of(&self.graph))
    }

    /// What is new and what is fixed, if there was a baseline.
    pub fn changes(&self) -> Option<&Changes> {
        self.changes.as_ref()
    }

    /// Whether any finding scores `score` or more. With a baseline, only the new ones count.
    pub fn verdict_at(&self, score: f64) -> Verdict {
        self.news().filtered(|it| it.score() >= score).verdict()
    }

    /// The dismissals that match nothing.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn news(&self) -> &Findings {
        self.changes().map_or(self.list(), Changes::new_findings)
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
        let news = crate::news::News::new(&self.ontology, &self.findings);
        let best =
            best::lines(&Names::new(&self.graph), &news, self.rules(), self.discovered.as_ref());
        if !best.is_empty() {
            writeln!(out, "\nIts best rules:")?;
        }
        for (text, support, exceptions) in best.into_iter().take(RULES_SHOWN) {
            writeln!(
                out,
                "  {text} ({} in {})",
                count(exceptions, "exception", "exceptions"),
                thousands(support)
            )?;
        }
        if !self.blame.is_empty() {
            writeln!(out, "\nThe extractors that make the errors:")?;
        }
        self.blame.iter().take(EXTRACTORS_SHOWN).try_for_each(|line| writeln!(out, "  {line}"))?;
        match self.findings().next() {
            Some(first) if first.score() >= LIKELY => writeln!(out, "\nThe likeliest errors:")?,
            Some(_) => writeln!(out, "\nIn doubt:")?,
            None => {}
        }
        self.findings.write_text(out, GROUPS_SHOWN, 1)
    }

    /// Writes every finding and group as JSON, which can be the next audit's [`Baseline`](crate::Baseline).
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        self.findings.write_json_with(out, self.head())
    }

    /// Writes the findings, or with a baseline the new ones, as SARIF. If the audit had
    /// [sources](crate::Audit::with_sources), each fix is given as edits to their text.
    pub fn write_sarif(&self, out: impl Write) -> io::Result<()> {
        let in_text = |it: &Sources| {
            it.replacements(&self.graph, &Planner::patches_apart(&self.graph, self.news()))
        };
        self.news().write_sarif_with(out, &self.sources.as_ref().map_or(Vec::new(), in_text))
    }

    fn head(&self) -> Head<'_> {
        Head { counts: self.census().counts, baseline: self.changes() }
    }

    /// Writes one page that works offline, in which findings are decided, and saved as a patch and dismissals.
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
    pub(crate) fn constraints(&self) -> impl Iterator<Item = (&str, usize, usize)> {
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

    pub(crate) fn overview(&self) -> String {
        let store = self.graph.store();
        let Census { triples, entities, counts } = self.census();
        let (properties, classes) = (counts.properties.len(), counts.classes.len());
        let data = match store.provenance().tables.is_empty() {
            false => format!(
                "{} and {}",
                count(entities, "row", "rows"),
                count(properties, "column", "columns")
            ),
            true => format!(
                "{} about {}, with {} and {}",
                count(triples, "triple", "triples"),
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
        format!("The data has {data}.\n{}{}.", discovery.unwrap_or_default(), self.headline())
    }

    fn headline(&self) -> String {
        let likely = || self.findings().filter(|finding| finding.score() >= LIKELY);
        let (errors, fixes) = (likely().count(), likely().filter_map(Finding::safety).count());
        let safe = likely().filter(|finding| finding.safety() == Some(Safety::Safe)).count();
        let safe = if safe > 0 { format!(" ({} safe)", thousands(safe)) } else { String::new() };
        let doubts = self.findings.len() - errors;
        let rest =
            format!("{} less likely", count(doubts, "other finding is", "other findings are"));
        match (errors, doubts) {
            (0, 0) if self.incomplete().is_some() => {
                "The audit was cut short before any finding".into()
            }
            (0, 0) => "There are no findings".to_owned(),
            (0, _) => {
                format!("No error is likely; {} in doubt", count(doubts, "fact is", "facts are"))
            }
            _ => format!(
                "There {}, {} with a fix{safe}{}",
                if errors == 1 {
                    "is 1 likely error".into()
                } else {
                    format!("are {} likely errors", thousands(errors))
                },
                thousands(fixes),
                if doubts > 0 { format!("; {rest}") } else { String::new() },
            ),
        }
    }
}
